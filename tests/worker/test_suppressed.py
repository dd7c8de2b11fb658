"""An address that is suppressed while its mail waits."""

import asyncio

import psycopg
import pytest

_SUPPRESS = """
INSERT INTO courriel.suppressions (environment, digest, address, reason, mailing_list, added_by)
VALUES (%s, courriel.address_digest(%s), %s, %s, %s, 'a test')
"""


@pytest.fixture
def suppress(outbox):
    def suppress(address, reason="bounced", mailing_list="", environment="development"):
        outbox.conn.execute(_SUPPRESS, [environment, address, address, reason, mailing_list])

    return suppress


def test_suppressed_are_left_out_and_a_mail_with_no_one_left_is_cancelled(
    outbox, relay, suppress, caplog
):
    caplog.set_level("INFO", "courriel")
    partly = outbox.send("Gone@example.com", cc="here@example.com")
    wholly = outbox.send("gone@example.com")
    suppress("gone@example.com")
    suppress("here@example.com", environment="production")
    outbox.drain()

    assert relay.recipients == ["here@example.com"]
    assert f"sent id={partly} name=hello to=h***@example.com " in caplog.text
    assert outbox.fates(partly) == {
        "Gone@example.com": "suppressed",
        "here@example.com": "accepted",
    }
    row = outbox.row(wholly)
    assert (row.state, row.cause, row.alert_pending) == ("cancelled", "suppressed", False)
    assert "suppressed (bounced)" in row.last_error
    assert (outbox.fates(wholly), row.attempts_spent) == ({"gone@example.com": "suppressed"}, 0)


def test_unsubscribe_stops_only_its_list(outbox, relay, suppress):
    rows = {name: outbox.send() for name in ("digest", "offers", None)}
    for name, row_id in rows.items():
        update = "UPDATE courriel.outbox SET mailing_list = %s WHERE id = %s"
        outbox.conn.execute(update, [name, row_id])
    suppress("zoe@example.com", "unsubscribed", "digest")
    outbox.drain()
    assert [outbox.row(each).state for each in rows.values()] == ["cancelled", "sent", "sent"]


def test_mail_that_someone_has_is_sent_when_the_rest_are_suppressed(outbox, relay, suppress):
    relay.on_rcpt = lambda address: address == "full@example.com" and "452 4.2.2 Mailbox full"
    row_id = outbox.send("full@example.com", cc="zoe@example.com")
    outbox.drain()
    suppress("full@example.com")
    suppress("zoe@example.com")
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now()")
    outbox.drain()
    assert outbox.row(row_id).state == "sent"
    assert outbox.fates(row_id) == {"full@example.com": "suppressed", "zoe@example.com": "accepted"}


def test_an_app_lifts_only_what_the_person_chose(outbox, suppress, database_url):
    mailer, conn, zoe = outbox.mailer, outbox.conn, "zoe@example.com"
    for mailing_list in ("digest", "news"):
        suppress(zoe, "unsubscribed", mailing_list)
    assert mailer.why_suppressed(conn, zoe) is None
    assert mailer.why_suppressed(conn, "Zoé <ZOE@example.com>", "digest") == "unsubscribed"
    assert [mailer.resubscribe(conn, zoe, "digest") for _ in range(2)] == [True, False]
    assert mailer.why_suppressed(conn, zoe, "digest") is None
    assert mailer.why_suppressed(conn, zoe, "news") == "unsubscribed"

    suppress(zoe, "complained")
    assert not mailer.resubscribe(conn, zoe, "digest")
    assert mailer.why_suppressed(conn, zoe, "digest") == "complained"

    async def join_every_list():
        async with await psycopg.AsyncConnection.connect(database_url) as aconn:
            assert await mailer.aresubscribe(aconn, zoe, None)
            return await mailer.awhy_suppressed(aconn, zoe, "news")

    assert asyncio.run(join_every_list()) is None
    suppress(zoe, "bounced")
    assert not mailer.resubscribe(conn, zoe, None)
    assert mailer.why_suppressed(conn, zoe) == "bounced"
