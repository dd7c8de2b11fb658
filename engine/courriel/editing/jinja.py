"""Where a template's Jinja tags are. Jinja's own parser keeps lines, but no columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from courriel.html import splice

VALUE = "\ue000"
"""In a masked template, each character of a `{{ value }}`."""
STATEMENT = "\f"
"""In a masked template, each character of a `{% tag %}` or a comment. HTML reads it as a space."""

STRING = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
VARIABLE = re.compile(r"\{\{\s*([^\W\d]\w*(?:\.\w+)*)\s*\}\}")
"""A value that is printed as it is, such as `{{ order.number }}`."""
ASSET = re.compile(rf"\{{\{{\s*asset\(\s*({STRING})\s*\)\s*\}}\}}")
"""An image of `_assets/`, such as `{{ asset("logo.png") }}`."""

_OPENING = re.compile(r"\{[{%#]")
_INSIDE = re.compile(rf"{STRING}|%\}}|[{{}}]", re.DOTALL)
_KEYWORD = re.compile(r"\{%[-+]?\s*(\w+)")
_END_OF_RAW = re.compile(r"\{%[-+]?\s*endraw\b")
_IMPORT = re.compile(r"\{%[-+]?\s*(?:import\b[^%]*?\bas|from\b[^%]*?\bimport)\b([^%]*)%\}")


@dataclass(frozen=True, slots=True)
class JinjaPiece:
    start: int
    end: int
    keyword: str
    """A statement's first word; `{` for a value, and `#` for a comment."""


def pieces_of(text: str) -> Iterator[JinjaPiece]:
    """A piece that is never closed runs to the end of the text."""
    position = 0
    while opening := _OPENING.search(text, position):
        start = opening.start()
        if opening[0] == "{#":
            closing = text.find("#}", opening.end())
            position = closing + 2 if closing >= 0 else len(text)
        else:
            position = _end(text, opening.end(), "}}" if opening[0] == "{{" else "%}")
        statement = _KEYWORD.match(text, start)
        piece = JinjaPiece(start, position, statement[1] if statement else opening[0][1])
        yield piece
        if piece.keyword == "raw":
            end_of_raw = _END_OF_RAW.search(text, position)
            position = end_of_raw.start() if end_of_raw else len(text)


def masked(text: str, pieces: list[JinjaPiece] | None = None) -> str:
    """The text at the same length, with no Jinja for an HTML scanner to trip on.

    A caller that has the text's `pieces` already can pass them.
    """
    found = pieces or pieces_of(text)
    fills = ((piece, VALUE if piece.keyword == "{" else STATEMENT) for piece in found)
    return splice(text, ((p.start, p.end, fill * (p.end - p.start)) for p, fill in fills))


def _end(text: str, position: int, closing: str) -> int:
    depth = 0
    for token in _INSIDE.finditer(text, position):
        if not depth and text.startswith(closing, token.start()):
            return token.start() + 2
        depth = max(0, depth + {"{": 1, "}": -1, "%}": -1}.get(token[0], 0))
    return len(text)


def imports_in(text: str) -> dict[str, frozenset[str]]:
    """Each import statement, with the names that it brings."""
    clauses = ((found[0], found[1].split(",")) for found in _IMPORT.finditer(text))
    return {
        statement: frozenset(
            name for part in parts for name in re.findall(r"\w+", part.rpartition(" as ")[2])[:1]
        )
        for statement, parts in clauses
    }
