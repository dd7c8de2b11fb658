"""Workers that are slow, stall or die, and a database that goes away."""

import uuid
from contextlib import closing

import psycopg
import pytest

from courriel_worker.queue import housekeeping
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database
from courriel_worker.queue.recorder import Recorder
from tests.support.outbox import WORKER_CONNECTIONS, Outbox
from tests.support.pgbouncer import running_pgbouncer
from tests.support.processes import run_courriel, start_courriel
from tests.support.relay import HANG
from tests.support.waiting import wait_until

END_LEASES = "UPDATE courriel.outbox SET lease_until = now() WHERE state = 'sending'"


@pytest.mark.usefixtures("brisk")
def test_slow_send_keeps_its_lease(outbox, relay):
    relay.on_body = lambda mail: HANG
    row_id = outbox.send()
    with outbox.worker(lease="2s"), outbox.worker(lease="2s"):
        wait_until(lambda: relay.hanging)
        first = outbox.row(row_id).lease_until
        wait_until(lambda: outbox.query("SELECT now() - %s > '0.2s'", first)[0][0])
        relay.release()
        outbox.wait_for(sent=1)
    assert (outbox.attempts(row_id), relay.hanging) == (["sent"], 1)


def test_killed_workers_mail_is_sent_again_as_the_same_message(outbox, relay):
    relay.after_body = lambda mail: len(relay.received) == 1 and HANG
    row_id = outbox.send()
    due = outbox.row(row_id).due_at
    with start_courriel("worker", **outbox.options) as worker:
        wait_until(lambda: relay.hanging)
        worker.kill()
    outbox.drain()
    assert outbox.states() == {"sending": 1}
    outbox.conn.execute(END_LEASES)
    outbox.drain()
    assert (outbox.attempts(row_id), outbox.row(row_id).due_at) == (["lost", "sent"], due)
    assert relay.received[0].data == relay.received[1].data


def test_worker_that_stalled_past_its_lease_overwrites_nothing(outbox, relay):
    async def refuse_late():
        relay.on_body = lambda mail: None
        await relay.hang()
        return "554 5.6.0 Too late"

    relay.on_body = lambda mail: refuse_late()
    row_id = outbox.send()
    with start_courriel("worker", **outbox.options) as stalled:
        wait_until(lambda: relay.hanging)
        outbox.conn.execute(END_LEASES)
        outbox.drain()
        outbox.wait_for(sent=1)
        relay.release()
        stalled.wait_for("Too late")
    assert (outbox.row(row_id).state, outbox.attempts(row_id)) == ("sent", ["lost", "sent"])


def test_sending_stops_two_mails_ahead_of_the_record(outbox, relay, database_url, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.recorder._PATIENCE_SECONDS", 0.2)
    outbox.send_many(40)
    relay.after_body = lambda mail: len(relay.received) == 20 and HANG
    with outbox.worker(smtp_connections=1):
        wait_until(lambda: relay.hanging)
        with psycopg.connect(database_url) as blocker:
            blocker.execute("LOCK courriel.attempts")
            relay.release()
            wait_until(lambda: relay.connections > 1)  # it hangs up, and does not send the third
            assert 0 < len(relay.received) - outbox.states()["sent"] <= 2
        outbox.wait_for(sent=40)
    assert len(relay.received) == outbox.attempts_spent() == 40


def test_result_is_recorded_once_the_database_is_back(outbox, relay):
    relay.after_body = lambda mail: HANG
    row_id = outbox.send()
    with outbox.worker():
        wait_until(lambda: relay.hanging)
        outbox.query(f"SELECT pg_terminate_backend(pid, 5000) FROM ({WORKER_CONNECTIONS}) ours")
        relay.release()
        outbox.send()
        outbox.wait_for(sent=2)
    assert (outbox.attempts(row_id), len(relay.received)) == (["sent"], 2)


def test_leases_that_ran_out_in_an_outage_are_not_swept_at_once(outbox, database_url, monkeypatch):
    outbox.send()
    outbox.conn.execute("UPDATE courriel.outbox SET state = 'sending', lease_until = now()")
    monkeypatch.setattr(housekeeping, "SWEEP_DELAY_SECONDS", 3600)
    with closing(Database(database_url)) as database:
        keeper = housekeeping.Housekeeper(outbox.settings(), database, uuid.uuid4(), "worker", [])
        with pytest.raises(psycopg.OperationalError):
            database.run("SELECT pg_terminate_backend(pg_backend_pid())", {})
        assert (keeper.tidy(), outbox.states()) == (False, {"sending": 1})
        monkeypatch.setattr(housekeeping, "SWEEP_DELAY_SECONDS", 0)
        assert (keeper.tidy(), outbox.states()) == (True, {"queued": 1})


def test_claim_that_has_lost_its_lease_or_its_database_goes_no_further(outbox, database_url):
    outbox.send_many(2)
    with closing(Database(database_url)) as database:
        claims = Claims(outbox.settings(), uuid.uuid4(), database)
        late, cut_off = claims.claim(Lanes.of_mail(), 2)
        late.leased_until = 0
        assert (claims.body(late), Recorder(claims, database, "").expose(late, 1)) == (None, False)
    assert claims.body(cut_off) is None


def test_mails_that_may_kill_workers_leave_one_at_a_time_and_hold_up_no_other(outbox, relay):
    relay.on_body = lambda mail: mail.recipients[0].startswith("suspect") and HANG
    outbox.send_many(2, "suspect")
    outbox.conn.execute("UPDATE courriel.outbox SET lost_leases = 2")
    with outbox.worker():
        wait_until(lambda: relay.hanging)
        outbox.send()
        outbox.wait_for(sent=1, sending=1, queued=1)
        relay.release()
        outbox.wait_for(sent=3)


def test_long_chore_is_spread_over_several_rounds(outbox, database_url, monkeypatch):
    outbox.send_many(20)
    outbox.conn.execute("UPDATE courriel.outbox SET state = 'sending', lease_until = now()")
    monkeypatch.setattr(housekeeping, "_BATCH", 1)
    monkeypatch.setattr(housekeeping, "_CHORE_SECONDS", 0.001)
    with closing(Database(database_url)) as database:
        keeper = housekeeping.Housekeeper(outbox.settings(), database, uuid.uuid4(), "worker", [])
        assert (keeper.tidy(), "sending" in outbox.states()) == (False, True)
        wait_until(keeper.tidy)
    assert outbox.states() == {"queued": 20}


def test_200_slow_sends_hold_no_transaction_and_no_more_connections(outbox, relay):
    relay.on_body = lambda mail: HANG
    with outbox.worker(smtp_connections=200):
        outbox.send_many(200)
        wait_until(lambda: relay.hanging == 200)
        assert len(outbox.query(WORKER_CONNECTIONS)) <= 4
        wait_until(lambda: {row.state for row in outbox.query(WORKER_CONNECTIONS)} == {"idle"})
        wait_until(
            lambda: (
                len(outbox.query("SELECT id FROM courriel.outbox FOR UPDATE SKIP LOCKED")) == 200
            )
        )
        relay.release()
        outbox.wait_for(sent=200)


def test_planner_settings_reach_a_pooled_claim_and_no_other_client(postgres, database_url):
    with running_pgbouncer(postgres, database_url) as url, closing(Database(url, hot=True)) as link:
        assert link.run("SHOW jit", {}) == [("off",)]
        with psycopg.connect(url) as other:
            assert other.execute("SHOW enable_seqscan").fetchone() == ("on",)


def test_everything_works_behind_pgbouncer_in_transaction_mode(relay, postgres, empty_database_url):
    with running_pgbouncer(postgres, empty_database_url) as url:
        assert run_courriel("migrate", database_url=url).returncode == 0
        pooled = Outbox(url, relay.url)
        relay.on_rcpt = lambda address: relay.tries[address] == 1 and "7" in address and "450 Later"
        with pooled.conn, pooled.worker(retry_delays="0s"), pooled.worker(retry_delays="0s"):
            for number in range(200):
                pooled.send(f"user{number % 100}@example.com", idempotency_key=str(number % 100))
            pooled.wait_for(sent=100)
        assert len(set(relay.recipients)) == len(relay.received) == 100
