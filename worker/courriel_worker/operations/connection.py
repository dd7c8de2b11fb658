"""A connection for one command or one page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from courriel.errors import CourrielError
from courriel.outbox.database import DatabaseUnreachableError, connect
from courriel.outbox.schema import how_to_grant, require_schema
from courriel.settings import Settings


@contextmanager
def open_outbox(settings: Settings) -> Iterator[psycopg.Connection[Any]]:
    """PostgreSQL's errors leave it as courriel's, without the details that may quote a row."""
    with connect(settings.require("database_url")) as conn:
        try:
            require_schema(conn)
            yield conn
        except psycopg.OperationalError as error:
            raise DatabaseUnreachableError(
                f"PostgreSQL broke off: {_first_line(error)}", hint="Try again."
            ) from None
        except psycopg.errors.InsufficientPrivilege as error:
            raise CourrielError(
                f"PostgreSQL refused: {_first_line(error)}", hint=how_to_grant(conn)
            ) from None
        except (psycopg.Error, UnicodeEncodeError) as error:
            raise CourrielError(f"PostgreSQL refused: {_first_line(error)}") from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
