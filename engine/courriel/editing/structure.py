"""Moving, duplicating, deleting and inserting elements, with the indentation around them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from textwrap import dedent

from courriel.editing.jinja import imports_in
from courriel.editing.tree import Node, NodeKind, Tree, tree_of
from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import splice
from courriel.rendering.mjml.vocabulary import CHILDREN, CONTENT_TAGS

_ONE_OF_A_KIND = ("mjml", "mj-head", "mj-body", "html", "head", "body")
_WRAPPERS = ("mj-section", "mj-column")


@dataclass(frozen=True)
class Edited:
    text: str
    start: int | None
    """Where the element now begins."""


def is_detachable(tree: Tree, node: Node) -> bool:
    """Whether it can be copied or removed. A layout needs each of its blocks, once."""
    inside = (piece for piece in tree.pieces if node.start <= piece.start < node.end)
    has_block = any(piece.keyword == "block" for piece in inside)
    return _is_movable(node) and not has_block


def neighbour(node: Node, step: int) -> Node | None:
    """The node that it would change places with, one step down (1) or up (-1)."""
    siblings = node.parent.children if node.parent and _is_movable(node) else [node]
    index = siblings.index(node) + step
    return siblings[index] if 0 <= index < len(siblings) and _is_movable(siblings[index]) else None


def next_column(tree: Tree, node: Node, step: int) -> Node | None:
    """The column that it would move into, if it is at the top or the bottom of its own."""
    column = node.parent
    if not column or column.tag != "mj-column" or not is_detachable(tree, node):
        return None
    other = neighbour(column, step) if node is column.children[0 if step < 0 else -1] else None
    return other if other and other.tag == "mj-column" else None


def source_of(tree: Tree, node: Node) -> str:
    return dedent(_indent_of(tree.text, node.start) + tree.source_of(node))


def move(tree: Tree, node: Node, step: int) -> Edited:
    other = neighbour(node, step)
    if column := next_column(tree, node, step):
        return _move_across(tree, node, column)
    if not other:
        raise TemplateError(English("it cannot move any further"), line=tree.line_at(node.start))
    own, others = (node.start, node.end), (other.start, other.end)
    if _has_own_lines(tree.text, *own) and _has_own_lines(tree.text, *others):
        own, others = _extent(tree, node), _extent(tree, other)
    start = others[0] if step < 0 else others[1] - (own[1] - own[0])
    return Edited(swapped(tree.text, own, others), start + node.start - own[0])


def swapped(text: str, one: tuple[int, int], other: tuple[int, int]) -> str:
    return splice(text, sorted([(*one, text[slice(*other)]), (*other, text[slice(*one)])]))


def duplicate(tree: Tree, node: Node) -> Edited:
    _require_detachable(tree, node)
    gap = _gap_after(tree, node)
    text = splice(tree.text, [(node.end, node.end, gap + tree.source_of(node))])
    return Edited(text, node.end + len(gap))


def delete(tree: Tree, node: Node) -> Edited:
    _require_detachable(tree, node)
    return Edited(without(tree.text, *_extent(tree, node)), None)


def without(text: str, start: int, end: int) -> str:
    """Remove this span, with its lines if they hold nothing else, and leave no extra blank line."""
    before, after = text[:start], text[end:]
    if not _has_own_lines(text, start, end):
        return before + after
    before, after = before.rstrip(" \t"), after.partition("\n")[2]
    if before.endswith("\n\n") and re.match(r"[ \t]*(\n|</|\{%-?\s*end|\Z)", after):
        return before[:-1] + after
    opens = re.search(r"(<[^/<>][^<>]*(?<!/)>|\{%-?\s*block\b[^%]*%\})\n\Z", before[-500:])
    return before + (after.removeprefix("\n") if opens else after)


def replace(tree: Tree, node: Node, source: str) -> Edited:
    _require_detachable(tree, node)
    fitted = _fitted(tree.text, source, _indent_of(tree.text, node.start))
    return Edited(splice(tree.text, [(node.start, node.end, fitted)]), node.start)


def insert(tree: Tree, beside: Node | None, source: str, tag: str = "") -> Edited:
    """Put `source` after a node, or as near as MJML lets it go. With no node, at the mail's end.

    `tag` is the element that it begins with, if it is an include or a call.
    """
    first = next((node for node in tree_of(source).nodes if node.kind is NodeKind.ELEMENT), None)
    tag = tag or (first.tag if first else "mj-text")
    holder, after = _place(tree, beside, tag)
    # A block's real parent is in the layout. If the block holds sections, that parent takes them.
    among_sections = after and after.tag in CHILDREN["mj-body"] - {"mj-raw"}
    for wrapper in reversed(_wrappers("mj-body" if among_sections else holder.tag, tag)):
        source = f"<{wrapper}>\n  {_fitted('', source, '  ')}\n</{wrapper}>"
    text = tree.text
    if after:
        gap = _gap_after(tree, after)
        fitted = _fitted(text, source, gap.rpartition("\n")[2])
        return Edited(splice(text, [(after.end, after.end, gap + fitted)]), after.end + len(gap))
    outer = _indent_of(text, holder.start)
    indent = outer + _indent_unit(text) * (holder.kind is NodeKind.ELEMENT)
    start, end = holder.content_start, holder.content_end
    if holder.content_start == holder.end:  # `<mj-column />`
        start, opening, closing = len(text[: end - 2].rstrip()), ">", f"</{holder.tag}>"
    else:
        start, opening, closing = max(start, len(text[:end].rstrip())), "", ""
    added = f"{opening}\n{indent}{_fitted(text, source, indent)}\n{outer}{closing}"
    return Edited(splice(text, [(start, end, added)]), start + len(f"{opening}\n{indent}"))


def with_header(edited: Edited, line: str) -> Edited:
    """Add an import after those that the template begins with, unless it has it already."""
    text = edited.text
    if not line or line in text:
        return edited
    tops = (n for n in tree_of(text).root.children if n.tag in ("extends", "import", "from"))
    end = max((node.end for node in tops if node.end <= (edited.start or 0)), default=0)
    text = splice(text, [(end, end, f"\n{line}" if end else f"{line}\n")])
    return Edited(text, (edited.start or 0) + len(line) + 1)


def without_idle_imports(before: Tree, text: str, others: Iterable[Tree]) -> str:
    """`text` without the imports that only `before` used.

    `others` are the mail's other templates, which can use what its body imports.
    """
    after = tree_of(text, before.suffix)
    needed = _names_in(after).union(
        *(_names_in(each).difference(*imports_in(each.text).values()) for each in others)
    )
    for line, names in imports_in(text).items():
        if names & _names_in(before) and not names & needed:
            text = without(text, text.index(line), text.index(line) + len(line))
    return text


def content_of(tree: Tree) -> Node | None:
    """The element or the block that holds a mail's own content."""
    blocks = [node for node in tree.nodes if node.kind is NodeKind.FIXED and node.tag == "block"]
    named = (node for node in blocks if block_name(tree, node) == "content")
    bodies = (node for node in tree.nodes if node.tag in ("mj-body", "body"))
    return next(named, None) or next(bodies, None) or next(reversed(blocks), None)


def block_name(tree: Tree, block: Node) -> str:
    return [*re.findall(r"\w+", tree.text[block.start : block.content_start]), ""][1]


def _names_in(tree: Tree) -> set[str]:
    code = (each for each in tree.pieces if each.keyword not in ("#", "import", "from"))
    return {name for each in code for name in re.findall(r"\w+", tree.text[each.start : each.end])}


def _move_across(tree: Tree, node: Node, column: Node) -> Edited:
    """Move it to the end of the column before its own, or to the start of the one after."""
    source, rest = source_of(tree, node), tree_of(without(tree.text, node.start, node.end))
    is_before = column.start < node.start
    start = column.start if is_before else column.start - len(tree.text) + len(rest.text)
    column = next(each for each in rest.nodes if each.start == start)
    if is_before or not column.children:
        return insert(rest, column, source, "mj-text")
    first = column.children[0]
    at, gap = _extent(rest, first)[0], _gap_after(rest, first)
    fitted = _fitted(rest.text, source, gap.rpartition("\n")[2])
    return Edited(splice(rest.text, [(at, at, fitted + gap)]), at)


def _place(tree: Tree, beside: Node | None, tag: str) -> tuple[Node, Node | None]:
    """What will hold the new element, and the child that it will follow."""
    holder = beside if beside and _takes(beside, tag) else None
    if beside and not holder:
        for node, parent in pairwise([beside, *beside.ancestors()]):
            around = next((n for n in node.ancestors() if n.kind is NodeKind.ELEMENT), None)
            if around and tag in CHILDREN.get(around.tag, ()):
                return around, node
            is_inside = around or (tag in CHILDREN["mj-body"] and parent.kind is NodeKind.CALL)
            # What follows a whole block, a macro or the document itself would not be shown.
            if not is_inside and _is_movable(node) and node.tag != "mj-column":
                return parent, node
    holder = holder or content_of(tree)
    if not holder:
        hint = English("Give it an <mj-body>, or a {% block content %}.")
        raise TemplateError(English("this template has no place for a block"), hint=hint)
    # Go down into the last section and its column, so that a text joins the texts there.
    while holder.children and tag not in CHILDREN.get(holder.tag, ()):
        last = holder.children[-1]
        if not _takes(last, tag) or sum(each.tag == "mj-column" for each in last.children) > 1:
            break
        holder = last
    return holder, holder.children[-1] if holder.children else None


def _takes(node: Node, tag: str) -> bool:
    """Whether the tag can go in it, be it inside a new section or column."""
    is_container = node.kind is NodeKind.ELEMENT and node.is_whole and node.tag not in CONTENT_TAGS
    return is_container and (tag in CHILDREN.get(node.tag, ()) or bool(_wrappers(node.tag, tag)))


def _wrappers(holder: str, tag: str) -> tuple[str, ...]:
    """The section or column, or both, that must go around `tag` for `holder` to take it."""
    for wrappers in ((), _WRAPPERS[:1], _WRAPPERS[1:], _WRAPPERS):
        pairs = zip((holder, *wrappers), (*wrappers, tag), strict=True)
        if all(child in CHILDREN.get(parent, ()) for parent, child in pairs):
            return wrappers
    return ()


def _is_movable(node: Node) -> bool:
    return node.is_whole and node.kind is not NodeKind.FIXED and node.tag not in _ONE_OF_A_KIND


def _require_detachable(tree: Tree, node: Node) -> None:
    if not is_detachable(tree, node):
        message = English("the rest of the template depends on this element")
        raise TemplateError(
            message, line=tree.line_at(node.start), hint=English("Change it in the code.")
        )


def _extent(tree: Tree, node: Node) -> tuple[int, int]:
    """The node's span, with the Jinja comments on the lines just above, which are about it."""
    start = node.start
    if not _has_own_lines(tree.text, start, node.end):
        return start, node.end
    for piece in reversed([each for each in tree.pieces if each.end <= node.start]):
        is_above = re.fullmatch(r"[ \t]*\n[ \t]*", tree.text[piece.end : start])
        is_comment = piece.keyword == "#" and _has_own_lines(tree.text, piece.start, piece.end)
        if not is_above or not is_comment:
            break
        start = piece.start
    return start, node.end


def _has_own_lines(text: str, start: int, end: int) -> bool:
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    return not before.strip() and not after.strip()


def _indent_of(text: str, offset: int) -> str:
    line = text[:offset].rpartition("\n")[2]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    first = re.search(r"^(\t| {2,4})[ \t]*[<{]", text, re.MULTILINE)
    return first[1] if first else "  "


def _gap_after(tree: Tree, node: Node) -> str:
    """The space to put before a new neighbour. It has a blank line if the siblings have them."""
    if not _has_own_lines(tree.text, node.start, node.end):
        return ""
    siblings = node.parent.children if node.parent else [node]
    index = siblings.index(node)
    pair = siblings[index : index + 2] if siblings[index + 1 :] else siblings[index - 1 :]
    is_spaced = len(pair) == 2 and re.search(r"\n[ \t]*\n", tree.text[pair[0].end : pair[1].start])
    return "\n" * (2 if is_spaced else 1) + _indent_of(tree.text, node.start)


def _fitted(text: str, source: str, indent: str) -> str:
    """`source`, indented as `text` is. Its first line gets no indent: the caller writes that."""
    source = dedent(source.replace("\r\n", "\n")).strip()
    theirs, ours = _indent_unit(source), _indent_unit(text)
    source = re.sub(
        rf"^(?:{theirs})+", lambda found: ours * found[0].count(theirs), source, flags=re.MULTILINE
    )
    return re.sub(r"\n(?!\n)", f"\n{indent}", source)
