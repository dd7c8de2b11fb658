"""Bringing a catalog up to date with the templates' strings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property, lru_cache

from courriel.i18n.catalogs import Catalog
from courriel.i18n.placeholders import placeholders, spell_percents
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Key, Source
from courriel.i18n.usable import usable_entry
from courriel.translating.editing import CatalogEdit
from courriel.translating.extract import Phrase
from courriel.translating.locations import Locations

# An entry that has no location and that no mail uses is either an old wording or an app's string.
# They are taken for an app's if there are more than this, and more than the entries that mails use.
_FEW_LEFTOVERS = 10


@dataclass(frozen=True)
class Merged:
    catalog: Catalog
    data: bytes
    changes: Counter[str]
    """How many entries are `new`, `reworded`, `revived`, `retired`, `merged` or `annotated`."""


class Merger:
    """Works out each entry as `courriel i18n update` writes it."""

    def __init__(
        self,
        catalog: Catalog,
        phrases: Mapping[Key, Phrase],
        locations: Locations,
        extras: Sequence[Catalog] = (),
    ) -> None:
        self._catalog = catalog
        self._extras = extras
        self._phrases = phrases
        self._locations = locations
        self._obsolete = {entry.source.key: entry for entry in catalog.obsolete}
        self._spelt_alike: dict[Key, list[CatalogEntry]] = {}
        for entry in catalog.obsolete:
            self._spelt_alike.setdefault(entry.source.spelling, []).append(entry)

    def merge(self) -> Merged:
        """The app's entries are left as they are, unless they have a `#~` copy to merge."""
        edit = CatalogEdit(self._catalog)
        changes: Counter[str] = Counter()
        used = (self.stored(phrase.source) for phrase in self._phrases.values())
        settled = {entry.source.spelling for entry in used if entry}
        for entry in (*self._catalog.entries, *self._catalog.obsolete):
            is_used = entry.source.key in self._phrases
            if not entry.obsolete and not is_used and self._locations.read(entry):
                self._retire(entry, edit)
                changes["retired"] += 1
            elif entry.source.spelling not in settled and self._twins(entry):
                self.replace(edit, entry, self._with_twins(entry))
                changes["merged"] += 1
            settled.add(entry.source.spelling)
        for phrase in self._phrases.values():
            old, new = self.stored(phrase.source), self.entry_for(phrase)
            if old is None:
                edit.add(new)
            else:
                self.replace(edit, old, new)
            if change := self._describe(old, new):
                changes[change] += 1
        return Merged(self._catalog, edit.data(), changes)

    def replace(self, edit: CatalogEdit, old: CatalogEntry, new: CatalogEntry) -> None:
        """Also removes its `#~` copies, since msgfmt refuses a file that has a string twice."""
        edit.replace(old, new)
        for twin in self._twins(old):
            edit.remove(twin)

    def stored(self, source: Source) -> CatalogEntry | None:
        """The string's entry in the file, even if it is obsolete."""
        return self._catalog.find(source) or self._obsolete.get(source.key)

    def is_shared(self, entry: CatalogEntry) -> bool:
        """Whether an app may use this entry of a mail too."""
        if self._locations.read(entry):
            return False
        return bool(entry.locations or self._unplaced)

    def entry_for(self, phrase: Phrase) -> CatalogEntry:
        """The string's entry as it will be after the merge."""
        source = phrase.source
        entry = self.stored(source)
        entry = entry and self._with_twins(entry)
        places = self._locations.read(entry) if entry else None
        if entry and not entry.obsolete and not places:
            return entry
        if entry is None:
            entry = self._reworded(self._ancestor(phrase) or CatalogEntry(source, ()), source)
        else:
            entry = self._fitted(entry, source)
        if entry.obsolete or places != {(use.path, use.line) for use in phrase.uses}:
            entry = replace(entry, locations=self._locations.write(phrase))
        return replace(entry, notes=phrase.notes, obsolete=False)

    def _twins(self, entry: CatalogEntry) -> list[CatalogEntry]:
        """The other entries for the same string, which are all obsolete."""
        copies = self._spelt_alike.get(entry.source.spelling)
        return [twin for twin in copies if twin.start != entry.start] if copies else []

    def _with_twins(self, entry: CatalogEntry) -> CatalogEntry:
        """The entry with the best translation among it and its twins, and all their comments."""
        if not (twins := self._twins(entry)):
            return entry
        copies = [entry, *twins]
        comments = tuple(
            line for each in dict.fromkeys(c.comments for c in copies) for line in each
        )
        fitted = (self._fitted(copy, entry.source) for copy in copies)
        best = max(
            fitted,
            key=lambda copy: (any(copy.translations), not copy.fuzzy, all(copy.translations)),
        )
        marked = entry.marked(fuzzy=best.fuzzy)
        return replace(
            marked, translations=best.translations, comments=comments, previous=best.previous
        )

    def _fitted(self, entry: CatalogEntry, source: Source) -> CatalogEntry:
        return (
            entry
            if _plural_of(entry.source) == _plural_of(source)
            else self._reworded(entry, source)
        )

    def _reworded(self, entry: CatalogEntry, source: Source) -> CatalogEntry:
        size = self._catalog.rule.size if source.plural else 1
        forms = (*entry.translations, *[""] * size)[:size]
        if not any(forms):
            return CatalogEntry(source, forms, _format_flags(source), entry.comments)
        previous = entry.previous if entry.fuzzy and entry.previous else entry.source
        flags = ("fuzzy", *_format_flags(source))
        return CatalogEntry(source, forms, flags, entry.comments, previous=previous)

    def _ancestor(self, phrase: Phrase) -> CatalogEntry | None:
        """The entry that this new string seems to reword. An extra catalog's translation wins."""
        if any(usable_entry(phrase.source, extra, phrase.counters) for extra in self._extras):
            return None
        text = phrase.source.singular.lower()
        departed, leftovers = self._departed, self._leftovers
        if found := departed.get(_closest(text, tuple(departed))):
            return found
        # Nothing says that a mail ever used these, so it takes more than similar letters.
        likeness = {
            old: SequenceMatcher(None, old.split(), text.split()).ratio() for old in leftovers
        }
        best = max(likeness, key=likeness.__getitem__, default="")
        return leftovers[best] if best and likeness[best] > 0.7 else None

    @cached_property
    def _departed(self) -> dict[str, CatalogEntry]:
        """The translated entries that a template has stopped using."""
        departed = {}
        for entry in self._catalog.entries:
            if any(entry.translations) and (places := self._locations.read(entry)):
                phrase = self._phrases.get(entry.source.key)
                files = {use.path for use in phrase.uses} if phrase else set()
                if any(path not in files for path, _ in places):
                    departed[entry.source.singular.lower()] = entry
        return departed

    @cached_property
    def _unplaced(self) -> list[CatalogEntry]:
        """The entries with no location that no mail uses."""
        entries = self._catalog.entries
        return [e for e in entries if not e.locations and e.source.key not in self._phrases]

    @cached_property
    def _leftovers(self) -> dict[str, CatalogEntry]:
        """The old wordings in a catalog that was typed for the mails, with no locations."""
        used = sum(bool(self._catalog.find(phrase.source)) for phrase in self._phrases.values())
        if len(self._unplaced) > max(_FEW_LEFTOVERS, used):
            return {}
        return {e.source.singular.lower(): e for e in self._unplaced if any(e.translations)}

    def _retire(self, entry: CatalogEntry, edit: CatalogEdit) -> None:
        kept = self._with_twins(entry)
        if any(kept.translations) or kept.comments:
            self.replace(edit, entry, replace(kept, notes=(), locations=(), obsolete=True))
        else:
            for copy in (entry, *self._twins(entry)):
                edit.remove(copy)

    def _describe(self, old: CatalogEntry | None, new: CatalogEntry) -> str | None:
        """The kind of change. Moved line numbers are none, since any edit shifts them."""
        if old is None:
            return "reworded" if new.fuzzy else "new"
        if old.obsolete:
            return "revived"
        if self._twins(old):
            return "merged"
        if old.source != new.source:
            return "reworded"
        before, after = ({path for path, _ in self._locations.read(e) or ()} for e in (old, new))
        return "annotated" if before != after or old.notes != new.notes else None


@lru_cache(maxsize=1024)
def _closest(text: str, candidates: tuple[str, ...]) -> str:
    return next(iter(get_close_matches(text, candidates, n=1)), "")


def _plural_of(source: Source) -> str:
    return spell_percents(source.plural or "", "%%")


def _format_flags(source: Source) -> tuple[str, ...]:
    """The flag has Poedit and msgfmt check placeholders, but they would trip on a lone `%`."""
    is_strict = all(spell_percents(text, "%%") == text for text in source.texts)
    return ("python-format",) if is_strict and placeholders(" ".join(source.texts)) else ()
