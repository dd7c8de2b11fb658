"""`max_send_rate`: evenly spaced turns, shared by a worker's connections."""

import threading
import time
from collections.abc import Callable


class Rate:
    def __init__(self, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._gap = 1 / per_second
        self._clock = clock
        self._next = 0.0
        self._lock = threading.Lock()

    def seconds_to_turn(self, turns: int = 1) -> float:
        """Take the next free turn. A mail that counts as several makes the next one wait longer."""
        with self._lock:
            now = self._clock()
            turn = max(now, self._next)
            self._next = turn + turns * self._gap
        return turn - now

    def give_back_turn(self) -> None:
        """A repeat that was refused again gives its turn back, so as not to slow other mail."""
        with self._lock:
            self._next -= self._gap
