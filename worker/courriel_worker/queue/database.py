"""A database connection that threads share, and that comes back after an outage."""

import logging
import math
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGresult
from psycopg.rows import RowFactory, tuple_row

from courriel.outbox.database import connect
from courriel.outbox.failures import DatabaseUnreachableError, first_line
from courriel_worker.logs import log

DATABASE_ERRORS = (psycopg.Error, DatabaseUnreachableError)
RETRY_SECONDS = 0.25

_COMPLAIN_EVERY_SECONDS = 30
# Claims and records must use the indexes, even if they were planned while the table was empty. And
# with `jit` on, PostgreSQL spends 200 ms compiling each claim once a million rows wait.
_BY_INDEX = "SELECT " + ", ".join(
    f"set_config('{name}', 'off', %(for_one_transaction)s)"
    for name in ("jit", "enable_seqscan", "enable_hashjoin", "enable_mergejoin")
)
# A role's or a database's stricter default would make workers abort each other.
_READ_COMMITTED = "SET default_transaction_isolation = 'read committed'"
# Each mail leaves dead index entries. A plain index scan marks them, so that later scans skip them.
# A bitmap scan does not, and would fetch their rows again each time until the next vacuum.
_NO_BITMAPS = "SET enable_bitmapscan = off"


class Database:
    def __init__(self, url: str, *, hot: bool = False) -> None:
        """A `hot` connection runs the same few statements for every mail."""
        self.failed_at = -math.inf
        """When a statement or an attempt to connect last failed, on the monotonic clock."""
        self._url = url
        self._hot = hot
        self._pooled = False
        self._lock = threading.Lock()
        self._conn: psycopg.Connection[Any] | None = None
        self._prepared: dict[str, bytes] = {}
        self._quiet_until = 0.0
        self._closed = False

    @contextmanager
    def connection(self) -> Iterator[psycopg.Connection[Any]]:
        with self._lock:
            if self._closed:
                raise DatabaseUnreachableError("the worker has stopped")
            try:
                self._conn = self._conn or self._connect()
                yield self._conn
            except DATABASE_ERRORS as error:
                # Any error ends the connection, since after a failover the old server may still
                # answer, and only refuse to write.
                self._disconnect()
                self._complain(error)
                self.failed_at = time.monotonic()
                raise
            finally:
                if self._closed:  # `close` may have given up waiting for this statement
                    self._disconnect()

    def run(
        self, query: str, params: Mapping[str, object], rows: RowFactory[Any] = tuple_row
    ) -> list[Any]:
        """The rows of one statement, which is a transaction of its own."""
        with self.connection() as conn:
            cursor = conn.cursor(binary=True, row_factory=rows)
            with self._through_pooler(conn) if self._pooled else nullcontext():
                cursor.execute(query, params)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def write(self, query: str, texts: Mapping[str, str]) -> None:
        """As `run`, for a statement that returns no rows and that other threads wait for.

        A cursor gives up the GIL at each of its steps, and has to win it back from those threads.
        This makes one call to libpq instead, and a drain is about a tenth faster for it.
        """
        with self.connection() as conn:
            if self._pooled:
                with self._through_pooler(conn):
                    conn.execute(query, texts)
                return
            if query not in self._prepared:
                name = b"courriel_%d" % len(self._prepared)
                numbered = query % {key: f"${place}" for place, key in enumerate(texts, 1)}
                _raise_if_failed(conn, conn.pgconn.prepare(name, numbered.encode()))
                self._prepared[query] = name
            dumper = Transformer(conn).get_dumper("", PyFormat.TEXT)
            values = [dumper.dump(text) or b"" for text in texts.values()]
            _raise_if_failed(conn, conn.pgconn.exec_prepared(self._prepared[query], values))

    def close(self) -> None:
        self._closed = True
        if self._lock.acquire(timeout=1):  # a statement that hangs must not keep the process up
            self._disconnect()
            self._lock.release()

    @contextmanager
    def _through_pooler(self, conn: psycopg.Connection[Any]) -> Iterator[None]:
        """A pooler keeps no settings, so they go with each statement, in one round trip."""
        with conn.pipeline():
            conn.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            if self._hot:
                conn.execute(_BY_INDEX, {"for_one_transaction": True})
            yield
            conn.execute("COMMIT")

    def _connect(self) -> psycopg.Connection[Any]:
        self._conn = conn = connect(self._url)
        self._prepared = {}
        self._pooled = not is_direct(conn)
        if not self._pooled:
            conn.execute(f"{_READ_COMMITTED}; {_NO_BITMAPS}")
            if self._hot:  # planning a claim or a record costs more than running it
                conn.execute(_BY_INDEX, {"for_one_transaction": False})
                conn.execute("SET plan_cache_mode = force_generic_plan")
                conn.prepare_threshold = 0
        return conn

    def _disconnect(self) -> None:
        if self._conn:
            self._conn.close()
        self._conn = None

    def _complain(self, error: Exception) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _COMPLAIN_EVERY_SECONDS
            log(logging.WARNING, "database_error", error=first_line(error))


def _raise_if_failed(conn: psycopg.Connection[Any], result: PGresult) -> None:
    if result.status != psycopg.pq.ExecStatus.COMMAND_OK:
        error = psycopg.errors.error_from_result(result, conn.info.encoding)
        # libpq's own errors have no SQLSTATE, so only the connection tells that it was lost.
        raise psycopg.OperationalError(str(error)) if conn.closed else error


def is_direct(conn: psycopg.Connection[Any]) -> bool:
    """False behind a pooler, which gives itself away by making up the server's process id."""
    return conn.execute("SELECT pg_backend_pid()").fetchone() == (conn.info.backend_pid,)


class ServerClock:
    """PostgreSQL's time, in seconds since 1970, so that workers on any host can compare theirs."""

    _TOLERANCE_SECONDS = 0.05

    def __init__(self) -> None:
        self._offset = 0.0

    def __call__(self) -> float:
        return time.monotonic() + self._offset

    def set_by(self, database: Database) -> None:
        """It is corrected only when it is surely wrong, since a jump can reorder recent events."""
        with database.connection() as conn:
            before = self()
            [(server,)] = conn.execute("SELECT date_part('epoch', clock_timestamp())")
            after = self()
        if not before - self._TOLERANCE_SECONDS < server < after + self._TOLERANCE_SECONDS:
            self._offset += server - (before + after) / 2
