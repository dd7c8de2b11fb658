"""One string of the workbench, and the checks on what is typed for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import blake2s

from courriel.errors import Severity
from courriel.i18n.catalogs import Catalog
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import placeholders, spell_percents
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import N_, Source
from courriel.i18n.usable import needed_forms
from courriel.translating.faults import Fault, app_fields, find_faults
from courriel.translating.review import TranslationState
from courriel.translating.typography import fix_spacing

_LIKELY_COUNTER = re.compile(r"^n$|num|count|total|value|size")


def likely_counters(source: Source) -> frozenset[str]:
    """For an app's plural, of which only the app's code could tell which placeholder counts."""
    names = placeholders(source.plural or "")
    return frozenset(name for name in names if len(names) == 1 or _LIKELY_COUNTER.search(name))


def string_id(source: Source) -> str:
    return _digest(source.key)


def _digest(value: object) -> str:
    return blake2s(repr(value).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class StringRow:
    source: Source
    entry: CatalogEntry
    """As it is in the catalog, or as `courriel i18n update` would write it."""
    catalog: Catalog
    state: TranslationState
    counters: frozenset[str]
    app_flags: tuple[str, ...] = ()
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
    def version(self) -> str:
        """Changes when someone else edits what a save would overwrite."""
        return _digest((self.source, self.forms, self.entry.fuzzy))

    def fit(self, forms: Sequence[str]) -> tuple[str, ...]:
        return (*forms, *[""] * self.size)[: self.size]

    def problems(self, forms: tuple[str, ...], *, finishing: bool = False) -> list[Fault]:
        catalog = self.catalog
        found = list(
            find_faults(
                self.source, forms, catalog.rule, catalog.locale, self.counters, self.app_flags
            )
        )
        empty = [index for index in needed_forms(self.source, catalog.rule) if not forms[index]]
        if any(forms) and empty:
            wording = N_("This plural form is empty.")
            level: Severity = "error" if finishing else "warning"
            found.append(Fault("missing-translation", level, wording, form=empty[0]))
        return found

    def spaced(self, text: str) -> str:
        return fix_spacing(text, self.catalog.locale)

    def source_pieces(self) -> list[list[tuple[bool, str]]]:
        """The singular and the plural, cut into words (False) and what must be kept (True)."""
        kept = sorted(self.insertables(), key=len, reverse=True)
        pattern = f"({'|'.join(map(re.escape, kept)) or '(?!)'})"
        texts = (spell_percents(text, "%").strip("\n") for text in self.source.texts)
        return [[(n % 2 == 1, s) for n, s in enumerate(re.split(pattern, text))] for text in texts]

    def insertables(self) -> list[str]:
        text = " ".join(self.source.texts)
        tags = Vocabulary(self.source.texts).tags.values()
        names = [name for name in placeholders(text).values() if not any(name in t for t in tags)]
        return list(dict.fromkeys([*names, *app_fields(text, self.app_flags), *tags]))

    def changes(self) -> list[tuple[str, str]]:
        """From the previous source to this one, word by word: `equal`, `delete` or `insert`."""
        if not self.entry.fuzzy or not self.entry.previous:
            return []
        old, new = (_words(source) for source in (self.entry.previous, self.source))
        pieces: list[tuple[str, str]] = []
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            pieces.append((kind if kind == "equal" else "delete", "".join(old[start:end])))
            if kind != "equal":
                pieces.append(("insert", "".join(new[new_start:new_end])))
        return [piece for piece in pieces if piece[1]]


def _words(source: Source) -> list[str]:
    return re.findall(r"%\(\w+\)\w|\w+|\W", spell_percents("\n".join(source.texts), "%"))
