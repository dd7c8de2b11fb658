"""Locale names, and where their catalogs are."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale

from courriel.errors import SettingsError
from courriel.project.files import SETTLING_NS
from courriel.settings import Settings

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


def source_locale(default_locale: str) -> str:
    name = normalize(default_locale)
    if not name:
        raise SettingsError(
            f"default_locale is {default_locale!r}, which is not a locale",
            hint="Write it as 'en' or 'pt_BR'.",
        )
    return name


@lru_cache(maxsize=512)
def lineage(locale: str) -> tuple[str, ...]:
    """The catalogs that may serve a locale, nearest first: `zh_TW`, then `zh_Hant`, then `zh`."""
    language, *rest = locale.split("_")
    script = next((part for part in rest if len(part) == 4), "")
    region = next((part for part in rest if len(part) < 4), "")
    names = [locale]
    if region:
        usual = _likely(_join(language, region))[0] or _likely(language)[0]
        names.append(_join(language, script or usual, region))
        if script in ("", usual):
            names.append(_join(language, region))
        script = script or usual
    return tuple(dict.fromkeys([*names, _join(language, script), language]))


def likely_lineage(locale: str) -> tuple[str, ...]:
    """Where a bare language is mostly spoken: `pt_BR` for `pt`, `zh_Hans` for `zh`."""
    script, region = _likely(locale)
    return lineage(_join(language_of(locale), script, region))


def _likely(locale: str) -> tuple[str, str]:
    _, region, script, *_ = parse_locale(get_global("likely_subtags").get(locale, "und"))
    return script or "", region or ""


def _join(*parts: str) -> str:
    return "_".join(filter(None, parts))


@lru_cache(maxsize=512)
def formats_for(locale: str) -> Locale | None:
    """The nearest locale that Babel has data for."""
    for name in lineage(locale):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name)
    return None


def available_locales(settings: Settings) -> list[str]:
    """The default locale, then each that has a catalog."""
    return list(dict.fromkeys([source_locale(settings.default_locale), *catalog_paths(settings)]))


def catalog_paths(settings: Settings) -> dict[str, Path]:
    folders = locale_folders(settings.locales, folder_version(settings.locales))
    paths = {name: path_in(settings.locales, folders[name], settings.domain) for name in folders}
    return {name: path for name, path in sorted(paths.items()) if path.is_file()}


def locate_catalog(settings: Settings, locale: str) -> Path:
    """Where the locale's catalog is, or would be."""
    folders = locale_folders(settings.locales, folder_version(settings.locales))
    return path_in(settings.locales, folders.get(locale, locale), settings.domain)


@lru_cache(maxsize=1024)
def path_in(root: Path, folder: str, domain: str) -> Path:
    return root / folder / "LC_MESSAGES" / f"{domain}.po"


def folder_version(root: Path) -> object:
    """A value that changes when a locale's folder comes or goes. It mostly costs one stat."""
    try:
        status = os.stat(root)
        if time.time_ns() - status.st_ctime_ns > SETTLING_NS:
            return status.st_ino, status.st_ctime_ns
        return tuple(os.listdir(root))
    except (FileNotFoundError, NotADirectoryError):
        return None


@lru_cache(maxsize=32)
def locale_folders(root: Path, version: object) -> Mapping[str, str]:
    """Each locale's folder, whether it is spelt `pt_BR`, `pt-BR` or `pt_br`."""
    folders: dict[str, str] = {}
    for folder in sorted(path.name for path in root.glob("*")):
        name = normalize(folder)
        if name and "." not in folder and (name == folder or name not in folders):
            folders[name] = folder
    return folders
