"""Serving the studio until it is told to stop."""

import logging
import socket
import sys
from collections.abc import Callable

import uvicorn

from courriel.settings import Settings
from courriel_studio.app import create_studio
from courriel_studio.shell.rendering import keep_pages_compiled
from courriel_studio.workspace.live import Changes


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, changes: Changes, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._changes = changes
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._changes.close()  # uvicorn waits for the event streams to end
        await super().shutdown(sockets)


def serve(
    settings: Settings, listener: socket.socket, password: str | None, on_ready: Callable[[], None]
) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    keep_pages_compiled()
    changes = Changes()
    # A request releases the GIL at each file that it reads, and by default waits 5 ms to get it
    # back from a busy thread. While a slow template renders, a preview would take half a second.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        create_studio(settings, changes, password),
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    _Server(config, changes, on_ready).run([listener])
