"""Keeping a set of threads supplied with claims, and claiming no more than they will soon take."""

import threading
import time
from collections import deque
from contextlib import suppress

from courriel_worker.queue.claims import Claim, Claims, Lanes
from courriel_worker.queue.database import DATABASE_ERRORS
from courriel_worker.queue.recorder import Recorder
from courriel_worker.queue.results import handed_back

# At a stop, work in hand gets this long to finish. Kubernetes allows 30 s.
GRACE_SECONDS = 25
POLL_SECONDS = 0.25
# Among concurrent commits only one sends a wake-up. So the feed polls soon after each wake-up, to
# find the others, and then less and less often.
_FIRST_POLL_SECONDS = 0.005
# After this many wake-ups that found nothing, the feed ignores them for a moment. Otherwise rows
# that other workers take would cause a stream of empty claims.
_MOST_FALSE_ALARMS, _DEAF_SECONDS = 5, 0.02
# The feed claims ahead as many rows as its threads have taken in this long.
_HORIZON_SECONDS = 0.05
_MOST_AHEAD = 128
# A claim that has waited this long goes back, for a worker that has room.
_STALE_SECONDS = 1.0
_SUSPECTS_EVERY_SECONDS = 1.0
_WATCH_SECONDS = 0.01


class Pace:
    """How much a feed may run at once. This one never varies."""

    def __init__(self, most: int) -> None:
        self.most = most

    @property
    def is_paused(self) -> bool:
        """While it is paused, nothing is claimed ahead."""
        return False

    def slots(self) -> int:
        return self.most


class Feed:
    def __init__(self, lanes: Lanes, pace: Pace, claims: Claims, recorder: Recorder) -> None:
        self.lanes = lanes
        self.claims = claims
        self.recorder = recorder
        self.stopping = threading.Event()
        self.has_backlog = False
        """Whether the last claim found rows."""
        self._ended = threading.Event()
        self._pace = pace
        self._ready: deque[Claim] = deque()
        self._changed = threading.Condition(threading.Lock())
        self._busy = 0
        self._taken_at: deque[float] = deque(maxlen=_MOST_AHEAD)
        self._low_water = 0
        self._wants_more = True
        self._woken = threading.Event()
        self._suspects_at = 0.0

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self.stopping.set()
        self.wake()

    def wait_until_recorded(self, seconds: float) -> bool:
        """Call it after `stop`. False if some claim is still unfinished after `seconds`."""
        deadline = time.monotonic() + seconds
        if not self._ended.wait(seconds):
            return False
        while self.claims.unfinished():
            if time.monotonic() > deadline:
                return False
            time.sleep(_WATCH_SECONDS)
        return True

    def supply(self) -> None:
        """Claim rows until `stop`, then hand back those that no thread has begun."""
        poll, false_alarms = _FIRST_POLL_SECONDS, 0
        while not self.stopping.is_set():
            self._woken.clear()
            self._hand_back_stale()
            with suppress(*DATABASE_ERRORS):
                wanted = self._wanted()
                if not wanted:
                    false_alarms = 0
                elif self._refill(wanted):
                    poll, false_alarms = _FIRST_POLL_SECONDS, 0
            with self._changed:
                self._changed.notify(len(self._ready))
            if self._woken.wait(poll):
                poll, false_alarms = _FIRST_POLL_SECONDS, false_alarms + 1
                if false_alarms > _MOST_FALSE_ALARMS:
                    time.sleep(_DEAF_SECONDS)
            else:
                poll = min(poll * 2, POLL_SECONDS)
                false_alarms = 0 if poll == POLL_SECONDS else false_alarms
        self._hand_back_stale()
        with self._changed:
            self._changed.notify_all()
        self._ended.set()

    def take(self) -> Claim | None:
        """Wait for a claim and a slot, which is held until `release`. None after `stop`."""
        with self._changed:
            while not self.stopping.is_set():
                if self._ready and self._busy < self._pace.slots():
                    self._busy += 1
                    return self._take()
                self._changed.wait()
        return None

    def release(self, *, takes_next: bool = False) -> None:
        """Free a slot. If this thread `takes_next` claim itself, no other thread is woken."""
        with self._changed:
            self._busy -= 1
            if self._ready and not takes_next:
                self._changed.notify()
            self._ask_for_more()

    def take_next(self) -> Claim | None:
        """The next claim, for a thread that holds a slot. None if a free thread could take it."""
        with self._changed:
            if self._busy != self._pace.slots() or self.stopping.is_set():
                return None
            return self._take() if self._ready else None

    def put_back(self, claim: Claim) -> None:
        with self._changed:
            if self.stopping.is_set():
                self.recorder.submit(handed_back(claim))
            else:
                self._ready.appendleft(claim)
                self._changed.notify()

    def _take(self) -> Claim:
        self._taken_at.append(time.monotonic())
        claim = self._ready.popleft()
        self._ask_for_more()
        return claim

    def _ask_for_more(self) -> None:
        if self._wants_more and len(self._ready) <= self._low_water and not self._woken.is_set():
            self._woken.set()

    def _wanted(self) -> int:
        with self._changed:
            while self._taken_at and self._taken_at[0] < time.monotonic() - _HORIZON_SECONDS:
                self._taken_at.popleft()
            slots = self._pace.slots()
            ahead = 0 if self._pace.is_paused else len(self._taken_at)
            self._low_water = ahead // 3
            if len(self._ready) > self._low_water or self.recorder.is_far_behind():
                return 0
            return max(0, max(0, slots - self._busy) + ahead - len(self._ready))

    def _refill(self, wanted: int) -> bool:
        self._wants_more = False  # while this claim is under way
        suspects = self._claim_suspect()
        self._offer(suspects)
        wanted -= len(suspects)
        found = self.claims.claim(self.lanes, wanted) if wanted else []
        self.has_backlog = bool(found or suspects)
        # Lanes share a claim, so a short one does not show that they are all empty. A lone row
        # nearly always does, and another claim would only delay it, so that waits for the poll.
        is_lone = len(found) == 1 < wanted and not suspects
        self._wants_more = self.has_backlog and not is_lone
        self._offer(found)
        return self.has_backlog

    def _claim_suspect(self) -> list[Claim]:
        if time.monotonic() < self._suspects_at:
            return []
        found = self.claims.claim_suspect(self.lanes)
        if found == []:
            self._suspects_at = time.monotonic() + _SUSPECTS_EVERY_SECONDS
        return found or []

    def _offer(self, claims: list[Claim]) -> None:
        if claims:
            with self._changed:
                self._ready.extend(claims)
                self._changed.notify(len(claims))

    def _hand_back_stale(self) -> None:
        with self._changed:
            everything = self.stopping.is_set() or not self._pace.slots()
            oldest = time.monotonic() - _STALE_SECONDS
            # While threads are free, a claim is not waiting for room: it was only slow to arrive.
            stuck = self._busy >= self._pace.slots()
            while self._ready and (everything or (stuck and self._ready[0].claimed_at < oldest)):
                self.recorder.submit(handed_back(self._ready.popleft()))
