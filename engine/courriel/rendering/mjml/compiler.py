"""Filling a compiled skeleton with one render's text."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from pathlib import Path

import css_inline

from courriel.rendering.mjml.lifting import CONTENT, VALUE, lift
from courriel.rendering.mjml.links import defuse_links
from courriel.rendering.mjml.origins import without_origins
from courriel.rendering.mjml.skeleton import is_inline_style, skeleton_html
from courriel.rendering.mjml.tree import SLOT, Element, parse_skeleton, slot, slot_index

_MAX_CACHED_SKELETON = 100_000
_ESCAPED_IN_CSS = re.compile("&(?:#39|#34|amp|gt);")


@dataclass(frozen=True)
class Language:
    tag: str
    direction: str
    is_source: bool
    """Whether the text is as its author wrote it, so that their own `lang` and `dir` hold."""


class Skeleton:
    def __init__(self, text: str, root: Path, path: Path) -> None:
        self.root = parse_skeleton(text, path, root)
        self.head = [
            element
            for element in self.root.walk()
            if element.tag in ("mj-preview", "mj-title", "mj-style") and element.content
        ]
        self._counts = text.count(CONTENT), text.count(VALUE)
        self._compiled: dict[str, tuple[list[str], list[int]]] = {}

    def fill(self, contents: list[str], values: list[str], language: Language) -> str:
        written = self.root.attributes if language.is_source else {}
        direction = written.get("dir", language.direction)
        if direction not in self._compiled:
            self._compiled[direction] = self._compile(direction)
        pieces, slots = self._compiled[direction]
        lifted = [*contents, *values, written.get("lang", language.tag).replace("_", "-")]
        parts = pieces.copy()
        parts[1::2] = [lifted[index] for index in slots]
        html = "".join(parts)
        return without_origins(html) if "<mj" in "".join(contents) else html

    def _compile(self, direction: str) -> tuple[list[str], list[int]]:
        """The HTML with a gap for each slot, and the index of the text that goes in each."""
        contents, values = self._counts
        # The language is one more value, so that all locales share the work.
        parts = SLOT.split(skeleton_html(self.root, slot(VALUE, values), direction))
        kinds, indexes = parts[1::3], map(int, parts[2::3])
        del parts[2::3]
        return parts, [
            index + (contents if kind == "v" else 0)
            for kind, index in zip(kinds, indexes, strict=True)
        ]


_cached_skeleton = lru_cache(maxsize=1024)(Skeleton)


@dataclass(frozen=True)
class Document:
    html: str
    preheader: str
    skeleton: Skeleton
    contents: list[str]
    values: list[str]

    def filled(self, text: str) -> str:
        """An element's content or attribute, as this render has it."""
        return _fill(text, self.contents, self.values)


def compile_mjml(mjml: str, root: Path, path: Path, language: Language) -> Document:
    text, contents, values = lift(defuse_links(mjml))
    make_skeleton = _cached_skeleton if len(text) < _MAX_CACHED_SKELETON else Skeleton
    skeleton = make_skeleton(text, root, path)

    preheader, inlined = "", []
    for element in skeleton.head:
        index = slot_index(element.content)
        if element.tag == "mj-preview":
            preheader = " ".join(unescape(contents[index]).replace("\n", " ").split(" "))
        elif element.tag == "mj-title":
            contents[index] = contents[index].replace('"', "&#34;")  # it is an aria-label too
        else:
            # CSS knows no entities. `<` stays escaped, so a value cannot end the style.
            contents[index] = _ESCAPED_IN_CSS.sub(lambda match: unescape(match[0]), contents[index])
            if is_inline_style(element):
                inlined.append(element)

    html = skeleton.fill(contents, values, language)
    if inlined:
        css = "\n".join(_fill(element.content, contents, values) for element in inlined)
        html = _inline(html, css, inlined[0])
    return Document(html, preheader, skeleton, contents, values)


def _fill(text: str, contents: list[str], values: list[str]) -> str:
    return SLOT.sub(lambda match: (contents if match[1] == "c" else values)[int(match[2])], text)


def _inline(html: str, css: str, style: Element) -> str:
    try:
        return css_inline.inline(html, extra_css=css, style_tags="keep", link_tags="keep")
    except ValueError as error:
        raise style.error(f"this CSS cannot be inlined: {error}") from None
