"""Telling a person: once for each problem, however many mails and workers it touches."""

import logging
import time
from datetime import timedelta
from hashlib import blake2s
from typing import Any

from courriel.durations import format_duration
from courriel.outbox.queries import load_queries
from courriel.settings import Settings
from courriel_worker.logs import log
from courriel_worker.masking import mask
from courriel_worker.monitoring.counts import advance_total
from courriel_worker.monitoring.problems import Problem, Trouble, describe_stranded, high_rates
from courriel_worker.monitoring.rates import count_sent, read_rates
from courriel_worker.monitoring.status import read_status
from courriel_worker.monitoring.webhook import LONGEST_WAIT_SECONDS, AlertWebhook
from courriel_worker.queue.database import Database
from courriel_worker.queue.faults import end_fault, note_fault

_SQL = load_queries(__file__)

CHECK_SECONDS = 2
QUIET_BEFORE_RECOVERY = timedelta(seconds=5)
# Mail that is held for less than this has met a blip, which should wake no one.
HELD_BEFORE_ALERT_SECONDS = 5
DEAD_LETTERS_EVERY = timedelta(seconds=60)
_MOST_CAUSES = 5
# The rates are read less often the longer that takes, so that they never slow a busy outbox.
_RATES_TIME_SHARE = 0.005
_RATES_AT_LEAST_EVERY_SECONDS = 300
# The problems that ring, each with the words for its end. Two do not: rows that fail have the alert
# on dead letters, and a broken webhook cannot carry an alert about itself.
_RECOVERED = {
    Trouble.OVERDUE: "the outbox is on time again",
    Trouble.PAUSED: "sending has resumed",
    Trouble.OUTAGE: "mail passes again",
    Trouble.HELD: "no mail is held any more",
    Trouble.DEFERRED: "rows are no longer being put off",
    Trouble.BOUNCES: "no template's bounce rate is high any more",
    Trouble.COMPLAINTS: "no template's complaint rate is high any more",
    Trouble.FALLBACK: "mail no longer leaves through fallback_url",
    Trouble.UNRECORDED: "results are recorded again",
}
_HOLDS = {Trouble.OUTAGE, Trouble.HELD}


class Alerts:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database
        self._webhook = AlertWebhook(settings.alert_webhook_url)
        self._stranded: set[str] = set()
        self._high_rates: list[Problem] = []
        self._rates_due_at = 0.0

    def check(self, *, leaving: bool = False) -> None:
        """A worker that is `leaving` reports dead letters at once, since it may be the last one."""
        try:
            self._check_problems()
            self._check_dead_letters(leaving)
        finally:
            self._post()

    def _post(self) -> None:
        if not self._webhook.flush():
            return
        if failure := self._webhook.failure:
            span = timedelta(seconds=2 * LONGEST_WAIT_SECONDS)
            note_fault(self._database, self._settings.environment, "webhook", failure, span)
        else:
            end_fault(self._database, self._settings.environment, "webhook")

    def _check_problems(self) -> None:
        with self._database.connection() as conn:
            status = read_status(conn, self._settings, counts=False, rates=False)
        for environment in status.stranded.keys() - self._stranded:
            text = describe_stranded(environment, status.stranded[environment])
            log(logging.WARNING, "stranded", text=text)
        self._stranded = set(status.stranded)

        problems = [*status.problems, *self._check_rates()]
        for problem in problems:
            is_blip = problem.name in _HOLDS and problem.seconds < HELD_BEFORE_ALERT_SECONDS
            if problem.name in _RECOVERED and not is_blip:
                key = _key(problem)
                if not self._run("prolong", name=key) and self._run("begin", name=key):
                    self._tell(problem.name, problem.text)

        ringing = {problem.name for problem in problems}
        if Trouble.OUTAGE in ringing:
            ringing.add(Trouble.HELD)  # it has spread, which is no recovery
        cleared = self._run("clear", quiet=QUIET_BEFORE_RECOVERY)
        ended = {Trouble(key.partition(" ")[0]): facts for key, *facts in cleared}
        for name in ended.keys() - ringing:
            seconds, has_mail_passed = ended[name]
            text = f"Recovered: {_RECOVERED[name]}, after {format_duration(seconds)}."
            if name in (Trouble.OUTAGE, Trouble.PAUSED) and not has_mail_passed:
                text = "No mail waits any more, but none has passed: the relay may still refuse."
            self._tell(name, text, recovered=True)

    def _check_rates(self) -> list[Problem]:
        if (started := time.monotonic()) >= self._rates_due_at:
            try:
                with self._database.connection() as conn, conn.transaction():
                    conn.execute("SET LOCAL jit = off")
                    advance_total(conn)
                    count_sent(conn)
                    rates = read_rates(conn)
            finally:  # after a timeout too, or the other alerts would never get their turn
                pause = (time.monotonic() - started) / _RATES_TIME_SHARE
                self._rates_due_at = started + min(pause, _RATES_AT_LEAST_EVERY_SECONDS)
            ours = [each for each in rates if each.environment == self._settings.environment]
            self._high_rates = list(high_rates(ours))
        return self._high_rates

    def _check_dead_letters(self, leaving: bool) -> None:
        if not self._run("has_dead_letters"):
            return
        self._run("allow_dead_letters", quiet=DEAD_LETTERS_EVERY)
        if not self._run("begin", name="failed") and not leaving:
            return
        if groups := self._run("take_dead_letters"):
            total = sum(count for _, _, count, _ in groups)
            causes = "; ".join(
                f"{count:,} of {name} ({cause}, first id {row_id})"
                for name, cause, count, row_id in groups[:_MOST_CAUSES]
            )
            self._tell(
                "failed",
                f"{total:,} failed and went to the dead letters: {causes}. "
                "See `courriel outbox list --state failed`.",
            )

    def _tell(self, name: str, text: str, *, recovered: bool = False) -> None:
        level, event = (logging.INFO, "recovered") if recovered else (logging.ERROR, "alert")
        log(level, event, name=name, text=text)
        self._webhook.add(f"courriel ({self._settings.environment}): {mask(text)}")

    def _run(self, query: str, **params: object) -> list[Any]:
        return self._database.run(
            _SQL[query], {"environment": self._settings.environment, **params}
        )


def _key(problem: Problem) -> str:
    """The alert's name. A second domain, sender or template in trouble gets an alert of its own."""
    if problem.rates:
        return f"{problem.name} {problem.rates.template}"
    if problem.name is not Trouble.HELD:
        return problem.name
    shared = repr([problem.filters.get("cause"), problem.senders, problem.domains])
    return f"{problem.name} {blake2s(shared.encode(), digest_size=8).hexdigest()}"
