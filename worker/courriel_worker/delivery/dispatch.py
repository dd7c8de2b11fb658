"""Sending claimed mails through a transport, one after another on each connection."""

import time
from collections.abc import Callable

from courriel.outbox.packing import DamagedBodyError
from courriel.outbox.recipients import RecipientGuard
from courriel_worker.delivery.attempt import Attempt
from courriel_worker.delivery.rate import Rate
from courriel_worker.delivery.routes import Route, Routes
from courriel_worker.delivery.settlement import Settlement
from courriel_worker.queue.claims import Claim
from courriel_worker.queue.feed import Feed
from courriel_worker.queue.results import failed, handed_back
from courriel_worker.transports.seam import Connection, Parcel, TransportError, Verdict


class Dispatcher:
    """Shared by the sending threads, each of which calls `run`."""

    def __init__(
        self,
        feed: Feed,
        guard: RecipientGuard,
        rate: Rate | None,
        routes: Routes,
        settlement: Settlement,
        clock: Callable[[], float],
    ) -> None:
        self._guard = guard
        self._rate = rate
        self._feed = feed
        self._routes = routes
        self._settlement = settlement
        self._clock = clock
        self._submit = feed.recorder.submit

    def run(self) -> None:
        while claim := self._feed.take():
            if self._rate and self._feed.stopping.wait(self._seconds_to_turn(self._rate, claim)):
                self._submit(handed_back(claim))
            else:
                self._dispatch(claim)
            self._feed.release()

    def _dispatch(self, claim: Claim) -> None:
        # This is apart from `run`, so that a thread holds no body while it waits or reads the next.
        if attempt := self._prepare(claim):
            with self._routes.choice(claim) as route:
                self._send(route, attempt)

    def _seconds_to_turn(self, rate: Rate, claim: Claim) -> float:
        if self._routes.current.transport.rate_counts_recipients:
            return rate.seconds_to_turn(max(1, len(claim.recipients) - len(claim.settled)))
        return rate.seconds_to_turn()

    def _send(self, route: Route, attempt: Attempt | None) -> None:
        """Send this mail, then others on the same connection, pipelining each envelope."""
        connection = route.pool.reuse() if route.breaker.slots() else None
        while attempt and (connection := connection or self._connect(route, attempt)):
            attempt = self._transact(route, connection, attempt)
            if not connection.is_open:
                route.pool.give_back(connection)
                connection = None
        if connection:
            route.pool.give_back(connection)

    def _prepare(self, claim: Claim) -> Attempt | None:
        """None when the claim is settled without a word to the transport."""
        if claim.has_expired:
            self._submit(failed(claim, "expired before it could be sent", "expired"))
            return None
        try:
            body = self._feed.claims.body(claim)
        except DamagedBodyError as error:
            self._submit(failed(claim, error.message, "damaged in the database"))
            return None
        if body is None:
            self._submit(handed_back(claim))
            return None
        wanted = claim.recipients
        if claim.suppressed:
            wanted = [address for address in wanted if address not in claim.suppressed]
        allowed = self._guard.apply(wanted)
        waiting = tuple(a for a in allowed if a not in claim.settled) if claim.settled else allowed
        parcel = Parcel(claim.sender, waiting, body, claim.reference, claim.may_be_a_repeat)
        attempt = Attempt(claim, parcel, self._clock())
        if waiting:
            return attempt
        self._settlement.settle(attempt)
        return None

    def _connect(self, route: Route, attempt: Attempt) -> Connection | None:
        if not route.breaker.slots() or self._feed.stopping.is_set():
            self._settle(route, attempt)
            return None
        try:
            connection = route.pool.open()
        except TransportError as error:
            route.breaker.trouble(str(error), route.pool.count)
            self._settlement.settle(attempt, error.message, excused=self._routes.is_benched(route))
            return None
        route.breaker.connected()
        self._feed.wake()
        return connection

    def _transact(self, route: Route, connection: Connection, attempt: Attempt) -> Attempt | None:
        """Run one transaction. Returns what comes next: the rest of this mail, or the next mail."""
        parcel, followers = attempt.parcel, []
        replies = connection.offer(parcel)
        if len(replies) < len(parcel.recipients):
            if not self._may_hand_over(attempt.claim):
                connection.close()
                self._settle(route, attempt)
                return None
            is_last = Verdict.UNTRIED not in [reply.verdict for reply in replies.values()]
            if is_last and (follower := self._follower(route, connection, attempt)):
                followers.append(follower)
            following = followers[0].parcel if followers else None
            replies |= connection.deliver(parcel, following, lambda: self._put_back(followers))
        attempt.transport = route.transport.name
        attempt.hear(self._routes.as_heard(route, replies), self._clock())

        if Verdict.TRANSPORTS_FAULT in attempt.first:
            connection.close()
            self._put_back(followers)
        elif attempt.parcel.recipients and Verdict.UNANSWERED not in attempt.first:
            self._put_back(followers)
            return attempt
        if self._rate and attempt.claim.cause and Verdict.ACCEPTED not in attempt.first:
            self._rate.give_back_turn()
        self._settle(route, attempt, other_connections=route.pool.count - 1)
        # Another connection may have paused the route meanwhile, as a Retry-After asks.
        if followers and route.breaker.is_paused:
            connection.close()
            self._put_back(followers)
        return next(iter(followers), None)

    def _settle(self, route: Route, attempt: Attempt, other_connections: int = 0) -> None:
        self._routes.tell(route, attempt, other_connections)
        self._settlement.settle(attempt, excused=self._routes.is_benched(route))

    def _may_hand_over(self, claim: Claim) -> bool:
        if claim.exposed:
            is_ours = time.monotonic() < claim.leased_until
        else:
            is_ours = self._feed.recorder.expose(claim, self._routes.connections)
        return is_ours and not claim.has_expired

    def _follower(self, route: Route, connection: Connection, leader: Attempt) -> Attempt | None:
        """The mail whose envelope can go out with this one's body, to save a round trip."""
        # Behind a large mail, a saved round trip is not worth a second body in memory.
        is_large = leader.claim.body is None
        if (
            is_large
            or not connection.looks_ahead
            or self._rate
            or not self._routes.may_go_on(route)
        ):
            return None
        claim = self._feed.take_next()
        return self._prepare(claim) if claim else None

    def _put_back(self, followers: list[Attempt]) -> None:
        while followers:
            self._feed.put_back(followers.pop().claim)
