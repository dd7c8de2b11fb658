"""Results that hold for as long as the files that they were made from."""

import threading
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel_studio.folders import ConfinedFiles

Result = TypeVar("Result")
Seen = Mapping[Path, object]

_UNREADABLE = object()


class Memo(Generic[Result]):
    """Compares contents, so that a missed or late event never leaves a stale result."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, tuple[Seen, Result]] = {}
        self._lock = threading.Lock()

    def get(
        self,
        key: Hashable,
        open_files: Callable[[], ConfinedFiles],
        make: Callable[[Files], Result],
    ) -> Result:
        entry = self._entries.get(key)
        if entry is None or not _unchanged(entry[0], open_files()):
            files = open_files()
            result = make(files)
            entry = {**files.seen, **dict.fromkeys(files.unreadable, _UNREADABLE)}, result
        with self._lock:
            self._entries.pop(key, None)
            self._entries[key] = entry
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        return entry[1]

    def last(self, key: Hashable) -> Result | None:
        entry = self._entries.get(key)
        return entry[1] if entry else None


def _unchanged(seen: Seen, files: Files) -> bool:
    return all(_content(path, files) == data for path, data in seen.items())


def _content(path: Path, files: Files) -> object:
    try:
        return files.read(path)
    except TemplateError:
        return _UNREADABLE
