"""Connections of courriel's own, for the worker, the admin view and the commands."""

import os
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown

from courriel.errors import SettingsError
from courriel.outbox.failures import DatabaseUnreachableError

# With these, a server that stops answering is noticed within a minute. The URL overrides them.
_DEFAULTS = {
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "10"),
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "fallback_application_name": "courriel",
    "client_encoding": "UTF8",
}


def connect(url: str) -> psycopg.Connection[Any]:
    """A connection in autocommit that suits PgBouncer, whatever the database's defaults are."""
    try:
        options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        # libpq's own text would quote the URL, with its password.
        raise SettingsError(
            "database_url is not a PostgreSQL URL",
            hint="Write it as postgresql://user:password@host/database.",
        ) from None
    try:
        conn = psycopg.connect(autocommit=True, prepare_threshold=None, **options)
        _override_defaults(conn)
    except psycopg.OperationalError as error:
        reason = str(error).splitlines()[0].removeprefix("connection failed: ")
        raise DatabaseUnreachableError(
            f"cannot reach PostgreSQL: {reason}", hint="Check database_url."
        ) from None
    return conn


def _override_defaults(conn: psycopg.Connection[Any]) -> None:
    # Under a stricter default, workers and operators would abort each other.
    conn.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    if not (conn.info.parameter_status("DateStyle") or "").startswith("ISO"):
        # psycopg reads no other style. PgBouncer does not leak this setting to other clients.
        conn.execute("SET DateStyle = ISO")
    encoding = conn.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        with conn.transaction():
            conn.execute("SELECT set_config('client_encoding', %s, true)", [encoding])
            codec = conn.info.encoding
        conn.adapters.register_dumper(str, _dumper_within(codec))


def _dumper_within(codec: str) -> type[StrDumperUnknown]:
    """Writes `?` for a character outside the database's encoding, which PostgreSQL would refuse."""

    class Dumper(StrDumperUnknown):
        def dump(self, obj: str) -> Buffer | None:
            return super().dump(obj.encode(codec, "replace").decode(codec))

    return Dumper
