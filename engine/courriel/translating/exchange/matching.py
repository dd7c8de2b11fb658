"""Which of the project's strings each translation of a returned file is for."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from courriel.i18n.placeholders import spell_percents
from courriel.i18n.source import Key, Source
from courriel.translating.exchange.segments import ImportReason, Segment
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow, string_id

# Comparing two texts takes time, and a file from another project has no string of ours.
_MAX_COMPARED = 20_000
_LIKENESS = 0.7


@dataclass
class ReturnedString:
    """The file's segments for one string, and the project's row for it if there is one."""

    row: StringRow | None
    doubt: ImportReason | None = None
    segments: list[Segment] = field(default_factory=list)

    @property
    def source(self) -> Source:
        """As the file has it."""
        first, last = self.segments[0], self.segments[-1]
        plural = None if first.form is None else last.source
        return Source(first.source or "", plural, first.context)


def match_segments(segments: Iterable[Segment], rows: Sequence[StringRow]) -> list[ReturnedString]:
    finder = _Finder(rows)
    matches: dict[object, ReturnedString] = {}
    for segment in segments:
        if not segment.stamp and not segment.source:
            continue  # a remark or a total that someone added to the sheet
        row, doubt = finder.find(segment)
        if doubt is ImportReason.MISALIGNED:
            key: object = segment
        elif row:
            key = row.id
        else:
            key = segment.stamp or (segment.context, segment.source)
        match = matches.setdefault(key, ReturnedString(row))
        match.segments.append(segment)
        match.doubt = match.doubt or doubt
    _follow_rewordings(list(matches.values()), rows)
    return list(matches.values())


class _Finder:
    def __init__(self, rows: Sequence[StringRow]) -> None:
        self._by_id = {row.id: row for row in reversed(rows)}
        self._by_key = {row.source.key: row for row in reversed(rows)}
        # A spreadsheet's row shows one source, which for most plural forms is the plural.
        self._plurals: dict[Key, StringRow] = {
            Source(text, None, row.source.context).key: row
            for index in (1, 0)
            for row in reversed(rows)
            if row.source.plural
            for text in [row.source.texts[index]]
        }
        self._texts = {_loose(text) for row in rows for text in row.source.texts}

    def find(self, segment: Segment) -> tuple[StringRow | None, ImportReason | None]:
        row = self._by_id.get(segment.stamp.string) if segment.stamp else None
        if row is None:
            key = Source(segment.source or "", None, segment.context).key
            plural = None if segment.form is None else self._plurals.get(key)
            row = None if segment.stamp else plural or self._by_key.get(key)
            return row, None
        if segment.source is None or _loose(segment.source) in map(_loose, row.source.texts):
            return row, None
        if _loose(segment.source) in self._texts:
            return None, ImportReason.MISALIGNED
        return row, ImportReason.SOURCE_EDITED


def _loose(text: str) -> str:
    """Without the differences that a tool makes by itself."""
    return " ".join(unicodedata.normalize("NFC", spell_percents(text, "%")).split())


def _follow_rewordings(matches: Sequence[ReturnedString], rows: Sequence[StringRow]) -> None:
    """Give a string that was exported, and is gone, the row of the one that has replaced it."""
    lost = [each for each in matches if not each.row and not each.doubt and each.segments[0].stamp]
    taken = {each.row.id for each in matches if each.row}
    free = [row for row in rows if row.id not in taken] if lost else []
    heirs = {string_id(row.entry.previous): row for row in free if row.entry.previous}
    # A string with no translation leaves no trace in the catalog when it is reworded.
    unfinished = {
        row.source.singular: row
        for row in free
        if row.users.mails and row.state is not TranslationState.TRANSLATED
    }
    may_compare = len(lost) * len(unfinished) <= _MAX_COMPARED
    for match in lost:
        if (stamp := match.segments[0].stamp) and (heir := heirs.pop(stamp.string, None)):
            match.row, match.doubt = heir, ImportReason.REWORDED
            unfinished.pop(heir.source.singular, None)
    for match in lost:
        if not match.row and may_compare and any(segment.text for segment in match.segments):
            for text in get_close_matches(match.source.singular[:2000], unfinished, 1, _LIKENESS):
                match.row, match.doubt = unfinished.pop(text), ImportReason.REWORDED
