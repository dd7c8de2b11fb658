"""Refusals from real Postfix, which also slows down and hangs up on a client that draws many."""

import re
from contextlib import closing

import pytest

from tests.support.outbox import Outbox
from tests.support.postfix import ANYONE, running_postfix
from tests.support.waiting import wait_until

THROTTLED = "451 4.7.1 Rate limit for this destination"
DENIED = "550 5.7.1 Access denied"
UNKNOWN = "550 5.1.1 User unknown. Please verify the address"
CONNECTIONS = 8


@pytest.fixture
def postfix(request):
    with running_postfix(**getattr(request, "param", {})) as server:
        yield server


@pytest.fixture
def outbox(database_url, postfix):
    outbox = Outbox(database_url, postfix.url)
    with closing(outbox.conn):
        yield outbox


def addresses(count, domain, prefix="user"):
    return [f"{prefix}{number}@{domain}" for number in range(count)]


def send_to_several_domains(outbox):
    """Returns the addresses, by row id."""
    everyone = [f"user{number}@domain{number % 5}.example" for number in range(30)]
    return dict(zip(outbox.send_each(everyone), everyone, strict=True))


@pytest.fixture
def wait_for_sent(outbox, postfix, caplog):
    """It also checks that the mail waited for no pause, and on no slowed connection."""

    def wait(count):
        wait_until(lambda: outbox.states().get("sent") == count, timeout=60, what=f"{count} sent")
        assert "paused" not in caplog.text
        assert "too many errors" not in postfix.log  # it comes after ten delayed replies

    return wait


def is_healthy(worker):
    return worker.status(counts=False).healthy


def wait_for_alert(caplog, pattern):
    wait_until(lambda: re.search(f"ERROR .* alert .*{pattern}", caplog.text), timeout=60)


@pytest.mark.parametrize("reply", [THROTTLED, DENIED])
def test_one_refused_domain_holds_up_no_other(outbox, postfix, wait_for_sent, reply):
    postfix.recipients["bad.example"] = reply
    good, bad = addresses(200, "example.com"), addresses(80, "bad.example")
    outbox.send_each(bad[:40] + good + bad[40:])
    with outbox.worker() as worker:
        wait_for_sent(200)
        assert is_healthy(worker)
    assert postfix.delivered() == sorted(good)


def test_a_third_of_all_mail_may_be_refused_on_the_same_few_connections(
    outbox, postfix, wait_for_sent
):
    postfix.recipients["bad.example"] = THROTTLED
    everyone = [f"user{n}@{'bad.example' if n % 10 < 3 else 'example.com'}" for n in range(600)]
    outbox.send_each(everyone)
    with outbox.worker():
        wait_for_sent(420)
    assert postfix.delivered() == sorted(each for each in everyone if "bad" not in each)
    # A connection that meets five refusals in a row is slowed down, and so is replaced.
    assert postfix.connections <= 4 * CONNECTIONS


def test_good_mail_does_not_wait_behind_four_refusals(outbox, postfix, wait_for_sent):
    postfix.recipients["bad.example"] = DENIED
    with outbox.worker():
        for address in addresses(4, "bad.example"):
            row_id = outbox.send(address)
            wait_until(lambda row_id=row_id: outbox.row(row_id).last_error)
        outbox.send("zoe@example.com")
        wait_for_sent(1)
    assert postfix.delivered() == ["zoe@example.com"]


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(
    ("table", "reply"), [("senders", "REJECT"), ("bodies", "554 5.2.0 SendAsDenied")]
)
def test_refused_sender_alone_is_held_and_named(
    outbox, postfix, wait_for_sent, caplog, table, reply
):
    getattr(postfix, table)["hello@tenant.example"] = reply
    outbox.send_each(addresses(200, "example.com", "theirs"), sender="hello@tenant.example")
    others = outbox.send_many(50)
    with outbox.worker() as worker:
        wait_for_sent(50)
        wait_for_alert(caplog, "@tenant.example")
        assert is_healthy(worker)
    assert postfix.delivered() == sorted(others)
    assert outbox.states().get("failed", 0) <= 3
    assert "nested MAIL command" not in caplog.text  # a refused body leaves its transaction open


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(
    ("table", "reply"),
    [
        ("bodies", "451 4.3.0 Queue file write error"),
        ("recipients", "451 Temporary local problem"),
        ("senders", "450 The domain is not verified"),
        ("recipients", "450 4.7.1 too many recipients from 127.0.0.1"),
        ("recipients", "550 Administrative prohibition"),
        ("recipients", "550 SMTP AUTH is required"),
        ("bodies", "554 5.2.2 mailbox full; STOREDRV.Submission"),
    ],
)
def test_outage_costs_three_mails_at_most_and_the_rest_leave_after_it(
    outbox, postfix, table, reply
):
    getattr(postfix, table)[ANYONE] = reply
    everyone = send_to_several_domains(outbox)
    with outbox.worker(retry_delays="1h"):
        wait_until(lambda: all(outbox.row(row_id).last_error for row_id in everyone))
        rows = [outbox.row(row_id) for row_id in everyone]
        assert {row.last_error[:3] for row in rows} == {reply[:3]}
        spared = [everyone[row.id] for row in rows if not row.attempts_spent]
        assert len(spared) >= len(everyone) - 3

        getattr(postfix, table).clear()
        wait_until(lambda: outbox.states().get("sent") == len(spared), timeout=60)
    assert postfix.delivered() == sorted(spared)


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize("reply", ["451 Temporary local problem", "550 Administrative prohibition"])
def test_outage_rings_and_fails_the_health_check_while_it_lasts(outbox, postfix, caplog, reply):
    postfix.recipients[ANYONE] = reply
    send_to_several_domains(outbox)
    with outbox.worker() as worker:
        wait_for_alert(caplog, reply[4:])
        assert not is_healthy(worker)
        postfix.recipients.clear()
        wait_until(lambda: is_healthy(worker), timeout=60)


def test_unknown_users_fail_and_pause_nothing(outbox, postfix, wait_for_sent):
    postfix.recipients["gone.example"] = UNKNOWN
    ids = outbox.send_each(addresses(4, "gone.example"))
    with outbox.worker() as worker:
        outbox.wait_for(failed=4)
        assert is_healthy(worker)
        outbox.send("zoe@example.com")
        wait_for_sent(1)
    assert [outbox.attempts(row_id) for row_id in ids] == [["failed"]] * 4


@pytest.mark.parametrize(
    "postfix", [{}, {"smtpd_error_sleep_time": 0}], indirect=True, ids=["slows down", "hangs up"]
)
def test_valid_recipient_gets_a_mail_that_draws_too_many_errors(outbox, postfix):
    postfix.recipients["gone.example"] = UNKNOWN
    unknown = addresses(20, "gone.example")
    row_id = outbox.send(["zoe@example.com", *unknown])
    with outbox.worker():
        wait_until(lambda: outbox.states() == {"sent": 1}, timeout=60)
    assert postfix.connections == 2
    assert postfix.delivered() == ["zoe@example.com"]
    assert outbox.fates(row_id) == {"zoe@example.com": "accepted"} | dict.fromkeys(
        unknown, "refused"
    )


@pytest.mark.parametrize("postfix", [{"smtpd_recipient_limit": 50}], indirect=True, ids=str)
def test_recipients_over_the_limit_follow_at_once(outbox, postfix, wait_for_sent):
    everyone = addresses(300, "example.com")
    row_id = outbox.send(everyone)
    with outbox.worker():
        wait_for_sent(1)
    assert postfix.delivered() == sorted(everyone)
    assert outbox.row(row_id).attempts_spent == 1
