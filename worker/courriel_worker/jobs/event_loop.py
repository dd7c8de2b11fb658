"""The event loop that async handlers share, and how to tell that one of them blocks it."""

import asyncio
import os
import sys
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from courriel_worker.jobs.forks import exit_fork


class SharedLoop:
    """One loop for all handlers, so that they can share a client or a pool."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._handler_tasks: WeakSet[asyncio.Task[None]] = WeakSet()
        self._to_start: deque[Coroutine[Any, Any, None]] = deque()
        self._is_woken = self._is_closing = False
        self._pinged_at: float | None = None
        self._task_at_fork: asyncio.Task[Any] | None = None

    def run(self) -> None:
        """A `sys.exit()` in any task stops a loop. This one goes on, for the other handlers."""
        pid = os.getpid()
        if sys.platform != "win32":
            # A fork that came back to a running loop would run the other handlers a second time.
            os.register_at_fork(before=self._note_task, after_in_child=self._loop.stop)
        while not self._is_closing:
            with suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()
            if os.getpid() != pid:
                task = self._task_at_fork
                exit_fork(
                    task.exception() if task and task.done() and not task.cancelled() else None
                )
        self._loop.close()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop)

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self._to_start.append(coroutine)
        # Waking the loop is a system call, so handlers that start together share one.
        if not self._is_woken:
            self._is_woken = True
            self._loop.call_soon_threadsafe(self._create_tasks)

    def cancel(self, task: asyncio.Task[None]) -> None:
        self._loop.call_soon_threadsafe(task.cancel)

    def seconds_blocked(self) -> float:
        """How long an earlier call's ping has gone unanswered. Call it at short intervals."""
        if (pinged_at := self._pinged_at) is not None:
            return time.monotonic() - pinged_at
        self._pinged_at = time.monotonic()
        self._loop.call_soon_threadsafe(self._answer_ping)
        return 0

    def running_handler(self) -> asyncio.Task[None] | None:
        """The task of the handler whose code runs at this instant, if there is one."""
        task = asyncio.current_task(self._loop)
        return task if task in self._handler_tasks else None

    def _note_task(self) -> None:
        self._task_at_fork = asyncio.current_task(self._loop)

    def _stop(self) -> None:
        self._is_closing = True
        self._loop.stop()

    def _create_tasks(self) -> None:
        self._is_woken = False
        while self._to_start:
            self._handler_tasks.add(self._loop.create_task(self._to_start.popleft()))

    def _answer_ping(self) -> None:
        self._pinged_at = None
