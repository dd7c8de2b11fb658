"""Saving translations, without losing anyone's."""

from collections.abc import Sequence
from enum import StrEnum

from courriel.project.saving import change_file
from courriel.translating.memory import Memory
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet
from courriel_studio.workbench.sheets import Sheets


class SaveOutcome(StrEnum):
    SAVED = "saved"
    CONFLICT = "conflict"
    REFUSED = "refused"


def save(
    sheets: Sheets,
    locale: str,
    id: str,
    version: str,
    typed: Sequence[str],
    *,
    fuzzy: bool,
) -> tuple[SaveOutcome, StringRow, Sheet] | None:
    """Save one string, unless someone has changed it since the translator saw this `version`.

    Returns None if the project no longer has the string.
    """
    result = None

    def translate(before: bytes | None) -> bytes:
        nonlocal result
        sheet = sheets.of(locale)
        row = sheet.find(id)
        result = (*_judge(row, version, row.tidy(typed), fuzzy=fuzzy), sheet) if row else None
        if result and result[0] is SaveOutcome.SAVED and result[1] is not row:
            return sheet.data_with([result[1]])
        return sheet.catalog.data

    change_file(sheets.catalog_path(locale), translate)
    return result


def fill_exact_matches(sheets: Sheets, locale: str) -> int:
    """Returns how many strings it filled."""
    filled: list[StringRow] = []

    def fill(before: bytes | None) -> bytes:
        sheet = sheets.of(locale)
        filled[:] = Memory(sheet).exact_fills()
        return sheet.data_with(filled)

    change_file(sheets.catalog_path(locale), fill)
    return len(filled)


def _judge(
    row: StringRow, version: str, forms: tuple[str, ...], *, fuzzy: bool
) -> tuple[SaveOutcome, StringRow]:
    # A string that is left empty is not written, and keeps the state that a parent gives it.
    new = row.translated(forms, fuzzy=fuzzy) if any((*forms, *row.forms)) else row
    if row.version != version and new.entry != row.entry:
        return SaveOutcome.CONFLICT, row
    if any(forms) and new.state not in (TranslationState.TRANSLATED, TranslationState.FUZZY):
        return SaveOutcome.REFUSED, row
    return SaveOutcome.SAVED, new
