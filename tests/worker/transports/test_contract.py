"""What every provider's transport must do, against its stand-in."""

import socket
import threading
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from courriel import Settings
from courriel_worker.transports.seam import Parcel, TransportError, Verdict
from tests.support.http_server import Answer
from tests.support.parcels import (
    HTML,
    INVOICE,
    LOGO,
    REFERENCE,
    SUBJECT,
    TEXT,
    built,
    finished,
    reply_to,
    send,
    transact,
)
from tests.support.providers import KEY, TAKE_BYTES, TAKE_FIELDS, first_transport
from tests.support.relay import DROP
from tests.support.waiting import wait_until


def verdicts(replies):
    return {reply.verdict for reply in replies.values()}


def test_mail_arrives_whole(provider):
    images = [] if provider.name == "brevo" else [LOGO]
    parcel = built(
        ['"Roy, Zoe" <zoe@example.com>', "Éli <eli@example.org>"],
        cc="cc@example.com",
        bcc="archive@example.com",
        reply_to="Aide <help@example.com>",
        images=images,
        attachments=[INVOICE],
        headers={"List-Unsubscribe": f"<https://example.com/{'x' * 200}>", "X-Note": "a b " * 30},
    )
    replies = send(provider.url, parcel)

    [mail] = provider.received
    assert {(each.verdict, each.provider_id) for each in replies.values()} == {
        (Verdict.ACCEPTED, mail.id)
    }
    assert (mail.recipients, mail.reference) == (list(parcel.recipients), REFERENCE)
    assert (mail.subject, mail.text, mail.html) == (SUBJECT, TEXT, HTML)
    assert mail.sender == ("Café Brume", "shop@example.com")
    assert mail.reply_to == [("Aide", "help@example.com")]
    assert mail.files == [
        *((each.filename, each.data, each.content_id) for each in images),
        (INVOICE.filename, INVOICE.data, None),
    ]
    assert mail.headers["list-unsubscribe"] == f"<https://example.com/{'x' * 200}>"
    assert mail.headers["x-note"] == ("a b " * 30).strip()
    assert mail.headers["message-id"].encode() in parcel.data
    if provider.name in TAKE_BYTES:
        assert mail.data == parcel.data
    else:
        assert mail.to == [("Roy, Zoe", "zoe@example.com"), ("Éli", "eli@example.org")]
        assert (mail.cc, mail.bcc) == ([("", "cc@example.com")], [("", "archive@example.com")])


@pytest.mark.parametrize(
    "envelope",
    [
        ["me@staging.example"],
        ["b@example.com"],
        ["cc@example.com", "hidden@example.com"],
        ["hidden@example.com", "secret@example.com"],
    ],
    ids=["redirected", "one of to", "cc and bcc", "only bcc"],
)
def test_only_the_envelope_is_mailed_and_bcc_stays_hidden(provider, envelope):
    parcel = built(["a@example.com", "B@example.com"], cc="cc@example.com").only_for(envelope)
    assert verdicts(send(provider.url, parcel)) == {Verdict.ACCEPTED}
    assert provider.recipients == envelope
    if provider.name in TAKE_FIELDS:
        for mail in provider.received:
            shown = {address for _, address in (*mail.to, *mail.cc)}
            assert len(mail.recipients) == 1 or not shown & {"hidden@example.com"}


def test_name_cannot_add_a_recipient(provider):
    send(provider.url, built(r'"x\" <other@example.org>, \"y" <zoe@example.com>'))
    assert provider.recipients == ["zoe@example.com"]
    if provider.name in ("postmark", "resend"):  # they parse a text
        assert b"other@" not in provider.requests[0][3]


def test_recipients_over_the_limit_follow_in_another_request(provider):
    copies = [f"u{number}@example.com" for number in range(provider.api.most_recipients)]
    replies = send(provider.url, built().only_for(["zoe@example.com", *copies]))
    assert verdicts(replies) == {Verdict.ACCEPTED}
    assert [len(mail.recipients) for mail in provider.received] == [len(copies), 1]
    assert len({reply.provider_id for reply in replies.values()}) == 2


def test_mail_over_the_size_limit_fails_unsent(provider):
    reply = reply_to(provider.url, Parcel("a@example.com", ("b@example.com",), bytes(2**26), "1"))
    assert (reply.verdict, reply.permanent, provider.requests) == (Verdict.MAILS_FAULT, True, [])
    assert f"{provider.name} cannot carry a mail of 67,108,864 bytes" in reply.text


def test_text_only_mail_in_another_charset(provider):
    reply_to(provider.url, finished(charset="iso-8859-15", cte="8bit"))
    assert (provider.received[0].text, provider.received[0].html or None) == (TEXT, None)


def test_each_error_gets_the_verdict_that_it_would_over_smtp(provider):
    api, page = provider.api, b"<html><h1>Oops</h1></html>"
    for answer, verdict, is_permanent in [
        (api.bad_key, Verdict.TRANSPORTS_FAULT, None),
        (api.spent_quota, Verdict.TRANSPORTS_FAULT, None),
        (Answer(429), Verdict.TRANSPORTS_FAULT, None),
        (Answer(503, page), Verdict.TRANSPORTS_FAULT, None),
        (Answer(301, b"", {"Location": "/elsewhere"}), Verdict.TRANSPORTS_FAULT, None),
        (api.bad_recipient, Verdict.MAILS_FAULT, True),
        (Answer(413, page), Verdict.MAILS_FAULT, True),
        (api.unverified_sender, Verdict.IN_DOUBT, True),
        (Answer(400, {"errors": [7], "message": {"a": None}}), Verdict.IN_DOUBT, True),
        (Answer(400, b"[" * 100_000 + b"\0\xff"), Verdict.IN_DOUBT, True),
        (Answer(500, page), Verdict.IN_DOUBT, False),
        (Answer(502, bytes(3_000_000)), Verdict.IN_DOUBT, False),
        (Answer(504, page), Verdict.UNANSWERED, None),
        (Answer(200, page), Verdict.UNANSWERED, None),
        (DROP, Verdict.UNANSWERED, None),
    ]:
        provider.on_mail = lambda _, answer=answer: answer
        reply = reply_to(provider.url)
        assert reply.verdict is verdict, reply
        assert is_permanent in (None, reply.permanent), reply
        assert reply.text.isprintable()
        assert 0 < len(reply.cause) <= 80


def test_retry_after_is_read_in_both_forms(provider):
    for value, seconds in [("7", 7), (formatdate(time.time() + 90), 90), ("soon", 0), ("-1", 0)]:
        provider.on_mail = lambda _, value=value: Answer(429, {}, {"Retry-After": value})
        assert reply_to(provider.url).retry_after == pytest.approx(seconds, abs=seconds / 3)


def test_key_that_the_provider_quotes_is_hidden(provider):
    def quote_the_request(method, path):
        quoted = f"{KEY}/+ {provider.requests[-1][2].get('Authorization', '').split(' ')[-1]}"
        return Answer(403, f"Bad key {quoted}".encode())

    provider.on_request = quote_the_request
    transport = first_transport(Settings(provider_url=provider.url))
    with pytest.raises(TransportError) as caught:
        transport.check(None)
    for text in (str(caught.value), str(reply_to(provider.url))):
        assert "[secret]" in text
        assert KEY not in text
        assert "YXBp" not in text  # Mailgun's, in base64


def test_connection_is_kept_and_one_that_was_dropped_costs_nothing(provider):
    connection = first_transport(Settings(provider_url=provider.url)).connect()
    for _ in range(3):
        assert verdicts(transact(connection, built())) == {Verdict.ACCEPTED}
    assert len(provider.sockets) == 1
    provider.hang_up()
    wait_until(lambda: connection.offer(built()))
    assert (connection.is_open, len(provider.received)) == (False, 3)


def test_silence_may_be_an_acceptance_and_a_closed_port_is_not(provider):
    released = threading.Event()
    provider.on_mail = lambda _: released.wait() and DROP
    assert reply_to(provider.url, smtp_timeout="50ms").verdict is Verdict.UNANSWERED
    released.set()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = provider.url.replace(f":{provider.port}", f":{unused.getsockname()[1]}")
        with pytest.raises(TransportError, match=r"cannot reach http://127.0.0.1:\d+: .*refused"):
            reply_to(url)


def test_check_tells_a_good_key_from_a_bad_one_and_sends_nothing(provider):
    assert first_transport(Settings(provider_url=provider.url)).check("shop@example.com") is None
    wrong = first_transport(Settings(provider_url=provider.url.replace("Secret", "Mistaken")))
    with pytest.raises(TransportError, match=rf"{provider.name} answers 40[13].* in provider_url"):
        wrong.check("shop@example.com")
    assert provider.received == []


@pytest.mark.parametrize("provider", ["brevo", "resend"], indirect=True)
def test_repeat_after_a_lost_answer_is_not_mailed_twice(provider):
    parcel = built()
    provider.after_mail = lambda _: DROP
    assert reply_to(provider.url, parcel).verdict is Verdict.UNANSWERED
    provider.after_mail = lambda _: None
    if provider.name == "brevo":  # its answer does not say what became of the first request
        assert reply_to(provider.url, parcel).verdict is Verdict.IN_DOUBT
    assert reply_to(provider.url, replace(parcel, may_be_a_repeat=True)).verdict is Verdict.ACCEPTED
    assert len(provider.received) == 1

    reply_to(provider.url, parcel.only_for(["other@example.com"]))
    reply_to(provider.url, built())  # as a resend is: the same row, with a new Message-ID
    assert len(provider.received) == 3
