"""The project's languages: their names, and how far each has come."""

from dataclasses import dataclass

from babel import Locale
from babel.localedata import exists
from markupsafe import Markup
from starlette.requests import Request

from courriel.errors import TemplateError
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import formats_for
from courriel.translating.coverage import LocaleCoverage, coverage_by_locale
from courriel.translating.review import Coverage, load_language
from courriel_studio.shell.language import interface_translator
from courriel_studio.workbench.sheets import Sheets


@dataclass(frozen=True)
class LocaleNames:
    """What the pages need to know of locales, for a reader of one language."""

    reader: Locale

    def attributes(self, locale: str) -> Markup:
        """For an element in this language, so that the browser lays it out and checks spelling."""
        return Markup('lang="{}" dir="{}"').format(locale.replace("_", "-"), _direction(locale))

    def choices(self) -> dict[str, str]:
        languages = self.reader.languages
        return {code: name for code, name in languages.items() if exists(code)}


def _direction(locale: str) -> str:
    known = formats_for(locale)
    return known.text_direction if known else "ltr"


def names_for(request: Request) -> LocaleNames:
    return LocaleNames(interface_translator(request.headers.get("accept-language", "")).formats)


@dataclass(frozen=True)
class Survey:
    """What the table of languages shows."""

    locales: dict[str, LocaleCoverage]
    mails: list[str]
    failures: list[TemplateError]

    @property
    def distinct(self) -> set[Coverage]:
        return {each for status in self.locales.values() for each in status.mails.values()}


def survey(sheets: Sheets) -> Survey:
    settings, files = sheets.settings, sheets.folders.files()
    if not settings.templates.is_dir():
        return Survey({}, [], [])
    strings = sheets.strings()
    failures = list(strings.failures.values())
    languages = []
    paths = catalog_paths(settings)
    for locale in paths:
        try:
            if language := load_language(settings, locale, paths, files):
                languages.append(language)
        except TemplateError as error:
            failures.append(error)
    return Survey(coverage_by_locale(strings, languages), list(strings.sources), failures)
