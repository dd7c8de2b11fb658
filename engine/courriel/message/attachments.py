"""Files that travel with a mail."""

import mimetypes
import re
from dataclasses import dataclass, field
from os.path import splitext

from courriel.english import English
from courriel.errors import MessageError
from courriel.message.headers import is_text, one_line
from courriel.settings import Settings

MAX_FILENAME_CHARS = 255

_TOKEN = r"[\w!#$&^.+-]+"
_CONTENT_TYPE = re.compile(
    rf'{_TOKEN}/{_TOKEN}(?: *; *{_TOKEN}=(?:{_TOKEN}|"[ !#-\[\]-~]*"))*', re.ASCII
)
_BYTES = "application/octet-stream"

# Python's own table lacks these or differs between versions, and slim Docker images have no
# /etc/mime.types.
_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
_TYPES = {
    ".7z": "application/x-7z-compressed",
    ".avif": "image/avif",
    ".csv": "text/csv",  # Windows would give it Excel's type.
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".epub": "application/epub+zip",
    ".flac": "audio/flac",
    ".gpx": "application/gpx+xml",
    ".heic": "image/heic",
    ".ics": "text/calendar",
    ".m4a": "audio/mp4",
    ".md": "text/markdown",
    ".odg": f"{_OPEN_DOCUMENT}.graphics",
    ".odp": f"{_OPEN_DOCUMENT}.presentation",
    ".ods": f"{_OPEN_DOCUMENT}.spreadsheet",
    ".odt": f"{_OPEN_DOCUMENT}.text",
    ".ogg": "audio/ogg",
    ".pkpass": "application/vnd.apple.pkpass",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".rar": "application/vnd.rar",
    ".rtf": "application/rtf",
    ".vcf": "text/vcard",
    ".webp": "image/webp",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
    ".zip": "application/zip",
}

_CALENDAR = re.compile(rb"(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR", re.IGNORECASE)
_METHOD = re.compile(rb"^METHOD(?:;[^:\r]*)?:([A-Z0-9-]{1,50})[ \t]*\r?$", re.I | re.MULTILINE)


@dataclass(frozen=True, init=False)
class Attachment:
    """A file to attach. Text is saved as UTF-8; the type is guessed from the name if not given."""

    filename: str
    data: bytes = field(repr=False)
    content_type: str

    def __init__(
        self,
        filename: str,
        data: bytes | bytearray | memoryview | str,
        content_type: str | None = None,
    ) -> None:
        filename = one_line(filename, English("the attachment's name"), MAX_FILENAME_CHARS).strip()
        if not filename:
            raise MessageError(
                English("the attachment has no name"), hint=English("Name it, as in invoice.pdf.")
            )
        if isinstance(data, bytes | bytearray | memoryview):
            content = bytes(data)
        elif is_text(data):
            content = str(data).encode(errors="replace")
        else:
            raise MessageError(
                English(
                    "the data of %(name)r is %(kind)s, not bytes",
                    name=filename,
                    kind=type(data).__name__,
                ),
                hint=English(
                    "Pass the file's content, such as path.read_bytes() or buffer.getvalue()."
                ),
            )
        kind = _content_type(filename, content, content_type)
        if kind.lower().startswith("text/calendar") and _CALENDAR.match(content):
            content, kind = _as_invitation(content, kind)
        object.__setattr__(self, "filename", filename)
        object.__setattr__(self, "data", content)
        object.__setattr__(self, "content_type", kind)


def check_size(what: str, size: int, settings: Settings, setting: str) -> None:
    limit = int(getattr(settings, setting))
    if size > limit:
        raise MessageError(
            English(
                "%(what)s is %(size)d bytes, over the limit of %(limit)d",
                what=what,
                size=size,
                limit=limit,
            ),
            hint=English(
                "Send a link to large files, or raise %(name)s if your relay allows it.",
                name=setting,
            ),
        )


def _content_type(filename: str, data: bytes, given: str | None) -> str:
    suffix = splitext(filename)[1].lower()
    guessed = _TYPES.get(suffix) or mimetypes.guess_type(f"file{suffix}")[0]
    what = English("the type of %(name)r", name=filename)
    kind = one_line(given or guessed or _BYTES, what, 500).strip()
    if not _CONTENT_TYPE.fullmatch(kind):
        raise MessageError(
            English("%(kind)r is not a content type", kind=kind),
            hint=English("Write it as application/pdf, or leave it out."),
        )
    lower = kind.lower()
    # MIME forbids base64 for these two types, and no other encoding keeps every byte.
    if lower.startswith(("message/", "multipart/")):
        return _BYTES
    # Text with no charset is read as ASCII.
    if lower.startswith("text/") and "charset=" not in lower and is_utf8(data):
        return f"{kind}; charset=utf-8"
    return kind


def _as_invitation(data: bytes, kind: str) -> tuple[bytes, str]:
    """A calendar's lines end in CRLF (RFC 5545, 3.1), and its type repeats its METHOD.

    Without that parameter it is no invitation (RFC 6047, 2.4), and clients offer no reply.
    """
    data = b"".join(line + b"\r\n" for line in data.splitlines())
    found = _METHOD.search(re.sub(rb"\r\n[ \t]", b"", data))  # A line may be folded anywhere.
    if not found:
        return data, kind
    method = found[1].decode().upper()
    others = re.sub(r'; *method=(?:"[^"]*"|[^;]*)', "", kind, flags=re.IGNORECASE)
    return data, f"{others}; method={method}"


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
