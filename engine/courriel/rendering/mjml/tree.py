"""Parsing a skeleton strictly, since mrml accepts unknown tags and knows no source lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from courriel.errors import TemplateError, did_you_mean
from courriel.rendering.mjml.lifting import CONTENT, INSIDE_TAG, VALUE
from courriel.rendering.mjml.origins import ORIGIN_ATTRIBUTE, read_origin
from courriel.rendering.mjml.vocabulary import ATTRIBUTES, CONTENT_TAGS, UNSUPPORTED, VOID_TAGS

MAX_DEPTH = 30
STRAY = "#stray"
"""The tag of text or HTML that stands between MJML elements."""

_TAG = re.compile(rf"<(/?)(mjml|mj-[\w-]*)(?:({INSIDE_TAG})(/?)>)?", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s*([^\s="']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?""")
_PROLOGUE = re.compile(r"<\?xml[^>]*>|<!doctype[^>]*>", re.IGNORECASE)


def slot(kind: str, index: int) -> str:
    """Where lifted text goes back. It is made of private-use characters, which XML allows."""
    return f"\U000f0000{'c' if kind == CONTENT else 'v'}{index}\U000f0001"


def slot_index(text: str) -> int:
    match = SLOT.fullmatch(text)
    assert match
    return int(match[2])


SLOT = re.compile("\U000f0000([cv])(\\d+)\U000f0001")


@dataclass
class Element:
    tag: str
    path: Path
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    content: str = ""

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def error(self, message: str, hint: str | None = None) -> TemplateError:
        return TemplateError(message, path=self.path, line=self.line, hint=hint)


def parse_skeleton(skeleton: str, path: Path, root: Path) -> Element:
    counters = {CONTENT: count(), VALUE: count()}
    skeleton = re.sub(
        f"[{CONTENT}{VALUE}]",
        lambda match: slot(match[0], next(counters[match[0]])),
        skeleton.replace("\U000f0000", ""),
    )
    document = last = Element("#document", path, 1)
    stack, position, line = [document], 0, 1
    for match in _TAG.finditer(skeleton):
        between = skeleton[position : match.start()]
        _add_text(stack[-1], between, last.path, line)
        line += between.count("\n")
        position = match.end()
        if match[1]:
            _close(stack, Element(match[2], last.path, line))
        else:
            last = _open(stack, match, last.path, line, root)
            line = last.line
        line += match[0].count("\n")
    if len(stack) > 1:
        raise _not_closed(stack[-1])
    _add_text(document, skeleton[position:], last.path, line)
    return _root(document)


def _open(stack: list[Element], tag: re.Match[str], path: Path, line: int, root: Path) -> Element:
    element = Element(tag[2], path, line)
    inside = tag[3] if tag[3] is not None else tag.string[tag.end() :].partition("\n")[0]
    for attribute in _ATTRIBUTE.finditer(inside):
        name, value = attribute[1], attribute[2] or attribute[3] or attribute[4] or ""
        if name == ORIGIN_ATTRIBUTE:
            template, element.line = read_origin(value)
            element.path = root / template
        else:
            element.attributes.setdefault(name, value)

    if element.tag in UNSUPPORTED:
        raise element.error(*UNSUPPORTED[element.tag])
    if element.tag not in ATTRIBUTES:
        hint = did_you_mean(element.tag, ATTRIBUTES)
        raise element.error(f"<{element.tag}> is not an MJML element", hint)
    if tag[3] is None:
        raise element.error(f"<{element.tag} has no closing '>'", "Is a quote missing?")
    parent = stack[-1]
    if parent.tag in CONTENT_TAGS | VOID_TAGS or parent.tag == element.tag:
        raise _not_closed(parent)
    if len(stack) > MAX_DEPTH:
        raise element.error(f"MJML is nested over {MAX_DEPTH} deep")
    parent.children.append(element)
    if not tag[4]:
        stack.append(element)
    return element


def _close(stack: list[Element], closing: Element) -> None:
    if all(element.tag != closing.tag for element in stack):
        hint = f"Did you mean </{stack[-1].tag}>?" if len(stack) > 1 else None
        raise closing.error(f"</{closing.tag}> closes nothing", hint)
    if stack[-1].tag != closing.tag:
        raise _not_closed(stack[-1])
    stack.pop()


def _add_text(parent: Element, text: str, path: Path, line: int) -> None:
    if parent.tag in CONTENT_TAGS:
        parent.content = text.strip()
    elif stray := _PROLOGUE.sub("", text).strip():
        line += text.count("\n", 0, len(text) - len(text.lstrip()))
        parent.children.append(Element(STRAY, path, line, content=stray))


def _root(document: Element) -> Element:
    roots = [child for child in document.children if child.tag == "mjml"]
    if not roots:
        raise document.error(
            "there is no <mjml> element",
            "Start with <mjml><mj-body>, or extend a layout with {% extends %}.",
        )
    for child in document.children:
        if child is not roots[0]:
            what = "this text" if child.tag == STRAY else f"<{child.tag}>"
            raise child.error(f"{what} stands outside <mjml>", "Move it inside, or remove it.")
    return roots[0]


def _not_closed(element: Element) -> TemplateError:
    hint = "End it with '/>'." if element.tag in VOID_TAGS else f"Add </{element.tag}>."
    return element.error(f"<{element.tag}> is not closed", hint)
