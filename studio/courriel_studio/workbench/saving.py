"""Saving one translation, without losing anyone's."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from courriel.i18n.placeholders import spell_percents
from courriel.i18n.po import CatalogEntry
from courriel.project.saving import change_file
from courriel.settings import Settings
from courriel.translating.editing import Revision
from courriel.translating.faults import app_fields
from courriel.translating.review import TranslationState, assess
from courriel_studio.workbench.rows import StringRow
from courriel_studio.workbench.sheet import Sheet, catalog_path
from courriel_studio.workspace.files import Folders


class SaveOutcome(StrEnum):
    SAVED = "saved"
    CONFLICT = "conflict"
    REFUSED = "refused"


def save(
    settings: Settings,
    folders: Folders,
    locale: str,
    id: str,
    version: str,
    typed: Sequence[str],
    *,
    fuzzy: bool,
) -> tuple[SaveOutcome, StringRow] | None:
    """`version` is that of the row which the translator started from. None if it is gone."""
    path = folders.confine(catalog_path(settings, locale))
    result = None

    def translate(before: bytes | None) -> bytes:
        nonlocal result
        sheet = Sheet(settings, folders.files(), locale)
        row = sheet.find(id)
        result = _judge(row, version, tidy(row, typed), fuzzy=fuzzy) if row else None
        if result and result[0] is SaveOutcome.SAVED:
            return _with_entry(sheet, result[1].entry)
        return sheet.catalog.data

    change_file(path, translate)
    return result


def _judge(
    row: StringRow, version: str, forms: tuple[str, ...], *, fuzzy: bool
) -> tuple[SaveOutcome, StringRow]:
    entry = _translated(row, forms, fuzzy=fuzzy and any(forms))
    if row.version != version and entry != row.entry:
        return SaveOutcome.CONFLICT, row
    state = assess(row.source, entry, row.catalog, row.counters, row.app_flags).state
    if any(forms) and state not in (TranslationState.TRANSLATED, TranslationState.FUZZY):
        return SaveOutcome.REFUSED, row
    return SaveOutcome.SAVED, replace(row, entry=entry, state=state)


def tidy(row: StringRow, typed: Sequence[str]) -> tuple[str, ...]:
    """What a browser sent, as the catalog should hold it."""
    texts = (text.replace("\r\n", "\n").replace("\0", "") for text in row.fit(typed))
    pairs = zip(texts, row.forms, strict=True)
    return tuple(text if text == stored else _conform(row, text) for text, stored in pairs)


def _conform(row: StringRow, text: str) -> str:
    """Meet the rules of `msgfmt --check`, which are no translator's concern."""
    model = row.source.singular
    if not text.strip():
        return ""
    text = "\n" * model.startswith("\n") + text.strip("\n") + "\n" * model.endswith("\n")
    if "python-format" in row.entry.flags and not app_fields(row.source.texts[-1], row.app_flags):
        return spell_percents(text, "%%")
    return text


def _translated(row: StringRow, forms: tuple[str, ...], *, fuzzy: bool) -> CatalogEntry:
    entry = row.entry.marked(fuzzy=fuzzy)
    source = entry.source
    if row.source.plural and not source.plural:
        source = source._replace(plural=row.source.plural)
    forms += entry.translations[len(forms) :]  # those that the workbench does not show
    previous = entry.previous if fuzzy else None
    return replace(entry, source=source, translations=forms, previous=previous)


def _with_entry(sheet: Sheet, entry: CatalogEntry) -> bytes:
    revision = Revision(sheet.catalog)
    if stored := sheet.units.merger.stored(entry.source):
        if not stored.obsolete:  # where a string is used is for `i18n update` to write
            entry = replace(entry, locations=stored.locations, notes=stored.notes)
        sheet.units.merger.replace(revision, stored, entry)
    else:
        revision.add(entry)
    return revision.data()
