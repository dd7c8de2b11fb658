"""Connections of courriel's own, for the worker, the admin view and the commands."""

import os
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from courriel.errors import CourrielError, SettingsError

# A server that vanishes without a word is noticed within a minute. The URL may say otherwise.
_DEFAULTS = {
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "10"),
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "fallback_application_name": "courriel",
    "client_encoding": "UTF8",
}


class DatabaseUnreachableError(CourrielError, ConnectionError):
    """PostgreSQL does not answer, or refuses the login."""


def connect(url: str) -> psycopg.Connection[Any]:
    """A connection in autocommit that prepares no statement, so that it suits PgBouncer."""
    try:
        options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        # libpq's own text would quote the URL, with its password.
        raise SettingsError(
            "database_url is not a PostgreSQL URL",
            hint="Write it as postgresql://user:password@host/database.",
        ) from None
    try:
        return psycopg.connect(autocommit=True, prepare_threshold=None, **options)
    except psycopg.OperationalError as error:
        reason = str(error).splitlines()[0].removeprefix("connection failed: ")
        raise DatabaseUnreachableError(
            f"cannot reach PostgreSQL: {reason}", hint="Check database_url."
        ) from None
