"""One string as a translator meets it, and what becomes of the text that they type for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2s
from typing import Self

from courriel.english import English
from courriel.errors import Severity
from courriel.i18n.catalogs import Catalog
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import placeholders, spell_percents
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.i18n.usable import needed_forms
from courriel.translating.app_formats import PYTHON_FORMAT, field_spellings
from courriel.translating.faults import Fault, Users, find_faults
from courriel.translating.review import TranslationState, assess


@lru_cache(maxsize=2**16)
def string_id(source: Source) -> str:
    return digest(source.key)


def digest(value: object) -> str:
    """A short name for plain values, which is the same in every process."""
    return blake2s(repr(value).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class StringRow:
    source: Source
    entry: CatalogEntry
    """As it is in the catalog, or as `courriel i18n update` would write it."""
    catalog: Catalog
    state: TranslationState
    users: Users
    mails: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    inherited: tuple[str, ...] = ()
    """What a more general catalog says, such as `fr` for `fr_CA`."""

    @property
    def id(self) -> str:
        return string_id(self.source)

    @property
    def size(self) -> int:
        return self.catalog.rule.size if self.source.plural else 1

    @property
    def forms(self) -> tuple[str, ...]:
        return self.fit(self.entry.translations)

    @property
    def shown(self) -> tuple[str, ...]:
        """The forms as a translator types them."""
        return tuple(map(self.readable, self.forms))

    @property
    def version(self) -> str:
        """Changes when someone else edits what a save would overwrite."""
        return digest((self.source, self.forms, self.entry.fuzzy))

    def fit(self, forms: Sequence[str]) -> tuple[str, ...]:
        """Cut or padded to the number of forms that this string has."""
        return (*forms, *[""] * self.size)[: self.size]

    def readable(self, text: str) -> str:
        """With `%` for the catalog's `%%`, wherever `tidy` gives the same text back."""
        plain = spell_percents(text, "%")
        is_reversible = spell_percents(plain, "%%") == spell_percents(text, "%%")
        return plain if is_reversible and not self._has_positions() else text

    def tidy(self, typed: Sequence[str]) -> tuple[str, ...]:
        """The typed forms, with the line ends and the `%%` that `msgfmt --check` asks for."""
        model = self.source.singular
        before, after = "\n" * model.startswith("\n"), "\n" * model.endswith("\n")
        is_format = PYTHON_FORMAT in (*self.entry.flags, *self.users.app_flags)
        forms = []
        for text, stored in zip(self.fit(typed), self.forms, strict=True):
            text = text.replace("\r\n", "\n").replace("\0", "")
            if text == self.readable(stored):
                text = stored
            else:
                text = before + text.strip("\n") + after if text.strip() else ""
            doubles = is_format and not self._has_positions()
            forms.append(spell_percents(text, "%%") if doubles else text)
        return tuple(forms)

    def translated(self, forms: tuple[str, ...], *, fuzzy: bool) -> Self:
        """The row with these forms, and the state that they give it."""
        fuzzy = fuzzy and any(forms)
        entry = self.entry.marked(fuzzy=fuzzy)
        source = entry.source
        if self.source.plural and not source.plural:
            source = source._replace(plural=self.source.plural)
        forms += entry.translations[len(forms) :]  # those that the plural rule has no use for
        previous = entry.previous if fuzzy else None
        entry = replace(entry, source=source, translations=forms, previous=previous)
        state = assess(self.source, entry, self.catalog, self.users).state
        return replace(self, entry=entry, state=state)

    def problems(self, forms: tuple[str, ...], *, finishing: bool = False) -> list[Fault]:
        """An empty plural form is only a warning, until the translator is `finishing`."""
        catalog = self.catalog
        found = list(find_faults(self.source, forms, catalog.rule, catalog.locale, self.users))
        empty = [index for index in needed_forms(self.source, catalog.rule) if not forms[index]]
        if any(forms) and empty:
            message = English("This plural form is empty.")
            level: Severity = "error" if finishing else "warning"
            found.append(Fault("missing-translation", level, message, form=empty[0]))
        return found

    def insertables(self) -> list[str]:
        """The placeholders and tags of the source."""
        tags = Vocabulary(self.source.texts).tags.values()
        named = placeholders(" ".join(self.source.texts)).values()
        fields = (*named, *field_spellings(self.source, self.users.app_flags))
        outside_tags = (field for field in fields if not any(field in tag for tag in tags))
        return list(dict.fromkeys([*outside_tags, *tags]))

    def _has_positions(self) -> bool:
        """Beside an app's `%s`, only the translator can tell a percent sign from a field."""
        fields = field_spellings(self.source, self.users.app_flags)
        return any(field[0] == "%" and not placeholders(field) for field in fields)
