"""What rewording does to a catalog."""

from collections.abc import Sequence
from dataclasses import replace

from courriel.editing.notation import SlipError, read_string, write_string
from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import scan
from courriel.i18n.catalogs import Catalog
from courriel.i18n.placeholders import placeholders
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.i18n.usable import compare
from courriel.translating.editing import CatalogEdit
from courriel.translating.strings import Strings
from courriel.translating.typography import fix_spacing


def translation_of(catalog: Catalog, source: Source) -> tuple[list[str], bool]:
    """Each form as a person would type it, and whether the translation is to review."""
    entry = catalog.find(source)
    size = catalog.rule.size if source.plural else 1
    forms = [*(entry.translations if entry else ()), *[""] * size][:size]
    return [read_string(form) for form in forms], bool(entry and entry.fuzzy)


def translated(catalog: Catalog, strings: Strings, source: Source, typed: Sequence[str]) -> bytes:
    """The catalog with this translation. One that a mail could not use is refused."""
    phrase, merger = strings.phrases.get(source.key), strings.merger(catalog)
    if not phrase or len(typed) != len(translation_of(catalog, source)[0]):
        raise TemplateError(
            English("that text has changed meanwhile"), hint=English("Select it again.")
        )
    stored, entry = merger.stored(source), merger.entry_for(phrase)
    if stored and not stored.obsolete:  # only `i18n update` rewrites an entry's locations
        entry = replace(entry, locations=stored.locations, notes=stored.notes)
    spellings = {"num": "%(num)s"} if source.plural else {}
    spellings |= placeholders(" ".join(source.texts))
    is_strict = "python-format" in entry.flags
    written = (write_string(form.strip(), spellings, is_strict=is_strict) for form in typed)
    # Keyboards have no key for the no-break spaces of French.
    forms = tuple(fix_spacing(form, catalog.locale) for form in written)
    for index, form in enumerate(forms):
        serves_one = not source.plural or index == catalog.rule.form(1)
        comparison = compare(source, form, serves_one=serves_one)
        if form and not comparison.is_usable(phrase.counters):
            lacking = [f"{{{name}}}" for name in sorted(comparison.dropped - phrase.counters)]
            lacking += (f"</{next(scan(tag)).name}>" for tag in comparison.unclosed)
            raise SlipError("incomplete", ", ".join(lacking or map(read_string, source.texts)))
    forms += entry.translations[len(forms) :]
    entry = replace(entry.marked(fuzzy=False), translations=forms, previous=None)
    edit = CatalogEdit(catalog)
    if stored:
        merger.replace(edit, stored, entry)
    else:
        edit.add(entry)
    return edit.data()


def carried_over(catalog: Catalog, strings: Strings, old: Source, new: Source) -> bytes:
    """The catalog once `old` is reworded: its translation stays, to review.

    `strings` are those of the templates after the change.
    """
    entry, merger, edit = catalog.find(old), strings.merger(catalog), CatalogEdit(catalog)
    if not entry or old == new or new.key not in strings.phrases:
        return catalog.data
    phrase = strings.phrases[new.key]
    # An entry that does not say where it is used may be an app's too, and must stay.
    is_unused = bool(strings.locations.read(entry)) and old.key not in strings.phrases
    stored = merger.stored(new)
    if stored and stored is not entry:  # the new words are known, and have their own translation
        if stored.obsolete:
            merger.replace(edit, stored, merger.entry_for(phrase))
        if is_unused and entry.fuzzy and entry.previous == new:
            edit.remove(entry)
        return edit.data()
    successor = _successor(entry, merger.entry_for(phrase))
    if is_unused or stored:
        merger.replace(edit, entry, replace(successor, locations=entry.locations))
    else:
        edit.add(replace(successor, locations=strings.locations.write(phrase)))
    return edit.data()


def _successor(entry: CatalogEntry, fresh: CatalogEntry) -> CatalogEntry:
    translated_from = entry.previous if entry.fuzzy else entry.source
    is_fuzzy = any(entry.translations) and translated_from != fresh.source
    successor = replace(entry, source=fresh.source, flags=fresh.flags).marked(fuzzy=is_fuzzy)
    return replace(successor, previous=translated_from if is_fuzzy else None)
