"""Reading one mail back from the outbox, for a support page or a "view in browser" link."""

import asyncio
import json
from dataclasses import dataclass, field
from email.message import EmailMessage
from typing import Any

from courriel.errors import MessageError
from courriel.mail import InlineImage
from courriel.message.embedding import with_data_urls
from courriel.message.reader import AttachedFile, read_message
from courriel.outbox.connections import afetch_row, fetch_row
from courriel.outbox.packing import unpack_stored
from courriel.outbox.queries import load_queries
from courriel.outbox.states import State

_QUERY = load_queries(__file__)["one_mail"]
_MAX_ID = 2**63 - 1


@dataclass(frozen=True)
class StoredMail:
    """A mail as it was, or will be, sent."""

    id: int
    template: str
    """Or the `name` of a finished message."""
    locale: str
    state: State
    recipients: tuple[str, ...]
    """Everyone that it was for, `bcc` included."""
    tags: dict[str, str]
    subject: str
    html: str = field(repr=False)
    """Empty for a mail that is only text."""
    text: str = field(repr=False)
    images: tuple[InlineImage, ...] = field(repr=False)
    attachments: tuple[AttachedFile, ...] = field(repr=False)
    message: EmailMessage = field(repr=False)

    @property
    def browser_html(self) -> str:
        """`html` with its embedded images as `data:` URLs, since a browser cannot follow `cid:`."""
        return with_data_urls(self.html, self.images)


def read_mail(conn: object, id: int | None) -> StoredMail | None:
    """The mail with this id. None once its body is erased or expired, and for any other id.

    Ids count up, so check that the mail is your visitor's, by its `recipients` or `tags`.

    Args:
        conn: A psycopg connection, a SQLAlchemy Session or Connection, or django.db.connection.
        id: From the mail's receipt.
    """
    return _parsed(*fetch_row(conn, _QUERY, id=_as_id(id)))


async def aread_mail(conn: object, id: int | None) -> StoredMail | None:
    """`read_mail`, on an asynchronous connection."""
    row = await afetch_row(conn, _QUERY, id=_as_id(id))
    return await asyncio.to_thread(_parsed, *row)  # A large mail would block the loop.


def _as_id(id: object) -> int:
    """An id from a URL may be too large for PostgreSQL. It then becomes 0, which no row has."""
    if not isinstance(id, int | None):
        raise MessageError(f"the id is {type(id).__name__}", hint="Pass the receipt's id, an int.")
    return int(id) if id and 0 < id <= _MAX_ID else 0


def _parsed(facts: str | None, body: Any) -> StoredMail | None:
    if facts is None:
        return None
    id, name, locale, state, recipients, tags, packed = json.loads(facts)
    parsed = read_message(unpack_stored(bytes(body), packed))
    return StoredMail(
        id=id,
        template=name,
        locale=locale or "",
        state=State(state),
        recipients=tuple(recipients),
        tags=tags or {},
        subject=parsed.subject,
        html=parsed.html,
        text=parsed.text,
        images=parsed.images,
        attachments=parsed.attachments,
        message=parsed.message,
    )
