"""A database connection that threads share, and that comes back after an outage."""

import logging
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg

from courriel.outbox.database import DatabaseUnreachableError, connect
from courriel_worker.monitoring.logs import log

DATABASE_ERRORS = (psycopg.Error, DatabaseUnreachableError)
RETRY_SECONDS = 0.25

_COMPLAIN_EVERY = 30
# Claims and records go by index, whatever the statistics said when they were planned. Left alone,
# PostgreSQL spends 200 ms compiling each claim once a million rows wait.
_BY_INDEX = "SELECT " + ", ".join(
    f"set_config('{name}', 'off', %(for_one_transaction)s)"
    for name in ("jit", "enable_seqscan", "enable_hashjoin", "enable_mergejoin")
)
# A role's or a database's stricter default would make workers abort each other.
_READ_COMMITTED = "SET default_transaction_isolation = 'read committed'"
# Each mail leaves dead index entries. A plain scan marks them once; a bitmap scan fetches them all
# again each time, until a vacuum.
_NO_BITMAPS = "SET enable_bitmapscan = off"


class Link:
    def __init__(self, url: str, *, hot: bool = False) -> None:
        """A `hot` link runs the same few statements for every mail."""
        self._url = url
        self._hot = hot
        self._pooled = False
        self._lock = threading.Lock()
        self._conn: psycopg.Connection[Any] | None = None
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
                # Whatever the error: after a failover the old server answers, but read-only.
                self._disconnect()
                self._complain(error)
                raise

    def run(self, query: str, params: Mapping[str, object]) -> list[Any]:
        """The rows of one statement, which is a transaction of its own."""
        with self.connection() as conn:
            if self._hot and self._pooled:
                with conn.pipeline():  # one transaction, in one round trip
                    conn.execute(_BY_INDEX, {"for_one_transaction": True})
                    cursor = conn.execute(query, params, binary=True)
            else:
                cursor = conn.execute(query, params, binary=True)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def close(self) -> None:
        self._closed = True
        if self._lock.acquire(timeout=1):  # a statement that hangs must not keep the process up
            self._disconnect()
            self._lock.release()

    def _connect(self) -> psycopg.Connection[Any]:
        self._conn = conn = connect(self._url)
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
            self._quiet_until = time.monotonic() + _COMPLAIN_EVERY
            # Only the first line: the detail of an error can quote a row.
            log(logging.WARNING, "database_error", error=str(error).partition("\n")[0])


def is_direct(conn: psycopg.Connection[Any]) -> bool:
    """False behind a pooler, where session state leaks. A pooler makes up the process id."""
    return conn.execute("SELECT pg_backend_pid()").fetchone() == (conn.info.backend_pid,)
