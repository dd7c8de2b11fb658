"""A message that another library built: its envelope is read, and what it lacks is added."""

import email.message
import re
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_tz

from courriel.errors import MessageError
from courriel.message.addresses import (
    Address,
    Addresses,
    check_count,
    parse_address,
    parse_addresses,
    read_address_header,
)
from courriel.message.attachments import check_size
from courriel.message.builder import UNDISCLOSED, Message, envelope, sender_setting
from courriel.message.entities import Entity, HeaderField, flatten, split_entity
from courriel.message.headers import UNSUBSCRIBE_HEADERS, fold, unsubscribe_fields
from courriel.message.stamps import new_stamp
from courriel.message.transfer import Fitter
from courriel.settings import Settings

FinishedMessage = email.message.Message | bytes | bytearray | memoryview

# The three headers of `stamps.py` must fit in the first bytes, since a resend reads no others.
_MAX_STAMP_FIELD_BYTES = 500
# What a saved file may have before its headers: a BOM, blank lines, and an mbox's "From " line.
_FILE_START = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:From (?![ \t]*:)[^\r\n]*(?:\r\n|\r|\n))?")
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]+@[!-;=?A-~]+)>?")


def open_message(message: object, settings: Settings) -> Entity:
    if isinstance(message, email.message.Message):
        data = _flattened(message)
    elif isinstance(message, bytes | bytearray | memoryview):
        data = _FILE_START.sub(b"", bytes(message), count=1)
    else:
        raise MessageError(
            f"the message is {type(message).__name__}",
            hint="Pass an email.message.EmailMessage, or its bytes.",
        )
    check_size("the message", len(data), settings, "max_message_bytes")
    entity = split_entity(data)
    if not data or not entity.has_blank_line:
        line = entity.body[:60].partition(b"\n")[0].decode(errors="replace").strip()
        raise MessageError(
            f"the message has {line!r} where a header should be",
            hint="Begin with headers such as `Subject: Hello`, and end them with an empty line.",
        )
    return entity


def recipients_of(
    entity: Entity, settings: Settings, to: Addresses, bcc: Addresses
) -> tuple[list[Address], list[Address]]:
    """Who the message is for, and who gets a copy. `to` takes the place of all its headers."""
    production = settings.environment == "production"
    hidden = parse_addresses(bcc, "bcc", production=production)
    if to is not None:
        return parse_addresses(to, "to", production=production), hidden
    names = ["To", "Cc", "Bcc"]
    if _is_resent(entity):
        names = [f"Resent-{name}" for name in names]
        if any(len(entity.values(name.lower())) > 1 for name in ["Resent-Date", *names]):
            raise MessageError(
                "the message was resent more than once, so its recipients are not clear",
                hint="Pass them as to=.",
            )
    main, copied, blind = (_addresses(entity, name, production) for name in names)
    return main, [*copied, *blind, *hidden]


def finish_message(
    entity: Entity,
    settings: Settings,
    *,
    to: list[Address],
    copies: list[Address],
    sender: str | None = None,
    date: datetime | None = None,
    unsubscribe_url: str | None = None,
) -> Message:
    """`date` is for a mail that will leave later, since inboxes sort by it."""
    recipients = envelope([*to, *copies])
    author = _author(entity, sender, settings)
    had_bcc = [entity.take("bcc"), entity.take("resent-bcc")] != [None, None]
    if not entity.get("from"):
        entity.put(fold("From", author.encoded()))
    if not entity.get("to") and not entity.get("cc"):
        is_alone = len(to) == 1 and not had_bcc
        entity.put(fold("To", to[0].encoded()) if is_alone else UNDISCLOSED)
    if not entity.get("mime-version"):
        entity.put("MIME-Version: 1.0\r\n")
    if unsubscribe_url and not any(map(entity.get, UNSUBSCRIBE_HEADERS)):
        for field in unsubscribe_fields(unsubscribe_url):
            entity.put(field)

    is_signed = bool(entity.get("dkim-signature"))
    new_id, fields = new_stamp(author.domain, settings.idempotency_header, date)
    # The message keeps its own Message-ID, Date and idempotency header if they are valid.
    stamp = [HeaderField.of(field) for field in fields]
    own_id, own_date, own_key = (_usable(entity.take(field.name)) for field in stamp)
    found = _MESSAGE_ID.fullmatch(own_id.value) if own_id else None
    message_id = f"<{found[1]}>" if found else new_id
    if own_id and found:
        stamp[0] = (
            own_id if found[0] == message_id else HeaderField.of(f"Message-ID: {message_id}\r\n")
        )
    if own_date and parsedate_tz(own_date.value) and (is_signed or not date):
        stamp[1] = own_date
    stamp[2] = own_key or stamp[2]

    entity = Fitter(settings).fit(entity)
    entity.fields[:0] = stamp
    data = bytes(entity)
    data += b"" if data.endswith(b"\r\n") else b"\r\n"
    check_size("the message, once encoded,", len(data), settings, "max_message_bytes")
    return Message(author.email, recipients, message_id, (data,), has_own_id=bool(found))


def _flattened(message: email.message.Message) -> bytes:
    try:
        return flatten(message)
    except TypeError:  # The standard library raises this on broken RFC 2231 sections.
        raise MessageError("a Content-Type has a broken parameter", hint="Correct it.") from None


def _is_resent(entity: Entity) -> bool:
    return any(entity.get(name) for name in ("resent-to", "resent-cc", "resent-bcc"))


def _addresses(entity: Entity, name: str, production: bool = False) -> list[Address]:
    """The addresses of the headers of this name. A header that breaks RFC 5322 is also mended."""
    found: list[Address] = []
    for index, field in enumerate(entity.fields):
        if field.name == name.lower():
            header = read_address_header(field.value, name, production=production)
            found += header.addresses
            if not header.is_well_formed and not entity.get("dkim-signature"):
                entity.fields[index] = HeaderField.of(fold(name, header.encoded))
    check_count(len(found), name)
    return found


def _author(entity: Entity, sender: str | None, settings: Settings) -> Address:
    """A reserved domain passes even in production: Django reports errors from root@localhost."""
    if sender:
        # From is read only so that it is mended if need be, as `Acme, Inc. <a@example.com>` is.
        with suppress(MessageError):
            _addresses(entity, "From")
        return parse_address(sender, "the sender")
    names = ["Resent-Sender", "Resent-From"] if _is_resent(entity) else []
    found = [each for name in [*names, "Sender", "From"] for each in _addresses(entity, name)]
    return found[0] if found else sender_setting(settings)


def _usable(field: HeaderField | None) -> HeaderField | None:
    if not field or not field.value or len(field.raw) > _MAX_STAMP_FIELD_BYTES:
        return None
    is_plain = field.raw.isascii() and field.value.isprintable()
    return field if is_plain and field.raw[len(field.name) :].startswith(b":") else None
