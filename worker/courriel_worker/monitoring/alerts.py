"""Telling a person: once for each problem, however many mails and workers it touches."""

import logging
from datetime import timedelta
from typing import Any

from courriel.durations import format_duration
from courriel.outbox.queries import load_queries
from courriel.settings import Settings
from courriel_worker.monitoring.logs import log
from courriel_worker.monitoring.masking import mask
from courriel_worker.monitoring.status import describe_stranded, read_status
from courriel_worker.monitoring.webhook import Webhook
from courriel_worker.queue.link import Link

_SQL = load_queries(__file__)

CHECK_SECONDS = 2
QUIET_BEFORE_RECOVERY = timedelta(seconds=5)
DEAD_LETTERS_EVERY = timedelta(seconds=60)
_RECOVERED = {"overdue": "the outbox is on time again", "paused": "sending has resumed"}
_MOST_CAUSES = 5


class Alerts:
    def __init__(self, settings: Settings, link: Link) -> None:
        self._settings = settings
        self._link = link
        self._webhook = Webhook(settings.alert_webhook_url)
        self._stranded: set[str] = set()

    def check(self, *, leaving: bool = False) -> None:
        """A worker that is `leaving` reports dead letters at once: there may be no other."""
        try:
            self._check_problems()
            self._check_dead_letters(leaving)
        finally:
            self._webhook.flush()

    def _check_problems(self) -> None:
        with self._link.connection() as conn:
            status = read_status(conn, self._settings, counts=False)
        for environment in status.stranded.keys() - self._stranded:
            text = describe_stranded(environment, status.stranded[environment])
            log(logging.WARNING, "stranded", text=text)
        self._stranded = set(status.stranded)

        ringing: dict[str, str] = {problem.name: problem.text for problem in status.problems}
        for name, recovery in _RECOVERED.items():
            if name in ringing:
                if not self._run("prolong", name=name) and self._run("begin", name=name):
                    self._tell(name, ringing[name])
            elif cleared := self._run("clear", name=name, quiet=QUIET_BEFORE_RECOVERY):
                text = f"Recovered: {recovery}, after {format_duration(cleared[0][0])}."
                self._tell(name, text, recovered=True)

    def _check_dead_letters(self, leaving: bool) -> None:
        if not self._run("has_dead_letters"):
            return
        self._run("clear", name="failed", quiet=DEAD_LETTERS_EVERY)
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
        self._webhook.add(mask(f"courriel ({self._settings.environment}): {text}"))

    def _run(self, query: str, **params: object) -> list[Any]:
        return self._link.run(_SQL[query], {"environment": self._settings.environment, **params})
