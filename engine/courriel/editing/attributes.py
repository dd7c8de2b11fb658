"""Reading and setting an attribute where it is written."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

from courriel.editing.jinja import ASSET, STATEMENT, VALUE, VARIABLE
from courriel.editing.notation import literal, read_markup, string_value, write_markup
from courriel.editing.tree import Node, Tree
from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import Attribute, splice

SIDES = ("top", "right", "bottom", "left")

_NAME = re.compile(r"[a-z][a-z0-9-]*")


class ValueForm(Enum):
    LITERAL = "literal"
    VARIABLES = "variables"
    """Text and variables that are printed as they are: `{{ url }}/orders`."""
    ASSET = "asset"
    COMPUTED = "computed"


@dataclass(frozen=True)
class WrittenAttribute:
    form: ValueForm
    text: str
    """The value as a person would type it, the asset's name, or the Jinja that computes it."""
    start: int
    end: int


def written_attributes(tree: Tree, node: Node) -> dict[str, WrittenAttribute]:
    return {each.name: _written(tree, node, each) for each in reversed(_attributes(node))}


def set_attribute(
    tree: Tree, node: Node, name: str, typed: str, variables: Collection[str] = ()
) -> str:
    """An empty value removes it. `{url}` prints that variable, if it is one of `variables`."""
    old = _changeable(tree, node, name)
    if not (typed := typed.strip()):
        return _without(tree, old) if old else tree.text
    has_value = old and old.value_start is not None and not ASSET.fullmatch(_source(tree, old))
    before = _source(tree, old) if old and has_value else ""
    return _with(tree, node, name, write_markup(before, typed, variables, _quote(node, old)))


def set_asset(tree: Tree, node: Node, name: str, asset: str) -> str:
    quote = "'" if _quote(node, _changeable(tree, node, name)) == '"' else '"'
    return _with(tree, node, name, f"{{{{ asset({literal(asset, quote)}) }}}}")


def sides_of(shorthand: str) -> list[str]:
    """Top, right, bottom and left, as CSS reads `8px 0`."""
    values = shorthand.split()[:4] or ["0"]
    order = ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))[len(values) - 1]
    return [values[index] for index in order]


def with_side(shorthand: str, side: str, value: str) -> str:
    """The shortest spelling of the shorthand, with one side changed."""
    sides = sides_of(shorthand)
    sides[SIDES.index(side)] = value
    sides = ["0" if each == "0px" else each for each in sides]
    spellings = (" ".join(sides[:count]) for count in range(1, 5))
    return next(spelling for spelling in spellings if sides_of(spelling) == sides)


def _attributes(node: Node) -> list[Attribute]:
    return node.token.attributes if node.token else []


def _source(tree: Tree, attribute: Attribute) -> str:
    start = attribute.value_start or attribute.end
    return tree.text[start : start + len(attribute.raw_value)]


def _written(tree: Tree, node: Node, attribute: Attribute) -> WrittenAttribute:
    source, start = _source(tree, attribute), attribute.value_start or attribute.end
    span = start, start + len(source)
    # Between two statements, as in `{% if wide %}width="90%"{% endif %}`, it may not be there.
    bare = splice(
        tree.masked[node.start : node.content_start],
        ((each.start - node.start, each.end - node.start, each.name) for each in _attributes(node)),
    )
    is_conditional = attribute.name in bare[bare.find(STATEMENT) : bare.rfind(STATEMENT)].split()
    if is_conditional or STATEMENT in attribute.raw_value:
        return WrittenAttribute(ValueForm.COMPUTED, source, *span)
    if asset := ASSET.fullmatch(source):
        return WrittenAttribute(ValueForm.ASSET, string_value(asset[1]), *span)
    if VALUE not in attribute.raw_value:
        return WrittenAttribute(ValueForm.LITERAL, read_markup(source, in_attribute=True), *span)
    if "{{" in VARIABLE.sub("", source):
        return WrittenAttribute(ValueForm.COMPUTED, source, *span)
    return WrittenAttribute(ValueForm.VARIABLES, read_markup(source, in_attribute=True), *span)


def _changeable(tree: Tree, node: Node, name: str) -> Attribute | None:
    if not node.token or not _NAME.fullmatch(name):
        raise TemplateError(
            English("<%(tag)s> cannot have an attribute %(name)r", tag=node.tag, name=name)
        )
    old = next((each for each in _attributes(node) if each.name == name), None)
    if old and _written(tree, node, old).form is ValueForm.COMPUTED:
        line = tree.line_at(old.start)
        raise TemplateError(
            English("Jinja computes this %(name)s", name=name),
            line=line,
            hint=English("Change it in the code."),
        )
    return old


def _quote(node: Node, old: Attribute | None) -> str:
    """The quote that the attribute has, or else the one that its neighbours use."""
    return next((each.quote for each in [old, *_attributes(node)] if each and each.quote), '"')


def _with(tree: Tree, node: Node, name: str, value: str) -> str:
    old = _changeable(tree, node, name)
    quote, attributes = _quote(node, old), _attributes(node)
    if old:
        is_quoted = old.quote and old.value_start
        start = old.value_start - 1 if is_quoted and old.value_start else old.start + len(name)
        return splice(
            tree.text, [(start, old.end, f"{'=' * (not is_quoted)}{quote}{value}{quote}")]
        )
    closing = 2 if node.token and node.token.is_self_closing else 1
    end = len(tree.text[: node.content_start - closing].rstrip())
    # A tag that has a line for each attribute gets one more line.
    gaps = [_gap_before(tree, each) for each in attributes]
    gap = gaps[-1] if gaps and all("\n" in each for each in gaps[1:] or gaps) else " "
    return splice(tree.text, [(end, end, f"{gap}{name}={quote}{value}{quote}")])


def _without(tree: Tree, attribute: Attribute) -> str:
    gap, after = _gap_before(tree, attribute), tree.text[attribute.end :]
    following = len(after) - len(after.lstrip(" \t"))
    if "\n" in gap and after[following : following + 1].isalpha():  # others follow it on its line
        return splice(tree.text, [(attribute.start, attribute.end + following, "")])
    return splice(tree.text, [(attribute.start - len(gap), attribute.end, "")])


def _gap_before(tree: Tree, attribute: Attribute) -> str:
    return tree.text[len(tree.text[: attribute.start].rstrip()) : attribute.start]
