"""A locale's strings: the templates' own, in the catalog or not yet, and then the app's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from courriel.english import English
from courriel.errors import CourrielError
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import normalize
from courriel.i18n.po import CatalogEntry
from courriel.project.files import Files
from courriel.project.mails import SUBJECT_FILE
from courriel.settings import Settings
from courriel.translating.app_formats import format_flags
from courriel.translating.coverage import TranslationUnits
from courriel.translating.editing import CatalogEdit
from courriel.translating.extract import Phrase
from courriel.translating.faults import Users
from courriel.translating.review import TranslationState, load_language
from courriel.translating.rows import StringRow, string_id
from courriel.translating.strings import Strings


class Sheet:
    """One locale's strings, as they are in the files when the sheet is made."""

    def __init__(
        self, settings: Settings, files: Files, locale: str, strings: Strings | None = None
    ) -> None:
        """A caller that has gathered the templates' `strings` already may pass them."""
        self.settings = settings
        self.files = files
        self.locale = normalize(locale) or ""
        paths = catalog_paths(settings)
        language = self.locale in paths and load_language(settings, self.locale, paths, self.files)
        if not language:
            hint = English("Add the language in the studio, or with `courriel i18n add`.")
            raise CourrielError(
                English("there is no catalog for %(locale)r", locale=locale[:40]), hint=hint
            )
        self.language = language
        self.catalog = language.catalogs[0]
        self.strings = strings or Strings(settings, self.files)
        self.units = TranslationUnits(self.strings, language)

    def rows(self) -> Iterator[StringRow]:
        yield from self.mail_rows()
        yield from map(self.app_row, self.app_entries())

    def mail_rows(self) -> list[StringRow]:
        return [self._mail_row(phrase) for phrase in self.strings.phrases.values()]

    def rows_of(self, mail: str) -> list[StringRow]:
        return [self._mail_row(phrase) for phrase in self.strings.of_mail(mail)]

    def find(self, id: str) -> StringRow | None:
        for phrase in self.strings.phrases.values():
            if string_id(phrase.source) == id:
                return self._mail_row(phrase)
        found = (entry for entry in self.catalog.entries if string_id(entry.source) == id)
        return next(map(self.app_row, found), None)

    def subjects_with(self, row: StringRow) -> list[str]:
        """The mails that have this string in their subject."""
        phrase = self.strings.phrases.get(row.source.key)
        paths = (use.path for use in (phrase.uses if phrase else ()))
        subjects = (path for path in paths if path.name == SUBJECT_FILE)
        return [mail for path in subjects for mail in self.strings.mails_with(path)]

    def app_entries(self) -> list[CatalogEntry]:
        """The entries that no template uses, and whose locations name no template."""
        used, read = self.strings.phrases, self.strings.locations.read
        return [
            entry
            for entry in self.catalog.entries
            if entry.source.key not in used and not read(entry)
        ]

    def app_row(self, entry: CatalogEntry) -> StringRow:
        source, users = entry.source, _app_users(format_flags(entry.source, entry.flags))
        found = self.language.review(source, users)
        inherited = found.inherited(self.catalog)
        return StringRow(
            source, entry, self.catalog, found.state, users, (), entry.notes, inherited
        )

    def app_state(self, entry: CatalogEntry) -> TranslationState:
        """The state alone is quicker than a row, for a page that counts thousands of entries."""
        users = _app_users(format_flags(entry.source, entry.flags))
        return self.language.review(entry.source, users).state

    def data_with(self, rows: Iterable[StringRow]) -> bytes:
        """The catalog's file with these rows' entries in it, and no other line changed."""
        edit, merger = CatalogEdit(self.catalog), self.units.merger
        for row in rows:
            entry = row.entry
            if stored := merger.stored(entry.source):
                if not stored.obsolete:  # where a string is used is for `i18n update` to write
                    entry = replace(entry, locations=stored.locations, notes=stored.notes)
                merger.replace(edit, stored, entry)
            else:
                edit.add(entry)
        return edit.data()

    def _mail_row(self, phrase: Phrase) -> StringRow:
        unit = self.units.of(phrase)
        mails = {mail for use in phrase.uses for mail in self.strings.mails_with(use.path)}
        return StringRow(
            phrase.source,
            unit.entry,
            self.catalog,
            unit.state,
            unit.users,
            tuple(sorted(mails)),
            phrase.notes,
            unit.inherited,
        )


@cache
def _app_users(flags: tuple[str, ...]) -> Users:
    return Users(mails=False, app=True, app_flags=flags)
