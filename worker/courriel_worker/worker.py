"""The worker: its parts, its start and its clean stop."""

import logging
import math
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from courriel.errors import CourrielError
from courriel.outbox.schema import require_schema
from courriel.settings import Settings
from courriel_worker.jobs import JobProcess, LocalJobs
from courriel_worker.monitoring.alerts import CHECK_SECONDS, Alerts
from courriel_worker.monitoring.logs import log
from courriel_worker.monitoring.masking import mask
from courriel_worker.monitoring.status import Status, read_status
from courriel_worker.queue.claims import MAIL_LANE, Claims, job_lane
from courriel_worker.queue.feed import Feed, Pace
from courriel_worker.queue.housekeeping import ROUND_SECONDS, Housekeeper
from courriel_worker.queue.link import DATABASE_ERRORS, Link
from courriel_worker.queue.recorder import Recorder
from courriel_worker.queue.wakeups import listen
from courriel_worker.smtp.breaker import Breaker
from courriel_worker.smtp.relay import Relay
from courriel_worker.smtp.sender import Sender
from courriel_worker.smtp.sessions import Sessions
from courriel_worker.threads import Threads

# Within the 30 s that Kubernetes allows. What is still in hand then is left to the sweeper.
GRACE_SECONDS = 25
ENVELOPE_SECONDS = 3
# Six tries at the relay, after which a cron job or a test run should end and say why.
DRAIN_PATIENCE_SECONDS = 30
# Each check is a query while only jobs are in hand, and takes its time from them.
_DRAIN_CHECK_SECONDS = 0.1
_WATCH_SECONDS = 0.01


class Worker:
    """Holds four database connections: to claim, to record, for chores and to listen.

    Its jobs have three more. They run in `job_process` or, with none, in this process.
    """

    def __init__(self, settings: Settings, job_process: JobProcess | None = None) -> None:
        self._settings = settings
        self._url = settings.require("database_url")
        self._jobs = job_process or LocalJobs(settings)
        sends_mail = settings.smtp_url or not self._jobs.topics
        self._sessions = Sessions(Relay(settings)) if sends_mail else None
        # More connections than mails a second would only hold claims while they wait their turn.
        rate = math.ceil(settings.max_send_rate or settings.smtp_connections)
        self._breaker = Breaker(min(settings.smtp_connections, rate))

        self._id, self._name = uuid.uuid4(), f"{socket.gethostname()}:{os.getpid()}"
        self._claiming = Link(self._url, hot=True)
        self._recording = Link(self._url, hot=True)
        self._chores = Link(self._url)
        self._claims = Claims(settings, self._id, self._claiming)
        self._housekeeper = Housekeeper(
            settings, self._chores, self._id, self._name, self._jobs.topics
        )
        self._alerts = Alerts(settings, self._chores)
        self._feeds: list[Feed] = []
        self._stopping, self._stopped = threading.Event(), threading.Event()
        self._threads = Threads(on_crash=self.stop)

    def run(self, *, drain: bool = False, on_ready: Callable[[], None] | None = None) -> None:
        """Work until `stop` or, with `drain`, until nothing is due."""
        with ExitStack() as cleanup:
            for link in (self._claiming, self._recording, self._chores):
                cleanup.callback(link.close)
            with self._chores.connection() as conn:
                require_schema(conn)
            self._housekeeper.heartbeat(None)
            cleanup.callback(self._sign_off)
            cleanup.callback(self._threads.join, 1)
            cleanup.callback(self._stopped.set)
            self._start(cleanup)
            cleanup.callback(self._finish_work_in_hand)
            if on_ready:
                on_ready()
            if drain:
                self._drain()
            else:
                self._stopping.wait()
        if self._threads.crash:
            raise self._threads.crash

    def stop(self) -> None:
        """Finish what is on the wire, hand back the rest, and return from `run`."""
        self._stopping.set()

    def status(self, counts: bool) -> Status:
        with self._chores.connection() as conn:
            return read_status(conn, self._settings, counts=counts)

    def _start(self, cleanup: ExitStack) -> None:
        settings, threads = self._settings, self._threads
        if self._sessions:
            feed = self._feed([MAIL_LANE], self._breaker, cleanup)
            sender = Sender(settings, self._sessions, self._breaker, feed)
            cleanup.callback(self._sessions.close_idle, 0)
            self._run_feed(feed, sender.run, self._breaker.most)
        else:
            log(logging.WARNING, "jobs_only", reason="smtp_url is not set")
        if self._jobs.topics:
            run_jobs = partial(self._jobs.run, self._id, self._name, self._stopping)
            cleanup.callback(threads.start("jobs", run_jobs).join)
            cleanup.callback(self.stop)

        renew = partial(self._claims.renew, self._recording)
        threads.repeat("renew", renew, settings.lease.total_seconds() / 8, self._stopped)
        threads.repeat("housekeeping", self._keep_house, ROUND_SECONDS, self._stopped)
        threads.repeat("alerts", self._alerts.check, CHECK_SECONDS, self._stopping)
        threads.start("listen", partial(listen, self._url, self._wake, self._stopping))

    def _feed(self, lanes: Sequence[str], pace: Pace, cleanup: ExitStack) -> Feed:
        recorder = Recorder(self._claims, self._recording, self._name)
        cleanup.callback(recorder.close)
        return Feed(lanes, pace, self._claims, recorder)

    def _run_feed(self, feed: Feed, work: Callable[[], None], count: int) -> None:
        self._feeds.append(feed)
        self._threads.start("record", feed.recorder.run)
        self._threads.start("claim", feed.supply)
        for _ in range(count):
            self._threads.start("work", work)

    def _wake(self) -> None:
        for feed in self._feeds:
            feed.wake()

    def _keep_house(self) -> None:
        if self._sessions:
            self._sessions.close_idle()
        reason = self._breaker.reason
        self._housekeeper.heartbeat(reason and mask(reason))
        self._housekeeper.tidy()

    def _drain(self) -> None:
        lanes = [lane for feed in self._feeds for lane in feed.lanes]
        # Jobs are claimed under this worker's id, so one query also sees those that are running.
        lanes += map(job_lane, self._jobs.topics)
        has_work = partial(self._claims.has_work, self._chores, lanes)
        while not self._stopping.wait(_DRAIN_CHECK_SECONDS):
            with suppress(*DATABASE_ERRORS):
                # A sweep can make rows due.
                if not has_work() and self._housekeeper.tidy() and not has_work():
                    return
            if (stall := self._breaker.stalled) and stall.seconds > DRAIN_PATIENCE_SECONDS:
                raise CourrielError(f"gave up draining, and mail still waits: {mask(stall.reason)}")
            if failure := self._jobs.failure:
                raise CourrielError(f"gave up draining: {mask(failure)}")

    def _finish_work_in_hand(self) -> None:
        self.stop()
        for feed in self._feeds:
            feed.stop()
        log(logging.INFO, "stopping", in_hand=len(self._claims.held()))
        if self._all_recorded(1 if self._threads.crash else ENVELOPE_SECONDS):
            return
        # A relay that is slow to greet must not keep a mail from the other workers.
        self._feeds[0].recorder.withdraw(self._claims.held())
        if not self._all_recorded(0 if self._threads.crash else GRACE_SECONDS - ENVELOPE_SECONDS):
            log(logging.WARNING, "left_to_the_sweeper", rows=len(self._claims.held()))

    def _all_recorded(self, within: float) -> bool:
        deadline = time.monotonic() + within
        while self._claims.held() or not all(feed.ended for feed in self._feeds):
            if time.monotonic() > deadline:
                return False
            time.sleep(_WATCH_SECONDS)
        return True

    def _sign_off(self) -> None:
        with suppress(*DATABASE_ERRORS):
            self._alerts.check(leaving=True)
            self._housekeeper.sign_off()
