"""Deriving a mail's text part from its HTML.

Mails are laid out with tables, so a row counts as data only where it sets short texts side by side.
Lines are not wrapped: clients do that, and an address must stay whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape
from itertools import chain, groupby, pairwise, repeat, zip_longest
from operator import add
from unicodedata import combining, east_asian_width

from courriel.html import VOID_TAGS, TokenKind, scan, tag_at

BLANKS = " \t\n\xa0\xad\u034f\u2007\u200a\u200b\u200c\u200d\ufeff"
"""White space, and the invisible characters that mails use as filler."""

_MAX_DEPTH = 100  # deeper tags are skipped, and their text is kept
_MAX_TABLE_WIDTH = 72
_MAX_SPAN = 20
_GAP = "   "

_LINE, _PARAGRAPH = 1, 2
_BREAKS = {
    **dict.fromkeys(("div", "center", "dt", "dd", "figcaption", "address", "summary"), _LINE),
    **dict.fromkeys(("li", "tr", "td", "th", "caption"), _LINE),
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "dl", "figure"), _PARAGRAPH),
    **dict.fromkeys(("section", "article", "header", "footer", "main", "aside", "nav"), _PARAGRAPH),
}
# HTML lets these go without an end tag. Each closes the open ones that are listed for it.
_CLOSES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*_BREAKS, "table", "ul", "ol", "blockquote", "pre", "hr"), ("p",)),
    "a": ("a",),
    "li": ("li", "p"),
    "td": ("td", "th", "p"),
    "th": ("td", "th", "p"),
    "tr": ("tr", "td", "th", "p"),
}
_HIDDEN = re.compile(r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?![.\d]))")
_COLLAPSED = re.compile(r"(?:^|;)max-height:0(?![.\d])")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Tag:
    """What a start tag means for the text."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    is_hidden: bool = False
    breaks: int = 0
    keeps_lines: bool = False
    is_right_aligned: bool = False


@dataclass(slots=True)
class _Node:
    tag: _Tag
    children: list["_Node | str"] = field(default_factory=list)


def html_to_text(html: str) -> str:
    """What a reader sees, with each link's address. The preheader is hidden, so it is left out."""
    return _text_of(_tree(html))


def preheader_of(html: str) -> str:
    """The hidden text that comes before all that is shown."""
    hidden, depth, words = "", 0, ""
    for token in scan(html):
        if token.kind is TokenKind.TEXT:
            text = unescape(token.text)
            if not depth and text.strip(BLANKS):
                break
            words += text
        elif token.kind is TokenKind.END_TAG and depth and token.name == hidden:
            depth -= 1
            if not depth and words.strip(BLANKS):
                break
        elif token.kind is TokenKind.START_TAG and token.name not in VOID_TAGS:
            if not depth and _read_tag(token.text).is_hidden:
                hidden, depth = token.name, 1
            elif depth and token.name == hidden:
                depth += 1
    return _SPACES.sub(" ", words).strip(BLANKS)


def _tree(html: str) -> _Node:
    stack = [_Node(_Tag(""))]
    names = [""]
    for token in scan(html):
        kind, name = token.kind, token.name
        if kind is TokenKind.TEXT:
            stack[-1].children.append(unescape(token.text))
        elif kind is TokenKind.START_TAG:
            while names[-1] in _CLOSES.get(name, ()):
                del stack[-1], names[-1]
            node = _Node(_read_tag(token.text))
            stack[-1].children.append(node)
            if name not in VOID_TAGS and not token.is_self_closing and len(stack) < _MAX_DEPTH:
                stack.append(node)
                names.append(name)
        elif kind is TokenKind.END_TAG and name in names:
            while names.pop() != name:
                pass
            del stack[len(names) :]
    return stack[0]


@lru_cache(maxsize=4096)  # layouts and loops repeat their tags
def _read_tag(text: str) -> _Tag:
    token = tag_at(text)
    attributes = {each.name: each.value for each in reversed(token.attributes)}
    style = _SPACES.sub("", attributes.get("style", "").lower())
    is_collapsed = bool(_COLLAPSED.search(style)) and "overflow:hidden" in style
    return _Tag(
        token.name,
        attributes,
        is_hidden="hidden" in attributes or is_collapsed or bool(_HIDDEN.search(style)),
        breaks=_BREAKS.get(token.name, _LINE if "display:block" in style else 0),
        keeps_lines="white-space:pre" in style,
        is_right_aligned=attributes.get("align") == "right" or "text-align:right" in style,
    )


class _Writer:
    """Gathers words and blocks. A space or a break is only written once more text follows it."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._breaks = 0
        self._has_space = False

    def result(self) -> str:
        return "".join(self._pieces)

    def part(self, breaks: int) -> None:
        """Ask for at least this many line ends before the next text."""
        self._breaks = max(self._breaks, breaks)

    def put(self, text: str) -> None:
        if text:
            if self._pieces:
                self._pieces.append("\n" * self._breaks or " " * self._has_space)
            self._pieces.append(text)
            self._breaks, self._has_space = 0, False

    def block(self, text: str, breaks: int = _PARAGRAPH) -> None:
        self.part(breaks)
        self.put(text)
        self.part(breaks)

    def words(self, text: str) -> None:
        if not text.strip(BLANKS):
            self._has_space |= bool(text)
            return
        text = _SPACES.sub(" ", text)
        self._has_space |= text[0] == " "
        self.put(text.strip(" "))
        self._has_space = text[-1] == " "

    def children(self, node: _Node) -> None:
        for child in node.children:
            if not isinstance(child, str):
                if not child.tag.is_hidden:
                    self._element(child, node)
            elif node.tag.keeps_lines:
                self._lines(child)
            else:
                self.words(child)

    def _lines(self, text: str) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self._line_break()
            self.words(line)

    def _line_break(self) -> None:
        self._breaks = min(self._breaks + 1, _PARAGRAPH)

    def _element(self, node: _Node, parent: _Node) -> None:
        tag = node.tag
        match tag.name:
            case "br":
                self._line_break()
            case "hr":
                self.block("---")
            case "img":
                self.words(f" {tag.attributes.get('alt', '')} ")
            case "a":
                self._link(node, parent)
            case "table":
                self.block("\n\n".join(_table(node)))
            case "ul" | "ol":
                self.block(_list(node), _LINE if parent.tag.name == "li" else _PARAGRAPH)
            case "blockquote":
                lines = _text_of(node).splitlines()
                self.block("\n".join(f"> {line}".rstrip() for line in lines))
            case "s" | "del" | "strike":  # or an old price would read as the price
                self.put(f"~{text}~" if (text := _text_of(node)) else "")
            case "pre":
                self.block("".join(_as_typed(node)).strip("\n").rstrip())
            case _:
                self.part(tag.breaks)
                self.children(node)
                self.part(tag.breaks)

    def _link(self, node: _Node, parent: _Node) -> None:
        address = _SPACES.sub("%20", node.tag.attributes.get("href", "").strip())
        label = _text_of(node)
        if not _bare(address) or address.startswith("#"):
            self.children(node)
        elif not label or _bare(label) == _bare(address):
            self._inline(node, address if address.lower().startswith("http") else _bare(address))
        elif _stands_alone(node, parent):
            self.put(f"{label}\n{address.removeprefix('mailto:')}")
        else:
            self._inline(node, f"{label} ({address.removeprefix('mailto:')})")

    def _inline(self, node: _Node, text: str) -> None:
        """Put `text` for the node, with the spaces that it holds at its two ends."""
        first, last = (node.children or [""])[0], (node.children or [""])[-1]
        self._has_space |= not isinstance(first, str) or first[:1].isspace()
        self.put(text)
        self._has_space = isinstance(last, str) and last[-1:].isspace()


def _text_of(node: _Node) -> str:
    writer = _Writer()
    writer.children(node)
    return writer.result()


def _as_typed(node: _Node) -> Iterator[str]:
    for child in node.children:
        if isinstance(child, str):
            yield child
        elif not child.tag.is_hidden:
            yield from "\n" if child.tag.name == "br" else _as_typed(child)


def _bare(address: str) -> str:
    return _SCHEME.sub("", address).rstrip("/")


def _stands_alone(link: _Node, parent: _Node) -> bool:
    """Whether the link is all that its block holds, as with a button."""
    if not parent.tag.breaks or parent.tag.name == "li" or len(parent.children) > 3:
        return False
    return all(
        each is link or (isinstance(each, str) and not each.strip()) for each in parent.children
    )


def _number(node: _Node, attribute: str) -> int:
    value = node.tag.attributes.get(attribute, "")
    return int(value) if value.isdecimal() and len(value) < 10 else 1


def _list(node: _Node) -> str:
    items = []
    for number, text in enumerate(filter(None, _item_texts(node)), _number(node, "start")):
        marker = f"{number}. " if node.tag.name == "ol" else "- "
        items.append(marker + re.sub("\n(?=.)", "\n" + " " * len(marker), text))
    return "\n".join(items)


def _item_texts(node: _Node) -> Iterator[str]:
    for child in node.children:
        is_item = isinstance(child, _Node) and child.tag.name == "li" and not child.tag.is_hidden
        yield _text_of(child if isinstance(child, _Node) and is_item else _Node(_Tag(""), [child]))


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    tag: _Tag = _Tag("td")


_Row = list[_Cell]


def _table(table: _Node) -> Iterator[str]:
    """The table as paragraphs. Data rows that follow each other make one paragraph."""
    rows = [row for row in _rows(table) if any(cell.text for cell in row)]
    for is_data, run in groupby(rows, _is_data):
        if is_data:
            yield _grid(list(run))
        else:
            yield from (cell.text for row in run for cell in row if cell.text)


def _rows(node: _Node) -> Iterator[_Row]:
    for child in node.children:
        if isinstance(child, str) and child.isspace():
            continue
        name = "" if isinstance(child, str) or child.tag.is_hidden else child.tag.name
        if isinstance(child, _Node) and name in ("thead", "tbody", "tfoot"):
            yield from _rows(child)
        elif isinstance(child, _Node) and name == "tr":
            yield [cell for each in child.children for cell in _cells(each)]
        else:  # a caption, or what a browser would move out of the table
            yield _cells(child)


def _cells(child: _Node | str) -> _Row:
    """A cell, with an empty one for each further column that it spans."""
    if isinstance(child, str) or child.tag.name not in ("td", "th"):
        text = _text_of(_Node(_Tag(""), [child]))
        return [_Cell(text)] if text else []
    if child.tag.is_hidden:
        return []
    cell = _Cell(_text_of(child), child.tag)
    spanned = [_Cell("")] * (min(_number(child, "colspan"), _MAX_SPAN) - 1)
    return [*spanned, cell] if child.tag.is_right_aligned else [cell, *spanned]


def _is_data(row: _Row) -> bool:
    texts = [cell.text for cell in row if cell.text]
    return len(texts) > 1 and not any("\n\n" in text for text in texts)


def _grid(rows: list[_Row]) -> str:
    """Aligned columns, or one cell under the other where a line would not hold them."""
    if max(map(len, rows)) > _MAX_TABLE_WIDTH:
        return _stacked(rows)
    columns = zip_longest(*rows, fillvalue=_Cell(""))
    widths = [
        max(_width(line) for c in column for line in c.text.split("\n")) for column in columns
    ]
    if sum(width + len(_GAP) for width in widths if width) - len(_GAP) > _MAX_TABLE_WIDTH:
        return _stacked(rows)
    return _joined(["\n".join(_aligned(row, widths)) for row in rows])


def _joined(records: list[str]) -> str:
    """A blank line sets off each row that takes several lines."""
    gaps = ("\n\n" if "\n" in one + other else "\n" for one, other in pairwise(records))
    return "".join(map(add, records, [*gaps, ""]))


def _aligned(row: _Row, widths: list[int]) -> Iterator[str]:
    for texts in zip_longest(*(cell.text.split("\n") for cell in row), fillvalue=""):
        padded = []
        for cell, text, width in zip(row, texts, widths, strict=False):
            padding = " " * (width - _width(text))
            if width:
                padded.append(padding + text if cell.tag.is_right_aligned else text + padding)
        yield _GAP.join(padded).rstrip()


def _stacked(rows: list[_Row]) -> str:
    labels: list[str] = []
    if len(rows) > 1 and all(cell.tag.name == "th" for cell in rows[0] if cell.text):
        labels, rows = [cell.text for cell in rows[0]], rows[1:]
    records = []
    for row in rows:
        texts = [cell.text for cell in row if cell.text]
        if labels:
            named = zip(row, chain(labels, repeat("")), strict=False)
            texts = [f"{name}: {c.text}" if name else c.text for c, name in named if c.text]
        # A label and its amount, or a bullet and its text, stay on one line.
        is_pair = not labels and len(texts) == 2 and "\n" not in texts[0]
        records.append((_GAP if is_pair else "\n").join(texts))
    return _joined(records)


def _width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in line)
