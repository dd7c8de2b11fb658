"""Runs the database, the worker and the inbox's SMTP server from one background thread."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from copy import copy
from pathlib import Path

from courriel.english import English
from courriel.errors import CourrielError
from courriel.settings import Settings
from courriel_studio.inbox.mailbox import Mailbox
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.sending import relay_host

_FIRST_PAINT_SECONDS = 1.5
_RETRY_SECONDS = 3
_LONGEST_START_SECONDS = 45

_log = logging.getLogger(__name__)


class Delivery:
    def __init__(self, settings: Settings, data_folder: Path, changes: Changes) -> None:
        self.mailbox = Mailbox(data_folder / "inbox")
        self.relay = relay_host(settings)
        self.running: Settings | None = None
        """The worker's settings, once it runs."""
        self.problem: CourrielError | None = None
        self._settings = settings
        self._data_folder = data_folder
        self._changes = changes
        self._wanted = threading.Event()
        self._settled = threading.Event()
        self._stopping = threading.Event()
        self._stop_worker: Callable[[], None] = lambda: None

    def require(self) -> Settings:
        """Wait for the start, and give the worker's settings."""
        self._wanted.set()
        self._settled.wait(_LONGEST_START_SECONDS)
        if running := self.running:
            return running
        if problem := self.problem:
            raise copy(problem)  # raising the same error again would lengthen its traceback
        raise CourrielError(English("the database is still starting; try again shortly"))

    def run(self, loop: asyncio.AbstractEventLoop) -> None:
        """Block until `stop`. The start waits a moment, so as not to delay the first page."""
        self._wanted.wait(_FIRST_PAINT_SECONDS)
        settings = None
        with ExitStack() as started:
            while not self._stopping.is_set():
                try:
                    settings = settings or self._start(started, loop)
                    self._work(settings)
                except Exception as error:  # previews must go on, and the inbox shows the error
                    self._fail(error)
                    self._stopping.wait(_RETRY_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
        self._wanted.set()
        self._stop_worker()

    def _start(self, started: ExitStack, loop: asyncio.AbstractEventLoop) -> Settings:
        from courriel_studio.inbox.services import services  # 130 ms, with the database driver

        starting = services(self._settings, self._data_folder, self.mailbox, self._tell_pages, loop)
        return started.enter_context(starting)

    def _work(self, settings: Settings) -> None:
        from courriel_worker.worker import Worker  # it loads the database driver too

        def ready() -> None:
            self.running, self.problem = settings, None
            self._settled.set()
            self._tell_pages()

        worker = Worker(settings)
        self._stop_worker = worker.stop
        if not self._stopping.is_set():
            worker.run(on_ready=ready)

    def _fail(self, error: Exception) -> None:
        before, self.running = self.problem, None
        self.problem = error if isinstance(error, CourrielError) else CourrielError(str(error))
        self._settled.set()
        if str(self.problem) != str(before):
            foreseen = isinstance(error, CourrielError | OSError)
            _log.warning("Test mails cannot be sent: %s", error, exc_info=not foreseen)
            self._tell_pages()

    def _tell_pages(self) -> None:
        self._changes.publish(Topic.DELIVERY)
