"""Choosing and filling a string's translation, for one locale."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale

from courriel.errors import TemplateError, did_you_mean
from courriel.i18n.catalogs import Catalog
from courriel.i18n.comparison import Comparison, compare
from courriel.i18n.fallback import choose
from courriel.i18n.locales import formats_for
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import Pattern
from courriel.i18n.plurals import read_count, whole_count
from courriel.i18n.pseudo import PSEUDO_LOCALES, RIGHT_TO_LEFT, pseudo_translate
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.settings import Settings

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")

_translators: dict[tuple[object, ...], "Translator"] = {}


@dataclass(frozen=True, slots=True)
class _Wording:
    text: Pattern
    html: Pattern
    comparison: Comparison | None
    """None when nothing can stand in the way of its use."""


class Translator:
    """Tries each catalog in turn, string by string, and ends with the source itself."""

    def __init__(
        self, locale: str, formats: Locale, catalogs: Sequence[Catalog], source_formats: Locale
    ) -> None:
        self.locale = locale
        self.formats = formats
        self.direction = "rtl" if locale == RIGHT_TO_LEFT else formats.text_direction
        self.catalogs = catalogs
        self.source_formats = source_formats
        self._wordings = lru_cache(maxsize=4096)(self._find_wordings)

    def translate(
        self, source: Source, values: Mapping[str, str], *, count: object = None, html: bool
    ) -> str:
        """`values` are text. With `html` they are escaped already, and the result is markup."""
        number = None if source.plural is None else read_count(count)
        for wording in self._wordings(source, number):
            comparison = wording.comparison
            if comparison is None or comparison.is_usable(counters_among(values, number)):
                break
        try:
            return (wording.html if html else wording.text).fill(values)
        except KeyError as error:
            name = error.args[0]
            raise TemplateError(
                f"{source.singular[:60]!r} has no value for %({name})s",
                hint=did_you_mean(name, values) or f"Pass it as {name}=... in the call.",
            ) from None

    def _find_wordings(self, source: Source, number: int | float | None) -> list[_Wording]:
        wordings = []
        for catalog in self.catalogs if source.singular else ():
            entry = catalog.find(source)
            forms = entry.translations if entry and not entry.fuzzy else ()
            index = 0
            if number is not None:
                if len(forms) < min(2, catalog.rule.size):
                    continue  # translated before the string had a plural
                index = catalog.rule.form(whole_count(number, self.formats))
            if 0 <= index < len(forms) and forms[index]:
                wordings.append(_wording(source, forms[index], index == catalog.rule.form(1)))
        is_singular = number in (None, 1) or self.source_formats.plural_form(number or 0) == "one"
        text = source.texts[0 if is_singular else -1]
        if text and self.locale in PSEUDO_LOCALES:
            text = pseudo_translate(text, self.locale)
        return [*wordings, _wording(source, text, None)]


@lru_cache(maxsize=8192)
def _wording(source: Source, text: str, serves_one: bool | None) -> _Wording:
    """`serves_one` is None for the source's own text, which there is no need to compare."""
    text = _CONTROLS.sub("", text)
    comparison = None if serves_one is None else compare(source, text, serves_one=serves_one)
    if comparison and comparison.is_usable(frozenset()):
        comparison = None
    return _Wording(Pattern(text), Pattern(Vocabulary(source.texts).to_html(text)), comparison)


def counters_among(values: Mapping[str, str], number: int | float | None) -> set[str]:
    """The placeholders that show the count, under any name and with any grouping of digits."""
    if number is None:
        return set()
    digits = _digits(str(number))
    return {name for name, value in values.items() if _digits(value) == digits}


def _digits(text: str) -> str | None:
    match = re.fullmatch(r"[-−]?([\d\s.,'’]+?)(?:[.,]0{1,2})?", text)
    return match and re.sub(r"\D", "", match[1])


def translator_for(settings: Settings, locale: str | None, files: Files) -> Translator:
    """The translator for whatever a user's request or profile gave as a locale."""
    used, formats, default, catalogs = choose(settings, locale, files)
    # Nothing in the key comes straight from the request, so the project bounds this cache.
    key = settings.locales, settings.domain, default, used, formats, len(catalogs)
    translator = _translators.get(key)
    if translator is None or translator.catalogs != catalogs:
        translator = Translator(used, _formats(formats), catalogs, _formats(default))
        _translators[key] = translator
    return translator


def _formats(locale: str) -> Locale:
    return formats_for(locale) or Locale("en")
