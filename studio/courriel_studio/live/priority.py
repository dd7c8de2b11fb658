"""Keeps findings and thumbnails from delaying a repaint. Threads share one interpreter."""

import time
from collections.abc import Mapping
from pathlib import Path

from courriel_studio.folders import ConfinedFiles, Folders

_REPAINT_SECONDS = 0.1


class Priority:
    def __init__(self) -> None:
        self._until = 0.0

    def claim(self) -> None:
        """A repaint is starting."""
        self._until = time.monotonic() + _REPAINT_SECONDS

    def give_way(self) -> None:
        while (left := self._until - time.monotonic()) > 0:
            time.sleep(left)


class PatientFiles(ConfinedFiles):
    """Long jobs read files all along, which makes a read the place to pause them."""

    def __init__(
        self, folders: Folders, priority: Priority, drafts: Mapping[Path, bytes] | None = None
    ) -> None:
        super().__init__(folders, drafts)
        self._priority = priority

    def read(self, path: Path) -> bytes | None:
        self._priority.give_way()
        return super().read(path)
