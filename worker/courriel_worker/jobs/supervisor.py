"""Keeping handlers in a child process, so that no job can slow, block or kill mail."""

import logging
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
import uuid
from contextlib import closing, suppress
from typing import Self

from courriel.errors import CourrielError, SettingsError
from courriel.outbox.queries import load_queries
from courriel.settings import Settings
from courriel_worker.logs import log
from courriel_worker.queue.database import DATABASE_ERRORS, RETRY_SECONDS, Database
from courriel_worker.queue.feed import GRACE_SECONDS

_SQL = load_queries(__file__)

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 30
# The child gets this long to exit, after the time that its jobs get to finish.
_EXIT_SECONDS = 2
# A child that has said nothing for `job_timeout` and this much longer is killed.
_SILENCE_SECONDS = 5
_WATCH_SECONDS = 0.05


class JobProcess:
    """Entering it starts the child, which imports the handlers and then waits for `run`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._url = settings.require("database_url")
        self.topics: list[str] = []
        self.failure: str | None = None
        """Why the child could not be started again."""

    def __enter__(self) -> Self:
        self._start(threading.Event())
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()

    def run(self, worker_id: uuid.UUID, worker_name: str, stopping: threading.Event) -> None:
        """Keep a child running jobs as part of that worker, until `stopping`."""
        pause = _FIRST_PAUSE_SECONDS
        while not stopping.is_set():
            started_at = time.monotonic()
            self._send((worker_id, worker_name))
            self._wait_for_exit(stopping)
            lost = self._end_leases(worker_id, stopping)
            if lost or self._child.returncode:
                log(logging.ERROR, "job_process_died", how=self._how_it_ended(), jobs_in_hand=lost)
            # If a job killed the child, restart it quickly. That job fails for good the fifth time,
            # and the others should not wait for that.
            if lost or time.monotonic() - started_at > _LONGEST_PAUSE_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            while not stopping.wait(pause):
                pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
                if self._restart(stopping):
                    # The dead child's last claim may have committed after the first look.
                    self._end_leases(worker_id, stopping)
                    break

    def _start(self, stopping: threading.Event) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._child = subprocess.Popen(
                # -P keeps a file of the current folder from hiding one of Python's modules.
                [sys.executable, "-P", "-m", "courriel_worker.jobs.child", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C must not interrupt the programs that handlers are waiting for.
                process_group=0,
            )
        try:
            self._send((self._settings, sys.path))
            while not self._pipe.poll(_WATCH_SECONDS):
                if stopping.is_set():
                    return
            self.topics = self._read_topics()
        except BaseException:
            self._kill()
            raise

    def _read_topics(self) -> list[str]:
        try:
            answer: list[str] | str = self._pipe.recv()
        except (EOFError, ConnectionError):
            self._reap(_EXIT_SECONDS)
            raise SettingsError(
                f"importing {', '.join(self._settings.handlers)} ended the job process, "
                f"with {self._how_it_ended()}"
            ) from None
        if isinstance(answer, str):
            raise SettingsError(answer)
        return answer

    def _restart(self, stopping: threading.Event) -> bool:
        try:
            self._start(stopping)
        except (CourrielError, OSError) as error:
            self.failure = str(error)
            log(logging.ERROR, "job_process_cannot_start", error=self.failure)
            return False
        self.failure = None
        return True

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # a child that has died is noticed by its exit status
            self._pipe.send(message)

    def _wait_for_exit(self, stopping: threading.Event) -> None:
        limit = self._settings.job_timeout.total_seconds() + _SILENCE_SECONDS
        # Silence is counted in rounds and not by the clock, which also runs while a host is paused.
        silent_for = 0.0
        while self._child.poll() is None and not stopping.wait(_WATCH_SECONDS):
            silent_for = 0 if self._has_spoken() else silent_for + _WATCH_SECONDS
            if silent_for > limit:  # a handler holds the GIL, so that no time-out can fire
                log(logging.ERROR, "job_process_frozen", seconds=round(limit))
                self._kill()
                return
        self._send("stop")
        self._reap(GRACE_SECONDS + _EXIT_SECONDS)

    def _has_spoken(self) -> bool:
        with suppress(EOFError, ConnectionError):
            return self._pipe.poll() and self._pipe.recv() == "alive"
        return False

    def _reap(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)
        self._kill()

    def _kill(self) -> None:
        if self._child.poll() is None:
            self._child.kill()
            self._child.wait()
        self._pipe.close()

    def _how_it_ended(self) -> str:
        status = self._child.returncode
        if status < 0:
            return f"signal {-status} ({signal.strsignal(-status)})"
        return f"exit status {status}"

    def _end_leases(self, worker_id: uuid.UUID, stopping: threading.Event) -> int:
        """Give up the jobs that a dead child held, and count them."""
        with closing(Database(self._url)) as database:
            while True:
                with suppress(*DATABASE_ERRORS):
                    return len(database.run(_SQL["end_leases"], {"worker_id": worker_id}))
                if stopping.wait(RETRY_SECONDS):
                    return 0
