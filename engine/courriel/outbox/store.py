"""Adding an entry to the outbox, on the caller's connection."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from courriel.errors import CourrielError
from courriel.outbox.connections import afetch_row, fetch_row
from courriel.outbox.entries import Entry, Outcome, Receipt

interceptors: list[Callable[[Entry], Receipt]] = []
"""While `courriel.testing` captures, the last of these gets each entry, and no database does."""

_CALL = "SELECT row_id, outcome FROM courriel.enqueue(%(fields)s, %(body)s)"
_NO_SCHEMA_OR_FUNCTION = ("3F000", "42883")
_NO_PRIVILEGE = "42501"


def store(conn: object, entry: Entry) -> Receipt:
    if receipt := _without_database(entry):
        return receipt
    with _explaining_the_schema():
        row_id, outcome = fetch_row(conn, _CALL, fields=_fields(entry), body=entry.body)
    return Receipt(row_id, Outcome(outcome))


async def astore(conn: object, entry: Entry) -> Receipt:
    if receipt := _without_database(entry):
        return receipt
    with _explaining_the_schema():
        row_id, outcome = await afetch_row(conn, _CALL, fields=_fields(entry), body=entry.body)
    return Receipt(row_id, Outcome(outcome))


def search_term(text: str) -> str:
    """A recipient, Message-ID or idempotency key as the table `search_terms` has it."""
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


@contextmanager
def _explaining_the_schema() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # SQLAlchemy and Django raise their own errors from the driver's.
        for layer in (error, error.__cause__):
            code = getattr(layer, "sqlstate", None) or getattr(layer, "pgcode", None)
            if code in _NO_SCHEMA_OR_FUNCTION:
                raise CourrielError(
                    "courriel's schema does not exist in this database",
                    hint="Run `courriel migrate`.",
                ) from layer
            if code == _NO_PRIVILEGE:
                raise CourrielError(
                    "this role may not use courriel's schema",
                    hint="Run `courriel doctor` as this role: it prints the GRANTs.",
                ) from layer
        raise
