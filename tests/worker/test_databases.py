"""Databases whose encoding or defaults are not the usual ones, and rows that they refuse."""

from contextlib import closing

import psycopg
import pytest

from courriel.outbox.schema import migrate
from courriel_worker.queue.database import Database
from tests.support.outbox import Outbox
from tests.support.pgbouncer import running_pgbouncer
from tests.support.processes import run_courriel
from tests.support.waiting import wait_until

pytestmark = pytest.mark.usefixtures("brisk")


@pytest.fixture
def encoded_url(postgres, request):
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE odd TEMPLATE template0 ENCODING {request.param} LOCALE 'C'")
        url = f"{postgres.url_for('odd')}&client_encoding=UTF8"
        with psycopg.connect(url) as owner:
            migrate(owner)
        yield url
        conn.execute("DROP DATABASE odd WITH (FORCE)")


@pytest.mark.parametrize(
    ("encoded_url", "stored"),
    [("LATIN1", "refusé ??"), ("SQL_ASCII", "refusé 拒绝")],
    indirect=["encoded_url"],
)
def test_reply_that_the_encoding_lacks_is_recorded(encoded_url, relay, stored):
    replies = {"gone": "550 5.1.1 refusé 拒绝", "held": "451 refusé 拒绝"}
    relay.on_rcpt = lambda address: (reply := replies.get(address[:4])) and reply.encode()
    relay.after_body = lambda mail: "250 accepté ✓".encode()
    outbox = Outbox(encoded_url, relay.url)
    with closing(outbox.conn):
        gone = outbox.send("gone@example.com")
        outbox.send_many(5, "held")
        addresses = outbox.send_many(20)
        outbox.drain(smtp_connections=1)
        assert outbox.states() == {"sent": 20, "failed": 1, "retrying": 5}
        assert outbox.row(gone).last_error == f"550 5.1.1 {stored}"
    assert relay.recipients == addresses
    assert stored in run_courriel("outbox", "show", gone, **outbox.options).stdout


def test_row_that_cannot_be_recorded_holds_up_no_other_and_alerts(outbox, relay, caplog):
    addresses = outbox.send_many(40)
    outbox.conn.execute("ALTER TABLE courriel.attempts ADD CONSTRAINT odd CHECK (outbox_id <> 5)")
    with outbox.worker(lease="1s", smtp_connections=1):
        outbox.wait_for(sent=39, sending=1)
        first = outbox.row(5).lease_until
        wait_until(lambda: outbox.query("SELECT now() > %s", first)[0][0])
        wait_until(lambda: "alert name=unrecorded" in caplog.text)
        doctor = run_courriel("doctor", **outbox.options)
        outbox.conn.execute("ALTER TABLE courriel.attempts DROP CONSTRAINT odd")
        outbox.wait_for(sent=40)
    assert relay.recipients == addresses
    assert (doctor.returncode, "the result of row 5 (sent)" in doctor.stdout) == (1, True)


def test_result_whose_text_is_refused_is_recorded_without_it(outbox, relay):
    outbox.conn.execute("ALTER TABLE courriel.attempts ADD CHECK (reply NOT LIKE '250 odd%')")
    relay.after_body = lambda mail: mail.recipients == ["user3@example.com"] and "250 odd"
    outbox.send_many(10)
    outbox.drain()
    assert (outbox.states(), len(relay.received)) == ({"sent": 10}, 10)
    assert run_courriel("outbox", "stats", "--check", **outbox.options).returncode == 1


def test_sending_stops_when_no_result_can_be_recorded(outbox, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.recorder._MOST_UNRECORDABLE", 2)
    outbox.conn.execute("ALTER TABLE courriel.attempts ADD CHECK (false)")
    outbox.send_many(200)
    with outbox.worker(smtp_connections=1) as worker:
        wait_until(lambda: worker.status(counts=False).problems)
        wait_until(lambda: outbox.states().get("sending") == len(relay.received) > 2)
    assert len(relay.received) < 100


def test_write_tells_a_refusal_from_a_lost_connection_and_outlives_both(outbox, database_url):
    outbox.conn.execute("CREATE TABLE notes (who text, note text CHECK (note <> 'refused'))")
    insert = """
        INSERT INTO notes SELECT %(who)s, %(note)s
        WHERE CASE WHEN %(note)s = 'lost' THEN pg_terminate_backend(pg_backend_pid()) ELSE true END
    """
    with closing(Database(database_url, hot=True)) as database:
        database.write(insert, {"who": "Zoé", "note": "100% '$1'"})
        with pytest.raises(psycopg.errors.CheckViolation):
            database.write(insert, {"who": "Zoé", "note": "refused"})
        with pytest.raises(psycopg.OperationalError):
            database.write(insert, {"who": "Zoé", "note": "lost"})
        database.write(insert, {"who": "Léa", "note": "kept"})
    assert outbox.query("SELECT * FROM notes") == [("Zoé", "100% '$1'"), ("Léa", "kept")]


def test_defaults_of_the_database_make_no_difference(postgres, outbox, relay, caplog):
    for default in (
        "DateStyle = 'SQL, DMY'",
        "IntervalStyle = sql_standard",
        "default_transaction_isolation = serializable",
    ):
        outbox.conn.execute(f"ALTER DATABASE {outbox.conn.info.dbname} SET {default}")
    relay.on_rcpt = lambda address: "7" in address and "550 5.7.1 Denied"
    with running_pgbouncer(postgres, outbox.options["database_url"]) as pooled:
        with outbox.worker(database_url=pooled), outbox.worker(database_url=pooled):
            outbox.send_many(100)
            wait_until(lambda: len(relay.received) == 81)
        for url in (pooled, outbox.options["database_url"]):
            for command in ("stats", "list", "show 1", "resend 1", "cancel 1"):
                done = run_courriel("outbox", *command.split(), database_url=url)
                assert (done.returncode, done.stderr.count("Traceback")) == (0, 0), done.stderr
    assert "database_error" not in caplog.text
