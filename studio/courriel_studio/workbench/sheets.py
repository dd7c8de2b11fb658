"""Each request's view of the catalogs, with the templates' strings kept between requests."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from courriel.i18n.languages import locate_catalog
from courriel.project.files import SETTLING_NS
from courriel.settings import Settings
from courriel.translating.sheet import Sheet
from courriel.translating.strings import Strings
from courriel_studio.workspace.files import Folders

_Versions = dict[str, tuple[int, int] | None]
"""For each path, its inode and the time of its last change. None if it does not exist."""


class Sheets:
    """Gathering the strings of 500 mails takes far longer than seeing that no file has changed.

    The disk is asked each time, since the studio's watcher hears nothing on some mounts.
    """

    def __init__(self, settings: Settings, folders: Folders) -> None:
        self.settings = settings
        self.folders = folders
        self._kept: tuple[_Versions, Strings] | None = None

    def of(self, locale: str) -> Sheet:
        return Sheet(self.settings, self.folders.files(), locale, self.strings())

    def catalog_path(self, locale: str) -> Path:
        """Where the locale's catalog may be written. Raises if a link leads out of the project."""
        return self.folders.confine(locate_catalog(self.settings, locale))

    def strings(self) -> Strings:
        kept = self._kept
        if kept and _versions(kept[0]) == kept[0]:
            return kept[1]
        settled, files = time.time_ns() - SETTLING_NS, self.folders.files()
        strings = Strings(self.settings, files)
        # A folder's version changes when a file in it comes or goes.
        folders = (folder for folder, _, _ in os.walk(self.settings.templates))
        versions = _versions([*folders, *map(str, [*files.seen, *files.unreadable])])
        # A file that has just changed could change again and keep the same timestamp.
        is_settled = all(version[1] < settled for version in versions.values() if version)
        self._kept = (versions, strings) if is_settled else None
        return strings


def _versions(paths: Iterable[str]) -> _Versions:
    versions: _Versions = {}
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            versions[path] = None
        else:
            # On Windows the ctime is the time of creation, so the mtime is needed too.
            versions[path] = status.st_ino, max(status.st_ctime_ns, status.st_mtime_ns)
    return versions
