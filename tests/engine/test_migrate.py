"""`courriel migrate`, and the states that the schema cannot store."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import sqlalchemy
from click.testing import CliRunner
from psycopg.conninfo import make_conninfo

import courriel
from courriel.cli import main
from courriel.outbox.schema import LATEST_VERSION, MIGRATIONS, installed_version, migrate
from tests.support.processes import run_courriel


def test_several_hosts_may_migrate_at_once(empty_database_url):
    barrier = threading.Barrier(6)

    def host(_):
        with psycopg.connect(empty_database_url) as conn:
            conn.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            barrier.wait()
            return migrate(conn)

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(host, range(6))) == [*[[]] * 5, list(MIGRATIONS)]


def test_command_says_what_it_did(empty_database_url):
    first, second = (run_courriel("migrate", database_url=empty_database_url) for _ in range(2))
    assert first.stdout == f"Migrated the schema to version {LATEST_VERSION}.\n"
    assert second.stdout == f"The schema is already at version {LATEST_VERSION}.\n"


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@/shop?host=/nowhere", "me:hunter2@shop"])
def test_bad_database_url_is_explained_without_its_password(url):
    done = run_courriel("migrate", database_url=url)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "database_url" in done.stderr
    assert "hunter2" not in done.stderr


def test_printed_sql_passes_through_other_tools_and_may_run_twice(empty_database_url):
    sql = run_courriel("migrate", "--sql").stdout
    with psycopg.connect(empty_database_url) as conn:
        engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: conn)
        with engine.begin() as alembic:
            alembic.execute(sqlalchemy.text(sql))  # what op.execute() does
        conn.execute(sql)
        assert (installed_version(conn), migrate(conn)) == (LATEST_VERSION, [])
        assert courriel.Mailer().enqueue(conn, "pdf").outcome == "queued"


@pytest.mark.parametrize(
    ("change", "constraint"),
    [
        ("state = 'sending'", "leased_while_sending"),
        ("state = 'sent'", "dated_when_finished"),
        ("body = NULL", "body_until_erased"),
        ("body = NULL, erased_at = now()", "erased_only_when_finished"),
    ],
)
def test_impossible_state_cannot_be_stored(conn, change, constraint):
    courriel.Mailer().enqueue(conn, "pdf")
    with pytest.raises(psycopg.errors.CheckViolation, match=constraint):
        conn.execute(f"UPDATE courriel.outbox SET {change}")


def test_a_database_that_refuses_the_schema_is_explained(empty_database_url):
    url = make_conninfo(empty_database_url, options="-c default_transaction_read_only=on")
    result = CliRunner().invoke(main, ["migrate"], env={"COURRIEL_DATABASE_URL": url})
    assert result.exit_code == 1
    assert "nothing was changed: cannot execute" in result.output
