"""The MIME tree of a mail. A part is a list of chunks, so that a large file is copied once."""

import re
from binascii import b2a_qp
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote

from pybase64 import encodebytes  # The standard one takes 5 ms for each megabyte.

from courriel.mail import InlineImage, Mail
from courriel.message.attachments import Attachment
from courriel.message.headers import fold

Chunks = list[bytes]
Encode = Callable[[bytes], bytes]
"""`as_base64`, or a function that remembers its results."""

_PLAIN_VALUE = re.compile(r"(?!.*=\?)[ !#-\[\]-~]{0,255}")
_SECTION_CHARS = 60
_LITERAL_BYTES = bytes(range(32, 127)) + b"\t\n"
_FEW_BYTES = 32
# With its soft break a line has 76 characters at most, and never ends inside an escape like =C3.
# It ends after a tag or a word where it can. A longer name then moves only the nearest breaks, and
# the rest of the mail still matches the dictionary that the outbox compresses it against.
_SHORT_LINE = re.compile(rb".{0,74}>|.{0,74} |.{1,75}(?<!=)(?<!=.)", re.DOTALL)


def mime_tree(mail: Mail, attachments: Sequence[Attachment], token: str, encode: Encode) -> Chunks:
    """`mixed(alternative(text, related(html, images)), files)`, without the levels not needed."""
    content = _text("plain", mail.text)
    if mail.html:
        html = _text("html", mail.html)
        if mail.images:
            images = [_image(image, encode) for image in mail.images]
            html = _multipart("related", [html, *images], token)
        content = _multipart("alternative", [content, html], token)
    if attachments:
        files = [_attachment(file, encode) for file in attachments]
        content = _multipart("mixed", [content, *files], token)
    # SMTP needs a line break at the end. A soft one adds nothing to the text of a lone part.
    return content if content[-1].endswith(b"\r\n") else [*content, b"=\r\n"]


def as_quoted_printable(text: bytes) -> bytes:
    """`b2a_qp` is slow, so text with few distinct bytes to escape is encoded with `replace`."""
    if b"\r" in text:  # b2a_qp would let a lone CR through.
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    odd = set(text.translate(None, _LITERAL_BYTES))
    if len(odd) > _FEW_BYTES:
        return b2a_qp(text).replace(b"\n", b"\r\n")
    for byte in [ord("="), *odd]:
        text = text.replace(bytes([byte]), b"=%02X" % byte)
    return b"\r\n".join(map(_wrapped, text.split(b"\n")))


def _wrapped(line: bytes) -> bytes:
    if line.endswith((b" ", b"\t")):  # A relay may strip spaces from the end of a line.
        line = line[:-1] + b"=%02X" % line[-1]
    return b"=\r\n".join(_SHORT_LINE.findall(line)) if len(line) > 76 else line


def as_base64(data: bytes) -> bytes:
    return encodebytes(data).replace(b"\n", b"\r\n")


def field_with_parameters(name: str, first: str, parameters: Mapping[str, str]) -> str:
    pieces = [piece for key, value in parameters.items() for piece in _parameter(key, value)]
    return ";\r\n ".join([f"{name}: {first}", *pieces]) + "\r\n"


def _multipart(subtype: str, parts: list[Chunks], token: str) -> Chunks:
    # Neither quoted-printable nor base64 can produce "=_", so no content holds the boundary.
    boundary = f"=_{subtype}_{token}"
    root = ' type="text/html";' if subtype == "related" else ""
    chunks = [f'Content-Type: multipart/{subtype};{root}\r\n boundary="{boundary}"\r\n'.encode()]
    for part in parts:
        chunks += [f"\r\n--{boundary}\r\n".encode(), *part]
    return [*chunks, f"\r\n--{boundary}--\r\n".encode()]


def _text(subtype: str, text: str) -> Chunks:
    head = (
        f"Content-Type: text/{subtype}; charset=utf-8\r\n"
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
    )
    return [head.encode(), as_quoted_printable(text.encode(errors="replace"))]


def _image(image: InlineImage, encode: Encode) -> Chunks:
    fields = f"Content-ID: <{image.content_id}>\r\n{_disposition('inline', image.filename)}"
    return _file(image.content_type, fields, encode(image.data))


def _attachment(file: Attachment, encode: Encode) -> Chunks:
    return _file(file.content_type, _disposition("attachment", file.filename), encode(file.data))


def _file(content_type: str, fields: str, encoded: bytes) -> Chunks:
    head = f"{fold('Content-Type', content_type)}{fields}Content-Transfer-Encoding: base64\r\n\r\n"
    return [head.encode(), encoded]


def _disposition(kind: str, filename: str) -> str:
    return field_with_parameters("Content-Disposition", kind, {"filename": filename})


def _parameter(name: str, value: str) -> list[str]:
    if _PLAIN_VALUE.fullmatch(value):
        return [f'{name}="{value}"']
    # RFC 2231. Some parsers decode each section alone, so none ends inside a character.
    sections = ["utf-8''"]
    for character in value:
        escaped = quote(character, safe="", errors="replace")
        if len(sections[-1]) + len(escaped) > _SECTION_CHARS:
            sections.append("")
        sections[-1] += escaped
    if len(sections) == 1:
        return [f"{name}*={sections[0]}"]
    return [f"{name}*{number}*={section}" for number, section in enumerate(sections)]
