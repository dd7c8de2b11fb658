"""Recording results at once, in batches, and holding back work that gets ahead of the record."""

import json
import logging
import queue
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache

import psycopg

from courriel.outbox.failures import DatabaseUnreachableError, first_line
from courriel.outbox.queries import load_queries
from courriel.outbox.states import Fate, State
from courriel_worker.logs import log, written_together
from courriel_worker.queue.claims import Claim, Claims
from courriel_worker.queue.database import DATABASE_ERRORS, RETRY_SECONDS, Database
from courriel_worker.queue.faults import note_fault
from courriel_worker.queue.results import Result, handed_back

_SQL = load_queries(__file__)
_LEVELS = {
    "sent": logging.INFO,
    "held": logging.WARNING,
    "retrying": logging.WARNING,
    "cancelled": logging.WARNING,
    "failed": logging.ERROR,
}
_OUTAGES = (
    DatabaseUnreachableError,
    psycopg.OperationalError,
    psycopg.errors.ReadOnlySqlTransaction,
)

# One mail is on the wire while the one before it is being recorded. A crash can repeat only those.
EXPOSED_PER_CONNECTION = 2
# A sender waits no longer than this for the record. A relay that is kept waiting for a body hangs
# up in the end, which would cost the mail an attempt.
_PATIENCE_SECONDS = 5
_MOST_WAITING = 256
_MOST_UNLOGGED, _LULL_SECONDS = 100, 0.002
# If PostgreSQL refuses more results than this, the fault is not in the rows, and claiming stops.
_MOST_UNRECORDABLE = 20
_RETRY_UNRECORDABLE_SECONDS = 5
_FAULT_SPAN = timedelta(minutes=1)
_NOT_STORED = "(the database refused this text)"


class Recorder:
    def __init__(self, claims: Claims, database: Database, worker_name: str) -> None:
        self._claims = claims
        self._database = database
        self._worker_name = worker_name
        self._results: queue.SimpleQueue[Result | None] = queue.SimpleQueue()
        self._recorded = threading.Condition(threading.Lock())
        self._exposed = 0
        self._closed = False
        self._unlogged: list[Result] = []
        self._unrecordable: list[Result] = []
        self._retry_at = 0.0

    def expose(self, claim: Claim, connections: int) -> bool:
        """Block until earlier results are recorded, so that a crash repeats only a few rows.

        Call it before the step that cannot be undone. On False, hand the claim back.
        """
        with self._recorded:
            while self._exposed >= EXPOSED_PER_CONNECTION * connections:
                if not self._recorded.wait(_PATIENCE_SECONDS):
                    return False
            if time.monotonic() >= claim.leased_until:
                return False
            self._exposed += 1
            claim.exposed = True
        return True

    def withdraw(self, claims: Iterable[Claim]) -> None:
        """Hand back the claims that have had no effect yet, even if a thread is working on one."""
        with self._recorded:
            for claim in claims:
                if not claim.exposed:
                    claim.leased_until = 0
                    self.submit(handed_back(claim))

    def submit(self, result: Result) -> None:
        self._results.put(result)

    def is_far_behind(self) -> bool:
        return self._results.qsize() > _MOST_WAITING or len(self._unrecordable) > _MOST_UNRECORDABLE

    def run(self) -> None:
        while not self._closed:
            waiting = self._wait_for_results()
            if results := [result for result in waiting if result]:
                self._record(results)
            if self._unrecordable and time.monotonic() >= self._retry_at:
                self._retry_unrecordable()
            # Senders wait for the next record, so logging is put off while results keep coming.
            if not results or len(self._unlogged) > _MOST_UNLOGGED:
                self._finish()
        self._finish()

    def close(self) -> None:
        self._closed = True
        self._results.put(None)

    def _wait_for_results(self) -> list[Result | None]:
        """All that are waiting, or none after a lull in which there is something else to do."""
        timeout = _LULL_SECONDS if self._unlogged else 1 if self._unrecordable else None
        try:
            first = self._results.get(timeout=timeout)
        except queue.Empty:
            return []
        return [first, *(self._results.get() for _ in range(self._results.qsize()))]

    def _record(self, results: list[Result]) -> None:
        recorded = results
        if self._write(results):
            # The batch was refused. Each result is now written alone, so that it holds up no other.
            recorded = []
            for result in results:
                result.claim.unrecordable = not self._write_alone(result)
                (self._unrecordable if result.claim.unrecordable else recorded).append(result)
        with self._recorded:
            freed = sum(result.claim.exposed for result in results)
            self._exposed -= freed
            self._recorded.notify(freed)
        self._unlogged += recorded

    def _retry_unrecordable(self) -> None:
        recorded = [result for result in self._unrecordable if self._write_alone(result)]
        self._unrecordable = [result for result in self._unrecordable if result not in recorded]
        self._retry_at = time.monotonic() + _RETRY_UNRECORDABLE_SECONDS
        self._unlogged += recorded

    def _write_alone(self, result: Result) -> bool:
        """If PostgreSQL refuses the result, try it without its texts, to record the state."""
        if not (refusal := self._write([result])):
            return True
        with suppress(*DATABASE_ERRORS):
            detail = f"row {result.claim.id} ({result.state}): {refusal}"
            note_fault(self._database, self._claims.environment, "unrecorded", detail, _FAULT_SPAN)
        if not result.claim.unrecordable:
            log(logging.ERROR, "unrecorded", id=result.claim.id, state=result.state, error=refusal)
        return not self._write([_without_texts(result)])

    def _write(self, results: list[Result]) -> str | None:
        """Waits out an outage. Returns the error if PostgreSQL refuses these results."""
        rows = list(map(_row, results))
        columns = set[str]().union(*rows)
        query = _query("fates" in columns, "stand_in" in columns, "provider_ids" in columns)
        # A SQL_ASCII database refuses JSON's \u escapes, so none are written.
        params = {"results": json.dumps(rows, ensure_ascii=False), "worker": self._worker_name}
        while not self._closed:
            try:
                self._database.write(query, params)
                break
            except _OUTAGES:
                time.sleep(RETRY_SECONDS)
            except psycopg.Error as error:
                return first_line(error)
        return None

    def _finish(self) -> None:
        results, self._unlogged = self._unlogged, []
        with written_together():
            for result in results:
                _log(result)
        self._claims.forget(result.claim for result in results)


@cache
def _query(has_fates: bool, has_stand_ins: bool, has_provider_ids: bool) -> str:
    also = _SQL["also_fates"] * has_fates + _SQL["also_stand_ins"] * has_stand_ins
    return _SQL["record"].replace("{also}", also + _SQL["also_provider_ids"] * has_provider_ids)


def _row(result: Result) -> dict[str, object]:
    claim = result.claim
    row: dict[str, object] = {
        "id": claim.id,
        "token": claim.token,
        "state": result.state,
        "seconds": result.seconds,
    }
    # The columns that most results lack are left out, which PostgreSQL reads as NULL.
    if result.reply is not None or result.transport:
        row["reply"], row["transport"] = result.reply, result.transport
    if result.fates:
        row["fates"] = result.fates
        for address in result.fates.keys() - claim.recipients:
            row["stand_in"] = address
    if result.provider_ids:
        row["provider_ids"] = result.provider_ids
    if result.error:
        row |= {
            "error": result.error,
            "cause": result.cause,
            "delay": result.delay,
            "refused_at": result.refused_at,
            "is_held": result.is_held,
            "held_domain": result.held_domain,
        }
    return row


def _without_texts(result: Result) -> Result:
    return replace(
        result,
        reply=_NOT_STORED,
        error=result.error and _NOT_STORED,
        cause=result.cause and _NOT_STORED,
        provider_ids=(),
        fates={to: {"fate": each["fate"], "reply": None} for to, each in result.fates.items()},
    )


def _log(result: Result) -> None:
    claim, event = result.claim, "held" if result.is_held else str(result.state)
    if level := _LEVELS.get(event):
        level = max(level, logging.WARNING) if result.error else level
        recipients = claim.recipients
        if recipients and result.state is State.SENT:
            fates = claim.settled | result.fates
            recipients = [to for to, each in fates.items() if each["fate"] == Fate.ACCEPTED]
        log(
            level,
            event,
            id=claim.id,
            name=claim.name,
            to=",".join(recipients[:3]) or None,
            attempt=claim.attempt,
            error=result.error,
        )
