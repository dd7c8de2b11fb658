"""Where a string stands in a locale: translated, missing, fuzzy or broken."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.extras import load_extras
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import is_same_language, lineage, source_locale
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.i18n.usable import is_usable, needed_forms
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.extract import Phrase, phrases_in
from courriel.translating.faults import Fault, Users, find_faults


class TranslationState(StrEnum):
    TRANSLATED = "translated"
    MISSING = "missing"
    FUZZY = "fuzzy"
    BROKEN = "broken"


_STATES = tuple(TranslationState)  # in the order of Coverage's fields


@dataclass(frozen=True, slots=True)
class Assessment:
    state: TranslationState
    catalog: Catalog
    entry: CatalogEntry | None
    faults: tuple[Fault, ...] = ()

    def inherited(self, own: Catalog) -> tuple[str, ...]:
        """The translation, if it comes from another catalog than this one."""
        return self.entry.translations if self.entry and self.catalog is not own else ()


@dataclass(frozen=True)
class Coverage:
    translated: int = 0
    missing: int = 0
    fuzzy: int = 0
    broken: int = 0

    @classmethod
    def of(cls, states: Iterable[TranslationState]) -> "Coverage":
        found = list(states)
        return cls(*map(found.count, _STATES))

    @property
    def total(self) -> int:
        return self.translated + self.missing + self.fuzzy + self.broken

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return self.translated * 100 // self.total if self.total else 100


class LocaleCatalogs:
    """A locale's own catalog, then the more general ones of its language, then the extra ones."""

    def __init__(
        self,
        settings: Settings,
        locale: str,
        catalogs: Sequence[Catalog],
        extras: Sequence[Catalog],
    ) -> None:
        self.locale = locale
        self.catalogs = catalogs
        self.extras = extras
        self._is_source = is_same_language(locale, source_locale(settings.default_locale))

    def review(self, source: Source, users: Users) -> Assessment:
        """The assessment of the nearest catalog in which the string is not missing."""
        for catalog in self.catalogs:
            if entry := catalog.find(source):
                found = assess(source, entry, catalog, users)
                if found.state is not TranslationState.MISSING:
                    return found
        # Extra catalogs cannot be edited, so their fuzzy or broken entries count as missing.
        for catalog in self.extras:
            if (entry := catalog.find(source)) and _serves(source, entry, catalog, users):
                return Assessment(TranslationState.TRANSLATED, catalog, entry)
        state, nearest = (
            TranslationState.TRANSLATED if self._is_source else TranslationState.MISSING,
            self.catalogs[0],
        )
        return Assessment(state, nearest, nearest.find(source))

    def coverage(self, phrases: Iterable[Phrase]) -> Coverage:
        found = (self.review(phrase.source, Users(phrase.counters)) for phrase in phrases)
        return Coverage.of(each.state for each in found)


def assess(source: Source, entry: CatalogEntry, catalog: Catalog, users: Users) -> Assessment:
    """One entry's state. Mails still use some that are broken, such as one that lacks a link."""
    forms, rule = entry.translations, catalog.rule
    if not any(forms):
        return Assessment(TranslationState.MISSING, catalog, entry)
    faults = find_faults(source, forms, rule, catalog.locale, users)
    if entry.fuzzy:
        state = TranslationState.FUZZY
    elif faults and any(fault.level == "error" for fault in faults):
        state = TranslationState.BROKEN
    elif _serves(source, entry, catalog, users):
        state = TranslationState.TRANSLATED
    else:
        state = TranslationState.MISSING
    return Assessment(state, catalog, entry, faults)


def _serves(source: Source, entry: CatalogEntry, catalog: Catalog, users: Users) -> bool:
    if users.mails:
        return is_usable(source, entry, catalog.rule, users.counters)
    filled = {index for index, form in enumerate(entry.translations) if form}
    return not entry.fuzzy and filled.issuperset(needed_forms(source, catalog.rule))


def load_language(
    settings: Settings, locale: str, paths: Mapping[str, Path], files: Files
) -> LocaleCatalogs | None:
    """`paths` are the project's `catalog_paths`. Raises TemplateError if a catalog is broken."""
    loaded = [load_catalog(paths[name], name, files) for name in lineage(locale, paths)]
    catalogs = [catalog for catalog in loaded if catalog]
    if not catalogs:
        return None
    return LocaleCatalogs(settings, locale, catalogs, load_extras(settings, locale, files))


def load_languages(settings: Settings, files: Files) -> list[LocaleCatalogs]:
    paths = catalog_paths(settings)
    return [found for locale in paths if (found := load_language(settings, locale, paths, files))]


def mail_coverage(settings: Settings, sources: Iterable[Path], files: Files) -> dict[str, Coverage]:
    """The coverage of these templates in each locale that has a catalog."""
    phrases = phrases_in(sources, files).values()
    languages = load_languages(settings, files)
    return {language.locale: language.coverage(phrases) for language in languages}
