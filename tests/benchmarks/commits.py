"""From a commit to the relay, and what the wake-up costs the app's own commits."""

import multiprocessing
import statistics
import subprocess
import time
from types import SimpleNamespace

import psycopg

import courriel
from tests.benchmarks.drain_bench import compare_rates, running_bench
from tests.benchmarks.drain_peers import django_mailer_enqueuer
from tests.benchmarks.drain_relay import running_sink
from tests.benchmarks.timing import compare
from tests.support.waiting import wait_until

MAILS = 100
WRITERS, SECONDS, ROUNDS = 16, 2, 9
SLOW_FLUSH = {"commit_delay": "1000", "commit_siblings": "0"}  # 1 ms, as on a network disk


def milliseconds_to_relay(sink, commit):
    """`commit` returns the moment just before its COMMIT."""
    before = sink.tally()[0]
    committed_at = commit()
    time.sleep(0.1)  # so that asking the relay does not slow the mail, and the worker is idle again
    wait_until(lambda: sink.tally()[0] > before)
    return (sink.tally()[2] - committed_at) * 1000


def latency():
    with (
        running_bench() as bench,
        running_sink(bench.folder) as sink,
        bench.outbox() as (url, conn),
        bench.database() as peer_url,
    ):

        def our_commit():
            with conn.transaction():
                bench.enqueue(conn)
                return time.monotonic()

        parts = bench.mail.subject, bench.mail.text, bench.mail.html
        their_commit = django_mailer_enqueuer(SimpleNamespace(url=peer_url, port=0, parts=parts))
        worker = bench.start_worker(database_url=url, **sink.settings)
        with bench.start_peer("django_mailer", peer_url, sink, 0, stdout=subprocess.PIPE) as peer:
            try:
                peer.stdout.readline()
                times = [
                    [milliseconds_to_relay(sink, commit) for commit in (our_commit, their_commit)]
                    for _ in range(MAILS)
                ]
            finally:
                peer.kill()
                worker.terminate()
                worker.wait()
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    compare("commit to relay, idle worker", ours, "django-mailer", theirs)


def write(url, mailer, start):
    commits = 0
    with psycopg.connect(url) as conn:
        time.sleep(max(0, start - time.monotonic()))
        while time.monotonic() < start + SECONDS:
            mailer.enqueue(conn, "order", {"id": commits})
            conn.commit()
            commits += 1
    return commits


def variants(conn):
    """courriel's SQL function as it is, with no wake-up, and with a NOTIFY in every call."""
    [(function,)] = conn.execute("SELECT pg_get_functiondef('courriel.add_entry'::regproc)")
    head = function[: function.index("IF due = moment")]
    return {
        "courriel": function,
        "no wake-up": f"{head} END $function$",
        "NOTIFY in every commit": f"{head} NOTIFY courriel; END $function$",
    }


def throughput():
    with (
        running_bench(**SLOW_FLUSH) as bench,
        bench.outbox() as (url, conn),
        running_sink(bench.folder) as sink,
    ):
        functions = variants(conn)
        rates = {name: [] for name in functions}
        # A worker with no handler for the topic: it listens, wakes and looks, and takes nothing.
        worker = bench.start_worker(database_url=url, **sink.settings)
        with multiprocessing.get_context("fork").Pool(WRITERS) as pool:
            for _ in range(ROUNDS):
                for name, function in functions.items():
                    conn.execute(function)
                    task = url, courriel.Mailer(bench.mailer.settings), time.monotonic() + 0.3
                    rates[name].append(sum(pool.starmap(write, [task] * WRITERS, 1)) / SECONDS)
        worker.terminate()
        worker.wait()
    medians = {name: statistics.median(values) for name, values in rates.items()}
    what = f"the app's commits, {WRITERS} writers, 1 ms flush"
    compare_rates(what, medians.pop("courriel"), medians, unit="commits/s")


def main():
    throughput()
    latency()


if __name__ == "__main__":
    main()
