"""Failed rows, grouped by cause, and replayed in bulk."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row

from courriel.outbox.queries import load_queries
from courriel_worker.operations.actions import SUCCESSOR, Operator
from courriel_worker.operations.rows import OutboxRow, get_rows
from courriel_worker.operations.search import Filters, chosen_rows

_SQL = load_queries(__file__)
_REPLAYABLE = _SQL["replayable"].format(successor=SUCCESSOR)
_BATCH = 500


@dataclass(frozen=True)
class Group:
    environment: str
    cause: str
    count: int
    first_at: datetime
    last_at: datetime
    example_id: int
    example_error: str | None


@dataclass(frozen=True)
class PartlyRefused:
    """Mails that count as sent, and so are no dead letters, though a recipient was refused."""

    count: int
    latest: list[OutboxRow]


@dataclass(frozen=True)
class Replay:
    """What a replay would do. Rows that fail after `as_of` are no part of it."""

    as_of: datetime
    count: int
    left_out: int
    """Expired, erased, or enqueued again by the app under the same idempotency key."""


def group_by_cause(conn: Connection[Any]) -> list[Group]:
    cursor = conn.cursor(row_factory=class_row(Group))
    return cursor.execute(_SQL["groups"]).fetchall()


def find_partly_refused(conn: Connection[Any]) -> PartlyRefused:
    [(count, ids)] = conn.execute(_SQL["partly_refused"])
    return PartlyRefused(count, get_rows(conn, ids))


def plan_replay(conn: Connection[Any], environment: str, filters: Filters) -> Replay:
    chosen, values = chosen_rows(environment, filters)
    query = _SQL["plan"].format(replayable=_REPLAYABLE, chosen=chosen)
    [(as_of, total, count)] = conn.execute(query, values)
    return Replay(as_of, count, total - count)


def replay(operator: Operator, filters: Filters, as_of: datetime) -> int:
    """Resend the rows that were confirmed, in short transactions, and count them.

    If the same replay is asked for twice, it is done once, and both calls return its whole count.
    """
    conn = operator.conn
    chosen, values = chosen_rows(operator.environment, filters)
    ids = [row_id for (row_id,) in conn.execute(_SQL["candidates"].format(chosen=chosen), values)]
    lock = _SQL["lock"].format(replayable=_REPLAYABLE)
    detail = f"replay {as_of.astimezone(UTC).isoformat(' ')}"
    for start in range(0, len(ids), _BATCH):
        with conn.transaction():
            batch = {"as_of": as_of, "ids": ids[start : start + _BATCH]}
            locked = [row_id for (row_id,) in conn.execute(lock, batch)]
            operator.resend_locked(locked, detail=detail)
    [(count,)] = conn.execute(_SQL["count_replayed"], {"detail": detail})
    return int(count)
