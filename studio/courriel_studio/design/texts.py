"""Which of the templates' texts an element shows, and where in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from courriel.editing import text_part
from courriel.editing.catalogs import translation_of
from courriel.editing.inspection import Inspection, Shown
from courriel.editing.notation import FIELD
from courriel.editing.spots import Spot
from courriel.editing.structure import block_name
from courriel.editing.tree import Tree
from courriel.editing.wording import Wording, holder_of, wordings_of
from courriel.project.mails import SUBJECT_FILE
from courriel.rendering.marked import readable_uses
from courriel.rendering.sources import usages
from courriel_studio.design.scene import DesignScene

_MAX_SEARCHED = 20_000
# White space, and the Markdown in a string, which the mail does not show.
_UNCOUNTED = re.compile(r"\]\([^()]*\)|[\s\x01-\x1f*_`\[]")


@dataclass(eq=False)
class Text:
    template: str
    tree: Tree
    wording: Wording
    spans: list[tuple[int, int]] = field(default_factory=list)
    """Where the element shows it, counting no white space."""

    @property
    def id(self) -> str:
        return str(Spot(self.template, self.wording.index))


@dataclass(frozen=True)
class TextField:
    text: Text
    forms: list[str]
    mails: list[str]
    """The mails that a change would touch."""
    is_translation: bool = False
    is_fuzzy: bool = False
    counts: Sequence[str] = ()
    """For each plural form of a translation, some counts that take it."""
    left_behind: Path | None = None
    """The text part, if it words this in its own way and a change would not reach it."""


def text_field(scene: DesignScene, text: Text) -> TextField:
    source, catalog = text.wording.source, scene.catalog
    if not source or not catalog:
        mails = scene.mails_using(scene.project.path(text.template))
        return TextField(
            text, list(text.wording.forms), mails, left_behind=_left_behind(scene, text)
        )
    mails = [
        name
        for name, paths in scene.sources.items()
        if any(use.source.key == source.key for use in readable_uses(paths, scene.files))
    ]
    forms, is_fuzzy = translation_of(catalog, source)
    counts = [", ".join(map(str, examples[:3])) for examples in catalog.rule.examples]
    return TextField(text, forms, mails, True, is_fuzzy, counts if source.plural else ())


def texts_in(scene: DesignScene, shown: Shown) -> list[Text]:
    """The texts that an element shows, in order. They are found by their words, with no marks."""
    assert scene.inspection
    inner, outer = set(_spots_in(shown)), {each.spots[-1] for each in shown.lineage()}
    held, passed = [], []
    for text in _texts_of_html(scene):
        holder = holder_of(text.tree, text.wording)
        spot = str(Spot(text.template, holder.index)) if holder else None
        if holder and spot in inner:
            held += [text] * (text.wording.start >= holder.content_start or not holder.token)
        elif (not spot or spot in outer) and not _is_preheader(text):
            passed.append(text)  # in a block, a partial or the arguments of a macro

    unread = _squeezed(shown.text)[:_MAX_SEARCHED]
    # The longest first, and struck out once found: "Total" is also a part of "Subtotal".
    candidates = [
        (text, pattern)
        for group in (held, passed)
        for text in sorted(group, key=lambda text: -len(text.wording.forms[0]))
        for pattern in _patterns(scene.inspection, text.wording)
    ]
    for limit in (1, _MAX_SEARCHED):  # one match for each text first, then a loop's repeats
        for text, pattern in candidates:
            for found in list(pattern.finditer(unread))[:limit]:
                text.spans.append(found.span())
                unread = unread[: found.start()] + "\0" * len(found[0]) + unread[found.end() :]
    return sorted((text for text in held + passed if text.spans), key=lambda text: min(text.spans))


def text_at(scene: DesignScene, shown: Shown, before: str) -> list[Text]:
    """The text that a click fell on, if any, given all that the element shows before the click."""
    at = min(len(_squeezed(before)), len(_squeezed(shown.text)) - 1)
    texts = texts_in(scene, shown)
    found = [text for text in texts if any(start <= at < end for start, end in text.spans)]
    # The span of an untranslated text leaves out a variable at either end, as in "Hello {name}".
    return found or [
        text
        for text in texts
        if not text.wording.source
        and FIELD.split(text.wording.forms[0])[0 if at < min(text.spans)[0] else -1] == ""
    ]


def inbox_texts(scene: DesignScene) -> dict[str, list[Text]]:
    """The texts of the subject and of the preheader, which are in no element."""
    if not scene.inspection:
        return {}
    subject = _texts_of(scene, f"{scene.frame.name}/{SUBJECT_FILE}")
    return {
        "subject": subject,
        "preheader": list(filter(_is_preheader, _texts_of(scene, scene.body))),
    }


def _left_behind(scene: DesignScene, text: Text) -> Path | None:
    twin = scene.text_part_of(text.template)
    # A title, a preheader and an image's description are not expected in a text part.
    holder = holder_of(text.tree, text.wording)
    if not twin or not holder or text.wording.start < holder.content_start or _is_preheader(text):
        return None
    is_there = text_part.says_too(text.tree, scene.tree(twin), text.wording)
    return None if is_there else scene.project.path(twin)


def _texts_of(scene: DesignScene, template: str) -> list[Text]:
    tree = scene.tree(template)
    return [Text(template, tree, wording) for wording in wordings_of(tree)]


def _texts_of_html(scene: DesignScene) -> Iterator[Text]:
    # A Markdown body does not name its layout, but that is where the outermost element comes from.
    outermost = scene.inspection.shown[:1] if scene.inspection else []
    starts = [scene.body, *(Spot.parse(each.spots[0]).template for each in outermost)]
    for path in usages(scene.project, starts, scene.files):
        yield from _texts_of(scene, scene.template_of(path))


def _is_preheader(text: Text) -> bool:
    around = text.tree.around(text.wording.start)
    names = (block_name(text.tree, n) if n.tag == "block" else n.tag for n in around)
    return any(name in ("preheader", "mj-preview") for name in names)


def _spots_in(shown: Shown) -> Iterator[str]:
    waiting = [shown]
    for each in waiting:
        yield each.spots[-1]
        waiting += each.children


def _patterns(inspection: Inspection, wording: Wording) -> list[re.Pattern[str]]:
    if wording.source:
        seen = inspection.translations.get(wording.source, ())
        return [re.compile(re.escape(each)) for each in map(_squeezed, seen) if each]
    words = FIELD.split(_squeezed(wording.forms[0]))[::2]
    # Each gap is atomic, so a text with many variables that is not there fails in linear time.
    gaps = (f"(?>[^\0]{{0,300}}?{re.escape(each)})" for each in words[1:])
    return [re.compile(re.escape(words[0]) + "".join(gaps))]


def _squeezed(text: str) -> str:
    return _UNCOUNTED.sub("", text)
