"""A mail that arrived, read back by the standard library's parser as a mail client would."""

from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import MIMEPart

from courriel.mail import InlineImage
from courriel_studio.preview.documents import with_images_embedded


@dataclass(frozen=True)
class Attached:
    filename: str
    content_type: str
    data: bytes


@dataclass(frozen=True)
class Received:
    headers: dict[str, str]
    """By lower-case name."""
    html: str
    text: str
    attachments: list[Attached]


def read_back(data: bytes) -> Received:
    message = message_from_bytes(data, policy=policy.default)
    html, text = message.get_body(("html",)), message.get_body(("plain",))
    images, attachments = [], []
    for part in message.walk():
        if part.is_multipart() or part is html or part is text:
            continue
        file = Attached(part.get_filename() or "attachment", part.get_content_type(), _bytes(part))
        if part["Content-ID"] and not part.is_attachment():
            content_id = part["Content-ID"].strip("<> ")
            images.append(InlineImage(content_id, file.filename, file.content_type, file.data))
        else:
            attachments.append(file)
    return Received(
        {name.lower(): _printable(value) for name, value in message.items()},
        with_images_embedded(_text(html), images),
        _text(text),
        attachments,
    )


def _bytes(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text(part: MIMEPart | None) -> str:
    return "" if part is None else str(part.get_content()).replace("\r\n", "\n")


def _printable(header: str) -> str:
    """The parser leaves the raw UTF-8 of an SMTPUTF8 header as surrogates."""
    return header.encode(errors="surrogateescape").decode(errors="replace")
