"""The one message builder: everything is checked here, before any SQL."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import lru_cache
from secrets import token_hex

from courriel.errors import MessageError, SettingsError
from courriel.mail import Mail
from courriel.message.addresses import Address, Addresses, parse_address, parse_addresses
from courriel.message.attachments import Attachment
from courriel.message.headers import custom_fields, fold, one_line, text_field
from courriel.message.parts import body
from courriel.settings import Settings

_STAMP = re.compile(rb"Message-ID: <\w+@(?P<domain>.+)>\r\nDate: .+\r\n(?P<header>.+): \w+\r\n")
_DATE = re.compile(rb"(?m)^Date: [^\r]+")


@dataclass(frozen=True)
class Message:
    """An envelope and its content. Content that is not ASCII needs a relay with SMTPUTF8."""

    sender: str
    recipients: tuple[str, ...]
    message_id: str
    """As in the header, with its angle brackets."""
    data: bytes = field(repr=False)
    """With CRLF line ends, and not dot-stuffed."""


def build_message(
    mail: Mail,
    settings: Settings,
    *,
    to: Addresses,
    cc: Addresses = (),
    bcc: Addresses = (),
    reply_to: Addresses = None,
    sender: str | None = None,
    attachments: Iterable[Attachment] | None = (),
    headers: Mapping[str, str] | None = None,
    date: datetime | None = None,
) -> Message:
    """`date` is for a mail that will leave later, since inboxes sort by it."""
    production = settings.environment == "production"
    author = _author(sender, settings, production)
    shown = {
        "From": [author],
        "To": parse_addresses(to, "to", production=production),
        "Cc": parse_addresses(cc, "cc", production=production),
        "Reply-To": parse_addresses(reply_to, "reply_to", production=production),
    }
    hidden = parse_addresses(bcc, "bcc", production=production)
    recipients = _envelope([*shown["To"], *shown["Cc"], *hidden])
    files = _checked(attachments or (), settings)

    message_id, stamp = _stamp(author.domain, settings.idempotency_header, date)
    fields = [stamp, *_address_fields(shown), *_other_fields(mail, headers or {}, settings)]
    data = b"".join(["".join(fields).encode(), *body(mail, files, token_hex(8))])
    _check_size("the mail, once encoded,", len(data), settings, "max_message_bytes")
    return Message(author.email, recipients, message_id, data)


def restamp(data: bytes) -> tuple[str, bytes]:
    """A built message as a new one, since inboxes hide a mail whose Message-ID they have seen.

    Returns the new Message-ID and the new bytes.
    """
    old = _STAMP.match(data)
    if not old:
        raise MessageError("the message was not built by courriel", hint="Enqueue it again.")
    message_id, stamp = _stamp(old["domain"].decode(), old["header"].decode())
    return message_id, stamp.encode() + data[old.end() :]


def redate(data: bytes, date: datetime) -> bytes:
    """A built message with another `Date`, and every other byte as it was."""
    return _DATE.sub(f"Date: {format_datetime(date.astimezone(UTC))}".encode(), data, count=1)


def _stamp(domain: str, idempotency_header: str, date: datetime | None = None) -> tuple[str, str]:
    token = token_hex(16)
    message_id = f"<{token}@{domain}>"
    written = format_datetime(date.astimezone(UTC) if date else datetime.now(UTC))
    return (
        message_id,
        f"Message-ID: {message_id}\r\nDate: {written}\r\n{idempotency_header}: {token}\r\n",
    )


def _author(sender: str | None, settings: Settings, production: bool) -> Address:
    if sender:
        return parse_address(sender, "the sender", production=production)
    return _sender_setting(settings.require("sender"), production)


@lru_cache
def _sender_setting(sender: str, production: bool) -> Address:
    try:
        return parse_address(sender, "the sender setting", production=production)
    except MessageError as error:
        raise SettingsError(error.message, hint=error.hint) from None


def _envelope(addresses: list[Address]) -> tuple[str, ...]:
    if not addresses:
        raise MessageError("the mail has no recipient", hint="Pass an address as to=.")
    emails: dict[str, str] = {}
    for address in addresses:
        emails.setdefault(address.email.lower(), address.email)
    return tuple(emails.values())


def _address_fields(shown: Mapping[str, list[Address]]) -> list[str]:
    fields = [
        fold(name, ", ".join(address.encoded() for address in addresses))
        for name, addresses in shown.items()
        if addresses
    ]
    # Spam filters count a missing To against a mail.
    return fields if shown["To"] else [*fields, "To: undisclosed-recipients:;\r\n"]


def _other_fields(mail: Mail, headers: Mapping[str, str], settings: Settings) -> list[str]:
    if not isinstance(headers, Mapping):
        raise MessageError("headers is not a dict", hint='Write it as {"X-Campaign": "reset"}.')
    fields = [
        text_field("Subject", one_line(mail.subject, "the subject")),
        *custom_fields(headers, settings.idempotency_header),
    ]
    if not any(name.lower() == "auto-submitted" for name in headers):
        fields.append("Auto-Submitted: auto-generated\r\n")  # no out-of-office replies: RFC 3834
    language = mail.locale.replace("_", "-")
    return [*fields, f"MIME-Version: 1.0\r\nContent-Language: {language}\r\n"]


def _checked(attachments: Iterable[Attachment], settings: Settings) -> list[Attachment]:
    files = list(attachments) if isinstance(attachments, Iterable) else [attachments]
    for file in files:
        if not isinstance(file, Attachment):
            raise MessageError(
                f"an attachment is {type(file).__name__}",
                hint='Pass attachments=[courriel.Attachment("invoice.pdf", data)].',
            )
        _check_size(repr(file.filename), len(file.data), settings, "max_attachment_bytes")
    total = sum(len(file.data) for file in files)
    _check_size("the sum of the attachments", total, settings, "max_message_bytes")
    return files


def _check_size(what: str, size: int, settings: Settings, setting: str) -> None:
    limit = int(getattr(settings, setting))
    if size > limit:
        raise MessageError(
            f"{what} is {size:,} bytes, over the limit of {limit:,}",
            hint=f"Send a link to large files, or raise {setting} if your relay allows it.",
        )
