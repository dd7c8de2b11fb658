"""Bodies go; the audit trail, and whatever waits, stay."""

from datetime import timedelta

import courriel
from courriel_worker.operations.actions import Operator

NO_TRAIL = ("migrations", "alerts", "sent_counts", "sent_total", "sent_corrections")


def test_finished_rows_lose_their_bodies_after_keep_bodies(outbox, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.housekeeping._BATCH", 3)
    courriel.handler("pdf")(lambda job: None)
    outbox.send_many(9)
    old_job, recent = outbox.enqueue("pdf", {"card": 4242}), outbox.send()
    outbox.drain()
    waiting = [outbox.send(send_at=timedelta(days=1)), outbox.enqueue("unhandled", {})]
    outbox.conn.execute(
        "UPDATE courriel.outbox SET created_at = created_at - interval '31 days',"
        " finished_at = finished_at - interval '31 days' WHERE id <> %s",
        [recent],
    )
    outbox.drain()
    kept = outbox.query("SELECT id FROM courriel.outbox WHERE body IS NOT NULL ORDER BY id")
    assert [row.id for row in kept] == [recent, *waiting]
    assert (outbox.row(old_job).state, outbox.attempts(old_job)) == ("sent", ["sent"])


def test_sent_mail_loses_its_body_when_it_expires(outbox):
    row_id = outbox.send(expires_in=timedelta(hours=1))
    outbox.drain()
    assert outbox.row(row_id).body
    outbox.conn.execute("UPDATE courriel.outbox SET expires_at = now()")
    outbox.drain()
    row = outbox.row(row_id)
    assert (row.state, row.body, row.last_error) == ("sent", None, None)


def test_keys_and_limits_are_forgotten_only_once_they_lapse(outbox):
    for number, span in enumerate([timedelta(milliseconds=1), timedelta(hours=1)]):
        outbox.send(
            f"user{number}@example.com",
            idempotency_key=f"key{number}",
            rate_limit=courriel.RateLimit(1, per=span),
            settings={"idempotency_window": span},
        )
    outbox.drain()
    assert outbox.query("SELECT key FROM courriel.keys") == [("key1",)]
    for table in ("rate_limits", "limit_uses"):
        assert outbox.query(f"SELECT address FROM courriel.{table}") == [("user1@example.com",)]


def test_key_of_a_mail_that_is_late_outlives_its_window(outbox):
    brief = {"idempotency_window": "1ms", "environment": "staging"}  # which has no worker
    row_id = outbox.send(idempotency_key="late", settings=brief)
    outbox.drain()
    assert outbox.send(idempotency_key="late", settings=brief) == row_id


def rows_of_every_table(outbox):
    tables = outbox.query("SELECT tablename FROM pg_tables WHERE schemaname = 'courriel'")
    counts = {name: len(outbox.query(f"SELECT FROM courriel.{name}")) for (name,) in tables}
    return {name: count for name, count in counts.items() if count and name not in NO_TRAIL}


def operator_on(conn, environment):
    conn.autocommit = True
    return Operator(conn, "tester", environment)


def age(outbox, interval):
    outbox.conn.execute(
        "UPDATE courriel.outbox SET finished_at = finished_at - %s::interval", [interval]
    )


def test_keep_rows_deletes_the_whole_trail_and_no_suppression(outbox, conn, relay, monkeypatch):
    monkeypatch.setattr("courriel_worker.queue.housekeeping._BATCH", 2)
    courriel.handler("pdf")(lambda job: None)
    relay.on_rcpt = lambda to: "550 5.1.1 unknown" if to.startswith("gone") else None
    lists = {"hooks_url": "https://hooks.example.com", "secret_key": "s" * 40}
    listed = outbox.send(mailing_list="digest", tags={"tenant": "brume"}, settings=lists)
    odd = outbox.send("Émile@example.com", idempotency_key=" <ÉTÉ İ> ")
    outbox.send("gone@example.com", idempotency_key="failed")
    old, cancelled = outbox.send(), outbox.send()
    outbox.enqueue("pdf", idempotency_key="Job")
    operator = operator_on(conn, "development")
    operator.cancel(cancelled)
    for _ in range(2):
        outbox.drain()
        for row_id in (listed, odd, old):
            operator.resend(row_id)
    outbox.drain()
    # As a resend under schema 1 left it, and as a provider's id and a bounce are stored.
    outbox.conn.execute(f"""
        UPDATE courriel.outbox SET other_terms = NULL WHERE id = {old};
        UPDATE courriel.attempts SET provider_ids = '{{AbC}}' WHERE outbox_id = {odd};
        INSERT INTO courriel.search_terms VALUES ('abc', {odd});
        SELECT courriel.suppress(
            'development', 'tester', '{{bounced}}', '{{a@example.com}}', NULL, NULL, NULL,
            '{{{odd}}}', NULL
        )
    """)
    age(outbox, "3 days")
    outbox.drain()
    outbox.drain(keep_rows="4d")
    assert rows_of_every_table(outbox)["outbox"] == 6

    outbox.drain(keep_rows="2d")
    assert rows_of_every_table(outbox) == {"suppressions": 1}


def test_keep_rows_spares_rows_that_wait_hold_a_key_or_belong_elsewhere(outbox, conn):
    keyed, plain = outbox.send(idempotency_key="once"), outbox.send()
    elsewhere = outbox.send(settings={"environment": "staging"})
    operator_on(conn, "staging").cancel(elsewhere)
    waiting = outbox.send(send_at=timedelta(days=1))
    outbox.drain()
    age(outbox, "2 hours")
    outbox.drain(keep_rows="1h")
    left = [row.id for row in outbox.query("SELECT id FROM courriel.outbox ORDER BY id")]
    assert (left, plain in left) == ([keyed, elsewhere, waiting], False)
    assert outbox.send(idempotency_key="once") == keyed
