"""Deleting finished rows after `keep_rows`, each with its whole trail."""

import time
from datetime import datetime

from courriel.outbox.queries import load_queries
from courriel.outbox.store import search_term
from courriel.settings import Settings
from courriel_worker.queue.database import Database

_SQL = load_queries(__file__)

_LOOK_BACK_SECONDS = 60


class Retention:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._params = {"environment": settings.environment, "keep_rows": settings.keep_rows}
        # Rows that finished before this were kept for a reason, such as a key that still holds.
        # They are looked at again once a minute, and not in every round.
        self._done_until: datetime | None = None
        self._look_back_at = 0.0

    def delete_some(self, batch: int) -> int:
        """Returns how many rows were deleted."""
        if self._params["keep_rows"] is None:
            return 0
        if time.monotonic() >= self._look_back_at:
            self._done_until, self._look_back_at = None, time.monotonic() + _LOOK_BACK_SECONDS
        params = self._params | {"batch": batch, "done_until": self._done_until}
        with self._database.connection() as conn, conn.transaction():
            rows = conn.execute(_SQL["lock_old_rows"], params).fetchall()
            if rows:
                # Search terms have no index by row, so they are computed again to find them.
                terms = [(search_term(text), id) for id, texts, _, _ in rows for text in texts]
                terms += [(term, id) for id, _, spelled, _ in rows for term in spelled]
                values = {
                    "ids": [id for id, *_ in rows],
                    "terms": [term for term, _ in terms],
                    "owners": [id for _, id in terms],
                }
                conn.execute(_SQL["delete_rows"], values)
            if untraced := [id for id, _, _, has_unknown_terms in rows if has_unknown_terms]:
                conn.execute(_SQL["delete_unknown_terms"], {"ids": untraced})
            [(cutoff,)] = conn.execute("SELECT now() - %(keep_rows)s", params)
        if len(rows) < batch:
            self._done_until = cutoff
        return len(rows)
