"""Adding, lifting and finding suppressions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row

from courriel.outbox.queries import load_queries
from courriel_worker.masking import printable

MAX_NOTE_LENGTH = 500

_SQL = load_queries(__file__)
_BATCH = 5000


class SuppressionType(StrEnum):
    BLOCKED = "blocked"
    """By an operator. It stops all mail until it is lifted."""
    BOUNCED = "bounced"
    """It stops all mail for 30 days."""
    COMPLAINED = "complained"
    """It stops all mail that has a `mailing_list`."""
    UNSUBSCRIBED = "unsubscribed"
    """It stops one list, or every list if it names none."""


@dataclass(frozen=True, slots=True)
class NewSuppression:
    reason: SuppressionType
    address: str | None
    """As an envelope has it. None where only `digest` is known."""
    digest: bytes | None = None
    mailing_list: str = ""
    note: str = ""
    outbox_id: int | None = None
    happened_at: datetime | None = None
    """By default, now. It is ignored if the same suppression was lifted after this time."""


@dataclass(frozen=True)
class Suppression:
    id: int
    address: str | None
    """None once the person is forgotten. The suppression still holds."""
    reason: str
    mailing_list: str | None
    added_at: datetime
    added_by: str
    note: str
    outbox_id: int | None
    until: datetime | None
    in_force: bool
    lifted_at: datetime | None
    lifted_by: str | None
    lift_note: str | None

    @property
    def stops_all_mail(self) -> bool:
        return self.reason in (SuppressionType.BLOCKED, SuppressionType.BOUNCED)


def suppress(
    conn: Connection[Any],
    environment: str,
    new: Iterable[NewSuppression],
    *,
    by: str,
    unless_lifted: bool = False,
) -> int:
    """Add these, and count those that were not yet in force. A new bounce starts its 30 days again.

    With `unless_lifted`, one that was ever lifted stays so: an old list must not undo that.
    """
    shared = {"environment": environment, "by": by, "unless_lifted": unless_lifted}
    added, remaining = 0, iter(new)
    while batch := list(islice(remaining, _BATCH)):
        columns = {
            "reasons": [str(each.reason) for each in batch],
            "addresses": [each.address for each in batch],
            "digests": [each.digest for each in batch],
            "lists": [each.mailing_list for each in batch],
            "notes": [_plain(each.note) for each in batch],
            "outbox_ids": [each.outbox_id for each in batch],
            "moments": [each.happened_at for each in batch],
        }
        [(count,)] = conn.execute(_SQL["suppress"], shared | columns)
        added += count
    return added


def lift(
    conn: Connection[Any], environment: str, ids: Sequence[int], *, by: str, note: str = ""
) -> int:
    """Lift those of these that nobody has lifted yet, and count them."""
    values = {"environment": environment, "ids": ids, "by": by, "note": _plain(note)}
    return conn.execute(_SQL["lift"], values).rowcount


def find_suppressions(
    conn: Connection[Any],
    environment: str,
    *,
    address: str | None = None,
    reason: SuppressionType | None = None,
    past: bool = False,
    before: int | None = None,
    limit: int | None = None,
) -> list[Suppression]:
    """Newest first. `past` adds those that were lifted or have lapsed."""
    values = {
        "environment": environment,
        "address": address and _plain(address),
        "reason": reason and str(reason),
        "past": past,
        "before": before,
        "limit": limit,
    }
    # Never prepared, so that the planner sees which filters are NULL and picks the right index.
    cursor = conn.cursor(row_factory=class_row(Suppression))
    return cursor.execute(_SQL["find"], values, prepare=False).fetchall()


def _plain(text: str) -> str:
    """One printable line, since a note may be a stranger's reply."""
    return printable(text[:MAX_NOTE_LENGTH]).strip()
