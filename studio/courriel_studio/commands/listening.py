"""The socket of each command that serves pages."""

import errno
import socket

import click
from starlette.types import ASGIApp

from courriel.errors import CourrielError


def listen(host: str, *ports: int) -> socket.socket:
    """Listen on the first of these ports that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CourrielError(
                    f"cannot listen on {host}, port {port}: {error.strerror}",
                    hint="Choose another --host or --port.",
                ) from None
        else:
            # Without this, each answer waits 40 ms. asyncio sets it only on its own sockets.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise CourrielError(f"port {ports[-1]} is in use", hint="Choose another with --port.")


def say_ready(name: str, listener: socket.socket) -> None:
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    click.echo(f"courriel {name} ready at http://{host}:{port}")


def serve_alone(name: str, app: ASGIApp, host: str, port: int) -> None:
    import uvicorn  # not at the top, since the studio listens before it imports its server

    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", server_header=False
    )
    with listen(host, port) as listener:
        say_ready(name, listener)
        uvicorn.Server(config).run([listener])
