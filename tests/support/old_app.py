"""An app of the previous release. `old_release.py` runs this file on that release's code.

It reads a pickled list of requests, or enqueues until SIGTERM, and prints JSON.
"""

import itertools
import json
import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
from click.testing import CliRunner

import courriel
from courriel.cli import main

THREADS = 4
LIMIT = courriel.RateLimit(2, per=timedelta(hours=1))


def enqueue(conn, settings=None, topic=None, limit=None, **options):
    """A job if it has a `topic`, or else the mail `hello`. The tests call it on new code too."""
    mailer = courriel.Mailer(courriel.Settings(**settings or {}))
    if topic:
        receipt = mailer.enqueue(conn, topic, **options)
    else:
        options |= {"context": {"name": "Zoé"}, "rate_limit": limit and courriel.RateLimit(*limit)}
        receipt = mailer.render_and_enqueue(conn, "hello", **options)
    return [receipt.id, receipt.outcome]


def command_json(arguments):
    """What a command prints, without the cost of a process for each."""
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def _enqueue_and_commit(conn, commit_once_exists=None, **request):
    if not commit_once_exists:
        return enqueue(conn, **request)
    with conn.transaction():
        receipt = enqueue(conn, **request)
        conn.execute("SET application_name = 'slow checkout'")
        while not os.path.exists(commit_once_exists):
            time.sleep(0.01)
    return receipt


def _check_out(conn, number):
    """Returns who is to get mail. Neighbouring numbers contend for one key and one limit."""
    order, group = number // 2, number // 4
    mails = [
        {"to": [f"buyer{order}@example.com"], "idempotency_key": f"order-{order}"},
        {"to": [f"limited{group}@example.com"], "rate_limit": LIMIT},
        {"to": [f"first{number}@example.com", f"second{number}@example.com"]},
    ]
    addresses = []
    with conn.transaction():
        for options in mails:
            receipt = courriel.render_and_enqueue(conn, "hello", context={"name": "Zoé"}, **options)
            addresses += options["to"] if receipt.outcome == "queued" else []
        if number % 10 == 9:
            addresses = []
            raise psycopg.Rollback
    return addresses


def _check_out_until_stopped(url, pause):
    stopping, numbers = threading.Event(), itertools.count()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    addresses, errors, seconds = [], [], []

    def customer():
        with psycopg.connect(url, autocommit=True) as conn:
            while not stopping.wait(pause):
                began_at = time.monotonic()
                try:
                    addresses.extend(_check_out(conn, next(numbers)))
                except Exception as error:
                    errors.append(repr(error))
                seconds.append(time.monotonic() - began_at)

    courriel.render("hello", {"name": "Zoé"})  # so that no checkout waits for imports
    with ThreadPoolExecutor(THREADS) as threads:
        customers = [threads.submit(customer) for _ in range(THREADS)]
        print("the shop is open", flush=True)
        for each in customers:
            each.result()
    return {
        "addresses": addresses,
        "errors": errors,
        "checkouts": len(seconds),
        "longest_seconds": max(seconds),
    }


def _run(mode, *arguments):
    url = courriel.Settings().database_url
    if mode == "shop":
        return _check_out_until_stopped(url, float(arguments[0]))
    requests = pickle.load(sys.stdin.buffer)
    if mode == "commands":
        return [command_json(request) for request in requests]
    with psycopg.connect(url, autocommit=True) as conn:
        return [_enqueue_and_commit(conn, **request) for request in requests]


if __name__ == "__main__":
    print(json.dumps(_run(*sys.argv[1:])))
