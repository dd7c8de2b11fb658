"""Recording results at once, in batches, and holding back work that gets ahead of the record."""

import json
import logging
import queue
import threading
import time
from collections.abc import Iterable

from courriel.outbox.queries import load_queries
from courriel_worker.monitoring.logs import log_each
from courriel_worker.queue.claims import Claim, Claims
from courriel_worker.queue.link import DATABASE_ERRORS, RETRY_SECONDS, Link
from courriel_worker.queue.results import Result, handed_back

_SQL = load_queries(__file__)
_LEVELS = {
    ("sent", False): logging.INFO,
    ("sent", True): logging.WARNING,  # a recipient was refused
    ("retrying", True): logging.WARNING,
    ("failed", True): logging.ERROR,
}

# One on the wire and one on its way to the database: all that a crash can repeat.
EXPOSED_PER_CONNECTION = 2
# A relay that waits for a body hangs up in the end, which would cost the mail an attempt.
_PATIENCE_SECONDS = 5
_MOST_WAITING = 256


class Recorder:
    def __init__(self, claims: Claims, link: Link, worker_name: str) -> None:
        self._claims = claims
        self._link = link
        self._worker_name = worker_name
        self._results: queue.SimpleQueue[Result | None] = queue.SimpleQueue()
        self._recorded = threading.Condition(threading.Lock())
        self._exposed = 0
        self._closed = False

    def expose(self, claim: Claim, connections: int) -> bool:
        """Wait for leave to take the step that cannot be undone. False: hand the claim back."""
        with self._recorded:
            while self._exposed >= EXPOSED_PER_CONNECTION * connections:
                if not self._recorded.wait(_PATIENCE_SECONDS):
                    return False
            if time.monotonic() >= claim.held_until:
                return False
            self._exposed += 1
            claim.exposed = True
        return True

    def withdraw(self, claims: Iterable[Claim]) -> None:
        """Hand back, from under their threads, the claims that have had no effect yet."""
        with self._recorded:
            for claim in claims:
                if not claim.exposed:
                    claim.held_until = 0
                    self.submit(handed_back(claim))

    def submit(self, result: Result) -> None:
        self._results.put(result)

    def is_far_behind(self) -> bool:
        return self._results.qsize() > _MOST_WAITING

    def run(self) -> None:
        while not self._closed:
            waiting = [self._results.get()]
            waiting += [self._results.get() for _ in range(self._results.qsize())]
            if results := [result for result in waiting if result]:
                self._record(results)

    def close(self) -> None:
        self._closed = True
        self._results.put(None)

    def _record(self, results: list[Result]) -> None:
        params = {"results": json.dumps(list(map(_row, results))), "worker": self._worker_name}
        while not self._closed:
            try:
                self._link.run(_SQL["record"], params)
                break
            except DATABASE_ERRORS:
                time.sleep(RETRY_SECONDS)
        with self._recorded:
            freed = sum(result.claim.exposed for result in results)
            self._exposed -= freed
            self._recorded.notify(freed)
        for (state, has_error), level in _LEVELS.items():
            same = (each for each in results if each.state == state)
            if lines := [_line(each) for each in same if bool(each.error) == has_error]:
                log_each(level, state, lines)
        self._claims.forget(result.claim for result in results)


def _row(result: Result) -> dict[str, object]:
    row: dict[str, object] = {
        "id": result.claim.id,
        "token": result.claim.token,
        "state": result.state,
        "reply": result.reply,
        "fates": result.fates,
        "seconds": result.seconds,
    }
    if result.error:
        row |= {"error": result.error, "cause": result.cause, "delay": result.delay}
    return row


def _line(result: Result) -> dict[str, object]:
    claim = result.claim
    return {
        "id": claim.id,
        "name": claim.name,
        "to": ",".join(claim.recipients[:3]) or None,
        "attempt": claim.attempt,
        "error": result.error,
    }
