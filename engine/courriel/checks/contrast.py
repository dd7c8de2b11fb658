"""Text that is hard to read against its background, by WCAG 2's ratios."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from html import unescape
from pathlib import Path

from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.english import English
from courriel.html import VOID_TAGS, TokenKind, attribute_text, scan, tag_at
from courriel.rendering.clients.colors import luminance, parse
from courriel.rendering.mjml.cascade import Cascade
from courriel.rendering.mjml.compiler import Document
from courriel.rendering.mjml.tree import Element

_MJML_DEFAULTS = {
    "mj-text": {"color": "#000000"},
    "mj-table": {"color": "#000000"},
    "mj-button": {"color": "#ffffff", "background-color": "#414141"},
}
_MAX_DEPTH = 200  # each end tag searches the open tags, so their number must be bounded
_BACKGROUNDS = ("container-background-color", "background-color", "inner-background-color")


@dataclass(frozen=True)
class Paint:
    """The styles that decide whether a text or an image can be seen."""

    color: str = ""
    """Empty if it cannot be known, as for a link in the client's own colour."""
    background: str = "#ffffff"
    """A colour, an image or a gradient."""
    size: float = 13
    bold: bool = False
    is_hidden: bool = False
    image: str = ""
    """The address, if what is painted is an image and not text."""

    def with_styles(self, styles: dict[str, str]) -> "Paint":
        backgrounds = [styles[name] for name in (*_BACKGROUNDS, "background") if styles.get(name)]
        background = backgrounds[-1] if backgrounds else "transparent"
        if address := styles.get("background-url"):
            background = f"url({address})"
        elif styles.get("background-image", "none") != "none":
            background = styles["background-image"]
        size = re.fullmatch(r"(\d+(?:\.\d+)?)px", styles.get("font-size", ""))
        weight = styles.get("font-weight")
        return Paint(
            self.color if styles.get("color", "inherit") == "inherit" else styles["color"],
            self.background if background in ("transparent", "none") else background,
            float(size[1]) if size else self.size,
            weight in ("bold", "700", "800", "900") if weight else self.bold,
            self.is_hidden or styles.get("display") == "none",
        )

    @property
    def is_on_image(self) -> bool:
        return "url(" in self.background or "gradient(" in self.background

    @property
    def is_visible_text(self) -> bool:
        return not self.image and not self.is_hidden and self.size > 1

    @property
    def required_ratio(self) -> float:
        return 3 if self.size >= 24 or (self.bold and self.size >= 18.66) else 4.5


Painted = list[tuple[Paint, Element | None]]


def low_contrast(rendered: Rendered, painted: Painted) -> Iterator[Finding]:
    for paint, element in painted:
        ratio = contrast_ratio(paint.color, paint.background)
        if ratio and ratio < paint.required_ratio and paint.is_visible_text:
            message = English(
                "%(color)s on %(background)s has a contrast of %(ratio)s",
                color=paint.color,
                background=paint.background,
                ratio=int(ratio * 10) / 10,
            )
            hint = English(
                "Text of this size needs %(ratio)s: darken or lighten one of them.",
                ratio=paint.required_ratio,
            )
            yield Finding(
                "low-contrast", "warning", *place_of(paint, element, rendered), message, hint
            )


def paints(rendered: Rendered) -> Painted:
    """How each text and image is painted, with its MJML element if there is one."""
    document = rendered.document
    if document is None:
        return [(each, None) for each in _paints_in(rendered.mail.html, Paint("#000000", size=16))]
    cascade = document.skeleton.cascade
    bodies = list(cascade.body)[:1]
    return [each for body in bodies for each in _visit(body, Paint(), cascade, document)]


def place_of(paint: Paint, element: Element | None, rendered: Rendered) -> tuple[Path, int]:
    if element:
        return element.path, element.line
    return rendered.locate(paint.color.lower(), in_any_case=True)


def _visit(
    element: Element, paint: Paint, cascade: Cascade, document: Document
) -> Iterator[tuple[Paint, Element]]:
    styles = _MJML_DEFAULTS.get(element.tag, {}) | cascade.body[element]
    if element.tag in ("mj-text", "mj-table"):
        styles.pop("background-color", None)  # MJML accepts it there, and paints nothing
    if address := styles.get("background-url"):
        styles["background-url"] = attribute_text(document.filled(address))
    paint = paint.with_styles(styles)
    for child in element.children:
        yield from _visit(child, paint, cascade, document)
    if element.tag == "mj-image" and styles.get("src"):
        yield replace(paint, image=attribute_text(document.filled(styles["src"]))), element
    elif element.tag in _MJML_DEFAULTS:
        yield from ((each, element) for each in _paints_in(document.filled(element.content), paint))


@lru_cache(maxsize=512)
def _paints_in(content: str, paint: Paint) -> list[Paint]:
    names, stack, used = [""], [paint], {}
    for token in scan(content):
        if token.kind is TokenKind.TEXT and unescape(token.text).strip():
            used[stack[-1]] = True
        elif token.kind is TokenKind.START_TAG and token.name == "img":
            if address := token.get("src"):
                used[replace(_paint_inside(token.text, stack[-1]), image=address)] = True
        elif token.kind is TokenKind.START_TAG:
            if (
                token.name not in VOID_TAGS
                and not token.is_self_closing
                and len(names) < _MAX_DEPTH
            ):
                names.append(token.name)
                stack.append(_paint_inside(token.text, stack[-1]))
        elif token.kind is TokenKind.END_TAG and token.name in names:
            while names.pop() != token.name:
                pass
            del stack[len(names) :]
    return list(used)


@lru_cache(maxsize=512)
def _paint_inside(start_tag: str, paint: Paint) -> Paint:
    tag = tag_at(start_tag)
    if tag.name == "a":
        paint = replace(paint, color="")  # a link has the client's colour, unless it sets one
    elif tag.name in ("b", "strong", "th", "h1", "h2", "h3"):
        paint = replace(paint, bold=True, size=paint.size * {"h1": 2, "h2": 1.5}.get(tag.name, 1))
    styles = {"background-color": bgcolor} if (bgcolor := tag.get("bgcolor")) else {}
    if address := tag.get("background"):
        styles["background-url"] = address
    if tag.name == "font" and (color := tag.get("color")):
        styles["color"] = color
    for declaration in (tag.get("style") or "").lower().split(";"):
        name, _, value = declaration.partition(":")
        styles[name.strip()] = value.replace("!important", "").strip()
    return paint.with_styles(styles)


@lru_cache(maxsize=512)
def contrast_ratio(color: str, background: str) -> float | None:
    """`None` unless both are opaque colours."""
    text, behind = parse(color), parse(background)
    if not (text and behind and text.alpha == behind.alpha == 1):
        return None
    dark, light = sorted((luminance(text), luminance(behind)))
    return (light + 0.05) / (dark + 0.05)
