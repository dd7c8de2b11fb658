"""Marking a template's elements, so that the HTML of a preview says where each one was written.

A spot names one node of one template, as `welcome/body.mjml:3`. An element's `data-spot` lists the
includes and macro calls that it came through, then its own spot. Only the studio's frames get these
marks: they are added to a copy of the source, on the lines that are there already.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from courriel.editing.jinja import STATEMENT, VALUE
from courriel.editing.tree import Node, NodeKind, Tree, tree_of
from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import TokenKind, scan, splice
from courriel.project.files import Files
from courriel.rendering.mjml.marks import SPOT
from courriel.utf8 import decode

_MARKED_SUFFIXES = (".mjml", ".html", ".md", ".jinja", ".jinja2", ".j2")
_OPEN, _CLOSE = "\U000f0010", "\U000f0011"
_MARK = re.compile(f" ?{_OPEN}([^{_CLOSE}]*){_CLOSE}(-[a-z]+)?")
_IN_CLASS = re.compile(f' class="([^"{_OPEN}]*?){_MARK.pattern}([^"]*)"')
_IN_ATTRIBUTE = re.compile(f' data-spot="{_OPEN}([^{_CLOSE}]*){_CLOSE}"')
_SPOT_ATTRIBUTES = re.compile(' data-(?:block data-)?spot="[^"]*"')
_MARKDOWN_BLOCKS = ("p", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6")


class Spot(NamedTuple):
    template: str
    node: int

    @classmethod
    def parse(cls, text: str) -> Self:
        template, _, node = text.rpartition(":")
        if not template or not node.isdecimal() or len(node) > 9:
            raise TemplateError(
                English("%(text)r names no element", text=text), hint=English("Select it again.")
            )
        return cls(unquote(template), int(node))

    def __str__(self) -> str:
        return f"{quote(self.template)}:{self.node}"


class MarkedFiles(Files):
    """Another view's files, with marks in the templates among them."""

    def __init__(self, files: Files, templates: Path) -> None:
        super().__init__()
        self._files, self._templates = files, templates

    def read(self, path: Path) -> bytes | None:
        data = self._files.read(path)
        if data and path.suffix.lower() in _MARKED_SUFFIXES:
            return _marked(data, path, self._templates)
        return data


def with_spot_attributes(html: str) -> str:
    """Turn a render's marks into `data-spot`. MJML and Markdown elements also get `data-block`."""
    html = _IN_CLASS.sub(_out_of_class, html)
    html = _IN_ATTRIBUTE.sub(lambda mark: f' data-spot="{mark[1].replace(",", " ")}"', html)
    if _OPEN in html:
        html = splice(html, sorted(_markdown_blocks(html).values()))
        html = _MARK.sub("", html).replace(f' {SPOT}=""', "")
    return html


def without_spot_attributes(html: str) -> str:
    return _SPOT_ATTRIBUTES.sub("", html)


@lru_cache(maxsize=256)
def _marked(data: bytes, path: Path, templates: Path) -> bytes:
    tree, template = tree_of(decode(data, path), path.suffix), path.relative_to(templates)
    extends = any(piece.keyword == "extends" for piece in tree.pieces)
    marks: list[tuple[int, str]] = []
    sealed_until = 0
    for node in tree.nodes:
        # A mark would change a string that is translated, or that a filter works on.
        if node.kind is NodeKind.CONTROL and node.tag in ("trans", "filter"):
            sealed_until = max(sealed_until, node.end)
        is_left_out = extends and node.parent is tree.root and tree.suffix != ".md"
        if node.start >= sealed_until and not is_left_out:
            marks += _marks(tree, node, Spot(template.as_posix(), node.index))
    marks.sort(key=lambda mark: mark[0])
    return splice(tree.text, ((at, at, text) for at, text in marks)).encode()


def _marks(tree: Tree, node: Node, spot: Spot) -> Iterator[tuple[int, str]]:
    mark, after_name = f"{_OPEN}{spot}{_CLOSE}", node.start + 1 + len(node.tag)
    is_name_computed = VALUE in node.tag or tree.masked.startswith(STATEMENT, after_name)
    if node.kind is NodeKind.CALL and node.is_whole:
        # The call's output is captured, so that the call's spot can be added to each mark in it.
        before = "-" * tree.text.startswith("-", node.start + 2)
        after = "-" * tree.text.startswith("-", node.end - 3)
        printed = f'_printed.replace("{_OPEN}", "{_OPEN}{spot},")'
        yield node.start, f"{{%{before} set _printed %}}"
        yield node.end, f"{{% endset %}}{{{{ {printed} {after}}}}}"
    elif node.kind is NodeKind.ELEMENT and not node.token:
        yield node.content_end, f" {mark}"
    elif node.kind is NodeKind.ELEMENT and not is_name_computed:
        attribute = SPOT if node.tag.startswith(("mj-", "mjml")) else "data-spot"
        yield after_name, f' {attribute}="{mark}"'


def _out_of_class(found: re.Match[str]) -> str:
    before, spots, suffix, after = found.groups()
    names = (before + _MARK.sub("", after)).strip()
    kept = f' class="{names}"' if names else ""
    # MJML derives classes such as `name-outlook` for tags that only serve the element.
    return kept if suffix else f'{kept} data-block data-spot="{spots.replace(",", " ")}"'


def _markdown_blocks(html: str) -> dict[int, tuple[int, int, str]]:
    """Markdown has no tags to mark, so a mark in its words goes to the block that holds them."""
    blocks, name_end = {}, 0
    for token in scan(html):
        if token.kind is TokenKind.START_TAG and token.name in _MARKDOWN_BLOCKS:
            name_end = token.start + 1 + len(token.name)
        elif token.kind is TokenKind.TEXT and name_end and (mark := _MARK.search(token.text)):
            blocks[name_end] = name_end, name_end, f' data-block data-spot="{mark[1]}"'
    return blocks
