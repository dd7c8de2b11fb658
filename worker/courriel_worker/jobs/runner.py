"""Running handlers, each within `job_timeout`."""

import asyncio
import inspect
import json
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from courriel.durations import format_duration
from courriel.errors import PermanentError
from courriel.outbox.handlers import Handler, Job
from courriel.outbox.states import State
from courriel.settings import Settings
from courriel_worker.jobs.event_loop import SharedLoop
from courriel_worker.jobs.forks import exit_fork
from courriel_worker.logs import log
from courriel_worker.masking import printable
from courriel_worker.queue.claims import Claim
from courriel_worker.queue.feed import Feed
from courriel_worker.queue.results import Result, failed, handed_back, retried
from courriel_worker.threads import Threads

TIMEOUT_CHECK_SECONDS = 0.1
# A loop that is still blocked this long after `job_timeout` is given up on.
_LOOP_PATIENCE_SECONDS = 5


@dataclass(slots=True)
class _Attempt:
    started_at: float
    on_thread: bool = True
    task: asyncio.Task[None] | None = None
    excused_seconds: float = 0
    """How long another handler has kept it off the event loop."""

    def seconds_used(self, now: float) -> float:
        has_started = self.on_thread or self.task
        return now - self.started_at - self.excused_seconds if has_started else 0


class JobRunner:
    """Sync handlers run on the threads that call `run`, async ones on one event loop."""

    def __init__(
        self,
        settings: Settings,
        handlers: Mapping[str, Handler],
        feed: Feed,
        threads: Threads,
        on_stuck_loop: Callable[[], None] | None,
    ) -> None:
        self.loop = SharedLoop()
        self._settings = settings
        self._handlers = handlers
        self._feed = feed
        self._threads = threads
        self._on_stuck_loop = on_stuck_loop
        # A handler may end just as it times out. Whichever removes the attempt here records it.
        self._running: dict[Claim, _Attempt] = {}
        self._lock = threading.Lock()
        self._checked_at = time.monotonic()
        self._pid = os.getpid()

    def run(self) -> None:
        feed = self._feed
        while claim := feed.take():
            body = feed.claims.body(claim)
            if body is None or not feed.recorder.expose(claim, self._settings.job_concurrency):
                feed.recorder.submit(handed_back(claim))
                feed.release()
            elif not self._start(claim, body):
                return

    def end_overdue(self) -> None:
        limit, now = self._settings.job_timeout.total_seconds(), time.monotonic()
        blocked = self.loop.seconds_blocked()
        blocker = self.loop.running_handler() if blocked else None
        with self._lock:
            for attempt in self._running.values():
                if blocker and attempt.task and attempt.task is not blocker:
                    attempt.excused_seconds += now - self._checked_at
            late = [c for c, attempt in self._running.items() if attempt.seconds_used(now) > limit]
            overdue = {claim: self._running.pop(claim) for claim in late}
        self._checked_at = now
        for claim, attempt in overdue.items():
            if attempt.task:
                self.loop.cancel(attempt.task)
            else:  # Python cannot stop a thread: it is left behind and replaced
                self._threads.start("job", self.run)
            text = f"the handler timed out after {format_duration(limit)} (job_timeout)"
            self._record(retried(claim, text, "timed out", self._settings.retry_delays), attempt)
        if self._on_stuck_loop and blocked > limit + _LOOP_PATIENCE_SECONDS:
            self._on_stuck_loop()
            self._hand_back_async_jobs()

    def _hand_back_async_jobs(self) -> None:
        with self._lock:
            claims = [claim for claim, attempt in self._running.items() if not attempt.on_thread]
            waiting = {claim: self._running.pop(claim) for claim in claims}
        for claim, attempt in waiting.items():
            if attempt.task:
                self.loop.cancel(attempt.task)
            self._record(handed_back(claim), attempt)

    def _start(self, claim: Claim, body: bytes) -> bool:
        """False if the handler timed out on this thread, and so a new one has taken its place."""
        attempt = _Attempt(time.monotonic())
        with self._lock:
            self._running[claim] = attempt
        try:
            _close_old_django_connections()
            job = Job(claim.id, claim.name, json.loads(body.decode()), claim.attempt)
            returned = self._handlers[claim.name](job)
        except BaseException as error:  # sys.exit() in a handler fails its job, not the worker
            return self._finish(claim, error)
        if returned is None or not inspect.isawaitable(returned):
            return self._finish(claim, None)
        with self._lock:
            if claim not in self._running:
                _discard(returned)
                return False
            attempt.on_thread = False
        self.loop.start(self._await(claim, attempt, returned))
        return True

    async def _await(self, claim: Claim, attempt: _Attempt, awaitable: Awaitable[object]) -> None:
        with self._lock:
            if claim not in self._running:  # it was handed back while the loop was blocked
                _discard(awaitable)
                return
            attempt.started_at, attempt.task = time.monotonic(), asyncio.current_task()
        try:
            await awaitable
        except BaseException as error:
            self._finish(claim, error)
        else:
            self._finish(claim, None)

    def _finish(self, claim: Claim, error: BaseException | None) -> bool:
        if os.getpid() != self._pid:
            exit_fork(error)
        with self._lock:
            attempt = self._running.pop(claim, None)
        if attempt:
            result = Result(claim, State.SENT) if error is None else self._failure(claim, error)
            self._record(result, attempt, takes_next=attempt.on_thread)
        return attempt is not None

    def _failure(self, claim: Claim, error: BaseException) -> Result:
        # Unlike `str(error)`, this survives an exception whose `__str__` raises.
        described = traceback.TracebackException.from_exception(error)
        cause = type(error).__name__
        text = printable(f"{cause}: {described}".removesuffix(": "))
        if isinstance(error, PermanentError):
            return failed(claim, text, cause)
        trace = "".join(described.format())
        log(logging.WARNING, "handler_raised", id=claim.id, name=claim.name, traceback=trace)
        return retried(claim, text, cause, self._settings.retry_delays)

    def _record(self, result: Result, attempt: _Attempt, takes_next: bool = False) -> None:
        result.seconds = round(time.monotonic() - attempt.started_at, 4)
        self._feed.recorder.submit(result)
        self._feed.release(takes_next=takes_next)


def _discard(awaitable: Awaitable[object]) -> None:
    """Python would otherwise warn that the handler was never awaited."""
    if inspect.iscoroutine(awaitable):
        awaitable.close()


def _close_old_django_connections() -> None:
    """As Django does before a request. A connection that has broken would fail every later job."""
    if "django.db" in sys.modules:
        from django.conf import settings
        from django.db import close_old_connections

        if settings.configured:
            close_old_connections()
