"""Capturing mails and jobs in memory, in place of the database."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from math import inf
from threading import Lock

from courriel.message.addresses import parse_address
from courriel.outbox.entries import Entry, Outcome, RateLimit, Receipt
from courriel.outbox.handlers import Job
from courriel.outbox.store import interceptors
from courriel.testing.outbox import Outbox
from courriel.testing.sent import SentMail


@contextmanager
def capture() -> Iterator[Outbox]:
    """Keep what any thread or mailer enqueues. Mails are rendered and checked; `conn` is unused.

    Keys and rate limits act as in an outbox that has no worker. A rollback goes unseen.
    """
    memory = MemoryOutbox()
    interceptors.append(memory)
    try:
        yield memory.outbox
    finally:
        interceptors.remove(memory)


class MemoryOutbox:
    """Answers for each entry as the outbox would, and keeps those that it queues."""

    def __init__(self) -> None:
        self.outbox = Outbox()
        self._ids = count(1)
        self._keys: dict[tuple[str | None, ...], tuple[int, float]] = {}
        self._uses: dict[tuple[str, ...], list[float]] = defaultdict(list)
        self._lock = Lock()

    def __call__(self, entry: Entry) -> Receipt:
        key, now = (entry.environment, entry.kind, entry.name, entry.idempotency_key), time.time()
        with self._lock:
            holder, until = self._keys.get(key, (None, 0))
            if entry.idempotency_key and now < until:
                return Receipt(holder, Outcome.DUPLICATE)
            if entry.message and not self._unsuppressed(entry.recipients):
                return Receipt(None, Outcome.SUPPRESSED)
            if entry.rate_limit and not self._count_against(entry.rate_limit, entry, now):
                return Receipt(None, Outcome.THROTTLED)
            id = next(self._ids)
            self._keys[key] = (
                id,
                now + entry.expires_in.total_seconds() if entry.expires_in else inf,
            )
            self._keep(id, entry)
        return Receipt(id, Outcome.QUEUED)

    def _count_against(self, limit: RateLimit, entry: Entry, now: float) -> bool:
        addresses = {
            address.lower() for address in self._unsuppressed(entry.limited) or entry.limited
        }
        uses = [self._uses[entry.environment, entry.name, address] for address in addresses]
        since = now - limit.per.total_seconds()
        if any(sum(moment > since for moment in moments) >= limit.count for moments in uses):
            return False
        for moments in uses:
            moments.append(now)
        return True

    def _unsuppressed(self, addresses: tuple[str, ...]) -> list[str]:
        suppressed = {parse_address(each).email.lower() for each in self.outbox.suppressed}
        return [address for address in addresses if address.lower() not in suppressed]

    def _keep(self, id: int, entry: Entry) -> None:
        if entry.message:
            recipients = self._unsuppressed(entry.message.recipients)
            self.outbox.mails.append(
                SentMail.parse(
                    id,
                    entry.name,
                    entry.locale,
                    recipients,
                    entry.data,
                    entry.tags,
                    entry.mailing_list,
                )
            )
        else:
            self.outbox.jobs.append(Job(id, entry.name, json.loads(entry.body)))
