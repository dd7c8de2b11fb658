"""A message or a MIME part as raw header fields and a body, from bytes or from an `email` object.

The `email` package cannot give back the bytes that it read, and a signature covers every byte. Its
generators also encode long URLs in headers, and change the line ends of binary content.
"""

import re
from dataclasses import dataclass
from email.errors import MessageError as EmailError
from email.generator import BytesGenerator
from email.header import Header
from email.message import Message
from io import BytesIO
from secrets import token_hex
from typing import Any

from courriel.errors import MessageError
from courriel.message.headers import (
    MAX_HEAD_BYTES,
    any_field,
    check_header_name,
    holds_addresses,
    one_line,
)

MAX_DEPTH = 30
SIGNED_TYPES = ("multipart/signed", "multipart/encrypted")

_FIELD = re.compile(rb"([!-9;-~]+)[ \t]*:[^\r\n]*(?:(?:\r\n|\r|\n)[ \t][^\r\n]*)*(?:\r\n|\r|\n|\Z)")
_BLANK_LINE = re.compile(rb"\r\n|\r|\n|\Z")
_FOLD = re.compile(r"(?:\r\n|\r|\n)(?=[ \t])")


@dataclass(frozen=True)
class HeaderField:
    name: str
    """In lower case."""
    raw: bytes
    """As it was written, with its name, and with CRLF after each line."""

    @classmethod
    def of(cls, text: str) -> "HeaderField":
        return cls(text.partition(":")[0].lower(), text.encode(errors="surrogateescape"))

    @property
    def spelling(self) -> str:
        return self.raw[: len(self.name)].decode()

    @property
    def value(self) -> str:
        """On one line. Bytes that are not UTF-8 are read as Windows-1252, as many clients do."""
        value = self.raw.partition(b":")[2].replace(b"\r\n", b"").strip(b" \t")
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.decode("cp1252", "replace")


@dataclass
class Entity:
    fields: list[HeaderField]
    body: bytes
    has_blank_line: bool = True
    """False if the fields ran into a line that is no field, which then began the body."""

    def values(self, name: str) -> list[str]:
        return [field.value for field in self.fields if field.name == name]

    def get(self, name: str) -> str:
        return next(iter(self.values(name)), "")

    def take(self, name: str) -> HeaderField | None:
        """Remove every field of this name, and return the first."""
        first = next((field for field in self.fields if field.name == name), None)
        self.fields = [field for field in self.fields if field.name != name]
        return first

    def put(self, text: str) -> None:
        """Add a field, in place of any with its name."""
        field = HeaderField.of(text)
        self.take(field.name)
        self.fields.append(field)

    def __bytes__(self) -> bytes:
        return b"".join([*(field.raw for field in self.fields), b"\r\n", self.body])


def split_entity(data: bytes) -> Entity:
    """The body keeps its line ends, since it may be binary."""
    fields, position = [], 0
    while found := _FIELD.match(data, position, MAX_HEAD_BYTES):
        position = found.end()
        if position == MAX_HEAD_BYTES:
            raise MessageError(f"the headers are over {MAX_HEAD_BYTES:,} bytes", hint="Pass fewer.")
        # A line of nothing but spaces is obsolete, and some relays take it for the blank line.
        lines = [line + b"\r\n" for line in found[0].splitlines() if line.strip()]
        fields.append(HeaderField(found[1].decode().lower(), b"".join(lines)))
    blank = _BLANK_LINE.match(data, position)
    return Entity(fields, data[blank.end() if blank else position :], bool(blank))


def with_crlf(data: bytes) -> bytes:
    if data.count(b"\r") == data.count(b"\n") == data.count(b"\r\n"):
        return data
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n", b"\r\n")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise MessageError(
            f"the message's parts are nested over {MAX_DEPTH} deep",
            hint="Attach the inner message as a file of type application/octet-stream.",
        )


def flatten(part: Message, depth: int = 0) -> bytes:
    """The bytes of a message object of any policy, which is left unchanged."""
    check_depth(depth)
    kind = part.get_content_type()
    is_report = kind == "message/delivery-status" and part.is_multipart()
    if kind in SIGNED_TYPES or "DKIM-Signature" in part or is_report:
        return _as_smtplib_would(part)
    entity = Entity([_field(name, value) for name, value in part.raw_items()], b"")
    # We read the private attribute, since `get_payload` alters bytes that do not fit the charset.
    payload: Any = part._payload  # type: ignore[attr-defined]
    if not isinstance(payload, list):
        entity.body = _leaf(payload or b"", part.get_content_charset())
    elif part.get_content_maintype() != "multipart":
        entity.body = b"".join(flatten(inner, depth + 1) for inner in payload)
    else:
        if not (boundary := part.get_boundary()):
            boundary = f"=_{token_hex(12)}"
            entity.put(f'Content-Type: {entity.get("content-type")};\r\n boundary="{boundary}"\r\n')
        parts = [flatten(inner, depth + 1) for inner in payload]
        entity.body = join_parts(parts, _leaf(boundary), _leaf(part.preamble or ""))
    return bytes(entity)


def join_parts(parts: list[bytes], boundary: bytes, preamble: bytes) -> bytes:
    chunks = [preamble, b"\r\n"] if preamble else []
    for part in parts:
        chunks += [b"--", boundary, b"\r\n", part, b"\r\n"]
    return b"".join([*chunks, b"--", boundary, b"--\r\n"])


def _as_smtplib_would(part: Message) -> bytes:
    """A signature was made over the bytes that the standard library writes, so it writes them."""
    written = BytesIO()
    try:
        BytesGenerator(written, mangle_from_=False).flatten(part, linesep="\r\n")
    except (EmailError, UnicodeError, RecursionError) as error:
        raise MessageError(
            f"Python cannot write the signed message: {error}",
            hint="Pass the bytes that were signed.",
        ) from None
    return written.getvalue()


def _field(name: str, value: object) -> HeaderField:
    check_header_name(name)
    what = f"the header {name}"
    if hasattr(value, "defects"):  # The modern policies keep a header as decoded text.
        text = one_line(value, what, MAX_HEAD_BYTES)
        is_encoded_later = holds_addresses(name) or name.lower().startswith("content-")
        return HeaderField.of(f"{name}: {text}\r\n" if is_encoded_later else any_field(name, text))
    try:
        is_encoded = isinstance(value, Header) and not holds_addresses(name)
        text = (value.encode() if isinstance(value, Header) and is_encoded else str(value)).strip()
    except EmailError as error:
        raise MessageError(f"{what} is not valid: {error}", hint="Remove its line break.") from None
    one_line(_FOLD.sub("", text), what, MAX_HEAD_BYTES)
    return HeaderField(name.lower(), with_crlf(_leaf(f"{name}: {text}\n")))


def _leaf(payload: object, charset: str | None = None) -> bytes:
    if isinstance(payload, bytes):
        return payload
    if not isinstance(payload, str):
        raise MessageError(
            f"a part's payload is {type(payload).__name__}", hint="Set it to text or to bytes."
        )
    try:
        return payload.encode("ascii", "surrogateescape")  # The package keeps raw bytes so.
    except UnicodeEncodeError:
        charset = "utf-8" if charset in (None, "us-ascii") else charset
    try:
        return payload.encode(charset or "utf-8", "surrogateescape")
    except (UnicodeEncodeError, LookupError):
        raise MessageError(
            f"the message holds text that cannot be written in {charset}",
            hint="Declare that part's charset as utf-8.",
        ) from None
