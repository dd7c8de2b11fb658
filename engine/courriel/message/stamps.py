"""The three headers that begin every message: Message-ID, Date and the idempotency header.

They come first so that an operator's resend or reschedule reads and rewrites only the first bytes.
"""

import re
import time
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import lru_cache
from secrets import token_hex

from courriel.errors import MessageError

_REST = rb".*\r\n(?:[ \t].*\r\n)*"  # The rest of a field, which may be folded.
_STAMP = re.compile(
    rb"Message-ID:\s*<[^>]*@(?P<domain>[^@>]+)>%s(?P<date>Date:%s)(?P<header>[^:]+):%s"
    % (_REST, _REST, _REST),
    re.IGNORECASE,
)


def new_stamp(
    domain: str, idempotency_header: str, date: datetime | None = None
) -> tuple[str, list[str]]:
    """A new Message-ID, and the three fields."""
    token = token_hex(16)
    message_id = f"<{token}@{domain}>"
    dated = _date(int(date.timestamp() if date else time.time()))
    fields = [f"Message-ID: {message_id}\r\n", dated, f"{idempotency_header}: {token}\r\n"]
    return message_id, fields


def restamp(data: bytes) -> tuple[str, bytes]:
    """A stored message as a new one, since inboxes hide a mail whose Message-ID they have seen.

    Returns the new Message-ID and the new bytes.
    """
    old = _stamp_of(data)
    message_id, fields = new_stamp(old["domain"].decode(), old["header"].decode())
    return message_id, "".join(fields).encode() + data[old.end() :]


def redate(data: bytes, date: datetime) -> bytes:
    """A stored message with another `Date`, and every other byte as it was."""
    start, end = _stamp_of(data).span("date")
    return data[:start] + _date(int(date.timestamp())).encode() + data[end:]


def _stamp_of(data: bytes) -> re.Match[bytes]:
    if not (found := _STAMP.match(data)):
        raise MessageError("the message was not enqueued by courriel", hint="Enqueue it again.")
    return found


@lru_cache(maxsize=1)
def _date(timestamp: int) -> str:
    return f"Date: {format_datetime(datetime.fromtimestamp(timestamp, UTC))}\r\n"
