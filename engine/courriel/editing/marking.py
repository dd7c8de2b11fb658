"""Wrapping a template's sentences in `_()`, so that the mail reads as it did."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from jinja2 import nodes

from courriel.editing.jinja import VALUE, JinjaPiece
from courriel.editing.sentences import INLINE, Passage, Prose
from courriel.html import splice
from courriel.i18n.markup import ENTITY
from courriel.rendering.syntax import PARSER, parse

# Stands for the percent sign of a placeholder until the text's own have been doubled.
_SLOT = "\0"
_SPACES = re.compile(r"[ \t\n]+")
_PLAIN_AMPERSAND = re.compile(r"&amp;(?!#?\w+;)")
_LOOSE_ENTITY = re.compile(rf"&#?\w*+(?!;){VALUE}?")
_MARKDOWN_NEEDS_MORE = re.compile(rf"\\|\](?!{INLINE})")  # an escape, or a link defined elsewhere
_EMPHASIS = re.compile(r"(?<![^\s*])\*++(?=\S)|(?<=[^\s*])\*+|~~|(?<!\w)_+|_+(?!\w)")


@dataclass(frozen=True)
class Marked:
    text: str
    count: int
    left: list[int]
    """The lines whose words could not be made a whole sentence, and were left as they are."""


def mark_text(text: str, path: Path, lines: Container[int] | None = None) -> Marked:
    """With `lines`, only the sentences that touch one of them.

    Raises TemplateError if the template does not parse.
    """
    parse(text.encode(), path)
    suffix = path.suffix.lower()
    if suffix in (".css", ".json", ".po"):
        return Marked(text, 0, [])
    marker = _Marker(Prose(text, suffix), suffix)
    line_ends = [match.start() for match in re.finditer("\n", text)]
    edits: list[tuple[int, int, str]] = []
    left = []
    for passage in marker.passages:
        first, last = (bisect_left(line_ends, at) + 1 for at in (passage.start, passage.end))
        is_wanted = lines is None or any(line in lines for line in range(first, last + 1))
        if not is_wanted or (edits and passage.start < edits[-1][1]):
            continue
        if wrapped := marker.wrapped(passage):
            edits.append((passage.start, passage.end, wrapped))
        else:
            left.append(first)
    return Marked(splice(text, edits), len(edits), list(dict.fromkeys(left)))


class _Marker:
    def __init__(self, prose: Prose, suffix: str) -> None:
        self.passages = prose.passages()
        self._prose, self._suffix = prose, suffix
        labels = (passage for passage in self.passages if passage.attribute)
        self._parts: list[JinjaPiece | Passage] = [*labels, *prose.pieces]
        self._parts.sort(key=lambda part: part.start)

    def wrapped(self, passage: Passage) -> str | None:
        if not (call := self._call(passage)):
            return None
        # The space that `{{-` removed before the passage must still go, and so for `-}}`.
        written = self._prose.text[passage.start : passage.end]
        opening = "{{-" if written.startswith("{{-") else "{{"
        closing = "-}}" if written.endswith("-}}") else "}}"
        quote = '"' if passage.attribute and not passage.attribute.quote else ""
        return f"{quote}{opening} {call} {closing}{quote}"

    def _call(self, passage: Passage) -> str | None:
        if not passage.is_whole or self._would_read_differently(passage):
            return None
        values: dict[str, str] = {}
        message, position, strips = "", passage.start, False
        for part in self._parts_of(passage):
            written = self._prose.text[part.start : part.end]
            if isinstance(part, JinjaPiece):
                code, name = _value(written)
            else:
                assert part.attribute
                code, name = self._call(part) if part.attribute.quote else None, part.attribute.name
            if code is None:
                return None
            between = self._prose.text[position : part.start]
            between = between.lstrip() if strips else between
            message += between.rstrip() if written.startswith("{{-") else between
            message += f"{_SLOT}({_placeholder(name, code, values)})s"
            position, strips = part.end, written.endswith("-}}")
        rest = self._prose.text[position : passage.end]
        message = self._tidied(message + (rest.lstrip() if strips else rest), passage)
        is_in_quotes = bool(passage.attribute and passage.attribute.quote != "'")
        arguments = [_literal(message, is_in_quotes), *(f"{k}={v}" for k, v in values.items())]
        return f"_({', '.join(arguments)})"

    def _would_read_differently(self, passage: Passage) -> bool:
        """A translated string has its ampersands escaped, and its Markdown is read by itself."""
        span = passage.start, passage.end
        if self._suffix == ".md":
            has_open_emphasis = len(_EMPHASIS.findall(self._prose.mask[slice(*span)])) % 2
            if has_open_emphasis or _MARKDOWN_NEEDS_MORE.search(self._prose.mask, *span):
                return True
        loose = (
            _LOOSE_ENTITY.findall(self._prose.visible(passage)) if self._suffix != ".txt" else []
        )
        return any(unescape(each) != each or each.endswith(VALUE) for each in loose)

    def _parts_of(self, passage: Passage) -> Iterator[JinjaPiece | Passage]:
        """Its values, and the labels of the tags in it."""
        position = passage.start
        first = bisect_left(self._parts, position, key=lambda part: part.start)
        for index in range(first, len(self._parts)):
            part = self._parts[index]
            if part.start >= passage.end:
                return
            if part is not passage and part.start >= position:
                yield part
                position = part.end

    def _tidied(self, message: str, passage: Passage) -> str:
        if not self._prose.keeps_spaces and not passage.attribute:
            message = _SPACES.sub(" ", message)
        # Without markup, the string is the same as in the text part, and is translated once.
        plain = _PLAIN_AMPERSAND.sub("&", message)
        if self._suffix in (".mjml", ".html") and "<" not in plain and not ENTITY.search(plain):
            message = plain
        if re.search(f"%[%({_SLOT}]", message):
            message = message.replace("%", "%%")
        return message.replace(_SLOT, "%")


def _value(written: str) -> tuple[str | None, str]:
    """The code of a `{{ value }}` and a name for it. The code is None if it chooses words."""
    code = re.sub(r"\A\{\{[-+]?|-?\}\}\Z", "", written).strip()
    output = PARSER.parse(written).body[0]
    assert isinstance(output, nodes.Output)
    node = output.nodes[0]
    if isinstance(node, nodes.CondExpr) and any(
        isinstance(each, nodes.Const) and re.search(r"[^\W\d]", str(each.value))
        for each in (node.expr1, node.expr2)
    ):
        return None, ""
    return f"({code})" if isinstance(node, nodes.Tuple) else code, _name(node)


def _name(node: nodes.Node | None) -> str:
    match node:
        case nodes.Call(node=nodes.Name(name="_" | "gettext" | "pgettext")):
            return "text"
        case nodes.Filter(name="length" | "count"):
            return "count"
        case nodes.Name(name=name) | nodes.Getattr(attr=name):
            return name
        case nodes.Getitem(arg=nodes.Const(value=str(name))) if name.isidentifier():
            return name
        case nodes.Call(node=nodes.Getattr(node=owner)):
            return _name(owner)
        case nodes.Node():
            return _name(next(node.iter_child_nodes(), None))
    return "value"


def _placeholder(name: str, code: str, values: dict[str, str]) -> str:
    """Add `code` to `values`, under a name that no other code has."""
    stem = candidate = name.replace("-", "_").strip("_") or "value"
    number = 1
    while values.setdefault(candidate, code) != code:
        number += 1
        candidate = f"{stem}_{number}"
    return candidate


def _literal(text: str, prefers_single: bool) -> str:
    quotes = "'\"" if prefers_single else "\"'"
    quote = next((each for each in quotes if each not in text), quotes[0])
    return quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote
