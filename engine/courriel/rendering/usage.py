"""What a template uses, read from its tree without running it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from jinja2 import meta, nodes

from courriel.rendering.syntax import GETTEXT_SIGNATURES, PARSER, parse

BUILT_IN_NAMES = {*PARSER.globals, *GETTEXT_SIGNATURES, "asset", "locale", "dir", "loop"}


@dataclass(frozen=True)
class Usage:
    data: bytes
    path: Path
    templates: tuple[str, ...]
    """The layouts and partials that it names."""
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
    for node in tree.find_all((nodes.Name, nodes.Getattr, nodes.Const)):
        match node:
            case nodes.Name(name=word) | nodes.Getattr(attr=word) | nodes.Const(value=str(word)):
                words.setdefault(word, node.lineno)
    templates = tuple(name for name in meta.find_referenced_templates(tree) if name)
    return Usage(data, path, templates, words)


def _free_names(node: nodes.Node, bound: set[str]) -> set[str]:
    if isinstance(node, nodes.Name):
        return {node.name} - bound if node.ctx == "load" else set()
    if isinstance(node, nodes.Macro | nodes.CallBlock):
        bound = bound | {argument.name for argument in node.args} | {"caller", "varargs", "kwargs"}
    elif isinstance(node, nodes.Block):
        bound = bound | {"super", "self"}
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
