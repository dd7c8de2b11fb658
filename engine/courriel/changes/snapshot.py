"""A project as it was at a revision, written to a temporary folder for a renderer to read."""

import hashlib
import os
import re
import shutil
import tempfile
import weakref
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from courriel.changes.git import CommittedFile, Repository, Revision
from courriel.errors import SettingsError, TemplateError
from courriel.i18n.languages import catalog_paths
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel.settings.sources import pyproject_table

RENDERING_SETTINGS = (
    "domain",
    "default_locale",
    "languages",
    "extra_catalogs",
    "timezone",
    "globals",
    "markdown_layout",
    "asset_url",
)
"""These, and the two folders, are read from the revision. `filters` is not, as it names code."""

_INSTALLED = re.compile(r"\b(?:node_modules|site-packages|__pycache__)/")
_LFS_POINTER = b"version https://git-lfs."


class Snapshot:
    """Its folder is deleted once nothing refers to it, or at exit."""

    def __init__(self, repository: Repository, revision: Revision, settings: Settings) -> None:
        self._repository, self._commit = repository, revision.commit
        self.folder = Path(tempfile.mkdtemp(prefix="courriel-diff-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self._written: set[str] = set()
        self._folders: set[tuple[str, ...]] = {()}
        self.fault: str | None = None
        """What is wrong with the revision's settings, if they could not all be used."""

        try:
            settings = self._with_earlier_values(settings)
        except SettingsError as error:
            self.fault = error.message
        self.settings = settings
        """The revision's settings, with paths that still lead to the working tree."""
        earlier = replace(
            settings,
            templates=self._folder(settings.templates),
            locales=self._folder(settings.locales),
            extra_catalogs=tuple(self._extra(settings, name) for name in settings.extra_catalogs),
        )
        try:
            self.renderer = Renderer(earlier)
        except SettingsError as error:
            languages = (earlier.default_locale, *catalog_paths(earlier))
            locales = earlier.locales if earlier.locales.is_dir() else self.folder
            usable = replace(earlier, languages=languages, extra_catalogs=(), locales=locales)
            self.renderer = Renderer(usable)
            if self.renderer.project.mails():
                self.fault = without_folder(error.message, self.folder)

    def copy_of(self, path: Path) -> Path:
        """The revision's copy of a file, or the file itself if there is none."""
        top, real = self._repository.top, path.resolve()
        copy = self.folder / real.relative_to(top) if real.is_relative_to(top) else path
        return copy if copy.exists() else path

    def _with_earlier_values(self, settings: Settings) -> Settings:
        """A value from the environment, `.env` or Django is in no commit, so both sides get it."""
        path = settings.root / "pyproject.toml"
        now, then = pyproject_table(path) or {}, pyproject_table(self._copy(path)) or {}

        def value(table: dict[str, Any], name: str) -> Any:
            given: dict[str, Any] = {name: table[name]} if name in table else {}
            return getattr(Settings.isolated(root=settings.root, **given), name)

        earlier = {
            name: value(then, name)
            for name in ("templates", "locales", *RENDERING_SETTINGS)
            if getattr(settings, name) == value(now, name)
        }
        return replace(settings, **earlier)

    def _extra(self, settings: Settings, name: str) -> str:
        """A folder's catalogs are the revision's. An installed package's are the same for both."""
        where, _, domain = name.rpartition(":")
        copy = self._copy(settings.root / where.strip())
        return f"{copy}:{domain}" if any(copy.glob("**/LC_MESSAGES/*.[pm]o")) else name

    def _folder(self, path: Path) -> Path:
        copy = self._copy(path)
        if copy.is_relative_to(self.folder):
            with suppress(OSError):  # it was a file, or a link that leads nowhere
                copy.mkdir(parents=True, exist_ok=True)
        return copy

    def _copy(self, path: Path) -> Path:
        """The revision's copy of a file or folder. A path outside the repository is kept."""
        top, copy = self._repository.top, path
        # It may be a link today, and have been a folder then.
        for live in dict.fromkeys([path.parent.resolve() / path.name, path.resolve()]):
            if live.is_relative_to(top):
                self._extract(live.relative_to(top).as_posix())
                copy = self.folder / live.relative_to(top)
                if copy.exists():
                    return copy
        return copy if path.resolve().is_relative_to(top) else path

    def _extract(self, path: str) -> None:
        if self._commit:
            self._extract_committed(path)
            self._copy_ignored(path)

    def _extract_committed(self, path: str) -> None:
        entries = self._repository.entries(self._commit, path)
        wanted = [entry for entry in entries if entry.path not in self._written]
        if not wanted:
            return
        self._written.update(entry.path for entry in wanted)
        links = []
        for entry, data in zip(wanted, self._repository.contents(wanted), strict=True):
            if copy := self._place(entry.path):
                if entry.is_link:
                    links.append((entry, copy, os.fsdecode(data)))
                else:
                    copy.write_bytes(_as_checked_out(data, self._repository.top / entry.path))
        for link in links:
            self._link(*link)

    def _copy_ignored(self, path: str) -> None:
        """What git ignores, such as built images, is in no commit, so it counts as unchanged."""
        for name in self._repository.ignored(path):
            is_wanted = name not in self._written and not _INSTALLED.search(name)
            if is_wanted and (copy := self._place(name)):
                with suppress(OSError, TemplateError):
                    data = Files().read(self._repository.top / name)
                    if data is not None:  # it may be a link to a folder
                        copy.write_bytes(data)

    def _place(self, name: str) -> Path | None:
        """Where a file goes. None for code, and for a name that would lead out of the folder."""
        parts = tuple(name.replace(os.sep, "/").split("/"))
        if name.endswith((".py", ".pyc")) or {"", ".."}.intersection(parts) or Path(name).drive:
            return None
        if not self._has_folder(parts[:-1]):
            return None
        copy = self.folder / name
        return None if os.path.lexists(copy) else copy

    def _has_folder(self, parts: tuple[str, ...]) -> bool:
        """Makes it if need be. False for a file, and for a link: nothing is written through one."""
        if parts not in self._folders and self._has_folder(parts[:-1]):
            folder = os.path.join(self.folder, *parts)
            with suppress(FileExistsError):
                os.mkdir(folder)
            if os.path.isdir(folder) and not os.path.islink(folder):
                self._folders.add(parts)
        return parts in self._folders

    def _link(self, entry: CommittedFile, copy: Path, target: str) -> None:
        top = self._repository.top
        leads_to = Path(os.path.normpath((top / entry.path).parent / target))
        try:
            if leads_to.is_relative_to(top):
                copy.symlink_to(self.folder / leads_to.relative_to(top))
            else:
                copy.symlink_to(leads_to)
        except (OSError, ValueError):  # Windows may refuse, and git then does the same
            with suppress(OSError), copy.open("xb") as file:
                file.write(os.fsencode(target))
            return
        if leads_to.is_relative_to(top):
            self._extract(leads_to.relative_to(top).as_posix())


def without_folder(message: str, folder: Path) -> str:
    """Make the paths in a message relative. One with no path stays translatable `English`."""
    prefix = f"{folder.as_posix()}/"
    return message.replace(prefix, "") if prefix in message else message


def _as_checked_out(data: bytes, live: Path) -> bytes:
    """The working file, where it differs only by what git does at a checkout: CRLF, or LFS."""
    try:
        now = Files().read(live)
    except TemplateError:
        return data
    if now is None or now == data:
        return data
    if data.startswith(_LFS_POINTER):
        return now if hashlib.sha256(now).hexdigest().encode() in data else data
    is_same_text = b"\0" not in data and now.replace(b"\r\n", b"\n") == data.replace(b"\r\n", b"\n")
    return now if is_same_text else data
