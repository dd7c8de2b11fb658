"""A template as a tree of its elements and its Jinja, each with its exact place in the text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import accumulate, islice, takewhile

from courriel.editing.jinja import STATEMENT, VALUE, JinjaPiece, masked, pieces_of
from courriel.html import RAW_TEXT_TAGS, VOID_TAGS, Token, TokenKind, scan, splice
from courriel.rendering.syntax import GETTEXT_SIGNATURES

_CONTROLS = ("if", "for", "with", "filter", "autoescape", "trans", "raw")
_DEFINITIONS = ("block", "macro", "set")
_CALL = re.compile(r"(?:\{\{[-+]?|\{%[-+]?\s*call\b(?:\s*\([^()]*\))?)\s*([\w.]+)\(")
_NO_MACRO = frozenset([*GETTEXT_SIGNATURES, "asset", "caller", "super", "self", "loop"])
_SET_BLOCK = re.compile(r"\{%[-+]?\s*set\s+\w+\s*(?:\||[-+]?%\})")
_ASIDE = re.compile(r"\{%[-+]?\s*block\s+(?!content\b).*?(?:endblock[^}]*\}|\Z)", re.DOTALL)
_INCLUDED = re.compile(r"""["'/]([^"'/]+)["']""")
# An end tag looks no further up than this for its start tag, which keeps the parse linear.
_REACH = 100


class NodeKind(Enum):
    ELEMENT = "element"
    CALL = "call"
    """An include, or the call of a macro."""
    CONTROL = "control"
    """An `if`, a `for` or a similar statement, with all that it holds."""
    FIXED = "fixed"
    """What nothing may be moved past: a block, a macro, a `set`, an `else`, a stray end tag."""


@dataclass(eq=False)
class Node:
    kind: NodeKind
    tag: str
    """An element's name, a statement's keyword, or the name of what is called."""
    start: int
    content_start: int
    content_end: int
    end: int
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    index: int = -1
    """Its place in `Tree.nodes`. Rewording and changing attributes leave it the same."""
    token: Token | None = None
    """An element's start tag, in the masked text."""
    is_whole: bool = True
    """False when its start and its end are not in the same branch of the same file."""

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class Tree:
    def __init__(self, text: str, suffix: str) -> None:
        self.text = text
        self.suffix = suffix
        self.pieces = list(pieces_of(text))
        self.masked = masked(text, self.pieces)
        self.root = Node(NodeKind.FIXED, "", 0, 0, len(text), len(text))
        self.nodes: list[Node] = []
        """Every node but the root, in the order of the text."""
        self.tokens: list[Token] = []
        if suffix == ".md":
            self._read_markdown()
        else:
            self._read_markup()

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def source_of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def node_at(self, offset: int) -> Node | None:
        """The element or call that a cursor is in. In a line's margins, the one on that line."""
        line_start = self.text.rfind("\n", 0, offset) + 1
        line = self.text[line_start:].partition("\n")[0]
        first, last = len(line) - len(line.lstrip()), len(line.rstrip()) - 1
        offset = line_start + max(min(offset - line_start, last), first)
        return next(
            (n for n in self.around(offset) if n.kind in (NodeKind.ELEMENT, NodeKind.CALL)), None
        )

    def around(self, offset: int) -> list[Node]:
        """The nodes that hold this offset, from the innermost outward."""
        count = bisect_right(self.nodes, offset, key=lambda node: node.start)
        lineage = [self.nodes[count - 1], *self.nodes[count - 1].ancestors()][:-1] if count else []
        return [node for node in lineage if offset < node.end]

    def _read_markup(self) -> None:
        if self.suffix == ".txt":
            self.tokens = [Token(TokenKind.TEXT, self.masked, 0, len(self.text))]
        else:
            self.tokens = list(scan(self.masked, raw=RAW_TEXT_TAGS | {"mj-style"}))
        builder = _Builder(self)
        pieces = self.pieces[::-1]
        for token in self.tokens:
            if token.kind is TokenKind.START_TAG:
                builder.start_tag(token)
            elif token.kind is TokenKind.END_TAG:
                builder.end_tag(token)
            while pieces and pieces[-1].start < token.end:
                piece = pieces.pop()
                if token.kind is TokenKind.TEXT:
                    builder.jinja(piece)
        builder.abandon(1, len(self.text))

    def _read_markdown(self) -> None:
        """Each paragraph, heading, item, row and listing is a node.

        A node's content is only its last line, because that is where its mark can go.
        """
        from markdown_it import MarkdownIt  # only a Markdown body needs its 30 ms

        lines = self.text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        # What a block such as the preheader holds is shown elsewhere, as plain words.
        aside = (
            (m.start(), m.end(), re.sub(".", STATEMENT, m[0])) for m in _ASIDE.finditer(self.text)
        )
        body = splice(self.masked, aside)
        shown = [body[starts[n] : starts[n + 1] - 1] for n in range(len(lines))]
        prose = "\n".join(line.replace(STATEMENT, "").replace(VALUE, "x") for line in shown)
        for token in MarkdownIt("commonmark").enable("table").parse(prose):
            if not token.map or token.type not in ("inline", "fence", "code_block"):
                continue
            first, last = token.map[0], token.map[1] - 1 - (token.type == "fence")
            if (self.nodes and self.nodes[-1].start == starts[first]) or not token.content:
                continue
            words_end = starts[last] + len(shown[last].rstrip(f" \t|#{STATEMENT}"))
            end = starts[token.map[1]] - 1
            node = Node(
                NodeKind.ELEMENT, "p", starts[first], starts[last], words_end, end, self.root
            )
            node.index, node.is_whole = len(self.nodes), False
            self.nodes.append(node)


@lru_cache(maxsize=256)
def tree_of(text: str, suffix: str = ".mjml") -> Tree:
    """The tree is cached, and other callers get the same one, so do not change it."""
    return Tree(text, suffix.lower())


class _Builder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._open = [tree.root]
        self._ends: dict[Node, str] = {}
        """The keyword that ends each open Jinja block."""
        self._owed: dict[Node, list[str]] = {}
        """For each node, the tags that an `if` inside it has opened and not closed."""

    def start_tag(self, token: Token) -> None:
        if token.name == "mj-include":
            name = (token.get("path") or "").rpartition("/")[2].replace(VALUE, "")
            node = self._add(NodeKind.CALL, name, token.start, token.end)
        else:
            node = self._add(NodeKind.ELEMENT, token.name, token.start, token.end)
        node.token = token
        if not token.is_self_closing and token.name not in VOID_TAGS:
            self._open.append(node)

    def end_tag(self, token: Token) -> None:
        owed = self._owed.get(self._open[-1], [])
        if owed[-1:] == [token.name]:
            owed.pop()
        else:
            in_branch = takewhile(lambda node: node.token, islice(reversed(self._open), _REACH))
            for depth, node in enumerate(in_branch):
                if node.token and node.token.name == token.name:
                    self._close(len(self._open) - 1 - depth, token.start, token.end)
                    return
            self._open[-1].is_whole = False
        self._add(NodeKind.FIXED, f"/{token.name}", token.start, token.end)

    def jinja(self, piece: JinjaPiece) -> None:
        keyword, source = piece.keyword, self._tree.text[piece.start : piece.end]
        call = _CALL.match(source)
        if keyword == "{":
            is_macro = call and call[1].partition(".")[0] not in _NO_MACRO
            if call and is_macro and source.rstrip("}-+ \n").endswith(")"):
                self._add(NodeKind.CALL, call[1], piece.start, piece.end)
        elif keyword == "include":
            name = _INCLUDED.search(source)
            self._add(NodeKind.CALL, name[1] if name else keyword, piece.start, piece.end)
        elif keyword == "call":
            self._begin(NodeKind.CALL, call[1] if call else keyword, piece)
        elif keyword in _CONTROLS:
            self._begin(NodeKind.CONTROL, keyword, piece)
        elif keyword in _DEFINITIONS and (keyword != "set" or _SET_BLOCK.match(source)):
            self._begin(NodeKind.FIXED, keyword, piece)
        elif keyword != "#":
            self._branch_or_end(piece)

    def abandon(self, depth: int, position: int) -> None:
        """End the nodes from this depth on, which have no end of their own."""
        for node in self._open[depth:]:
            node.content_end = node.end = position
            node.is_whole = False
        del self._open[depth:]

    def _branch_or_end(self, piece: JinjaPiece) -> None:
        depths = islice(range(len(self._open) - 1, 0, -1), _REACH)
        depth = next((n for n in depths if self._open[n] in self._ends), 0)
        block, left_open = self._open[depth], [node.tag for node in self._open[depth + 1 :]]
        is_end = self._ends.get(block) == piece.keyword
        if depth and (is_end or piece.keyword in ("elif", "else")):
            block.is_whole &= not left_open
            self.abandon(depth + 1, piece.start)
        if is_end:
            self._close(depth, piece.start, piece.end)
            self._owed.setdefault(self._open[-1], []).extend(left_open)
        else:
            self._add(NodeKind.FIXED, piece.keyword, piece.start, piece.end)

    def _begin(self, kind: NodeKind, tag: str, piece: JinjaPiece) -> None:
        node = self._add(kind, tag, piece.start, piece.end)
        self._ends[node] = f"end{piece.keyword}"
        self._open.append(node)

    def _add(self, kind: NodeKind, tag: str, start: int, end: int) -> Node:
        parent, nodes = self._open[-1], self._tree.nodes
        node = Node(kind, tag, start, end, end, end, parent, index=len(nodes))
        parent.children.append(node)
        nodes.append(node)
        return node

    def _close(self, depth: int, start: int, end: int) -> None:
        self.abandon(depth + 1, start)
        node = self._open.pop()
        node.content_end, node.end = start, end
