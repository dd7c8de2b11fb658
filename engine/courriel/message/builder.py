"""The one message builder: everything is checked here, before any SQL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from secrets import token_hex

from courriel.english import English
from courriel.errors import MessageError, SettingsError
from courriel.mail import Mail
from courriel.message.addresses import Address, Addresses, parse_address, parse_addresses
from courriel.message.attachments import Attachment, check_size
from courriel.message.embedding import embed
from courriel.message.headers import (
    UNSUBSCRIBE_HEADERS,
    custom_fields,
    fold,
    one_line,
    text_field,
    unsubscribe_fields,
)
from courriel.message.parts import Encode, as_base64, mime_tree
from courriel.message.stamps import new_stamp
from courriel.settings import Settings

# Spam filters count a missing To against a mail.
UNDISCLOSED = "To: undisclosed-recipients:;\r\n"

_THE_SENDER = English("the sender")
_THE_SUBJECT = English("the subject")
_THE_ATTACHMENTS = English("the sum of the attachments")
_THE_MAIL = English("the mail, once encoded,")


@dataclass(frozen=True)
class Message:
    """An envelope and its content. Content that is not ASCII needs a relay with SMTPUTF8."""

    sender: str
    recipients: tuple[str, ...]
    message_id: str
    """As in the header, with its angle brackets."""
    chunks: tuple[bytes, ...] = field(repr=False)
    """`data` in parts. In a rendered mail the first ends with the Subject, and each file is one."""
    has_own_id: bool = False
    """Whether the app chose the Message-ID."""

    @cached_property
    def data(self) -> bytes:
        """With CRLF line ends, and not dot-stuffed."""
        return b"".join(self.chunks)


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
    unsubscribe_url: str | None = None,
    encode: Encode = as_base64,
) -> Message:
    """`date` is for a mail that will leave later, since inboxes sort by it."""
    production = settings.environment == "production"
    author = (
        parse_address(sender, _THE_SENDER, production=production)
        if sender
        else sender_setting(settings)
    )
    shown = {
        "From": [author],
        "To": parse_addresses(to, "to", production=production),
        "Cc": parse_addresses(cc, "cc", production=production),
        "Reply-To": parse_addresses(reply_to, "reply_to", production=production),
    }
    hidden = parse_addresses(bcc, "bcc", production=production)
    recipients = envelope([*shown["To"], *shown["Cc"], *hidden])
    mail, files = embed(mail, _checked(attachments or (), settings))

    message_id, stamp = new_stamp(author.domain, settings.idempotency_header, date)
    subject, *others = _other_fields(mail, headers or {}, settings, unsubscribe_url)
    head = "".join([*stamp, *_address_fields(shown), subject])
    chunks = (
        head.encode(),
        "".join(others).encode(),
        *mime_tree(mail, files, token_hex(8), encode),
    )
    check_size(_THE_MAIL, sum(map(len, chunks)), settings, "max_message_bytes")
    return Message(author.email, recipients, message_id, chunks)


def sender_setting(settings: Settings) -> Address:
    return _parsed_setting(settings.require("sender"), settings.environment == "production")


@lru_cache
def _parsed_setting(sender: str, production: bool) -> Address:
    try:
        return parse_address(sender, English("the sender setting"), production=production)
    except MessageError as error:
        raise SettingsError(error.message, hint=error.hint) from None


def envelope(addresses: list[Address]) -> tuple[str, ...]:
    if not addresses:
        raise MessageError(
            English("the mail has no recipient"), hint=English("Pass an address as to=.")
        )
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
    return fields if shown["To"] else [*fields, UNDISCLOSED]


def _other_fields(
    mail: Mail, headers: Mapping[str, str], settings: Settings, unsubscribe_url: str | None
) -> list[str]:
    if not isinstance(headers, Mapping):
        raise MessageError(
            English("headers is not a dict"),
            hint=English("Write it as %(example)s.", example='{"X-Campaign": "reset"}'),
        )
    fields = [
        text_field("Subject", one_line(mail.subject, _THE_SUBJECT)),
        *custom_fields(headers, settings.idempotency_header),
    ]
    given = {name.lower() for name in headers}
    if unsubscribe_url and given.isdisjoint(UNSUBSCRIBE_HEADERS):
        fields += unsubscribe_fields(unsubscribe_url)
    if "auto-submitted" not in given:
        # This asks for no out-of-office reply (RFC 3834).
        fields.append("Auto-Submitted: auto-generated\r\n")
    language = mail.locale.replace("_", "-")
    return [*fields, f"MIME-Version: 1.0\r\nContent-Language: {language}\r\n"]


def _checked(attachments: Iterable[Attachment], settings: Settings) -> list[Attachment]:
    files = list(attachments) if isinstance(attachments, Iterable) else [attachments]
    for file in files:
        if not isinstance(file, Attachment):
            raise MessageError(
                English("an attachment is %(kind)s", kind=type(file).__name__),
                hint=English('Pass attachments=[courriel.Attachment("invoice.pdf", data)].'),
            )
        check_size(repr(file.filename), len(file.data), settings, "max_attachment_bytes")
    total = sum(len(file.data) for file in files)
    check_size(_THE_ATTACHMENTS, total, settings, "max_message_bytes")
    return files
