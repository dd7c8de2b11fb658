"""Running statements on whichever connection the app holds.

No framework is imported here: an app that passes one of its objects has imported it already.
"""

import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from importlib import import_module
from typing import Any

from courriel.errors import CourrielError
from courriel.outbox.failures import explaining_errors, raise_if_explained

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
    try:
        if _is(conn, _PSYCOPG):
            psycopg = sys.modules["psycopg"]
            # The app may have set other factories, and PgBouncer loses prepared statements.
            with psycopg.Cursor(conn, row_factory=psycopg.rows.tuple_row) as cursor:
                return cursor.execute(sql, values, prepare=False).fetchone()
        if _is(conn, _SESSION, _SQLALCHEMY):
            connection = _postgresql_connection(conn)
            statement = sys.modules["sqlalchemy"].text(sql % {name: f":{name}" for name in values})
            return connection.execute(statement, values).one()
        if _is(conn, _DJANGO, _DJANGO_PROXY):
            _require_postgresql(conn.vendor)
            with conn.cursor() as cursor:
                cursor.execute(sql, values)
                return cursor.fetchone()
    except Exception as error:
        raise_if_explained(error)
        raise
    raise _not_synchronous(conn)


async def afetch_row(conn: Any, sql: str, **values: object) -> Any:
    if _is(conn, _ASYNC_PSYCOPG):
        psycopg = sys.modules["psycopg"]
        with explaining_errors():
            async with psycopg.AsyncCursor(conn, row_factory=psycopg.rows.tuple_row) as cursor:
                await cursor.execute(sql, values, prepare=False)
                return await cursor.fetchone()
    if _is(conn, _ASYNC_SESSION, _ASYNC_SQLALCHEMY):
        return await _unscoped(conn).run_sync(fetch_row, sql, **values)
    raise _not_asynchronous(conn)


@contextmanager
def all_or_nothing(conn: Any) -> Iterator[None]:
    """A savepoint in the caller's transaction. In autocommit, a transaction of its own."""
    if _is(conn, _PSYCOPG):
        # psycopg commits a transaction that its own block began, so we begin it beforehand.
        if not conn.autocommit:
            fetch_row(conn, "SELECT 1")
        with conn.transaction():
            yield
    elif _is(conn, _SESSION, _SQLALCHEMY):
        connection = _postgresql_connection(conn)
        is_autocommit = getattr(connection.connection.dbapi_connection, "autocommit", False)
        with _own_transaction(connection) if is_autocommit else conn.begin_nested():
            yield
    elif _is(conn, _DJANGO, _DJANGO_PROXY):
        _require_postgresql(conn.vendor)
        with import_module("django.db.transaction").atomic(using=conn.alias):
            yield
    else:
        raise _not_synchronous(conn)


@asynccontextmanager
async def aall_or_nothing(conn: Any) -> AsyncIterator[None]:
    if _is(conn, _ASYNC_PSYCOPG):
        if not conn.autocommit:
            await afetch_row(conn, "SELECT 1")
        async with conn.transaction():
            yield
    elif _is(conn, _ASYNC_SESSION, _ASYNC_SQLALCHEMY):
        run_sync, stack = _unscoped(conn).run_sync, ExitStack()
        await run_sync(lambda inner: stack.enter_context(all_or_nothing(inner)))
        try:
            yield
        except BaseException:
            failure = sys.exc_info()
            await run_sync(lambda _: stack.__exit__(*failure))
            raise
        await run_sync(lambda _: stack.close())
    else:
        raise _not_asynchronous(conn)


@contextmanager
def _own_transaction(connection: Any) -> Iterator[None]:
    """At the isolation level AUTOCOMMIT, SQLAlchemy's `begin` sends nothing to the database."""
    connection.exec_driver_sql("BEGIN")
    try:
        yield
    except BaseException:
        if not connection.invalidated:
            connection.exec_driver_sql("ROLLBACK")
        raise
    connection.exec_driver_sql("COMMIT")


def _unscoped(conn: Any) -> Any:
    return conn() if callable(conn) else conn  # A scoped session has no run_sync.


def _postgresql_connection(conn: Any) -> Any:
    connection = _connection_of(conn) if _is(conn, _SESSION) else conn
    _require_postgresql(connection.dialect.name)
    return connection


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
    for module, names in kinds:
        for name in names:
            if isinstance(conn, getattr(sys.modules.get(module), name, ())):
                return True
    return False


def _require_postgresql(database: str) -> None:
    if database != "postgresql":
        raise WrongConnectionError(
            f"conn leads to {database}, and the outbox lives in PostgreSQL",
            hint="In tests with no PostgreSQL, capture mails with courriel.testing.",
        )


def _not_synchronous(conn: object) -> WrongConnectionError:
    if not _is(conn, _ASYNC_PSYCOPG, _ASYNC_SESSION, _ASYNC_SQLALCHEMY):
        return _unknown(conn)
    return WrongConnectionError(
        "conn is asynchronous",
        hint="Await arender_and_enqueue(), or whichever call you made with an `a` before its name.",
    )


def _not_asynchronous(conn: object) -> WrongConnectionError:
    if not _is(conn, _PSYCOPG, _SESSION, _SQLALCHEMY, _DJANGO, _DJANGO_PROXY):
        return _unknown(conn)
    return WrongConnectionError(
        "conn is not asynchronous",
        hint="Call render_and_enqueue(), or whichever call you made without its first `a`. In an "
        "async Django view, do so inside the function that you pass to sync_to_async().",
    )


def _unknown(conn: object) -> WrongConnectionError:
    kind = type(conn)
    return WrongConnectionError(
        f"cannot enqueue on a {kind.__module__}.{kind.__qualname__}",
        hint="Pass what holds your transaction: a psycopg 3 connection, a SQLAlchemy Session or "
        "Connection, or django.db.connection.",
    )
