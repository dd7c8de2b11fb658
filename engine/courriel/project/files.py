"""Reading the files that people edit."""

import os
import stat
import time
from collections.abc import Mapping
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError

MAX_FILE_BYTES = 20 * 2**20

# Two saves can share a timestamp (FAT counts in steps of 2 s), so a file this young is read again.
SETTLING_NS = 2 * 10**9

_settled: dict[str, tuple[tuple[int, ...], bytes]] = {}


class Files:
    """The files as one render or check sees them. Each is read once, and a draft replaces it.

    A file that has not changed gives the same `bytes` object in every `Files`, which makes that a
    cheap cache key for whatever is parsed from it.
    """

    def __init__(self, drafts: Mapping[Path, bytes] | None = None) -> None:
        self._drafts = drafts or {}
        self.seen: dict[Path, bytes | None] = {}
        """Each path that was asked for, with its content, or None if there is no such file."""

    def read(self, path: Path) -> bytes | None:
        # A path is slow to hash, and each render asks for a dozen, so it is looked up only once.
        data = self.seen.get(path, ...)
        if data is ...:
            is_draft = self._drafts and path in self._drafts
            data = self.seen[path] = self._drafts[path] if is_draft else _read(path)
        return data


def _read(path: Path) -> bytes | None:
    name = str(path)
    try:
        status = os.stat(name)
        signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        known = _settled.get(name)
        if known and known[0] == signature:
            return known[1]
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > MAX_FILE_BYTES:
            raise TemplateError(
                English("the file is over %(limit)s MB", limit=MAX_FILE_BYTES // 2**20), path=path
            )
        settled = time.time_ns() - status.st_ctime_ns > SETTLING_NS
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise TemplateError(
            English("cannot read the file: %(reason)s", reason=error.strerror), path=path
        ) from None
    if settled:
        _settled[name] = signature, data
    return data
