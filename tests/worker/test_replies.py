"""What each reply says by itself."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.message.headers import text_field
from courriel_worker.masking import subject_of, without_subject
from courriel_worker.transports.seam import Verdict
from courriel_worker.transports.smtp.replies import NO_REPLY, Answer, as_text, interpret

TABLE = """
ACCEPTED         MAIL 250 OK
ACCEPTED         RCPT 251 User not local; will forward
ACCEPTED         DATA 354 Go on
ACCEPTED         body 250 2.0.0 Queued, sending quota far away
TRANSPORTS_FAULT MAIL 421 4.7.0 Try again later
TRANSPORTS_FAULT body 421 4.4.2 Message submission rate for this client has exceeded the limit
TRANSPORTS_FAULT body 432 4.3.2 Concurrent connections limit exceeded
TRANSPORTS_FAULT body 454 Throttling failure: Maximum sending rate exceeded
TRANSPORTS_FAULT DATA 550 5.4.5 Daily user sending limit exceeded
TRANSPORTS_FAULT body 554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException
TRANSPORTS_FAULT body 550 You have reached your daily email sending quota
MAILS_FAULT      RCPT 452 4.2.2 Mailbox full
MAILS_FAULT      RCPT 550 No such user
MAILS_FAULT      RCPT 550 Mailbox is over quota
MAILS_FAULT      RCPT 550 5.1.1 User unknown. Please verify the address
MAILS_FAULT      RCPT 550 5.1.1 <sender@example.com>: Recipient address rejected: User unknown
MAILS_FAULT      RCPT 552 5.2.2 Mailbox over quota
MAILS_FAULT      RCPT 501 5.1.3 Bad recipient address syntax
MAILS_FAULT      MAIL 552 5.3.4 Message size exceeds fixed limit
MAILS_FAULT      body 552 Message too large
MAILS_FAULT      body 554 5.6.0 Invalid content
IN_DOUBT         DATA 250 OK
IN_DOUBT         RCPT 454 4.7.1 <zoe@example.com>: Relay access denied
IN_DOUBT         RCPT 451 4.7.1 Sending rate to bad.example exceeded
IN_DOUBT         body 554 5.7.1 Daily sending limit reached for tenant@example.com
IN_DOUBT         RCPT 421 4.7.0 Try again later
IN_DOUBT         MAIL 451 4.3.0 Temporary lookup failure
IN_DOUBT         RCPT 450 4.2.0 Greylisted
IN_DOUBT         RCPT 451 4.7.1 Rate limit for this destination
IN_DOUBT         RCPT 450 4.7.1 Daily quota for this domain is spent
IN_DOUBT         RCPT 450 4.7.1 too many recipients from HOST
IN_DOUBT         RCPT 550 Administrative prohibition
IN_DOUBT         RCPT 550 SMTP AUTH is required
IN_DOUBT         RCPT 550 5.1.0 <shop@example.com>: Sender address rejected: User unknown
IN_DOUBT         RCPT 553 sorry, that domain is not in my list of allowed rcpthosts (#5.7.1)
IN_DOUBT         MAIL 530 5.7.0 Authentication required
IN_DOUBT         body 554 5.2.2 mailbox full; STOREDRV.Submission.Exception
IN_DOUBT         body 554 5.2.0 SendAsDenied; a@example.com not allowed to send as b@example.com
IN_DOUBT         body 554 Message rejected: Email address is not verified
"""


def reply_to(line, stage="RCPT"):
    code, text = line.split(maxsplit=1)
    return interpret(Answer(stage, int(code), text))


@pytest.mark.parametrize("line", TABLE.strip().splitlines())
def test_reply_is_read(line):
    verdict, stage, rest = line.split(maxsplit=2)
    assert reply_to(rest, stage).verdict is Verdict[verdict]


def test_silence_counts_as_an_attempt_only_once_the_relay_may_have_the_mail():
    verdicts = [interpret(Answer(at, NO_REPLY, "")).verdict for at in ("MAIL", "RCPT", "body")]
    assert verdicts == [Verdict.TRANSPORTS_FAULT, Verdict.IN_DOUBT, Verdict.UNANSWERED]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("550 5.1.1 <zoe@example.com>: unknown", "550 5.1.1"),
        ("550 No such user <zoe@example.com> id=4Xy12", "550 No such user"),
        ("550 zoe@example.com: Mailbox is over quota.", "550 Mailbox is over quota"),
        ("554 5.0.0 Blocked at 10.1.2.3 by mx.example.com", "554 5.0.0 Blocked at by"),
    ],
)
def test_cause_tells_refusals_apart_and_names_no_one(line, cause):
    assert reply_to(line).cause == cause


@given(st.sampled_from(["MAIL", "RCPT", "DATA", "body"]), st.integers(400, 599), st.binary())
def test_any_error_is_printable_and_only_a_5xx_is_permanent(stage, code, data):
    reply = interpret(Answer(stage, code, as_text(data)))
    assert (reply.text.isprintable(), reply.cause.isascii()) == (True, True)
    assert reply.permanent == (code >= 500)
    assert reply.verdict not in (Verdict.ACCEPTED, Verdict.UNTRIED)


@given(
    words=st.lists(st.sampled_from(["Votre", "clé", "réinitialisée", "код", "(Acme)", "验证码"])),
    position=st.integers(0, 20),
    quote=st.sampled_from(["whole", "upper", "as sent", "mangled", "cut"]),
)
def test_no_way_of_quoting_a_subject_keeps_its_code(words, position, quote):
    subject = " ".join([*words[:position], "482913", *words[position:]])
    field = text_field("Subject", subject)
    assert subject_of(f"To: a\r\n{field}X: y\r\n\r\nSubject: no".encode()) == subject
    quoted = {
        "whole": subject,
        "upper": subject.upper(),
        "as sent": " ".join(field.split()[1:]),
        "mangled": subject.encode("ascii", "replace").decode(),
        "cut": subject[: subject.index("482913") + 6],
    }[quote]
    hidden = without_subject(f"550 5.7.1 Spam: {quoted} was refused", subject)
    assert hidden.startswith("550 5.7.1 Spam: ")
    assert hidden.endswith(" was refused")
    assert "[subject]" in hidden
    assert "482913" not in hidden
    assert "=?" not in hidden


@pytest.mark.parametrize(
    ("subject", "quote"),
    [
        ("Ваш код 123-456", "??? ??? 123-456"),
        ("Your HIV test results", "'HIV test'"),
        ("a" + " " * 12 + "b", "a b"),
    ],
)
def test_short_quote_is_hidden_too(subject, quote):
    hidden = without_subject(f"550 Spam:{' ' * 12}{quote}", subject)
    assert hidden.split()[-1] == "[subject]"


def test_reply_that_shares_a_word_with_the_subject_by_chance_is_left_whole():
    reply = "554 Message rejected: no such user"
    assert without_subject(reply, "Message from a new user") == reply
    assert without_subject(reply, "Us") == reply


def test_subject_in_an_unknown_charset_is_kept_as_written():
    assert subject_of(b"To: a\r\nSubject: =?klingon?q?Hi?=\r\n\r\n") == "=?klingon?q?Hi?="


def test_subject_is_hidden_after_letters_that_grow_when_lowered():
    assert without_subject("550 İİİİ 482913 no", "Code 482913").endswith(" [subject] no")
