"""A message's bytes, read back as a mail client would read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes, message_from_string, policy
from email.message import EmailMessage, MIMEPart

from courriel.mail import InlineImage
from courriel.message.entities import flatten, split_entity


@dataclass(frozen=True)
class AttachedFile:
    """An attachment as it arrived. Unlike `Attachment`, it is neither checked nor changed."""

    filename: str
    content_type: str
    """With its parameters, such as the charset."""
    data: bytes


@dataclass(frozen=True)
class ParsedMessage:
    message: EmailMessage
    html: str
    text: str
    images: tuple[InlineImage, ...]
    attachments: tuple[AttachedFile, ...]

    @property
    def subject(self) -> str:
        return str(self.message.get("Subject", ""))

    @property
    def headers(self) -> dict[str, str]:
        """By lower-case name. Bytes that are not UTF-8 come from the parser as surrogates."""
        return {
            name.lower(): value.encode(errors="surrogateescape").decode(errors="replace")
            for name, value in self.message.items()
        }


def read_message(data: bytes) -> ParsedMessage:
    message = _parse(data)
    html, text = message.get_body(["html"]), message.get_body(["plain"])
    images, attachments = [], []
    for part in _leaves(message):
        if part is html or part is text:
            continue
        name, content = part.get_filename() or "attachment", _content(part)
        if part["Content-ID"] and not part.is_attachment():
            content_id = part["Content-ID"].strip("<> ")
            images.append(InlineImage(content_id, name, part.get_content_type(), content))
        else:
            content_type = str(part.get("Content-Type", "text/plain"))
            attachments.append(AttachedFile(name, content_type, content))
    return ParsedMessage(message, _text(html), _text(text), tuple(images), tuple(attachments))


def _parse(data: bytes) -> EmailMessage:
    # Given bytes, the parser spoils UTF-8 addresses. Given text, it spoils an 8-bit body. So the
    # headers go in as text, and the body as surrogates, which is how the parser keeps raw bytes.
    head, gap, body = data.partition(b"\r\n\r\n")
    if head.isascii() or not gap:
        return message_from_bytes(data, policy=policy.default)
    text = head.decode(errors="replace") + (gap + body).decode("ascii", "surrogateescape")
    return message_from_string(text, policy=policy.default)


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """Unlike `walk`, this takes an attached message as one file."""
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _leaves(inner)
    else:
        yield part


def _content(part: MIMEPart) -> bytes:
    if part.is_multipart():  # an attached message, which the parser has taken apart
        return split_entity(flatten(part)).body
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: MIMEPart | None) -> str:
    if part is None:
        return ""
    try:
        text = _content(part).decode(part.get_content_charset("utf-8"), errors="replace")
    except LookupError:  # a charset that Python does not know
        text = _content(part).decode(errors="replace")
    return text.replace("\r\n", "\n")
