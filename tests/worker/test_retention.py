"""Bodies go; the audit trail, and whatever waits, stay."""

from datetime import timedelta

import courriel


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
