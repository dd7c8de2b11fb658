"""Authenticating and reading webhooks, which needs no database."""

import json
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib import import_module
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel.errors import SettingsError
from courriel_worker.events import WebhookError
from courriel_worker.events.receiving import MAX_BODY_BYTES, check_secrets, read_webhook
from courriel_worker.events.report import EventType
from courriel_worker.suppressions.bounces import rules_out_a_dead_address, shows_a_dead_address
from tests.support.webhooks import (
    PAYLOADS,
    SECRETS,
    TOPIC,
    Told,
    serving_sns,
    signed,
    sns_message,
    webhook,
)

AT = datetime(2030, 1, 31, 9, 30, tzinfo=UTC)
BOUNCE = Told("bounced", "42-" + "ab" * 16, at=AT, id="0123456789ab")
NOT_REPORTED = {("resend", "unsubscribed"), ("dsn", "dropped")}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def sns():
    with serving_sns() as server:
        yield server


@pytest.fixture
def read(sns):
    return lambda provider, request: read_webhook(sns.secrets, provider, *request)


def refusal(read, provider, request):
    with pytest.raises(WebhookError) as raised:
        read(provider, request)
    return raised.value.status


@pytest.mark.parametrize("provider", PAYLOADS)
def test_each_kind_of_event_is_read_with_its_recipient_time_and_reference(read, provider):
    for kind in EventType:
        if (provider, kind) not in NOT_REPORTED:
            [report] = read(provider, webhook(provider, replace(BOUNCE, type=kind.value)))
            assert (report.type, report.at, report.may_suppress) == (kind, AT, True)
            assert BOUNCE.to in report.recipient
            assert BOUNCE.reference in report.clues.reference


@pytest.mark.parametrize("provider", PAYLOADS)
def test_a_block_on_the_sender_is_soft_whatever_the_provider_calls_it(read, provider):
    told = replace(BOUNCE, reply="550 5.7.1 Your IP is not welcome")
    assert [each.type for each in read(provider, webhook(provider, told))] == ["soft_bounced"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("", "bounced"),
        ("The provider sent a hard bounce message. This can harm you as a sender.", "bounced"),
        ("The recipient's inbox was full.", "soft_bounced"),
        ("Resend has suppressed sending to this address.", "dropped"),
    ],
)
def test_a_bounce_that_resend_gives_no_type_is_judged_by_its_words(read, message, expected):
    payload = PAYLOADS["resend"](BOUNCE)
    payload["data"]["bounce"] = {"message": message}
    assert [each.type for each in read("resend", signed("resend", payload))] == [expected]


@pytest.mark.parametrize(
    ("reply", "is_dead", "is_ruled_out"),
    [
        ("5.1.1 550 The email account that you tried to reach does not exist", True, False),
        ("5.1.1 550 <spam.quota@example.com>: Recipient address rejected", True, False),
        ("5.1.1 host mx.example.com[5.7.1.25] said: 550 no", True, False),
        ("5.0.0 554 dd This user doesn't have a yahoo.com account", True, False),
        ("5.5.0 550 Requested action not taken: mailbox unavailable", True, False),
        ("5.4.1 550 5.4.1 Recipient address rejected: Access denied", True, False),
        ("5.4.4 Host or domain name not found. Name service error", True, False),
        ("4.4.3 Host or domain name not found, try again", False, False),
        ("5.0.0 550 Rejected", False, False),
        ("5.0.0 554 5.7.1 Relay access denied", False, True),
        ("5.1.3 553 http://www.spamhaus.org/query/bl", False, True),
        ("5.1.0 550 <shop@example.com>: Sender address rejected: User unknown", False, True),
        ("5.2.1 550 The user is receiving mail at a rate that prevents delivery", False, True),
        ("5.2.2 552 no room", False, True),
    ],
)
def test_what_a_reply_says_of_its_address(reply, is_dead, is_ruled_out):
    assert (shows_a_dead_address(reply), rules_out_a_dead_address(reply)) == (is_dead, is_ruled_out)


@pytest.mark.parametrize("provider", PAYLOADS)
def test_what_is_unsigned_oversized_or_malformed_is_refused(read, provider):
    headers, body = webhook(provider, BOUNCE)
    unsigned = json.dumps({"event-data": PAYLOADS["mailgun"](BOUNCE)}).encode()
    assert refusal(read, provider, ({}, body if headers else unsigned)) == 401
    assert refusal(lambda *_: read_webhook({}, provider, headers, body), provider, None) == 401
    assert refusal(read, provider, (headers, body + b" " * MAX_BODY_BYTES)) == 413
    for nonsense in (b"", b"\xff{", b"3", b"[[]]", b"[" * 100_000):
        assert refusal(read, provider, signed(provider, nonsense)) == 400


@pytest.mark.parametrize("provider", ["ses", "mailgun", "sendgrid", "resend"])
def test_a_signature_from_long_ago_or_from_the_future_is_refused(read, provider):
    for age in (26 * 3600, -3600):
        assert refusal(read, provider, signed(provider, PAYLOADS[provider](BOUNCE), age)) == 401


@pytest.mark.parametrize("provider", PAYLOADS)
def test_another_secret_or_a_changed_body_is_refused(read, provider):
    headers, body = webhook(provider, BOUNCE)
    if provider in ("ses", "sendgrid", "resend"):
        assert refusal(read, provider, (headers, body.replace(b"zoe@", b"eve@"))) == 401
    else:
        with pytest.raises(WebhookError, match="is wrong"):
            read_webhook({provider: SECRETS[provider] + "x"}, provider, headers, body)


@settings(max_examples=70)
@given(st.sampled_from(list(PAYLOADS)), st.data())
def test_no_header_or_body_from_a_stranger_is_taken(read, provider, data):
    headers, body = webhook(provider, BOUNCE)
    forged = {name: data.draw(st.text(st.characters())) for name in headers}
    body = data.draw(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
    assert refusal(read, provider, (forged, body)) in (400, 401)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@settings(max_examples=300)
@given(st.sampled_from(list(product(list(PAYLOADS)[:-1], EventType))), st.data())
def test_any_value_in_any_field_is_read_or_refused(read, case, data):
    provider, kind = case
    payload = PAYLOADS[provider](replace(BOUNCE, type=kind.value))
    holder, key = data.draw(st.sampled_from(list(_places(payload))))
    holder[key] = data.draw(JSON)
    with suppress(WebhookError):
        for report in read(provider, signed(provider, payload)):
            assert isinstance(report.recipient, str)
            assert report.at is None or report.at.tzinfo is UTC


@settings(max_examples=300)
@given(st.sampled_from(["bounced", "complained"]), st.data())
def test_a_damaged_report_is_read_or_refused(read, kind, data):
    mail = PAYLOADS["dsn"](replace(BOUNCE, type=kind))
    start = data.draw(st.integers(0, len(mail)))
    mail = mail[:start] + data.draw(st.binary()) + mail[start + data.draw(st.integers(0, 40)) :]
    with suppress(WebhookError):
        assert len(read("dsn", signed("dsn", mail))) <= 1


def test_a_report_reads_the_same_however_it_was_saved(read):
    mail = PAYLOADS["dsn"](BOUNCE)
    shouted = mail.replace(b"Action: failed", b"ACTION : Failed").replace(b"message/", b"Message/")
    forms = mail.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf\n" + mail, b"From MAILER-DAEMON\n" + mail
    for form in (*forms, shouted):
        assert read("dsn", signed("dsn", form)) == read("dsn", signed("dsn", mail))


def test_an_original_recipient_that_is_still_encoded_is_no_other_person(read):
    mail = PAYLOADS["dsn"](replace(BOUNCE, to="zoe+shop@example.com")).replace(
        b"Action:", b"Original-Recipient: rfc822;zoe+2Bshop@example.com\nAction:"
    )
    [report] = read("dsn", signed("dsn", mail))
    assert (report.recipient, report.may_suppress) == ("zoe+shop@example.com", True)


def test_a_reply_a_returned_bounce_and_deep_nesting_hold_no_event(read):
    returned = b"Content-Type: message/rfc822\n\n" + PAYLOADS["dsn"](BOUNCE)
    level = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    nested = b"".join(level % (n, n) for n in range(9000))
    for mail in (b"Subject: Out of office\n\nBack soon.", returned, nested):
        assert read("dsn", signed("dsn", mail)) == []


def test_a_report_that_may_be_about_someone_else_cannot_suppress(read):
    forwarded = PAYLOADS["dsn"](BOUNCE).replace(
        b"Final-Recipient: rfc822; zoe",
        b"Final-Recipient: rfc822; gone@example.net\nOriginal-Recipient: rfc822; zoe",
    )
    resend, ses = PAYLOADS["resend"](BOUNCE), PAYLOADS["ses"](replace(BOUNCE, type="complained"))
    resend["data"]["to"].append("ada@example.com")
    ses["complaint"]["complainedRecipients"].append({"emailAddress": "ada@example.com"})
    for provider, payload in {"dsn": forwarded, "resend": resend, "ses": ses}.items():
        assert {each.may_suppress for each in read(provider, signed(provider, payload))} == {False}


def test_what_only_looks_like_a_bounce_or_a_complaint_is_left_out(read):
    not_spam = PAYLOADS["ses"](replace(BOUNCE, type="complained"))
    not_spam["complaint"]["complaintFeedbackType"] = "not-spam"
    left = PAYLOADS["postmark"](replace(BOUNCE, type="unsubscribed"))
    for provider, payload in [
        ("ses", not_spam),
        ("ses", b"Successfully validated SNS topic for Amazon SES event publishing."),
        ("postmark", PAYLOADS["postmark"](BOUNCE) | {"Type": "AutoResponder"}),
        ("postmark", left | {"SuppressSending": False}),
        ("postmark", left | {"SuppressionReason": "HardBounce"}),
        ("sendgrid", [{"event": "open"}]),
        ("mailgun", {"event": "opened"}),
    ]:
        assert read(provider, signed(provider, payload)) == []


def test_a_mail_that_ses_suppressed_itself_is_dropped_and_not_bounced(read):
    event = PAYLOADS["ses"](BOUNCE)
    event["bounce"]["bounceSubType"] = "OnAccountSuppressionList"
    assert [each.type for each in read("ses", signed("ses", event))] == [EventType.DROPPED]


def test_an_unknown_provider_a_parsed_body_and_an_event_for_no_one_are_refused(read):
    assert refusal(read, "pigeon", ({}, b"{}")) == 404
    assert refusal(read, "resend", signed("resend", {"type": "email.bounced"})) == 400
    with pytest.raises(TypeError, match="the request's bytes"):
        read("postmark", ({}, {"RecordType": "Bounce"}))


@pytest.mark.parametrize(("module", "extra"), [("sendgrid", "sendgrid"), ("sns", "ses")])
def test_a_missing_extra_is_named(monkeypatch, module, extra):
    name = f"courriel_worker.events.providers.{module}"
    monkeypatch.setitem(sys.modules, "cryptography.exceptions", None)
    monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(SettingsError, match=rf"pip install 'courriel\[{extra}]'"):
        import_module(name)


def test_sns_tries_again_if_its_certificate_cannot_be_fetched():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        secrets = {"ses": f"{TOPIC}?endpoint=http://127.0.0.1:{unused.getsockname()[1]}"}
        with pytest.raises(WebhookError, match="cannot reach") as raised:
            read_webhook(secrets, "ses", *webhook("ses", BOUNCE))
    assert raised.value.status == 503


def test_sns_is_not_trusted_on_a_certificate_that_cannot_be_read():
    with serving_sns() as sns:
        sns.certificate = b"<html>Sign in to this network</html>"
        with pytest.raises(WebhookError, match="certificate cannot be read") as raised:
            read_webhook(sns.secrets, "ses", *webhook("ses", BOUNCE))
    assert raised.value.status == 401


def test_a_malformed_event_does_not_cost_the_rest_of_its_batch(read):
    batch = [None, *PAYLOADS["sendgrid"](BOUNCE), {"event": "bounce"}]
    assert len(read("sendgrid", signed("sendgrid", batch))) == 1


def test_sns_is_trusted_only_for_our_topic_and_with_amazons_certificate(read, sns):
    def request(**fields):
        message = sns_message(Message=json.dumps(PAYLOADS["ses"](BOUNCE)), **fields)
        return {}, json.dumps(message).encode()

    assert len(read("ses", request(SignatureVersion="2", Subject="Amazon SES"))) == 1
    sns.asked.clear()
    assert refusal(read, "ses", request(TopicArn=TOPIC.replace("1234", "6666"))) == 401
    for host in ("sns.eu-west-3.amazonaws.com.example", "sns.eu-west-3.amazonaws.com@example"):
        url = f"https://{host}/SimpleNotificationService-0123abcd.pem"
        assert refusal(read, "ses", request(SigningCertURL=url)) == 401
    assert sns.asked == []

    confirmation = request(Type="SubscriptionConfirmation", Token="t&1", SubscribeURL="ignored")
    assert read("ses", confirmation) == []
    topic = TOPIC.replace(":", "%3A")
    assert sns.asked == [f"/?Action=ConfirmSubscription&TopicArn={topic}&Token=t%261"]
    sns.status = 500
    assert refusal(read, "ses", confirmation) == 503
    sns.status = 200


@pytest.mark.parametrize(
    ("provider", "secret", "told"),
    [
        ("postmark", "s3cret", "user:password"),
        ("mailgun", " ", "not blank"),
        ("resend", "re_s3cret", "whsec_"),
        ("sendgrid", "SG.s3cret", "verification key"),
        ("ses", "s3cret", "ARN"),
        ("ses", f"{TOPIC}?endpoint=http://s3cret.example", "https://"),
        ("mailgn", "s3cret", "Did you mean 'mailgun'"),
    ],
)
def test_a_secret_of_the_wrong_form_is_named_and_not_shown(provider, secret, told):
    with pytest.raises(SettingsError, match=told) as raised:
        check_secrets({provider: secret})
    assert "s3cret" not in str(raised.value)
