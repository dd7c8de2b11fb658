"""Changing a row by hand. Each change is recorded with who made it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from psycopg import Connection

from courriel.message.stamps import redate, restamp
from courriel.outbox.queries import load_queries
from courriel_worker.events.store import begin_new_copy
from courriel_worker.operations.obstacles import Obstacle, RefusedError, obstacle_to
from courriel_worker.operations.rows import OutboxRow, get_row
from courriel_worker.operations.search import bare_address

_SQL = load_queries(__file__)
_HEAD_BYTES = 2048  # holds the headers that `restamp` and `redate` replace

SUCCESSOR = _SQL["successor"]


def successor_of(conn: Connection[Any], row_id: int) -> OutboxRow | None:
    """The row that the app has enqueued under the same idempotency key, once it was free again."""
    query = f"SELECT ({SUCCESSOR}) FROM courriel.outbox o WHERE id = %s"
    found = conn.execute(query, [row_id]).fetchone()
    return get_row(conn, found[0]) if found and found[0] else None


@dataclass(frozen=True)
class Operator:
    """Someone who acts on the rows of one environment.

    `seen` is the id of the last action that their page showed in the row's history, or 0 for none.
    With it, a request that arrives twice acts once, whatever became of the row in between.
    """

    conn: Connection[Any]
    name: str
    environment: str

    def resend(
        self,
        row_id: int,
        *,
        to: str | None = None,
        despite: int | None = None,
        seen: int | None = None,
    ) -> None:
        """`to` names one recipient. `despite` is the id of a successor that they were warned of."""
        wanted = to and bare_address(to).lower()
        with self._locked("resend", row_id, seen, wanted) as row:
            recipient = next((each for each in row.recipients if each.lower() == wanted), None)
            if to is not None and not recipient:
                raise RefusedError("resend", row, Obstacle.NOT_A_RECIPIENT)
            if (successor := successor_of(self.conn, row_id)) and successor.id != despite:
                raise RefusedError("resend", row, Obstacle.KEY_USED_AGAIN)
            self.resend_locked([row_id], to=recipient, detail=wanted)

    def cancel(self, row_id: int, *, seen: int | None = None) -> None:
        with self._locked("cancel", row_id, seen):
            self.cancel_locked([row_id])

    def reschedule(
        self,
        row_id: int,
        due_at: datetime | None = None,
        priority: int | None = None,
        *,
        seen: int | None = None,
    ) -> None:
        """A value that is None is left as it is."""
        changes = {"due": due_at, "priority": priority}
        detail = ", ".join(f"{name} {new}" for name, new in changes.items() if new is not None)
        with self._locked("reschedule", row_id, seen, detail) as row:
            if due_at and row.expires_at and due_at >= row.expires_at:
                raise RefusedError("reschedule", row, Obstacle.TOO_LATE)
            if due_at:
                self._move(row_id, due_at)
            if priority is not None:
                self.conn.execute(_SQL["set_priority"], {"id": row_id, "priority": priority})
            self.record("reschedule", [row_id], detail)
            self.wake_workers()

    def cancel_locked(self, ids: Sequence[int], detail: str | None = None) -> None:
        """Cancel unfinished rows. The caller holds their locks."""
        self.conn.execute(_SQL["cancel"], {"ids": ids})
        self.record("cancel", ids, detail)

    def resend_locked(
        self, ids: Sequence[int], *, to: str | None = None, detail: str | None = None
    ) -> None:
        """Queue finished rows again. The caller holds their locks."""
        heads = self.conn.execute(_SQL["heads"], {"ids": ids, "bytes": _HEAD_BYTES}).fetchall()
        stamps = [restamp(head) if head else (None, None) for _, head in heads]
        values = {
            "ids": [row_id for row_id, _ in heads],
            "message_ids": [message_id for message_id, _ in stamps],
            "heads": [head for _, head in stamps],
            "bytes": _HEAD_BYTES,
            "to": to,
        }
        self.conn.execute(_SQL["await_one" if to else "await_all"], values)
        self.conn.execute(_SQL["requeue"], values)
        begin_new_copy(self.conn, ids)
        self.record("resend", ids, detail)
        self.wake_workers()

    def record(self, action: str, ids: Sequence[int], detail: str | None = None) -> None:
        values = {"ids": ids, "action": action, "actor": self.name, "detail": detail}
        self.conn.execute(_SQL["record"], values)

    def wake_workers(self) -> None:
        self.conn.execute("NOTIFY courriel")

    def _move(self, row_id: int, due_at: datetime) -> None:
        """Inboxes sort by `Date`, so it moves too, unless an attempt has sent the old bytes."""
        values = {"id": row_id, "due_at": due_at, "bytes": _HEAD_BYTES}
        self.conn.execute(_SQL["set_due"], values)
        if untried := self.conn.execute(_SQL["head_if_untried"], values).fetchone():
            self.conn.execute(_SQL["set_head"], values | {"head": redate(*untried)})

    @contextmanager
    def _locked(
        self, action: str, row_id: int, seen: int | None, detail: str | None = None
    ) -> Iterator[OutboxRow]:
        """Workers skip a locked row, and a claim that came first is seen once we hold the lock."""
        request = {"action": action, "actor": self.name, "detail": detail}
        with self.conn.transaction():
            row = get_row(self.conn, row_id, lock=True)
            values = request | {"id": row_id, "seen": seen}
            [(just_done, resent)] = self.conn.execute(_SQL["done_since"], values)
            if just_done:
                raise RefusedError(action, row, Obstacle.JUST_DONE)
            if resent and action == "resend":
                raise RefusedError(action, row, Obstacle.RESENT)
            if obstacle := obstacle_to(action, row, self.environment):
                raise RefusedError(action, row, obstacle)
            yield row
