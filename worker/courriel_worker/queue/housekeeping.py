"""The chores that every worker shares: sweeping lost leases, expiry and retention."""

import logging
import time
import uuid
from collections.abc import Iterable

from courriel.outbox.queries import load_queries
from courriel.outbox.schema import LATEST_VERSION
from courriel.settings import Settings
from courriel_worker.logs import log
from courriel_worker.queue.database import Database
from courriel_worker.queue.retention import Retention

_SQL = load_queries(__file__)

ROUND_SECONDS = 1
MOST_LOST_LEASES = 5
_BATCH = 200
_CHORES = (
    "sweep",
    "expire",
    "erase",
    "delete_rows",
    "drop_unused_pieces",
    "review_keys",
    "forget_shared_keys",
    "forget_limits",
    "forget_limit_uses",
    "forget_evidence",
    "forget_workers",
)
# A chore gets this long in each round, so that it holds up neither the others nor the heartbeat.
_CHORE_SECONDS = 0.25
# Leases run out during a long outage of the database, though their workers are alive. Those workers
# get this long to record their results, since a row that is swept first would be sent again.
SWEEP_DELAY_SECONDS = 2


class Housekeeper:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        worker_id: uuid.UUID,
        worker_name: str,
        topics: Iterable[str],
    ) -> None:
        self._database = database
        self._retention = Retention(settings, database)
        self._params = {
            "worker_id": worker_id,
            "worker": worker_name,
            "environment": settings.environment,
            "sends_mail": bool(settings.smtp_url or settings.provider_url),
            "topics": sorted(topics),
            "keep_bodies": settings.keep_bodies,
            "most_lost_leases": MOST_LOST_LEASES,
            "batch": _BATCH,
            "schema_version": LATEST_VERSION,
        }

    def heartbeat(self, paused_reason: str | None) -> None:
        self._database.run(_SQL["heartbeat"], self._params | {"paused_reason": paused_reason})

    def sign_off(self) -> None:
        self._database.run(_SQL["sign_off"], self._params)

    def tidy(self) -> bool:
        """One round of chores, in small batches. False if one of them is not finished."""
        finished = [self._do(chore) for chore in _CHORES]
        return all(finished)

    def _do(self, chore: str) -> bool:
        if chore == "sweep" and time.monotonic() < self._database.failed_at + SWEEP_DELAY_SECONDS:
            return False
        deadline = time.monotonic() + _CHORE_SECONDS
        while time.monotonic() < deadline:
            if self._do_batch(chore) < _BATCH:
                return True
        return False

    def _do_batch(self, chore: str) -> int:
        if chore == "delete_rows":
            return self._retention.delete_some(_BATCH)
        rows = self._database.run(_SQL[chore], self._params)
        if chore == "sweep":
            for (row_id,) in rows:
                log(logging.WARNING, "lease_lost", id=row_id)
        return len(rows)
