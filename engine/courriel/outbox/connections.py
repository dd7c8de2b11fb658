"""Running one statement on whichever connection the app holds.

No framework is imported here: an app that passes one of its objects has imported it already.
"""

import sys
from typing import Any

from courriel.errors import CourrielError

_PSYCOPG = "psycopg", ("Connection",)
_ASYNC_PSYCOPG = "psycopg", ("AsyncConnection",)
_SESSION = "sqlalchemy.orm", ("Session", "scoped_session")
_SQLALCHEMY = "sqlalchemy.engine", ("Connection",)
_ASYNC_SESSION = "sqlalchemy.ext.asyncio", ("AsyncSession", "async_scoped_session")
_ASYNC_SQLALCHEMY = "sqlalchemy.ext.asyncio", ("AsyncConnection",)
_DJANGO = "django.db.backends.base.base", ("BaseDatabaseWrapper",)
_DJANGO_PROXY = "django.utils.connection", ("ConnectionProxy",)


class WrongConnectionError(CourrielError, TypeError):
    """`conn` is not something that courriel can enqueue on."""


def fetch_row(conn: Any, sql: str, **values: object) -> Any:
    """The one row of a statement whose parameters are written `%(name)s`."""
    if _is(conn, _PSYCOPG):
        psycopg = sys.modules["psycopg"]
        # Our own cursor, whatever factories the app has set. PgBouncer loses prepared statements.
        with psycopg.Cursor(conn, row_factory=psycopg.rows.tuple_row) as cursor:
            return cursor.execute(sql, values, prepare=False).fetchone()
    if _is(conn, _SESSION, _SQLALCHEMY):
        connection = _connection_of(conn) if _is(conn, _SESSION) else conn
        _require_postgresql(connection.dialect.name)
        statement = sys.modules["sqlalchemy"].text(sql % {name: f":{name}" for name in values})
        return connection.execute(statement, values).one()
    if _is(conn, _DJANGO, _DJANGO_PROXY):
        _require_postgresql(conn.vendor)
        with conn.cursor() as cursor:
            cursor.execute(sql, values)
            return cursor.fetchone()
    if _is(conn, _ASYNC_PSYCOPG, _ASYNC_SESSION, _ASYNC_SQLALCHEMY):
        raise WrongConnectionError(
            "conn is asynchronous", hint="Await arender_and_enqueue() or aenqueue() instead."
        )
    raise _unknown(conn)


async def afetch_row(conn: Any, sql: str, **values: object) -> Any:
    if _is(conn, _ASYNC_PSYCOPG):
        psycopg = sys.modules["psycopg"]
        async with psycopg.AsyncCursor(conn, row_factory=psycopg.rows.tuple_row) as cursor:
            await cursor.execute(sql, values, prepare=False)
            return await cursor.fetchone()
    if _is(conn, _ASYNC_SESSION, _ASYNC_SQLALCHEMY):
        holder = conn() if callable(conn) else conn  # a scoped session has no run_sync
        return await holder.run_sync(fetch_row, sql, **values)
    if _is(conn, _PSYCOPG, _SESSION, _SQLALCHEMY, _DJANGO, _DJANGO_PROXY):
        raise WrongConnectionError(
            "conn is not asynchronous",
            hint="Call render_and_enqueue() or enqueue() instead; in an async Django view, "
            "inside the function that you pass to sync_to_async().",
        )
    raise _unknown(conn)


def _connection_of(session: Any) -> Any:
    try:
        return session.connection()
    except sys.modules["sqlalchemy.exc"].UnboundExecutionError:
        raise WrongConnectionError(
            "the session has no default bind, so the outbox's database is not known",
            hint='Pass session.connection(bind_arguments={"mapper": Order}), with a model of '
            "that database. It is in the same transaction. Await it on an AsyncSession.",
        ) from None


def _is(conn: object, *kinds: tuple[str, tuple[str, ...]]) -> bool:
    return any(
        isinstance(conn, getattr(sys.modules.get(module), name, ()))
        for module, names in kinds
        for name in names
    )


def _require_postgresql(database: str) -> None:
    if database != "postgresql":
        raise WrongConnectionError(
            f"conn leads to {database}, and the outbox lives in PostgreSQL",
            hint="In tests with no PostgreSQL, capture mails with courriel.testing.",
        )


def _unknown(conn: object) -> WrongConnectionError:
    kind = type(conn)
    return WrongConnectionError(
        f"cannot enqueue on a {kind.__module__}.{kind.__qualname__}",
        hint="Pass what holds your transaction: a psycopg 3 connection, a SQLAlchemy Session or "
        "Connection, or django.db.connection.",
    )
