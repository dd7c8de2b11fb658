"""When the fault is plainly the relay's, no mail pays for it."""

import asyncio
import socket

import pytest

from courriel import CourrielError
from courriel_worker.delivery.breaker import Breaker
from tests.support.relay import DROP, RecordingRelay
from tests.support.waiting import wait_until

pytestmark = pytest.mark.usefixtures("brisk")


def paused(worker):
    problems = wait_until(lambda: worker.status(counts=False).problems)
    return problems[0].text


def test_mail_waits_for_a_relay_that_is_down(outbox):
    outbox.send_many(20)
    due = outbox.query("SELECT due_at FROM courriel.outbox ORDER BY id")
    with RecordingRelay() as relay, outbox.worker(smtp_url=relay.url) as worker:
        assert "Connection refused" in paused(worker)
        assert outbox.attempts_spent() == 0
        relay.listen()
        outbox.wait_for(sent=20)
        wait_until(lambda: not worker.status(counts=False).problems)
    assert outbox.attempts_spent() == len(relay.received) == 20
    assert outbox.query("SELECT due_at FROM courriel.outbox ORDER BY id") == due


@pytest.mark.parametrize(
    ("hook", "reply"),
    [
        ("on_connect", "421 4.3.2 Shutting down"),
        ("on_connect", "554 5.7.1 Blocked"),
        ("on_mail", "454 4.7.0 Throttled"),
        ("on_mail", DROP),
        ("on_rcpt", "550 5.4.5 Daily sending quota exceeded"),
        ("on_body", "554 5.2.0 SubmissionQuotaExceededException"),
    ],
)
def test_throttle_or_spent_quota_pauses_and_spends_no_attempt(outbox, relay, hook, reply):
    setattr(relay, hook, lambda *_: reply)
    outbox.send_many(20)
    with outbox.worker() as worker:
        assert ("closed the connection" if reply == DROP else reply) in paused(worker)
        setattr(relay, hook, lambda *_: None)
        outbox.wait_for(sent=20)
    assert outbox.attempts_spent() == len(relay.received) == 20


@pytest.mark.parametrize("relay", [{"login": ("shop", "changed")}], indirect=True)
def test_wrong_password_pauses(outbox, relay):
    outbox.send_many(10)
    with outbox.worker(smtp_url=relay.url.replace("//", "//shop:s3cret@")) as worker:
        reason = paused(worker)
        assert "refuses the login" in reason
        assert "s3cret" not in reason
        relay.login = ("shop", "s3cret")
        outbox.wait_for(sent=10)
    assert outbox.attempts_spent() == 10


def test_idle_connection_that_the_relay_closed_is_reopened(outbox, relay, caplog):
    with outbox.worker():
        for count in (1, 2, 3):
            outbox.send()
            outbox.wait_for(sent=count)
            relay.hang_up()
    assert outbox.attempts_spent() == len(relay.received) == 3
    assert "paused" not in caplog.text


@pytest.mark.parametrize("farewell", ["421 4.7.0 Enough for one connection", DROP])
def test_limit_of_mails_on_a_connection_costs_nothing(outbox, relay, caplog, farewell):
    relay.on_mail = lambda so_far: so_far == 3 and farewell
    outbox.send_many(60)
    outbox.drain()
    assert outbox.attempts_spent() == len(relay.received) == 60
    assert "paused" not in caplog.text


@pytest.mark.parametrize("reply", ["452 4.5.3 Too many messages sent", "550 Enough in one session"])
def test_limit_that_leaves_the_connection_open_costs_nothing(outbox, relay, reply):
    relay.on_mail = lambda so_far: so_far == 5 and reply
    outbox.send_many(60)
    outbox.drain(smtp_connections=2)
    assert outbox.attempts_spent() == len(relay.received) == 60


def test_connection_that_is_only_refused_is_replaced_in_the_end(outbox, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.transports.smtp.session._SUSPECT_AFTER_SECONDS", 0.5)
    relay.on_mail = lambda so_far: so_far == 20 and "451 4.3.0 Error"
    outbox.send_many(35)
    with outbox.worker(smtp_connections=1, retry_delays="1s"):
        outbox.wait_for(sent=35)
    assert relay.connections == 2


def test_worker_makes_do_with_the_connections_that_the_relay_allows(outbox, relay, caplog):
    admitted = []
    relay.on_connect = lambda: "421 Too many" if len(admitted) == 3 else admitted.append(1)
    relay.on_body = lambda mail: asyncio.sleep(0.005)
    outbox.send_many(100)
    outbox.drain()
    assert outbox.attempts_spent() == len(relay.received) == 100
    assert relay.connections < 20
    assert "paused" not in caplog.text


@pytest.mark.parametrize("reply", ["454 4.7.0 Not for this one", "421 4.3.0 Crashed", DROP])
def test_mail_that_always_trips_the_relay_blocks_no_other(outbox, relay, reply):
    relay.on_rcpt = lambda address: address.startswith("bad") and reply
    outbox.send_many(5, "bad", priority=5)
    good = outbox.send_many(20)
    with outbox.worker(smtp_connections=1):
        wait_until(lambda: sorted(relay.recipients) == sorted(good))


def test_relay_that_never_answers_a_body_pauses_before_the_whole_queue_has_paid(outbox, relay):
    relay.on_body = lambda mail: DROP
    outbox.send_many(100)
    with outbox.worker(smtp_connections=1) as worker:
        wait_until(lambda: "does not answer" in str(worker.status(counts=False).problems))
    assert outbox.attempts_spent() < 50


def test_pause_fails_the_health_check_once_it_has_lasted_and_only_while_mail_waits(outbox):
    outbox.send()
    with RecordingRelay() as down, outbox.worker(smtp_url=down.url) as worker:
        paused(worker)
        assert worker.status(counts=False).healthy
        outbox.conn.execute("UPDATE courriel.workers SET paused_since = now() - interval '30s'")
        assert not worker.status(counts=False).healthy
        cancel = (
            "UPDATE courriel.outbox SET state = 'cancelled', finished_at = now() "
            "WHERE state = 'queued' RETURNING id"
        )
        wait_until(lambda: outbox.query(cancel))
        assert worker.status(counts=False).problems == ()


@pytest.mark.parametrize("mechanisms", [["PLAIN"], ["LOGIN"]], ids=["LOGIN", "PLAIN"])
def test_password_that_is_not_ascii_signs_in(outbox, mechanisms):
    with RecordingRelay(login=("zoé", "sésame"), auth_exclude_mechanism=mechanisms) as relay:
        outbox.send()
        outbox.drain(smtp_url=relay.listen().url.replace("//", "//zo%C3%A9:s%C3%A9same@"))
        assert (relay.logins, len(relay.received)) == ([("zoé", "sésame")], 1)


def test_drain_gives_up_on_a_relay_that_stays_down(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.drain.PATIENCE_SECONDS", 0.2)
    outbox.send()
    with RecordingRelay() as down, pytest.raises(CourrielError, match="mail still waits"):
        outbox.drain(smtp_url=down.url)
    assert (outbox.states(), outbox.attempts_spent()) == ({"queued": 1}, 0)


def test_drain_gives_up_on_one_mail_that_the_relay_keeps_turning_away(outbox, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.drain.PATIENCE_SECONDS", 1.5)
    relay.on_rcpt = lambda address: "454 4.3.0 Crashed"
    outbox.send()
    with pytest.raises(CourrielError, match="Crashed"):
        outbox.drain()
    assert (outbox.states(), outbox.attempts_spent()) == ({"queued": 1}, 0)


def test_probes_back_off_from_a_second_to_thirty(monkeypatch):
    monkeypatch.undo()
    now, probes = [0], []
    breaker = Breaker(8, clock=lambda: now[0])
    for now[0] in range(3600):
        if breaker.slots():
            probes.append(now[0])
            breaker.trouble("down", other_connections=0)
    assert probes[:8] == [0, 1, 3, 7, 15, 31, 61, 91]
    assert probes[-1] - probes[-2] == 30


def test_a_stop_hands_back_the_mail_of_a_relay_that_never_greets(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.delivery.mail.ENVELOPE_SECONDS", 0.1)
    outbox.send()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with outbox.worker(smtp_url=f"smtp+insecure://127.0.0.1:{silent.getsockname()[1]}"):
            outbox.wait_for(sending=1)
        assert outbox.states() == {"queued": 1}
