"""What a string's card shows besides the catalog's entry: terms, findings, another language."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from courriel.errors import TemplateError
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import source_locale
from courriel.i18n.placeholders import spell_percents
from courriel.translating.faults import Fault
from courriel.translating.glossary import Term, glossary_or_empty
from courriel.translating.review import LocaleCatalogs, TranslationState, load_language
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet
from courriel.translating.terms import find_terms, glossary_faults, terms_in

Spans = list[tuple[str, str]]
"""A text in pieces that a page sets apart, each with its kind."""

_PLACEHOLDER = r"%\(\w+\)\w"


class Cards:
    def __init__(self, sheet: Sheet, reference: str) -> None:
        """`reference` is a locale whose translations stand beside the source, if it has any."""
        settings, files = sheet.settings, sheet.files
        self.source_locale = source_locale(settings.default_locale)
        self._glossary, failures = glossary_or_empty(settings, files)
        self.failures = [*sheet.strings.failures.values(), *failures]
        """The files that cannot be read. None of them stops a translator."""
        self._locale = sheet.locale
        self._reference: LocaleCatalogs | None = None
        try:
            if reference and reference != sheet.locale and reference in catalog_paths(settings):
                self._reference = load_language(settings, reference, catalog_paths(settings), files)
        except TemplateError as error:
            self.failures.append(error)
        self.reference_locale = self._reference.locale if self._reference else ""

    def problems(
        self, row: StringRow, forms: tuple[str, ...], *, finishing: bool = False
    ) -> list[Fault]:
        departures = glossary_faults(self._glossary, row.source, forms, self._locale)
        return [*row.problems(forms, finishing=finishing), *departures]

    def terms(self, row: StringRow) -> list[Term]:
        return [term for term in terms_in(self._glossary, row.source) if self._has_advice(term)]

    @staticmethod
    def note(row: StringRow) -> str:
        """The template's note, without the `Translators:` or `NOTE:` that marks it as one."""
        return re.sub(r"(?i)^(?:translators?|note):\s*", "", " ".join(row.notes))

    def reference(self, row: StringRow) -> list[str]:
        found = self._reference and self._reference.review(row.source, row.users)
        if not found or not found.entry or found.state is not TranslationState.TRANSLATED:
            return []
        return list(dict.fromkeys(filter(None, found.entry.translations)))

    def source_pieces(self, row: StringRow, text: str) -> Spans:
        """The same as `pieces`, with each of the glossary's terms as a piece of the kind `term`."""
        pieces: Spans = []
        for kind, piece in self.pieces(row, text):
            end = 0
            for found in find_terms(self._glossary, piece) if kind == "words" else ():
                if self._has_advice(found.term):
                    pieces.append((kind, piece[end : found.start]))
                    pieces.append(("term", piece[found.start : found.end]))
                    end = found.end
            pieces.append((kind, piece[end:]))
        return pieces

    @staticmethod
    def pieces(row: StringRow, text: str) -> Spans:
        """The row's source or a translation of it, as `words` and as what must be `kept`."""
        kept = sorted(row.insertables(), key=len, reverse=True)
        pattern = f"({'|'.join([*map(re.escape, kept), _PLACEHOLDER])})"
        pieces = re.split(pattern, row.readable(text).strip("\n"))
        return [("kept" if index % 2 else "words", piece) for index, piece in enumerate(pieces)]

    @staticmethod
    def changes(before: Sequence[str], after: Sequence[str]) -> Spans:
        """From one wording to another, word by word: `equal`, `delete` or `insert`."""
        old, new = _words(before), _words(after)
        # Changes of letter case or spacing are not shown, since they would hide the real ones.
        matcher = SequenceMatcher(None, _compared(old), _compared(new))
        pieces: Spans = []
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            if kind != "equal":
                pieces.append(("delete", "".join(old[start:end])))
            pieces.append((kind if kind == "equal" else "insert", "".join(new[new_start:new_end])))
        return [piece for piece in pieces if piece[1]]

    def _has_advice(self, term: Term) -> bool:
        return bool(term.note or term.choices(self._locale))


def _words(texts: Sequence[str]) -> list[str]:
    """Each with the space that follows it."""
    text = spell_percents("\n".join(texts), "%").strip()
    return re.findall(rf"(?:{_PLACEHOLDER}|\w+|\S)\s*", text)


def _compared(words: list[str]) -> list[str]:
    return [word.strip().casefold() for word in words]
