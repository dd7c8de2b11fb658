"""The database, the worker and the inbox's server, run behind the previews in one thread."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from courriel.errors import CourrielError
from courriel.settings import Settings
from courriel_studio.inbox.mailbox import Mailbox
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.sending import relay_host

_FIRST_PAINT_SECONDS = 1.5
_RETRY_SECONDS = 3
_LONGEST_START_SECONDS = 45
_SMALL_POSTGRES = {"max_logical_replication_workers": "0", "jit": "off", "shared_buffers": "16MB"}

_log = logging.getLogger(__name__)


class Delivery:
    def __init__(self, settings: Settings, data_folder: Path, changes: Changes) -> None:
        self.mailbox = Mailbox(data_folder / "inbox")
        self.relay = relay_host(settings)
        self.running: Settings | None = None
        """The worker's settings, once it runs."""
        self.problem: str | None = None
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
        raise CourrielError(self.problem or "the database is still starting; try again shortly")

    def run(self, loop: asyncio.AbstractEventLoop) -> None:
        """Block until `stop`. The imports below would slow the first paint, so they wait."""
        self._wanted.wait(_FIRST_PAINT_SECONDS)
        settings = None
        with ExitStack() as started:
            while not self._stopping.is_set():
                try:
                    settings = settings or self._start(started, loop)
                    self._work(settings)
                except Exception as error:  # whatever it is, the previews go on and a page tells it
                    self._fail(error)
                    self._stopping.wait(_RETRY_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
        self._wanted.set()
        self._stop_worker()

    def _start(self, started: ExitStack, loop: asyncio.AbstractEventLoop) -> Settings:
        """Start both or neither, and leave it to `started` to stop them."""
        with ExitStack() as starting:
            settings = self._with_inbox(self._with_database(starting), starting, loop)
            started.push(starting.pop_all())
        return settings

    def _with_database(self, started: ExitStack) -> Settings:
        from courriel.outbox.database import connect
        from courriel.outbox.schema import migrate, require_schema
        from courriel_studio.postgres import PrivatePostgres

        changes: dict[str, Any] = {"alert_webhook_url": None}
        if url := self._settings.database_url:
            with connect(url) as conn:
                require_schema(conn)  # it may be the real one, which is not the studio's to alter
        else:
            self._make_data_folder()
            postgres = PrivatePostgres(self._data_folder / "postgres", _SMALL_POSTGRES)
            url = started.enter_context(postgres).url
            with connect(url) as conn:
                migrate(conn)
            # No app can put a job here, so its handlers need not import for a test to leave.
            changes |= {"database_url": url, "handlers": ()}
        return replace(self._settings, **changes)

    def _with_inbox(
        self, settings: Settings, started: ExitStack, loop: asyncio.AbstractEventLoop
    ) -> Settings:
        if self.relay:
            return settings
        from courriel_studio.inbox.server import receiving

        self._make_data_folder()
        server = receiving(self.mailbox, 2 * settings.max_message_bytes, self._tell_pages, loop)
        url = started.enter_context(server)
        # Nothing leaves the machine, so there is no one to protect from a test.
        return replace(settings, smtp_url=url, allowed_recipients=(), redirect_to=None)

    def _work(self, settings: Settings) -> None:
        from courriel_worker.worker import Worker

        def ready() -> None:
            self.running, self.problem = settings, None
            self._settled.set()
            self._tell_pages()

        worker = Worker(settings)
        self._stop_worker = worker.stop
        if not self._stopping.is_set():
            worker.run(on_ready=ready)

    def _fail(self, error: Exception) -> None:
        before, self.running, self.problem = self.problem, None, str(error)
        self._settled.set()
        if self.problem != before:
            foreseen = isinstance(error, CourrielError | OSError)
            _log.warning("Test mails cannot be sent: %s", error, exc_info=not foreseen)
            self._tell_pages()

    def _make_data_folder(self) -> None:
        self._data_folder.mkdir(exist_ok=True)
        (self._data_folder / ".gitignore").write_text("*\n")

    def _tell_pages(self) -> None:
        self._changes.publish(Topic.DELIVERY)
