"""Serving the studio until it is told to stop."""

import gc
import logging
import socket
import sys
from collections.abc import Callable

import uvicorn

from courriel_studio.app import create_studio
from courriel_studio.studio import Studio


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, studio: Studio, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._studio = studio
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # The command paused the collector for the imports. What they made is never garbage.
        gc.freeze()
        gc.enable()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._studio.changes.close()  # uvicorn waits for the event streams to end
        await super().shutdown(sockets)


def serve(
    studio: Studio, listener: socket.socket, password: str | None, on_ready: Callable[[], None]
) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    # A repaint gives up the interpreter at each file that it reads. By default, it then waits
    # 5 ms for a thread that is checking a mail to hand it back.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        create_studio(studio, password),
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    _Server(config, studio, on_ready).run([listener])
