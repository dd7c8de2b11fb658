"""A side effect other than mail, as an entry of the outbox."""

import json
from datetime import datetime, timedelta

from courriel.errors import MessageError
from courriel.outbox.entries import Entry, check_name
from courriel.settings import Settings

MAX_PAYLOAD_BYTES = 10 * 2**20


def job_entry(
    settings: Settings,
    topic: str,
    payload: object,
    run_after: datetime | timedelta | None,
    idempotency_key: str | None,
    priority: int,
) -> Entry:
    check_name(topic, "the topic")
    return Entry(
        kind="job",
        name=topic,
        body=_as_json(payload),
        environment=settings.environment,
        idempotency_window=settings.idempotency_window,
        idempotency_key=idempotency_key,
        due=run_after,
        priority=priority,
    )


def _as_json(payload: object) -> bytes:
    try:
        body = json.dumps(payload, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise MessageError(
            f"the payload is not JSON: {error}",
            hint="Pass dicts, lists, strings and numbers, such as an object's id.",
        ) from None
    if len(body) > MAX_PAYLOAD_BYTES:
        raise MessageError(
            f"the payload is {len(body):,} bytes, over the limit of {MAX_PAYLOAD_BYTES:,}",
            hint="Store the data elsewhere and pass its id.",
        )
    return body
