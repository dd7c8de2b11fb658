"""What each reply means."""

import pytest
from courriel_worker.smtp.relay import as_text
from courriel_worker.smtp.replies import NO_REPLY, Reply, Verdict, classify
from hypothesis import given
from hypothesis import strategies as st

TABLE = """
ACCEPTED MAIL 250 OK
ACCEPTED RCPT 251 User not local; will forward
ACCEPTED DATA 354 Go on
ACCEPTED body 250 2.0.0 Queued, rate limit far away
RELAY    DATA 250 OK
RELAY    RCPT 421 4.7.0 Try again later
RELAY    body 421 4.4.2 Message submission rate for this client has exceeded the limit
RELAY    body 432 4.3.2 Concurrent connections limit exceeded
RELAY    body 454 Throttling failure: Maximum sending rate exceeded
RELAY    MAIL 451 4.3.0 Temporary lookup failure
RELAY    MAIL 452 4.3.1 Insufficient system storage
RELAY    body 450 4.7.1 Too many messages, slow down
RELAY    DATA 550 5.4.5 Daily user sending limit exceeded
RELAY    body 554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException
RELAY    body 550 You have reached your daily email sending quota
RELAY    MAIL 503 5.5.1 Nested MAIL command
RELAY    RCPT 452 4.3.1 Insufficient system storage
RELAY    RCPT 450 4.1.8 <shop@example.com>: Sender address rejected: Domain not found
DEFERRED RCPT 450 4.2.0 Greylisted
DEFERRED RCPT 450 4.2.1 The user is over a receiving rate limit
DEFERRED RCPT 452 4.2.2 Mailbox full
DEFERRED RCPT 452 4.5.3 Too many recipients
DEFERRED RCPT 552 5.5.3 Too many recipients
DEFERRED body 451 4.3.0 Queue file write error
REFUSED  RCPT 550 No such user
REFUSED  RCPT 550 5.1.1 <sender@example.com>: Recipient address rejected: User unknown
REFUSED  RCPT 550 5.1.1 <throttle@example.com>: User unknown in relay recipient table
REFUSED  RCPT 552 5.2.2 Mailbox over quota
REFUSED  RCPT 501 5.1.3 Bad recipient address syntax
REFUSED  MAIL 552 5.3.4 Message size exceeds fixed limit
REFUSED  body 554 5.6.0 Invalid content
DOUBTFUL MAIL 530 5.7.0 Authentication required
DOUBTFUL MAIL 553 Not yours
DOUBTFUL body 554 5.2.252 SendAsDenied; a@example.com not allowed to send as b@example.com
DOUBTFUL RCPT 553 sorry, that domain is not in my list of allowed rcpthosts (#5.7.1)
DOUBTFUL RCPT 554 5.7.1 <zoe@example.com>: Relay access denied
DOUBTFUL RCPT 550 relay not permitted
DOUBTFUL RCPT 550 5.1.0 <shop@example.com>: Sender address rejected
DOUBTFUL body 554 Message rejected: Email address is not verified
DOUBTFUL body 550 The from address does not match a verified Sender Identity
DOUBTFUL body 554 Transaction failed
"""


@pytest.mark.parametrize("line", TABLE.strip().splitlines())
def test_reply_is_classified(line):
    verdict, stage, code, text = line.split(maxsplit=3)
    assert classify(Reply(stage, int(code), text)) is Verdict[verdict]


def test_silence_spends_an_attempt_only_once_the_relay_may_have_the_mail():
    assert classify(Reply("DATA", NO_REPLY, "timed out")) is Verdict.RELAY
    assert classify(Reply("body", NO_REPLY, "timed out")) is Verdict.DEFERRED


@given(st.sampled_from(["MAIL", "RCPT", "DATA", "body"]), st.integers(400, 599), st.binary())
def test_any_error_is_storable_and_a_passing_one_never_fails_a_mail(stage, code, data):
    reply = Reply(stage, code, as_text(data))
    assert str(reply).isprintable()
    allowed = {Verdict.RELAY, Verdict.DEFERRED}
    if code >= 500:
        allowed |= {Verdict.REFUSED, Verdict.DOUBTFUL}
    assert classify(reply) in allowed
