"""Filling a compiled skeleton with one render's text."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from pathlib import Path

import css_inline

from courriel.rendering.mjml.lifting import lift
from courriel.rendering.mjml.links import defuse_links
from courriel.rendering.mjml.origins import without_origins
from courriel.rendering.mjml.skeleton import Language, is_inline_style, skeleton_html
from courriel.rendering.mjml.tree import SLOT, Element, parse_skeleton

_MAX_CACHED_SKELETON = 100_000
_ESCAPED_IN_CSS = re.compile("&(?:#39|#34|amp|gt);")


@dataclass(frozen=True, eq=False)
class Skeleton:
    root: Element
    pieces: list[str]
    """The HTML around the slots."""
    slots: list[int]
    """Indexes into the contents; or, when negative, into the values, counted from their end."""
    head: list[Element]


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
    compile_skeleton = _cached if len(text) < _MAX_CACHED_SKELETON else _compile
    skeleton = compile_skeleton(text, root, path, language, len(values))

    preheader, inlined = "", []
    for element in skeleton.head:
        index = int(element.content[2:-1])
        if element.tag == "mj-preview":
            preheader = " ".join(unescape(contents[index]).replace("\n", " ").split(" "))
        elif element.tag == "mj-title":
            contents[index] = contents[index].replace('"', "&#34;")  # it is an aria-label too
        else:
            # CSS knows no entities. `<` stays escaped, so a value cannot end the style.
            contents[index] = _ESCAPED_IN_CSS.sub(lambda match: unescape(match[0]), contents[index])
            if is_inline_style(element):
                inlined.append(element)

    lifted = contents + values
    parts = [""] * (2 * len(skeleton.pieces) - 1)
    parts[::2] = skeleton.pieces
    parts[1::2] = [lifted[index] for index in skeleton.slots]
    html = without_origins("".join(parts))
    if inlined:
        css = "\n".join(_fill(element.content, contents, values) for element in inlined)
        html = _inline(html, css, inlined[0])
    return Document(html, preheader, skeleton, contents, values)


def _compile(text: str, root: Path, path: Path, language: Language, values: int) -> Skeleton:
    tree = parse_skeleton(text, path, root)
    parts = SLOT.split(skeleton_html(tree, language))
    slots = [
        int(index) - (values if kind == "v" else 0)
        for kind, index in zip(parts[1::3], parts[2::3], strict=True)
    ]
    head = [
        element
        for element in tree.walk()
        if element.tag in ("mj-preview", "mj-title", "mj-style") and element.content
    ]
    return Skeleton(tree, parts[::3], slots, head)


_cached = lru_cache(maxsize=512)(_compile)


def _fill(text: str, contents: list[str], values: list[str]) -> str:
    return SLOT.sub(lambda match: (contents if match[1] == "c" else values)[int(match[2])], text)


def _inline(html: str, css: str, style: Element) -> str:
    try:
        return css_inline.inline(html, extra_css=css, style_tags="keep", link_tags="keep")
    except ValueError as error:
        raise style.error(f"this CSS cannot be inlined: {error}") from None
