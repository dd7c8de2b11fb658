"""`max_send_rate`: evenly spaced turns, shared by a worker's connections."""

import threading
import time


class Rate:
    def __init__(self, per_second: float) -> None:
        self._gap = 1 / per_second
        self._next = 0.0
        self._lock = threading.Lock()

    def seconds_to_turn(self) -> float:
        """Take the next free turn."""
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next)
            self._next = turn + self._gap
        return turn - now
