"""Keeping both of two people's changes to one file."""

from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.languages import catalog_paths
from courriel.i18n.po import CatalogEntry
from courriel.settings import Settings
from courriel.translating.editing import CatalogEdit

# Lines `start` to `end` of the base, and what takes their place.
_Change = tuple[int, int, tuple[str, ...]]


def merged_file(settings: Settings, path: Path, base: str, mine: str, theirs: str) -> str | None:
    """The text with both changes, or None if they clash.

    A catalog is merged by entry, since everyone adds new strings at the same line: its last.
    """
    texts = base, mine, theirs
    locale = next((name for name, each in catalog_paths(settings).items() if each == path), None)
    if locale:
        with suppress(TemplateError, UnicodeError):
            old, own, other = (Catalog(text.encode(), path, locale) for text in texts)
            if own.header in (old.header, other.header):
                return _merged_catalog(old, own, other)
    return merged(*(text.split("\n") for text in texts))


def merged(base: list[str], mine: list[str], theirs: list[str]) -> str | None:
    """None if they changed the same or neighbouring lines, in different ways."""
    changes = sorted(_changes(base, mine) | _changes(base, theirs))
    if any(first[1] >= second[0] for first, second in pairwise(changes)):
        return None
    lines = list(base)
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    return "\n".join(lines)


def _changes(base: list[str], changed: list[str]) -> set[_Change]:
    return {
        (start, end, tuple(changed[first:last]))
        for kind, start, end, first, last in SequenceMatcher(None, base, changed).get_opcodes()
        if kind != "equal"
    }


def _merged_catalog(base: Catalog, mine: Catalog, theirs: Catalog) -> str | None:
    old, own, other = (
        {entry.source: entry for entry in [*catalog.obsolete, *catalog.entries]}
        for catalog in (base, mine, theirs)
    )
    edit = CatalogEdit(theirs)
    for source in old | own:
        before, wanted, stored = old.get(source), own.get(source), other.get(source)
        if wanted in (before, stored):
            continue
        is_untouched = _content(stored) == _content(before)
        if not wanted:
            if stored and is_untouched:  # what the other person has just translated stays
                edit.remove(stored)
        elif not stored:
            edit.add(wanted)
        elif is_untouched or not any(stored.translations):
            edit.replace(stored, wanted)
        elif _content(wanted) not in (_content(before), _content(stored)):
            return None
    return edit.data().decode()


def _content(entry: CatalogEntry | None) -> CatalogEntry | None:
    """The entry without its locations, which `i18n update` rewrites as lines move."""
    return entry and replace(entry, locations=())
