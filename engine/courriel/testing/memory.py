"""Capturing mails and jobs in memory, in place of the database."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Lock

from courriel.outbox.entries import Entry, Outcome, Receipt
from courriel.outbox.handlers import Job
from courriel.outbox.store import interceptors
from courriel.testing.outbox import Outbox
from courriel.testing.sent import SentMail


@contextmanager
def capture() -> Iterator[Outbox]:
    """Keep what any thread or mailer enqueues. Mails are rendered and checked; `conn` is unused.

    Idempotency keys and rate limits hold until the block ends. A rollback goes unseen.
    """
    recorder = _Recorder()
    interceptors.append(recorder)
    try:
        yield recorder.outbox
    finally:
        interceptors.remove(recorder)


class _Recorder:
    def __init__(self) -> None:
        self.outbox = Outbox()
        self._ids = count(1)
        self._keys: dict[tuple[str, str, str | None], int] = {}
        self._spent: Counter[tuple[str, str]] = Counter()
        self._lock = Lock()

    def __call__(self, entry: Entry) -> Receipt:
        key = entry.kind, entry.name, entry.idempotency_key
        with self._lock:
            if entry.idempotency_key and key in self._keys:
                return Receipt(self._keys[key], Outcome.DUPLICATE)
            if limit := entry.rate_limit:
                counters = {(entry.name, address.lower()) for address in entry.limited}
                if any(self._spent[counter] >= limit.count for counter in counters):
                    return Receipt(None, Outcome.THROTTLED)
                self._spent.update(counters)
            id = self._keys[key] = next(self._ids)
            self._keep(id, entry)
        return Receipt(id, Outcome.QUEUED)

    def _keep(self, id: int, entry: Entry) -> None:
        if entry.mail and entry.message:
            recipients = entry.message.recipients
            mail = SentMail.parse(id, entry.name, entry.mail.locale, recipients, entry.body)
            self.outbox.mails.append(mail)
        else:
            self.outbox.jobs.append(Job(id, entry.name, json.loads(entry.body)))
