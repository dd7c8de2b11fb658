"""A template as its author wrote it, with a stand-in for each Jinja expression.

Checks made here see every branch, know exact lines, and never meet MJML's own scaffolding.
"""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from jinja2 import nodes

EXPRESSION = re.compile("\ue000(\\d+)\ue001")


@dataclass(frozen=True)
class Snippet:
    text: str
    line: int

    def line_of(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


@dataclass(frozen=True)
class Tag:
    name: str
    attributes: dict[str, Snippet]
    line: int


@dataclass
class Written:
    path: Path
    tree: nodes.Template
    expressions: list[nodes.Expr] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    texts: list[Snippet] = field(default_factory=list)
    """What a reader sees."""
    stylesheets: list[Snippet] = field(default_factory=list)


def read_written(tree: nodes.Template, path: Path, *, html: bool) -> Written:
    written = Written(path, tree)
    pieces, line = [], 1
    for output in tree.find_all(nodes.Output):
        pieces.append(" ")  # a Jinja tag stood here
        for node in output.nodes:
            if isinstance(node, nodes.TemplateData):
                text = node.data
            else:
                text = f"\ue000{len(written.expressions)}\ue001"
                written.expressions.append(node)
            skipped = max(0, (node.lineno or line) - line)
            pieces.append("\n" * skipped + text)
            line += skipped + text.count("\n")
    source = "".join(pieces)
    if path.suffix.lower() == ".css":
        written.stylesheets.append(Snippet(source, 1))
    elif html:
        reader = _MarkupReader(written)
        reader.feed(source)
        reader.close()
    else:
        written.texts.append(Snippet(source, 1))
    return written


class _MarkupReader(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "mj-style")  # type: ignore[misc]

    def __init__(self, written: Written) -> None:
        super().__init__()
        self._written = written
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        whole = Snippet(self.get_starttag_text() or "", self.getpos()[0])
        attributes = {}
        for name, value in attrs:
            place = re.search(rf"\s({re.escape(name)})\s*=", whole.text, re.IGNORECASE)
            spelling = place[1] if place and tag.startswith("mj") else name  # MJML minds the case
            attributes[spelling] = Snippet(value or "", whole.line_of(place.end() if place else 0))
        self._written.tags.append(Tag(tag, attributes, whole.line))
        self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        self._inside = ""

    def handle_data(self, data: str) -> None:
        snippet = Snippet(data, self.getpos()[0])
        if self._inside in ("style", "mj-style"):
            self._written.stylesheets.append(snippet)
        elif self._inside != "script" and not data.isspace():
            self._written.texts.append(snippet)
