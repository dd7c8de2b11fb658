"""What the studio's worker needs, unless the settings name one: a database, and an SMTP server."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from secrets import token_hex

from aiosmtpd.smtp import SMTP, Envelope, Session

from courriel.message.reader import read_message
from courriel.outbox.database import connect
from courriel.outbox.schema import migrate, require_schema
from courriel.project.saving import write_atomically
from courriel.settings import Settings
from courriel_studio.inbox.mailbox import Mailbox
from courriel_studio.postgres import PrivatePostgres

_SMALL_POSTGRES = {
    "max_logical_replication_workers": "0",
    "autovacuum": "off",  # one process fewer; the outbox is vacuumed at each start instead
    "jit": "off",
    "shared_buffers": "16MB",
    "shared_preload_libraries": "plpgsql",  # loaded once, and not by each connection
}


@contextmanager
def services(
    settings: Settings,
    data_folder: Path,
    mailbox: Mailbox,
    on_arrival: Callable[[], None],
    loop: asyncio.AbstractEventLoop,
) -> Iterator[Settings]:
    """Start what is missing, and give the worker's settings. A failure leaves nothing running."""
    settings = replace(settings, alert_webhook_url=None)
    has_relay = bool(settings.smtp_url or settings.provider_url)
    if settings.database_url and has_relay:  # the studio then needs no folder of its own
        settings = replace(settings, secret_key=settings.secret_key or token_hex())
    else:
        write_atomically(data_folder / ".gitignore", b"*\n")
        settings = replace(settings, secret_key=settings.secret_key or _own_key(data_folder))
    with ExitStack() as started:
        if settings.database_url:
            with connect(settings.database_url) as conn:
                require_schema(conn)  # it may be the real one, which is not the studio's to alter
        else:
            url = started.enter_context(_private_database(data_folder))
            # This database is only for mail, so a handler that fails to import stops no test.
            # The app's own hooks read another database, and would not know these mails.
            settings = replace(settings, database_url=url, handlers=(), hooks_url=None)
        if not has_relay:
            inbox = _receiving(mailbox, 2 * settings.max_message_bytes, on_arrival, loop)
            # Nothing leaves the machine, so there is no one to protect from a test.
            url = started.enter_context(inbox)
            settings = replace(settings, smtp_url=url, smtp_oauth={}, fallback_url=None)
            settings = replace(settings, allowed_recipients=(), redirect_to=None)
        yield settings


@contextmanager
def _private_database(data_folder: Path) -> Iterator[str]:
    """While it runs, a file holds its URL, so that a script can try sending through it."""
    url_file = data_folder / "database_url"
    with PrivatePostgres(data_folder / "postgres", _SMALL_POSTGRES) as server:
        with connect(server.url) as conn:
            migrate(conn)
            conn.execute("VACUUM courriel.outbox")
        write_atomically(url_file, server.url.encode())
        try:
            yield server.url
        finally:
            url_file.unlink(missing_ok=True)


def _own_key(data_folder: Path) -> str:
    """Signs the unsubscribe links of tests. It is kept, so that they work after a restart."""
    path = data_folder / "secret_key"
    if not path.exists():
        write_atomically(path, token_hex().encode())
    return path.read_text(encoding="ascii")


class _Handler:
    """Keeps what it receives, and relays nothing."""

    def __init__(self, mailbox: Mailbox, on_arrival: Callable[[], None]) -> None:
        self._mailbox = mailbox
        self._on_arrival = on_arrival
        self._in_order = asyncio.Lock()

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        async with self._in_order:
            await asyncio.to_thread(self._keep, envelope.rcpt_tos, envelope.original_content or b"")
        self._on_arrival()
        return "250 Kept in the studio's inbox"

    def _keep(self, recipients: list[str], data: bytes) -> None:
        self._mailbox.add(recipients, read_message(data).headers.get("subject", ""), data)


@contextmanager
def _receiving(
    mailbox: Mailbox,
    max_bytes: int,
    on_arrival: Callable[[], None],
    loop: asyncio.AbstractEventLoop,
) -> Iterator[str]:
    """Serve on another thread's loop, on a free loopback port. Gives the `smtp_url`."""
    handler = _Handler(mailbox, on_arrival)

    def session() -> SMTP:
        return SMTP(handler, hostname="localhost", data_size_limit=max_bytes, enable_SMTPUTF8=True)

    starting = loop.create_server(session, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield f"smtp+insecure://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        loop.call_soon_threadsafe(server.close)
