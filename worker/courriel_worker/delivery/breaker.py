"""Easing off, or pausing, when the trouble is plainly the transport's."""

import logging
import threading
from collections.abc import Callable

from courriel_worker.logs import log

FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 30
# Each mail that gets no answer spends an attempt, so a run of them must not eat up the queue.
_MOST_UNANSWERED = 3
_LONGEST_RETRY_AFTER_SECONDS = 3600
_ONE_MORE_CONNECTION_EVERY_SECONDS = 5


class Breaker:
    def __init__(self, most: int, clock: Callable[[], float], name: str = "the relay") -> None:
        self.most = most
        self.is_paused = False
        self.reason: str | None = None
        """Why it is paused."""
        self._name = name
        self._clock = clock
        self._lock = threading.Lock()
        self._has_connected = False
        self._limit, self._limited_at = most, 0.0
        self._pause, self._probe_at = 0.0, 0.0
        self._unanswered = 0

    def slots(self) -> int:
        """How many mails may be on their way at once."""
        if self.is_paused:
            return int(self._clock() >= self._probe_at)
        if not self._has_connected:
            return 1  # a wrong password is tried once, not on every connection
        if self._limit == self.most:
            return self.most
        regained = int((self._clock() - self._limited_at) / _ONE_MORE_CONNECTION_EVERY_SECONDS)
        return min(self.most, self._limit + regained)

    def connected(self) -> None:
        self._has_connected = True

    def answered(self) -> None:
        """A mail was accepted, or refused for a reason that may be its own."""
        if not self.is_paused and not self._unanswered:
            return
        with self._lock:
            self._unanswered = 0
            # A mail that was already on the wire when the pause began proves nothing.
            if self.is_paused and self._clock() >= self._probe_at:
                self.is_paused, self.reason, self._pause, self._limit = False, None, 0, self.most
                log(logging.INFO, "resumed", reason=f"{self._name} answers")

    def unanswered(self, reason: str) -> None:
        with self._lock:
            self._unanswered += 1
            if self._unanswered > _MOST_UNANSWERED or self.is_paused:
                self._begin_pause(reason)

    def trouble(self, reason: str, other_connections: int) -> None:
        """Keep to the other connections if there are any, and otherwise pause."""
        with self._lock:
            if other_connections and not self.is_paused:
                self._limit, self._limited_at = min(other_connections, self.most), self._clock()
            else:
                self._begin_pause(reason)

    def pause(self, reason: str, at_least: float = 0) -> None:
        """Pause, even if other connections still work."""
        with self._lock:
            self._begin_pause(reason, min(at_least, _LONGEST_RETRY_AFTER_SECONDS))

    def _begin_pause(self, reason: str, at_least: float = 0) -> None:
        now = self._clock()
        if self.is_paused and now < self._probe_at:
            self._probe_at = max(self._probe_at, now + at_least)
            return
        self._pause = min(max(self._pause * 2, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
        seconds = max(self._pause, at_least)
        self._probe_at = now + seconds
        self.is_paused, self.reason = True, reason
        log(logging.WARNING, "paused", seconds=round(seconds, 1), reason=reason)
