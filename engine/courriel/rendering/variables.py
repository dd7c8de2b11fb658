"""The variables that a mail reads, and the shape in which it reads each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from jinja2 import nodes

from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.sources import usages_by_part
from courriel.rendering.syntax import BUILT_IN_NAMES, parse

# `order.lines[0].price` is ("order", "lines", None, "price").
_Trail = tuple[str | None, ...]
# What a template reads, and an example of a value that suits that use, or None if any would.
_Reading = tuple[_Trail, object]

_MOMENT = "2030-01-15T09:30:00Z"
_BY_FILTER = {
    **dict.fromkeys(("date", "time", "datetime"), _MOMENT),
    **dict.fromkeys(("number", "abs", "int", "filesizeformat"), 2),
    **dict.fromkeys(("currency", "round", "float"), 19.9),
    "percent": 0.2,
}
_SAME_ITEMS = ("sort", "reverse", "unique", "list", "select", "reject", "selectattr", "rejectattr")
_ON_ITEMS = ("sort", "unique", "join", "first", "last", "min", "max", "map", "batch", "groupby")
_COUNT_POSITION = {"ngettext": 2, "npgettext": 3}
_ARITHMETIC = (nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv)


@dataclass
class Shape:
    """How the templates use a value: as a list, as an object, or as it is."""

    item: "Shape | None" = None
    fields: dict[str, "Shape"] = field(default_factory=dict)
    suitable: object = None
    """A value that suits its filters and comparisons."""
    is_required: bool = False
    """For a variable: whether the context must hold it."""

    def example(self, name: str) -> object:
        if self.item:
            return [self.item.example(name)]
        if self.fields:
            return {key: shape.example(key) for key, shape in self.fields.items()}
        if self.suitable:
            return self.suitable
        if name.endswith(("url", "link")):
            return "https://example.com/"
        if name.endswith("email"):
            return "someone@example.com"
        return name.replace("_", " ").capitalize()


def mail_variables(project: Project, name: str, files: Files) -> dict[str, Shape]:
    """Each name that the mail reads, in alphabetical order."""
    context = Shape()
    for usages in usages_by_part(project, name, files).values():
        parsed = filter(None, usages.values())
        analyses = [_analyse(each.data, each.path) for each in parsed]
        provided = BUILT_IN_NAMES.union(project.globals, *(names for _, names in analyses))
        for trail, suitable in (reading for readings, _ in analyses for reading in readings):
            shape = context
            for step in trail:
                if step is None:
                    shape.item = shape.item or Shape()
                    shape = shape.item
                else:
                    shape = shape.fields.setdefault(step, Shape())
            shape.suitable = shape.suitable or suitable
            context.fields[str(trail[0])].is_required |= trail[0] not in provided
    return dict(sorted(context.fields.items()))


@lru_cache(maxsize=4096)
def _analyse(data: bytes, path: Path) -> tuple[list[_Reading], set[str]]:
    """What a template reads; and the names that it sets, or can do without."""
    tree = parse(data, path)
    return list(_readings(tree, {})), set(_provided_names(tree))


def _readings(node: nodes.Node, bound: Mapping[str, _Trail]) -> Iterator[_Reading]:
    """`bound` has the trail of each local name, which is empty if it is not from the context."""
    for operand, steps, suitable in [(node, (), None), *_implications(node)]:
        if trail := _trail(operand, bound):
            yield (*trail, *steps), suitable
    children = list(node.iter_child_nodes())
    match node:
        case nodes.For():
            yield from _readings(node.iter, bound)
            children = list(node.iter_child_nodes(exclude=("iter",)))
            if isinstance(node.target, nodes.Name):
                items = _trail(node.iter, bound)
                bound = {**bound, node.target.name: items and (*items, None)}
        case nodes.Macro() | nodes.CallBlock():
            names = ["caller", "varargs", "kwargs", *(argument.name for argument in node.args)]
            bound = {**bound, **dict.fromkeys(names, ())}
        case nodes.Block():
            bound = {**bound, "super": ()}
        case nodes.Call(node=nodes.Getattr(node=owner)):  # a method's name is not a key
            children = [owner, *node.iter_child_nodes(exclude=("node",))]
    for child in children:
        yield from _readings(child, bound)


def _implications(node: nodes.Node) -> list[tuple[nodes.Node | None, _Trail, object]]:
    """What a node tells of its operands: the steps that lead into each, and a value to suit it."""
    match node:
        case nodes.For(iter=items):
            return [(items, (None,), None)]
        case nodes.Filter(name="currency", args=[code, *_]):
            return [(node.node, (), _BY_FILTER["currency"]), (code, (), "EUR")]
        case nodes.Filter(name=name) if name in _ON_ITEMS or name == "sum":
            keys = [each.value for each in node.kwargs if each.key == "attribute"]
            steps = [step for key in keys if isinstance(key, nodes.Const) for step in _steps(key)]
            return [(node.node, (None, *steps), 2 if name == "sum" else None)]
        case (
            nodes.Filter(name="dictsort" | "items", node=mapping)
            | nodes.Call(node=nodes.Getattr(attr="items" | "keys" | "values", node=mapping))
        ):
            return [(mapping, (), {"key": "Value"})]
        case nodes.Filter():
            return [(node.node, (), _BY_FILTER.get(node.name))]
        case nodes.Call(node=nodes.Name(name=name)) if name in _COUNT_POSITION:
            return [(count, (), 2) for count in node.args[_COUNT_POSITION[name] :][:1]]
        case nodes.Compare(ops=[nodes.Operand(expr=nodes.Const(value=value))]):
            return [(node.expr, (), value)]
        case _ if isinstance(node, _ARITHMETIC):
            return [(node.left, (), 2), (node.right, (), 2)]
    return []


def _steps(attribute: nodes.Const) -> list[str]:
    return str(attribute.value).split(".")


def _trail(node: nodes.Node | None, bound: Mapping[str, _Trail]) -> _Trail:
    match node:
        case nodes.Name(ctx="load"):
            return bound.get(node.name, (node.name,))
        case nodes.Getattr(attr=step) | nodes.Getitem(arg=nodes.Const(value=step)):
            owner = _trail(node.node, bound)
            return owner and (*owner, step if isinstance(step, str) else None)
        case nodes.Filter(name=name) if name in _SAME_ITEMS:
            return _trail(node.node, bound)
    return ()


def _provided_names(tree: nodes.Template) -> Iterator[str]:
    rebound: set[str] = set()
    for node in tree.find_all(nodes.Node):
        match node:
            case nodes.Assign(target=nodes.Name(name=name)):
                if any(trail[0] == name for trail, _ in _readings(node, {})):
                    rebound.add(name)  # `{% set name = name|title %}` still needs `name`
            case nodes.Name(ctx="store", name=name) if name not in rebound:
                yield name
            case nodes.Macro(name=name) | nodes.Import(target=name):
                yield name
            case nodes.FromImport():
                yield from (each if isinstance(each, str) else each[1] for each in node.names)
            case nodes.With():
                yield from (each.name for each in node.targets if isinstance(each, nodes.Name))
            case (
                nodes.Filter(name="default" | "d", node=nodes.Name(name=name))
                | nodes.Test(name="defined" | "undefined", node=nodes.Name(name=name))
            ):
                yield name
