"""Every string of a project's templates."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from courriel.english import English
from courriel.errors import CourrielError, TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.extras import load_extras
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.marked import Use, uses_in
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings
from courriel.translating.extract import Phrase, phrases_of
from courriel.translating.locations import Locations
from courriel.translating.merge import Merger


class Strings:
    """The strings that the templates mark, as they are when this is made."""

    def __init__(self, settings: Settings, files: Files) -> None:
        if not settings.templates.is_dir():
            # With no templates, an update run from the wrong folder would retire every string.
            raise CourrielError(
                English("there is no such folder"),
                path=settings.templates,
                hint=English("Run the command from the project's root, or set `templates`."),
            )
        self._settings = settings
        self._files = files
        project = Project(settings)
        self.failures: dict[Path, TemplateError] = {}
        """The templates that do not parse, whose strings are left out."""
        self.sources: dict[str, list[Path]] = {}
        """For each mail, its own templates and the layouts and partials that they name."""
        self._uses: dict[Path, tuple[Use, ...]] = {}
        for name in project.mails():
            self.sources[name] = mail_sources(project, name, files)
            # Only the latest syntax trees are cached, so waiting would mean parsing these again.
            self._read(self.sources[name])
        # A partial that no mail names is read too, but not the pages of a web app in this folder.
        others = (path for path in project.template_files() if path not in self._uses)
        self._read(path for path in others if _is_shared(path, settings.templates))
        paths = sorted(self._uses, key=lambda path: path.parts)  # as paths sort, but faster
        self.phrases = phrases_of(use for path in paths for use in self._uses[path])
        self.locations = Locations(settings.templates, settings.locales, paths)

    def require_all(self) -> Self:
        for error in self.failures.values():
            raise error
        return self

    def of_mail(self, name: str) -> list[Phrase]:
        uses = (use for path in self.sources.get(name, ()) for use in self._uses[path])
        return [self.phrases[key] for key in dict.fromkeys(use.source.key for use in uses)]

    def mails_with(self, path: Path) -> list[str]:
        """The mails that use this template."""
        return self._mails.get(path, [])

    def merger(self, catalog: Catalog) -> Merger:
        extras = load_extras(self._settings, catalog.locale, self._files)
        return Merger(catalog, self.phrases, self.locations, extras)

    @cached_property
    def _mails(self) -> dict[Path, list[str]]:
        mails: dict[Path, list[str]] = {}
        for name, paths in self.sources.items():
            for path in paths:
                mails.setdefault(path, []).append(name)
        return mails

    def _read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._uses:
                try:
                    self._uses[path] = uses_in(self._files.read(path) or b"", path)
                except TemplateError as error:
                    self._uses[path], self.failures[path] = (), error


def _is_shared(path: Path, templates: Path) -> bool:
    folders = path.relative_to(templates).parent.parts
    if path.suffix == ".md" and path.stem.lower() == "readme":
        return False
    return path.suffix == ".mjml" or any(folder.startswith("_") for folder in folders)
