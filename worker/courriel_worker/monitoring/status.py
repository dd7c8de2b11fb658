"""How the outbox is doing. Alerts, /health, /metrics, the admin view and the CLI all read this."""

from dataclasses import asdict, dataclass
from typing import Any

import psycopg
from psycopg.rows import tuple_row

from courriel.outbox.queries import load_queries
from courriel.settings import ENVIRONMENTS, Settings
from courriel_worker.delivery.blame import ALL_MAIL, cause_scope
from courriel_worker.monitoring import problems
from courriel_worker.monitoring.counts import catch_up, read_counts
from courriel_worker.monitoring.problems import Backlog, HeldMails, LatestRow, LivingWorker, Problem
from courriel_worker.monitoring.rates import Rates, read_rates

_SQL = load_queries(__file__)
_PARAMS = {
    "environments": list(ENVIRONMENTS),
    "all_mail": ALL_MAIL,
    "cause_prefix": cause_scope(""),
}


@dataclass(frozen=True)
class Status:
    counts: dict[str, int]
    held: int
    """Mails that are held. They are counted as queued too."""
    oldest_due_seconds: float
    stranded: dict[str, int]
    """Due rows of other environments that have no worker."""
    workers: tuple[LivingWorker, ...]
    problems: tuple[Problem, ...]
    rates: tuple[Rates, ...]

    @property
    def healthy(self) -> bool:
        return not any(problem.is_severe for problem in self.problems)

    def as_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            "held": self.held,
            "oldest_due_seconds": self.oldest_due_seconds,
            "healthy": self.healthy,
            "problems": [
                {"name": problem.name, "text": problem.text, "severe": problem.is_severe}
                for problem in self.problems
            ],
            "stranded": self.stranded,
            "rates": [asdict(each) for each in self.rates],
            "workers": [
                asdict(worker)
                | {"started_at": worker.started_at.isoformat()}
                | {"seen_at": worker.seen_at.isoformat()}
                for worker in self.workers
            ],
        }


def read_status(
    conn: psycopg.Connection[Any], settings: Settings, *, counts: bool = True, rates: bool = True
) -> Status:
    """The cost of `counts` grows with the unsent rows, and that of `rates` with the day's bounces.

    The rest costs little, unless much mail is held.
    """
    with conn.transaction(), conn.cursor(row_factory=tuple_row) as cursor:

        def rows(query: str, **params: object) -> list[Any]:
            return cursor.execute(_SQL[query], _PARAMS | params).fetchall()

        cursor.execute("SET LOCAL jit = off")  # compiling would take longer than running
        workers = tuple(LivingWorker(*row) for row in rows("living_workers"))
        held = [HeldMails(*row) for row in rows("held")]
        backlogs = [Backlog(*row) for row in rows("oldest_due")]
        backlogs += [Backlog(each.environment, None, each.waited, is_held=True) for each in held]
        served = {settings.environment, *(worker.environment for worker in workers)}
        stranded = {
            name: rows("count_stranded", environment=name)[0][0]
            for name in sorted({backlog.environment for backlog in backlogs} - served)
        }
        latest = [LatestRow(*row) for row in rows("latest_outcomes")]
        faults = rows("faults")
        if counts or rates:
            catch_up(conn)
        totals = read_counts(conn) if counts else {}
        by_template = tuple(read_rates(conn)) if rates else ()

    paused = list(problems.paused(backlogs, workers))
    found = (
        *problems.overdue(backlogs, settings.alert_after.total_seconds(), workers, stranded),
        *paused,
        *problems.held(held, is_paused=bool(paused)),
        *problems.going_wrong(latest),
        *problems.high_rates(by_template),
        *(problems.fault(name, detail) for name, detail in faults),
    )
    oldest = max([0.0, *(backlog.waited for backlog in backlogs)])
    held_rows = sum(each.rows for each in held)
    return Status(totals, held_rows, round(oldest, 3), stranded, workers, found, by_template)
