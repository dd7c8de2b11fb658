"""Adding an entry to the outbox, on the caller's connection."""

import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from courriel.outbox.connections import afetch_row, fetch_row
from courriel.outbox.entries import Entry, Outcome, Receipt
from courriel.outbox.packing import Piece

interceptors: list[Callable[[Entry], Receipt | None]] = []
"""In tests, the last of these gets each entry. If it returns a receipt, nothing is stored."""

observers: list[Callable[[Entry], None]] = []
"""Each is called with every entry that was queued. One of them fills Django's `mail.outbox`."""

_CALL = "SELECT row_id, outcome FROM courriel.add_entry(CAST(%(fields)s AS jsonb), %(body)s)"
# One text value comes back, which every driver returns in the same way.
_PACKED_CALL = "SELECT courriel.add_packed(CAST(%(chunk)s AS jsonb), %(bodies)s, %(contents)s)"
# Fields travel as JSON text, which every driver passes in the same way.
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def store(conn: object, entry: Entry) -> Receipt:
    if not (receipt := _without_database(entry)):
        receipt = store_many(conn, [entry])[0] if entry.packed else _store_plain(conn, entry)
    return observed(entry, receipt)


async def astore(conn: object, entry: Entry) -> Receipt:
    if not (receipt := _without_database(entry)):
        if entry.packed:
            [receipt] = await astore_many(conn, [entry])
        else:
            receipt = await _astore_plain(conn, entry)
    return observed(entry, receipt)


def store_many(conn: object, entries: Sequence[Entry]) -> list[Receipt]:
    """Store packed entries in one statement.

    Only the database knows which pieces it has, since a transaction that stored one may have been
    rolled back. So the call names them, and changes nothing if one is lacking. It is then made
    again with their contents.
    """
    values, pieces = _packed_call(entries)
    [answer] = fetch_row(conn, _PACKED_CALL, **values, contents=b"")
    if answer is None:
        [answer] = fetch_row(conn, _PACKED_CALL, **values, contents=b"".join(pieces))
    return _receipts(answer)


async def astore_many(conn: object, entries: Sequence[Entry]) -> list[Receipt]:
    values, pieces = _packed_call(entries)
    [answer] = await afetch_row(conn, _PACKED_CALL, **values, contents=b"")
    if answer is None:
        [answer] = await afetch_row(conn, _PACKED_CALL, **values, contents=b"".join(pieces))
    return _receipts(answer)


def _store_plain(conn: object, entry: Entry) -> Receipt:
    row_id, outcome = fetch_row(conn, _CALL, fields=_as_json(_fields_of(entry)), body=entry.body)
    return Receipt(row_id, Outcome(outcome))


async def _astore_plain(conn: object, entry: Entry) -> Receipt:
    fields = _as_json(_fields_of(entry))
    row_id, outcome = await afetch_row(conn, _CALL, fields=fields, body=entry.body)
    return Receipt(row_id, Outcome(outcome))


def _packed_call(entries: Sequence[Entry]) -> tuple[dict[str, object], list[Piece]]:
    """The bodies go as one value, since each driver passes an array in its own way."""
    places: dict[Piece, int] = {}
    items, bodies = [], []
    for entry in entries:
        packed = entry.packed
        assert packed
        dictionary, *files = [places.setdefault(piece, len(places) + 1) for piece in packed.pieces]
        fields = _fields_of(entry)
        fields |= {
            "packed_size": packed.size,
            "head_bytes": len(entry.body),
            "packed_bytes": len(packed.data),
            "dictionary": dictionary,
            "files": list(set(files)),
        }
        items.append(fields)
        bodies += [entry.body, packed.data]
    chunk = {"pieces": [(piece.digest.hex(), len(piece)) for piece in places], "entries": items}
    return {"chunk": _as_json(chunk), "bodies": b"".join(bodies)}, list(places)


def _receipts(answer: str) -> list[Receipt]:
    return [Receipt(row_id, Outcome(outcome)) for row_id, outcome in json.loads(answer)]


def observed(entry: Entry, receipt: Receipt) -> Receipt:
    """The same receipt, once the observers have been told of it."""
    if receipt.outcome is Outcome.QUEUED:
        for observer in observers:
            observer(entry)
    return receipt


def search_term(text: str) -> str:
    """A recipient, Message-ID or idempotency key, as it is looked up."""
    return text.strip().removeprefix("<").removesuffix(">").lower()


def _without_database(entry: Entry) -> Receipt | None:
    """The receipt for an entry that is blocked or that a test captures. Otherwise None."""
    if entry.message and not entry.recipients:
        return Receipt(None, Outcome.BLOCKED)
    return interceptors[-1](entry) if interceptors else None


def _fields_of(entry: Entry) -> dict[str, object]:
    """What the SQL function `add_entry` reads. A field that is left out is NULL there."""
    fields: dict[str, object] = {
        "kind": entry.kind,
        "name": entry.name,
        "environment": entry.environment,
        "priority": int(entry.priority),
    }
    terms = set()
    if isinstance(entry.due, datetime):
        fields["due_at"] = entry.due.astimezone(UTC).isoformat()
    elif entry.due:
        fields["delay"] = _interval(entry.due)
    if entry.expires_in:
        fields["expires_in"] = _interval(entry.expires_in)
    if entry.idempotency_key:
        terms.add(search_term(entry.idempotency_key))
        fields["idempotency_key"] = entry.idempotency_key
        fields["idempotency_window"] = _interval(entry.idempotency_window)
    if message := entry.message:
        terms.add(search_term(message.message_id))
        # An address is found in `recipients`, but the index there lowers only ASCII letters.
        for address in (*message.recipients, *entry.recipients):
            if address.lower().encode() != address.encode().lower():
                terms.add(search_term(address))
        withheld = [address for address in message.recipients if address not in entry.recipients]
        fields |= {
            "locale": entry.locale or None,
            "message_id": message.message_id,
            "own_message_id": message.has_own_id,
            "mailing_list": entry.mailing_list,
            "sender": message.sender,
            "recipients": entry.recipients,
            "fates": {address: {"fate": "blocked", "reply": None} for address in withheld},
        }
    if entry.subscription:
        terms.add(entry.subscription.reference)
        fields["other_terms"] = f"{{{entry.subscription.reference}}}"
    if entry.tags:
        fields["tags"] = entry.tags
    if entry.rate_limit:
        fields |= {
            "limited": sorted({address.lower() for address in entry.limited}),
            "limit_count": int(entry.rate_limit.count),
            "limit_period": _interval(entry.rate_limit.per),
        }
    if terms:
        fields["terms"] = list(terms)
    return fields


def _interval(span: timedelta) -> str:
    return f"{span.total_seconds():f} seconds"
