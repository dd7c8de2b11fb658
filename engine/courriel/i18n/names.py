"""The locale that a person means by "German", "Deutsch" or "pt-br"."""

import pickle
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from babel import Locale, localedata

from courriel.i18n.locales import formats_for, normalize

_WITH_DETAIL = re.compile(r"([^()]*)\(([^()]*)\)\s*")


def locale_named(typed: str, reader: str = "en") -> str | None:
    """By its code, or by its name in the reader's language, in English or in its own."""
    if detailed := _WITH_DETAIL.fullmatch(typed):
        return _with_detail(detailed[1], detailed[2], reader)
    # A short name can be a code too: "Ga" is spoken in Ghana, and `ga` is Irish.
    if typed.istitle() and (named := _spelt_exactly(typed, reader)):
        return named
    code = normalize(typed)
    if code and formats_for(code):
        return code
    wanted = _folded(typed)
    return next((code for code, name in _names(reader) if _folded(name) == wanted), None)


def _with_detail(name: str, detail: str, reader: str) -> str | None:
    """As in "Português (Brasil)", "Chinese (Traditional)" or "French (fr_CA)"."""
    language = locale_named(name, reader)
    if language is None:
        return None
    if (code := normalize(detail)) and code.partition("_")[0] == language:
        return code
    for known in filter(None, map(formats_for, (reader, "en", language))):
        for part, label in (*known.territories.items(), *known.scripts.items()):
            if _folded(detail) in (_folded(label), part.casefold()):
                return f"{language}_{part}"
    return None


def _spelt_exactly(typed: str, reader: str) -> str | None:
    return next((code for code, name in _usual_names(reader) if name == typed), None)


def _usual_names(reader: str) -> Iterator[tuple[str, str]]:
    """In the reader's language, then in English."""
    with_data = set(localedata.locale_identifiers())
    for known in (Locale.parse(reader), Locale("en")):
        yield from (pair for pair in known.languages.items() if pair[0] in with_data)


def _names(reader: str) -> Iterator[tuple[str, str]]:
    yield from _usual_names(reader)
    yield from _own_names().items()


@cache
def _own_names() -> dict[str, str]:
    """Read past Babel's cache, which would keep all the data of some 300 languages."""
    names = {}
    for code in localedata.locale_identifiers():
        if "_" not in code:
            with open(localedata.resolve_locale_filename(code), "rb") as file:
                names[code] = pickle.load(file)["languages"].get(code, code)
    return names


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
