"""Claiming, running and recording jobs in this process."""

import logging
import threading
import uuid
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from courriel.settings import Settings
from courriel_worker.jobs.loading import load_handlers
from courriel_worker.jobs.runner import TIMEOUT_CHECK_SECONDS, JobRunner
from courriel_worker.logs import log
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database
from courriel_worker.queue.feed import GRACE_SECONDS, Feed, Pace
from courriel_worker.queue.recorder import Recorder
from courriel_worker.queue.wakeups import listen
from courriel_worker.threads import Threads


class LocalJobs:
    """Holds three database connections: to claim, to record and to listen."""

    failure: str | None = None
    """As in `JobProcess`. It is always None here, since there is no child to start again."""

    def __init__(self, settings: Settings, on_stuck_loop: Callable[[], None] | None = None) -> None:
        self._settings = settings
        self._handlers = load_handlers(settings)
        self._on_stuck_loop = on_stuck_loop
        self.topics = sorted(self._handlers)

    def run(self, worker_id: uuid.UUID, worker_name: str, stopping: threading.Event) -> None:
        """Run jobs as part of that worker until `stopping`, then let those in hand finish."""
        settings, url = self._settings, self._settings.require("database_url")
        threads, stopped = Threads(on_crash=stopping.set), threading.Event()
        with ExitStack() as cleanup:
            claiming = cleanup.enter_context(closing(Database(url, hot=True)))
            recording = cleanup.enter_context(closing(Database(url, hot=True)))
            cleanup.callback(threads.join, 1)
            claims = Claims(settings, worker_id, claiming)
            recorder = cleanup.enter_context(closing(Recorder(claims, recording, worker_name)))
            lanes = Lanes.of_jobs(self.topics)
            feed = Feed(lanes, Pace(settings.job_concurrency), claims, recorder)
            runner = JobRunner(settings, self._handlers, feed, threads, self._on_stuck_loop)
            cleanup.callback(runner.loop.close)
            cleanup.callback(stopped.set)

            threads.start("event loop", runner.loop.run)
            threads.start("record", recorder.run)
            threads.start("claim", feed.supply)
            threads.start("listen", partial(listen, url, feed.wake, stopping))
            for _ in range(settings.job_concurrency):
                threads.start("job", runner.run)
            renew = partial(claims.renew, recording)
            threads.repeat("renew", renew, claims.renew_every, stopped)
            checks = threads.start("time-outs", partial(_check_timeouts, runner, stopped))

            stopping.wait()
            feed.stop()
            if not feed.wait_until_recorded(1 if threads.crash else GRACE_SECONDS):
                log(logging.WARNING, "jobs_left_unfinished", rows=len(claims.unfinished()))
            stopped.set()
            checks.join()  # it calls on the event loop, which is about to close
        if threads.crash:
            raise threads.crash


def _check_timeouts(runner: JobRunner, stopped: threading.Event) -> None:
    while not stopped.wait(TIMEOUT_CHECK_SECONDS):
        runner.end_overdue()
