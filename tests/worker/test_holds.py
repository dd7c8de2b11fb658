"""Refusals in doubt, on a real worker: one recipient's trouble holds up no one else."""

import time
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from courriel import CourrielError
from courriel_worker.delivery.blame import Doubt, Ruling
from courriel_worker.delivery.judge import Judge
from courriel_worker.queue.database import Database
from tests.support.stored import stored_bodies
from tests.support.waiting import wait_until

THROTTLED = "451 4.7.1 Rate limit for this destination"
DENIED = "550 5.7.1 Access denied"


def at(domain, count, start=0):
    return [f"user{number}@{domain}" for number in range(start, start + count)]


def at_many_domains(count):
    return [f"user{number}@domain{number % 7}.example" for number in range(count)]


def refuse_domain(relay, reply):
    relay.on_rcpt = lambda address: address.endswith("@bad.example") and reply


def paid(outbox):
    return outbox.query("SELECT count(*) FROM courriel.outbox WHERE attempts_spent > 0")[0][0]


@pytest.mark.parametrize("reply", [THROTTLED, DENIED])
@pytest.mark.usefixtures("no_tarpit")
def test_one_refused_domain_holds_up_no_other(outbox, relay, caplog, reply):
    refuse_domain(relay, reply)
    good = at("example.com", 200)
    outbox.send_each(at("bad.example", 40) + good + at("bad.example", 40, 40))
    outbox.drain()
    assert sorted(relay.recipients) == sorted(good)
    assert ("paused" in caplog.text, relay.connections <= 8) == (False, True)


@pytest.mark.usefixtures("no_tarpit")
def test_30_percent_refused_takes_no_more_connections_and_few_more_tries(outbox, relay):
    refuse_domain(relay, THROTTLED)
    everyone = [f"user{n}@{'bad.example' if n % 10 < 3 else 'example.com'}" for n in range(500)]
    outbox.send_each(everyone)
    outbox.drain()
    assert (len(relay.received), relay.connections <= 8) == (350, True)
    assert relay.tries.total() <= 350 + 2 * 150 + 20


@pytest.mark.usefixtures("no_tarpit")
def test_refusal_is_the_mails_own_once_a_later_mail_has_passed(outbox, relay):
    refuse_domain(relay, DENIED)
    outbox.send_each(at("bad.example", 12))
    with outbox.worker(smtp_connections=1):
        wait_until(lambda: outbox.held() + paid(outbox) == 12)
        assert paid(outbox) <= 3
        outbox.send()
        outbox.wait_for(sent=1, failed=12)
    assert relay.connections == 1


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize("reply", ["554 Transaction failed", "554 5.2.0 SendAsDenied"])
def test_refused_sender_is_held_however_much_other_mail_passes(outbox, relay, reply):
    relay.on_body = lambda mail: mail.sender == "tenant@example.com" and reply
    theirs = outbox.send_each(at_many_domains(60), sender="tenant@example.com")
    with outbox.worker():
        for count in range(1, 4):
            tries = relay.tries.total()
            wait_until(lambda tries=tries: relay.tries.total() > tries + 3)
            outbox.send()
            wait_until(lambda count=count: len(relay.received) == count)
        relay.on_body = lambda mail: None
        wait_until(lambda: outbox.states().keys() <= {"sent", "failed"})
    assert sum(outbox.row(row_id).state == "sent" for row_id in theirs) >= 57


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(
    ("hook", "reply"),
    [
        ("on_mail", "451 4.3.0 Error"),
        ("on_rcpt", "451 Temporary local problem"),
        ("on_body", "450 The domain is not verified"),
        ("on_rcpt", "450 4.7.1 too many recipients from HOST"),
        ("on_rcpt", "550 Administrative prohibition"),
        ("on_rcpt", "550 SMTP AUTH is required"),
        ("on_body", "554 5.2.2 mailbox full; STOREDRV.Submission"),
    ],
)
def test_outage_costs_three_mails_at_most_across_workers_and_restarts(outbox, relay, hook, reply):
    setattr(relay, hook, lambda _: reply)
    for total in (25, 50):
        outbox.send_each(at_many_domains(25))
        with outbox.worker(retry_delays="1h") as worker, outbox.worker(retry_delays="1h"):
            untried = "SELECT FROM courriel.outbox WHERE last_error IS NULL"
            wait_until(lambda untried=untried: not outbox.query(untried))
            assert not worker.status(counts=False).healthy
        assert total - 3 <= outbox.held() == total - paid(outbox)
    held = outbox.query("SELECT id, due_at FROM courriel.outbox WHERE attempts_spent = 0")
    bodies = stored_bodies(outbox.conn)

    setattr(relay, hook, lambda _: None)
    outbox.drain()
    for row_id, due_at in held:
        row, body = outbox.row(row_id), bodies[row_id]
        assert (row.state, row.attempts_spent, row.due_at, row.body) == ("sent", 1, due_at, body)
    assert len(relay.received) == len(held)


@pytest.mark.parametrize(("passed_at", "ruling"), [(15, Ruling.OWN), (25, Ruling.HOLD)])
def test_only_a_pass_between_two_refusals_counts_against_a_mail(database_url, passed_at, ruling):
    first = Doubt(1, "shop@example.com", "example.com", "550 5.7.1", at=10)
    again, rulings = replace(first, at=20, refused_before_at=10, held_since=10), []
    with closing(Database(database_url)) as database:
        judge = Judge("development", database, time.time)
        judge.doubted(first, rulings.append)
        judge.rule()
        judge.doubted(again, rulings.append)
        judge.passed(first.sender, passed_at, None)
        judge.rule()
    assert rulings[1] is ruling


def test_mails_that_paid_before_it_looked_like_an_outage_pay_no_more(outbox, relay):
    relay.on_rcpt = lambda address: "451 4.3.0 Error"
    with outbox.worker():
        for count, address in enumerate(at_many_domains(4), 1):
            outbox.send(address)
            wait_until(lambda count=count: outbox.held() + paid(outbox) == count)
        assert outbox.states().get("retrying") == 3
        outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() WHERE state = 'retrying'")
        wait_until(lambda: outbox.held() == 4)
    assert outbox.attempts_spent() == 3


@pytest.mark.usefixtures("brisk")
def test_one_bad_mail_does_not_hide_the_end_of_an_outage_at_a_single_domain(outbox, relay):
    relay.on_rcpt = lambda address: DENIED
    everyone = at("example.com", 30)
    outbox.send_each(everyone)
    with outbox.worker(smtp_connections=1):
        wait_until(lambda: outbox.held() + paid(outbox) == 30)
        relay.on_rcpt = lambda address: address in everyone[:6] and DENIED
        wait_until(lambda: sorted(relay.recipients) == sorted(everyone[6:]))


@pytest.mark.usefixtures("brisk")
def test_mail_that_is_still_in_doubt_after_three_days_fails(outbox, relay):
    relay.on_rcpt = lambda address: THROTTLED
    outbox.send_each(at_many_domains(40))
    with outbox.worker():
        wait_until(lambda: outbox.held() + paid(outbox) == 40)
        held = outbox.held()
        outbox.conn.execute(
            "UPDATE courriel.outbox SET held_since = held_since - %(days)s,"
            " refused_at = refused_at - %(days)s",
            {"days": timedelta(days=3)},
        )
        wait_until(lambda: outbox.states().get("failed") == held)
    errors = outbox.query("SELECT DISTINCT last_error FROM courriel.outbox WHERE state = 'failed'")
    assert errors == [(f"held for three days: {THROTTLED}",)]


@pytest.mark.usefixtures("brisk")
def test_held_login_code_expires_on_time(outbox, relay):
    relay.on_rcpt = lambda address: THROTTLED
    outbox.send_each(at_many_domains(10), expires_in=timedelta(hours=1))
    with outbox.worker():
        wait_until(lambda: outbox.held() >= 7)
        outbox.conn.execute("UPDATE courriel.outbox SET expires_at = now()")
        outbox.wait_for(failed=10)
    assert outbox.held() == 0


def test_drain_says_so_when_no_mail_passes(outbox, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.drain.PATIENCE_SECONDS", 0.5)
    relay.on_rcpt = lambda address: DENIED
    outbox.send_each(at_many_domains(10))
    with pytest.raises(CourrielError, match=r"mail still waits.*Access denied"):
        outbox.drain()


@pytest.mark.usefixtures("brisk")
def test_an_accepted_archive_copy_does_not_hide_that_customers_are_refused(outbox, relay):
    relay.on_rcpt = lambda address: address != "archive@example.com" and "554 5.7.1 Relay denied"
    outbox.send_each(at_many_domains(12), bcc="archive@example.com")
    with outbox.worker(smtp_connections=1) as worker:
        wait_until(lambda: outbox.held() + paid(outbox) == 12)
        assert not worker.status(counts=False).healthy
        relay.on_rcpt = lambda address: None
        outbox.wait_for(sent=12)
    assert relay.recipients.count("archive@example.com") == 12
    assert len(relay.recipients) >= 12 + 12 - 3


def test_refusal_is_the_first_recipients_own_when_the_second_has_the_mail(outbox, relay):
    refuse_domain(relay, DENIED)
    outbox.send_each(zip(at("bad.example", 10), at("example.com", 10), strict=True))
    outbox.drain()
    assert (outbox.states(), relay.tries.total()) == ({"sent": 10}, 20)


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(("to_staff", "most_failed"), [(1, 3 + 3), (20, 40)])
def test_each_pass_condemns_three_mails_when_a_refusal_spans_domains(
    outbox, relay, to_staff, most_failed
):
    relay.on_rcpt = lambda address: "staff" not in address and "550 SMTP AUTH is required"
    outbox.send_each(at_many_domains(40))
    with outbox.worker(smtp_connections=1):
        wait_until(lambda: outbox.held() + paid(outbox) == 40)
        outbox.send_each(at("staff.example", to_staff))
        wait_until(lambda: outbox.states().get("failed", 0) >= most_failed - 3)
        tries = relay.tries.total()
        wait_until(lambda: not outbox.held() or relay.tries.total() > tries + 15)
    assert outbox.states()["failed"] <= most_failed


def test_refusal_is_the_recipients_own_when_the_addressee_has_the_mail(outbox, relay):
    relay.on_rcpt = lambda address: address == "archive@example.com" and "554 5.7.1 Relay denied"
    outbox.send_each(at_many_domains(12), bcc="archive@example.com")
    outbox.drain()
    assert len(relay.received) == outbox.attempts_spent() == 12
    assert relay.tries["archive@example.com"] == 12
