"""Which catalogs serve a requested locale: `fr_CA`, then `fr`, then the default locale's."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from courriel.errors import TemplateError
from courriel.i18n import locales
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.project.files import Files
from courriel.settings import Settings

_log = logging.getLogger("courriel.i18n")


class _Route:
    """The places to look in for one request. It holds until a locale's folder comes or goes."""

    def __init__(
        self, root: Path, version: object, domain: str, default: str, asked: str, production: bool
    ) -> None:
        self.default = locales.source_locale(default)
        self._requested = asked or self.default
        self._production = production
        self._is_pseudo = self._requested in PSEUDO_LOCALES and not production
        language = locales.language_of(self._requested)
        self._is_source_language = language == locales.language_of(self.default)
        folders = locales.locale_folders(root, version)

        def places(names: Iterable[str]) -> list[tuple[Path, str]]:
            # The plain names are read even when absent, so that a preview notices their arrival.
            return [
                (locales.path_in(root, folders.get(name, name), domain), name)
                for name in names
                if name in folders or name in (self._requested, language)
            ]

        own = locales.lineage(self._requested)
        if self._is_source_language and self.default in own:
            own = own[: own.index(self.default)]
        is_bare = self._requested == language and not self._is_source_language
        self._own = places(own)
        self._likely = places(locales.likely_lineage(language)) if is_bare else []
        self._last = places(name for name in locales.lineage(self.default) if name not in own)

        formats = locales.formats_for(self._requested)
        self._regional = str(formats) if formats and str(formats) != language else None

    def catalogs(self, files: Files) -> list[Catalog]:
        if self._is_pseudo:
            return []
        own = self._load(self._own, files) or self._load(self._likely, files)
        return own + self._load(self._last, files)

    def outcome(self, catalogs: list[Catalog]) -> tuple[str, str] | None:
        """The mail's locale and the one for its formats. None if this language is not on offer."""
        if self._is_pseudo:
            return self._requested, locales.language_of(self._requested)
        nearest = catalogs[0].locale if catalogs else ""
        if any(nearest == name for _, name in self._own + self._likely):
            return nearest, self._regional or nearest
        return (self.default, self._regional or self.default) if self._is_source_language else None

    def _load(self, places: list[tuple[Path, str]], files: Files) -> list[Catalog]:
        catalogs = []
        for path, name in places:
            try:
                if catalog := load_catalog(path, name, files):
                    catalogs.append(catalog)
            except TemplateError as error:
                # No checkout should fail on a translator's slip.
                if not self._production:
                    raise
                _log_once(str(error))
        return catalogs


_routes = lru_cache(maxsize=512)(_Route)


class Choice(NamedTuple):
    locale: str
    formats: str
    default: str
    catalogs: list[Catalog]


def choose(settings: Settings, request: str | None, files: Files) -> Choice:
    """The first of the requested languages that is on offer, or else the default one."""
    root, production = settings.locales, settings.environment == "production"
    version = locales.folder_version(root)
    for asked in (*locales.preferences(str(request or "")[: locales.MAX_REQUEST_CHARS]), ""):
        route = _routes(root, version, settings.domain, settings.default_locale, asked, production)
        catalogs = route.catalogs(files)
        if outcome := route.outcome(catalogs):
            return Choice(*outcome, route.default, catalogs)
    raise AssertionError("the default locale is always on offer")


@lru_cache(maxsize=256)
def _log_once(problem: str) -> None:
    _log.error("A catalog is broken, so its mails use the fallback language: %s", problem)
