"""Tells the open pages that something has changed."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal

Topic = Literal["files", "delivery"]


class Changes:
    def __init__(self) -> None:
        self.revisions: dict[Topic, str] = {"files": _fresh(), "delivery": _fresh()}
        """Random, so that a page also notices a restart of the studio."""
        self.closed = False
        self._listeners: set[Callable[[], object]] = set()

    def publish(self, topic: Topic) -> None:
        """May be called from any thread."""
        self.revisions[topic] = _fresh()
        self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        listener = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        self._listeners.add(listener)
        try:
            yield changed
        finally:
            self._listeners.remove(listener)

    def _wake(self) -> None:
        for listener in self._listeners.copy():
            listener()


def _fresh() -> str:
    return os.urandom(6).hex()
