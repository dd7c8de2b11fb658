"""Enqueueing side effects other than mail."""

import json
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from courriel.errors import MessageError
from courriel.outbox.entries import Entry, Receipt, check_name
from courriel.outbox.job_settings import JobSettings, job_settings
from courriel.outbox.store import astore, store

if TYPE_CHECKING:
    from courriel.settings import Settings

MAX_PAYLOAD_BYTES = 10 * 2**20


def enqueue(
    conn: object,
    topic: str,
    payload: object = None,
    *,
    run_after: datetime | timedelta | None = None,
    idempotency_key: str | None = None,
    priority: int = 0,
) -> Receipt:
    """Add a job to the caller's transaction. Its handler runs once that has committed."""
    entry = job_entry(job_settings(), topic, payload, run_after, idempotency_key, priority)
    return store(conn, entry)


async def aenqueue(
    conn: object,
    topic: str,
    payload: object = None,
    *,
    run_after: datetime | timedelta | None = None,
    idempotency_key: str | None = None,
    priority: int = 0,
) -> Receipt:
    """`enqueue`, on an asynchronous connection."""
    entry = job_entry(job_settings(), topic, payload, run_after, idempotency_key, priority)
    return await astore(conn, entry)


def job_entry(
    settings: "JobSettings | Settings",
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
