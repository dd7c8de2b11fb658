"""Listening for commits. Only a hint: the feeds also poll."""

import threading
from collections.abc import Callable
from contextlib import suppress

from courriel.outbox.database import connect
from courriel_worker.queue.database import DATABASE_ERRORS, is_direct

_STOP_CHECK_SECONDS = 0.05
_RECONNECT_SECONDS = 1


def listen(url: str, wake: Callable[[], None], stopping: threading.Event) -> None:
    while not stopping.is_set():
        with suppress(*DATABASE_ERRORS), connect(url) as conn:
            if not is_direct(conn):
                return  # behind a pooler, the notifications would go to other clients
            conn.execute("LISTEN courriel")
            wake()
            while not stopping.is_set():
                for _ in conn.notifies(timeout=_STOP_CHECK_SECONDS):
                    wake()
        stopping.wait(_RECONNECT_SECONDS)
