"""The elements around the selected one and inside it, so that all can be reached by keyboard."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from courriel.editing.attributes import written_attributes
from courriel.editing.inspection import Shown
from courriel_studio.design.scene import DesignScene, Selection, TemplateNode

_MAX_LISTED = 60


@dataclass(frozen=True)
class OutlineEntry:
    spots: tuple[str, ...]
    place: TemplateNode
    text: str = ""


def around(scene: DesignScene, selection: Selection) -> list[OutlineEntry]:
    """From the outermost inward, with the includes and macro calls that the selection came by."""
    if not selection.shown:
        return []
    first = selection.shown[0]
    is_html = not any(each.is_block for each in first.lineage())
    chains = (
        each.spots[:depth]
        for each in reversed(first.lineage())
        for depth, spot in enumerate(each.spots, 1)
        # A macro may end with a section left open. What follows its call is not inside it.
        if spot in first.spots or (depth == len(each.spots) and (each.is_block or is_html))
    )
    outer = takewhile(lambda chain: chain[-1] != selection.place.spot, chains)
    return _entries(scene, dict.fromkeys(outer, ""))


def inside(scene: DesignScene, selection: Selection | None) -> list[OutlineEntry]:
    """With no selection, all that the mail shows. For a rule, the elements that inherit it."""
    if not selection:
        every = scene.inspection.shown if scene.inspection else []
        found = list(_innermost(every))
    elif selection.place.is_rule:
        found = scene.inspection.heirs_of(selection.place.spot) if scene.inspection else []
    elif selection.place.is_call:
        # A column that the macro leaves open holds what follows the call, so it is not listed.
        own = set(selection.shown)
        whole = [each for each in selection.shown if own.issuperset(each.children)]
        found = list(_innermost(whole))
    else:
        found = _parts(selection.shown[0]) if selection.shown else []
    return _entries(scene, {each.spots: each.text for each in found})


def _parts(shown: Shown) -> list[Shown]:
    if not any(each.is_block for each in shown.lineage()):
        return shown.children
    below = [*shown.children, *(each for child in shown.children for each in child.children)]
    return [each for each in below if each.is_item or (each.is_block and each.parent is shown)]


def _innermost(elements: list[Shown]) -> Iterator[Shown]:
    blocks = [each for each in elements if each.is_block] or elements
    holders = {outer for each in blocks for outer in each.lineage()[1:]}
    return (each for each in blocks if each not in holders)


def _entries(scene: DesignScene, texts: dict[tuple[str, ...], str]) -> list[OutlineEntry]:
    listed = list(texts.items())[:_MAX_LISTED]
    places = ((spots, scene.place(spots[-1]), text) for spots, text in listed)
    return [
        OutlineEntry(spots, place, (text or _image_name(place))[:80])
        for spots, place, text in places
        if place
    ]


def _image_name(place: TemplateNode) -> str:
    """An image has no words, so its file tells it from the others."""
    source = written_attributes(place.tree, place.node).get("src")
    return source.text.rpartition("/")[2] if source else ""
