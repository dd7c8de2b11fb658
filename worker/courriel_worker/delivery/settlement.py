"""Ending an attempt: telling the judge what it showed, and recording its result."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from courriel_worker.delivery.attempt import Attempt
from courriel_worker.delivery.blame import Ruling
from courriel_worker.delivery.judge import Judge
from courriel_worker.delivery.probing import HoldKind
from courriel_worker.queue.results import Result


class Settlement:
    def __init__(
        self,
        delays: Sequence[timedelta],
        judge: Judge,
        record: Callable[[Result], None],
    ) -> None:
        self.passed_at = 0.0
        self._delays = delays
        self._judge = judge
        self._record = record

    def settle(self, attempt: Attempt, error: str | None = None, *, excused: bool = False) -> None:
        """`error` tells why the attempt was cut short, if it was.

        If it is `excused`, a refusal in doubt holds the mail and is not counted as evidence.
        """

        def conclude(ruling: Ruling | None = None) -> None:
            result = attempt.conclude(self._delays, ruling)
            result.error = result.error or error
            self._record(result)

        if attempt.has_passed:
            self._note_pass(attempt)
        if not excused and (doubt := attempt.doubt):
            self._judge.doubted(doubt, conclude)
        else:
            conclude()

    def _note_pass(self, attempt: Attempt) -> None:
        claim = attempt.claim
        self.passed_at = time.monotonic()
        cause = claim.cause if claim.refused_at else None
        self._judge.passed(claim.sender, attempt.began_at, cause)
        if cause:
            self._judge.lifted(HoldKind(claim.sender, claim.held_domain, claim.name, cause))
