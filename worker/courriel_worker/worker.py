"""The worker: mail, jobs and chores, started together and stopped cleanly."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

from courriel.outbox.schema import require_schema
from courriel.settings import Settings
from courriel_worker.delivery.mail import MailDelivery
from courriel_worker.drain import drain_outbox
from courriel_worker.events.store import match_early_events
from courriel_worker.jobs import JobProcess, LocalJobs
from courriel_worker.logs import log
from courriel_worker.monitoring.alerts import CHECK_SECONDS, Alerts
from courriel_worker.monitoring.status import Status, read_status
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import DATABASE_ERRORS, Database
from courriel_worker.queue.housekeeping import ROUND_SECONDS, Housekeeper
from courriel_worker.queue.wakeups import listen
from courriel_worker.threads import Threads


class Worker:
    """Holds four database connections: to claim, to record, for chores and to listen.

    Its jobs have three more. They run in `job_process` or, with none, in this process.
    """

    def __init__(self, settings: Settings, job_process: JobProcess | None = None) -> None:
        self._settings = settings
        self._url = settings.require("database_url")
        self._id, self._name = uuid.uuid4(), f"{socket.gethostname()}:{os.getpid()}"
        self._claiming = Database(self._url, hot=True)
        self._recording = Database(self._url, hot=True)
        self._chores = Database(self._url)
        self._claims = Claims(settings, self._id, self._claiming)

        self._jobs = job_process or LocalJobs(settings)
        self._mail = (
            MailDelivery(settings, self._claims, self._recording, self._chores, self._name)
            if settings.smtp_url or settings.provider_url or not self._jobs.topics
            else None
        )
        self._housekeeper = Housekeeper(
            settings, self._chores, self._id, self._name, self._jobs.topics
        )
        self._alerts = Alerts(settings, self._chores)
        self._stopping, self._stopped = threading.Event(), threading.Event()
        self._threads = Threads(on_crash=self.stop)

    def run(self, *, drain: bool = False, on_ready: Callable[[], None] | None = None) -> None:
        """Work until `stop` or, with `drain`, until nothing is due."""
        with ExitStack() as cleanup:
            for database in (self._claiming, self._recording, self._chores):
                cleanup.callback(database.close)
            with self._chores.connection() as conn:
                require_schema(conn)
            self._housekeeper.heartbeat(None)
            cleanup.callback(self._sign_off)
            cleanup.callback(self._threads.join, 1)
            cleanup.callback(self._stopped.set)
            self._start(cleanup)
            cleanup.callback(self.stop)
            if on_ready:
                on_ready()
            if drain:
                self.drain()
            else:
                self._stopping.wait()
        if self._threads.crash:
            raise self._threads.crash

    def drain(self) -> None:
        """While `run` works, block until nothing is due."""
        status = partial(self.status, counts=False)
        drain_outbox(self._mail, self._jobs, self._has_nothing_due, status, self._stopping)
        if self._threads.crash:
            raise self._threads.crash

    def stop(self) -> None:
        """Finish what is on the wire, hand back the rest, and return from `run`."""
        self._stopping.set()

    def status(self, counts: bool) -> Status:
        with self._chores.connection() as conn:
            return read_status(conn, self._settings, counts=counts)

    def _start(self, cleanup: ExitStack) -> None:
        threads = self._threads
        if mail := self._mail:
            mail.start(threads)
            threads.start("listen", partial(listen, self._url, mail.feed.wake, self._stopping))
            renew = partial(self._claims.renew, self._recording)
            threads.repeat("renew", renew, self._claims.renew_every, self._stopped)
        else:
            log(logging.WARNING, "jobs_only", reason="neither smtp_url nor provider_url is set")
        if self._jobs.topics:
            run_jobs = partial(self._jobs.run, self._id, self._name, self._stopping)
            cleanup.callback(threads.start("jobs", run_jobs).join)
        # Callbacks run in reverse, so mail stops while the jobs do, and their waits do not add up.
        if mail:
            cleanup.callback(lambda: mail.stop(in_haste=bool(threads.crash)))
        threads.repeat("housekeeping", self._keep_house, ROUND_SECONDS, self._stopped)
        threads.repeat("alerts", self._alerts.check, CHECK_SECONDS, self._stopping)

    def _keep_house(self) -> None:
        self._housekeeper.heartbeat(self._mail.paused_reason if self._mail else None)
        if self._mail:
            self._mail.keep_house()
            match_early_events(self._chores, self._settings.environment)
        self._housekeeper.tidy()

    def _has_nothing_due(self) -> bool:
        served = [Lanes.of_jobs(self._jobs.topics), *([Lanes.of_mail()] if self._mail else [])]
        if self._claims.has_work(self._chores, served):
            return False
        # A review can release held mail, and a sweep can make rows due.
        if self._mail:
            self._mail.review_at_once()
        return self._housekeeper.tidy() and not self._claims.has_work(self._chores, served)

    def _sign_off(self) -> None:
        with suppress(*DATABASE_ERRORS):
            # The last results were recorded after the last round of chores.
            if self._mail:
                match_early_events(self._chores, self._settings.environment)
            self._alerts.check(leaving=True)
            self._housekeeper.sign_off()
