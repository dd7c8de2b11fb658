"""How quickly the admin view and `outbox stats` answer on a large outbox.

Usage: python -m tests.benchmarks.admin_pages [ROWS]

A small outbox is timed, then three large ones: a month of history, the same rows all sent within
the chart's 24 hours, and a backlog in which nothing has been sent.
"""

import statistics
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from courriel.outbox.database import connect
from courriel.outbox.schema import migrate
from courriel.settings import Settings
from courriel_studio.postgres import PrivatePostgres
from courriel_worker.monitoring.status import read_status
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database
from tests.support.processes import run_courriel, start_courriel

RUNS = 7
OUTBOXES = {
    "1,000": (1000, timedelta(days=30), "sent"),
    "month": (None, timedelta(days=30), "sent"),
    "one day": (None, timedelta(hours=23), "sent"),
    "backlog": (None, timedelta(hours=23), "queued"),
}

# The oldest 2% have failed and a retired template has only old rows, as do the few that are
# scheduled, held, partly refused or from another sender: the worst places for a list that starts
# from the newest. One address in ten is the same. Bodies are short, since no page reads one and
# real ones are stored out of line.
FILL = """
    INSERT INTO courriel.outbox (
        kind, name, environment, state, created_at, due_at, finished_at, idempotency_key,
        message_id, sender, body, cause, last_error
    )
    SELECT 'mail', CASE WHEN n < %(rows)s / 10 THEN 'retired' ELSE 'mail_' || n %% 20 END,
        'development', state, moment, moment, CASE WHEN state <> 'queued' THEN moment END,
        'key-' || n, '<' || md5(n::text) || '@example.com>',
        CASE WHEN n <= 10 THEN 'former' ELSE 'shop' END || '@example.com', 'body',
        CASE WHEN state = 'failed' THEN '550 5.1.' || n %% 3 END,
        CASE WHEN state = 'failed' THEN '550 no such user' END
    FROM generate_series(1, %(rows)s) n, LATERAL (
        SELECT now() - %(span)s * (1 - n::float / %(rows)s) AS moment,
            CASE WHEN n <= %(rows)s / 50 THEN 'failed' ELSE %(state)s END AS state
    ) each_row
"""
FILL_THE_REST = """
    INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
    SELECT id, 1,
        CASE WHEN id % 10 = 0 THEN 'team' ELSE 'user' || id / 5 END || '@example.com', true,
        CASE state WHEN 'failed' THEN 'refused' WHEN 'sent' THEN 'accepted' ELSE 'waiting' END,
        coalesce(last_error, '250 2.0.0 Ok')
    FROM courriel.outbox;
    INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
    SELECT id, 2, 'gone@example.com', true, 'refused', '550 no such user'
    FROM courriel.outbox WHERE state = 'sent' ORDER BY id LIMIT 20;
    INSERT INTO courriel.search_terms
    SELECT unnest(ARRAY[btrim(message_id, '<>'), idempotency_key]), id
    FROM courriel.outbox ORDER BY 1;
    INSERT INTO courriel.attempts (outbox_id, outcome, finished_at, reply)
    SELECT id, state, finished_at, '250 2.0.0 Ok' FROM courriel.outbox
    WHERE finished_at IS NOT NULL;
    UPDATE courriel.outbox SET due_at = now() + interval '1 day'
    WHERE id IN (SELECT id FROM courriel.outbox WHERE state = 'queued' ORDER BY id LIMIT 20);
    UPDATE courriel.outbox
    SET held_since = now(), held_domain = 'example.com', parked = true, cause = '451 4.7.1',
        last_error = '451 4.7.1 slow down'
    WHERE id IN (
        SELECT id FROM courriel.outbox WHERE state = 'queued' ORDER BY id OFFSET 20 LIMIT 20
    );
"""
ENQUEUE = """
    INSERT INTO courriel.outbox (kind, name, environment, body)
    SELECT 'mail', 'fresh', 'development', 'body' FROM generate_series(1, 1000)
"""


def paths(rows):
    today = datetime.now(UTC).date()
    long_ago = today - timedelta(days=20)
    return [
        "/",
        "/?span=30d",
        "/rows",
        f"/rows?before={rows // 2}",
        "/rows?state=failed",
        "/rows?state=sent",
        "/rows?name=retired",
        "/rows?name=retired&state=sent",
        "/rows?name=mail_3&state=failed",
        "/rows?name=mail_3&state=queued",
        f"/rows?since={long_ago}&until={long_ago}",
        f"/rows?since={long_ago}&state=failed",
        f"/rows?until={today}&name=retired",
        "/rows?cause=550+5.1.1",
        "/rows?only=scheduled",
        "/rows?only=held",
        "/rows?only=refused",
        "/rows?only=refused&state=sent",
        "/rows?sender=shop@example.com",
        "/rows?sender=former@example.com",
        "/rows?q=user777@example.com",
        "/rows?q=team@example.com",
        "/rows?q=team@example.com&state=failed",
        "/rows?q=key-777",
        "/rows?q=777",
        "/rows/777",
        "/dead-letters",
        "/dead-letters/replay?cause=550+5.1.1",
        "/health",
        "/metrics",
    ]


def milliseconds(action, *arguments, **keywords):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        action(*arguments, **keywords)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def fill(url, rows, span, state):
    with connect(url) as conn:
        conn.execute("DROP SCHEMA IF EXISTS courriel CASCADE")
        migrate(conn)
        conn.execute(FILL, {"rows": rows, "span": span, "state": state})
        conn.execute(FILL_THE_REST)
        conn.execute("VACUUM ANALYZE")  # as autovacuum would have


def measure(url, rows):
    def get(path):
        response = client.get(path)
        assert response.status_code == 200 or (path == "/health" and "overdue" in response.text)

    def command(*arguments):
        run_courriel("outbox", *arguments, database_url=url).check_returncode()

    with (
        start_courriel("admin", "--port=0", database_url=url, admin_password="secret") as admin,
        httpx.Client(base_url=admin.url, trust_env=False, timeout=60) as client,
    ):
        client.post("/login", data={"password": "secret"})
        figures = {path: milliseconds(get, path) for path in paths(rows)}
    with connect(url) as conn:
        figures["stats, its queries"] = milliseconds(read_status, conn, Settings())
    figures["stats --json, with Python's start"] = milliseconds(command, "stats", "--json")
    figures["claim 32 mails"] = claiming(url)
    return figures


def claiming(url):
    database = Database(url, hot=True)
    database.run(ENQUEUE, {})
    claims, lanes = Claims(Settings(), uuid.uuid4(), database), Lanes.of_mail()

    def claim():
        assert len(claims.claim(lanes, 32)) == 32

    for _ in range(20):
        claim()
    figure = milliseconds(claim)
    database.close()
    return figure


def main(rows):
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        with PrivatePostgres(Path(folder), {"fsync": "off", "max_wal_size": "4GB"}) as postgres:
            for name, (few, span, state) in OUTBOXES.items():
                fill(postgres.url, few or rows, span, state)
                results[name] = measure(postgres.url, few or rows)
    print(f"{f'{rows:,} rows, median ms of {RUNS}':45}", *(f"{name:>8}" for name in results))
    columns = [figures.values() for figures in results.values()]
    for label, *line in zip(results["month"], *columns, strict=True):
        print(f"{label:45}", *(f"{figure:8.1f}" for figure in line))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
