"""Changing a row by hand. Each change is recorded with who made it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from psycopg import Connection

from courriel.errors import CourrielError
from courriel.message.builder import restamp
from courriel.outbox.queries import load_queries
from courriel_worker.operations.rows import Row, get_row

_SQL = load_queries(__file__)
_HEAD_BYTES = 2048  # holds the headers that `restamp` replaces


class Obstacle(Enum):
    ENVIRONMENT = (
        "it belongs to the {row.environment} environment",
        "Set COURRIEL_ENVIRONMENT={row.environment} to act on it.",
    )
    SENDING = ("a worker is sending it", "Look again in a moment.")
    WAITING = ("it is still {row.state}", "A worker will take it when it is due.")
    FINISHED = ("it is already {row.state}", "Only a row that still waits can be changed.")
    EXPIRED = ("it has expired", "Have the app enqueue a new one.")
    ERASED = ("its content has been erased", "Have the app enqueue a new one.")
    TOO_LATE = ("it would expire before that time", "Choose an earlier one.")


class RefusedError(CourrielError):
    def __init__(self, action: str, row: Row, obstacle: Obstacle) -> None:
        reason, hint = (text.format(row=row) for text in obstacle.value)
        super().__init__(f"cannot {action} row {row.id}: {reason}", hint=hint)
        self.obstacle = obstacle


def obstacle_to(action: str, row: Row, environment: str) -> Obstacle | None:
    # A studio on the real database must not mail customers, nor cancel their mail.
    if row.environment != environment:
        return Obstacle.ENVIRONMENT
    if row.state == "sending":
        return Obstacle.SENDING
    if row.is_waiting == (action == "resend"):
        return Obstacle.WAITING if row.is_waiting else Obstacle.FINISHED
    if row.expired and action != "cancel":
        return Obstacle.EXPIRED
    return Obstacle.ERASED if row.erased_at else None


@dataclass(frozen=True)
class Operator:
    """Someone who acts on the rows of one environment."""

    conn: Connection[Any]
    name: str
    environment: str

    def resend(self, row_id: int) -> None:
        with self._locked("resend", row_id):
            self.resend_locked([row_id])

    def cancel(self, row_id: int) -> None:
        with self._locked("cancel", row_id):
            self.cancel_locked([row_id])

    def reschedule(self, row_id: int, due_at: datetime, priority: int) -> None:
        with self._locked("reschedule", row_id) as row:
            if row.expires_at and due_at >= row.expires_at:
                raise RefusedError("reschedule", row, Obstacle.TOO_LATE)
            values = {"id": row_id, "due_at": due_at, "priority": priority}
            self.conn.execute(_SQL["reschedule"], values)
            self.record("reschedule", [row_id], f"due {due_at.isoformat(' ')}, priority {priority}")
            self.conn.execute(_SQL["wake"])

    def adopt(self, environment: str) -> int:
        """Take over the unfinished rows of another environment, and count them."""
        if environment == self.environment:
            raise CourrielError(
                f"this is the {environment} environment already",
                hint="Name the one whose rows are stranded; `courriel doctor` tells which.",
            )
        values = {"theirs": environment, "ours": self.environment}
        with self.conn.transaction():
            ids = [row_id for (row_id,) in self.conn.execute(_SQL["adopt"], values)]
            self.record("adopt", ids, f"{environment} → {self.environment}")
            self.conn.execute(_SQL["wake"])
        return len(ids)

    def cancel_locked(self, ids: Sequence[int]) -> None:
        """Cancel unfinished rows. The caller holds their locks."""
        self.conn.execute(_SQL["cancel"], {"ids": ids})
        self.record("cancel", ids)

    def resend_locked(self, ids: Sequence[int]) -> None:
        """Queue finished rows again. The caller holds their locks."""
        heads = self.conn.execute(_SQL["heads"], {"ids": ids, "bytes": _HEAD_BYTES}).fetchall()
        stamps = [restamp(head) if head else (None, None) for _, head in heads]
        values = {
            "ids": [row_id for row_id, _ in heads],
            "message_ids": [message_id for message_id, _ in stamps],
            "heads": [head for _, head in stamps],
            "bytes": _HEAD_BYTES,
        }
        self.conn.execute(_SQL["requeue"], values)
        self.record("resend", ids)
        self.conn.execute(_SQL["wake"])

    def record(self, action: str, ids: Sequence[int], detail: str | None = None) -> None:
        values = {"ids": ids, "action": action, "actor": self.name, "detail": detail}
        self.conn.execute(_SQL["record"], values)

    @contextmanager
    def _locked(self, action: str, row_id: int) -> Iterator[Row]:
        """Workers skip a locked row, and a claim that came first is seen once we hold the lock."""
        with self.conn.transaction():
            row = get_row(self.conn, row_id, lock=True)
            if obstacle := obstacle_to(action, row, self.environment):
                raise RefusedError(action, row, obstacle)
            yield row
