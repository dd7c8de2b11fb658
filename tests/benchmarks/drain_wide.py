"""Draining in other conditions: TLS, several workers, jobs, a large backlog, an old snapshot."""

import subprocess
import time

import psycopg

from tests.benchmarks.drain_bench import compare_rates, running_bench
from tests.benchmarks.drain_relay import running_sink
from tests.support.projects import write_file
from tests.support.waiting import wait_until

JOBS = 20_000
HANDLERS = """
import courriel

@courriel.handler("sync")
def sync(job): pass

@courriel.handler("async")
async def asynchronous(job): pass
"""
JOB_RATE = """
SELECT (count(*) - 1) / date_part('epoch', max(finished_at) - min(finished_at))
FROM courriel.outbox WHERE state = 'sent'
"""


def job_rate(bench, topic):
    write_file(bench.folder / "chores.py", HANDLERS)
    with bench.outbox() as (url, conn):
        bench.mailer.enqueue(conn, topic, {})
        bench.multiply(conn, JOBS)
        assert bench.start_worker("--drain", database_url=url, handlers="chores").wait() == 0
        return conn.execute(JOB_RATE).fetchone()[0]


def pgqueuer_job_rate(bench):
    with (
        bench.database() as url,
        bench.start_peer("pgqueuer_jobs", url, None, JOBS, stdout=subprocess.PIPE) as peer,
    ):
        return float(peer.stdout.read())


def rate_with_backlog(bench, backlog):
    """Over the first 20,000 mails."""
    with bench.outbox() as (url, conn), running_sink(bench.folder) as sink:
        bench.enqueue(conn)
        bench.multiply(conn, backlog)
        worker = bench.start_worker(database_url=url, **sink.settings)
        wait_until(lambda: time.sleep(0.3) or sink.tally()[0] >= 20_000, timeout=300)
        worker.terminate()
        worker.wait()
        return sink.rate()


def rate_under_snapshot(bench, count):
    """While a transaction as long as `pg_dump`'s keeps every dead index entry in place."""
    with bench.outbox() as (url, conn), running_sink(bench.folder) as sink:
        bench.enqueue(conn)
        bench.multiply(conn, count)
        with psycopg.connect(url) as dump:
            dump.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT")
            assert bench.start_worker("--drain", database_url=url, **sink.settings).wait() == 0
        return sink.rate(count)


def main():
    with running_bench() as bench:
        compare_rates(
            "drain over TLS, instant relay",
            bench.our_rate(10_000, tls=True),
            {
                "pgqueuer + aiosmtplib": bench.peer_rate("pgqueuer", 3000, tls=True),
                "smtplib with no database": bench.peer_rate("smtplib_threads", 8000, tls=True),
            },
        )
        for delay, count in ((0.02, 1000), (0, 12_000)):
            one = {"one worker": bench.our_rate(count, delay=delay)}
            for workers in (2, 4):
                rate = bench.our_rate(count * (workers if delay else 2), workers, delay=delay)
                compare_rates(f"{workers} workers, relay {delay * 1000:.0f} ms away", rate, one)
        peer = {"pgqueuer (async)": pgqueuer_job_rate(bench)}
        for topic in ("sync", "async"):
            compare_rates(f"empty {topic} jobs", job_rate(bench, topic), peer, unit="jobs/s")
        usual = {"with none": bench.our_rate(100_000)}
        compare_rates("100,000 under an old snapshot", rate_under_snapshot(bench, 100_000), usual)
        small = {"a backlog of 20,000": rate_with_backlog(bench, 20_000)}
        compare_rates("a backlog of 1,000,000", rate_with_backlog(bench, 1_000_000), small)


if __name__ == "__main__":
    main()
