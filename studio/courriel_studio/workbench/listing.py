"""Searching, filtering and paging a catalog."""

from collections.abc import Collection
from dataclasses import dataclass

from courriel.translating.review import Coverage
from courriel_studio.shell.searching import folded
from courriel_studio.workbench.rows import StringRow
from courriel_studio.workbench.sheet import Sheet

PAGE_SIZE = 40


@dataclass(frozen=True)
class Listing:
    rows: list[StringRow]
    coverage: Coverage
    """Of all that the search finds, whatever the filter."""
    previous: int | None
    next: int | None


def list_rows(sheet: Sheet, search: str, state: str, start: int, keep: Collection[str]) -> Listing:
    """`start` is a place in the whole catalog, so no page shifts as its strings get translated.

    `keep` are the strings on screen, which stay though a save took them out of the filter.
    """
    words = folded(search).split()
    found: list[tuple[int, StringRow]] = []
    for place, row in enumerate(sheet.rows()):
        text = _searched(row) if words else ""
        if all(word in text for word in words) or (keep and row.id in keep):
            found.append((place, row))
    shown = [(n, row) for n, row in found if state in ("", row.state) or (keep and row.id in keep)]
    before = [place for place, _ in shown if place < start]
    after = shown[len(before) :]
    return Listing(
        rows=[row for _, row in after[:PAGE_SIZE]],
        coverage=Coverage.of(row.state for _, row in found),
        previous=before[-PAGE_SIZE:][0] if before else None,
        next=after[PAGE_SIZE][0] if len(after) > PAGE_SIZE else None,
    )


def _searched(row: StringRow) -> str:
    source, entry = row.source, row.entry
    texts = *source.texts, source.context or "", *entry.translations, *entry.comments, *row.notes
    return folded("\n".join((*texts, *row.mails)))
