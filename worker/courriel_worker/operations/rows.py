"""A row of the outbox and its history, as an operator may see them."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row, dict_row

from courriel.english import English
from courriel.errors import CourrielError
from courriel.outbox.states import Fate, State

LARGEST_ID = 2**63 - 1

Fates = dict[str, dict[str, str | None]]
"""For each address, its `fate` and the relay's `reply`."""

_WORST_FIRST = ("bounced", "complained", "dropped", "soft_bounced", "unsubscribed", "deferred")


class NoSuchRowError(CourrielError, LookupError):
    def __init__(self, row_id: int) -> None:
        super().__init__(
            English("there is no row %(row_id)s", row_id=row_id),
            hint=English("Find it with `courriel outbox list`."),
        )


@dataclass(frozen=True)
class OutboxRow:
    id: int
    kind: str
    name: str
    environment: str
    state: State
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
    """The envelope."""
    fates: Fates
    """Of each address that no longer simply waits, even if it is not in the envelope."""
    attempts_spent: int
    last_error: str | None
    cause: str | None
    size: int | None
    expired: bool
    scheduled: bool
    """Queued for a time that is still to come."""
    held_since: datetime | None
    held_domain: str | None
    mailing_list: str | None
    tags: dict[str, str]
    outcomes: dict[str, str]
    """For each recipient with events, the type of the most important one."""

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.QUEUED, State.RETRYING)

    @property
    def missed(self) -> list[str]:
        """Those who will not get the mail, even if its state is `sent`."""
        lost = (Fate.REFUSED, Fate.BLOCKED, Fate.SUPPRESSED)
        return [address for address, each in self.fates.items() if each["fate"] in lost]

    @property
    def outcome(self) -> str | None:
        """The worst of `outcomes`, or `delivered` once that holds for all who were sent it."""
        told = set(self.outcomes.values())
        if worst := next((each for each in _WORST_FIRST if each in told), None):
            return worst
        awaited = set(self.recipients).difference(self.outcomes, self.missed)
        return "delivered" if told and not awaited else None

    @property
    def refused(self) -> list[str]:
        return [address for address, each in self.fates.items() if each["fate"] == Fate.REFUSED]

    def main_recipient(self, searched: str | None = None) -> str:
        """The recipient that a list shows: the one searched for, or one who lacks the mail."""
        wanted, fates = (searched or "").strip().lower(), self.each_fate

        def rank(address: str) -> tuple[bool, bool]:
            return address.lower() != wanted, fates[address]["fate"] == Fate.ACCEPTED

        return min(self.recipients, key=rank, default="")

    @property
    def each_fate(self) -> Fates:
        """Every recipient, also those that no relay has been asked about."""
        untried: dict[str, str | None] = {"fate": "unsent" if self.finished_at else Fate.WAITING}
        return dict.fromkeys(self.recipients, untried) | self.fates


IS_SCHEDULED = "(state = 'queued' AND due_at > now())"

_COMPUTED = {
    "recipients": """ARRAY(
        SELECT address FROM courriel.recipients
        WHERE outbox_id = id AND in_envelope ORDER BY position
    )""",
    "fates": """(
        SELECT coalesce(json_object_agg(
            address, json_build_object('fate', fate, 'reply', reply) ORDER BY position
        ), '{}')
        FROM courriel.recipients WHERE outbox_id = id AND fate <> 'waiting'
    )""",
    "tags": """(
        SELECT coalesce(json_object_agg(key, value ORDER BY key), '{}')
        FROM courriel.tags WHERE outbox_id = id
    )""",
    # Events come in any order. What a reader did outranks a delivery, and that outranks a delay.
    # Within one second a failure wins, since a server may accept a mail and bounce it at once.
    # After a resend, what became of an earlier copy no longer counts.
    "outcomes": """(
        SELECT coalesce(json_object_agg(recipient, type), '{}') FROM (
            SELECT DISTINCT ON (recipient) recipient, type
            FROM courriel.events e JOIN courriel.recipients r USING (outbox_id, position)
            WHERE outbox_id = id AND (e.copy >= r.copy OR type IN ('complained', 'unsubscribed'))
            ORDER BY recipient, type = 'complained' DESC, type = 'unsubscribed' DESC,
                type = 'deferred', occurred_at DESC, type = 'delivered'
        ) latest
    )""",
    "size": "octet_length(body) + coalesce(packed_size, 0)",
    "expired": "(expires_at <= now()) IS TRUE",
    "scheduled": IS_SCHEDULED,
}
_COLUMNS = ", ".join(
    f"{_COMPUTED[field.name]} AS {field.name}" if field.name in _COMPUTED else field.name
    for field in fields(OutboxRow)
)


@dataclass(frozen=True)
class AttemptRecord:
    outcome: str
    finished_at: datetime
    seconds: float | None
    worker: str | None
    reply: str | None
    fates: Fates
    transport: str | None
    provider_ids: list[str] | None


@dataclass(frozen=True)
class Event:
    type: str
    recipient: str
    at: datetime
    provider: str
    detail: str | None
    is_about_an_earlier_copy: bool
    """The mail has since been resent to this recipient."""


@dataclass(frozen=True)
class Action:
    id: int
    action: str
    actor: str
    detail: str | None
    done_at: datetime


def get_rows(conn: Connection[Any], ids: list[int]) -> list[OutboxRow]:
    """Those that exist, in the order of `ids`."""
    query = f"""
        SELECT {_COLUMNS}
        FROM unnest(%s::bigint[]) WITH ORDINALITY AS wanted (id, place)
            JOIN courriel.outbox USING (id)
        ORDER BY place
    """
    rows = conn.cursor(row_factory=dict_row).execute(query, [ids])
    return [OutboxRow(state=State(row.pop("state")), **row) for row in rows]


def get_row(conn: Connection[Any], row_id: int, *, lock: bool = False) -> OutboxRow:
    if 0 < row_id <= LARGEST_ID:
        if lock:
            # A statement of its own, so that the recipients are read after the wait for the lock.
            conn.execute("SELECT FROM courriel.outbox WHERE id = %s FOR UPDATE", [row_id])
        if rows := get_rows(conn, [row_id]):
            return rows[0]
    raise NoSuchRowError(row_id)


def attempts_of(conn: Connection[Any], row_id: int) -> list[AttemptRecord]:
    query = """
        SELECT outcome, finished_at, seconds, worker, reply, fates, transport, provider_ids
        FROM courriel.attempts WHERE outbox_id = %s ORDER BY id
    """
    return conn.cursor(row_factory=class_row(AttemptRecord)).execute(query, [row_id]).fetchall()


def events_of(conn: Connection[Any], row_id: int) -> list[Event]:
    """In the order in which they happened, whatever the order in which they came."""
    query = """
        SELECT type, recipient, occurred_at, provider, detail,
            (e.copy < r.copy AND provider <> 'link') IS TRUE
        FROM courriel.events e LEFT JOIN courriel.recipients r USING (outbox_id, position)
        WHERE outbox_id = %s ORDER BY occurred_at, received_at, position
    """
    return [Event(*each) for each in conn.execute(query, [row_id])]


def actions_on(conn: Connection[Any], row_id: int) -> list[Action]:
    query = """
        SELECT id, action, actor, detail, done_at
        FROM courriel.actions WHERE outbox_id = %s ORDER BY id
    """
    return conn.cursor(row_factory=class_row(Action)).execute(query, [row_id]).fetchall()
