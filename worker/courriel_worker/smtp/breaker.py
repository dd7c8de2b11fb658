"""Easing off when the relay is in trouble, and telling its faults from those of one mail."""

import logging
import math
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from courriel_worker.monitoring.logs import log
from courriel_worker.queue.feed import Pace

FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 30
# So many mails in a row may fail on a doubtful refusal. The next one pauses the worker.
MOST_DOUBTS = 3
_ONE_MORE_CONNECTION_EVERY = 5
_MOST_STRIKES = 1000


@dataclass
class _Strike:
    """A mail that met trouble which may or may not be its own."""

    accepted_before: int
    wait: float = 0
    aside_until: float = 0


class Stall(NamedTuple):
    """A run of trouble with no mail accepted in between."""

    since: float
    seconds: float
    reason: str


class Breaker(Pace):
    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(most)
        self.reason: str | None = None
        """Why the worker is paused."""
        self.stalled: Stall | None = None
        self._clock = clock
        self._lock = threading.Lock()
        self._has_connected = False
        self._limit, self._limited_at = most, 0.0
        self._pause, self._probe_at = 0.0, 0.0
        self._accepted = self._doubts = 0
        self._strikes: dict[int, _Strike] = {}

    def slots(self) -> int:
        if self.probing:
            return int(self._clock() >= self._probe_at)
        if not self._has_connected:
            return 1  # a wrong password is tried once, not on every connection
        if self._limit == self.most:
            return self.most
        regained = math.floor((self._clock() - self._limited_at) / _ONE_MORE_CONNECTION_EVERY)
        return min(self.most, self._limit + regained)

    def set_aside(self) -> Collection[int]:
        """A probe tries a mail that has not been tried, so that no bad one can block the rest."""
        with self._lock:
            now = self._clock()
            return [
                row_id
                for row_id, strike in self._strikes.items()
                if strike.aside_until > now or (self.probing and strike.aside_until)
            ]

    def found_nothing(self) -> None:
        with self._lock:
            if not self.probing or self._clock() < self._probe_at:
                return
            tried = [strike for strike in self._strikes.values() if strike.aside_until]
            for strike in tried:
                strike.aside_until = 0
            if not tried:
                self._resume("no mail waits")

    def connected(self) -> None:
        self._has_connected = True

    def accepted(self, row_id: int) -> None:
        with self._lock:
            self._accepted += 1
            self._doubts, self.stalled = 0, None
            self._strikes.pop(row_id, None)
            # A mail that was already on the wire when the pause began proves nothing.
            if self.probing and self._clock() >= self._probe_at:
                self._resume("the relay accepts mail")

    def trouble(self, reason: str, other_connections: int, row_id: int | None = None) -> None:
        """A new connection failed, or the relay turned down its first mail, `row_id`."""
        with self._lock:
            self._stall(reason)
            if row_id is not None and self._strike(row_id):
                return
            if other_connections and not self.probing:
                self._limit, self._limited_at = min(other_connections, self.most), self._clock()
            else:
                self._begin_pause(reason)

    def blames_mail(self, reason: str, row_id: int) -> bool:
        """Whether a doubtful refusal fails its mail. If not, the worker pauses."""
        with self._lock:
            if self._doubts < MOST_DOUBTS:
                self._doubts += 1
            elif not self._strike(row_id):
                reason = f"the relay refuses every mail: {reason}"
                self._stall(reason)
                self._begin_pause(reason)
                return False
            self._strikes.pop(row_id, None)
            return True

    def _strike(self, row_id: int) -> bool:
        """Set a mail aside. True if others have passed since it first met trouble."""
        if len(self._strikes) >= _MOST_STRIKES:
            del self._strikes[next(iter(self._strikes))]
        strike = self._strikes.setdefault(row_id, _Strike(self._accepted))
        singled_out = self._accepted > strike.accepted_before and not self.probing
        strike.wait = _longer(strike.wait) if singled_out else 0
        strike.aside_until = self._clock() + strike.wait
        return singled_out

    def _stall(self, reason: str) -> None:
        since = self.stalled.since if self.stalled else self._clock()
        self.stalled = Stall(since, self._clock() - since, reason)

    def _begin_pause(self, reason: str) -> None:
        now = self._clock()
        if self.probing and now < self._probe_at:
            return
        self._pause = _longer(self._pause)
        self._probe_at = now + self._pause
        self.probing, self.reason = True, reason
        log(logging.WARNING, "paused", seconds=self._pause, reason=reason)

    def _resume(self, why: str) -> None:
        self.probing, self.reason, self._pause, self._limit = False, None, 0, self.most
        log(logging.INFO, "resumed", reason=why)


def _longer(seconds: float) -> float:
    return min(max(seconds * 2, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
