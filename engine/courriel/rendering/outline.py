"""A template as its author wrote it, with a stand-in for each piece of Jinja.

Unlike a render, an outline holds every branch, has exact lines, and has none of the HTML that MJML
adds.
"""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import unquote

from jinja2 import nodes

from courriel.html import RAW_TEXT_TAGS, Token, TokenKind, scan
from courriel.rendering.mjml.vocabulary import CONTENT_TAGS
from courriel.rendering.syntax import all_nodes, parse

EXPRESSION = re.compile("\ue000(\\d+)\ue001")
"""Stands for a `{{ value }}`, and holds its index among the expressions."""
STATEMENT = "\f"
"""Stands for `{% tags %}`. It is white space to HTML and CSS, and is removed from sources."""

_LOCAL_SHEET = re.compile(r"[\w.%][\w.% /-]*\.css", re.IGNORECASE)
_RAW_TEXT_TAGS = RAW_TEXT_TAGS | {"mj-style"}
_INSERTIONS = (nodes.Block, nodes.Include)


def stand_in(index: int) -> str:
    """What `EXPRESSION` matches."""
    return f"\ue000{index}\ue001"


class Outline:
    def __init__(self, data: bytes, path: Path) -> None:
        self.tree, self.path = parse(data, path), path
        self.expressions: list[nodes.Expr] = []
        self.spans: list[tuple[nodes.Expr, int, int]] = []
        """Each text and each expression that the template prints, with its place in `source`."""
        self.insertions: list[tuple[int, nodes.Node]] = []
        """Each block and include, which may print another file's text, with its offset."""
        pieces, size, line = [], 0, 1
        for output in all_nodes(data, path):
            if type(output) is not nodes.Output:
                if type(output) in _INSERTIONS:
                    self.insertions.append((size, output))
                continue
            gap = STATEMENT
            for node in output.nodes:
                if isinstance(node, nodes.TemplateData):
                    text = node.data
                else:
                    text = stand_in(len(self.expressions))
                    self.expressions.append(node)
                if (skipped := (node.lineno or line) - line) > 0:
                    gap = STATEMENT + "\n" * skipped
                pieces += [gap, text]
                self.spans.append((node, size + len(gap), size + len(gap) + len(text)))
                size += len(gap) + len(text)
                line += gap.count("\n") + text.count("\n")
                gap = ""
        self.source = "".join(pieces)

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def scan(self, *, conditions: bool = False) -> Iterator[Token]:
        if self.path.suffix.lower() == ".css":
            return iter([Token(TokenKind.RAW_TEXT, self.source, 0, len(self.source), "style")])
        return scan(self.source, raw=_RAW_TEXT_TAGS, conditions=conditions)

    @cached_property
    def tokens(self) -> list[Token]:
        """As Outlook reads them, so with what its conditional comments hold."""
        return list(self.scan(conditions=True))

    def includes(self) -> Iterator[Token]:
        """The start and end tags of `mj-include`, but not inside content, where they are HTML."""
        if "<mj-include" not in self.source or self.path.suffix.lower() == ".txt":
            return
        holder = ""
        for tag in self.tokens:
            if tag.name == "mj-include" and not holder and tag.kind is not TokenKind.UNFINISHED:
                yield tag
            elif tag.kind is TokenKind.END_TAG and tag.name == holder:
                holder = ""
            elif tag.kind is TokenKind.START_TAG and not holder and not tag.is_self_closing:
                holder = tag.name if tag.name in CONTENT_TAGS else ""

    def linked_sheets(self) -> Iterator[Token]:
        """The `link` tags that name a style sheet by a path, which no mail client could load."""
        for tag in self.tokens if "stylesheet" in self.source.lower() else ():
            is_link = tag.kind is TokenKind.START_TAG and tag.name == "link"
            is_sheet = is_link and (tag.get("rel") or "").lower() == "stylesheet"
            if (
                is_sheet
                and _LOCAL_SHEET.fullmatch(tag.get("href") or "")
                and STATEMENT not in tag.text
            ):
                yield tag

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.source)]


@lru_cache(maxsize=256)
def outline(data: bytes, path: Path) -> Outline:
    return Outline(data, path)


def included_name(template: str, path: str) -> str:
    """An `mj-include` names its file from the folder of the template that holds it."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(template), unquote(path.strip())))
