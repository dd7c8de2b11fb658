"""Running handlers, each within `job_timeout`."""

import asyncio
import importlib
import inspect
import json
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass

from courriel.durations import format_duration
from courriel.errors import PermanentError, SettingsError
from courriel.outbox.handlers import HANDLERS, Handler, Job
from courriel.settings import Settings
from courriel_worker.monitoring.logs import log
from courriel_worker.queue.claims import Claim
from courriel_worker.queue.feed import Feed
from courriel_worker.queue.results import Result, failed, handed_back, retried, storable
from courriel_worker.threads import Threads

TIMEOUT_CHECK_SECONDS = 0.1


def load_handlers(settings: Settings) -> dict[str, Handler]:
    if settings.handlers and os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())  # as `python -m` does, and a console script does not
    for module in settings.handlers:
        try:
            importlib.import_module(module)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = "" if frame.filename.startswith("<") else f" ({frame.filename}:{frame.lineno})"
            raise SettingsError(
                f"cannot import {module!r}: {type(error).__name__}: {error}{where}",
                hint="The setting handlers lists modules, such as shop.jobs.",
            ) from error
    return dict(HANDLERS)


@dataclass(slots=True)
class _Attempt:
    started_at: float
    on_thread: bool = True
    task: asyncio.Task[None] | None = None


class JobRunner:
    """Sync handlers run on the threads that call `run`, async ones on one event loop."""

    def __init__(
        self, settings: Settings, handlers: Mapping[str, Handler], feed: Feed, threads: Threads
    ) -> None:
        self._settings = settings
        self._handlers = handlers
        self._feed = feed
        self._threads = threads
        # Whoever removes an attempt, its handler or the time-out, is the one who records it.
        self._running: dict[Claim, _Attempt] = {}
        self._lock = threading.Lock()
        # One loop for all, so that async handlers can share a client or a pool.
        self._loop = asyncio.new_event_loop()

    def run_event_loop(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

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
        limit = self._settings.job_timeout.total_seconds()
        with self._lock:
            since = time.monotonic() - limit
            claims = [claim for claim, each in self._running.items() if each.started_at < since]
            overdue = {claim: self._running.pop(claim) for claim in claims}
        for claim, attempt in overdue.items():
            if attempt.on_thread:  # Python cannot stop a thread: it is left behind and replaced
                self._threads.start("job", self.run)
            elif attempt.task:
                self._loop.call_soon_threadsafe(attempt.task.cancel)
            text = f"the handler timed out after {format_duration(limit)} (job_timeout)"
            self._record(retried(claim, text, "timed out", self._settings.retry_delays), attempt)

    def _start(self, claim: Claim, body: bytes) -> bool:
        """False if this thread has been replaced meanwhile."""
        attempt = _Attempt(time.monotonic())
        with self._lock:
            self._running[claim] = attempt
        try:
            job = Job(claim.id, claim.name, json.loads(body), claim.attempt)
            returned = self._handlers[claim.name](job)
        except BaseException as error:  # sys.exit() in a handler fails its job, not the worker
            return self._finish(claim, error)
        if not inspect.isawaitable(returned):
            return self._finish(claim, None)
        with self._lock:
            attempt.on_thread = False
            if claim not in self._running:
                return False
        self._loop.call_soon_threadsafe(
            self._loop.create_task, self._await(claim, attempt, returned)
        )
        return True

    async def _await(self, claim: Claim, attempt: _Attempt, awaitable: Awaitable[object]) -> None:
        attempt.task = asyncio.current_task()
        try:
            if claim in self._running:  # it may have timed out behind a handler that blocks
                await awaitable
        except BaseException as error:
            self._finish(claim, error)
        else:
            self._finish(claim, None)

    def _finish(self, claim: Claim, error: BaseException | None) -> bool:
        with self._lock:
            attempt = self._running.pop(claim, None)
        if attempt:
            result = Result(claim, "sent") if error is None else self._failure(claim, error)
            self._record(result, attempt)
        return attempt is not None

    def _failure(self, claim: Claim, error: BaseException) -> Result:
        described = traceback.TracebackException.from_exception(error)  # takes a broken __str__
        cause = type(error).__name__
        text = storable(f"{cause}: {described}".removesuffix(": "))
        if isinstance(error, PermanentError):
            return failed(claim, text, cause)
        trace = "".join(described.format())
        log(logging.WARNING, "handler_raised", id=claim.id, name=claim.name, traceback=trace)
        return retried(claim, text, cause, self._settings.retry_delays)

    def _record(self, result: Result, attempt: _Attempt) -> None:
        result.seconds = round(time.monotonic() - attempt.started_at, 4)
        self._feed.recorder.submit(result)
        self._feed.release()
