"""Making another library's MIME fit for any relay: CRLF, seven bits, and lines of 998 bytes.

Only a part that does not fit is encoded again, and it then decodes to the same content.
"""

import binascii
import re
from contextlib import suppress
from dataclasses import dataclass
from email import policy
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import Self

from courriel.errors import MessageError
from courriel.message.addresses import read_address_header
from courriel.message.attachments import check_size, is_utf8
from courriel.message.entities import (
    SIGNED_TYPES,
    Entity,
    HeaderField,
    check_depth,
    join_parts,
    split_entity,
    with_crlf,
)
from courriel.message.headers import (
    MAX_LINE,
    any_field,
    check_header_name,
    fold,
    holds_addresses,
    one_line,
)
from courriel.message.parts import as_base64, as_quoted_printable, field_with_parameters
from courriel.settings import Settings

MAX_PARTS = 1000

_UNENCODED = ("", "7bit", "8bit", "binary")
_KNOWN_ENCODINGS = (*_UNENCODED, "base64", "quoted-printable")
_MAX_TYPE_CHARS = 4000
_MAX_BOUNDARY_BYTES = 200  # RFC 2046 says 70, which some libraries exceed
_PARAMETER = re.compile(r"[\w!#$&^.+-]{1,60}", re.ASCII)
_FIRST_WORD = re.compile(r"[\w!#$&^.+/-]{1,255}", re.ASCII)
_WIDE_CHARSETS = ("utf-16", "utf-32", "ucs-")


@dataclass(frozen=True)
class _Description:
    """What an entity's headers say of its content."""

    kind: str
    parameters: dict[str, str]
    encoding: str
    filename: str | None

    @classmethod
    def of(cls, entity: Entity, default_type: str) -> Self:
        kind, parameters = _parsed(entity.get("content-type"))
        _, disposition = _parsed(entity.get("content-disposition"))
        encoding = re.split(r"[\s(;]", entity.get("content-transfer-encoding").lower())[0]
        filename = disposition.get("filename") or parameters.get("name")
        return cls(kind if "/" in kind else default_type, parameters, encoding, filename)


class Fitter:
    """Fits one message, and checks the number and the sizes of its parts."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._parts = 0

    def fit(
        self, entity: Entity, boundaries: tuple[bytes, ...] = (), default_type: str = "text/plain"
    ) -> Entity:
        """`boundaries` has the boundary of each enclosing part, or b"" for an enclosing message."""
        check_depth(len(boundaries))
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise _too_many_parts()
        described = _Description.of(entity, default_type)
        kind = described.kind
        # DKIM signs the headers and the whole body, so a signed message is left as it is. If it has
        # a line that is too long, any relay would break its signature anyway.
        if entity.get("dkim-signature") and _has_short_lines(with_crlf(bytes(entity))):
            return Entity(entity.fields, with_crlf(entity.body))

        if kind in SIGNED_TYPES:
            entity.body = _signed(entity.body)
        elif kind.startswith("multipart/"):
            entity.body = self._multipart(entity.body, described, boundaries)
        elif kind == "message/rfc822" and described.encoding in _UNENCODED:
            self._check_file(described, len(entity.body))
            entity.body = bytes(self.fit(split_entity(entity.body), (*boundaries, b"")))
        else:
            self._leaf(entity, described, boundaries)
        if entity.get("content-transfer-encoding").lower() in ("8bit", "binary"):
            bits = "7bit" if entity.body.isascii() else "8bit"
            entity.put(f"Content-Transfer-Encoding: {bits}\r\n")
        entity.fields = [each if _fits(each.raw) else _encoded(each) for each in entity.fields]
        return entity

    def _multipart(
        self, body: bytes, described: _Description, boundaries: tuple[bytes, ...]
    ) -> bytes:
        boundary = described.parameters.get("boundary", "").rstrip().encode(errors="replace")
        preamble, *parts = _split_parts(body, boundary)
        if not parts or not 0 < len(boundary) <= _MAX_BOUNDARY_BYTES or not _fits(boundary):
            raise MessageError(
                f"the {described.kind} part has no parts inside",
                hint="Attach one, or check that its boundary is the one in Content-Type.",
            )
        default_type = "message/rfc822" if described.kind == "multipart/digest" else "text/plain"
        inner = (*boundaries, boundary)
        fitted = [bytes(self.fit(split_entity(part), inner, default_type)) for part in parts]
        preamble = with_crlf(preamble)  # No client shows it, so it is dropped if it does not fit.
        return join_parts(fitted, boundary, preamble if _fits(preamble) else b"")

    def _leaf(self, entity: Entity, described: _Description, boundaries: tuple[bytes, ...]) -> None:
        encoding = described.encoding
        charset = described.parameters.get("charset", "us-ascii").lower()
        is_text = described.kind.startswith(("text/", "message/"))
        has_lines = is_text and encoding != "binary" and not charset.startswith(_WIDE_CHARSETS)
        content = _decoded(entity.body, encoding)
        self._check_file(described, len(content))

        # A file must keep every byte. So it is encoded if a line end of its own would become CRLF,
        # or if SMTP would add one at its end.
        lines = with_crlf(entity.body)
        is_closed = any(boundaries) or lines.endswith(b"\n")
        is_exact = is_closed and (encoding not in _UNENCODED or lines == entity.body)
        if _fits(lines) and (has_lines or is_exact or encoding not in _KNOWN_ENCODINGS):
            entity.body = lines
            return
        if encoding not in _KNOWN_ENCODINGS:
            raise MessageError(
                f"a part in the encoding {encoding!r:.40} has long lines or is not ASCII",
                hint="Encode it in base64.",
            )
        if is_text and charset == "us-ascii" and not content.isascii() and is_utf8(content):
            parameters = described.parameters | {"charset": "utf-8"}
            entity.put(field_with_parameters("Content-Type", described.kind, parameters))
        if has_lines and encoding != "base64":
            content = with_crlf(content)
            quoted = as_quoted_printable(content)
            # A soft line break could bring what looks like a boundary to the start of a line.
            if not any(b"--" + boundary in quoted for boundary in boundaries if boundary):
                entity.body = quoted if is_closed else quoted + b"=\r\n"
                entity.put("Content-Transfer-Encoding: quoted-printable\r\n")
                return
        entity.body = as_base64(content)
        entity.put("Content-Transfer-Encoding: base64\r\n")

    def _check_file(self, described: _Description, size: int) -> None:
        name = described.filename
        if name or not described.kind.startswith("text/"):
            what = repr(name) if name else f"the {described.kind} part"
            check_size(what, size, self._settings, "max_attachment_bytes")


def _parsed(value: str) -> tuple[str, dict[str, str]]:
    """A Content-Type or a Content-Disposition, as its first word and its parameters."""
    if not value:
        return "", {}
    holder = Message()
    holder["Content-Type"] = one_line(value, "a part's type or disposition", _MAX_TYPE_CHARS)
    try:
        _, *found = holder.get_params() or [("", "")]
        parameters = {
            name.lower(): text if isinstance(text, str) else collapse_rfc2231_value(text)
            for name, text in reversed(found)  # Of two with one name, the first counts.
        }
    except (TypeError, ValueError):  # The standard library's errors for broken RFC 2231 sections.
        raise MessageError(f"{value!r:.200} has a broken parameter", hint="Correct it.") from None
    first = re.split(r"[\s(;]", value.lower())[0]
    valid = reversed([name for name in parameters if _PARAMETER.fullmatch(name)])
    return first if _FIRST_WORD.fullmatch(first) else "", {name: parameters[name] for name in valid}


def _split_parts(body: bytes, boundary: bytes) -> list[bytes]:
    """The preamble, then each part. The line break before a boundary belongs to the boundary."""
    pieces: list[bytes] = []
    start, ends_in_lf = 0, False
    for found in re.finditer(b"--" + re.escape(boundary) + rb"(--)?[ \t]*(?:\r\n|\r|\n|\Z)", body):
        if found.start() and body[found.start() - 1] not in b"\r\n":
            continue
        if found[0].endswith(b"\n"):  # The closing boundary may have no line end to tell by.
            ends_in_lf = not found[0].endswith(b"\r\n")
        # In a file whose lines end in LF, a CR before the break is the last byte of binary content.
        is_crlf = body.endswith(b"\r\n", 0, found.start()) and not ends_in_lf
        if found.start() > start or not pieces:  # A repeated boundary opens no part.
            pieces.append(body[start : max(start, found.start() - 1 - is_crlf)])
        start = found.end()
        if found[1]:
            return pieces
        if len(pieces) > MAX_PARTS:
            raise _too_many_parts()
    return [*pieces, body[start:]]


def _too_many_parts() -> MessageError:
    return MessageError(f"the message has over {MAX_PARTS:,} parts", hint="Zip the files.")


def _signed(body: bytes) -> bytes:
    """A signature is made over lines that end in CRLF, and any other change would break it."""
    body = with_crlf(body)
    if not _has_short_lines(body):
        raise MessageError(
            f"the signed part has a NUL or a line over {MAX_LINE} bytes, which SMTP cannot carry",
            hint="Encode its content in base64 or quoted-printable before signing it.",
        )
    return body


def _decoded(body: bytes, encoding: str) -> bytes:
    if encoding == "quoted-printable":
        return binascii.a2b_qp(with_crlf(body))
    if encoding != "base64":
        return body
    try:
        return binascii.a2b_base64(body + b"==")
    except binascii.Error:
        raise MessageError(
            "a part says that it is base64, and is not", hint="Encode it, or correct its header."
        ) from None


def _fits(data: bytes) -> bool:
    return data.isascii() and _has_short_lines(data)


def _has_short_lines(data: bytes) -> bool:
    """Whether no line is too long and there is no NUL. For speed, it skips many lines at a time."""
    start = 0
    while len(data) - start > MAX_LINE:
        start = data.rfind(b"\n", start, start + MAX_LINE + 2) + 1
        if not start:
            return False
    return b"\0" not in data


def _encoded(field: HeaderField) -> HeaderField:
    """The same header in ASCII and in short lines. Only an address may still need SMTPUTF8."""
    name = field.spelling
    check_header_name(name)
    if field.name in ("content-type", "content-disposition"):
        first, parameters = _parsed(field.value)
        unknown = "application/octet-stream" if field.name == "content-type" else "attachment"
        return HeaderField.of(field_with_parameters(name, first or unknown, parameters))
    if holds_addresses(name):
        # A header that the envelope does not use may hold anything. It is then encoded as text.
        with suppress(MessageError):
            return HeaderField.of(fold(name, read_address_header(field.value, name).encoded))
    value = one_line(field.value, f"the header {name}")
    if "=?" in value and not value.isascii():
        value = one_line(policy.SMTP.header_factory("Subject", value), f"the header {name}")
    elif "=?" in value and _fits((folded := fold(name, value)).encode()):
        return HeaderField.of(folded)
    return HeaderField.of(any_field(name, value))
