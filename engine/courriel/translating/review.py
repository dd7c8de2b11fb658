"""Where a string stands in a locale: translated, missing, fuzzy or broken."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.locales import catalog_paths, language_of, lineage, source_locale
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.extract import Phrase, phrases_in
from courriel.translating.faults import Fault, find_problems

State = Literal["translated", "missing", "fuzzy", "broken"]


@dataclass(frozen=True, slots=True)
class Assessment:
    state: State
    catalog: Catalog
    entry: CatalogEntry | None
    problems: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Coverage:
    translated: int = 0
    missing: int = 0
    fuzzy: int = 0
    broken: int = 0

    @classmethod
    def of(cls, states: Iterable[State]) -> "Coverage":
        return cls(**{str(state): count for state, count in Counter(states).items()})

    @property
    def total(self) -> int:
        return self.translated + self.missing + self.fuzzy + self.broken

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return self.translated * 100 // self.total if self.total else 100


class LocaleCatalogs:
    """A locale's own catalog, then the more general ones of its language."""

    def __init__(self, settings: Settings, locale: str, catalogs: Sequence[Catalog]) -> None:
        self.locale = locale
        self.catalogs = catalogs
        self._is_source = language_of(locale) == language_of(source_locale(settings.default_locale))

    def review(
        self, source: Source, counters: frozenset[str], app_flags: tuple[str, ...] = ()
    ) -> Assessment:
        """The verdict of the nearest catalog that has something to say."""
        for catalog in self.catalogs:
            entry = catalog.find(source)
            if entry is None or not any(entry.translations):
                continue
            forms = entry.translations
            problems = find_problems(source, forms, catalog.rule, self.locale, counters, app_flags)
            if entry.fuzzy:
                return Assessment("fuzzy", catalog, entry, problems)
            if any(problem.level == "error" for problem in problems):
                return Assessment("broken", catalog, entry, problems)
            if not empty_forms(source, forms, catalog):
                return Assessment("translated", catalog, entry, problems)
        nearest = self.catalogs[0]
        return Assessment(
            "translated" if self._is_source else "missing", nearest, nearest.find(source)
        )

    def coverage(self, phrases: Iterable[Phrase]) -> Coverage:
        return Coverage.of(self.review(phrase.source, phrase.counters).state for phrase in phrases)


def empty_forms(source: Source, forms: Sequence[str], catalog: Catalog) -> list[int]:
    """The forms that some count takes and that have no text."""
    needed = [0]
    if source.plural is not None:
        needed = [index for index, counts in enumerate(catalog.rule.examples) if counts]
    return [index for index in needed if index >= len(forms) or not forms[index]]


def load_language(
    settings: Settings, locale: str, paths: Mapping[str, Path], files: Files
) -> LocaleCatalogs | None:
    """`paths` are the project's `catalog_paths`. Raises TemplateError if a catalog is broken."""
    loaded = [load_catalog(paths[name], name, files) for name in lineage(locale) if name in paths]
    catalogs = [catalog for catalog in loaded if catalog]
    return LocaleCatalogs(settings, locale, catalogs) if catalogs else None


def load_languages(settings: Settings, files: Files) -> list[LocaleCatalogs]:
    paths = catalog_paths(settings)
    return [found for locale in paths if (found := load_language(settings, locale, paths, files))]


def mail_coverage(settings: Settings, sources: Iterable[Path], files: Files) -> dict[str, Coverage]:
    """The coverage of these templates in each locale that has a catalog."""
    phrases = phrases_in(sources, files).values()
    languages = load_languages(settings, files)
    return {language.locale: language.coverage(phrases) for language in languages}
