"""A first value for a variable, in the shape that the templates use it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from jinja2 import nodes

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.rendering.syntax import parse

# `order.lines[0].price` is ("order", "lines", None, "price").
Trail = tuple[str | None, ...]
Use = tuple[Trail, object]

_MOMENT = "2030-01-15T09:30:00Z"
_BY_FILTER = {
    "currency": 19.9,
    "number": 2,
    "percent": 0.2,
    "date": _MOMENT,
    "time": _MOMENT,
    "datetime": _MOMENT,
}
_COUNT_POSITION = {"ngettext": 2, "npgettext": 3}
_ARITHMETIC = (nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv)


def example_for(variable: str, sources: Iterable[Path], files: Files) -> object:
    uses: list[Use] = []
    for path in sources:
        with suppress(TemplateError):
            uses += _uses(parse(files.read(path) or b"", path), {})
    return _example(variable, [(trail[1:], hint) for trail, hint in uses if trail[0] == variable])


def _example(name: str, uses: list[Use]) -> object:
    steps: dict[str | None, list[Use]] = {}
    for trail, hint in uses:
        if trail:
            steps.setdefault(trail[0], []).append((trail[1:], hint))
    if None in steps:
        return [_example(name, steps[None])]
    if steps:
        return {step: _example(str(step), below) for step, below in steps.items()}
    return next((hint for _, hint in uses if hint is not None), None) or _by_name(name)


def _by_name(name: str) -> str:
    if name.endswith(("url", "link")):
        return "https://example.com/"
    if name.endswith("email"):
        return "someone@example.com"
    return name.replace("_", " ").capitalize()


def _uses(node: nodes.Node, loops: Mapping[str, Trail]) -> Iterator[Use]:
    if trail := _trail(node, loops):
        yield trail, None
    for operand, hint in _hints(node):
        if trail := _trail(operand, loops):
            yield trail, hint
    if isinstance(node, nodes.For) and (trail := _trail(node.iter, loops)):
        yield (*trail, None), None
        if isinstance(node.target, nodes.Name):
            loops = {**loops, node.target.name: (*trail, None)}
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Getattr):
        children = [node.node.node, *node.args]  # a method is no key
    else:
        children = list(node.iter_child_nodes())  # type: ignore[arg-type]
    for child in children:
        yield from _uses(child, loops)


def _hints(node: nodes.Node) -> list[tuple[nodes.Node | None, object]]:
    match node:
        case nodes.Filter(name="currency", args=[code, *_]):
            return [(node.node, _BY_FILTER["currency"]), (code, "EUR")]
        case nodes.Filter():
            return [(node.node, _BY_FILTER.get(node.name))]
        case nodes.Call(node=nodes.Name(name=name)) if name in _COUNT_POSITION:
            return [(count, 2) for count in node.args[_COUNT_POSITION[name] :][:1]]
        case nodes.Compare(ops=[nodes.Operand(expr=nodes.Const(value=value))]):
            return [(node.expr, value)]
        case _ if isinstance(node, _ARITHMETIC):
            return [(node.left, 2), (node.right, 2)]
    return []


def _trail(node: nodes.Node | None, loops: Mapping[str, Trail]) -> Trail:
    match node:
        case nodes.Name():
            return loops.get(node.name, (node.name,))
        case nodes.Getattr(attr=step) | nodes.Getitem(arg=nodes.Const(value=step)):
            owner = _trail(node.node, loops)
            return owner and (*owner, step if isinstance(step, str) else None)
    return ()
