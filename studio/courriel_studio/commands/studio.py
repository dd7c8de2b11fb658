"""`courriel studio`"""

import gc
import signal
from contextlib import suppress
from functools import partial
from ipaddress import ip_address

import click

from courriel.errors import SettingsError
from courriel.settings import Settings
from courriel_studio.commands.listening import listen, say_ready

_USUAL_PORTS = range(8030, 8040)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"Default: the first free one from {_USUAL_PORTS[0]}. 0 takes any.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs the admin_password setting.",
)
def studio(port: int | None, host: str) -> None:
    """Preview, edit, translate and send the mails, in a browser.

    This also starts a worker, an inbox that catches what it sends (unless smtp_url is set), and a
    private PostgreSQL under .courriel/ (unless database_url is set). All stop with the studio.
    """
    ports = _USUAL_PORTS if port is None else [port]
    # Listening comes first, so that a browser that is already asking waits instead of failing.
    with listen(host, *ports) as listener:
        settings = Settings(environment="development")
        is_local = ip_address(listener.getsockname()[0]).is_loopback
        password = None if is_local else settings.admin_password or ""
        if password == "":
            raise SettingsError(
                f"on {host}, other machines can reach the studio, so it needs a password",
                hint="Set COURRIEL_ADMIN_PASSWORD, or leave out --host.",
            )

        # This import takes 270 ms, which a browser can spend connecting. It makes no garbage, so
        # the collector is kept away from it, which saves 30 ms.
        gc.disable()
        from courriel_studio.server import serve

        gc.freeze()
        # At its usual 700, the collector would spend 50 ms on a large catalog every few pages.
        gc.set_threshold(50_000)
        gc.enable()

        # uvicorn stops cleanly on either signal, and then raises it again.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            serve(settings, listener, password, partial(say_ready, "studio", listener))
