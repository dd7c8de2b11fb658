"""Choosing and filling a string's translation, for one locale."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.i18n.catalogs import Catalog
from courriel.i18n.fallback import Choice, choices
from courriel.i18n.locales import formats_for, source_locale
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import Pattern
from courriel.i18n.plurals import read_count, whole_count
from courriel.i18n.pseudo import PSEUDO_LOCALES, RIGHT_TO_LEFT, pseudo_translate
from courriel.i18n.source import Source
from courriel.i18n.usable import NO_MISMATCH, Mismatch, offered_form
from courriel.project.files import Files
from courriel.settings import Settings

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")

_translators: dict[tuple[object, ...], "Translator"] = {}


@dataclass(frozen=True, slots=True)
class _Wording:
    text: Pattern
    html: Pattern
    mismatch: Mismatch | None
    """None if this wording can be used whatever the call's values are."""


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
        self,
        source: Source,
        values: Mapping[str, str],
        *,
        count: object = None,
        html: bool,
        wrap: Callable[[str], str] = str,
    ) -> str:
        """`values` are text. With `html` they are escaped already, and the result is markup."""
        number = None if source.plural is None else read_count(count)
        translations, untranslated = self._wordings(source, number)
        for wording in translations:
            mismatch = wording.mismatch
            if mismatch is None or mismatch.is_usable(counters_among(values, number)):
                break
        else:
            wording = untranslated
        try:
            return (wording.html if html else wording.text).fill(values, wrap)
        except KeyError as error:
            name = error.args[0]
            raise TemplateError(
                English(
                    "%(text)r has no value for %(name)s",
                    text=source.singular[:60],
                    name=f"%({name})s",
                ),
                hint=did_you_mean(name, values)
                or English("Pass it as %(name)s=... in the call.", name=name),
            ) from None

    def _find_wordings(
        self, source: Source, number: int | float | None
    ) -> tuple[list[_Wording], _Wording]:
        """The translations, best first, and the source's own wording."""
        wordings = []
        for catalog in self.catalogs if source.singular else ():
            entry, rule = catalog.find(source), catalog.rule
            index = 0 if number is None else rule.form(whole_count(number, self.formats))
            if entry and (form := offered_form(source, entry, rule, index)):
                wordings.append(_wording(source, *form))
        is_singular = number in (None, 1) or self.source_formats.plural_form(number or 0) == "one"
        text = source.texts[0 if is_singular else -1]
        if text and self.locale in PSEUDO_LOCALES:
            text = pseudo_translate(text, self.locale)
        return wordings, _wording(source, text, NO_MISMATCH)


@lru_cache(maxsize=8192)
def _wording(source: Source, text: str, mismatch: Mismatch) -> _Wording:
    text = _CONTROLS.sub("", text)
    obstacle = None if mismatch.is_usable(frozenset()) else mismatch
    return _Wording(Pattern(text), Pattern(Vocabulary(source.texts).to_html(text)), obstacle)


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
    return translator_of(settings, next(choices(settings, locale, files)))


def translator_of(settings: Settings, choice: Choice) -> Translator:
    # Nothing in the key comes straight from the request, so the project bounds this cache.
    paths = tuple([catalog.path for catalog in choice.catalogs])
    key = settings.default_locale, choice.locale, choice.formats, paths
    translator = _translators.get(key)
    if translator is None or translator.catalogs != choice.catalogs:
        source_formats = _formats(source_locale(settings.default_locale))
        translator = Translator(
            choice.locale, _formats(choice.formats), choice.catalogs, source_formats
        )
        _translators[key] = translator
    return translator


def _formats(locale: str) -> Locale:
    return formats_for(locale) or Locale("en")
