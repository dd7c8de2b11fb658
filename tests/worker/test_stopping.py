"""Stopping a worker, even while its relay or its database hangs."""

import logging
import threading
import uuid
from contextlib import closing

import pytest

import courriel
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database
from courriel_worker.queue.feed import Feed, Pace
from courriel_worker.queue.recorder import Recorder
from tests.support.outbox import WORKER_CONNECTIONS
from tests.support.relay import HANG
from tests.support.waiting import wait_until


def before_each_write(outbox, event, statement):
    outbox.conn.execute(f"""
        CREATE FUNCTION interfere() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN {statement}; RETURN NEW; END $$;
        CREATE TRIGGER interfere BEFORE {event} FOR EACH ROW EXECUTE FUNCTION interfere()
    """)


@pytest.fixture
def short_grace(monkeypatch):
    for name in ("delivery.mail.ENVELOPE", "delivery.mail.GRACE", "jobs.local.GRACE"):
        monkeypatch.setattr(f"courriel_worker.{name}_SECONDS", 0.05)


def test_stop_leaves_what_hangs_to_the_sweeper(outbox, relay, caplog, short_grace):
    started, release = threading.Event(), threading.Event()
    courriel.handler("slow")(lambda job: started.set() or release.wait())
    relay.on_body = lambda mail: HANG
    outbox.send()
    outbox.enqueue("slow")
    with outbox.worker():
        wait_until(lambda: relay.hanging and started.is_set())
    release.set()
    assert outbox.states() == {"sending": 2}
    assert "left_to_the_sweeper rows=1" in caplog.text
    assert "jobs_left_unfinished rows=1" in caplog.text


def test_stop_does_not_wait_for_a_claim_that_hangs(outbox, relay, short_grace):
    outbox.conn.execute("SELECT pg_advisory_lock(1)")
    before_each_write(outbox, "UPDATE ON courriel.outbox", "PERFORM pg_advisory_xact_lock(1)")
    outbox.send()
    with outbox.worker():
        wait_until(lambda: outbox.query(f"{WORKER_CONNECTIONS} AND wait_event = 'advisory'"))
    assert (outbox.states(), relay.received) == ({"queued": 1}, [])
    outbox.conn.execute("SELECT pg_advisory_unlock(1)")
    wait_until(lambda: not outbox.query(WORKER_CONNECTIONS))


def test_stop_does_not_wait_for_a_database_that_has_become_read_only(
    outbox, relay, caplog, short_grace
):
    before_each_write(outbox, "INSERT ON courriel.attempts", "RAISE read_only_sql_transaction")
    outbox.send()
    with outbox.worker():
        wait_until(lambda: "database_error" in caplog.text)
    assert (outbox.states(), len(relay.received)) == ({"sending": 1}, 1)
    assert "left_to_the_sweeper rows=1" in caplog.text


def test_stop_opens_no_connection_for_a_mail_that_was_cut_short(outbox, relay, caplog):
    caplog.set_level("INFO", "courriel")
    relay.on_mail = lambda so_far: so_far == 1 and HANG
    with outbox.worker(smtp_connections=1) as worker:
        outbox.send_many(2)
        wait_until(lambda: relay.hanging)
        worker.stop()
        wait_until(lambda: "stopping" in caplog.text)
        relay.hang_up()
    assert (outbox.states(), outbox.attempts_spent()) == ({"sent": 1, "queued": 1}, 1)
    assert relay.connections == 1


def test_claim_that_is_put_back_after_a_stop_returns_to_the_outbox(outbox, database_url):
    outbox.send()
    with closing(Database(database_url)) as database:
        claims = Claims(outbox.settings(), uuid.uuid4(), database)
        feed = Feed(Lanes.of_mail(), Pace(1), claims, Recorder(claims, database, "worker"))
        threading.Thread(target=feed.recorder.run, daemon=True).start()
        [claim] = claims.claim(feed.lanes, 1)
        feed.stop()
        feed.put_back(claim)
        outbox.wait_for(queued=1)
        feed.recorder.close()


def test_drain_raises_what_crashed_the_worker(outbox, caplog, monkeypatch):
    def apps_filter(record):
        return record.event != "sent" or 1 / 0

    caplog.set_level("INFO", "courriel")
    monkeypatch.setattr(logging.getLogger("courriel"), "filters", [apps_filter])
    outbox.send()
    with pytest.raises(ZeroDivisionError):
        outbox.drain()
    assert outbox.states() == {"sent": 1}
