"""Locale names, and how near one is to another by CLDR's aliases, likely subtags and parents."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale

from courriel.english import English
from courriel.errors import SettingsError

_NAME = re.compile(
    r"""([a-z]{2,3}) (?:[-_]([a-z]{4}))? (?:[-_]([a-z]{2}|[0-9]{3}))?
        (?:[-_]([a-z0-9]{5,8}))? (?:-[a-z0-9](?:-[a-z0-9]{1,8})+)? (?:\.[\w-]+)? (?:@([a-z]+))?""",
    re.ASCII | re.VERBOSE,
)
_SCRIPT_MODIFIERS = {"latin": "latn", "cyrillic": "cyrl"}
MAX_REQUEST_CHARS = 200


def normalize(name: str) -> str | None:
    """`fr_CA` for `fr-ca` or `fr_CA.UTF-8`, `sr_Latn` for `sr@latin`; None if it is no locale."""
    match = _NAME.fullmatch(name[:MAX_REQUEST_CHARS].strip().lower())
    if not match:
        return None
    language, script, region, variant, modifier = match.groups("")
    script = script or _SCRIPT_MODIFIERS.get(modifier, "")
    if modifier not in (*_SCRIPT_MODIFIERS, "euro"):
        variant = variant or modifier
    return _join(language, script.title(), region.upper(), variant.upper())


@lru_cache(maxsize=512)
def preferences(request: str) -> tuple[str, ...]:
    """The locales of an `Accept-Language` header, best first. One locale is such a header too."""
    weights: dict[str, float] = {}
    for item in request.lower().split(","):
        tag, _, quality = item.partition(";")
        with suppress(ValueError):
            if name := normalize(tag):
                weights.setdefault(name, float(quality.strip().removeprefix("q=") or 1))
    return tuple(sorted((name for name in weights if weights[name] > 0), key=lambda n: -weights[n]))


def language_of(locale: str) -> str:
    return locale.partition("_")[0]


@lru_cache(maxsize=32)
def source_locale(default_locale: str) -> str:
    name = normalize(default_locale)
    if not name:
        raise SettingsError(
            English("default_locale is %(name)r, which is not a locale", name=default_locale),
            hint=English("Write it as 'de' or 'pt_BR'."),
        )
    return name


class _Identity(NamedTuple):
    """A locale whatever its spelling: `iw` is `he`, and `zh_TW` is `zh_Hant_TW`."""

    language: str
    script: str
    region: str = ""
    variant: str = ""


@lru_cache(maxsize=2048)  # CLDR has some 1,100 locales
def _identity(locale: str) -> _Identity:
    language, *rest = locale.split("_")
    # CLDR has `no` as the parent of `nb`, with the same data, and projects use them as one.
    alias = "nb" if language == "no" else get_global("language_aliases").get(language, language)
    language, *implied = alias.split("_")
    parts = [*rest, *implied]
    script = next((part for part in parts if len(part) == 4), "")
    region = next((part for part in parts if len(part) < 4), "")
    region = get_global("territory_aliases").get(region, [region])[0]
    variant = next((part for part in parts if len(part) > 4), "")
    script = script or _likely(_join(language, region)).script or _likely(language).script
    return _Identity(language, script, region, variant)


def _likely(locale: str) -> _Identity:
    language, region, script, *_ = parse_locale(get_global("likely_subtags").get(locale, "und"))
    return _Identity(language, script or "", region or "")


def _with_region(locale: _Identity) -> _Identity:
    """With the region where it is mostly spoken, if it has none: `pt_BR` for `pt`."""
    in_script = _likely(_join(locale.language, locale.script))
    region = locale.region or in_script.region or _likely(locale.language).region
    return locale._replace(region=region)


def _spellings(locale: _Identity) -> list[str]:
    """Its names in CLDR, which leaves a language's usual script unsaid.

    The script must be usual in the region too: `zh_HK` is no name for `zh_Hans_HK`.
    """
    short = _join(*locale._replace(script=""))
    is_usual = locale.script == _likely(locale.language).script == _identity(short).script
    return [_join(*locale), short] if is_usual else [_join(*locale)]


@lru_cache(maxsize=1024)
def _ancestors(locale: _Identity) -> tuple[_Identity, ...]:
    """Itself, then its parents: `es_MX`, `es_419`, `es`. `zh_Hant` is no child of `zh`."""
    parents = get_global("parent_exceptions")
    stated = next((parents[name] for name in _spellings(locale) if name in parents), None)
    if stated and _identity(stated) != locale:
        parent = _identity(stated)
    else:
        parent = locale._replace(variant="") if locale.variant else locale._replace(region="")
    return (locale,) if parent == locale else (locale, *_ancestors(parent))


def lineage(locale: str, among: Iterable[str]) -> list[str]:
    """Of these locales, this one and those that it inherits from, nearest first."""
    ancestors = _ancestors(_identity(locale))
    found = (name for name in among if _identity(name) in ancestors)
    return sorted(found, key=lambda name: (ancestors.index(_identity(name)), name != locale, name))


def nearest(locale: str, among: Collection[str]) -> list[str]:
    """Of these locales, all that its reader can read: its lineage, then the other regions'."""
    ancestors, inherited = _ancestors(_identity(locale)), lineage(locale, among)
    scripts = {ancestor[:2] for ancestor in ancestors}

    def distance(name: str) -> tuple[object, ...]:
        other = _identity(name)
        shared = next(
            n for n, each in enumerate(ancestors) if each in (*_ancestors(other), ancestors[-1])
        )
        return shared, other != _with_region(_Identity(*other[:2])), bool(other.variant), name

    others = (name for name in among if name not in inherited and _identity(name)[:2] in scripts)
    return inherited + sorted(others, key=distance)


def is_same_language(locale: str, other: str) -> bool:
    return _identity(locale)[:2] == _identity(other)[:2]


def is_same_locale(locale: str, other: str) -> bool:
    """Whether two names mean one locale, as `zh-hans` and `zh_CN` do, or `fr` and `fr_FR`."""
    return _with_region(_identity(locale)) == _with_region(_identity(other))


def _join(*parts: str) -> str:
    return "_".join(filter(None, parts))


@lru_cache(maxsize=512)
def formats_for(locale: str) -> Locale | None:
    """The nearest locale that Babel has data for."""
    identity = _identity(locale)
    for each in (*_ancestors(identity), _Identity(identity.language, "")):
        for name in reversed(_spellings(each)):
            with suppress(UnknownLocaleError, ValueError):
                return Locale.parse(name)
    return None
