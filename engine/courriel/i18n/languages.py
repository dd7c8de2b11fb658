"""Where a project's catalogs are, and which languages its mails are offered in."""

import os
import time
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path

from courriel.english import English, joined
from courriel.errors import SettingsError, did_you_mean, location
from courriel.i18n.extras import require_extras
from courriel.i18n.locales import is_same_locale, normalize, source_locale
from courriel.project.files import SETTLING_NS
from courriel.settings import Settings


def available_locales(settings: Settings) -> list[str]:
    """The default locale, then each that is on offer."""
    offered = on_offer(catalog_paths(settings), settings.languages)
    return list(dict.fromkeys([source_locale(settings.default_locale), *offered]))


def on_offer(locales: Collection[str], languages: Collection[str]) -> list[str]:
    """Of these catalogs' locales, those that the `languages` setting lists, or all without it."""
    listed = {name for language in languages for name in _meant_by(language, locales)}
    return [name for name in locales if name in listed or not languages]


def _meant_by(language: str, locales: Collection[str]) -> list[str]:
    wanted = normalize(language)
    if wanted and wanted in locales:
        return [wanted]
    return [name for name in locales if wanted and is_same_locale(name, wanted)]


def require_catalogs(settings: Settings) -> None:
    """Raise if the settings expect catalogs that are not there: all mail would go untranslated."""
    require_extras(settings)
    root, found = settings.locales, catalog_paths(settings)
    is_named = settings.is_given("locales") or root != settings.root / "locales"
    if not root.is_dir() and (is_named or settings.is_given("domain")):
        raise SettingsError(
            English(
                "there is no folder %(path)s, so no mail would be translated", path=location(root)
            ),
            hint=English(
                "Correct the locales setting, or deploy the folder with the templates. "
                "With no translations, set neither locales nor domain."
            ),
        )
    known = [source_locale(settings.default_locale), *found]
    for language in settings.languages:
        if not (name := normalize(language)):
            raise SettingsError(
                English("languages lists %(name)r, which is not a locale", name=language),
                hint=English("Write it as 'de' or 'pt_BR'."),
            )
        if not _meant_by(name, known):
            path = location(locate_catalog(settings, name))
            raise SettingsError(
                English(
                    "languages lists %(name)r, but there is no catalog %(path)s",
                    name=language,
                    path=path,
                ),
                hint=_what_is_amiss(settings)
                or English("Deploy it, or run `courriel i18n add %(name)s`.", name=name),
            )
    if not found and not settings.languages and (cause := _what_is_amiss(settings)):
        if_meant = English("If that is meant, set languages to %(name)r.", name=known[0])
        raise SettingsError(
            English(
                "there is no %(domain)s.po for any locale in %(path)s, "
                "so no mail would be translated",
                domain=settings.domain,
                path=location(root),
            ),
            hint=joined([cause, if_meant]),
        )


def _what_is_amiss(settings: Settings) -> str | None:
    """A hint on why no catalog is found, if the folder does seem to hold translations."""
    root = settings.locales
    domains = sorted({path.stem for path in root.glob("*/LC_MESSAGES/*.po")})
    if settings.domain in domains:
        if catalog_paths(settings):
            return None
        return English("Name each folder by its locale, as 'pt_BR'.")
    if domains:
        found = English("The folder has %(names)s.", names=", ".join(domains))
        guess = did_you_mean(settings.domain, domains)
        return joined([English("Correct the domain setting."), guess or found])
    if any(root.glob("*/LC_MESSAGES")):
        return English("Deploy the .po files: courriel reads them, and not the .mo.")
    if any(path for depth in ("", "*/", "*/*/", "*/*/*/") for path in root.glob(f"{depth}*.po")):
        return English(
            "A catalog's place in that folder is fr/LC_MESSAGES/%(domain)s.po.",
            domain=settings.domain,
        )
    return None


def catalog_paths(settings: Settings) -> dict[str, Path]:
    """The file of each locale that has a catalog, whether or not it is on offer."""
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
