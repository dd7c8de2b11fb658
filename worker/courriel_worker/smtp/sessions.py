"""The open connections: opened on demand, reused while warm, closed when idle."""

import threading
import time

from courriel_worker.smtp.relay import Relay
from courriel_worker.smtp.session import Session

IDLE_SECONDS = 30


class Sessions:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._lock = threading.Lock()
        self._idle: list[Session] = []
        self.count = 0
        """Open or opening."""

    def reuse(self) -> Session | None:
        with self._lock:
            return self._idle.pop() if self._idle else None

    def open(self) -> Session:
        with self._lock:
            self.count += 1
        try:
            return Session(self._relay.connect())
        except BaseException:
            with self._lock:
                self.count -= 1
            raise

    def give_back(self, session: Session) -> None:
        with self._lock:
            if session.is_open:
                session.idle_since = time.monotonic()
                self._idle.append(session)
            else:
                self.count -= 1

    def close_idle(self, seconds: float = IDLE_SECONDS) -> None:
        with self._lock:
            while self._idle and self._idle[0].idle_since <= time.monotonic() - seconds:
                self._idle.pop(0).quit()
                self.count -= 1
