"""Strings as a `.po` file. Each entry's stamp is a `#.` comment, which PO editors keep."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from courriel.i18n.catalogs import Catalog
from courriel.i18n.po import CatalogEntry
from courriel.translating.editing import CatalogEdit
from courriel.translating.exchange.limits import require_count
from courriel.translating.exchange.segments import Mark, Returned, Segment, Stamp, comment_lines
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet
from courriel.translating.update import catalog_header

_LANGUAGE = re.compile(r"^\s*Language:(.*)", re.IGNORECASE | re.MULTILINE)
# Babel turns the `#|` lines of an earlier source into comments.
_EARLIER_SOURCE = re.compile(r'^\|\s(?:msg\w+\s)?"(?:[^"\\]|\\.)*"$\n?', re.MULTILINE)


def write(sheet: Sheet, rows: Sequence[StringRow]) -> bytes:
    header = catalog_header(sheet.settings.domain, sheet.locale, sheet.catalog.rule)
    edit = CatalogEdit(Catalog(header, sheet.catalog.path, sheet.locale))
    for row in rows:
        notes = (*row.notes, f"ID: {Stamp.of(row).label()}")
        source = row.entry.source._replace(plural=row.source.plural)
        edit.add(replace(row.entry, source=source, translations=row.forms, notes=notes))
    return edit.data()


def read(data: bytes, path: Path) -> Returned:
    require_count(data.count(b"msgstr"))
    catalog = Catalog(data, path.with_suffix(".po"), "en")
    language = catalog.header and _LANGUAGE.search(catalog.header.translations[0])
    size = catalog.stated_rule.size if catalog.stated_rule else None
    segments = [segment for entry in catalog.entries for segment in _segments(entry, size)]
    return Returned(language[1].strip() if language else "", segments, rule=catalog.stated_rule)


def _segments(entry: CatalogEntry, size: int | None) -> Iterator[Segment]:
    source, stamp = entry.source, Stamp.find(" ".join(entry.notes))
    mark = Mark.FUZZY if entry.fuzzy else Mark.DONE
    comments = comment_lines(_EARLIER_SOURCE.sub("", "\n".join(entry.comments)).rstrip("\n"))
    for index, text in enumerate(entry.translations[:size]):
        form = index if source.plural else None
        yield Segment(
            entry.line, stamp, source.singular, source.context, form, text, mark, comments
        )
