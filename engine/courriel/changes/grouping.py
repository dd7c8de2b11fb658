"""From the differences of each render to the few changes that a person made."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from courriel.changes.comparison import Comparison, Difference
from courriel.changes.edits import PARTS, Edit
from courriel.changes.side import Variant

ChangeKind = Literal["broken", "edited", "mended", "renamed", "added", "removed"]
About = Literal["files", "mails", "locales", "samples"]

_ORDER: tuple[ChangeKind, ...] = ("broken", "edited", "mended", "renamed", "added", "removed")
_WORDING = ("subject", "text")


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    about: About
    names: tuple[str, ...]
    """The edited files that explain it, or what came or went. A rename has both names."""
    differences: Sequence[Difference]
    edits: Sequence[tuple[Edit, Sequence[Variant]]] = ()
    """Each distinct edit, with the renders that have it."""

    @cached_property
    def mails(self) -> list[str]:
        return _mails(self.differences)

    @property
    def earlier_name(self) -> str:
        return self.names[0] if self.kind == "renamed" else ""

    def scope(self, variants: Sequence[Variant]) -> tuple[list[str], list[str]]:
        """The mails and the locales that have an edit. A list is empty if all of them have it."""
        mails = list(dict.fromkeys(variant.mail for variant in variants))
        locales = list(dict.fromkeys(variant.locale for variant in variants))
        every_locale = {each.variant.locale for each in self.differences}
        return (
            mails if len(mails) < len(self.mails) else [],
            locales if len(locales) < len(every_locale) else [],
        )


def group(comparison: Comparison, differences: Sequence[Difference]) -> list[Change]:
    """What breaks a mail comes first, then the edits that reach the most mails."""
    changes = [
        *_failures(differences),
        *_edited([each for each in differences if each.edits], comparison.templates),
        *_arrivals(comparison, [each for each in differences if each.change != "changed"]),
    ]
    return sorted(changes, key=lambda change: (_ORDER.index(change.kind), -len(change.mails)))


def _failures(differences: Iterable[Difference]) -> Iterator[Change]:
    groups: dict[tuple[ChangeKind, str, str], list[Difference]] = defaultdict(list)
    for each in differences:
        if each.error:
            groups["broken", *each.error].append(each)
        elif each.error_before and each.change == "changed":
            groups["mended", *each.error_before].append(each)
    for (kind, place, _), members in groups.items():
        yield Change(kind, "files", (place or members[0].variant.mail,), members)


def _edited(differences: Sequence[Difference], templates: str) -> Iterator[Change]:
    """Edits are one change if the same files explain them.

    An edit is explained by the files that all the renders with it have read. So a mail that has
    an edit of its own is also under its layout's change, for the edit that it shares with others.
    """
    holders: dict[Edit, list[Difference]] = defaultdict(list)
    for difference in differences:
        for edit in difference.edits:
            holders[edit].append(difference)
    reworded = {
        each.variant.mail
        for each in differences
        if not _catalogs(each.files) and any(part in _WORDING for part in each.parts)
    }
    edits: dict[Hashable, dict[Edit, list[Difference]]] = defaultdict(dict)
    files: dict[Hashable, set[str]] = defaultdict(set)
    for edit, members in _without_coincidences(holders):
        key, cause = _cause(edit, members, reworded, templates)
        edits[key][edit] = members
        files[key] |= cause

    for key, own in edits.items():
        # A mail's own change does not name the layout, which has a change of its own.
        narrower = [other for other in files.values() if other < files[key]]
        names = files[key].difference(*narrower) or files[key]
        having = {each.variant for members in own.values() for each in members}
        ranked = sorted(own, key=lambda edit: (PARTS.index(edit.part), -len(own[edit])))
        yield Change(
            "edited",
            "files",
            tuple(sorted(names, key=lambda name: (bool(_catalogs([name])), name))),
            [each for each in differences if each.variant in having],
            [(edit, [each.variant for each in own[edit]]) for edit in ranked],
        )


def _without_coincidences(
    holders: dict[Edit, list[Difference]],
) -> Iterator[tuple[Edit, list[Difference]]]:
    """Split an edit that several mails share by chance.

    Two mails that each gain a paragraph of their own gain the same elements, with no common cause.
    """
    lone = {mails[0] for mails in map(_mails, holders.values()) if len(mails) == 1}
    for edit, members in holders.items():
        shared = frozenset.intersection(*(each.files for each in members))
        if lone.issuperset(_mails(members)) and shared == _catalogs(shared) and edit.part == "look":
            for _, own in groupby(members, key=lambda each: each.variant.mail):
                yield edit, list(own)
        else:
            yield edit, members


def _cause(
    edit: Edit, members: Sequence[Difference], reworded: Collection[str], templates: str
) -> tuple[Hashable, set[str]]:
    """A key that is the same for all the edits of one change, and the files to name for it."""
    mails = frozenset(_mails(members))
    catalogs = [_catalogs(each.files) for each in members]
    read = set[str]().union(*catalogs)
    if all(catalogs) and edit.part in _WORDING and not mails.issubset(reworded):
        return frozenset(read), read  # only translations differ, so the catalogs are the cause
    common = set(frozenset.intersection(*(each.files for each in members))) - read
    own = [
        {name for name in each.files if name.startswith(f"{templates}/{each.variant.mail}/")}
        for each in members
    ]
    if common and not all(own):
        return frozenset(common), common
    return ("mails", mails), common.union(*own) or set().union(*(each.files for each in members))


def _arrivals(comparison: Comparison, differences: Sequence[Difference]) -> Iterator[Change]:
    """Renders that were added or removed, grouped by mail, or else by locale, or else by sample."""
    groups: dict[tuple[ChangeKind, About, str], list[Difference]] = defaultdict(list)
    for each in differences:
        kind: ChangeKind = "added" if each.change == "added" else "removed"
        mail, locale, sample = each.variant
        if mail not in comparison.lasting_mails:
            groups[kind, "mails", mail].append(each)
        elif locale not in comparison.lasting_locales:
            groups[kind, "locales", locale].append(each)
        else:
            groups[kind, "samples", f"{mail}: {sample}"].append(each)

    gone = {
        comparison.own_sources(key[2]): key for key in groups if key[:2] == ("removed", "mails")
    }
    for key in [key for key in groups if key[:2] == ("added", "mails")]:
        if old := gone.pop(comparison.own_sources(key[2]), None):
            del groups[old]
            yield Change("renamed", "mails", (old[2], key[2]), groups.pop(key))

    for kind, about in dict.fromkeys(key[:2] for key in groups):
        keys = [key for key in groups if key[:2] == (kind, about)]
        members = [each for key in keys for each in groups[key]]
        yield Change(kind, about, tuple(key[2] for key in keys), members)


def _mails(differences: Iterable[Difference]) -> list[str]:
    return list(dict.fromkeys(each.variant.mail for each in differences))


def _catalogs(files: Iterable[str]) -> set[str]:
    return {name for name in files if name.endswith((".po", ".mo"))}
