"""A row of the outbox and its history, as an operator may see them."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row

from courriel.errors import CourrielError

LARGEST_ID = 2**63 - 1

Fates = dict[str, dict[str, str | None]]
"""For each address, its `fate` and the relay's `reply`."""


class NoSuchRowError(CourrielError, LookupError):
    def __init__(self, row_id: int) -> None:
        super().__init__(f"there is no row {row_id}", hint="Find it with `courriel outbox list`.")


@dataclass(frozen=True)
class Row:
    id: int
    kind: str
    name: str
    environment: str
    state: str
    priority: int
    created_at: datetime
    due_at: datetime
    expires_at: datetime | None
    finished_at: datetime | None
    erased_at: datetime | None
    idempotency_key: str | None
    locale: str | None
    message_id: str | None
    sender: str | None
    recipients: list[str]
    fates: Fates
    attempts_spent: int
    last_error: str | None
    cause: str | None
    size: int | None
    expired: bool

    @property
    def is_waiting(self) -> bool:
        return self.state in ("queued", "retrying")

    @property
    def missed(self) -> list[str]:
        """Those who will not get the mail, even if its state is `sent`."""
        fates = self.fates.items()
        return [address for address, each in fates if each["fate"] in ("refused", "blocked")]

    def main_recipient(self, searched: str | None = None) -> str:
        """The one that a list names: who was looked for, or else someone who lacks the mail."""
        wanted, fates = (searched or "").strip().lower(), self.each_fate

        def rank(address: str) -> tuple[bool, bool]:
            return address.lower() != wanted, fates[address]["fate"] == "accepted"

        return min(self.recipients, key=rank, default="")

    @property
    def each_fate(self) -> Fates:
        """Every recipient, also those that no relay has been asked about."""
        untried: dict[str, str | None] = {"fate": "unsent" if self.finished_at else "waiting"}
        return dict.fromkeys(self.recipients, untried) | self.fates


_COMPUTED = {"size": "octet_length(body)", "expired": "(expires_at <= now()) IS TRUE"}
ROW_COLUMNS = ", ".join(
    f"{_COMPUTED[field.name]} AS {field.name}" if field.name in _COMPUTED else field.name
    for field in fields(Row)
)


@dataclass(frozen=True)
class Attempt:
    outcome: str
    finished_at: datetime
    seconds: float | None
    worker: str | None
    reply: str | None
    fates: Fates


@dataclass(frozen=True)
class Action:
    action: str
    actor: str
    detail: str | None
    done_at: datetime


def get_row(conn: Connection[Any], row_id: int, *, lock: bool = False) -> Row:
    query = f"SELECT {ROW_COLUMNS} FROM courriel.outbox WHERE id = %s"
    if lock:
        query += " FOR UPDATE"
    cursor = conn.cursor(row_factory=class_row(Row))
    if 0 < row_id <= LARGEST_ID and (row := cursor.execute(query, [row_id]).fetchone()):
        return row
    raise NoSuchRowError(row_id)


def attempts_of(conn: Connection[Any], row_id: int) -> list[Attempt]:
    query = """
        SELECT outcome, finished_at, seconds, worker, reply, fates
        FROM courriel.attempts WHERE outbox_id = %s ORDER BY id
    """
    return conn.cursor(row_factory=class_row(Attempt)).execute(query, [row_id]).fetchall()


def actions_on(conn: Connection[Any], row_id: int) -> list[Action]:
    query = """
        SELECT action, actor, detail, done_at
        FROM courriel.actions WHERE outbox_id = %s ORDER BY id
    """
    return conn.cursor(row_factory=class_row(Action)).execute(query, [row_id]).fetchall()
