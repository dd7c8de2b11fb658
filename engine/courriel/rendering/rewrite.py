"""What is done to a template's tree once, before Jinja compiles it."""

import re
from copy import copy
from pathlib import Path
from typing import Any

from jinja2 import nodes

from courriel.errors import TemplateError
from courriel.rendering.mjml.origins import mark_origins
from courriel.rendering.sandbox import Part
from courriel.rendering.syntax import GETTEXT_SIGNATURES
from courriel.rendering.tag_lines import mark_tag_lines

_NODE_COST = 10
_UNQUOTED_ATTRIBUTE = re.compile(r"\s([\w:-]+)=[^\s\"'<>]*\Z")
_TAG_BOUNDARY = re.compile(r"""<[A-Za-z]|[>"']""")


def rewrite(tree: nodes.Template, part: Part, name: str, path: Path) -> nodes.Template:
    rewritten: nodes.Template = _Rewriter(part, name, path).visit(tree)
    return rewritten


class _Rewriter:
    """Builds a new tree, since the parsed one is shared."""

    def __init__(self, part: Part, name: str, path: Path) -> None:
        self._part, self._name, self._path = part, name, path
        self._in_tag, self._open_quote = False, ""

    def visit(self, original: Any) -> Any:
        if isinstance(original, list):
            return [self.visit(item) for item in original]
        if not isinstance(original, nodes.Node):
            return original
        node = copy(self._with_values_as_keywords(original))
        for field, value in node.iter_fields():
            setattr(node, field, self.visit(value))
        match node:
            case nodes.TemplateData():
                node.data = self._data(node)
            case nodes.Output() if self._part is Part.TEXT:
                mark_tag_lines(node)
            case nodes.Call() if _is_gettext(node):
                return self._translation(node)
            case nodes.For():
                node.iter = _filter(node.iter, "meter loop", nodes.Const(_cost(original)))
            case nodes.Concat():
                node.nodes = [_filter(operand, "meter text") for operand in node.nodes]
            case nodes.Import() | nodes.FromImport() | nodes.Include():
                # Jinja keeps what it loads without context, in the language of its first render.
                node.with_context = True
        return node

    def _data(self, node: nodes.TemplateData) -> str:
        if self._part is Part.SUBJECT:
            return re.sub(r"[\n\t\u2028\u2029]", " ", node.data)
        if self._part is Part.HTML:
            self._refuse_unquoted_attribute(node)
            return mark_origins(node.data, self._name, node.lineno)
        return node.data

    def _refuse_unquoted_attribute(self, node: nodes.TemplateData) -> None:
        """Escaping leaves spaces alone, so such a value could add attributes of its own."""
        for boundary in _TAG_BOUNDARY.findall(node.data):
            if self._open_quote:
                self._open_quote = "" if boundary == self._open_quote else self._open_quote
            elif boundary in "\"'":
                self._open_quote = boundary if self._in_tag else ""
            else:
                self._in_tag = boundary != ">"
        if self._in_tag and not self._open_quote:
            match = _UNQUOTED_ATTRIBUTE.search(node.data[-200:])
            if match:
                raise TemplateError(
                    f"the value of {match[1]} has no quotes",
                    path=self._path,
                    line=node.lineno + node.data.count("\n"),
                    hint=f'Write {match[1]}="{{{{ ... }}}}".',
                )

    def _with_values_as_keywords(self, node: nodes.Node) -> nodes.Node:
        """Turn `_("...") % values` and `_("...")|format(...)` into `_("...", **values)`."""
        mapping: nodes.Expr | None
        match node:
            case nodes.Mod(left=nodes.Call() as call) if _is_gettext(call):
                keywords, mapping = [], node.right
                positional = not isinstance(mapping, nodes.Dict | nodes.Call)
            case nodes.Filter(name="format", node=nodes.Call() as call) if _is_gettext(call):
                keywords, mapping, positional = node.kwargs, node.dyn_kwargs, bool(node.args)
            case _:
                return node
        if positional:
            raise self._misuse(node, "a translation takes its values by name")
        merged = nodes.Call(call.node, call.args, [*call.kwargs, *keywords], None, mapping)
        return merged.set_lineno(node.lineno)

    def _translation(self, call: nodes.Call) -> nodes.Node:
        assert isinstance(call.node, nodes.Name)
        signature = GETTEXT_SIGNATURES[call.node.name]
        if len(call.args) != len(signature):
            raise self._misuse(call, f"{call.node.name}() takes {', '.join(signature)}")
        given = dict(zip(signature, call.args, strict=True))
        nothing = nodes.Const(None)
        source = [given.get(field, nothing) for field in ("singular", "plural", "context")]
        literal = nodes.Const(all(isinstance(part, nodes.Const) for part in source))
        return nodes.Filter(
            nodes.Tuple(source, "load"),
            "translate string",
            [literal, given.get("count", nothing)],
            call.kwargs,
            None,
            call.dyn_kwargs,
        ).set_lineno(call.node.lineno or call.lineno)

    def _misuse(self, node: nodes.Node, message: str) -> TemplateError:
        hint = 'Write it as _("Hello %(name)s", name=name).'
        return TemplateError(message, path=self._path, line=node.lineno, hint=hint)


def _is_gettext(call: nodes.Call) -> bool:
    return isinstance(call.node, nodes.Name) and call.node.name in GETTEXT_SIGNATURES


def _filter(value: nodes.Node, name: str, *args: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(args), [], None, None, lineno=value.lineno)


def _cost(loop: nodes.Node) -> int:
    """What one turn of a loop is charged: the text that it writes, and the work that it does."""
    return sum(
        len(node.data) if isinstance(node, nodes.TemplateData) else _NODE_COST
        for node in loop.find_all(nodes.Node)
    )
