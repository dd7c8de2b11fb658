"""The worker's threads. If one of them crashes, all of them stop."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from courriel_worker.queue.database import DATABASE_ERRORS


class Threads:
    def __init__(self, on_crash: Callable[[], None]) -> None:
        self.crash: BaseException | None = None
        self._on_crash = on_crash
        self._threads: list[threading.Thread] = []

    def start(self, name: str, target: Callable[[], None]) -> threading.Thread:
        # It is a daemon, so that a relay or a handler that hangs cannot keep the process alive.
        thread = threading.Thread(target=self._guard, args=(target,), name=name, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread

    def repeat(
        self, name: str, chore: Callable[[], None], seconds: float, until: threading.Event
    ) -> None:
        """Do a chore at intervals, through outages of the database."""
        self.start(name, partial(_repeat, chore, seconds, until))

    def join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _guard(self, target: Callable[[], None]) -> None:
        try:
            target()
        except BaseException as error:
            # A worker that limps on with a thread missing would look alive and send nothing.
            self.crash = self.crash or error
            self._on_crash()


def _repeat(chore: Callable[[], None], seconds: float, until: threading.Event) -> None:
    while not until.is_set():
        with suppress(*DATABASE_ERRORS):
            chore()
        until.wait(seconds)
