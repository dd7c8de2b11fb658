"""A message taken apart, for the APIs that want fields and build the MIME themselves.

What has no place among the fields raises `UnfitError`, so that nothing is left out unnoticed.
"""

import binascii
import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import policy
from email.message import Message
from email.parser import HeaderParser
from email.utils import collapse_rfc2231_value, getaddresses
from typing import NamedTuple

from courriel.message.headers import encoded_word
from courriel_worker.transports.seam import Parcel, UnfitError

# These headers are not sent as headers: the API has a field for each, or the provider writes it.
_NOT_PASSED_ON = re.compile(
    r"from|to|cc|bcc|reply-to|subject|date|mime-version|return-path|received"
    r"|content-(type|transfer-encoding|disposition|length)",
    re.IGNORECASE,
)
_SEALED = re.compile(r"multipart/(signed|encrypted)|application/(x-)?pkcs7-mime")
_COULD_END_A_NAME = re.compile(r'["\\<>@\x00-\x1f]')
_MOST_LEVELS = 10


class NamedAddress(NamedTuple):
    name: str
    email: str

    def __str__(self) -> str:
        if _COULD_END_A_NAME.search(self.name):  # so that no parser finds a second address in it
            return f"{encoded_word(self.name.encode())} <{self.email}>"
        return f'"{self.name}" <{self.email}>' if self.name else self.email

    def as_json(self) -> dict[str, str]:
        return {"email": self.email, "name": self.name} if self.name else {"email": self.email}


class Audience(NamedTuple):
    to: list[NamedAddress]
    cc: list[NamedAddress]
    bcc: list[NamedAddress]

    @property
    def emails(self) -> tuple[str, ...]:
        return tuple(each.email for group in self for each in group)


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    parameters: dict[str, str]
    data: bytes = field(repr=False)
    content_id: str | None
    """Set only for an image that the HTML embeds."""

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()

    @property
    def content_type(self) -> str:
        parameters = (f'{name}="{value}"' for name, value in self.parameters.items())
        return "; ".join([self.media_type, *parameters])

    @property
    def has_other_charset(self) -> bool:
        """Whether this is text that would be misread as UTF-8."""
        if not self.media_type.startswith("text/"):
            return False
        try:
            text = self.data.decode(self.parameters.get("charset", "utf-8"))
        except (LookupError, ValueError):  # the charset is wrong, so nothing is lost with it
            return False
        return text != self.data.decode(errors="replace")


@dataclass
class MessageFields:
    sender: NamedAddress
    audience: Audience
    """It holds only recipients of the envelope, and `to` is never empty."""
    reply_to: list[NamedAddress]
    subject: str
    headers: list[tuple[str, str]]
    text: str | None = None
    html: str | None = None
    files: list[File] = field(default_factory=list)

    def required_subject(self) -> str:
        if not self.subject:
            raise UnfitError("a mail with no subject")
        return self.subject

    def headers_by_name(self) -> dict[str, str]:
        seen = set()
        for name, _ in self.headers:
            if name.lower() in seen:
                raise UnfitError(f"the header {name} twice")
            seen.add(name.lower())
        return dict(self.headers)


@contextmanager
def _refusing_unreadable_headers() -> Iterator[None]:
    """The `email` package raises these on odd input, and one mail must not stop the worker."""
    try:
        yield
    except (LookupError, RecursionError, TypeError, ValueError):
        raise UnfitError("a header that cannot be read") from None


@_refusing_unreadable_headers()
def read_fields(parcel: Parcel) -> MessageFields:
    head, body = _split(parcel.data)
    if "DKIM-Signature" in head:
        raise UnfitError("a mail that is already signed")
    senders, reply_to = _mailboxes(head, "From"), _mailboxes(head, "Reply-To")
    if len(senders) != 1 or (head.get("Reply-To") and not reply_to):
        raise UnfitError("a From or a Reply-To that is not a plain address")
    fields = MessageFields(
        senders[0],
        _with_someone_in_to(_audience(head, parcel.recipients)),
        reply_to,
        _decoded(head.get("Subject", "")),
        [(name, value) for name, value in head.items() if not _NOT_PASSED_ON.fullmatch(name)],
    )
    _add_part(fields, head, body, [])
    if not fields.text and not fields.html:
        raise UnfitError("a mail with no text")
    return fields


@_refusing_unreadable_headers()
def read_audience(parcel: Parcel) -> Audience:
    """The envelope, sorted by the header that shows each address."""
    return _audience(_split(parcel.data)[0], parcel.recipients)


def _audience(head: Message, recipients: tuple[str, ...]) -> Audience:
    left = {address.lower(): address for address in recipients}
    to, cc = (
        [
            NamedAddress(name, left.pop(email.lower()))
            for name, email in _mailboxes(head, header)
            if email.lower() in left
        ]
        for header in ("To", "Cc")
    )
    return Audience(to, cc, [NamedAddress("", address) for address in left.values()])


def _with_someone_in_to(audience: Audience) -> Audience:
    """These APIs refuse a mail with no `to`, so others take that place.

    If only hidden recipients are left, the request is for the first alone, so that none of them
    sees another. The others follow in requests of their own.
    """
    if audience.to:
        return audience
    if audience.cc:
        return Audience(audience.cc, [], audience.bcc)
    return Audience(audience.bcc[:1], [], [])


def _add_part(fields: MessageFields, head: Message, body: bytes, parents: list[str]) -> None:
    media_type = head.get_content_type()
    is_attached = head.get_content_disposition() == "attachment"
    if _SEALED.fullmatch(media_type) and not (is_attached and parents):
        raise UnfitError("a signed or encrypted mail")
    if head.get_content_maintype() == "multipart":
        kind = head.get_content_subtype()
        if kind not in ("mixed", "alternative", "related") or len(parents) >= _MOST_LEVELS:
            raise UnfitError(f"a part of type {media_type} there")
        for part in _parts(body, head.get_boundary()):
            _add_part(fields, *_split(part), [*parents, kind])
        return

    data, slot = _content(head, body), {"text/plain": "text", "text/html": "html"}.get(media_type)
    # Text that follows the body is another version of it only inside multipart/alternative.
    is_first = fields.text is None and fields.html is None
    is_body = not is_attached and not head.get_filename() and (is_first or "alternative" in parents)
    if slot and is_body and getattr(fields, slot) is None:
        setattr(fields, slot, _text(data, head.get_content_charset("utf-8")))
    elif parents[-1:] == ["alternative"]:
        raise UnfitError(
            f"a {media_type} version of the body",
            hint="Attach it as a file, or use this provider's SMTP.",
        )
    else:
        content_id = head.get("Content-ID", "").strip("<> ")
        is_embedded = not is_attached or f"cid:{content_id}" in (fields.html or "")
        fields.files.append(_file(head, data, content_id if is_embedded else ""))


def _split(data: bytes) -> tuple[Message, bytes]:
    """A part's headers and its raw body.

    The `email` package parses only the headers, since it is slow and alters an attached message.
    """
    head, _, body = (b"", b"", data[2:]) if data[:2] == b"\r\n" else data.partition(b"\r\n\r\n")
    unfolded = re.sub(r"\r\n(?=[ \t])", "", head.decode(errors="replace"))
    return HeaderParser().parsestr(unfolded), body


def _parts(body: bytes, boundary: str | None) -> list[bytes]:
    """The parts of a multipart body, without the text before and after them (RFC 2046, 5.1.1)."""
    parts: list[bytes] = []
    delimiter = f"\r\n--{boundary}".encode()
    for piece in (b"\r\n" + body).split(delimiter)[1:]:
        rest_of_line, _, content = piece.partition(b"\r\n")
        if rest_of_line.rstrip() == b"--":
            return parts
        if not rest_of_line.strip():
            parts.append(content)
        elif parts:  # a longer boundary that starts as this one does
            parts[-1] += delimiter + piece
    return parts


def _content(head: Message, body: bytes) -> bytes:
    encoding = head.get("Content-Transfer-Encoding", "7bit").strip().lower()
    if encoding == "quoted-printable":
        return binascii.a2b_qp(body)
    if encoding in ("7bit", "8bit", "binary"):
        return body
    try:
        if encoding == "base64":
            return binascii.a2b_base64(body + b"==")
    except binascii.Error:
        pass
    raise UnfitError(f"a part that does not decode as {encoding}")


def _text(data: bytes, charset: str) -> str:
    try:
        return data.decode(charset).replace("\r\n", "\n")
    except (LookupError, ValueError):
        raise UnfitError(f"text that does not decode as {charset}") from None


def _file(head: Message, data: bytes, content_id: str) -> File:
    media_type = head.get_content_type()
    name = _decoded(head.get_filename(""))
    parameters = {
        key: collapse_rfc2231_value(value).replace('"', "")
        for key, value in (head.get_params() or [])[1:]
        if key and key != "name"
    }
    return File(
        name or f"attachment{mimetypes.guess_extension(media_type) or ''}",
        media_type,
        parameters,
        data,
        content_id or None,
    )


def _mailboxes(head: Message, header: str) -> list[NamedAddress]:
    found = getaddresses(head.get_all(header, []))
    return [NamedAddress(_decoded(name), email) for name, email in found if "@" in email]


def _decoded(text: str) -> str:
    if "=?" not in text:
        return text.strip()
    decoded = str(policy.default.header_factory("Subject", text.strip()))
    # An encoded word can hold a line break, which a provider might write into the header as it is.
    return re.sub(r"[\r\n]+", " ", decoded)
