"""Which catalogs serve a requested locale: `fr_CA`, `fr`, `fr_FR`, then the default locale's."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from courriel.errors import TemplateError
from courriel.i18n import locales
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.extras import extra_places
from courriel.i18n.languages import folder_version, locale_folders, on_offer, path_in
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.project.files import Files
from courriel.settings import Settings

_log = logging.getLogger("courriel.i18n")


class Choice(NamedTuple):
    """A language that could serve a request, with the catalogs that it takes."""

    locale: str
    formats: str
    """The locale of dates and numbers."""
    own: tuple[Catalog, ...]
    """The catalogs in the reader's language. Empty if that is the source's, or a pseudo-locale."""
    catalogs: tuple[Catalog, ...]
    """All that a string is looked for in."""


def choices(settings: Settings, request: str | None, files: Files) -> Iterator[Choice]:
    """Each of the requested languages that is on offer, best first, and last the default one."""
    root, production = settings.locales, settings.environment == "production"
    version = folder_version(root)
    if version is None and production and settings.is_given("locales"):
        # It was there at start-up, so a deployment has lost it. Untranslated mail still goes out.
        _log_once(f"there is no folder {root} any more")
    project = root, version, settings.domain, settings.default_locale, settings.languages
    extras = settings.root, settings.extra_catalogs
    for asked in (*locales.preferences(str(request or "")[: locales.MAX_REQUEST_CHARS]), ""):
        if asked in PSEUDO_LOCALES and not production:
            yield Choice(asked, locales.language_of(asked), (), ())
        elif choice := _routes(*project, extras, asked).follow(files, production):
            yield choice


class _Route:
    """The places to look in for one locale. It holds until a locale's folder comes or goes."""

    def __init__(
        self,
        root: Path,
        version: object,
        domain: str,
        default_locale: str,
        languages: tuple[str, ...],
        extras: tuple[Path, tuple[str, ...]],
        asked: str,
    ) -> None:
        self._default = default = locales.source_locale(default_locale)
        self._asked = asked = asked or default
        folders = locale_folders(root, version)
        # These catalogs are looked for even if absent, so that a preview notices when one is added.
        awaited = [] if languages else [asked, locales.language_of(asked)]
        found = [
            name
            for name, folder in folders.items()
            if not languages or path_in(root, folder, domain).is_file()
        ]
        offered = {*on_offer(found, languages), *awaited, default}

        def places(names: Iterable[str]) -> list[tuple[Path, str]]:
            known = (name for name in names if name in folders or name in awaited)
            return [(path_in(root, folders.get(name, name), domain), name) for name in known]

        own = locales.nearest(asked, offered)
        self._reads_source = default in own
        if self._reads_source:
            own = own[: own.index(default)]
        # A catalog that is not on offer still completes the regional ones that inherit from it.
        self._own = [
            (place, places(locales.lineage(place[1], folders.keys() - offered)))
            for place in places(own)
        ]
        self._extras = {name: extra_places(*extras, name) for name in own}
        self._last = places(
            name for name in locales.lineage(default, {*folders, default}) if name not in own
        ) + extra_places(*extras, default)

    def follow(self, files: Files, production: bool) -> Choice | None:
        """None if this language is not on offer."""
        own: list[Catalog] = []
        for place, parents in self._own:
            if found := _load([place], files, production):
                own += found + _load(parents, files, production)
        if not own and not self._reads_source:
            return None
        locale = own[0].locale if own else self._default
        if own:
            own += _load(self._extras[locale], files, production)
        catalogs = (*own, *_load(self._last, files, production))
        is_translated = not locales.is_same_language(locale, self._default)
        return Choice(locale, _formats(self._asked, locale), tuple(own) * is_translated, catalogs)


_routes = lru_cache(maxsize=512)(_Route)


@lru_cache(maxsize=512)
def _formats(asked: str, used: str) -> str:
    """Dates and numbers follow the reader's region, if the mail is in their language."""
    regional = locales.formats_for(asked)
    is_known = regional and regional.territory and locales.is_same_language(asked, used)
    return str(regional) if is_known else used


def _load(places: list[tuple[Path, str]], files: Files, production: bool) -> list[Catalog]:
    catalogs = []
    for path, name in places:
        try:
            if catalog := load_catalog(path, name, files):
                catalogs.append(catalog)
        except TemplateError as error:
            # In production, a translator's slip must not make the app's request fail.
            if not production:
                raise
            _log_once(str(error))
    return catalogs


@lru_cache(maxsize=256)
def _log_once(problem: str) -> None:
    _log.error("A catalog cannot be read, so its mails use the fallback language: %s", problem)
