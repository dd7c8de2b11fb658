"""The open connections: opened on demand, reused while warm, closed when idle."""

import threading
import time

from courriel_worker.transports.seam import Connection, Transport

IDLE_SECONDS = 30


class Pool:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._lock = threading.Lock()
        self._idle: list[tuple[float, Connection]] = []
        self.count = 0
        """How many connections are open or being opened."""

    def reuse(self) -> Connection | None:
        with self._lock:
            return self._idle.pop()[1] if self._idle else None

    def open(self) -> Connection:
        with self._lock:
            self.count += 1
        try:
            return self._transport.connect()
        except BaseException:
            with self._lock:
                self.count -= 1
            raise

    def give_back(self, connection: Connection) -> None:
        with self._lock:
            if connection.is_open:
                self._idle.append((time.monotonic(), connection))
            else:
                self.count -= 1

    def close_idle(self, seconds: float = IDLE_SECONDS) -> None:
        with self._lock:
            while self._idle and self._idle[0][0] <= time.monotonic() - seconds:
                self._idle.pop(0)[1].close()
                self.count -= 1
