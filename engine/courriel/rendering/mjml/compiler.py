"""Filling a compiled skeleton with one render's text."""

import re
from html import unescape
from pathlib import Path
from typing import NamedTuple

from courriel.english import English
from courriel.rendering.limits import MAX_CHARACTERS, MAX_ELEMENTS, RunawayError, too_large
from courriel.rendering.mjml import lifting
from courriel.rendering.mjml.cascade import Cascade
from courriel.rendering.mjml.links import defuse_links, refuse_empty_links
from courriel.rendering.mjml.marks import without_origins
from courriel.rendering.mjml.skeleton import is_inline_style, skeleton_html
from courriel.rendering.mjml.tree import SLOT, Element, parse_skeleton, slot, slot_index
from courriel.rendering.sized_cache import SizedCache
from courriel.rendering.text import BLANKS

_ESCAPED_IN_CSS = re.compile("&(?:#39|#34|amp|gt);")

# After a short preheader, an inbox shows the body's first words. Blank characters keep them out.
_INBOX_LINE_CHARS = 100
_FILLER = "&#847;&zwnj;&nbsp;"
_FILLER_PLACE = "\x04"  # the filler goes in last, as it would slow the inliner by a third


class DocumentLanguage(NamedTuple):
    tag: str
    direction: str
    is_source: bool
    """Whether the mail is untranslated, in which case its own `lang` and `dir` are kept."""


class Skeleton:
    """Rendered MJML without its text and addresses. It is compiled once for many renders."""

    def __init__(self, text: str, root: Path, path: Path) -> None:
        self.root = parse_skeleton(text, path, root)
        self.cascade = Cascade(self.root)
        self.head = [
            element
            for element in self.root.walk()
            if element.tag in ("mj-preview", "mj-title", "mj-style") and element.content
        ]
        self._counts = text.count(lifting.CONTENT), text.count(lifting.VALUE)
        self._compiled: dict[str, tuple[list[str], list[int]]] = {}

    def fill(self, contents: list[str], values: list[str], language: DocumentLanguage) -> str:
        written = self.root.attributes if language.is_source else {}
        direction = written.get("dir", language.direction)
        if direction not in self._compiled:
            self._compiled[direction] = self._compile(direction)
        pieces, slots = self._compiled[direction]
        lifted = [*contents, *values, written.get("lang", language.tag).replace("_", "-")]
        parts = pieces.copy()
        parts[1::2] = filling = [lifted[index] for index in slots]
        if sum(map(len, filling)) > MAX_CHARACTERS:
            raise too_large(self.root.path, self.root.line)
        html = "".join(parts)
        # An MJML tag inside HTML content passes through, as it does in the reference compiler.
        return without_origins(html) if "<mj" in "".join(contents) else html

    def _compile(self, direction: str) -> tuple[list[str], list[int]]:
        """The HTML with a gap for each slot, and the index of the text that goes in each."""
        contents, values = self._counts
        # The language is one more value, so that all locales share one compiled skeleton.
        lang = slot(lifting.VALUE, values)
        parts = SLOT.split(skeleton_html(self.root, self.cascade, lang, direction))
        kinds, indexes = parts[1::3], map(int, parts[2::3])
        del parts[2::3]
        return parts, [
            index + (contents if kind == "v" else 0)
            for kind, index in zip(kinds, indexes, strict=True)
        ]


_cached_skeleton = SizedCache(Skeleton)


class Document(NamedTuple):
    """One render of an MJML body: its HTML, and the skeleton and lifted text that made it."""

    html: str
    preheader: str
    skeleton: Skeleton
    contents: list[str]
    values: list[str]

    def filled(self, text: str) -> str:
        """An element's content or attribute, as this render has it."""
        return _fill(text, self.contents, self.values)


def compile_mjml(mjml: str, root: Path, path: Path, language: DocumentLanguage) -> Document:
    mjml = lifting.without_comments(mjml)
    _refuse_too_many_elements(mjml, path)
    text, contents = lifting.lift_contents(defuse_links(refuse_empty_links(mjml, root)))
    text, values = lifting.lift_values(text)
    skeleton = _cached_skeleton(text, root, path)

    preheader, filler, inlined = "", "", []
    for element in skeleton.head:
        index = slot_index(element.content)
        if element.tag == "mj-preview":
            line = unescape(contents[index]).replace("\n", " ")
            preheader = line.rstrip(BLANKS)  # the author may have added filler too
            filler = _FILLER * (_INBOX_LINE_CHARS - len(line))
            contents[index] += _FILLER_PLACE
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
    html = html.replace(_FILLER_PLACE, filler, 1)  # mrml keeps only the last mj-preview
    return Document(html, preheader, skeleton, contents, values)


def _refuse_too_many_elements(mjml: str, path: Path) -> None:
    """mrml cannot be interrupted, so its time is limited by counting the elements first."""
    if len(mjml) > MAX_ELEMENTS and mjml.count("<mj-") > MAX_ELEMENTS:
        raise RunawayError(
            English("the mail has over %(limit)d MJML elements", limit=MAX_ELEMENTS),
            path=path,
            line=1,
            hint=English("Put a long list in one <mj-table>, not in a section for each line."),
        )


def _fill(text: str, contents: list[str], values: list[str]) -> str:
    return SLOT.sub(lambda match: (contents if match[1] == "c" else values)[int(match[2])], text)


def _inline(html: str, css: str, style: Element) -> str:
    # Imported here, so that other mails do not wait 10 ms for the CSS libraries.
    from courriel.rendering.inlining import inline_styles

    try:
        return inline_styles(html, css)
    except ValueError as error:
        raise style.error(English("this CSS cannot be inlined: %(reason)s", reason=error)) from None
