"""Saving one translation, without losing anyone's."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from courriel.errors import CourrielError
from courriel.i18n.placeholders import spell_percents
from courriel.i18n.po import CatalogEntry
from courriel.project.files import write_atomically
from courriel.translating.editing import Revision
from courriel.translating.faults import app_fields
from courriel.translating.review import State
from courriel_studio.studio import Studio
from courriel_studio.workbench.rows import Row
from courriel_studio.workbench.sheet import Sheet

Outcome = Literal["saved", "conflict", "refused"]

_TRIES = 5
_lock = threading.Lock()


def save(
    studio: Studio, locale: str, id: str, version: str, typed: Sequence[str], *, fuzzy: bool
) -> tuple[Outcome, Row] | None:
    """`version` is that of the row which the translator started from. None if it is gone."""
    with _lock:
        for _ in range(_TRIES):
            sheet = Sheet(studio, locale)
            row = sheet.find(id)
            if row is None:
                return None
            forms = tidy(row, typed)
            entry = _translated(row, forms, fuzzy=fuzzy and any(forms))
            if row.version != version and entry != row.entry:
                return "conflict", row
            problems = row.problems(forms, finishing=True)
            if not fuzzy and any(problem.level == "error" for problem in problems):
                return "refused", row
            if _write(studio, sheet, entry):
                state: State = "fuzzy" if fuzzy else "translated"
                return "saved", replace(row, entry=entry, state=state if any(forms) else "missing")
    raise CourrielError("another program keeps changing the catalog", hint="Save again.")


def tidy(row: Row, typed: Sequence[str]) -> tuple[str, ...]:
    """What a browser sent, as the catalog should hold it."""
    texts = (text.replace("\r\n", "\n").replace("\0", "") for text in row.fit(typed))
    pairs = zip(texts, row.forms, strict=True)
    return tuple(text if text == stored else _conform(row, text) for text, stored in pairs)


def _conform(row: Row, text: str) -> str:
    """Meet the rules of `msgfmt --check`, which are no translator's concern."""
    model = row.source.singular
    if not text.strip():
        return ""
    text = "\n" * model.startswith("\n") + text.strip("\n") + "\n" * model.endswith("\n")
    if "python-format" in row.entry.flags and not app_fields(row.source.texts[-1], row.app_flags):
        return spell_percents(text, "%%")
    return text


def _translated(row: Row, forms: tuple[str, ...], *, fuzzy: bool) -> CatalogEntry:
    entry = row.entry
    flags = entry.flags
    if fuzzy != entry.fuzzy:
        flags = ("fuzzy", *flags) if fuzzy else tuple(flag for flag in flags if flag != "fuzzy")
    source = entry.source
    if row.source.plural and not source.plural:
        source = source._replace(plural=row.source.plural)
    forms += entry.translations[len(forms) :]  # those that the workbench does not show
    previous = entry.previous if fuzzy else None
    return replace(entry, source=source, translations=forms, flags=flags, previous=previous)


def _write(studio: Studio, sheet: Sheet, entry: CatalogEntry) -> bool:
    """False if another program wrote the file meanwhile."""
    catalog = sheet.catalog
    revision = Revision(catalog)
    if stored := sheet.standings.merger.stored(entry.source):
        if not stored.obsolete:  # where a string is used is for `i18n update` to write
            entry = replace(entry, locations=stored.locations, notes=stored.notes)
        revision.replace(stored, entry)
    else:
        revision.add(entry)
    data = revision.data()
    if studio.files().read(catalog.path) != catalog.data:
        return False
    if data != catalog.data:
        write_atomically(studio.confine(catalog.path), data)
    return True
