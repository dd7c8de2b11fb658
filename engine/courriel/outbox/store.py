"""Adding an entry to the outbox, on the caller's connection."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from courriel.outbox.connections import afetch_row, fetch_row
from courriel.outbox.entries import Entry, Outcome, Receipt
from courriel.outbox.failures import explaining_errors

interceptors: list[Callable[[Entry], Receipt]] = []
"""While `courriel.testing` captures, the last of these gets each entry, and no database does."""

# An older schema lacks the type, so it refuses the call and cannot drop a field in silence.
_CALL = """
    SELECT row_id, outcome
    FROM courriel.enqueue(CAST(%(fields)s AS courriel.entry_for_schema_2), %(body)s)
"""


def store(conn: object, entry: Entry) -> Receipt:
    if receipt := _without_database(entry):
        return receipt
    with explaining_errors():
        row_id, outcome = fetch_row(conn, _CALL, fields=_fields(entry), body=entry.body)
    return Receipt(row_id, Outcome(outcome))


async def astore(conn: object, entry: Entry) -> Receipt:
    if receipt := _without_database(entry):
        return receipt
    with explaining_errors():
        row_id, outcome = await afetch_row(conn, _CALL, fields=_fields(entry), body=entry.body)
    return Receipt(row_id, Outcome(outcome))


def search_term(text: str) -> str:
    """A recipient, Message-ID or idempotency key, as it is looked up."""
    return text.strip().removeprefix("<").removesuffix(">").lower()


def _without_database(entry: Entry) -> Receipt | None:
    if entry.message and not entry.recipients:
        return Receipt(None, Outcome.BLOCKED)
    return interceptors[-1](entry) if interceptors else None


def _fields(entry: Entry) -> str:
    """The SQL type `courriel.entry` as JSON, which every driver passes in the same way."""
    terms = [entry.idempotency_key] if entry.idempotency_key else []
    fields: dict[str, object] = {
        "kind": entry.kind,
        "name": entry.name,
        "environment": entry.environment,
        "priority": int(entry.priority),
        "due_at" if isinstance(entry.due, datetime) else "delay": entry.due,
        "expires_in": entry.expires_in,
        "idempotency_key": entry.idempotency_key,
        "idempotency_window": entry.idempotency_window,
    }
    if entry.mail and (message := entry.message):
        terms += [message.message_id, *message.recipients, *entry.recipients]
        withheld = [address for address in message.recipients if address not in entry.recipients]
        fields |= {
            "locale": entry.mail.locale,
            "message_id": message.message_id,
            "sender": message.sender,
            "recipients": entry.recipients,
            "fates": {address: {"fate": "blocked", "reply": None} for address in withheld},
        }
    if entry.rate_limit:
        fields |= {
            "limited": sorted({address.lower() for address in entry.limited}),
            "limit_count": int(entry.rate_limit.count),
            "limit_period": entry.rate_limit.per,
        }
    fields["terms"] = list(set(map(search_term, terms))) or None
    return json.dumps(fields, default=_time_as_text, ensure_ascii=False)


def _time_as_text(value: datetime | timedelta) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return f"{value.total_seconds():f} seconds"
