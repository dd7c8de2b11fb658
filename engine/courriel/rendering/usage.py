"""What a template uses, read from its tree without running it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from jinja2 import nodes

from courriel.rendering.syntax import GETTEXT_SIGNATURES, PARSER, parse

BUILT_IN_NAMES = {*PARSER.globals, *GETTEXT_SIGNATURES, "asset", "locale", "dir", "loop", "self"}


@dataclass(frozen=True)
class Usage:
    data: bytes
    path: Path
    templates: dict[str, int]
    """The layouts and partials that it names, with their lines. A computed part reads `*`."""
    assets: dict[str, int]
    blocks: dict[str, int]
    overrides: dict[str, int]
    """The blocks that only show if its layout has them."""
    words: dict[str, int]
    """Each variable, attribute and key that it mentions, with the first line that does."""

    @cached_property
    def variables(self) -> tuple[set[str], set[str]]:
        """The names that it reads from outside; and those that it sets, or can do without."""
        tree = parse(self.data, self.path)
        return _free_names(tree, set()), set(_provided_names(tree))


@lru_cache(maxsize=4096)
def usage(data: bytes, path: Path) -> Usage:
    tree = parse(data, path)
    words: dict[str, int] = {}
    templates, assets, blocks = {}, {}, {}
    for node in tree.find_all(nodes.Node):
        match node:
            case nodes.Name(name=word) | nodes.Getattr(attr=word) | nodes.Const(value=str(word)):
                words.setdefault(word, node.lineno)
            case nodes.Extends() | nodes.Include() | nodes.Import() | nodes.FromImport():
                # Of a list, and with `ignore missing`, none has to exist: as with a pattern.
                optional = getattr(node, "ignore_missing", False)
                for name in _names(node.template, optional):
                    templates[name] = node.lineno
            case nodes.Call(node=nodes.Name(name="asset"), args=[nodes.Const(value=str(name))]):
                assets[name] = node.lineno
            case nodes.Block():
                blocks[node.name] = node.lineno
    extends = any(isinstance(node, nodes.Extends) for node in tree.body)
    overrides = {n.name: n.lineno for n in tree.body if extends and isinstance(n, nodes.Block)}
    return Usage(data, path, templates, assets, blocks, overrides, words)


def _names(node: nodes.Expr | None, optional: bool) -> list[str]:
    match node:
        case nodes.Const(value=str(name)):
            return [f"{name}*" if optional else name]
        case nodes.List() | nodes.Tuple():
            return [name for item in node.items for name in _names(item, True)]
        case nodes.CondExpr():
            return _names(node.expr1, optional) + _names(node.expr2, optional)
        case nodes.Concat(nodes=[nodes.Const(), *_]):
            parts = (
                str(part.value) if isinstance(part, nodes.Const) else "*" for part in node.nodes
            )
            return [re.sub(r"\*+", "*", "".join(parts))]
    return []


def _free_names(node: nodes.Node, bound: set[str]) -> set[str]:
    if isinstance(node, nodes.Name):
        return {node.name} - bound if node.ctx == "load" else set()
    if isinstance(node, nodes.Macro | nodes.CallBlock):
        bound = bound | {argument.name for argument in node.args} | {"caller", "varargs", "kwargs"}
    elif isinstance(node, nodes.Block):
        bound = bound | {"super"}
    return set().union(*(_free_names(child, bound) for child in node.iter_child_nodes()))


def _provided_names(tree: nodes.Template) -> list[str]:
    names: list[str] = []
    rebound: set[str] = set()
    for node in tree.find_all(nodes.Node):
        match node:
            case nodes.Assign(target=nodes.Name(name=name)) if name in _free_names(node, set()):
                rebound.add(name)  # `{% set name = name|title %}` still needs `name`
            case nodes.Name(ctx="store", name=name) if name not in rebound:
                names.append(name)
            case nodes.Macro(name=name) | nodes.Import(target=name):
                names.append(name)
            case nodes.FromImport():
                names += [each if isinstance(each, str) else each[1] for each in node.names]
            case nodes.With():
                names += [each.name for each in node.targets if isinstance(each, nodes.Name)]
            case (
                nodes.Filter(name="default" | "d", node=nodes.Name(name=name))
                | nodes.Test(name="defined" | "undefined", node=nodes.Name(name=name))
            ):
                names.append(name)
    return names
