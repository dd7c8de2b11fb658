"""Many mails in one call: built one at a time, stored in chunks, and kept all or not at all."""

import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator, Mapping
from typing import Any, cast

from courriel.errors import CourrielError, MessageError
from courriel.outbox.connections import aall_or_nothing, all_or_nothing
from courriel.outbox.entries import Entry, Outcome, Receipt
from courriel.outbox.mails import MailOptions, SharedOptions, check_keywords
from courriel.outbox.packing import Piece
from courriel.outbox.store import astore, astore_many, interceptors, observed, store, store_many

Rows = Iterable[MailOptions]

_CHUNK_BYTES = 2**20
_CHUNK_ROWS = 200
_TURN_SECONDS = 0.005  # An asynchronous batch lets other tasks run this often.
_MERGED = ("context", "headers", "tags")


class Batch:
    """One call of `render_and_enqueue_many`. `make_entry` renders and builds one mail."""

    def __init__(self, make_entry: Callable[[MailOptions], Entry], shared: SharedOptions) -> None:
        check_keywords(shared)
        if shared.get("idempotency_key") is not None:
            raise MessageError(
                "with one idempotency_key for the batch, only its first mail would be sent",
                hint='Give each row its own, as in f"digest-{week}-{user.id}".',
            )
        self._make_entry = make_entry
        # The first row must not use up a generator that the others need too.
        self._shared = {
            name: list(value) if isinstance(value, Iterator) else value
            for name, value in shared.items()
        }
        self._receipts: list[Receipt] = []
        self._chunk: list[Entry] = []
        self._chunk_bytes = 0
        self._last_pieces: tuple[Piece, ...] = ()

    def store(self, conn: object, rows: Rows) -> list[Receipt]:
        _check_rows(rows, Iterable)
        if interceptors:  # A test's capture cannot roll back, so every row is checked first.
            for row in rows:
                self._add(row)
            return [store(conn, entry) for entry in self._chunk]
        with all_or_nothing(conn):
            for row in rows:
                if self._add(row):
                    self._flush(conn)
            self._flush(conn)
        return self._receipts

    async def astore(self, conn: object, rows: Rows | AsyncIterable[MailOptions]) -> list[Receipt]:
        _check_rows(rows, Iterable | AsyncIterable)
        if interceptors:
            async for row in _taking_turns(rows):
                self._add(row)
            return [await astore(conn, entry) for entry in self._chunk]
        async with aall_or_nothing(conn):
            async for row in _taking_turns(rows):
                if self._add(row):
                    await self._aflush(conn)
            await self._aflush(conn)
        return self._receipts

    def _add(self, row: object) -> bool:
        """Build one row's mail, and return whether the chunk is now full."""
        index = len(self._receipts) + len(self._chunk)
        try:
            entry = self._make_entry(self._options(row))
        except CourrielError as error:
            error.message = f"row {index}: {error.message}"
            error.args = (error.message,)
            raise
        except Exception as error:
            error.add_note(f"This was raised by row {index} of the batch.")
            raise
        self._chunk.append(entry)
        self._chunk_bytes += self._added_bytes(entry)
        return len(self._chunk) >= _CHUNK_ROWS or self._chunk_bytes >= _CHUNK_BYTES

    def _options(self, row: object) -> MailOptions:
        if not isinstance(row, Mapping):
            raise MessageError(
                f"it is {type(row).__name__}, not a dict",
                hint='Write each row as {"to": user.email, "context": {...}}.',
            )
        options: dict[str, Any] = {**self._shared, **row}
        for name in _MERGED:
            common, own = self._shared.get(name), row.get(name)
            if isinstance(common, Mapping) and isinstance(own, Mapping):
                options[name] = {**common, **own}
        return cast("MailOptions", options)

    def _flush(self, conn: object) -> None:
        self._keep_receipts(store_many(conn, [entry for entry in self._chunk if entry.recipients]))

    async def _aflush(self, conn: object) -> None:
        self._keep_receipts(
            await astore_many(conn, [entry for entry in self._chunk if entry.recipients])
        )

    def _keep_receipts(self, stored: list[Receipt]) -> None:
        receipts = iter(stored)
        for entry in self._chunk:
            receipt = next(receipts) if entry.recipients else Receipt(None, Outcome.BLOCKED)
            self._receipts.append(observed(entry, receipt))
        self._chunk, self._chunk_bytes = [], 0

    def _added_bytes(self, entry: Entry) -> int:
        """What the entry adds to memory: a file that the row before it had too is held once."""
        assert entry.packed
        known, self._last_pieces = self._last_pieces, entry.packed.pieces
        return entry.packed.size - sum(len(p) for p in entry.packed.pieces[1:] if p in known)


def _check_rows(rows: object, kinds: Any) -> None:
    if not isinstance(rows, kinds) or isinstance(rows, str | bytes | Mapping):
        raise MessageError(
            f"rows is {type(rows).__name__}",
            hint='Pass a list or a generator of dicts, each as {"to": user.email}.',
        )


async def _taking_turns(rows: Rows | AsyncIterable[MailOptions]) -> AsyncIterator[MailOptions]:
    """The rows, with a pause now and then so that other tasks can run.

    They are not rendered in a thread, since they may hold ORM objects that are tied to this one.
    """
    import asyncio  # It takes 12 ms to load, and only callers who await need it.

    deadline = time.monotonic() + _TURN_SECONDS
    async for row in rows if isinstance(rows, AsyncIterable) else _one_by_one(rows):
        yield row
        if time.monotonic() > deadline:
            await asyncio.sleep(0)
            deadline = time.monotonic() + _TURN_SECONDS


async def _one_by_one(rows: Rows) -> AsyncIterator[MailOptions]:
    for row in rows:
        yield row
