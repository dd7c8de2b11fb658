"""The mail half of a worker: its parts put together, their start and their clean stop."""

import logging
import math
from datetime import timedelta

from courriel.outbox.recipients import RecipientGuard
from courriel.settings import Settings
from courriel_worker.delivery import judge
from courriel_worker.delivery.dispatch import Dispatcher
from courriel_worker.delivery.rate import Rate
from courriel_worker.delivery.routes import Routes
from courriel_worker.delivery.settlement import Settlement
from courriel_worker.logs import log
from courriel_worker.masking import mask
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database, ServerClock
from courriel_worker.queue.faults import note_fault
from courriel_worker.queue.feed import GRACE_SECONDS, Feed
from courriel_worker.queue.recorder import Recorder
from courriel_worker.threads import Threads
from courriel_worker.transports.choice import choose_transport, fallback_url, first_url

# At a stop, a relay that is slow to greet must not keep a mail from the other workers for longer.
ENVELOPE_SECONDS = 3
# A worker that uses the fallback notes so at every round. The note lapses once none of them does.
_TAKEOVER_SPAN = timedelta(seconds=5)


class MailDelivery:
    def __init__(
        self, settings: Settings, claims: Claims, recording: Database, chores: Database, name: str
    ) -> None:
        self._chores = chores
        self._clock = ServerClock()
        self._environment = settings.environment
        urls = filter(None, [first_url(settings), fallback_url(settings)])
        transports = [choose_transport(url, settings) for url in urls]
        # More connections than mails a second would only keep claims waiting for their turn.
        per_second = math.ceil(settings.max_send_rate or settings.smtp_connections)
        self._routes = routes = Routes(transports, min(settings.smtp_connections, per_second))
        recorder = Recorder(claims, recording, name)
        self.feed = Feed(Lanes.of_mail(), routes, claims, recorder)
        self._judge = judge.Judge(settings.environment, recording, self._clock)
        self._settlement = Settlement(settings.retry_delays, self._judge, recorder.submit)
        rate = Rate(settings.max_send_rate) if settings.max_send_rate else None
        guard = RecipientGuard(settings)
        self._dispatcher = Dispatcher(self.feed, guard, rate, routes, self._settlement, self._clock)

    @property
    def paused_reason(self) -> str | None:
        reason = self._routes.paused_reason
        return reason and mask(reason)

    @property
    def passed_at(self) -> float:
        """When this worker last got a mail through, on the monotonic clock; or 0."""
        return self._settlement.passed_at

    @property
    def has_holds(self) -> bool:
        return self._judge.has_holds

    @property
    def owes_a_try(self) -> bool:
        return self._judge.owes_a_try or self._routes.is_failing_over

    def start(self, threads: Threads) -> None:
        self._clock.set_by(self._chores)
        threads.start("record", self.feed.recorder.run)
        threads.start("claim", self.feed.supply)
        threads.start("judge", self._judge.run)
        threads.repeat("holds", self._review, judge.ROUND_SECONDS, self.feed.stopping)
        for _ in range(self._routes.most):
            threads.start("send", self._dispatcher.run)

    def keep_house(self) -> None:
        for route in self._routes.all:
            route.pool.close_idle()
        self._clock.set_by(self._chores)
        if reason := self._routes.takeover:
            note_fault(self._chores, self._environment, "fallback", mask(reason), _TAKEOVER_SPAN)

    def review_at_once(self) -> None:
        """Release the held mail that the latest replies call for."""
        self._judge.rule()
        self._review(at_once=True)

    def stop(self, *, in_haste: bool) -> None:
        """Finish what is on the wire, and hand back the rest."""
        feed = self.feed
        feed.stop()
        log(logging.INFO, "stopping", in_hand=len(feed.claims.unfinished()))
        if not feed.wait_until_recorded(1 if in_haste else ENVELOPE_SECONDS):
            feed.recorder.withdraw(feed.claims.unfinished())
            if not feed.wait_until_recorded(0 if in_haste else GRACE_SECONDS - ENVELOPE_SECONDS):
                log(logging.WARNING, "left_to_the_sweeper", rows=len(feed.claims.unfinished()))
        self._judge.close()
        for route in self._routes.all:
            route.pool.close_idle(0)
        feed.recorder.close()

    def _review(self, at_once: bool = False) -> None:
        is_busy = self.feed.has_backlog and not at_once
        if self._judge.review(self._chores, is_busy=is_busy, at_once=at_once):
            self.feed.wake()
