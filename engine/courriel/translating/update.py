"""Writing the project's strings to its catalogs, old and new."""

from datetime import UTC, datetime
from pathlib import Path

from courriel.errors import CourrielError
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.locales import catalog_paths, formats_for, locate_catalog, normalize
from courriel.i18n.plurals import usual_rule
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.project.files import Files, write_atomically
from courriel.settings import Settings
from courriel.translating.merge import Merged
from courriel.translating.strings import Strings

# msgfmt --check asks for each of these.
_HEADER = r"""msgid ""
msgstr ""
"Project-Id-Version: {domain}\n"
"PO-Revision-Date: {now:%Y-%m-%d %H:%M%z}\n"
"Last-Translator: \n"
"Language-Team: \n"
"Language: {locale}\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: {rule}\n"
"""


def plan_update(settings: Settings) -> list[Merged]:
    """Each catalog as it should be. Nothing is written, so an error leaves all as they were."""
    files = Files()
    strings = Strings(settings, files).require_all()
    paths = list(catalog_paths(settings).items())
    paths.append(("en", settings.locales / f"{settings.domain}.pot"))
    catalogs = [load_catalog(path, locale, files) for locale, path in paths]
    return [strings.merger(catalog).merge() for catalog in catalogs if catalog]


def add_locale(settings: Settings, name: str) -> Path:
    """Write a catalog with every string. Returns the file."""
    locale = normalize(name)
    if not locale or not formats_for(locale):
        raise CourrielError(f"{name!r} is not a known locale", hint="Write it as 'de' or 'pt_BR'.")
    if locale in PSEUDO_LOCALES:
        raise CourrielError(f"{locale} is a pseudo-locale", hint="It works with no catalog.")
    path = locate_catalog(settings, locale)
    if path.exists():
        raise CourrielError(
            f"{locale} has a catalog already", path=path, hint="Run `courriel i18n update`."
        )
    header = _HEADER.format(
        domain=settings.domain, now=datetime.now(UTC), locale=locale, rule=usual_rule(locale).header
    )
    merged = (
        Strings(settings, Files())
        .require_all()
        .merger(Catalog(header.encode(), path, locale))
        .merge()
    )
    write_atomically(path, merged.data)
    return path
