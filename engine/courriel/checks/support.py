"""HTML, CSS and images that break in a major mail client, by caniemail's data.

Only features whose absence breaks a layout or loses content are listed. Rounded corners, shadows
and whatever stands in an `@media` rule are extras: a mail reads well without them.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import tinycss2
from jinja2 import nodes

from courriel.checks.excerpts import Excerpts, Snippet
from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.english import English, as_reason, joined
from courriel.rendering.clients import UNREADABLE
from courriel.rendering.outline import EXPRESSION

# caniemail's name for a feature, and how it reads as `property:value`.
DECLARATIONS = {
    "css-display-flex": r"^display:(inline-)?flex",
    "css-display-grid": r"^display:(inline-)?grid",
    "css-position": r"^position:(absolute|fixed|sticky)",
    "css-float": r"^float:(left|right)",
    "css-transform": r"^transform:",
    "css-visibility": r"^visibility:hidden",
    "css-aspect-ratio": r"^aspect-ratio:",
    "css-object-fit": r"^object-fit:",
    "css-clip-path": r"^clip-path:",
    "css-column-count": r"^column(s|-count):",
    "css-margin-inline-block": r"^margin-(inline|block)",
    "css-padding-inline-block": r"^padding-(inline|block)",
    "css-border-inline-block": r"^border-(inline|block)",
    "css-background-image": r"^background(-image)?:.*url\(",
    "css-linear-gradient": r"linear-gradient\(",
    "css-radial-gradient": r"radial-gradient\(",
    "css-variables": r"\bvar\(",
    "css-unit-calc": r"\bcalc\(",
    "css-function-clamp": r"\bclamp\(",
    "css-function-light-dark": r"\blight-dark\(",
    "css-modern-color": r"\b(ok)?(lch|lab)\(",
    "css-unit-rem": r"[\s:][\d.]+rem\b",
    "css-unit-vh": r"[\s:][\d.]+vh\b",
    "css-unit-vw": r"[\s:][\d.]+vw\b",
}
SELECTORS = {"css-pseudo-element-before": ":before", "css-pseudo-element-after": ":after"}
TAGS = {f"html-{tag}": tag for tag in ("audio", "form", "link", "object", "select", "svg", "video")}
IMAGES = {
    "image-base64": r"^data:",
    **{f"image-{kind}": rf"\.{kind}(\?|$)" for kind in ("avif", "svg", "webp")},
}

_ANY_DECLARATION = re.compile("|".join(DECLARATIONS.values()))


def unsupported_features(excerpts: Excerpts) -> Iterator[Finding]:
    for slug, line in _features(excerpts):
        yield _finding(slug, excerpts.path, line)


def unsupported_images(rendered: Rendered) -> Iterator[Finding]:
    """These may come from a sample, which the templates alone do not show."""
    for each in rendered.urls:
        for slug in _image_kinds(each.address) if each.attribute != "href" else ():
            yield _finding(slug, *rendered.locate(each.address))


def _finding(slug: str, path: Path, line: int) -> Finding:
    feature = caniemail()[slug]
    message = English(
        "%(feature)s does not work in %(clients)s",
        feature=as_reason(feature["title"]),
        clients=joined(map(as_reason, feature["breaks_in"]), ", "),
    )
    hint = English("See https://www.caniemail.com/features/%(slug)s/", slug=slug)
    return Finding("client-support", "warning", path, line, message, hint)


def _image_kinds(address: str) -> list[str]:
    return [slug for slug, pattern in IMAGES.items() if re.search(pattern, address, re.IGNORECASE)]


def _features(excerpts: Excerpts) -> Iterator[tuple[str, int]]:
    with suppress(*UNREADABLE):  # the client views say what is wrong with such CSS
        yield from _features_of(excerpts)


def _features_of(excerpts: Excerpts) -> Iterator[tuple[str, int]]:
    for sheet in excerpts.stylesheets:
        for rule in tinycss2.parse_stylesheet(sheet.text, skip_comments=True):
            if rule.type == "qualified-rule":
                selector, line = tinycss2.serialize(rule.prelude), sheet.line + rule.source_line - 1
                yield from ((slug, line) for slug, text in SELECTORS.items() if text in selector)
                yield from _declared(rule.content, sheet)
    outline = excerpts.outline
    linked = outline.linked_sheets() if outline.path.suffix == ".html" else ()
    inlined = {("link", outline.line_at(tag.start)) for tag in linked}
    for tag in excerpts.tags:
        if (tag.name, tag.line) not in inlined:
            yield from ((slug, tag.line) for slug, name in TAGS.items() if name == tag.name)
        if style := tag.attributes.get("style"):
            yield from _declared(style.text, style)
        if source := tag.attributes.get("src"):
            address = EXPRESSION.sub(lambda match: _asset_name(excerpts, match), source.text)
            yield from ((slug, source.line) for slug in _image_kinds(address))


def _declared(block: Any, within: Snippet) -> Iterator[tuple[str, int]]:
    for item in tinycss2.parse_blocks_contents(block):
        if item.type == "declaration":
            text = f"{item.lower_name}:{tinycss2.serialize(item.value).strip().lower()}"
            if _ANY_DECLARATION.search(text):
                line = within.line + item.source_line - 1
                yield from (
                    (slug, line) for slug, it in DECLARATIONS.items() if re.search(it, text)
                )


def _asset_name(excerpts: Excerpts, placeholder: re.Match[str]) -> str:
    match excerpts.outline.expressions[int(placeholder[1])]:
        case nodes.Call(node=nodes.Name(name="asset"), args=[nodes.Const(value=str(name))]):
            return name
    return placeholder[0]


@cache
def caniemail() -> dict[str, dict[str, Any]]:
    extract = Path(__file__).with_name("caniemail") / "features.json"
    features: dict[str, dict[str, Any]] = json.loads(extract.read_bytes())["features"]
    return features
