"""How the outbox is doing. Alerts, /health, /metrics, the admin view and the CLI all read this."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

import psycopg
from psycopg.rows import tuple_row

from courriel.durations import format_duration
from courriel.outbox.queries import load_queries
from courriel.settings import Settings
from courriel_worker.monitoring.masking import mask

_SQL = load_queries(__file__)

STATES = ("queued", "sending", "retrying", "sent", "failed", "cancelled")


@dataclass(frozen=True)
class LivingWorker:
    name: str
    environment: str
    sends_mail: bool
    topics: list[str]
    started_at: datetime
    seen_at: datetime
    paused_reason: str | None


@dataclass(frozen=True)
class Problem:
    name: Literal["overdue", "paused"]
    text: str
    """What is wrong and, where it is known, why. It holds no address."""


@dataclass(frozen=True)
class Status:
    counts: dict[str, int]
    oldest_due_seconds: float
    stranded: dict[str, int]
    """Due rows of other environments that have no worker."""
    workers: tuple[LivingWorker, ...]
    problems: tuple[Problem, ...]

    @property
    def healthy(self) -> bool:
        return not any(problem.name == "overdue" for problem in self.problems)

    def as_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            "oldest_due_seconds": self.oldest_due_seconds,
            "healthy": self.healthy,
            "problems": [asdict(problem) for problem in self.problems],
            "stranded": self.stranded,
            "workers": [
                asdict(worker)
                | {"started_at": worker.started_at.isoformat()}
                | {"seen_at": worker.seen_at.isoformat()}
                for worker in self.workers
            ],
        }


class _Due(NamedTuple):
    environment: str
    topic: str | None
    seconds: float


def read_status(
    conn: psycopg.Connection[Any], settings: Settings, *, counts: bool = True
) -> Status:
    """Without `counts`, the cost does not grow with the outbox."""
    with conn.cursor(row_factory=tuple_row) as cursor:
        workers = tuple(LivingWorker(*row) for row in cursor.execute(_SQL["living_workers"]))
        due = [_Due(*row) for row in cursor.execute(_SQL["oldest_due"])]
        served = {settings.environment, *(worker.environment for worker in workers)}
        stranded = {
            name: cursor.execute(_SQL["count_stranded"], {"environment": name}).fetchall()[0][0]
            for name in sorted({group.environment for group in due} - served)
        }
        totals = dict.fromkeys(STATES if counts else (), 0)
        if counts:
            totals.update(cursor.execute(_SQL["counts"]))

    oldest = max((group.seconds for group in due), default=0.0)
    late = [group for group in due if group.seconds > settings.alert_after.total_seconds()]
    problems = []
    if late:
        causes = dict.fromkeys(_cause(group, workers, stranded) for group in late)
        text = f"The outbox is overdue: its oldest due row has waited {format_duration(oldest)}."
        problems.append(Problem("overdue", mask(" ".join([text, *list(causes)[:5]]))))
    if reason := next((w.paused_reason for w in workers if w.paused_reason), None):
        problems.append(Problem("paused", mask(f"Sending is paused: {reason}")))
    return Status(totals, round(max(oldest, 0.0), 3), stranded, workers, tuple(problems))


def describe_stranded(environment: str, count: int) -> str:
    rows = "1 row is" if count == 1 else f"{count:,} rows are"
    return (
        f"{rows} stranded in the environment {environment}, which has no worker. Start one, "
        f"or take over with `courriel outbox adopt {environment}`."
    )


def _cause(group: _Due, workers: tuple[LivingWorker, ...], stranded: dict[str, int]) -> str:
    if group.environment in stranded:
        return describe_stranded(group.environment, stranded[group.environment])
    theirs = [worker for worker in workers if worker.environment == group.environment]
    if not theirs:
        return f"No worker runs in {group.environment}: start `courriel worker`."
    if group.topic is not None:
        if not any(group.topic in worker.topics for worker in theirs):
            return f"No worker has a handler for {group.topic!r}: see the setting handlers."
    elif not any(worker.sends_mail for worker in theirs):
        return "No worker sends mail: set smtp_url."
    elif any(worker.paused_reason for worker in theirs):
        return "The relay has paused the workers."
    return "The workers are behind."
