import asyncio
import threading

import pytest

import courriel
import courriel_worker
from courriel_worker.queue.housekeeping import Housekeeper
from tests.support.waiting import wait_until


def state_of(outbox, id):
    query = "SELECT state::text FROM courriel.outbox WHERE id = %s"
    return outbox.conn.execute(query, [id]).fetchone().state


def workers(outbox):
    return outbox.conn.execute("SELECT count(*) FROM courriel.workers").fetchone().count


def test_mails_and_jobs_run_during_the_block_and_nothing_is_left_after_it(outbox):
    payloads = []
    courriel.handler("note")(lambda job: payloads.append(job.payload))
    with courriel_worker.running(outbox.settings()) as worker:
        mail, _ = outbox.send(), outbox.enqueue("note", 7)
        worker.drain()
        assert (state_of(outbox, mail), payloads, workers(outbox)) == ("sent", [7], 1)
    assert workers(outbox) == 0
    assert "courriel worker" not in [thread.name for thread in threading.enumerate()]


def test_an_async_block_can_drain_as_it_ends(outbox):
    async def app():
        async with courriel_worker.running(outbox.settings(), drain=True) as worker:
            first = outbox.send()
            await worker.adrain()
            assert state_of(outbox, first) == "sent"
            return outbox.send()

    assert state_of(outbox, asyncio.run(app())) == "sent"


def test_an_app_that_is_cancelled_as_it_starts_leaves_no_worker(outbox):
    async def app():
        async with courriel_worker.running(outbox.settings()):
            pytest.fail("it was cancelled")

    async def start_and_cancel():
        task = asyncio.create_task(app())
        await asyncio.sleep(0)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(start_and_cancel())
    assert "courriel worker" not in [thread.name for thread in threading.enumerate()]


def test_a_worker_that_cannot_start_says_why_on_entry(outbox, empty_database_url):
    worker = courriel_worker.running(outbox.settings(database_url=empty_database_url))
    with pytest.raises(courriel.CourrielError, match="migrate"), worker:
        pass


def test_a_worker_that_crashes_is_started_again(outbox, monkeypatch, caplog):
    tidy, faults = Housekeeper.tidy, [RuntimeError("a bug")]

    def tidy_but_for_once(self):
        if faults:
            raise faults.pop()
        return tidy(self)

    monkeypatch.setattr(Housekeeper, "tidy", tidy_but_for_once)
    monkeypatch.setattr("courriel_worker.embedded._RESTART_SECONDS", 0)
    with courriel_worker.running(outbox.settings()):
        wait_until(lambda: "worker_crashed" in caplog.text)
        mail = outbox.send()
        wait_until(lambda: state_of(outbox, mail) == "sent")


def test_a_worker_that_is_refused_a_thread_crashes_and_the_app_can_leave_at_once(outbox, caplog):
    release = threading.Event()

    @courriel.handler("hang")
    def hang(job):
        threading.stack_size(2**60)  # so that the thread which would replace this one cannot start
        release.wait()

    try:
        with courriel_worker.running(outbox.settings(job_timeout="100ms")):
            outbox.enqueue("hang")
            wait_until(lambda: "worker_crashed" in caplog.text)
    finally:
        threading.stack_size(0)
        release.set()
    assert "start new thread" in caplog.text
    assert workers(outbox) == 0
    assert "courriel worker" not in [thread.name for thread in threading.enumerate()]
