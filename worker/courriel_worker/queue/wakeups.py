"""Listening for commits, to claim their rows sooner. The feeds also poll, so none is missed."""

import threading
from collections.abc import Callable
from contextlib import suppress

from courriel.outbox.database import connect
from courriel_worker.queue.database import DATABASE_ERRORS, is_direct

# The first checks come sooner, so that a worker with little to drain does not wait to exit.
_FIRST_STOP_CHECK_SECONDS, _STOP_CHECK_SECONDS = 0.002, 0.05
_RECONNECT_SECONDS = 1


def listen(url: str, wake: Callable[[], None], stopping: threading.Event) -> None:
    while not stopping.is_set():
        with suppress(*DATABASE_ERRORS), connect(url) as conn:
            if not is_direct(conn):
                return  # behind a pooler, the notifications would go to other clients
            conn.execute("LISTEN courriel")
            wake()
            timeout = _FIRST_STOP_CHECK_SECONDS
            while not stopping.is_set():
                for _ in conn.notifies(timeout=timeout):
                    wake()
                timeout = min(timeout * 1.1, _STOP_CHECK_SECONDS)
        stopping.wait(_RECONNECT_SECONDS)
