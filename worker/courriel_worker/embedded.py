"""A worker inside the app's own process."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from types import TracebackType
from typing import Self

from courriel.settings import Settings
from courriel_worker.logs import log
from courriel_worker.worker import Worker

_RESTART_SECONDS = 3


def running(settings: Settings | None = None, *, drain: bool = False) -> "RunningWorker":
    """Send mails and run jobs on background threads, during a `with` or `async with` block.

    Entering raises if the worker cannot start. Leaving finishes what is on the wire.

    Args:
        settings: By default `Settings()`.
        drain: Before leaving, also finish all that is due, as a test wants.
    """
    return RunningWorker(settings or Settings(), drain)


class RunningWorker:
    def __init__(self, settings: Settings, drain_at_exit: bool) -> None:
        self._settings = settings
        self._drain_at_exit = drain_at_exit

    def drain(self) -> None:
        """Block until nothing that was committed is still due."""
        self._worker.drain()

    async def adrain(self) -> None:
        await asyncio.to_thread(self.drain)

    def __enter__(self) -> Self:
        self._worker = Worker(self._settings)
        self._leaving = threading.Event()
        started: Future[None] = Future()
        self._thread = threading.Thread(
            target=self._run, args=[started], name="courriel worker", daemon=True
        )
        self._thread.start()
        try:
            started.result()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if self._drain_at_exit and not error:
                self.drain()
        finally:
            self._stop()

    async def __aenter__(self) -> Self:
        starting = asyncio.create_task(asyncio.to_thread(self.__enter__))
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            # A thread cannot be cancelled, so its worker would otherwise run on with no owner.
            await starting
            await asyncio.to_thread(self._stop)
            raise

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        await asyncio.to_thread(self.__exit__, kind, error, traceback)

    def _stop(self) -> None:
        self._leaving.set()
        self._worker.stop()
        self._thread.join()

    def _run(self, started: Future[None]) -> None:
        """Restart the worker when it crashes. The app lives on, so no supervisor would do that."""
        crash = None

        def ready() -> None:
            if not started.done():
                started.set_result(None)

        while True:
            try:
                if crash:
                    self._worker = Worker(self._settings)
                if not self._leaving.is_set():
                    self._worker.run(on_ready=ready)
                return
            except BaseException as error:
                if not started.done():
                    started.set_exception(error)
                    return
                crash = error
            log(logging.ERROR, "worker_crashed", error=repr(crash), action="restarting")
            if self._leaving.wait(_RESTART_SECONDS):
                return
