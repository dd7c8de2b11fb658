"""Side effects other than mail."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from psycopg.conninfo import conninfo_to_dict

import courriel
from courriel_worker.jobs.local import LocalJobs
from courriel_worker.worker import Worker
from tests.support.processes import run_courriel
from tests.support.projects import write_file
from tests.support.waiting import wait_until


def test_sync_and_async_handlers_get_their_jobs(outbox):
    seen = {}

    @courriel.handler("pdf")
    def make_pdf(job):
        seen[job.id] = job.payload

    @courriel.handler("crm")
    async def sync_crm(job):
        await asyncio.sleep(0)
        seen[job.id] = job.payload

    payloads = [{"order": 1, "note": "é\0\ud800"}, [1.5, None], "x" * 300_000, None]
    expected = {outbox.enqueue(topic, p): p for topic in ("pdf", "crm") for p in payloads}
    outbox.drain()
    assert seen == expected
    assert outbox.states() == {"sent": 8}


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (ValueError("no\0such\norder"), ["retrying", "retrying", "failed"]),
        (TimeoutError("no such order"), ["retrying", "retrying", "failed"]),
        (SystemExit("no such order"), ["retrying", "retrying", "failed"]),
        (courriel.PermanentError("no such order"), ["failed"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_failing_handler_is_retried_unless_the_error_is_permanent(
    outbox, error, attempts, asynchronous
):
    numbers = []

    def fail(job):
        numbers.append(job.attempt)
        raise error

    async def afail(job):
        fail(job)

    courriel.handler("pdf")(afail if asynchronous else fail)
    row_id = outbox.enqueue("pdf")
    outbox.drain(retry_delays="0s,0s")
    assert outbox.attempts(row_id) == attempts
    assert numbers == list(range(1, len(attempts) + 1))
    row = outbox.row(row_id)
    assert (row.cause, row.last_error) == (type(error).__name__, f"{row.cause}: no such order")


def test_handler_that_hangs_fails_its_attempt(outbox):
    release, cancelled = threading.Event(), threading.Event()
    courriel.handler("sync")(lambda job: release.wait())

    @courriel.handler("async")
    async def hang(job):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    ids = [outbox.enqueue("sync"), outbox.enqueue("async")]
    with outbox.worker(job_timeout="300ms", job_concurrency=1):
        outbox.wait_for(retrying=2)
        wait_until(cancelled.is_set)
    release.set()
    assert [outbox.row(row_id).cause for row_id in ids] == ["timed out"] * 2


@pytest.mark.parametrize("is_coroutine", [True, False])
def test_what_a_handler_returns_after_its_time_is_not_awaited(outbox, is_coroutine):
    release, threads, awaited = threading.Event(), [], []

    class Request:
        def __await__(self):
            awaited.append(self)
            yield

    async def post():
        await Request()

    @courriel.handler("crm")
    def prepare_then_post(job):
        threads.append(threading.current_thread())
        release.wait()
        return post() if is_coroutine else Request()

    row_id = outbox.enqueue("crm")
    with outbox.worker(job_timeout="100ms"):
        outbox.wait_for(retrying=1)
        release.set()
        threads[0].join()
    assert (outbox.attempts(row_id), awaited) == (["retrying"], [])


def test_exit_in_a_task_of_a_handler_fails_only_that_job(outbox):
    async def leave():
        sys.exit("no such order")

    @courriel.handler("gather")
    async def gather(job):
        await asyncio.gather(leave() if job.payload else asyncio.sleep(0))

    ids = [outbox.enqueue("gather", leaves) for leaves in (True, False)]
    outbox.drain(job_concurrency=1)
    assert [outbox.attempts(row_id) for row_id in ids] == [["retrying"], ["sent"]]
    assert outbox.row(ids[0]).last_error == "SystemExit: no such order"


def test_job_handed_back_from_a_blocked_loop_runs_once_when_the_loop_comes_free(
    outbox, monkeypatch
):
    monkeypatch.setattr("courriel_worker.jobs.runner._LOOP_PATIENCE_SECONDS", 0)
    blocked, release, stopping = (threading.Event() for _ in range(3))
    runs, rounds = [], []

    @courriel.handler("blocker")
    async def block(job):
        blocked.set()
        release.wait()

    @courriel.handler("innocent")
    async def note(job):
        runs.append(job.attempt)

    def on_stuck_loop():
        """Async jobs are handed back each time that this returns."""
        rounds.append(outbox.states().get("sending"))
        if any(rounds[:-1]):
            release.set()
            stopping.wait()

    jobs = LocalJobs(outbox.settings(job_timeout="100ms"), on_stuck_loop)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(jobs.run, uuid4(), "host:1", stopping)
        try:
            outbox.enqueue("blocker")
            wait_until(blocked.is_set)
            outbox.enqueue("innocent")
            outbox.wait_for(retrying=1, sent=1)
        finally:
            release.set()
            stopping.set()
    running.result()
    assert runs == [1]


def test_large_job_that_passed_to_another_worker_before_it_was_read_is_not_run(outbox):
    payloads = []
    courriel.handler("pdf")(lambda job: payloads.append(job.payload))
    large = outbox.enqueue("pdf", "x" * 300_000)
    outbox.enqueue("pdf", "small")
    outbox.conn.execute(
        f"""
        CREATE FUNCTION take_over() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            UPDATE courriel.outbox SET lease_token = gen_random_uuid() WHERE id = NEW.id;
            RETURN NULL;
        END $$;
        CREATE TRIGGER claimed AFTER UPDATE OF state ON courriel.outbox
        FOR EACH ROW WHEN (NEW.id = {large}) EXECUTE FUNCTION take_over()
        """
    )
    with outbox.worker(job_concurrency=1):
        outbox.wait_for(sending=1, sent=1)
    assert (payloads, outbox.attempts(large)) == (["small"], [])


def test_drain_that_is_stopped_ends_with_work_still_due(outbox):
    courriel.handler("stop")(lambda job: worker.stop())
    for _ in range(50):
        outbox.enqueue("stop")
    worker = Worker(outbox.settings(job_concurrency=1))
    worker.run(drain=True)
    assert outbox.states().keys() == {"sent", "queued"}


def test_slow_handlers_hold_up_no_mail(outbox):
    release = threading.Event()
    courriel.handler("slow")(lambda job: release.wait())
    for _ in range(12):
        outbox.enqueue("slow", priority=9)
    with outbox.worker():
        outbox.wait_for(sending=8, queued=4)
        outbox.send()
        outbox.wait_for(sending=8, queued=4, sent=1)
        release.set()
        outbox.wait_for(sent=13)


def test_topic_with_no_handler_is_left_alone_and_named(outbox, caplog):
    courriel.handler("known")(lambda job: None)
    outbox.enqueue("known")
    other = outbox.enqueue("other")
    outbox.drain(alert_after="1ms")
    assert (outbox.row(other).state, outbox.states()["sent"]) == ("queued", 1)
    assert "No worker has a handler for 'other'" in caplog.text


def test_drain_also_sends_what_handlers_enqueue(outbox, relay):
    courriel.handler("invoice")(lambda job: outbox.send(job.payload))
    outbox.enqueue("invoice", "zoe@example.com")
    outbox.drain()
    assert relay.recipients == ["zoe@example.com"]


DJANGO_JOBS = """
import courriel
from django.conf import settings
from django.db import connection

settings.configure(DATABASES={{"default": {database}}})

@courriel.handler("pdf")
def make_pdf(job):
    query = "SELECT pg_terminate_backend(pg_backend_pid())" if job.attempt == 1 else "SELECT 1"
    connection.cursor().execute(query)
    print("made")
"""


def test_jobs_need_no_relay_and_outlive_a_broken_django_connection(outbox, database_url):
    where = conninfo_to_dict(database_url)
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": where.pop("dbname")}
    write_file("chores.py", DJANGO_JOBS.format(database=database | {"OPTIONS": where}))
    row_id = outbox.enqueue("pdf")
    outbox.send()
    settings = {"handlers": "chores", "job_concurrency": 1, "retry_delays": "0s"}
    done = run_courriel("worker", "--drain", database_url=database_url, **settings)
    assert (done.returncode, "made" in done.stdout) == (0, True)
    assert outbox.attempts(row_id) == ["retrying", "sent"]
    assert outbox.states() == {"sent": 1, "queued": 1}


def test_module_that_cannot_be_imported_is_named(outbox, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_file("broken_chores.py", "\n1 / 0")
    with pytest.raises(courriel.SettingsError, match=r"ZeroDivisionError.*broken_chores\.py:2"):
        outbox.drain(handlers="broken_chores")


def test_topic_has_one_handler():
    courriel.handler("pdf")(print)
    with pytest.raises(courriel.CourrielError, match="already has the handler"):
        courriel.handler("pdf")(repr)


def test_a_generator_is_refused_as_a_handler():
    def steps(job):
        yield

    with pytest.raises(courriel.CourrielError, match="is a generator"):
        courriel.handler("steps")(steps)
