"""What the three formats share: the stamp that goes out with a string, and what comes back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from hashlib import blake2s
from typing import NamedTuple, Self

from courriel.i18n.locales import language_of
from courriel.i18n.plurals import PluralRule
from courriel.i18n.source import N_
from courriel.translating.rows import StringRow

NOT_IN_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"

_STAMP = re.compile(r"\bs([0-9a-f]{16})-(\w{4})(\w{4})(\w{8})(\w{4})([ft])\b", re.ASCII)
_FORM = re.compile(r"\[(\d{1,2})\]\s*$")
_TO_ESCAPE = re.compile(f"[\r{NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}})")
_ESCAPE = re.compile("_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


class Stamp(NamedTuple):
    """Digests of a string as it was exported. They tell, at import, which side has changed it.

    The stamp travels in the file as the string's ID, so nothing about an export is kept here.
    """

    string: str
    language: str
    wording: str
    """Its plural and the plural rule, which `string` does not cover."""
    forms: str
    comments: str
    fuzzy: bool

    @classmethod
    def of(cls, row: StringRow) -> Self:
        plural = row.source.plural and (row.source.plural, row.catalog.rule.examples)
        return cls(
            row.id,
            _digest([language_of(row.catalog.locale)])[:4],
            _digest([repr(plural)])[:4],
            _digest(row.forms),
            _digest([unwrapped(row.entry.comments)])[:4],
            row.entry.fuzzy,
        )

    @classmethod
    def find(cls, text: str) -> Self | None:
        if not (match := _STAMP.search(text)):
            return None
        return cls(match[1], match[2], match[3], match[4], match[5], match[6] == "f")

    def label(self, form: int | None = None) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        digests = self.language + self.wording + self.forms + self.comments + "tf"[self.fuzzy]
        return f"s{self.string}-{digests}" + ("" if form is None else f"[{form}]")

    def had(self, forms: Sequence[str]) -> bool:
        return self.forms == _digest(forms)

    def had_comments(self, comments: Sequence[str]) -> bool:
        return self.comments == _digest([unwrapped(comments)])[:4]


def unwrapped(comments: Sequence[str]) -> str:
    """What comments say, without their layout: Babel and polib wrap long ones again."""
    return "".join("".join(comments).split())


def _digest(texts: Iterable[str]) -> str:
    """Empty texts at the end make no difference, as when a string gains a plural."""
    return blake2s("\0".join(texts).rstrip("\0").encode(), digest_size=4).hexdigest()


def form_in(label: str) -> int | None:
    return int(match[1]) if (match := _FORM.search(label)) else None


class Mark(Enum):
    """What the file says of a translation's state."""

    DONE = auto()
    FUZZY = auto()
    AS_EXPORTED = auto()
    """A fuzzy one stays so unless its text was edited."""


class ImportReason(StrEnum):
    """Why a translation is left out, or taken only as fuzzy."""

    BROKEN = N_("The translation is broken.")
    REWORDED = N_("The source, or its plural rule, has changed since the export.")
    SOURCE_EDITED = N_("The source was edited in the file.")
    FORMULA = N_("The cell holds a formula with no result.")
    INDENTED = N_("The XML was indented, which put line breaks and spaces into the text.")
    WORKS = N_("The current translation works, so it stays.")
    CHANGED = N_("The translation has changed here since the export.")
    UNSTAMPED = N_("The file has no ID for this string, so it may be older than the catalog.")
    MEANWHILE = N_("Someone changed this string after the import was shown.")
    GONE = N_("The project has no such string.")
    EMPTIED = N_("The file has no translation, and an import never erases one.")
    REPEATED = N_("The file has this string twice, with different translations.")
    MISALIGNED = N_("The ID belongs to another string, as when only some columns are sorted.")
    NUMBER = N_("The cell holds a number or a date. Type the text again, after an apostrophe.")
    PLURAL_RULE = N_("The file’s plural forms are not those of the catalog.")


@dataclass(frozen=True, slots=True)
class Segment:
    """One translation in a returned file. A plural has one for each form."""

    line: int
    """Or its row, in a spreadsheet."""
    stamp: Stamp | None
    source: str | None
    context: str | None
    form: int | None
    text: str
    mark: Mark
    comments: tuple[str, ...] = ()
    doubt: ImportReason | None = None
    leftover: str = ""
    """The end of the text, if that may be what a program left of the translation it replaced."""


@dataclass(frozen=True)
class Returned:
    """A file that came back."""

    locale: str
    """As the file spells it. Empty if it does not say."""
    segments: list[Segment]
    rule: PluralRule | None = None
    """The plural rule that the file states."""
    has_rows: bool = False


def guidance(row: StringRow, form: int) -> list[str]:
    """What a translator should know, in the formats that have no field for it."""
    lines = list(row.notes)
    if row.source.plural:
        counts = counts_of(row.catalog.rule, form)
        lines.append(f"Plural form {form + 1} of {row.size}, for {counts}.")
        lines += [f"Singular: {row.source.singular}", f"Plural: {row.source.plural}"]
    if row.entry.fuzzy and row.entry.previous:
        lines.append(f"Translated from an earlier source: {' / '.join(row.entry.previous.texts)}")
    if row.inherited:
        lines.append(f"If left empty, it reads: {row.fit(row.inherited)[form]}")
    return lines


def counts_of(rule: PluralRule, form: int) -> str:
    if rule.size == 1:
        return "every count"
    examples = rule.examples[form]
    return ", ".join(map(str, examples[:4])) + "…" * len(examples[4:]) or "fractions"


def comment_lines(text: str) -> tuple[str, ...]:
    """A catalog cannot hold a NUL, and gettext joins a line that ends in `\\` to the next one."""
    lines = re.split(r"\r\n|\r|\n", text.replace("\0", "")) if text.strip() else []
    return tuple(line.rstrip().rstrip("\\ ") for line in lines)


def escape_controls(text: str) -> str:
    """XML cannot hold most control characters. Office's files write them as `_x0007_`."""
    return _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape_controls(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
