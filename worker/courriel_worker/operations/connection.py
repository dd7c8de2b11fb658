"""A connection for one command or one page."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from courriel.english import English
from courriel.errors import CourrielError
from courriel.outbox.database import connect
from courriel.outbox.failures import DatabaseUnreachableError, explaining_errors, first_line
from courriel.outbox.schema import require_schema
from courriel.settings import Settings


@contextmanager
def open_outbox(settings: Settings) -> Iterator[psycopg.Connection[Any]]:
    with connect(settings.require("database_url")) as conn, _checked(conn):
        yield conn


class KeptConnection:
    """Keeps one connection between requests, since opening one takes longer than most pages do.

    A request that finds it in use opens another, so a slow page holds up no other.
    """

    def __init__(self) -> None:
        self._idle: list[psycopg.Connection[Any]] = []
        weakref.finalize(self, _close_all, self._idle)

    @contextmanager
    def open_outbox(self, settings: Settings) -> Iterator[psycopg.Connection[Any]]:
        conn = self._take() or connect(settings.require("database_url"))
        try:
            with _checked(conn):
                yield conn
        except BaseException:
            conn.close()  # after a failover, the old server may still answer, but read-only
            raise
        if self._idle:
            conn.close()
        else:
            self._idle.append(conn)

    def _take(self) -> psycopg.Connection[Any] | None:
        with suppress(IndexError):
            conn = self._idle.pop()
            try:
                conn.execute("SELECT")
                return conn
            except psycopg.Error:  # PostgreSQL has closed it meanwhile
                conn.close()
        return None


def _close_all(connections: list[psycopg.Connection[Any]]) -> None:
    for conn in connections:
        conn.close()


@contextmanager
def _checked(conn: psycopg.Connection[Any]) -> Iterator[None]:
    """Require the schema. PostgreSQL's errors become ours, without details that quote rows."""
    try:
        with explaining_errors(conn.info.user):
            require_schema(conn)
            yield
    except psycopg.OperationalError as error:
        raise DatabaseUnreachableError(
            English("PostgreSQL broke off: %(reason)s", reason=first_line(error)),
            hint=English("Try again."),
        ) from None
    except (psycopg.Error, UnicodeEncodeError) as error:
        raise CourrielError(
            English("PostgreSQL refused: %(reason)s", reason=first_line(error))
        ) from None
