"""A worker on a provider's API, with and without a fallback."""

import itertools
import threading
import time

import pytest

from courriel import Attachment
from tests.support.http_server import Answer
from tests.support.parcels import finished, sign
from tests.support.providers import KEY, StandIn
from tests.support.relay import DROP
from tests.support.waiting import wait_until

pytestmark = pytest.mark.usefixtures("brisk")


@pytest.fixture
def first():
    with StandIn("postmark") as stand_in:
        yield stand_in


@pytest.fixture
def both(first, relay):
    return {"smtp_url": None, "provider_url": first.url, "fallback_url": relay.url}


def send_to_many_domains(outbox, count):
    with outbox.conn.transaction():
        return [outbox.send(f"zoe@d{number}.example.com") for number in range(count)]


@pytest.mark.parametrize(
    ("answer", "most_paying"),
    [(Answer(503), 0), (Answer(401, f"Bad {KEY}".encode()), 0), (Answer(422), 3)],
    ids=["down", "bad key", "in doubt"],
)
def test_fallback_takes_over_and_hands_back(
    outbox, first, relay, both, caplog, answer, most_paying
):
    first.on_mail = lambda _: answer
    send_to_many_domains(outbox, 30)
    with outbox.worker(**both) as worker:
        wait_until(lambda: outbox.states().keys() <= {"sent", "failed"})
        assert outbox.states().get("failed", 0) <= most_paying
        assert len(relay.received) == outbox.states()["sent"] == len(set(relay.recipients))
        wait_until(lambda: "Mail leaves through fallback_url: postmark" in caplog.text)
        assert worker.status(counts=False).healthy

        first.on_mail = lambda _: None
        wait_until(lambda: outbox.send() and first.received)
        wait_until(lambda: outbox.states().keys() <= {"sent", "failed"})
        so_far = len(relay.received)
        later = outbox.send_many(10, "later")
        wait_until(lambda: set(later) <= set(first.recipients))
    assert len(relay.received) == so_far
    assert outbox.attempts_spent() == sum(outbox.states().values())
    assert KEY not in caplog.text


def test_server_errors_fail_over_even_if_all_mail_is_for_one_domain(outbox, first, relay, both):
    first.on_mail = lambda _: Answer(501)
    outbox.send_many(20)
    outbox.drain(**both)
    assert len(relay.received) >= 17


def test_drain_waits_for_the_mail_that_met_the_outage(outbox, first, relay, both):
    first.on_mail = lambda _: Answer(503)
    outbox.send_many(3)
    outbox.drain(**both, smtp_connections=1)
    assert outbox.states() == {"sent": 3}


def test_last_mail_of_a_burst_fails_over_while_other_connections_idle(outbox, first, relay, both):
    asked = itertools.count()
    first.on_mail = lambda _: next(asked) >= 19 and Answer(503)
    outbox.send_many(20)
    outbox.drain(**both)
    assert (outbox.states(), len(relay.received)) == ({"sent": 20}, 1)


def test_one_refused_domain_is_no_reason_to_fail_over(outbox, first, relay, both):
    first.on_mail = lambda _: Answer(422, {"ErrorCode": 412, "Message": "Not to that domain"})
    outbox.send_many(12)
    with outbox.worker(**both):
        wait_until(lambda: len(first.requests) > 20)
    assert relay.connections == 0


def test_retries_that_fall_due_together_are_no_reason_to_fail_over(outbox, first, relay, both):
    first.on_mail = lambda mail: mail.recipients[0].startswith("zoe") and Answer(408)
    for number in range(6):
        outbox.send(f"zoe@d{number}.example.com")
        outbox.send("good@example.com")
    with outbox.worker(**both, smtp_connections=1):
        outbox.wait_for(sent=6, retrying=6)
        outbox.conn.execute("UPDATE courriel.outbox SET due_at = now()")
        wait_until(lambda: len(first.requests) >= 18 or relay.connections)
    assert relay.connections == 0


@pytest.mark.parametrize("answer", [DROP, Answer(500), Answer(502)], ids=["dropped", "500", "502"])
def test_mail_that_may_have_been_accepted_waits_for_its_retry(outbox, first, relay, both, answer):
    first.after_mail = lambda _: answer
    outbox.send_many(20)
    outbox.drain(**both, smtp_connections=1)
    assert sorted(first.recipients + relay.recipients) == sorted(
        {*first.recipients, *relay.recipients}
    )
    assert outbox.states() == {"retrying": len(first.received), "sent": len(relay.received)}
    assert len(relay.received) >= 10


def test_mail_that_only_the_fallback_cannot_carry_waits_for_the_first(outbox, relay):
    relay.on_connect = lambda: "421 Down"
    waiting = outbox.send(attachments=[Attachment("empty.pdf", b"")])
    outbox.send()
    with StandIn("sendgrid") as fallback, outbox.worker(fallback_url=fallback.url):
        wait_until(lambda: fallback.received and outbox.held())
        assert "sendgrid cannot carry an empty attachment" in outbox.row(waiting).last_error
        relay.on_connect = lambda: None
        outbox.wait_for(sent=2)
    assert (len(relay.received), outbox.attempts_spent()) == (1, 2)


def test_worker_is_paused_only_when_both_are(outbox, first, relay, both, caplog):
    first.on_mail, relay.on_connect = lambda _: Answer(503), lambda: "421 Down"
    outbox.send_many(5)
    with outbox.worker(**both):
        wait_until(lambda: "; and the fallback: cannot use the relay" in caplog.text)
        relay.on_connect = lambda: None
        outbox.wait_for(sent=5)
    assert outbox.attempts_spent() == 5


def test_retry_after_is_honoured_and_costs_no_attempt(outbox, first):
    asked_at = []

    def throttle(mail):
        asked_at.append(time.monotonic())
        return len(asked_at) in (2, 3) and Answer(429, {}, {"Retry-After": "0.6"})

    first.on_mail = throttle
    outbox.send_many(2)
    outbox.drain(smtp_url=None, provider_url=first.url, smtp_connections=1)
    assert (outbox.states(), outbox.attempts_spent()) == ({"sent": 2}, 2)
    assert min(asked_at[2] - asked_at[1], asked_at[3] - asked_at[2]) >= 0.6


def test_rate_of_ses_counts_recipients(outbox):
    asked_at = []
    with StandIn("ses") as ses:
        ses.on_mail = lambda _: asked_at.append(time.monotonic())
        for _ in range(3):
            outbox.send([f"u{number}@example.com" for number in range(20)])
        outbox.drain(smtp_url=None, provider_url=ses.url, max_send_rate=100)
    assert asked_at[-1] - asked_at[0] >= 0.3


def test_slow_answer_or_unfit_mail_holds_up_no_other(outbox, first):
    released = threading.Event()
    first.on_mail = lambda mail: mail.recipients == ["user20@example.com"] and not released.wait()
    outbox.send_many(40)
    unfit = outbox.mailer.enqueue_message(outbox.conn, finished(sign).data).id
    outbox.send_many(10, "later")
    with outbox.worker(smtp_url=None, provider_url=first.url, smtp_connections=2):
        outbox.wait_for(sent=49, sending=1, failed=1)
        released.set()
        outbox.wait_for(sent=50, failed=1)
    assert len(first.received) == len(set(first.recipients)) == 50
    assert "postmark cannot carry a signed or encrypted mail" in outbox.row(unfit).last_error


def test_retry_after_a_lost_answer_is_known_by_its_idempotency_key(outbox):
    row_id = outbox.send()
    with StandIn("brevo") as brevo:
        brevo.after_mail = lambda _: DROP
        outbox.drain(smtp_url=None, provider_url=brevo.url, retry_delays="0s")
    assert (outbox.attempts(row_id), len(brevo.received)) == (["retrying", "sent"], 1)
