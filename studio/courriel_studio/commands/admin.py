"""`courriel admin`"""

import socket

import click
import uvicorn

from courriel.settings import Settings
from courriel_studio.admin.app import standalone_admin


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8026, show_default=True)
def admin(host: str, port: int) -> None:
    """Serve the admin view of the outbox, behind admin_password.

    /health and /metrics need no password. Off this machine, put a TLS proxy in front.
    """
    config = uvicorn.Config(
        standalone_admin(Settings()), log_level="warning", lifespan="off", ws="none"
    )
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family) as listener:
        # asyncio leaves this out for a socket that it did not make, and each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        click.echo(f"courriel admin ready at http://{shown}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
