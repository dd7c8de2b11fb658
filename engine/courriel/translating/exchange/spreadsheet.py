"""Strings as an `.xlsx` sheet, with a row for each translation and each plural form.

People sort a sheet, add to it and cut it, so columns are found by their heading and strings by
their ID.
"""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from courriel.english import English
from courriel.i18n.source import Source
from courriel.translating.exchange.archives import pack, unpack
from courriel.translating.exchange.limits import (
    MAX_FILE_BYTES,
    ExchangeError,
    only_language,
    require_count,
    require_plain_xml,
    require_size,
)
from courriel.translating.exchange.segments import (
    ImportReason,
    Mark,
    Returned,
    Segment,
    Stamp,
    comment_lines,
    counts_of,
    escape_controls,
    form_in,
    guidance,
    unescape_controls,
)
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow, string_id
from courriel.translating.sheet import Sheet

MAX_CELL_CHARS = 32_767
MAX_COLUMNS = 100
MAX_ROWS = 2**20

_WIDTHS = {
    "Source": 55,
    "Translation": 55,
    "State": 12,
    "Comment": 28,
    "Context": 16,
    "Plural": 20,
    "Notes": 45,
    "Mails": 24,
    "ID": 46,
}
_HEADING = re.compile(
    r"(source|translation|state|comment|context|plural|id)s?"
    r"(?: ?\(([a-z]{2,3}(?:[-_@][\w@-]+)?)\))?"
)
_HEADING_ROWS = 50
_CELL_OR_FUNCTION = re.compile(r"\b[A-Z]{1,3}\$?\d+\b|[A-Z]\(", re.IGNORECASE)
_DONE, _TO_REVIEW, _UNSURE, _BROKEN = "translated", "to review", "unsure", "broken"
_DONE_WORDS = {"", _DONE, _BROKEN, "done", "ok", "final", "approved", "reviewed"}


def write(sheet: Sheet, rows: Sequence[StringRow]) -> bytes:
    lines = [_line(row, form) for row in rows for form in range(row.size)]
    book = Workbook(write_only=True)
    _add_styles(book)
    table = book.create_sheet(sheet.locale[:31])
    for column, width in enumerate(_WIDTHS.values(), 1):
        table.column_dimensions[get_column_letter(column)].width = width
    table.freeze_panes = "A2"
    table.auto_filter.ref = f"A1:{get_column_letter(len(_WIDTHS))}{len(lines) + 1}"
    states = f'"{_DONE},{_TO_REVIEW},{_UNSURE}"'
    choice = DataValidation("list", states, allow_blank=True, sqref=f"C2:C{len(lines) + 2}")
    table.data_validations.append(choice)

    def cell(text: str, style: str) -> Cell | None:
        if not text and style != "typed":
            return None
        made = WriteOnlyCell(table, text)
        made.data_type = "s"  # else `=A1` would be a formula, and `#N/A` an error
        made.style = style
        return made

    headings = (f"{name} ({sheet.locale})" if name == "Translation" else name for name in _WIDTHS)
    table.append([cell(heading, "heading") for heading in headings])
    styles = ("source", "typed", "source", "source", *["aside"] * 5)
    for line in lines:
        table.append([cell(text, style) for text, style in zip(line, styles, strict=True)])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _add_styles(book: Workbook) -> None:
    """`@` formats a cell as text, so that what is typed in it is never a number or a formula."""
    wrapped = Alignment(vertical="top", wrap_text=True)
    for name, bold, color, fill in (
        ("heading", True, "1B1B22", "E7E7EC"),
        ("source", False, "1B1B22", None),
        ("typed", False, "1B1B22", "FFFBEB"),
        ("aside", False, "62636F", None),
    ):
        font = Font("Calibri", 11, bold, color=color)
        style = NamedStyle(name, font, alignment=wrapped, number_format="@")
        style.fill = PatternFill("solid", fill) if fill else PatternFill()
        book.add_named_style(style)


def _line(row: StringRow, form: int) -> list[str]:
    source, rule, text = row.source, row.catalog.rule, row.forms[form]
    is_singular = not source.plural or rule.examples[form] in ((1,), (0, 1))
    state = _BROKEN if row.state is TranslationState.BROKEN else _DONE
    cells = [
        source.texts[0 if is_singular else 1],
        text,
        (_TO_REVIEW if row.entry.fuzzy else state) if text else "",
        "" if form else "\n".join(row.entry.comments),
        source.context or "",
        f"Form {form + 1}: {counts_of(rule, form)}" if source.plural else "",
        "\n".join(guidance(row, form))[:5000],
        ", ".join(row.mails)[:5000],
        Stamp.of(row).label(form if source.plural else None),
    ]
    cells = [escape_controls(cell) for cell in cells]
    if max(map(len, cells)) > MAX_CELL_CHARS:
        raise ExchangeError(
            English(
                "“%(text)s…” is too long for a spreadsheet’s cell. Use XLIFF or PO.",
                text=source.singular[:40],
            )
        )
    return cells


class _Table(NamedTuple):
    title: str
    locale: str
    columns: dict[str, int]
    rows: list[tuple[int, Sequence[Any]]]
    """Each row of strings, with its number. A row holds openpyxl's cells."""


def read(data: bytes) -> Returned:
    parts = unpack(data, lambda name: not name.startswith("xl/media/"))
    require_plain_xml(parts.values())
    # openpyxl gets only what was checked, since it would unpack the original with no limit.
    checked = pack(parts, zipfile.ZIP_STORED)
    tables = _tables(checked, results=False)
    if not tables:
        raise ExchangeError(
            English("No row has the headings Translation, and Source or ID. Put them back.")
        )
    locale = only_language(table.locale for table in tables)
    has_formulas = any(
        cells[table.columns["translation"]].data_type == "f"
        for table in tables
        for _, cells in table.rows
    )
    computed = _tables(checked, results=True) if has_formulas else []
    results = {
        (table.title, number): cells[table.columns["translation"]]
        for table in computed
        for number, cells in table.rows
    }
    segments = [
        _segment(number, table.columns, cells, results.get((table.title, number)))
        for table in tables
        for number, cells in table.rows
    ]
    return Returned(locale, segments, has_rows=True)


def _tables(data: bytes, *, results: bool) -> list[_Table]:
    """The sheets that have our headings. `results` gives a formula's value in place of its text."""
    tables: list[_Table] = []
    try:
        with warnings.catch_warnings(action="ignore"):  # they concern saving, not reading
            book = load_workbook(io.BytesIO(data), True, data_only=results, keep_links=False)
            for sheet in book.worksheets:
                tables += _table(sheet)
                require_count(sum(len(table.rows) for table in tables))
    except ExchangeError:
        raise
    except Exception:  # openpyxl has no error of its own for a part that is not as it expects
        raise ExchangeError(
            English("The file is not a spreadsheet that can be read. Save it again as .xlsx.")
        ) from None
    return tables


def _table(sheet: Any) -> Iterator[_Table]:
    sheet.reset_dimensions()  # some programs state them wrongly
    top = sheet.iter_rows(max_row=_HEADING_ROWS, max_col=MAX_COLUMNS, values_only=True)
    for number, values in enumerate(top, 1):
        texts = map(_label, values)
        found = [(n, match) for n, text in enumerate(texts) if (match := _HEADING.fullmatch(text))]
        names = {match[1] for _, match in found}
        if "translation" not in names or not names & {"source", "id"}:
            continue
        translations = [match for _, match in found if match[1] == "translation"]
        if len(translations) > 1:
            raise ExchangeError(
                English("Two columns are headed Translation. Rename the one to leave out."),
                line=number,
            )
        columns = _our_columns([(index, match[1]) for index, match in found])
        every_row = sheet.iter_rows(max_col=max(columns.values()) + 1)
        rows, size = [], 0
        for row_number, cells in enumerate(islice(every_row, MAX_ROWS), 1):
            # Above the headings is a title, or strings if the headings were sorted with them.
            if row_number <= number and not any(Stamp.find(str(cell.value)) for cell in cells):
                continue
            if length := sum(len(str(cells[n].value or "")) for n in columns.values()):
                rows.append((row_number, cells))
                require_count(len(rows))
                size += length  # many cells can share one long text
                require_size(size, MAX_FILE_BYTES)
        yield _Table(sheet.title, translations[0][2] or "", columns, rows)
        return


def _our_columns(headings: list[tuple[int, str]]) -> dict[str, int]:
    """The column of each heading, even if someone has added a second one, such as their own ID.

    Ours is the nearest to Translation: before it for Source, and after it for the others.
    """
    middle = next(index for index, name in headings if name == "translation")

    def remoteness(heading: tuple[int, str]) -> tuple[bool, int]:
        index, name = heading
        return (index < middle) != (name == "source"), abs(index - middle)

    return {name: index for index, name in sorted(headings, key=remoteness, reverse=True)}


def _segment(number: int, columns: dict[str, int], cells: Sequence[Any], result: Any) -> Segment:
    values = {name: cells[index].value for name, index in columns.items()}
    texts = {name: _as_text(value) for name, value in values.items()}
    label, source = texts.get("id", ""), texts.get("source", "")
    stamp, form = Stamp.find(label), form_in(label)
    if not stamp:
        named = re.match(r"Form ([1-9]\d?)", texts.get("plural", ""))
        form = int(named[1]) - 1 if named else None
    context = texts.get("context") or None
    is_retyped = not isinstance(values.get("source"), str)
    if is_retyped and stamp and stamp.string != string_id(Source(source, None, context)):
        source = ""  # the spreadsheet has made 7 of 007, and the ID is enough
    text, doubt = _translation(cells[columns["translation"]], result, source, stamp)
    return Segment(
        number,
        stamp,
        source or None,
        context,
        form,
        text,
        _mark(texts.get("state"), stamp),
        comment_lines(texts.get("comment", "")),
        doubt,
    )


def _translation(
    cell: Any, result: Any, source: str, stamp: Stamp | None
) -> tuple[str, ImportReason | None]:
    if cell.data_type == "f":
        formula = _as_text(getattr(cell.value, "text", cell.value))
        if source.startswith("="):  # it was typed as a text, like its source
            return formula, None
        if result is None or result.value is None:
            # Spreadsheets store a result. A program that writes "=> Next" means it as a text.
            return formula, ImportReason.FORMULA if _CELL_OR_FUNCTION.search(formula) else None
        if result.data_type == "e":
            return formula, ImportReason.FORMULA
        cell = result
    text = _as_text(cell.value)
    if cell.data_type == "e" and text != source:
        return text, ImportReason.FORMULA
    if cell.value is None or isinstance(cell.value, str):
        return text, None
    # The spreadsheet may have made 7 of 007, or 1000 of 1 000. So a number is taken only if it is
    # the source itself, or the first translation of a source with no digit, as 12 for "Twelve".
    is_plain = text.isdecimal() and cell.number_format in ("General", "@", "0")
    is_new = bool(source) and not re.search(r"\d", source) and (not stamp or stamp.had(()))
    return text, None if is_plain and (text == source or is_new) else ImportReason.NUMBER


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape_controls(str(value))


def _label(value: object) -> str:
    """A heading or a state, however it was typed."""
    text = unicodedata.normalize("NFKC", str(value or "")[:100])
    return " ".join(text.lower().split()).rstrip(" .:")


def _mark(state: str | None, stamp: Stamp | None) -> Mark:
    """People correct a text and leave "to review" beside it, so that state yields to an edit."""
    word = _label(state)
    if state is None or (word == _TO_REVIEW and stamp and stamp.fuzzy):
        return Mark.AS_EXPORTED
    return Mark.DONE if word in _DONE_WORDS else Mark.FUZZY
