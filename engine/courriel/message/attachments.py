"""Files that travel with a mail."""

import mimetypes
import re
from dataclasses import dataclass, field
from os.path import splitext

from courriel.errors import MessageError
from courriel.message.headers import one_line

MAX_FILENAME_CHARS = 255

_TOKEN = r"[\w!#$&^.+-]+"
_CONTENT_TYPE = re.compile(
    rf'{_TOKEN}/{_TOKEN}(?: *; *{_TOKEN}=(?:{_TOKEN}|"[ !#-\[\]-~]*"))*', re.ASCII
)
_BYTES = "application/octet-stream"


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
        filename = one_line(filename, "the attachment's name", MAX_FILENAME_CHARS).strip()
        if not filename:
            raise MessageError("the attachment has no name", hint="Name it, as in invoice.pdf.")
        if not isinstance(data, bytes | bytearray | memoryview | str):
            raise MessageError(
                f"the data of {filename!r} is {type(data).__name__}, not bytes",
                hint="Pass the file's content, such as path.read_bytes() or buffer.getvalue().",
            )
        content = data.encode(errors="replace") if isinstance(data, str) else bytes(data)
        object.__setattr__(self, "filename", filename)
        object.__setattr__(self, "data", content)
        object.__setattr__(self, "content_type", _content_type(filename, content, content_type))


def _content_type(filename: str, data: bytes, given: str | None) -> str:
    guessed, _ = mimetypes.guess_type("file" + splitext(filename)[1])
    kind = one_line(given or guessed or _BYTES, f"the type of {filename!r}", 500).strip()
    if not _CONTENT_TYPE.fullmatch(kind):
        raise MessageError(
            f"{kind!r} is not a content type", hint="Write it as application/pdf, or leave it out."
        )
    lower = kind.lower()
    # MIME forbids base64 for these two, and nothing else keeps every byte.
    if lower.startswith(("message/", "multipart/")):
        return _BYTES
    # Text with no charset is read as ASCII.
    if lower.startswith("text/") and "charset=" not in lower and _is_utf8(data):
        return f"{kind}; charset=utf-8"
    return kind


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
