"""Reading a file for the editor, and saving it without losing anyone's work."""

import codecs
import hashlib
from dataclasses import dataclass
from pathlib import Path

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.saving import change_file
from courriel.utf8 import decode
from courriel_studio.folders import Folders

MAX_EDITED_BYTES = 2 * 2**20

LANGUAGES = {
    **dict.fromkeys([".mjml", ".txt", ".html", ".css", ".jinja", ".jinja2", ".j2"], "jinja2"),
    ".json": "json",
    ".po": "gettext",
}


@dataclass(frozen=True)
class Stored:
    """A file as it is on disk."""

    text: str
    version: str


ABSENT = Stored("", "absent")


class ConflictError(Exception):
    def __init__(self, stored: Stored) -> None:
        self.stored = stored


def editable(folders: Folders, name: str) -> Path:
    path = folders.path_of(name)
    if not {path.suffix.lower(), path.resolve().suffix.lower()} <= LANGUAGES.keys():
        raise TemplateError("the studio edits only templates, samples and catalogs", path=path)
    return path


def load(path: Path) -> Stored:
    return _stored(Files().read(path), path)


def save(path: Path, text: str, version: str) -> Stored:
    """Write `text`, unless the file has changed since it was at `version`."""
    saved = ABSENT

    def edit(before: bytes | None) -> bytes:
        nonlocal saved
        data = _encoded_like(before or b"", text)
        saved, stored = _stored(data, path), _stored(before, path)
        if before is not None and stored.text == saved.text:
            saved = stored
            return before
        if stored.version != version:
            raise ConflictError(stored)
        return data

    change_file(path, edit)
    return saved


def _stored(data: bytes | None, path: Path) -> Stored:
    if data is None:
        return ABSENT
    if len(data) > MAX_EDITED_BYTES:
        limit = MAX_EDITED_BYTES // 2**20
        raise TemplateError(f"the studio edits files of up to {limit} MB", path=path)
    return Stored(decode(data, path), hashlib.sha256(data).hexdigest()[:16])


def _encoded_like(before: bytes, text: str) -> bytes:
    """With the file's own BOM and line ends, so that a diff shows only the edit."""
    crlf = before.count(b"\r\n") * 2 > before.count(b"\n")
    text = text.replace("\r\n", "\n").replace("\n", "\r\n" if crlf else "\n")
    return text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8", "replace")
