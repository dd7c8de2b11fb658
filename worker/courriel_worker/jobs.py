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
from concurrent.futures import Future, wait

from courriel.durations import format_duration
from courriel.errors import PermanentError, SettingsError
from courriel.outbox.handlers import HANDLERS, Handler, Job
from courriel.settings import Settings
from courriel_worker.claims import Claim
from courriel_worker.feed import Feed
from courriel_worker.logs import log
from courriel_worker.results import Result, failed, handed_back, retried, storable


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


class JobRunner:
    def __init__(self, settings: Settings, handlers: Mapping[str, Handler], feed: Feed) -> None:
        self._settings = settings
        self._handlers = handlers
        self._feed = feed
        # One loop for all, so that async handlers can share a client or a pool.
        self._loop = asyncio.new_event_loop()

    def run_event_loop(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def work(self, claim: Claim) -> None:
        recorder = self._feed.recorder
        body = self._feed.claims.body(claim)
        if body is None or not recorder.expose(claim, self._settings.job_concurrency):
            recorder.submit(handed_back(claim))
            return
        started = time.monotonic()
        result = self._attempt(claim, Job(claim.id, claim.name, json.loads(body), claim.attempt))
        result.seconds = time.monotonic() - started
        recorder.submit(result)

    def _attempt(self, claim: Claim, job: Job) -> Result:
        delays, limit = self._settings.retry_delays, self._settings.job_timeout.total_seconds()
        try:
            error = self._call(job, limit)
        except TimeoutError:
            text = f"the handler timed out after {format_duration(limit)} (job_timeout)"
            return retried(claim, text, "timed out", delays)
        if error is None:
            return Result(claim, "sent")
        cause = type(error).__name__
        text = storable(f"{cause}: {_message(error)}".removesuffix(": "))
        if isinstance(error, PermanentError):
            return failed(claim, text, cause)
        trace = "".join(traceback.format_exception(error))
        log(logging.WARNING, "handler_raised", id=job.id, name=job.topic, traceback=trace)
        return retried(claim, text, cause, delays)

    def _call(self, job: Job, limit: float) -> BaseException | None:
        """What the handler raised, if anything. It runs on a thread that can be left behind."""
        deadline = time.monotonic() + limit
        call: Future[object] = Future()
        threading.Thread(
            target=_settle, args=(call, self._handlers[job.topic], job), daemon=True
        ).start()
        if (error := call.exception(limit)) is not None:
            return error
        if not inspect.isawaitable(returned := call.result()):
            return None
        task = asyncio.run_coroutine_threadsafe(_raised_by(returned), self._loop)
        if not wait([task], deadline - time.monotonic()).done:
            task.cancel()
            raise TimeoutError
        return task.result()


def _message(error: BaseException) -> str:
    return str(traceback.TracebackException.from_exception(error))  # survives a broken __str__


def _settle(call: Future[object], handler: Handler, job: Job) -> None:
    try:
        call.set_result(handler(job))
    except BaseException as error:  # sys.exit() in a handler fails its job, not the worker
        call.set_exception(error)


async def _raised_by(awaitable: Awaitable[object]) -> BaseException | None:
    try:
        await awaitable
    except BaseException as error:
        return error
    return None
