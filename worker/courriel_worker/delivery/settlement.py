"""Ending an attempt: telling the breaker and the judge what it showed, and recording its result."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from courriel_worker.delivery.attempt import Attempt
from courriel_worker.delivery.blame import Ruling
from courriel_worker.delivery.breaker import Breaker
from courriel_worker.delivery.judge import Judge
from courriel_worker.delivery.probing import Kind
from courriel_worker.queue.results import Result
from courriel_worker.transports.seam import Verdict


class Settlement:
    def __init__(
        self,
        delays: Sequence[timedelta],
        breaker: Breaker,
        judge: Judge,
        record: Callable[[Result], None],
    ) -> None:
        self.passed_at = 0.0
        self._delays = delays
        self._breaker = breaker
        self._judge = judge
        self._record = record

    def settle(
        self, attempt: Attempt, error: str | None = None, other_connections: int = 0
    ) -> None:
        """`error` tells why the attempt was cut short, if it was."""
        self._tell_breaker(attempt, other_connections)

        def conclude(ruling: Ruling | None = None) -> None:
            result = attempt.conclude(self._delays, ruling)
            result.error = result.error or error
            self._record(result)

        if attempt.has_passed:
            self._note_pass(attempt)
        if doubt := attempt.doubt:
            self._judge.doubted(doubt, conclude)
        else:
            conclude()

    def _tell_breaker(self, attempt: Attempt, other_connections: int) -> None:
        if trouble := attempt.first.get(Verdict.TRANSPORTS_FAULT):
            # Held mail backs off by itself. One that always draws this must not pause the rest.
            if attempt.claim.held_since is None and not attempt.has_passed:
                reason = f"the relay turns mail away: {trouble[1].text}"
                self._breaker.trouble(reason, other_connections)
        elif silence := attempt.first.get(Verdict.UNANSWERED):
            self._breaker.unanswered(f"the relay takes mail and does not answer: {silence[1].text}")
        elif attempt.replies:
            self._breaker.answered()

    def _note_pass(self, attempt: Attempt) -> None:
        claim = attempt.claim
        self.passed_at = time.monotonic()
        cause = claim.cause if claim.refused_at else None
        self._judge.passed(claim.sender, attempt.began_at, cause)
        if cause:
            self._judge.lifted(Kind(claim.sender, claim.held_domain, claim.name, cause))
