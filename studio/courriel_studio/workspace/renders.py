"""Renders of a mail's samples, each kept until one of its files changes."""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from courriel.editing.inspection import Inspection
from courriel.errors import CourrielError, TemplateError
from courriel.i18n.languages import catalog_paths
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.renderer import Renderer
from courriel_studio.workspace.files import ConfinedFiles, Folders

_KEPT = 200
_T = TypeVar("_T")
_Seen = Mapping[Path, object]

_UNREADABLE = object()


@dataclass(frozen=True)
class Preview:
    mail: Mail | None
    """If there is an error, this is the last render that worked, or None."""
    error: CourrielError | None = None
    inspection: Inspection | None = None
    """If one was asked for. The mail's HTML then has marks that no sent mail has."""

    def require(self) -> Mail:
        if self.error:
            raise self.error.with_traceback(None)
        assert self.mail
        return self.mail


def sample_names(project: Project, name: str) -> list[str]:
    """Never empty: a mail with no sample, or with a name that is refused, still has a preview."""
    with suppress(CourrielError):
        return project.samples(name) or ["default"]
    return ["default"]


class Previews:
    def __init__(self, renderer: Renderer, folders: Folders) -> None:
        self._renderer = renderer
        self._folders = folders
        self._memo = Memo[Preview](_KEPT)

    def get(
        self,
        name: str,
        locale: str,
        sample: str,
        drafts: Mapping[Path, bytes] | None = None,
        *,
        inspect: bool = False,
    ) -> Preview:
        # The key lists the catalogs, so that adding a language makes a new render.
        saved = (name, locale, sample, tuple(catalog_paths(self._renderer.settings)))
        key = (*saved, bool(drafts), inspect) if drafts or inspect else saved
        keys = (key, (*saved, False, inspect), saved)
        last = next(filter(None, map(self._memo.last, keys)), None)
        open_files = partial(self._folders.files, drafts)
        render = partial(self._render, name, locale, sample, inspect, last)
        return self._memo.get(key, open_files, render)

    def _render(
        self, name: str, locale: str, sample: str, inspect: bool, last: Preview | None, files: Files
    ) -> Preview:
        try:
            context = self._renderer.project.sample(name, sample, files)
            if inspect:
                # If this fails, the plain render below reports the error, or works without marks.
                with suppress(CourrielError):
                    inspection = Inspection(self._renderer, name, context, locale, files)
                    return Preview(inspection.mail, inspection=inspection)
            return Preview(self._renderer.render(name, context, locale=locale, files=files))
        except CourrielError as error:
            return Preview(last.mail if last else None, error)


class Memo(Generic[_T]):
    """Keeps each result until a file that was read to make it changes.

    It compares the files' contents, so that a missed or late event never leaves a stale result.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, tuple[_Seen, _T]] = {}
        self._lock = threading.Lock()

    def get(
        self,
        key: Hashable,
        open_files: Callable[[], ConfinedFiles],
        make: Callable[[Files], _T],
    ) -> _T:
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

    def last(self, key: Hashable) -> _T | None:
        entry = self._entries.get(key)
        return entry[1] if entry else None


def _unchanged(seen: _Seen, files: Files) -> bool:
    return all(_content(path, files) == data for path, data in seen.items())


def _content(path: Path, files: Files) -> object:
    try:
        return files.read(path)
    except TemplateError:
        return _UNREADABLE
