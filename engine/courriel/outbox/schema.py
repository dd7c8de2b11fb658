"""Creating the schema `courriel` and keeping it up to date."""

from pathlib import Path
from typing import Any

import psycopg
from psycopg.rows import scalar_row

from courriel.outbox.failures import explaining_errors, schema_error

# Each is one file, or a folder of them.
MIGRATIONS = {
    int(path.name[:4]): path
    for path in sorted(Path(__file__).with_name("migrations").glob("[0-9]*"))
}
LATEST_VERSION = max(MIGRATIONS)

_LOCK = "SELECT pg_advisory_xact_lock(1668248946, -1)"


def installed_version(conn: psycopg.Connection[Any]) -> int:
    """The last migration applied, or 0."""
    with conn.cursor(row_factory=scalar_row) as cursor:
        # Unlike to_regclass(), a query sees a table that was created while we waited for the lock.
        cursor.execute(
            "SELECT count(*) FROM pg_tables WHERE (schemaname, tablename) = (%s, %s)",
            ("courriel", "migrations"),
        )
        if not cursor.fetchone():
            return 0
        return cursor.execute("SELECT max(version) FROM courriel.migrations").fetchone() or 0


def require_schema(conn: psycopg.Connection[Any]) -> None:
    with explaining_errors(conn.info.user):
        version = installed_version(conn)
    if version < LATEST_VERSION:
        raise schema_error(exists=bool(version))


def migrate(conn: psycopg.Connection[Any]) -> list[int]:
    """Apply the missing migrations, all or none, and return their versions."""
    is_own_transaction = conn.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
    with conn.transaction():
        # A snapshot from before the lock would miss what another host migrated meanwhile.
        if is_own_transaction:
            conn.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        conn.execute(_LOCK)
        installed = installed_version(conn)
        missing = [version for version in MIGRATIONS if version > installed]
        for version in missing:
            conn.execute(_script(version))
    return missing


def migration_sql() -> str:
    """Every migration, for another tool to run. It skips those that a database already has."""
    steps = "".join(
        f"IF installed < {version} THEN\nEXECUTE $migration$\n{_script(version)}$migration$;\n"
        "END IF;\n"
        for version in MIGRATIONS
    )
    # One statement, since asyncpg takes no more, and other tools split scripts in their own ways.
    return (
        "DO $courriel$\nDECLARE installed integer := 0;\nBEGIN\n"
        f"{_LOCK.replace('SELECT', 'PERFORM')};\n"
        "IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'courriel'"
        " AND tablename = 'migrations') THEN\n"
        "    SELECT max(version) INTO installed FROM courriel.migrations;\nEND IF;\n"
        f"{steps}END $courriel$;\n"
    )


def _script(version: int) -> str:
    path = MIGRATIONS[version]
    files = sorted(path.glob("*.sql")) if path.is_dir() else [path]
    sql = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return f"{sql}\nINSERT INTO courriel.migrations (version) VALUES ({version});\n"
