"""A locale's strings: the templates' own, in the catalog or not yet, and then the app's."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException

from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import normalize
from courriel.i18n.po import CatalogEntry
from courriel.settings import Settings
from courriel.translating.coverage import TranslationUnits
from courriel.translating.extract import Phrase
from courriel.translating.review import load_language
from courriel.translating.strings import Strings
from courriel_studio.studio import Studio
from courriel_studio.workbench.rows import StringRow, likely_counters, string_id

_cached_id = lru_cache(maxsize=2**16)(string_id)


def catalog_path(settings: Settings, locale: str) -> Path:
    path = catalog_paths(settings).get(normalize(locale) or "")
    if path is None:
        raise HTTPException(404, "")
    return path


class Sheet:
    """The files as they are when it is made."""

    def __init__(self, studio: Studio, locale: str) -> None:
        self.files = studio.files()
        self.locale = normalize(locale) or ""
        paths = catalog_paths(studio.settings)
        language = self.locale in paths and load_language(
            studio.settings, self.locale, paths, self.files
        )
        if not language:
            raise HTTPException(404, "")
        self.language = language
        self.catalog = language.catalogs[0]
        self.strings = Strings(studio.settings, self.files)
        self.units = TranslationUnits(self.strings, language)

    def rows(self) -> Iterator[StringRow]:
        yield from map(self._mail_row, self.strings.phrases.values())
        yield from map(self._app_row, self._app_entries())

    def rows_of(self, mail: str) -> list[StringRow]:
        return [self._mail_row(phrase) for phrase in self.strings.of_mail(mail)]

    def find(self, id: str) -> StringRow | None:
        for phrase in self.strings.phrases.values():
            if _cached_id(phrase.source) == id:
                return self._mail_row(phrase)
        found = (entry for entry in self.catalog.entries if _cached_id(entry.source) == id)
        return next(map(self._app_row, found), None)

    def subjects_with(self, row: StringRow) -> list[str]:
        """The mails that have this string in their subject."""
        phrase = self.strings.phrases.get(row.source.key)
        paths = (use.path for use in (phrase.uses if phrase else ()))
        return [mail for path in paths if path.name == "subject.txt" for mail in self._mails[path]]

    def _app_entries(self) -> Iterator[CatalogEntry]:
        for entry in self.catalog.entries:
            is_used = entry.source.key in self.strings.phrases
            if not is_used and not self.strings.locations.read(entry):
                yield entry

    def _mail_row(self, phrase: Phrase) -> StringRow:
        unit = self.units.of(phrase)
        mails = {mail for use in phrase.uses for mail in self._mails[use.path]}
        return StringRow(
            phrase.source,
            unit.entry,
            self.catalog,
            unit.state,
            phrase.counters,
            unit.app_flags,
            tuple(sorted(mails)),
            phrase.notes,
            unit.inherited,
        )

    def _app_row(self, entry: CatalogEntry) -> StringRow:
        counters = likely_counters(entry.source) if entry.source.plural else frozenset()
        state = self.language.review(entry.source, counters, entry.flags).state
        return StringRow(
            entry.source, entry, self.catalog, state, counters, entry.flags, (), entry.notes
        )

    @cached_property
    def _mails(self) -> dict[Path, list[str]]:
        mails: dict[Path, list[str]] = defaultdict(list)
        for name, paths in self.strings.sources.items():
            for path in paths:
                mails[path].append(name)
        return mails
