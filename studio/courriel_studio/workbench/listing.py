"""Searching, filtering and paging a catalog."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.translating.review import Coverage, TranslationState
from courriel.translating.rows import StringRow, string_id
from courriel.translating.sheet import Sheet
from courriel_studio.shell.searching import folded

PAGE_SIZE = 40


@dataclass(frozen=True)
class Listing:
    rows: list[StringRow]
    coverage: Coverage
    """Of all that the search finds, whatever the filter."""
    previous: int | None
    next: int | None
    row_before: StringRow | None
    row_after: StringRow | None
    """The cursor moves to these at once, while their page is on its way."""


@dataclass
class _Summary:
    """What a search needs of a string. Making thousands of rows for it would be slow."""

    source: Source
    state: TranslationState
    entry: CatalogEntry
    remarks: tuple[str, ...]
    """Its notes, and the names of the mails that use it."""

    @cached_property
    def text(self) -> str:
        source, entry = self.source, self.entry
        texts = *source.texts, source.context or "", *entry.translations, *entry.comments
        return folded("\n".join((*texts, *self.remarks)))


# For each catalog, the summaries of its last listing by their entry's content, and what else they
# depend on. A save changes one entry, so the next listing reuses all the others.
_summaries: dict[Path, tuple[object, dict[object, _Summary]]] = {}


def list_rows(sheet: Sheet, search: str, state: str, start: int, keep: Collection[str]) -> Listing:
    """`start` is a place in the whole catalog, so no page shifts as its strings get translated.

    `keep` are the strings on screen, which stay though a save took them out of the filter.
    """
    mail_rows, entries = sheet.mail_rows(), sheet.app_entries()
    summaries = [
        *(_Summary(row.source, row.state, row.entry, row.notes + row.mails) for row in mail_rows),
        *_app_summaries(sheet, entries),
    ]
    found = list(enumerate(summaries))
    kept = {place for place, each in found if string_id(each.source) in keep} if keep else set()
    for word in folded(search).split():
        found = [pair for pair in found if word in pair[1].text or pair[0] in kept]
    shown = [place for place, each in found if state in ("", each.state) or place in kept]
    before = [place for place in shown if place < start]
    after = shown[len(before) :]

    def row(place: int) -> StringRow:
        is_mails = place < len(mail_rows)
        return mail_rows[place] if is_mails else sheet.app_row(entries[place - len(mail_rows)])

    following = after[PAGE_SIZE] if len(after) > PAGE_SIZE else None
    return Listing(
        rows=[row(place) for place in after[:PAGE_SIZE]],
        coverage=Coverage.of(each.state for _, each in found),
        previous=before[-PAGE_SIZE:][0] if before else None,
        next=following,
        row_before=row(before[-1]) if before else None,
        row_after=None if following is None else row(following),
    )


def _app_summaries(sheet: Sheet, entries: list[CatalogEntry]) -> Iterator[_Summary]:
    # An entry that its own catalog leaves empty takes its state from the others.
    others = (*sheet.language.catalogs[1:], *sheet.language.extras)
    context = sheet.catalog.rule, others
    last_context, known = _summaries.get(sheet.catalog.path, (None, {}))
    known = known if last_context == context else {}
    current: dict[object, _Summary] = {}
    for entry in entries:
        key = entry.source, entry.translations, entry.flags, entry.comments, entry.notes
        current[key] = summary = known.get(key) or _Summary(
            entry.source, sheet.app_state(entry), entry, entry.notes
        )
        yield summary
    _summaries[sheet.catalog.path] = context, current
