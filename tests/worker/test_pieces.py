"""A shared piece stays while any mail needs it, even an uncommitted one, and no longer."""

import random
import threading
from datetime import timedelta

import psycopg
import pytest

import courriel
from courriel.outbox.packing import DamagedBodyError, Piece
from courriel_worker.operations.actions import Operator
from courriel_worker.operations.forget import forget
from courriel_worker.queue.database import Database
from courriel_worker.queue.pieces import Pieces
from tests.support.projects import write_mail
from tests.support.stored import stored_bodies
from tests.support.waiting import wait_until

FILE = [courriel.Attachment("minutes.pdf", random.Random(1).randbytes(300_000))]
SHARED_TABLES = ("pieces", "packed_bodies", "file_uses", "pieces_to_review")


@pytest.fixture
def app(conn):
    """A second connection, on which any wait for a lock is an error."""
    conn.execute("SET lock_timeout = '1ms'")
    conn.commit()
    return conn


def enqueue(outbox, conn, to="zoe@example.com"):
    return outbox.mailer.render_and_enqueue(conn, "hello", to=to, context={"name": "Zoé"}).id


def count(outbox, table="pieces"):
    return outbox.query(f"SELECT count(*) AS rows FROM courriel.{table}")[0].rows


def erase_everything(conn):
    conn.execute("DELETE FROM courriel.outbox")
    conn.execute("SELECT courriel.drop_unused_pieces(200)")


def test_piece_is_stored_again_after_a_rollback(outbox, app, relay):
    enqueue(outbox, app)
    app.rollback()
    app.execute("SELECT 1")
    with app.transaction(force_rollback=True):
        enqueue(outbox, app)
    row_id = enqueue(outbox, app)
    app.commit()
    outbox.drain()
    assert [mail.data for mail in relay.received] == [outbox.row(row_id).body]


@pytest.mark.parametrize("level", ["READ_COMMITTED", "REPEATABLE_READ"])
def test_callers_who_store_the_same_piece_do_not_wait(outbox, app, relay, level):
    app.isolation_level = psycopg.IsolationLevel[level]
    with outbox.conn.transaction():
        outbox.send()
        enqueue(outbox, app)
    enqueue(outbox, app)
    app.commit()
    outbox.drain()
    assert len(relay.received) == 3


@pytest.mark.parametrize(("ending", "left"), [("commit", 1), ("rollback", 0)])
def test_uncommitted_mail_keeps_its_piece(outbox, app, relay, ending, left):
    outbox.send()
    enqueue(outbox, app)
    outbox.drain(keep_bodies="0s")
    outbox.drain(keep_bodies="0s")
    assert (count(outbox, "packed_bodies"), count(outbox)) == (0, 1)
    getattr(app, ending)()
    outbox.drain()
    assert (count(outbox), len(relay.received)) == (left, 1 + left)


def test_piece_that_is_being_dropped_is_stored_again_with_no_wait(outbox, app):
    outbox.send()
    with outbox.conn.transaction():
        erase_everything(outbox.conn)
        row_id = enqueue(outbox, app)
    app.commit()
    assert courriel.read_mail(app, row_id).text == "Hello Zoé"


@pytest.mark.parametrize("level", ["REPEATABLE_READ", "SERIALIZABLE"])
def test_piece_dropped_since_the_callers_snapshot_is_stored_again(outbox, app, level):
    outbox.send()
    app.isolation_level = psycopg.IsolationLevel[level]
    app.execute("SELECT 1")
    erase_everything(outbox.conn)
    ids = [enqueue(outbox, app), enqueue(outbox, app)]
    app.commit()
    assert (list(stored_bodies(app)), count(outbox)) == (ids, 1)


def test_enqueues_race_with_erasure(outbox, database_url):
    def check_out(level, done):
        with psycopg.connect(database_url) as conn:
            conn.isolation_level = level
            for number in range(40):
                row_id = enqueue(outbox, conn)
                assert courriel.read_mail(conn, row_id).subject == "Hello Zoé"
                conn.commit() if number % 3 else conn.rollback()
        done.append(level)

    done, levels = [], [psycopg.IsolationLevel.READ_COMMITTED, psycopg.IsolationLevel(3)]
    threads = [threading.Thread(target=check_out, args=(level, done)) for level in levels]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        erase_everything(outbox.conn)
    outbox.drain(keep_bodies="0s")
    outbox.drain(keep_bodies="0s")
    assert sorted(done) == levels
    assert [count(outbox, table) for table in SHARED_TABLES] == [0, 0, 0, 0]


def test_shared_file_goes_with_its_last_mail(outbox, relay):
    def send_to(*names, **shared):
        rows = [{"to": f"{name}@example.com", "context": {"name": name}} for name in names]
        outbox.mailer.render_and_enqueue_many(outbox.conn, "hello", rows, **shared)

    outbox.send(send_at=timedelta(days=1))  # it keeps the dictionary
    operator = Operator(outbox.conn, "tester", "development")
    send_to("ana", "bob", attachments=FILE)
    forget(operator, "ana@example.com")
    outbox.drain()
    [mail] = relay.received
    assert (len(mail.data) > 400_000, count(outbox)) == (True, 2)
    forget(operator, "bob@example.com")
    assert (count(outbox), count(outbox, "packed_bodies")) == (1, 1)

    send_to("cyd", attachments=FILE, expires_in=timedelta(milliseconds=1))
    outbox.drain()
    assert (count(outbox), count(outbox, "packed_bodies")) == (1, 1)


def test_truncating_the_outbox_releases_its_pieces(outbox):
    rows = [{"to": "zoe@example.com", "context": {"name": "Zoé"}}]
    for _ in range(2):  # the second mail gets the id of the first
        outbox.mailer.render_and_enqueue_many(outbox.conn, "hello", rows, attachments=FILE)
        outbox.conn.execute("SELECT courriel.drop_unused_pieces(200)")
        assert count(outbox) == 2
        outbox.conn.execute("TRUNCATE courriel.outbox RESTART IDENTITY CASCADE")
    outbox.conn.execute("SELECT courriel.drop_unused_pieces(200)")
    assert [count(outbox, table) for table in SHARED_TABLES] == [0, 0, 0, 0]


def test_every_table_can_be_published_for_replication(outbox):
    with outbox.conn.transaction(force_rollback=True):
        outbox.conn.execute("CREATE PUBLICATION everything FOR ALL TABLES")
        for (table,) in outbox.query(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'courriel'"
        ):
            outbox.conn.execute(f"DELETE FROM courriel.{table}")


def test_file_of_a_mail_that_was_not_enqueued_is_not_kept(outbox):
    outbox.send(idempotency_key="once")
    row = {"to": "a@example.com", "context": {"name": "A"}, "idempotency_key": "once"}
    [receipt] = outbox.mailer.render_and_enqueue_many(outbox.conn, "hello", [row], attachments=FILE)
    outbox.drain()
    assert (receipt.outcome, count(outbox)) == ("duplicate", 1)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE courriel.pieces SET data = data || 'x'",
        "SET session_replication_role = replica; DELETE FROM courriel.pieces;"
        " RESET session_replication_role",
        "UPDATE courriel.packed_bodies SET data = data || 'x'",
        "DELETE FROM courriel.packed_bodies",
    ],
)
def test_damage_fails_one_mail_and_no_other(outbox, relay, damage):
    damaged = outbox.send()
    outbox.conn.execute(damage)
    write_mail("other")
    outbox.mailer.render_and_enqueue(outbox.conn, "other", to="other@example.com")
    with pytest.raises(DamagedBodyError):
        courriel.read_mail(outbox.conn, damaged)
    outbox.drain()
    outbox.send("later@example.com")
    outbox.drain()

    [(error,)] = outbox.query("SELECT last_error FROM courriel.outbox WHERE state = 'failed'")
    assert error.startswith("the stored mail is damaged: ")
    assert [mail.recipients[0] for mail in relay.received] == [
        "other@example.com",
        "later@example.com",
    ]


def test_cache_keeps_the_pieces_used_last(outbox, database_url, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.pieces.MAX_CACHED_BYTES", 25)
    stored = [Piece(letter * 10) for letter in (b"a", b"b", b"c")]
    for piece in stored:
        insert = "INSERT INTO courriel.pieces (digest, data) VALUES (%s, %s)"
        outbox.conn.execute(insert, [piece.digest, bytes(piece)])
    a, b, c = (piece.digest for piece in stored)
    database = Database(database_url)
    pieces = Pieces(database)
    assert len(pieces.find([a, b, a, c])) == 3
    outbox.conn.execute("DELETE FROM courriel.pieces")
    assert list(pieces.find([a, b, c])) == [a, c]
    database.close()


def test_mail_whose_piece_cannot_be_read_for_a_moment_spends_no_attempt(outbox, app, relay):
    row_id = outbox.send()
    app.execute("LOCK courriel.pieces")
    cut_off_the_reader = """
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ 'is_corrupt'
    """
    with outbox.worker():
        wait_until(lambda: outbox.query(cut_off_the_reader))
        app.rollback()
        outbox.wait_for(sent=1)
    assert (outbox.attempts(row_id), len(relay.received)) == (["sent"], 1)
