"""From the app's commit to the relay."""

import signal
import time
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.utils import parsedate_to_datetime

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import courriel
from tests.support.outbox import Outbox
from tests.support.processes import run_courriel, start_courriel
from tests.support.projects import write_mail
from tests.support.relay import HANG
from tests.support.waiting import wait_until


def test_rolled_back_order_sends_no_mail(conn, outbox, relay):
    outbox.mailer.render_and_enqueue(conn, "hello", to="no@example.com", context={"name": "A"})
    conn.rollback()
    outbox.mailer.render_and_enqueue(conn, "hello", to="yes@example.com", context={"name": "B"})
    outbox.drain()
    assert relay.received == []
    conn.commit()
    outbox.drain()
    assert relay.recipients == ["yes@example.com"]


def test_two_workers_send_each_mail_once(outbox, relay):
    with outbox.worker(), outbox.worker():
        addresses = outbox.send_many(300)
        outbox.wait_for(sent=300)
    assert sorted(relay.recipients) == sorted(addresses)
    assert outbox.attempts_spent() == 300


@pytest.mark.parametrize(
    "name",
    ["<b>Zoé</b>", "a\n.\n..\n.b", "é" * 100_000, "\n.a" * 200_000],
    ids=["markup", "dots", "large", "many dots"],
)
def test_relay_gets_the_stored_bytes_and_they_hold_the_render(outbox, relay, name):
    write_mail("hello", text="{{ name }}")
    row_id = outbox.send(context={"name": name})
    outbox.drain()
    (mail,) = relay.received
    assert mail.data == outbox.row(row_id).body
    rendered = outbox.mailer.render("hello", {"name": name})
    for kind, content in (("html", rendered.html), ("plain", rendered.text)):
        assert mail.message.get_body(kind).get_content().replace("\r\n", "\n") == content


def test_mailpit_reads_what_was_rendered(database_url, mailpit):
    outbox = Outbox(database_url, mailpit.smtp_url)
    with outbox.conn:
        outbox.send_many(40, attachments=[courriel.Attachment("reçu.csv", b"a\n.\r\n")])
        outbox.drain()
        assert outbox.states() == {"sent": 40}
    messages = mailpit.wait_for(40)
    assert len({message["MessageID"] for message in messages}) == len(messages) == 40
    html = outbox.mailer.render("hello", {"name": "Zoé"}).html
    assert {message["HTML"].replace("\r\n", "\n") for message in messages} == {html}
    assert messages[0]["Attachments"][0]["FileName"] == "reçu.csv"


def test_higher_priority_overtakes_a_backlog(outbox, relay):
    backlog = outbox.send_many(30)
    outbox.send("last@example.com", priority=-1)
    outbox.send("later@example.com", priority=99, send_at=timedelta(days=1))
    outbox.send("code@example.com", priority=10)
    outbox.drain(smtp_connections=1)
    assert relay.recipients == ["code@example.com", *backlog, "last@example.com"]


def test_scheduled_mail_waits_and_is_dated_at_its_due_time(outbox, relay):
    moment = datetime.now(UTC).replace(microsecond=0) + timedelta(days=2)
    row_id = outbox.send(send_at=moment)
    outbox.drain()
    assert (relay.received, outbox.row(row_id).due_at) == ([], moment)
    assert parsedate_to_datetime(message_from_bytes(outbox.row(row_id).body)["Date"]) == moment


def test_templates_take_turns(outbox, relay):
    write_mail("digest")
    with outbox.conn.transaction():
        digests = [f"reader{number}@example.com" for number in range(20)]
        for address in digests:
            outbox.mailer.render_and_enqueue(outbox.conn, "digest", to=address)
    codes = outbox.send_many(3)
    outbox.send("last@example.com", priority=-1)
    outbox.drain(smtp_connections=1)
    assert [address for address in relay.recipients[:6] if address in codes] == codes
    assert [address for address in relay.recipients if address in digests] == digests
    assert relay.recipients[-1] == "last@example.com"


def test_login_code_does_not_wait_for_50_000_digests_at_14_a_second(outbox, relay):
    outbox.conn.execute(
        """
        WITH digests AS (
            INSERT INTO courriel.outbox (kind, name, environment, sender, body)
            SELECT 'mail', 'digest', 'development', 'shop@example.com', E'To: a\\r\\n\\r\\n'
            FROM generate_series(1, 50000) RETURNING id
        )
        INSERT INTO courriel.recipients SELECT id, 1, 'reader@example.com', true FROM digests
        """
    )
    with outbox.worker(max_send_rate=14):
        wait_until(lambda: len(relay.received) > 14)
        outbox.send("code@example.com")
        before = len(relay.received)
        wait_until(lambda: "code@example.com" in relay.recipients)
    assert relay.recipients.index("code@example.com") - before < 2 * 14


def test_polling_alone_delivers(outbox, relay):
    with outbox.worker():
        outbox.send(send_at=timedelta(milliseconds=300))  # sends no wake-up
        outbox.wait_for(sent=1)


def test_commit_wakes_an_idle_worker(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.feed.POLL_SECONDS", 3600)
    monkeypatch.setattr("courriel_worker.queue.feed._FIRST_POLL_SECONDS", 3600)
    with outbox.worker():
        for count in (1, 2, 3):
            outbox.send()
            outbox.wait_for(sent=count)


def test_connections_are_opened_on_demand_and_reused(outbox, relay):
    with outbox.worker():
        for count in range(1, 6):
            outbox.send()
            outbox.wait_for(sent=count)
    assert relay.connections == 1


def test_max_send_rate_spaces_mails_out(outbox, relay):
    outbox.send_many(11)
    started = time.monotonic()
    outbox.drain(max_send_rate=25)
    assert len(relay.received) == 11
    assert time.monotonic() - started >= 10 / 25  # a floor, which no slow machine can break


def test_sigterm_finishes_the_mail_on_the_wire_and_hands_back_the_rest(outbox, relay):
    relay.on_body = lambda mail: HANG
    outbox.send_many(5)
    with start_courriel("worker", smtp_connections=1, **outbox.options) as worker:
        wait_until(lambda: relay.hanging)
        worker.popen.send_signal(signal.SIGTERM)
        worker.wait_for("stopping")
        relay.release()
        assert worker.wait() == 0
    assert outbox.states() == {"sent": 1, "queued": 4}
    assert outbox.query("SELECT * FROM courriel.workers") == []


def test_drain_command_exits_when_nothing_is_due(outbox):
    row_id = outbox.send()
    done = run_courriel("worker", "--drain", **outbox.options)
    assert (done.returncode, done.stdout) == (0, "courriel worker ready\n")
    assert f"info sent id={row_id} name=hello to=z***@example.com attempt=1" in done.stderr


def test_worker_on_a_bare_database_says_to_migrate(empty_database_url, relay):
    done = run_courriel("worker", database_url=empty_database_url, smtp_url=relay.url)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("Run `courriel migrate`.\n")


def test_a_role_without_rights_is_told_how_to_get_them(database_url, conn, relay):
    conn.execute("CREATE ROLE stranger LOGIN")
    conn.commit()
    url = make_conninfo(database_url, user="stranger")
    done = run_courriel("worker", database_url=url, smtp_url=relay.url)
    assert done.stderr.startswith("Error: this role may not use courriel's schema. As the role")
    with (
        psycopg.connect(url) as app,
        pytest.raises(courriel.CourrielError, match="prints the GRANTs"),
    ):
        courriel.Mailer().enqueue(app, "pdf")
