"""Compiling a skeleton with mrml."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import mrml

from courriel.errors import TemplateError
from courriel.rendering.mjml.cascade import Cascade
from courriel.rendering.mjml.tree import STRAY, Element
from courriel.rendering.mjml.vocabulary import where_it_goes

# By default mrml links to Google Fonts for five families, its default font among them.
_OPTIONS = mrml.RenderOptions(fonts={})

_DISGUISE = {ord("<"): "\U000f0002", ord(">"): "\U000f0003", ord("&"): "\U000f0004"}

_NAVBAR_ITEM = re.compile(r'(?=<(?:a|span) [^<>]*class="mj-(?:link|menu-icon-close))')

_DEFAULTS = {"mj-image": {"alt": ""}, "mj-carousel-image": {"alt": ""}}
_RIGHT_TO_LEFT = {
    **{tag: {"direction": "rtl"} for tag in ("mj-wrapper", "mj-section", "mj-group", "mj-column")},
    **{tag: {"align": "right"} for tag in ("mj-text", "mj-table")},
}


def is_inline_style(element: Element) -> bool:
    return element.tag == "mj-style" and "inline" in element.attributes


def skeleton_html(root: Element, lang: str, direction: str) -> str:
    attributes = root.attributes | {"lang": lang, "dir": direction}
    # mrml keeps only the last mj-head, and takes no mj-raw beside it.
    head = [_defaults(root, direction)]
    bodies: list[Element] = []
    prologue = ""
    for child in root.children:
        if child.tag == "mj-head":
            head += child.children
        elif child.tag == "mj-raw":
            prologue += f"{child.content}\n"
        elif child.tag == "mj-body" and bodies:
            raise child.error("there is a second <mj-body>", "Keep one, and move its sections.")
        else:
            bodies.append(child)
    head = [_font_link(each) if each.tag == "mj-font" else each for each in head]
    children = [Element("mj-head", root.path, root.line, children=head), *bodies]
    pieces = list(
        _serialise(Element("mjml", root.path, root.line, attributes, children), Cascade(root))
    )
    try:
        html = mrml.to_html("".join(text for text, _ in pieces), render_options=_OPTIONS).content
    except OSError as error:
        raise _refusal(str(error), pieces) from None
    for character, stand_in in _DISGUISE.items():
        html = html.replace(stand_in, chr(character))
    # mrml sets a navbar's links and icons end to end, so that their words would run together.
    return prologue + _NAVBAR_ITEM.sub("\n", html)


def _defaults(root: Element, direction: str) -> Element:
    """An `mj-attributes` that comes first, so that the author's own override it."""
    defaults = _DEFAULTS | _RIGHT_TO_LEFT if direction == "rtl" else _DEFAULTS
    for_all = {name for each in root.walk() if each.tag == "mj-all" for name in each.attributes}
    children = [
        Element(tag, root.path, root.line, attributes)
        for tag, attributes in defaults.items()
        if for_all.isdisjoint(attributes)
    ]
    return Element("mj-attributes", root.path, root.line, children=children)


def _font_link(font: Element) -> Element:
    """mrml links a font only if an MJML attribute names it, which misses HTML and CSS."""
    url = font.attributes.get("href", "")
    link = (
        f'<!--[if !mso]><!--><link href="{url}" rel="stylesheet" type="text/css">'
        f'<style type="text/css">@import url({url});</style><!--<![endif]-->'
    )
    return Element(STRAY, font.path, font.line, content=link if url else "")


def _attributes(element: Element, cascade: Cascade) -> Iterator[tuple[str, str]]:
    # Of several classes, mrml lets the first win; in MJML the last does.
    for name, value in (cascade.of_classes(element) | element.attributes).items():
        if name == "width" and value.isdecimal() and element.tag != "mj-table":
            yield name, f"{value}px"
        elif re.fullmatch(r"[A-Za-z][\w:-]*", name) and (value or name != "href"):
            yield name, value.replace('"', "&quot;")


def _serialise(element: Element, cascade: Cascade) -> Iterator[tuple[str, Element]]:
    tag = "mj-raw" if element.tag == STRAY else element.tag
    attributes = "".join(f' {name}="{value}"' for name, value in _attributes(element, cascade))
    if tag == "mj-class" and element.children:
        raise element.error("mrml does not take elements inside <mj-class>", "Give each a class.")
    if not element.content and not element.children:
        yield f"<{tag}{attributes} />", element
        return
    # Stray HTML is no more XML than lifted content is, so it crosses mrml in disguise.
    content = element.content.translate(_DISGUISE) if element.tag == STRAY else element.content
    yield f"<{tag}{attributes}>{content}", element
    for child in element.children:
        if not is_inline_style(child):
            yield from _serialise(child, cascade)
    yield f"</{tag}>", element


def _refusal(reason: str, pieces: list[tuple[str, Element]]) -> TemplateError:
    position = re.search(r"position (\d+)", reason)
    ends = list(accumulate(len(text.encode()) for text, _ in pieces))
    index = bisect_right(ends, int(position[1])) if position else 0
    element = pieces[min(index, len(pieces) - 1)][1]
    if element.tag == STRAY:
        return element.error("text or HTML cannot go here", "Put it in an mj-text or an mj-raw.")
    if reason.startswith("unexpected"):
        return element.error(f"<{element.tag}> cannot go here", where_it_goes(element.tag))
    return element.error(f"<{element.tag}>: {reason.partition(' in ')[0]}")
