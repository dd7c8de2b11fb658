"""Whether a translation may go in a mail. Rendering, `check` and the workbench all ask here."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from courriel.i18n.catalogs import Catalog
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import PERCENT, placeholders
from courriel.i18n.plurals import PluralRule
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source

_ATTEMPT = re.compile(r"% ?\( ?\w+ ?\)\w?")


@dataclass(frozen=True, slots=True)
class Mismatch:
    """How the placeholders and tags of one form of a translation differ from its source's."""

    dropped: frozenset[str]
    """Names of the source's placeholders that the translation lacks."""
    unknown: tuple[str, ...]
    """Placeholders, as typed, that are misspelt or that the source lacks."""
    unclosed: tuple[str, ...]
    """Tags that the translation opens and never closes."""

    def is_usable(self, counters: Set[str]) -> bool:
        """`counters` name the count, which a plural form may spell out or leave unsaid."""
        return not self.unknown and not self.unclosed and self.dropped <= counters


NO_MISMATCH = Mismatch(frozenset(), (), ())


def is_usable(source: Source, entry: CatalogEntry, rule: PluralRule, counters: Set[str]) -> bool:
    """Whether mails use this translation, whatever their count."""
    for index in needed_forms(source, rule):
        form = offered_form(source, entry, rule, index)
        if not form or (form[1] is not NO_MISMATCH and not form[1].is_usable(counters)):
            return False
    return True


def usable_entry(source: Source, catalog: Catalog, counters: Set[str]) -> CatalogEntry | None:
    entry = catalog.find(source)
    return entry if entry and is_usable(source, entry, catalog.rule, counters) else None


def needed_forms(source: Source, rule: PluralRule) -> list[int]:
    """The forms that some count takes."""
    if source.plural is None:
        return [0]
    return [index for index, counts in enumerate(rule.examples) if counts]


def offered_form(
    source: Source, entry: CatalogEntry, rule: PluralRule, index: int
) -> tuple[str, Mismatch] | None:
    """One form's text, and how it differs from the source. None if it is empty or fuzzy."""
    forms = entry.translations
    predates_plural = source.plural is not None and len(forms) < min(2, rule.size)
    if entry.fuzzy or predates_plural or not 0 <= index < len(forms) or not forms[index]:
        return None
    serves_one = source.plural is None or index == rule.form(1)
    return forms[index], compare(source, forms[index], serves_one=serves_one)


def compare(source: Source, text: str, *, serves_one: bool) -> Mismatch:
    """`serves_one`: this is the form for a count of one, which may follow the singular."""
    if "%" in text or "<" in text or "%" in source.singular or "%" in (source.plural or ""):
        return _compare(source, text, serves_one)
    return NO_MISMATCH


@lru_cache(maxsize=2**14)
def _compare(source: Source, text: str, serves_one: bool) -> Mismatch:
    used = placeholders(text)
    models = [placeholders(model).keys() for model in source.texts]
    implied = set() if source.plural is None else {"num"}
    known = implied.union(*models)
    gaps = [model - used.keys() - implied for model in (models if serves_one else models[-1:])]
    unknown = [spelling for name, spelling in used.items() if name not in known]
    unknown += [typo for typo in _typos(text) if not any(typo in own for own in source.texts)]
    return Mismatch(
        dropped=min(map(frozenset, gaps), key=len),
        unknown=tuple(unknown),
        unclosed=tuple(Vocabulary(source.texts).unclosed(text)) if "<" in text else (),
    )


def _typos(text: str) -> list[str]:
    """What was meant as a placeholder and is none, such as `%(code)` or `% (code)s`."""
    signs = (match.start() for match in PERCENT.finditer(text) if match[0] == "%")
    attempts = (_ATTEMPT.match(text, start) for start in signs)
    # "20 % (TTC)" and "20%(税込)" are prose.
    return [
        match[0]
        for match in attempts
        if match and (match[0].endswith(")s") or re.fullmatch(r"%\([a-z_]+\)[A-Z]?", match[0]))
    ]
