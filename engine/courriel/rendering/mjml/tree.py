"""Parsing a skeleton strictly, since mrml accepts unknown tags and knows no source lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.html import Attribute, Token, TokenKind, scan, tag_at
from courriel.rendering.mjml.lifting import CONTENT, MJML_TAG, VALUE
from courriel.rendering.mjml.marks import ORIGIN, read_mark
from courriel.rendering.mjml.vocabulary import (
    ATTRIBUTES,
    CONTENT_TAGS,
    UNSUPPORTED,
    VOID_TAGS,
    where_it_goes,
)

MAX_DEPTH = 60
STRAY = "#stray"
"""The tag of text or HTML that stands between MJML elements."""

SLOT = re.compile("\U000f0000([cv])(\\d+)\U000f0001")
# Slots, skeleton.py and amendments.py give the first seven a meaning, and XML forbids the last two.
# They are replaced and not dropped, or the text around one could join into `javascript:`.
_RESERVED = re.compile("[\U000f0000-\U000f0006\ufffe\uffff]")


def slot(kind: str, index: int) -> str:
    """Where lifted text goes back. It is made of private-use characters, which XML allows."""
    return f"\U000f0000{'c' if kind == CONTENT else 'v'}{index}\U000f0001"


def slot_index(text: str) -> int:
    match = SLOT.fullmatch(text)
    assert match
    return int(match[2])


@dataclass(eq=False)
class Element:
    tag: str
    path: Path
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    content: str = ""

    def misplaced(self) -> TemplateError:
        """The error for an element that cannot stand where it does."""
        if self.tag == STRAY:
            hint = English("Put it in an mj-text or an mj-raw.")
            return self.error(English("text or HTML cannot go here"), hint)
        message = English("<%(tag)s> cannot go here", tag=self.tag)
        return self.error(message, where_it_goes(self.tag))

    def walk(self) -> Iterator["Element"]:
        """This element, then all that it holds, in order."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += element.children[::-1]

    def error(self, message: str, hint: str | None = None) -> TemplateError:
        return TemplateError(message, path=self.path, line=self.line, hint=hint)


def parse_skeleton(skeleton: str, path: Path, root: Path) -> Element:
    counters = {CONTENT: count(), VALUE: count()}
    skeleton = re.sub(
        f"[{CONTENT}{VALUE}]",
        lambda match: slot(match[0], next(counters[match[0]])),
        _RESERVED.sub("\N{REPLACEMENT CHARACTER}", skeleton),
    )
    document = Element("#document", path, 1)
    stack, line = [document], 1
    *pieces, rest = MJML_TAG.split(skeleton)  # the text before a tag, the tag, and so on
    for before, text in zip(pieces[::2], pieces[1::2], strict=True):
        _add_text(stack[-1], before, path, line)
        tag = _read_tag(text, root)
        path, line = tag.origin or (path, line + before.count("\n"))
        if not tag.is_end:
            _open(stack, Element(tag.name, path, line, tag.attributes.copy()), tag)
        elif stack[-1].tag == tag.name:
            stack.pop()
        else:
            raise _wrong_end_tag(stack, Element(tag.name, path, line))
        line += text.count("\n")
    if len(stack) > 1:
        raise _not_closed(stack[-1])
    _add_text(document, rest, path, line)
    mjml = _root(document)
    if "<mj-include" in skeleton:
        _unwrap_includes(mjml)
    return mjml


class _Tag(NamedTuple):
    name: str
    attributes: dict[str, str]
    origin: tuple[Path, int] | None
    is_end: bool
    is_self_closing: bool
    is_unfinished: bool


@lru_cache(maxsize=1024)  # loops and layouts repeat their tags
def _read_tag(text: str, root: Path) -> _Tag:
    token = tag_at(text)
    is_end = token.kind is TokenKind.END_TAG
    written = [] if is_end else token.attributes
    attributes: dict[str, str] = {}
    for attribute in written:
        attributes.setdefault(attribute.spelling, attribute.raw_value)
    origin = read_mark(attributes.pop(ORIGIN, ""), root)
    # With a quote or a `>` missing, a tag runs on into the next one.
    runs_on = "<" in text[1:] and any(map(_is_mangled, written))
    is_unfinished = token.kind is TokenKind.UNFINISHED or runs_on
    return _Tag(token.spelling, attributes, origin, is_end, token.is_self_closing, is_unfinished)


def _open(stack: list[Element], element: Element, tag: _Tag) -> None:
    if element.tag in UNSUPPORTED:
        raise element.error(*UNSUPPORTED[element.tag])
    if element.tag not in ATTRIBUTES:
        hint = did_you_mean(element.tag, ATTRIBUTES)
        raise element.error(English("<%(tag)s> is not an MJML element", tag=element.tag), hint)
    if tag.is_unfinished:
        raise element.error(
            English("<%(tag)s has no closing '>'", tag=element.tag), English("Is a quote missing?")
        )
    if element.tag == "mj-include" and "path" in element.attributes:
        hint = English("Write the tag in a template. Its path may hold values.")
        raise element.error(
            English("this <mj-include> comes from a value, so it is not followed"), hint
        )
    parent = stack[-1]
    if parent.tag in VOID_TAGS or (len(stack) > MAX_DEPTH and parent.tag == element.tag):
        raise _not_closed(parent)
    if len(stack) > MAX_DEPTH:
        raise element.error(English("MJML is nested over %(limit)s deep", limit=MAX_DEPTH))
    parent.children.append(element)
    if not tag.is_self_closing:
        stack.append(element)


def _is_mangled(attribute: Attribute) -> bool:
    unquoted = attribute.spelling + ("" if attribute.quote else attribute.raw_value)
    return any(character in unquoted for character in "\"'<")


def _wrong_end_tag(stack: list[Element], closing: Element) -> TemplateError:
    # An included file cannot close what the file around it has opened.
    own = list(takewhile(lambda element: element.tag != "mj-include", reversed(stack[1:])))
    if own and (closing.tag == "mj-include" or any(each.tag == closing.tag for each in own)):
        return _not_closed(stack[-1])
    hint = English("Did you mean </%(tag)s>?", tag=stack[-1].tag) if own else None
    return closing.error(English("</%(tag)s> closes nothing", tag=closing.tag), hint)


def _add_text(parent: Element, text: str, path: Path, line: int) -> None:
    if parent.tag in CONTENT_TAGS:
        parent.content = text.strip()
    elif text.strip():
        kept = (token.text for token in scan(text) if not _is_prologue(token))
        if stray := "".join(kept).strip():
            line += text.count("\n", 0, len(text) - len(text.lstrip()))
            parent.children.append(Element(STRAY, path, line, content=stray))


def _is_prologue(token: Token) -> bool:
    return token.text.lower().startswith(("<?xml", "<!doctype"))


def _root(document: Element) -> Element:
    roots = [child for child in document.children if child.tag == "mjml"]
    if not roots:
        raise document.error(
            English("there is no <mjml> element"),
            English("Start with <mjml><mj-body>, or extend a layout with {% extends %}."),
        )
    for child in document.children:
        if child is not roots[0]:
            what = English("this text") if child.tag == STRAY else f"<{child.tag}>"
            raise child.error(
                English("%(what)s stands outside <mjml>", what=what),
                English("Move it inside, or remove it."),
            )
    return roots[0]


def _unwrap_includes(mjml: Element) -> None:
    """Each `mj-include` holds its file, rendered. Put that where the reference compiler does."""
    includes = [element for element in mjml.walk() if element.tag == "mj-include"]
    styles = [each.children[0] for each in includes if _is_style_sheet(each)]
    _unwrap(mjml)
    mjml.children.append(Element("mj-head", mjml.path, mjml.line, children=styles))


def _is_style_sheet(include: Element) -> bool:
    return include.attributes.get("type") == "css" and bool(include.children)


def _unwrap(parent: Element) -> list[Element]:
    """Replace each include with its content. Returns the elements that must move to the head."""
    children: list[Element] = []
    outward: list[Element] = []
    for child in parent.children:
        for_head = _unwrap(child)
        if child.tag != "mj-include":
            children.append(child)
        elif not _is_style_sheet(child):
            is_whole = any(each.tag == "mjml" for each in child.children)
            for part in _root(child).children if is_whole else child.children:
                if part.tag == "mj-head":
                    for_head += part.children
                elif not is_whole:
                    children.append(part)
                elif part.tag == "mj-body":
                    children += part.children
                elif part.tag != "mj-raw":
                    raise part.misplaced()
        if parent.tag == "mj-head":
            children += for_head
        elif parent.tag == "mjml":
            children.append(Element("mj-head", child.path, child.line, children=for_head))
        else:
            outward += for_head
    parent.children = children
    return outward


def _not_closed(element: Element) -> TemplateError:
    hint = (
        English("End it with '/>'.")
        if element.tag in VOID_TAGS
        else English("Add </%(tag)s>.", tag=element.tag)
    )
    return element.error(English("<%(tag)s> is not closed", tag=element.tag), hint)
