"""`courriel migrate` on a million rows, while the previous release's app and worker run."""

import os
import subprocess
import time

import psycopg

from tests.benchmarks.drain_bench import SENDER, running_bench
from tests.benchmarks.drain_relay import running_sink
from tests.support.old_release import OldRelease, close_shop, unpack_old_release
from tests.support.processes import COURRIEL
from tests.support.projects import write_mail
from tests.support.waiting import wait_until

ROWS = 1_000_000

# One mail in five has a copy, and one in two has a key.
_MAILS = """
INSERT INTO courriel.outbox (
    kind, name, environment, state, created_at, due_at, finished_at, erased_at, attempts_spent,
    idempotency_key, locale, message_id, sender, recipients, fates, body
)
SELECT 'mail', 'receipt_' || mod(n, 12), 'development',
    CASE WHEN %(sent)s THEN 'sent' ELSE 'queued' END, moment, moment,
    CASE WHEN %(sent)s THEN moment END, CASE WHEN n <= %(erased)s THEN now() END, %(sent)s::integer,
    CASE WHEN mod(n, 2) = 0 THEN 'receipt-' || md5(n::text) END, 'fr',
    '<' || gen_random_uuid() || '@shop.example.com>', 'hello@shop.example.com', recipients,
    CASE WHEN %(sent)s THEN (
        SELECT jsonb_object_agg(address, '{"fate": "accepted", "reply": null}'::jsonb)
        FROM unnest(recipients) AS address
    ) ELSE '{}' END,
    CASE WHEN n > %(erased)s THEN %(body)s END
FROM generate_series(1, %(rows)s) AS n, LATERAL (
    SELECT now() - (%(rows)s - n) * %(gap)s::interval AS moment,
        ARRAY['customer.' || left(md5(mod(n, 300000)::text), 10) || '@example.com']
            || CASE WHEN mod(n, 5) = 0 THEN '{accounts@shop.example.com}'::text[] END AS recipients
) AS made_up
"""
_THEIR_TRAIL = """
INSERT INTO courriel.search_terms
SELECT term, id
FROM courriel.outbox, unnest(recipients || ARRAY[btrim(message_id, '<>'), idempotency_key]) AS term
WHERE term IS NOT NULL;

INSERT INTO courriel.attempts (outbox_id, outcome, finished_at, seconds, worker, reply, fates)
SELECT id, 'sent', finished_at, 0.02, 'mail-1:4821', '250 2.0.0 Ok: queued as 4F2A81C0E7', fates
FROM courriel.outbox WHERE state = 'sent';

INSERT INTO courriel.idempotency_keys
SELECT kind, name, idempotency_key, id, created_at + interval '1 day' FROM courriel.outbox
WHERE idempotency_key IS NOT NULL AND created_at > now() - interval '1 day';
"""
OUTBOXES = {
    # A year of mail. The last month keeps its bodies, which are too large to be stored in the row.
    "a history": {"sent": True, "gap": "30s", "erased": ROWS - 86_400, "bytes": 7000},
    # The worst case for a scan: bodies that are small enough to be stored in the row.
    "a backlog": {"sent": False, "gap": "10ms", "erased": 0, "bytes": 1000},
}


def fill(conn, shape):
    lines = [os.urandom(38).hex().encode() + b"\r\n" for _ in range(shape["bytes"] // 78)]
    conn.execute(_MAILS, shape | {"rows": ROWS, "body": b"".join(lines)})
    conn.execute(_THEIR_TRAIL)
    conn.execute("VACUUM ANALYZE")
    conn.execute("CHECKPOINT")


def measure(bench, python_path, name):
    with (
        bench.database() as url,
        psycopg.connect(url, autocommit=True) as conn,
        running_sink(bench.folder) as sink,
    ):
        old = OldRelease(python_path, database_url=url, sender=SENDER, **sink.settings)
        old.run("migrate")
        fill(conn, OUTBOXES[name])
        [(size,)] = conn.execute("SELECT pg_size_pretty(pg_relation_size('courriel.outbox'))")
        with old.start_worker(max_send_rate=400), old.open_shop(pause=0.05) as shop:
            wait_until(lambda: sink.tally()[0] > 500)
            began_at = time.monotonic()
            environment = os.environ | {"COURRIEL_DATABASE_URL": url}
            subprocess.run([*COURRIEL, "migrate"], env=environment, check=True)
            seconds = time.monotonic() - began_at
            report = close_shop(shop)
    print(
        f"{name} of {ROWS:,} rows ({size}): migrated in {seconds:.0f} s; the longest of "
        f"{report['checkouts']:,} checkouts took {report['longest_seconds']:.2f} s, "
        f"and {len(report['errors'])} failed",
        *set(report["errors"]),
        flush=True,
    )


def main():
    with running_bench() as bench:
        os.chdir(bench.folder)
        write_mail("hello", subject="Hello {{ name }}", text="Hello {{ name }}")
        (bench.folder / "old").mkdir()
        python_path = unpack_old_release(bench.folder / "old")
        for name in OUTBOXES:
            measure(bench, python_path, name)


if __name__ == "__main__":
    main()
