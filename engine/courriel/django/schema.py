"""The schema `courriel`, kept by `manage.py migrate`."""

from contextlib import nullcontext

from django.core import mail
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from courriel.django.conf import outbox_connection

_EMPTY_THE_TABLES = """
DO $$ BEGIN
    EXECUTE (
        SELECT 'TRUNCATE ' || string_agg(format('courriel.%I', tablename), ', ')
        FROM pg_tables WHERE schemaname = 'courriel' AND tablename <> 'migrations'
    );
END $$
"""


def install(connection: BaseDatabaseWrapper) -> None:
    """Create or upgrade the schema, if this is the outbox's database."""
    from courriel.outbox.schema import migration_sql  # imported here, since it loads the driver

    if not _holds_outbox(connection):
        return
    is_alone = not connection.in_atomic_block
    with (
        transaction.atomic(connection.alias) if is_alone else nullcontext(),
        connection.cursor() as cursor,
    ):
        if is_alone:  # an upgrade must see what the app commits while it waits for its lock
            cursor.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        cursor.execute(migration_sql())


def after_migrate(using: str, plan: object = None, **_: object) -> None:
    """Django also calls this, with no plan, once it has emptied its tables after a test."""
    connection = outbox_connection()
    if using != connection.alias or not _holds_outbox(connection):
        return
    install(connection)  # a router or a test setting may have skipped our migration
    if plan is None and hasattr(mail, "outbox"):
        with connection.cursor() as cursor:
            cursor.execute(_EMPTY_THE_TABLES)


def _holds_outbox(connection: BaseDatabaseWrapper) -> bool:
    return connection.alias == outbox_connection().alias and connection.vendor == "postgresql"
