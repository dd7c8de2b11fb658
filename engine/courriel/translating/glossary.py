"""The glossary's file: a table in the locales folder, which people edit in a spreadsheet too."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.locales import is_same_locale, lineage
from courriel.i18n.names import locale_named
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.words import WORD, plain
from courriel.utf8 import decode

MAX_BYTES = 2**20

_TERM, _NAME, _NOTE = "term", "never translate", "note"
_HEADINGS = {
    **dict.fromkeys(("term", "terms", "terme", "source"), _TERM),
    **dict.fromkeys(("nevertranslate", "donottranslate", "nepastraduire"), _NAME),
    **dict.fromkeys(("note", "notes", "comment"), _NOTE),
}
_YES = ("yes", "y", "x", "true", "1", "oui", "vrai")
_NO = ("", "no", "n", "-", "false", "0", "non", "faux")
_MAX_TITLE_ROWS = 20
# A spreadsheet would run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True)
class Term:
    text: str
    translations: Mapping[str, str] = field(default_factory=dict)
    """By locale. A `|` separates translations that are equally correct."""
    is_name: bool = False
    """It is never translated."""
    note: str = ""

    @property
    def key(self) -> str:
        """A word's letter case is ignored, but the name "Apple" is not the word "apple"."""
        return self.text if self.is_name else f"{self.text.casefold()}\0"

    def choices(self, locale: str) -> list[str]:
        """How a language says it, the preferred way first. Empty if the glossary does not tell."""
        known = self.translations
        near = lineage(locale, known) or [name for name in known if is_same_locale(name, locale)]
        choices = [choice.strip() for choice in known[near[0]].split("|")] if near else []
        return list(filter(None, [*choices, self.text if self.is_name else ""]))


class Glossary:
    """Raises TemplateError if the file cannot be read as one."""

    def __init__(self, data: bytes, path: Path) -> None:
        if len(data) > MAX_BYTES:
            raise TemplateError(
                English("the glossary is over 1 MB"), path=path, line=1, hint=English("Shorten it.")
            )
        self.path = path
        self.data = data
        text = decode(data, path)
        if not text.strip():
            text = f"{_TERM},{_NAME},{_NOTE}"
        self._delimiter, self._header = _find_header(text, path)
        self._rows: list[list[str]] = []
        self._columns: dict[str, int] = {}
        self._keys: dict[int, str] = {}
        """The term of each row that has one."""
        self.unread_columns: list[str] = []
        self.terms: dict[str, Term] = {}
        reader = csv.reader(
            io.StringIO(text), delimiter=self._delimiter, skipinitialspace=True, strict=True
        )
        line = 1
        try:
            for row in reader:
                self._read(row, line)
                line = reader.line_num + 1
        except csv.Error:
            hint = English('Put the whole cell between quotes, and write a quote inside it as "".')
            raise TemplateError(
                English("a quote is misplaced"), path=path, line=line, hint=hint
            ) from None

    def data_with(self, old: Term | None, new: Term | None) -> bytes:
        """The file with a term added, changed or removed. Other rows and columns stay."""
        rows = [list(row) for row in self._rows]
        places = [index for index, key in self._keys.items() if old and key == old.key]
        if new:
            if not places:
                places = [max([self._header, *self._keys]) + 1]
                rows.insert(places[0], [])
            self._write(new, rows[places.pop(0)], rows)
        kept = (row for index, row in enumerate(rows) if index not in places)
        # Excel needs the BOM to read a file as UTF-8.
        has_bom = self.data.startswith(codecs.BOM_UTF8) or not self.data
        end = "\r\n" if b"\r\n" in self.data else "\n"
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=end).writerows(kept)
        return text.getvalue().encode("utf-8-sig" if has_bom else "utf-8")

    def _write(self, term: Term, row: list[str], rows: list[list[str]]) -> None:
        cells = dict.fromkeys(self._columns, "") | dict(term.translations)
        cells |= {_TERM: term.text, _NAME: "yes" * term.is_name, _NOTE: term.note}
        for column, text in cells.items():
            index = self._columns.get(column)
            if index is None and text:
                index = max(map(len, rows[self._header :]))
                _put(rows[self._header], index, column)
            if index is not None:
                _put(row, index, f"'{text}" if _FORMULA.match(text) else text)

    def _read(self, row: list[str], line: int) -> None:
        index = len(self._rows)
        self._rows.append(row)
        if index == self._header:
            self._read_header(row, line)
        if index <= self._header or row == self._rows[self._header]:
            return
        if any(map(str.strip, row[len(self._rows[self._header]) :])):
            hint = English(
                "Put a cell that holds %(delimiter)r between quotes.", delimiter=self._delimiter
            )
            message = English("this row has more cells than there are headings")
            raise TemplateError(message, path=self.path, line=line, hint=hint)
        cells = {name: _text(row[at]) for name, at in self._columns.items() if at < len(row)}
        text, mark, note = (cells.pop(name, "") for name in (_TERM, _NAME, _NOTE))
        if mark.casefold() not in (*_YES, *_NO):
            message = English("the column %(name)r has %(mark)r", name=_NAME, mark=mark[:40])
            raise TemplateError(
                message, path=self.path, line=line, hint=English("Write yes, or nothing.")
            )
        if WORD.search(text):
            translations = {locale: cell for locale, cell in cells.items() if cell}
            term = Term(text, translations, mark.casefold() in _YES, note)
            self._keys[index] = term.key
            self.terms[term.key] = _merged(self.terms.get(term.key), term)

    def _read_header(self, row: list[str], line: int) -> None:
        for index, cell in enumerate(map(str.strip, row)):
            name = _heading(cell) or (cell and locale_named(cell))
            if name and name in self._columns:
                message = English("two columns are for %(name)r", name=name)
                raise TemplateError(
                    message, path=self.path, line=line, hint=English("Keep one of them.")
                )
            if name:
                self._columns[name] = index
            elif cell:
                self.unread_columns.append(cell)


def glossary_path(settings: Settings) -> Path:
    return settings.locales / "glossary.csv"


def load_glossary(settings: Settings, files: Files) -> Glossary:
    """Empty if there is no file. Raises TemplateError if it is broken."""
    path = glossary_path(settings)
    return _parsed(files.read(path) or b"", path)


def glossary_or_empty(settings: Settings, files: Files) -> tuple[Glossary, list[TemplateError]]:
    """A broken glossary stops no one's work, so its error comes back beside an empty one."""
    try:
        return load_glossary(settings, files), []
    except TemplateError as error:
        return Glossary(b"", glossary_path(settings)), [error]


_parsed = lru_cache(maxsize=4)(Glossary)


def _find_header(text: str, path: Path) -> tuple[str, int]:
    """The delimiter, and which row has the headings: a title may stand above it."""
    found = []
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(text[:50_000]), delimiter=delimiter, skipinitialspace=True)
        for index, row in zip(range(_MAX_TITLE_ROWS), rows, strict=False):
            if _TERM in map(_heading, row):
                found.append((-sum(map(bool, row)), index, delimiter))
    if not found:
        hint = English(
            "Start the file with a row of headings, such as: %(term)s,%(name)s,%(note)s,de,fr",
            term=_TERM,
            name=_NAME,
            note=_NOTE,
        )
        raise TemplateError(
            English("no column is headed %(term)r", term=_TERM), path=path, line=1, hint=hint
        )
    _, index, delimiter = min(found, key=lambda each: each[:2])
    return delimiter, index


def _heading(cell: str) -> str | None:
    return _HEADINGS.get("".join(WORD.findall(plain(cell))))


def _text(cell: str) -> str:
    text = re.sub(r"[ \t\n]+", " ", cell.strip())
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _put(row: list[str], index: int, text: str) -> None:
    row += [""] * (index + 1 - len(row))
    row[index] = text


def _merged(first: Term | None, second: Term) -> Term:
    """A term that is listed twice may be translated in either way."""
    if first is None or first == second:
        return second
    translations = dict(first.translations)
    for locale, text in second.translations.items():
        translations[locale] = " | ".join(dict.fromkeys([translations.get(locale, text), text]))
    note = " ".join(dict.fromkeys([first.note, second.note])).strip()
    return Term(first.text, translations, first.is_name, note)
