"""Events on real rows: matching, repeats, order, suppressions and rates."""

import json
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

import psycopg
import pytest
import sqlalchemy
from prometheus_client.parser import text_string_to_metric_families

from courriel_studio.hooks import create_hooks
from courriel_worker.events import Received, receive
from courriel_worker.monitoring.alerts import Alerts
from courriel_worker.monitoring.metrics import metrics_text
from courriel_worker.monitoring.rates import count_sent
from courriel_worker.monitoring.status import read_status
from courriel_worker.operations.actions import Operator
from courriel_worker.operations.rows import events_of, get_row
from courriel_worker.queue.database import Database
from tests.support.events import LIST_SETTINGS, event_types, reference_of, suppressed, tell
from tests.support.postfix import running_postfix
from tests.support.serving import serving
from tests.support.waiting import wait_until
from tests.support.webhooks import PAYLOADS, SECRETS, Told, serving_sns, signed, webhook

MANUAL = Path(__file__).parents[3] / "docs/events.md"


@pytest.fixture
def post(outbox):
    """Takes a provider and its request."""
    with serving_sns() as sns:
        outbox.options["hook_secrets"] = sns.secrets

        def post(provider, request, conn=outbox.conn, **settings):
            return receive(conn, provider, *request, settings=outbox.settings(**settings))

        yield post


@pytest.fixture
def app(outbox):
    """A connection with psycopg's usual rows."""
    with psycopg.connect(outbox.options["database_url"], autocommit=True) as conn:
        yield conn


def test_each_providers_bounce_is_stored_once_and_suppresses_its_address(outbox, post):
    rows = {provider: outbox.send(f"{provider}@example.com") for provider in PAYLOADS}
    outbox.drain()
    for provider, row_id in rows.items():
        told = Told("bounced", reference_of(outbox, row_id), to=f"{provider.upper()}@Example.com")
        assert post(provider, webhook(provider, told), environment="staging") == Received(0, 0, 1)
        assert post(provider, webhook(provider, told)) == Received(stored=1)
        assert post(provider, webhook(provider, told)) == Received(repeated=1)
        assert outbox.send(f"{provider}@example.com") is None
    assert suppressed(outbox) == sorted((f"{each}@example.com", "bounced", "") for each in rows)


def test_a_webhook_that_holds_no_event_of_ours_stores_nothing(post):
    assert post("sendgrid", signed("sendgrid", [{"event": "open"}])) == Received()


def test_only_what_a_stranger_cannot_guess_matches_and_only_a_recipient(outbox, post):
    guessable = f"<{'0' * 32}@example.com>"
    finished = EmailMessage()
    finished["To"], finished["Subject"], finished["Message-ID"] = "zoe@example.com", "Hi", guessable
    finished.set_content("Hi")
    own = outbox.mailer.enqueue_message(outbox.conn, finished).id
    key = f"{'1' * 32}@example.com"
    row_id = outbox.send(idempotency_key=key)
    allowed = {"allowed_recipients": "zoe@example.com"}
    partly = outbox.send(cc="withheld@example.com", settings=allowed)
    hexadecimal = f"{'2' * 32}@example.com"
    outbox.send(hexadecimal)
    outbox.drain()
    for provider in PAYLOADS:
        for clues in (
            {"reference": str(row_id)},
            {"reference": f"{row_id}-{'0' * 32}"},
            {"reference": f"{'9' * 30}-{'0' * 32}", "provider_id": "a\0b" * 9},
            {"message_id": guessable},
            {"message_id": f"<{hexadecimal}>", "to": hexadecimal},
            {"message_id": f"<{key}>", "provider_id": key},
            {"reference": reference_of(outbox, row_id), "to": "victim@example.com"},
            {"reference": reference_of(outbox, partly), "to": "withheld@example.com"},
        ):
            assert post(provider, webhook(provider, Told("bounced", **clues))).unmatched == 1
    assert event_types(outbox) == suppressed(outbox) == []
    assert tell(outbox, "delivered", own).stored == 1


def test_an_event_with_no_reference_is_matched_by_our_message_id_or_the_providers_id(outbox, post):
    row_id = outbox.send()
    outbox.drain()
    outbox.conn.execute("UPDATE courriel.attempts SET provider_ids = '{Provider-Id-1}'")
    outbox.conn.execute("INSERT INTO courriel.search_terms VALUES ('provider-id-1', %s)", [row_id])
    for clue, providers in [
        ({"provider_id": "Provider-Id-1"}, ["ses", "postmark", "sendgrid", "resend", "brevo"]),
        ({"message_id": outbox.row(row_id).message_id}, ["ses", "mailgun", "sendgrid", "dsn"]),
    ]:
        for provider in providers:
            assert post(provider, webhook(provider, Told("delivered", **clue))).stored == 1


def test_an_event_that_beats_our_own_record_is_kept(outbox):
    row_id = outbox.send()
    outbox.conn.execute(
        "UPDATE courriel.outbox SET state = 'sending', token = gen_random_uuid(), "
        "lease_until = now() + '1 minute'"
    )
    assert tell(outbox, "bounced", row_id).stored == 1
    assert suppressed(outbox) == [("zoe@example.com", "bounced", "")]


def test_an_early_event_with_only_the_providers_id_waits_for_its_mail(outbox, relay, post):
    provider_id = "AbC0123456789_0123456789"

    def bounce_and_then_accept(_):
        for each in (provider_id, "of-another-mail"):
            post("sendgrid", webhook("sendgrid", Told("bounced", provider_id=each)))
        return f"250 Ok: queued as {provider_id}"

    relay.after_body = bounce_and_then_accept
    outbox.send()
    outbox.drain()
    assert event_types(outbox) == ["bounced"]
    assert suppressed(outbox) == [("zoe@example.com", "bounced", "")]
    post("sendgrid", webhook("sendgrid", Told("bounced", provider_id="of-another-mail")))
    assert outbox.query("SELECT id FROM courriel.early_events") == []


def test_a_bounce_that_quotes_all_headers_finds_a_mail_with_the_apps_own_message_id(outbox, post):
    message = "Message-ID: <order-1@example.com>\nTo: zoe@example.com\nSubject: Hi\n\nHi"
    first, _ = (outbox.mailer.enqueue_message(outbox.conn, message.encode()).id for _ in range(2))
    outbox.drain()
    stamp = outbox.mailer.read_mail(outbox.conn, first).message["X-Entity-Ref-ID"]
    for quoted, stored in [("0" * 32, 0), (stamp, 1)]:
        told = Told("bounced", message_id=f"<order-1@example.com>\nX-Entity-Ref-ID: {quoted}")
        assert post("dsn", webhook("dsn", told)).stored == stored
    assert outbox.query("SELECT outbox_id FROM courriel.events") == [(first,)]


def test_after_a_resend_the_first_copys_events_do_not_speak_for_the_second(outbox, post, app):
    row_id = outbox.send(cc="ada@example.com")
    outbox.drain()
    first = {
        "reference": reference_of(outbox, row_id),
        "message_id": outbox.row(row_id).message_id,
    }
    tell(outbox, "bounced", row_id)
    app.execute("UPDATE courriel.suppressions SET lifted_at = now()")
    Operator(app, "ops", outbox.settings().environment).resend(row_id, to="zoe@example.com")
    assert get_row(app, row_id).outcomes == {}

    outbox.drain()
    tell(outbox, "delivered", row_id)
    for name, clue in first.items():
        for kind, to in [("bounced", "zoe@example.com"), ("delivered", "ada@example.com")]:
            told = Told(kind, to=to, **{name: clue})
            assert post("sendgrid", webhook("sendgrid", told)).stored == 1
    assert (get_row(app, row_id).outcome, suppressed(outbox)) == ("delivered", [])
    earlier = [each.type for each in events_of(app, row_id) if each.is_about_an_earlier_copy]
    assert earlier == ["bounced"] * 3


def test_who_is_suppressed_and_from_what(outbox):
    kinds = ("delivered", "deferred", "soft_bounced", "dropped", "complained", "unsubscribed")
    listed = {"mailing_list": "digest", "settings": LIST_SETTINGS}
    rows = {kind: outbox.send(f"{kind}@example.com", **listed) for kind in kinds}
    no_list = outbox.send()
    outbox.drain()
    for kind, row_id in rows.items():
        assert tell(outbox, kind, row_id, to=f"{kind}@example.com").stored == 1
    assert tell(outbox, "unsubscribed", no_list).stored == 1
    assert suppressed(outbox) == [
        ("complained@example.com", "complained", ""),
        ("unsubscribed@example.com", "unsubscribed", "digest"),
    ]


def test_a_complaint_that_hides_its_recipient_counts_only_for_a_mail_with_one(outbox, post):
    rows = outbox.send(), outbox.send("ada@example.com", cc="bob@example.com")
    outbox.drain()
    for row_id in rows:
        post("dsn", webhook("dsn", Told("complained", reference_of(outbox, row_id), "redacted@")))
    assert suppressed(outbox) == [("zoe@example.com", "complained", "")]


def test_no_replayed_or_late_event_brings_back_what_was_lifted(outbox):
    first, second = outbox.send(), outbox.send()
    outbox.drain()
    before = {"id": "a" * 12, "at": datetime.now(UTC)}
    for kind in ("bounced", "complained"):
        tell(outbox, kind, first, **before)
    outbox.conn.execute("UPDATE courriel.suppressions SET lifted_at = now()")

    assert tell(outbox, "complained", first, id="a" * 12).repeated == 1
    assert tell(outbox, "complained", second, **before).stored == 1
    assert tell(outbox, "bounced", second).stored == 1
    assert suppressed(outbox) == []

    third = outbox.send()
    outbox.drain()
    tell(outbox, "bounced", third, "sendgrid")  # its time is cut to the second
    assert suppressed(outbox) == [("zoe@example.com", "bounced", "")]


def test_mailguns_signature_serves_for_one_event_only(outbox, post):
    row_id = outbox.send()
    outbox.drain()
    reference = reference_of(outbox, row_id)
    _, body = webhook("mailgun", Told("delivered", reference))
    post("mailgun", ({}, body))
    swapped = json.loads(body) | {"event-data": PAYLOADS["mailgun"](Told("bounced", reference))}
    assert post("mailgun", ({}, json.dumps(swapped).encode())).stored == 0
    assert suppressed(outbox) == []


def test_the_story_follows_the_events_own_order_and_quotes_no_subject(outbox, app):
    row_id = outbox.send(cc="ada@example.com", context={"name": "482913"})
    outbox.drain()
    now = datetime.now(UTC)
    tell(outbox, "delivered", row_id, at=now - timedelta(seconds=2))
    tell(outbox, "deferred", row_id, at=now - timedelta(seconds=3))
    assert get_row(app, row_id).outcome is None  # nothing is known of Ada yet
    tell(outbox, "delivered", row_id, to="ada@example.com", at=now - timedelta(seconds=1))
    assert get_row(app, row_id).outcome == "delivered"
    tell(outbox, "soft_bounced", row_id, reply="554 \0\ud800 no to 'Hello 482913'")

    events = events_of(app, row_id)
    assert [each.type for each in events] == ["deferred", "delivered", "delivered", "soft_bounced"]
    assert events[-1].detail.split() == ["554", "no", "to", "[subject]"]
    assert get_row(app, row_id).outcome == "soft_bounced"


def test_batches_that_overlap_store_each_event_once_on_any_connection(outbox, post):
    events = _bounces_of_many(outbox, 60)
    url = outbox.options["database_url"].replace("postgresql:", "postgresql+psycopg:")
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)

    def post_and_commit(batch):
        with engine.begin() as conn:
            return post("sendgrid", signed("sendgrid", batch), conn).stored

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(post_and_commit, [events, events[::-1], events * 2, events[9:]])) == 60
    assert len(suppressed(outbox)) == 60


def test_a_high_rate_alerts_once_but_not_on_tiny_numbers(outbox, post, app, caplog):
    events = _bounces_of_many(outbox, 40)
    # Most are counted in advance, one is too old to count, and the rest are read as they are.
    age = "UPDATE courriel.outbox SET finished_at = now() - %s WHERE id BETWEEN %s AND %s"
    app.execute(age, [timedelta(hours=3), 2, 30])
    app.execute(age, [timedelta(hours=25), 1, 1])
    count_sent(app)
    count_sent(app)
    post("sendgrid", signed("sendgrid", events[:10]))
    assert [each.name for each in read_status(app, outbox.settings()).problems] == []

    post("sendgrid", signed("sendgrid", events[:14]))
    status = read_status(app, outbox.settings())
    figures = {
        family.name: family.samples[0].value
        for family in text_string_to_metric_families(metrics_text(status).decode())
        if family.samples[0].labels.get("template") == "hello"
    }
    assert (figures["courriel_sent_mails"], figures["courriel_bounce_rate"]) == (39, 13 / 39)
    assert status.healthy

    database = Database(outbox.options["database_url"])
    for _ in range(2):
        Alerts(outbox.settings(), database).check()
    database.close()
    [alert] = [record.fields["text"] for record in caplog.records if record.event == "alert"]
    assert "13 of 39 hello mails (33.3%) bounced" in alert


def test_a_real_postfix_set_up_as_the_manual_says_suppresses_what_bounces(outbox):
    manual = MANUAL.read_text(encoding="utf-8")
    script, main, master = re.findall(r"```\w+\n(#[^\n]*(?:/bin/sh|\.cf).*?)```", manual, re.S)
    parameters = dict(re.findall(r"^(\w+) = (.*)", main, re.M))
    parameters["transport_maps"] += ", inline:{{gone@example.com = error:5.1.1 User unknown}}"
    parameters["smtpd_reject_unlisted_recipient"] = "no"  # it accepts the mail, then bounces it
    with (
        serving(create_hooks(outbox.settings(hook_secrets=SECRETS))) as url,
        tempfile.TemporaryDirectory() as folder,  # Postfix runs the script as another user
    ):
        Path(folder).chmod(0o755)
        Path(folder, "courriel.curlrc").write_text(f'user = "{SECRETS["dsn"]}"\n')
        program = Path(folder, "courriel-report")
        program.write_text(
            script.replace("https://example.com/hooks", url).replace("/etc/postfix", folder)
        )
        program.chmod(0o755)
        with running_postfix(master.replace("/usr/local/bin", folder), **parameters) as postfix:
            outbox.send(["gone@example.com", "zoe@example.com"], sender="hello@example.com")
            outbox.drain(smtp_url=postfix.url)
            wait_until(lambda: suppressed(outbox), what="the bounce")
            assert "hello@example.com" in postfix.delivered()  # a person still gets it too
    assert suppressed(outbox) == [("gone@example.com", "bounced", "")]


def _bounces_of_many(outbox, count):
    addresses = outbox.send_many(count)
    outbox.drain()
    told = (Told("bounced", reference_of(outbox, n), to) for n, to in enumerate(addresses, 1))
    return [PAYLOADS["sendgrid"](each)[0] for each in told]
