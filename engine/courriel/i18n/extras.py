"""The `extra_catalogs` setting: other packages' translations, read and never written.

They complete the languages that a project has a catalog for, and put no other on offer.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from courriel.english import English
from courriel.errors import SettingsError, did_you_mean
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.locales import lineage, nearest, normalize
from courriel.project.files import Files
from courriel.settings import Settings

_USUAL_FOLDERS = (".", "locale", "locales", "translations", "conf/locale", "i18n")


def extra_places(root: Path, names: tuple[str, ...], locale: str) -> list[tuple[Path, str]]:
    """The files that complete this locale, best first, each with its own locale."""
    places = []
    for name in names:
        paths = _paths(root, name)
        # A reader of `pt` is better served by `pt_BR` than by English.
        serving = lineage(locale, paths) or nearest(locale, paths)[:1]
        places += [(paths[each], each) for each in serving]
    return places


def load_extras(settings: Settings, locale: str, files: Files) -> list[Catalog]:
    """Raises TemplateError if one is broken."""
    places = extra_places(settings.root, settings.extra_catalogs, locale)
    return [catalog for place in places if (catalog := load_catalog(*place, files))]


def is_extra(settings: Settings, path: Path) -> bool:
    return any(path in _paths(settings.root, name).values() for name in settings.extra_catalogs)


def require_extras(settings: Settings) -> None:
    for name in settings.extra_catalogs:
        _paths(settings.root, name)


@lru_cache(maxsize=64)
def _paths(root: Path, name: str) -> Mapping[str, Path]:
    """Each locale's file. Raises SettingsError if there is none."""
    where, _, domain = (part.strip() for part in name.rpartition(":"))
    if not where or not domain:
        raise SettingsError(
            English("extra_catalogs lists %(name)r, which names no domain", name=name),
            hint=English("Write it as package-or-folder:domain, such as 'allauth:django'."),
        )
    domains: set[str] = set()
    for folder in _folders(root, where):
        # The .po comes last and so wins: it is what people edit, and the .mo may be stale.
        found = [*folder.glob("*/LC_MESSAGES/*.mo"), *folder.glob("*/LC_MESSAGES/*.po")]
        domains.update(path.stem for path in found)
        locales = ((normalize(path.parts[-3]), path) for path in found if path.stem == domain)
        if paths := {locale: path for locale, path in locales if locale}:
            return paths
    if domains:
        listed = English("The folder has %(names)s.", names=", ".join(sorted(domains)))
        raise SettingsError(
            English(
                "extra_catalogs: %(where)s has no domain %(domain)r", where=where, domain=domain
            ),
            hint=did_you_mean(domain, domains) or listed,
        )
    raise SettingsError(
        English(
            "extra_catalogs: %(where)s is no folder or installed package that holds catalogs",
            where=where,
        ),
        hint=English(
            "A catalog's place in it is fr/LC_MESSAGES/%(domain)s.po or .mo, or under locale/.",
            domain=domain,
        ),
    )


def _folders(root: Path, where: str) -> Iterator[Path]:
    yield from (root / Path(where).expanduser() / usual for usual in _USUAL_FOLDERS)
    package, *inside = where.split(".")
    # Looking up only the top name imports nothing. Importing a Django app would need its settings.
    spec = find_spec(package) if package.isidentifier() else None
    for top in (spec and spec.submodule_search_locations) or ():
        yield from (Path(top, *inside, usual) for usual in _USUAL_FOLDERS)
