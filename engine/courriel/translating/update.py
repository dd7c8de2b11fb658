"""Writing the project's strings to its catalogs, old and new."""

from datetime import UTC, datetime
from pathlib import Path

from courriel.english import English
from courriel.errors import CourrielError
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.languages import catalog_paths, locate_catalog, require_catalogs
from courriel.i18n.locales import formats_for
from courriel.i18n.names import locale_named
from courriel.i18n.plurals import PluralRule, usual_rule
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.project.files import Files
from courriel.project.saving import change_file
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


def update_catalogs(settings: Settings, *, write: bool) -> list[Merged]:
    """Merge the templates' strings into each catalog. If a file does not parse, none is written."""
    files = Files()
    strings = Strings(settings, files).require_all()
    template = settings.locales / f"{settings.domain}.pot"
    # A .pot shows that the folder and the domain are right, even if there is no catalog yet.
    if not template.is_file():
        require_catalogs(settings)
    paths = [*catalog_paths(settings).items(), ("en", template)]
    catalogs = [load_catalog(path, locale, files) for locale, path in paths]
    plan = [strings.merger(catalog).merge() for catalog in catalogs if catalog]
    return [_write(merged, strings) for merged in plan] if write else plan


def _write(merged: Merged, strings: Strings) -> Merged:
    path, locale = merged.catalog.path, merged.catalog.locale

    def merge(data: bytes | None) -> bytes:
        nonlocal merged
        if data is None:
            raise CourrielError(
                English("the catalog was removed meanwhile"), path=path, hint=English("Try again.")
            )
        if data != merged.catalog.data:  # a translator has saved since it was read
            merged = strings.merger(Catalog(data, path, locale)).merge()
        return merged.data

    change_file(path, merge)
    return merged


def catalog_header(domain: str, locale: str, rule: PluralRule) -> bytes:
    now = datetime.now(UTC)
    return _HEADER.format(domain=domain, now=now, locale=locale, rule=rule.header).encode()


def add_locale(settings: Settings, name: str) -> Path:
    """Write a catalog with every string, for `de`, "German" or "Deutsch". Returns the file."""
    locale = locale_named(name)
    if not locale or not formats_for(locale):
        raise CourrielError(
            English("%(name)r is not a known locale", name=name),
            hint=English("Write it as 'de' or 'pt_BR'."),
        )
    if locale in PSEUDO_LOCALES:
        raise CourrielError(
            English("%(locale)s is a pseudo-locale", locale=locale),
            hint=English("It works with no catalog."),
        )
    path = locate_catalog(settings, locale)
    header = catalog_header(settings.domain, locale, usual_rule(locale))

    def create(existing: bytes | None) -> bytes:
        if existing is not None:
            hint = English("Run `courriel i18n update`.")
            raise CourrielError(
                English("%(locale)s has a catalog already", locale=locale), path=path, hint=hint
            )
        strings = Strings(settings, Files()).require_all()
        return strings.merger(Catalog(header, path, locale)).merge().data

    change_file(path, create)
    return path
