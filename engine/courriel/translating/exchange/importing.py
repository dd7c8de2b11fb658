"""What a returned file changes in a catalog, and making those changes.

Each string has three versions: the one that was exported, the catalog's and the file's.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from courriel.english import English
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import is_same_locale, normalize
from courriel.i18n.names import locale_named
from courriel.i18n.source import Source
from courriel.i18n.usable import is_usable
from courriel.project.files import Files
from courriel.project.saving import change_file
from courriel.settings import Settings
from courriel.translating.exchange.limits import MAX_FILE_BYTES, ExchangeError, require_size
from courriel.translating.exchange.matching import ReturnedString, match_segments
from courriel.translating.exchange.segments import (
    ImportReason,
    Mark,
    Returned,
    Segment,
    Stamp,
    unwrapped,
)
from courriel.translating.faults import PLURAL_COUNT, Fault
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow, digest
from courriel.translating.sheet import Sheet

# With any of these, it is not known what the translator wrote, or for which form.
_UNREADABLE = (ImportReason.REPEATED, ImportReason.NUMBER, ImportReason.PLURAL_RULE)


class ImportOutcome(StrEnum):
    CONFLICT = "conflict"
    """Left out, unless someone chooses the file's translation."""
    LEFT_OUT = "left out"
    FILLED = "filled"
    CHANGED = "changed"
    COMMENTED = "commented"


@dataclass(frozen=True)
class ImportChange:
    """What the import does with one string."""

    outcome: ImportOutcome
    line: int
    source: Source
    offered: tuple[str, ...]
    """The file's translation."""
    before: StringRow | None = None
    after: StringRow | None = None
    """None if it cannot be taken."""
    reasons: tuple[ImportReason, ...] = ()
    faults: tuple[Fault, ...] = ()

    @cached_property
    def id(self) -> str:
        """This changes if the catalog's string, or what the import would make of it, changes."""
        rows = (self.before, self.after)
        versions = [row and (row.version, row.entry.comments) for row in rows]
        return digest((self.line, versions))

    @property
    def is_written(self) -> bool:
        return self.outcome not in (ImportOutcome.CONFLICT, ImportOutcome.LEFT_OUT)


@dataclass(frozen=True)
class Plan:
    sheet: Sheet
    changes: list[ImportChange]
    unchanged: int
    empty: int
    """How many strings have a translation neither in the file nor in the catalog."""

    @property
    def locale(self) -> str:
        return self.sheet.locale

    def having(self, outcome: ImportOutcome) -> list[ImportChange]:
        return [change for change in self.changes if change.outcome is outcome]

    @property
    def written(self) -> list[ImportChange]:
        return [change for change in self.changes if change.is_written]


def locale_of(settings: Settings, name: str) -> str:
    """The catalog for a language's code or name. Tools often turn `fr` into `fr-FR`."""
    if not name:
        raise ExchangeError(
            English(
                "The file does not name its language. That is target-language in XLIFF, "
                "Language in a .po header, and the heading “Translation (fr)” in a spreadsheet."
            )
        )
    locale, known = normalize(name) or locale_named(name[:64]), catalog_paths(settings)
    alike = [each for each in known if locale and is_same_locale(each, locale)]
    if not alike:
        raise ExchangeError(
            English(
                "There is no catalog for %(locale)s. Add that language first.",
                locale=locale or repr(name[:40]),
            )
        )
    return locale if locale in alike else alike[0]


def plan_import(sheet: Sheet, returned: Returned) -> Plan:
    """What importing the file would change. Nothing is written."""
    sheet.strings.require_all()  # the strings of a template that does not parse would seem gone
    stated, rule = returned.rule, sheet.catalog.rule
    has_other_rule = stated is not None and stated.examples != rule.examples
    changes, unchanged, empty = [], 0, 0
    for match in match_segments(returned.segments, list(sheet.rows())):
        row = match.row
        if row and row.source.plural and has_other_rule:
            match.doubt = ImportReason.PLURAL_RULE
        if change := _judge(row, _offer(match, row)) if row else _unmatched(match):
            changes.append(change)
        elif row and any(row.forms):
            unchanged += 1
        elif row:
            empty += 1
    return Plan(sheet, changes, unchanged, empty)


def apply_import(
    returned: Returned,
    shown: Plan,
    overwrite: Container[str] = (),
    open_files: Callable[[], Files] = Files,
) -> Plan:
    """Make the changes that were `shown`, and the conflicts whose ids are in `overwrite`.

    If the project has changed since, the file is judged again under the catalog's lock, so a
    string that someone has saved meanwhile is left as it is. Returns what was done.
    """
    agreed = {change.id for change in shown.written}
    seen = {change.id for change in shown.changes}
    done = shown

    def settle(change: ImportChange) -> ImportChange:
        if change.outcome is ImportOutcome.CONFLICT and change.id in overwrite:
            return replace(change, outcome=ImportOutcome.CHANGED, reasons=change.reasons[1:])
        if change.after and change.id not in (agreed if change.is_written else seen):
            return replace(
                change, outcome=ImportOutcome.CONFLICT, reasons=(ImportReason.MEANWHILE,)
            )
        return change

    def merge(_: bytes | None) -> bytes:
        nonlocal done
        plan, files = shown, open_files()
        if any(files.read(path) != data for path, data in shown.sheet.files.seen.items()):
            plan = plan_import(Sheet(shown.sheet.settings, files, shown.locale), returned)
        done = replace(plan, changes=[settle(change) for change in plan.changes])
        data = plan.sheet.data_with(change.after for change in done.written if change.after)
        require_size(len(data), MAX_FILE_BYTES)  # a larger catalog could not be read again
        return data

    change_file(shown.sheet.catalog.path, merge)
    return done


@dataclass(frozen=True)
class _Offer:
    """What the file says of one string."""

    line: int
    stamp: Stamp | None
    source: Source
    forms: tuple[str, ...]
    is_blank: bool
    is_edited: bool
    """The text is not the one that was exported."""
    fuzzy: bool
    comments: tuple[str, ...]
    doubts: tuple[ImportReason, ...]


def _offer(match: ReturnedString, row: StringRow) -> _Offer:
    segments = [_without_leftover(segment, row) for segment in match.segments]
    filled = [segment for segment in segments if segment.text.strip()]
    stamp = next((segment.stamp for segment in (*filled, *segments) if segment.stamp), None)
    doubts = [match.doubt, *(segment.doubt for segment in filled)]
    current = Stamp.of(row)
    if stamp and stamp.wording != current.wording:
        doubts[0] = (
            ImportReason.PLURAL_RULE
            if match.doubt is ImportReason.PLURAL_RULE
            else ImportReason.REWORDED
        )
    texts = {segment.form or 0: segment.text for segment in (*segments, *filled)}
    if stamp and stamp.language != current.language:
        # Someone reused another language's export. A text that they left is in that language.
        if stamp.had([texts[form] for form in sorted(texts)]):
            filled = []
        stamp = None
    if any(texts[segment.form or 0] != segment.text for segment in filled):
        doubts.insert(0, ImportReason.REPEATED)
    if ImportReason.REWORDED not in doubts and any((each.form or 0) >= row.size for each in filled):
        doubts.append(ImportReason.PLURAL_RULE)
    # A form whose row was removed from the file stays as it is.
    forms = tuple(texts.get(index, stored) for index, stored in enumerate(row.forms))
    is_edited = not stamp or not stamp.had(forms)
    if is_edited:  # gettext keeps U+0004 to set a context apart
        typed = row.tidy([text.replace("\4", "") for text in forms])
        versions = zip(forms, typed, row.forms, strict=True)
        forms = tuple(old if raw == old else new or old for raw, new, old in versions)
    marks = {segment.mark for segment in filled}
    stays_fuzzy = Mark.AS_EXPORTED in marks and stamp is not None and stamp.fuzzy and not is_edited
    blocks = dict.fromkeys(segment.comments for segment in segments)
    return _Offer(
        (filled or segments)[0].line,
        stamp,
        match.source,
        forms,
        is_blank=not filled,
        is_edited=is_edited,
        fuzzy=Mark.FUZZY in marks or stays_fuzzy,
        comments=tuple(line for block in blocks for line in block),
        doubts=tuple(dict.fromkeys(doubt for doubt in doubts if doubt)),
    )


def _without_leftover(segment: Segment, row: StringRow) -> Segment:
    """Drop the end of the old translation, if a tool has left it after the new one."""
    is_old_ending = segment.leftover and any(form.endswith(segment.leftover) for form in row.forms)
    if is_old_ending and segment.text not in row.forms:
        return replace(segment, text=segment.text.removesuffix(segment.leftover))
    return segment


def _unmatched(match: ReturnedString) -> ImportChange | None:
    texts = tuple(segment.text for segment in match.segments)
    if not any(text.strip() for text in texts):
        return None
    line, reason = match.segments[0].line, match.doubt or ImportReason.GONE
    return ImportChange(ImportOutcome.LEFT_OUT, line, match.source, texts, reasons=(reason,))


def _judge(row: StringRow, offer: _Offer) -> ImportChange | None:
    """None if the file has nothing new for the string."""
    stamp, is_empty = offer.stamp, not any(row.forms)
    change = ImportChange(ImportOutcome.LEFT_OUT, offer.line, row.source, offer.forms, row)
    comment = _commented(row, offer, change)
    if offer.is_blank:
        was_emptied = stamp and not stamp.had(()) and offer.is_edited and not is_empty
        emptied = replace(change, offered=(), reasons=(ImportReason.EMPTIED,))
        return comment or (emptied if was_emptied else None)
    is_untouched = stamp and not offer.is_edited and offer.fuzzy == stamp.fuzzy
    is_same = (offer.forms, offer.fuzzy) == (row.forms, row.entry.fuzzy)
    if (is_same or (is_untouched and not is_empty)) and ImportReason.REPEATED not in offer.doubts:
        return comment
    if unreadable := [doubt for doubt in offer.doubts if doubt in _UNREADABLE]:
        return replace(change, reasons=(unreadable[0],))

    reasons = offer.doubts
    if row.translated(offer.forms, fuzzy=False).state is not TranslationState.TRANSLATED:
        problems = row.problems(offer.forms, finishing=True)
        change = replace(change, faults=tuple(p for p in problems if p.level == "error"))
        reasons += (ImportReason.BROKEN,)
    elif offer.is_edited and (uncounted := _uncounted(row, offer.forms)):
        change = replace(change, faults=uncounted)
        reasons += (ImportReason.BROKEN,)
    after = row.translated(offer.forms, fuzzy=offer.fuzzy or bool(reasons))
    if (after.forms, after.entry.fuzzy) == (row.forms, row.entry.fuzzy):
        return comment
    if reasons and _works(row):
        if after.forms == row.forms:
            return comment
        return replace(change, reasons=(*reasons, ImportReason.WORKS))

    entry = replace(after.entry, comments=_merged_comments(row, offer))
    if ImportReason.REWORDED in reasons and offer.source.singular:
        entry = replace(entry, previous=entry.previous or offer.source)
    change = replace(change, after=replace(after, entry=entry), reasons=reasons)
    if is_empty:
        return replace(change, outcome=ImportOutcome.FILLED)
    # `i18n update` marks a reworded string fuzzy, and that is no colleague's edit to protect.
    is_reworded = ImportReason.REWORDED in reasons
    if stamp and stamp.had(row.forms) and (is_reworded or stamp.fuzzy == row.entry.fuzzy):
        return replace(change, outcome=ImportOutcome.CHANGED)
    cause = ImportReason.CHANGED if stamp else ImportReason.UNSTAMPED
    return replace(change, outcome=ImportOutcome.CONFLICT, reasons=(cause, *reasons))


def _uncounted(row: StringRow, forms: tuple[str, ...]) -> tuple[Fault, ...]:
    """The faults of a form that leaves out the count, though it also serves larger counts.

    The studio warns of this as it is typed, but an outside tool only shows "One item".
    """
    problems = row.problems(forms) if row.source.plural else ()
    return tuple(problem for problem in problems if problem.id == PLURAL_COUNT)


def _works(row: StringRow) -> bool:
    """Whether the catalog's translation is in use, as one that only leaves out a link still is."""
    if row.users.mails:
        return is_usable(row.source, row.entry, row.catalog.rule, row.users.counters)
    return row.translated(row.forms, fuzzy=row.entry.fuzzy).state is TranslationState.TRANSLATED


def _commented(row: StringRow, offer: _Offer, change: ImportChange) -> ImportChange | None:
    """A translator's remark is taken even where the translation stays as it is."""
    comments = _merged_comments(row, offer)
    if comments == row.entry.comments:
        return None
    after = replace(row, entry=replace(row.entry, comments=comments))
    return replace(change, outcome=ImportOutcome.COMMENTED, offered=row.forms, after=after)


def _merged_comments(row: StringRow, offer: _Offer) -> tuple[str, ...]:
    """Many tools drop comments, so a file with none removes none."""
    ours, theirs, stamp = row.entry.comments, offer.comments, offer.stamp
    is_filling = not any(row.forms) and not offer.is_blank
    is_same = unwrapped(theirs) == unwrapped(ours)
    if not theirs or is_same or (stamp and stamp.had_comments(theirs) and not is_filling):
        return ours
    if not ours or (stamp and stamp.had_comments(ours)):
        return theirs
    known = set(ours)
    return (*ours, *(line for line in theirs if line not in known))
