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
from courriel_worker.queue.claims import MAIL_LANE, Claims
from courriel_worker.queue.database import Database
from tests.support.processes import run_courriel, start_courriel

RUNS = 7
OUTBOXES = {
    "1,000": (1000, timedelta(days=30), "sent"),
    "month": (None, timedelta(days=30), "sent"),
    "one day": (None, timedelta(hours=23), "sent"),
    "backlog": (None, timedelta(hours=23), "queued"),
}

# The oldest 2% have failed and a retired template has only old rows: the worst places for a list
# that starts from the newest. One address in ten is the same. Bodies are short, since no page
# reads one and real ones are stored out of line.
FILL = """
    INSERT INTO courriel.outbox (
        kind, name, environment, state, created_at, due_at, finished_at, idempotency_key,
        message_id, sender, recipients, fates, body, cause, last_error
    )
    SELECT 'mail', CASE WHEN n < %(rows)s / 10 THEN 'retired' ELSE 'mail_' || n %% 20 END,
        'development', state, moment, moment, CASE WHEN state <> 'queued' THEN moment END,
        'key-' || n, '<' || md5(n::text) || '@example.com>', 'shop@example.com', ARRAY[address],
        jsonb_build_object(address, '{"fate": "accepted", "reply": "250 2.0.0 Ok"}'::jsonb), 'body',
        CASE WHEN state = 'failed' THEN '550 5.1.' || n %% 3 END,
        CASE WHEN state = 'failed' THEN '550 no such user' END
    FROM generate_series(1, %(rows)s) n, LATERAL (
        SELECT now() - %(span)s * (1 - n::float / %(rows)s) AS moment,
            CASE WHEN n <= %(rows)s / 50 THEN 'failed' ELSE %(state)s END AS state,
            CASE WHEN n %% 10 = 0 THEN 'team' ELSE 'user' || n / 5 END || '@example.com' AS address
    ) each_row
"""
FILL_THE_REST = """
    INSERT INTO courriel.search_terms
    SELECT unnest(ARRAY[recipients[1], btrim(message_id, '<>'), idempotency_key]), id
    FROM courriel.outbox ORDER BY 1;
    INSERT INTO courriel.attempts (outbox_id, outcome, finished_at, reply, fates)
    SELECT id, state, finished_at, '250 2.0.0 Ok', fates FROM courriel.outbox
    WHERE finished_at IS NOT NULL;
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
    link = Database(url, hot=True)
    link.run(ENQUEUE, {})
    claims = Claims(Settings(), uuid.uuid4(), link)

    def claim():
        assert len(claims.claim([MAIL_LANE], 32, (), newest_first=False)) == 32

    for _ in range(20):
        claim()
    figure = milliseconds(claim)
    link.close()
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
