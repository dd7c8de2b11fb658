"""The first transport and its fallback: which one takes the next mail, and what each has shown."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from courriel_worker.delivery.attempt import Attempt, domain_of
from courriel_worker.delivery.blame import MOST_UNPROVEN
from courriel_worker.delivery.breaker import Breaker
from courriel_worker.delivery.pool import Pool
from courriel_worker.logs import log
from courriel_worker.queue.claims import Claim
from courriel_worker.queue.feed import Pace
from courriel_worker.transports.seam import Replies, Reply, Transport, Verdict

_NEEDS_THE_FIRST = "the fallback cannot carry it"


class Route:
    def __init__(self, transport: Transport, most: int, clock: Callable[[], float]) -> None:
        self.transport = transport
        self.pool = Pool(transport)
        self.breaker = Breaker(most, clock, transport.name)


class Routes(Pace):
    """The fallback is used while the first one's breaker is paused, and at no other time."""

    def __init__(
        self,
        transports: Sequence[Transport],
        most: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(most)
        self.all = [Route(transport, most, clock) for transport in transports]
        self._first, self._fallback = self.all[0], next(iter(self.all[1:]), None)
        self._probing = threading.Lock()
        self._lock = threading.Lock()
        self._doubted: dict[int, str] = {}
        """The last mails that the first refused in doubt since one passed, with their domains."""
        self._passed_at = 0.0
        self._has_taken_over = False

    @property
    def current(self) -> Route:
        return self._fallback if self._fallback and self._first.breaker.is_paused else self._first

    @property
    def is_paused(self) -> bool:
        return self._first.breaker.is_paused and all(each.breaker.is_paused for each in self.all)

    @property
    def paused_reason(self) -> str | None:
        reasons = [route.breaker.reason or "" for route in self.all]
        return "; and the fallback: ".join(reasons) if all(reasons) else None

    @property
    def takeover(self) -> str | None:
        """Why mail leaves through the fallback, if it does."""
        return self._first.breaker.reason if self._has_taken_over else None

    @property
    def is_failing_over(self) -> bool:
        """The first is paused, and no mail has left through the fallback yet."""
        return self.current is self._fallback and not self._has_taken_over

    @property
    def connections(self) -> int:
        fallback = self._fallback
        return min(self.most, self._first.pool.count + (fallback.pool.count if fallback else 0))

    def slots(self) -> int:
        if self._fallback and self._first.breaker.is_paused:
            return max(self._fallback.breaker.slots(), self._first.breaker.slots())
        return self._first.breaker.slots()

    @contextmanager
    def choice(self, claim: Claim) -> Iterator[Route]:
        """While the first is paused, one mail at a time tries it, when its breaker allows."""
        first, fallback = self._first, self._fallback
        if not fallback or not first.breaker.is_paused:
            yield first
            return
        # A mail that was refused before is a poor test of the first, and has waited long enough.
        suits = claim.cause in (None, _NEEDS_THE_FIRST) or not fallback.breaker.slots()
        if suits and first.breaker.slots() and self._probing.acquire(blocking=False):
            try:
                yield first
            finally:
                self._probing.release()
        else:
            yield fallback

    def may_go_on(self, route: Route) -> bool:
        """Whether the next mail may follow on this route, with no new `choice`."""
        if route is self._first:
            return not route.breaker.is_paused
        first = self._first.breaker
        wants_probe = first.slots() and not self._probing.locked()
        return first.is_paused and not wants_probe and not route.breaker.is_paused

    def is_benched(self, route: Route) -> bool:
        """Whether the fallback stands in for this route, whose refusals then cost no mail."""
        return route is self._first and route.breaker.is_paused and self._fallback is not None

    def as_heard(self, route: Route, replies: Replies) -> Replies:
        """The replies, reread in the light of there being a fallback."""
        if not self._fallback:
            return replies
        heard = dict(replies)
        for address, reply in replies.items():
            if reply.may_be_accepted:
                # It must wait for its retry, or the other transport would send a copy at once.
                heard[address] = reply._replace(verdict=Verdict.UNANSWERED)
            elif reply.is_unfit and route is self._fallback:
                # It is held until the first transport, which may carry it, is back.
                heard[address] = Reply(
                    Verdict.TRANSPORTS_FAULT, reply.text, _NEEDS_THE_FIRST, is_unfit=True
                )
        return heard

    def tell(self, route: Route, attempt: Attempt, other_connections: int) -> None:
        """Tell the route's breaker what the attempt showed."""
        breaker, name = route.breaker, route.transport.name
        can_fall_back = route is self._first and self._fallback is not None
        if trouble := attempt.first.get(Verdict.TRANSPORTS_FAULT):
            reply = trouble[1]
            reason = f"{name} turns mail away: {reply.text}"
            # Held mail backs off by itself. A mail that always gets this reply must not keep
            # pausing the rest.
            is_repeat = attempt.claim.held_since is not None
            blames_it = not attempt.has_passed and not reply.is_unfit
            if reply.retry_after:
                breaker.pause(reason, reply.retry_after)
            elif blames_it and not is_repeat:
                breaker.trouble(reason, other_connections)
            elif blames_it and can_fall_back:  # the other connections may only be idle
                breaker.pause(reason)
        elif silence := attempt.first.get(Verdict.UNANSWERED):
            breaker.unanswered(f"{name} takes mail and does not answer: {silence[1].text}")
        elif can_fall_back and attempt.doubt:
            self._note_doubt(attempt.claim, *attempt.first[Verdict.IN_DOUBT])
        elif attempt.has_passed or any(not each.is_unfit for each in attempt.replies.values()):
            breaker.answered()
        if self._fallback and attempt.has_passed:
            self._note_pass(route, attempt)

    def _note_doubt(self, claim: Claim, address: str, reply: Reply) -> None:
        """Pause the first transport once its refusals span domains and nothing passes."""
        refused_since = claim.held_since or claim.refused_at
        with self._lock:
            # A mail that was refused while others passed says nothing about the transport.
            if refused_since is None or refused_since > self._passed_at:
                scope = f"any {claim.id}" if reply.is_general else domain_of(address)
                self._doubted[claim.id] = scope
            if len(self._doubted) > MOST_UNPROVEN + 1:
                del self._doubted[next(iter(self._doubted))]
            is_held = len(self._doubted) > MOST_UNPROVEN and len({*self._doubted.values()}) > 1
        if is_held or self._first.breaker.is_paused:
            self._first.breaker.pause(f"{self._first.transport.name} refuses mail: {reply.text}")

    def _note_pass(self, route: Route, attempt: Attempt) -> None:
        with self._lock:
            if route is self._first:
                self._doubted.clear()
                self._passed_at = max(self._passed_at, attempt.began_at)
            had_taken_over = self._has_taken_over
            is_paused = self._first.breaker.is_paused
            self._has_taken_over = is_paused and (had_taken_over or route is self._fallback)
            if self._has_taken_over and not had_taken_over:
                log(logging.WARNING, "fell_back", to=route.transport.name, reason=self.takeover)
