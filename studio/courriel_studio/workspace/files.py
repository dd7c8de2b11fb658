"""The only two folders that the studio reads and writes: templates and locales."""

import os
from collections.abc import Mapping
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.extras import is_extra
from courriel.project.files import Files
from courriel.settings import Settings


class Folders:
    def __init__(self, settings: Settings) -> None:
        self.roots = {"templates": settings.templates, "locales": settings.locales}
        self._settings = settings
        self._prefixes: tuple[str, ...] = ()

    def files(self, drafts: Mapping[Path, bytes] | None = None) -> "ConfinedFiles":
        return ConfinedFiles(self, drafts)

    def holds(self, path: Path) -> bool:
        real = os.path.realpath(path)
        if not real.startswith(self._prefixes):  # the folders may be behind a symlink that moved
            self._prefixes = tuple(os.path.join(root.resolve(), "") for root in self.roots.values())
        return real.startswith(self._prefixes)

    def confine(self, path: Path) -> Path:
        if not self.holds(path):
            raise TemplateError(
                English("this leads outside the templates and locales folders"),
                path=path,
                hint=English("The studio follows no link out of them: copy the file in."),
            )
        return path

    def is_extra_catalog(self, path: Path) -> bool:
        """These may be read wherever they are, since the settings name them."""
        return path.suffix in (".po", ".mo") and is_extra(self._settings, path)

    def name_of(self, path: Path) -> str | None:
        """How URLs name a file, wherever the folders are: `templates/welcome/body.mjml`."""
        for label, root in self.roots.items():
            if path.is_relative_to(root):
                return f"{label}/{path.relative_to(root).as_posix()}"
        return None

    def path_of(self, name: str) -> Path:
        label, *parts = name.split("/")
        if label not in self.roots or "\0" in name or any(part[:1] in ("", ".") for part in parts):
            raise TemplateError(
                English("%(name)r is not a file in the templates or locales folder", name=name)
            )
        return self.confine(self.roots[label].joinpath(*parts))


class ConfinedFiles(Files):
    def __init__(self, folders: Folders, drafts: Mapping[Path, bytes] | None = None) -> None:
        super().__init__(drafts)
        self._folders = folders
        self.unreadable: set[Path] = set()
        self._held: dict[str, bool] = {}

    def read(self, path: Path) -> bytes | None:
        try:
            is_allowed = path in self.seen or self._is_plainly_allowed(path)
            return super().read(path if is_allowed else self._folders.confine(path))
        except TemplateError:
            self.unreadable.add(path)
            raise

    def _is_plainly_allowed(self, path: Path) -> bool:
        """Resolving the symbolic links of a path is slow, so it is done once for each folder."""
        folder = os.path.dirname(path)
        if folder not in self._held:
            self._held[folder] = self._folders.holds(path.parent)
        is_inside = self._held[folder] and path.name != ".." and not os.path.islink(path)
        return is_inside or self._folders.is_extra_catalog(path)
