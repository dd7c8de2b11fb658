"""Compiling a skeleton with mrml."""

import re
from bisect import bisect_right
from itertools import accumulate

import mrml

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import splice, start_tags
from courriel.rendering.limits import MAX_CAROUSEL_IMAGES, MAX_CHARACTERS, too_large
from courriel.rendering.mjml.amendments import Amendments
from courriel.rendering.mjml.cascade import Cascade
from courriel.rendering.mjml.tree import STRAY, Element
from courriel.rendering.mjml.vocabulary import CHILDREN

# By default mrml links to Google Fonts for five families, its default font among them.
_OPTIONS = mrml.RenderOptions(fonts={})

# mrml parses its input as XML, which stray HTML need not be. So these are hidden from it.
_DISGUISE = {ord("<"): "\U000f0002", ord(">"): "\U000f0003", ord("&"): "\U000f0004"}
_XML_NAME = re.compile(r"[A-Za-z][\w:-]*")
_RAW = ("mj-raw", STRAY)

_DEFAULTS = {"mj-image": {"alt": ""}, "mj-carousel-image": {"alt": ""}}
_RIGHT_TO_LEFT = {
    **{tag: {"direction": "rtl"} for tag in ("mj-wrapper", "mj-section", "mj-group", "mj-column")},
    **{tag: {"align": "right"} for tag in ("mj-text", "mj-table")},
}


def is_inline_style(element: Element) -> bool:
    return element.tag == "mj-style" and "inline" in element.attributes


def skeleton_html(root: Element, cascade: Cascade, lang: str, direction: str) -> str:
    # mrml keeps only the last mj-head, and takes no mj-raw beside it.
    head: list[Element] = []
    bodies: list[Element] = []
    prologue = ""
    for child in root.children:
        if child.tag == "mj-head":
            head += (each for each in child.children if each.tag != "mj-attributes")
        elif child.tag == "mj-raw":
            if child.attributes.get("position") == "file-start":
                prologue += f"{child.content}\n"
        elif child.tag == "mj-body" and bodies:
            if bodies[0].tag != "mj-body":
                raise bodies[0].misplaced()
            raise child.error(
                English("there is a second <mj-body>"), English("Keep one, and move its sections.")
            )
        else:
            bodies.append(child)
    head = [_font_link(each) if each.tag == "mj-font" else each for each in head]
    children = [Element("mj-head", root.path, root.line, children=head), *bodies]
    attributes = root.attributes | {"lang": lang, "dir": direction}

    writer = _Writer(cascade, direction)
    writer.write(Element("mjml", root.path, root.line, attributes, children))
    xml = "".join([text for text, _ in writer.pieces])
    try:
        html = mrml.to_html(xml, render_options=_OPTIONS).content
    except OSError as error:
        raise _refusal(str(error), writer.pieces) from None
    html = _with_navbar_items_apart(writer.amendments.applied_to(html, root))
    for character, stand_in in _DISGUISE.items():
        html = html.replace(stand_in, chr(character))
    return prologue + html


class _Writer:
    """Writes the tree as XML that mrml reads rightly, each piece with the element it comes from."""

    def __init__(self, cascade: Cascade, direction: str) -> None:
        self._cascade = cascade
        self._defaults = _DEFAULTS | _RIGHT_TO_LEFT if direction == "rtl" else _DEFAULTS
        self._size = 0
        self.amendments = Amendments()
        self.pieces: list[tuple[str, Element]] = []

    def write(self, element: Element, parent: str = "") -> None:
        tag = "mj-raw" if element.tag == STRAY else element.tag
        children = [child for child in element.children if not is_inline_style(child)]
        given = self._attributes(element) if tag != "mj-raw" else {}
        # A misplaced element is not mended: mrml writes other HTML for it, and `check` reports it.
        is_in_place = tag in CHILDREN.get(parent, ())
        if is_in_place:
            given = self.amendments.for_mrml(element, given)
        if is_in_place and tag == "mj-accordion-element" and any(c.tag in _RAW for c in children):
            given = self.amendments.raw_in_panel(given, _raw_around_title_and_text(children))
            children = [child for child in children if child.tag not in _RAW]
        if tag == "mj-carousel" and len(children) > MAX_CAROUSEL_IMAGES:
            message = English("the carousel has over %(limit)s images", limit=MAX_CAROUSEL_IMAGES)
            raise element.error(message, English("Show fewer: its CSS grows with their square."))

        start = tag + "".join([f' {name}="{value}"' for name, value in given.items()])
        self._size += len(start)  # a long default is written again on each element
        if self._size > MAX_CHARACTERS:
            raise too_large(element.path, element.line)
        if not element.content and not children:
            self.pieces.append((f"<{start} />", element))
            return
        self.pieces.append((f"<{start}>{_content(element)}", element))
        for child in children:
            if child.tag in _RAW and tag in ("mj-social", "mj-navbar", "mj-accordion"):
                comment = self.amendments.raw_child(_content(child), element, given)
                self.pieces.append((comment, child))
            else:
                self.write(child, tag)
        self.pieces.append((f"</{tag}>", element))

    def _attributes(self, element: Element) -> dict[str, str]:
        resolved, given = self._cascade.body.get(element, element.attributes), {}
        for name, value in (self._defaults.get(element.tag, {}) | resolved).items():
            if name == "width" and value.isdecimal() and element.tag != "mj-table":
                given[name] = f"{value}px"
            elif _XML_NAME.fullmatch(name) and (value or name != "href"):
                given[name] = value.replace('"', "&quot;")
        return given


def _content(element: Element) -> str:
    return element.content.translate(_DISGUISE) if element.tag == STRAY else element.content


def _raw_around_title_and_text(children: list[Element]) -> list[str]:
    htmls, place = ["", "", ""], 0
    for child in children:
        if child.tag in _RAW:
            htmls[place] += _content(child)
        else:
            place = 1 if child.tag == "mj-accordion-title" else 2
    return htmls


def _font_link(font: Element) -> Element:
    """mrml links a font only if an MJML attribute names it, which misses HTML and CSS."""
    url = font.attributes.get("href", "")
    link = (
        f'<!--[if !mso]><!--><link href="{url}" rel="stylesheet" type="text/css">'
        f'<style type="text/css">@import url({url});</style><!--<![endif]-->'
    )
    return Element(STRAY, font.path, font.line, content=link if url else "")


def _with_navbar_items_apart(html: str) -> str:
    """mrml sets a navbar's links and icons end to end, so that their words would run together."""
    if "mj-inline-links" not in html:
        return html
    classes = ("mj-link", "mj-menu-icon-close")
    items = (tag for tag in start_tags(html) if (tag.get("class") or "").startswith(classes))
    return splice(html, ((tag.start, tag.start, "\n") for tag in items))


def _refusal(reason: str, pieces: list[tuple[str, Element]]) -> TemplateError:
    position = re.search(r"position (\d+)", reason)
    ends = list(accumulate(len(text.encode()) for text, _ in pieces))
    index = bisect_right(ends, int(position[1])) if position else 0
    element = pieces[min(index, len(pieces) - 1)][1]
    if element.tag == STRAY or reason.startswith("unexpected"):
        return element.misplaced()
    return element.error(f"<{element.tag}>: {reason.partition(' in ')[0]}")
