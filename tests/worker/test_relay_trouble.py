"""When the fault lies with the relay, no mail pays for it."""

import asyncio
import socket

import pytest
from courriel_worker.smtp.breaker import MOST_DOUBTS, Breaker

from courriel import CourrielError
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


def test_worker_makes_do_with_the_connections_that_the_relay_allows(outbox, relay, caplog):
    admitted = []
    relay.on_connect = lambda: "421 Too many" if len(admitted) == 3 else admitted.append(1)
    relay.on_body = lambda mail: asyncio.sleep(0.005)
    outbox.send_many(100)
    outbox.drain()
    assert outbox.attempts_spent() == len(relay.received) == 100
    assert relay.connections < 20
    assert "paused" not in caplog.text


DOUBTFUL = [
    ("on_mail", "530 5.7.0 Authentication required"),
    ("on_rcpt", "554 5.7.1 Relay access denied"),
    ("on_body", "554 Message rejected: Email address is not verified"),
]


@pytest.mark.parametrize(("hook", "reply"), DOUBTFUL)
def test_refusal_of_every_mail_pauses_after_a_handful(outbox, relay, hook, reply):
    setattr(relay, hook, lambda _: reply)
    outbox.send_many(40)
    with outbox.worker() as worker:
        assert reply in paused(worker)
        setattr(relay, hook, lambda _: None)
        outbox.wait_for(failed=MOST_DOUBTS, sent=40 - MOST_DOUBTS)


@pytest.mark.parametrize("bad", [1, 12])
def test_same_refusal_of_some_mails_fails_only_those(outbox, relay, bad):
    relay.on_rcpt = lambda address: address.startswith("bad") and "554 5.7.1 Relay access denied"
    outbox.send_many(bad, "bad")
    good = outbox.send_many(20)
    with outbox.worker(smtp_connections=1):
        outbox.wait_for(failed=bad, sent=20)
    assert sorted(relay.recipients) == sorted(good)


def test_mail_that_always_trips_the_relay_blocks_no_other(outbox, relay):
    relay.on_rcpt = lambda address: address.startswith("bad") and "421 4.3.0 Crashed"
    outbox.send_many(2, "bad", priority=5)
    outbox.send_many(20)
    with outbox.worker(smtp_connections=1):
        outbox.wait_for(queued=2, sent=20)


def test_drain_gives_up_on_a_relay_that_stays_down(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.worker.DRAIN_PATIENCE_SECONDS", 0.2)
    outbox.send()
    with RecordingRelay() as down, pytest.raises(CourrielError, match="mail still waits"):
        outbox.drain(smtp_url=down.url)
    assert (outbox.states(), outbox.attempts_spent()) == ({"queued": 1}, 0)


def test_drain_gives_up_on_one_mail_that_the_relay_keeps_turning_away(outbox, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.worker.DRAIN_PATIENCE_SECONDS", 0.5)
    relay.on_rcpt = lambda address: address.startswith("bad") and "421 4.3.0 Crashed"
    outbox.send("bad@example.com")
    outbox.send()
    with pytest.raises(CourrielError, match="Crashed"):
        outbox.drain()
    assert outbox.states() == {"queued": 1, "sent": 1}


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


def test_an_accepted_archive_copy_does_not_hide_that_customers_are_refused(outbox, relay, brisk):
    relay.on_rcpt = lambda address: address != "archive@example.com" and "554 5.7.1 Relay denied"
    for number in range(12):
        outbox.send(f"user{number}@example.com", bcc="archive@example.com")
    with outbox.worker(smtp_connections=1) as worker:
        assert "Relay denied" in paused(worker)
        relay.on_rcpt = lambda address: None
        outbox.wait_for(sent=12)
    assert relay.recipients.count("archive@example.com") == 12
    assert len(relay.recipients) == 12 + 12 - MOST_DOUBTS


def test_a_refused_archive_copy_pauses_nothing(outbox, relay):
    relay.on_rcpt = lambda address: address == "archive@example.com" and "554 5.7.1 Relay denied"
    for number in range(12):
        outbox.send(f"user{number}@example.com", bcc="archive@example.com")
    outbox.drain()
    assert len(relay.received) == outbox.attempts_spent() == 12


def test_a_stop_hands_back_the_mail_of_a_relay_that_never_greets(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.worker.ENVELOPE_SECONDS", 0.1)
    outbox.send()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with outbox.worker(smtp_url=f"smtp+insecure://127.0.0.1:{silent.getsockname()[1]}"):
            outbox.wait_for(sending=1)
        assert outbox.states() == {"queued": 1}
