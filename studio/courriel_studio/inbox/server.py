"""The built-in inbox's SMTP server. It keeps what it receives and relays nothing."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiosmtpd.smtp import SMTP, Envelope, Session

from courriel.message.reader import read_message
from courriel_studio.inbox.mailbox import Mailbox


class _Handler:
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
def receiving(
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
