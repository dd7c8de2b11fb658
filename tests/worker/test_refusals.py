"""When the fault lies with one mail or one recipient."""

import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from courriel import Attachment
from tests.support.relay import DROP, HANG, RecordingRelay
from tests.support.waiting import wait_until

both_kinds_of_relay = pytest.mark.parametrize(
    "relay", [{"pipelining": True}, {"pipelining": False}], indirect=True, ids=str
)


@both_kinds_of_relay
def test_each_recipient_has_a_fate_of_its_own(outbox, relay):
    replies = {"b@example.com": ["450 4.2.0 Later"], "c@example.com": ["550 5.1.1 Unknown"]}
    relay.on_rcpt = lambda address: (replies.get(address) or [None]).pop()
    row_id = outbox.send(["a@example.com", "b@example.com"], bcc="c@example.com")
    outbox.drain(retry_delays="0s")
    assert [mail.recipients for mail in relay.received] == [["a@example.com"], ["b@example.com"]]
    assert relay.received[0].data == relay.received[1].data
    assert relay.tries["c@example.com"] == 1
    row = outbox.row(row_id)
    assert (row.state, row.last_error) == ("sent", "550 5.1.1 Unknown")
    assert list(outbox.fates(row_id).values()) == ["accepted", "accepted", "refused"]
    assert outbox.attempts(row_id) == ["retrying", "sent"]


@both_kinds_of_relay
@pytest.mark.usefixtures("no_tarpit")
def test_replies_are_matched_to_their_own_mail(outbox, relay):
    def number(address):
        return int(address.removeprefix("user").partition("@")[0])

    relay.on_rcpt = lambda address: number(address) % 5 == 1 and f"550 5.1.1 {address}"
    relay.on_body = lambda mail: number(mail.recipients[0]) % 5 in (2, 3) and "554 5.6.0 Content"
    addresses = outbox.send_many(60)
    outbox.drain(smtp_connections=2)
    rows = outbox.query("SELECT state, last_error FROM courriel.outbox ORDER BY id")
    for address, row in zip(addresses, rows, strict=True):
        error = [None, f"550 5.1.1 {address}", *["554 5.6.0 Content"] * 2, None][
            number(address) % 5
        ]
        assert row == ("failed" if error else "sent", error)
    assert all(mail.message["To"] == mail.recipients[0] for mail in relay.received)
    assert len(relay.received) == 24
    assert relay.connections <= 2


def test_passing_errors_follow_the_schedule_then_fail(outbox, relay):
    relay.on_body = lambda mail: "451 4.3.0 Oops"
    row_id = outbox.send()
    for minutes in (1, 5, 25, 120):
        outbox.drain()
        ((wait,),) = outbox.query(
            "SELECT due_at - (SELECT max(finished_at) FROM courriel.attempts) FROM courriel.outbox"
        )
        assert timedelta(minutes=minutes) < wait <= timedelta(minutes=minutes * 1.1)
        outbox.conn.execute("UPDATE courriel.outbox SET due_at = now()")
    outbox.drain()
    assert outbox.attempts(row_id) == ["retrying"] * 4 + ["failed"]
    assert outbox.row(row_id).cause == "451 4.3.0"


def test_mails_go_on_while_the_relay_hangs_on_one(outbox, relay):
    relay.on_body = lambda mail: mail.recipients == ["hang@example.com"] and HANG
    outbox.send_many(20, "before")
    outbox.send("hang@example.com")
    outbox.send_many(20, "after")
    with outbox.worker(smtp_connections=2):
        outbox.wait_for(sent=40, sending=1)
        relay.release()
        outbox.wait_for(sent=41)
    assert len(relay.received) == outbox.attempts_spent() == 41


@pytest.mark.parametrize("fault", [HANG, DROP])
def test_mail_with_no_answer_is_retried_as_the_same_message(outbox, relay, fault):
    faults = [fault]
    relay.after_body = lambda mail: faults and faults.pop()
    row_id = outbox.send()
    outbox.drain(smtp_timeout="300ms", retry_delays="0s")
    assert outbox.attempts(row_id) == ["retrying", "sent"]
    assert relay.received[0].data == relay.received[1].data


def test_reply_to_the_body_gets_ten_times_the_time_out(outbox, relay):
    relay.after_body = lambda mail: asyncio.sleep(2.5)
    row_id = outbox.send()
    outbox.drain(smtp_timeout="1s", retry_delays="0s")
    assert (outbox.attempts(row_id), len(relay.received)) == (["sent"], 1)


def test_unknown_users_fail_whatever_else_the_reply_says(outbox, relay, caplog):
    relay.on_rcpt = lambda address: "550 5.1.1 User unknown. Please verify the address"
    outbox.send_many(4)
    outbox.drain()
    assert (outbox.states(), "paused" in caplog.text) == ({"failed": 4}, False)


@both_kinds_of_relay
@pytest.mark.parametrize("place", [0, 10, 20])
@pytest.mark.parametrize("unknown", ["550 5.1.1 Unknown", "450 4.1.1 Unverified"])
def test_valid_recipient_outlasts_too_many_errors(outbox, relay, place, unknown):
    errors = Counter()

    def on_rcpt(address):
        errors[relay.connections] += address != "zoe@example.com"
        if errors[relay.connections] > 7:
            return "421 4.7.0 too many errors"
        return address != "zoe@example.com" and unknown

    relay.on_rcpt = on_rcpt
    everyone = [f"gone{number}@example.com" for number in range(20)]
    everyone.insert(place, "zoe@example.com")
    row_id = outbox.send(everyone)
    outbox.drain()
    assert (relay.recipients, outbox.attempts_spent()) == (["zoe@example.com"], 1)
    fate = "refused" if unknown[0] == "5" else "deferred"
    assert Counter(outbox.fates(row_id).values()) == {"accepted": 1, fate: 20}


@both_kinds_of_relay
@pytest.mark.parametrize("reply", ["452 Enough", "552 too many recipients", "451 4.5.3 Too many"])
@pytest.mark.usefixtures("no_tarpit")
def test_recipients_over_the_relays_limit_follow_at_once(outbox, relay, reply):
    taken = []
    relay.on_mail = lambda _: taken.clear()
    relay.on_rcpt = lambda address: reply if len(taken) == 50 else taken.append(address)
    everyone = [f"user{number}@example.com" for number in range(300)]
    row_id = outbox.send(everyone)
    outbox.drain()
    assert (relay.recipients, outbox.attempts(row_id)) == (everyone, ["sent"])
    assert (len(relay.received), relay.connections) == (6, 1)


@pytest.mark.usefixtures("no_tarpit")
def test_relay_that_hangs_up_on_too_many_recipients_is_offered_fewer(outbox, relay):
    offered = []

    def on_rcpt(address):
        offered.append(address)
        return len(offered) > 50 and ("452 Enough" if len(offered) < 70 else "421 too many errors")

    relay.on_mail, relay.on_rcpt = lambda _: offered.clear(), on_rcpt
    everyone = [f"user{number}@example.com" for number in range(300)]
    outbox.send(everyone)
    outbox.drain()
    assert (relay.recipients, outbox.attempts_spent(), relay.connections) == (everyone, 1, 2)


def test_mail_with_no_answer_spends_its_attempt_whatever_a_copy_drew(outbox, relay):
    relay.on_rcpt = lambda address: address == "archive@example.com" and "550 5.7.1 Denied"
    relay.after_body = lambda mail: DROP
    row_id = outbox.send(bcc="archive@example.com")
    outbox.drain(retry_delays="0s")
    assert (outbox.attempts(row_id), len(relay.received)) == (["retrying", "failed"], 2)


def test_mailbox_that_a_reply_names_without_its_domain_is_hidden(outbox, relay):
    relay.on_rcpt = lambda address: "550 Delivery to Mdupont is not allowed"
    row_id = outbox.send("mdupont@example.com")
    outbox.drain()
    row = outbox.row(row_id)
    assert row.last_error == "550 Delivery to [recipient] is not allowed"
    assert row.cause == "550 Delivery to is not allowed"


def test_those_who_have_it_are_spared_when_the_relay_fails_between_two_parts(outbox, relay):
    taken = []
    relay.on_mail = lambda _: "454 Throttled" if relay.received else taken.clear()
    relay.on_rcpt = lambda address: "452 Enough" if len(taken) == 2 else taken.append(address)
    everyone = [f"user{number}@example.com" for number in range(4)]
    outbox.send(everyone)
    with outbox.worker():
        wait_until(outbox.held)
        relay.on_mail = lambda _: taken.clear()
        outbox.wait_for(sent=1)
    assert (relay.recipients, outbox.attempts_spent()) == (everyone, 1)


@pytest.mark.parametrize("code", ["550 5.7.1", "550", "250 2.0.0"])
def test_reply_that_quotes_the_subject_keeps_it_secret(outbox, relay, caplog, code):
    caplog.set_level("INFO")
    relay.on_body = lambda mail: f"{code} Spam: {mail.message['Subject']} (rule 7)"
    row_id = outbox.send(context={"name": "Tournesol 482913"})
    outbox.drain()
    assert outbox.query("SELECT reply FROM courriel.attempts") == [
        (f"{code} Spam: [subject] (rule 7)",)
    ]
    stored = [
        outbox.row(row_id)._replace(body=None),
        *(outbox.query(f"SELECT * FROM courriel.{name}") for name in ("recipients", "evidence")),
    ]
    assert "Tournesol" not in repr(stored) + caplog.text


@pytest.mark.parametrize("relay", [{"data_size_limit": 10_000}], indirect=True)
def test_mail_over_the_relays_size_fails_unsent(outbox, relay):
    large, small = outbox.send(attachments=[Attachment("a.pdf", bytes(20_000))]), outbox.send()
    outbox.drain()
    assert (outbox.row(large).cause, outbox.row(small).state) == ("552 5.3.4", "sent")
    assert relay.received[0].options == [f"SIZE={len(relay.received[0].data)}"]
    assert relay.tries.total() == 1


def test_accented_address_needs_smtputf8(outbox):
    lacking = outbox.send("zoé@example.fr")
    outbox.send("zoe@exämple.fr")
    outbox.drain()
    assert outbox.states() == {"failed": 1, "sent": 1}
    assert "lacks SMTPUTF8" in outbox.row(lacking).last_error
    with RecordingRelay(enable_SMTPUTF8=True) as relay:
        outbox.send("zoé@example.fr")
        outbox.drain(smtp_url=relay.listen().url)
        assert relay.recipients == ["zoé@example.fr"]
        assert "SMTPUTF8" in relay.received[0].options


def test_reply_with_control_bytes_is_recorded(outbox, relay):
    relay.on_rcpt = lambda address: "550-5.1.1 no\0 such\x1b[31m\r\n550 user"
    row_id = outbox.send()
    outbox.drain()
    assert outbox.row(row_id).last_error == "550 5.1.1 no  such [31m user"


def test_login_code_that_expires_while_it_waits_is_not_sent(outbox, relay):
    row_id = outbox.send(expires_in=timedelta(milliseconds=1))
    outbox.drain()
    row = outbox.row(row_id)
    assert (relay.received, row.state, row.cause, row.body) == ([], "failed", "expired", None)


def test_login_code_that_expires_in_mid_conversation_is_not_sent(outbox, relay):
    relay.on_rcpt = lambda address: HANG
    with outbox.worker():
        row_id = outbox.send(expires_in=timedelta(seconds=1))
        wait_until(lambda: outbox.query("SELECT expires_at < now() FROM courriel.outbox")[0][0])
        relay.release()
        outbox.wait_for(failed=1)
    assert (relay.received, outbox.row(row_id).cause) == ([], "expired")
