"""What is done to a template's tree once, before Jinja compiles it."""

import re
from copy import copy
from typing import Any

from jinja2 import nodes

from courriel.errors import TemplateError, did_you_mean
from courriel.rendering.jinja.gettext_calls import is_gettext, translation, with_values_as_keywords
from courriel.rendering.jinja.sandbox import Part, Sandbox
from courriel.rendering.jinja.tag_lines import mark_tag_lines
from courriel.rendering.mjml.origins import mark_origins

_NODE_COST = 10
_UNQUOTED_ATTRIBUTE = re.compile(r"\s([\w:-]+)=[^\s\"'<>]*\Z")
_TAG_BOUNDARY = re.compile(r"""<[A-Za-z]|[>"']""")


def rewrite(tree: nodes.Template, sandbox: Sandbox, name: str) -> nodes.Template:
    """Raises TemplateError, with a line and no path."""
    _refuse_text_outside_blocks(tree)
    rewritten: nodes.Template = _Rewriter(sandbox, name).visit(tree)
    return rewritten


def _refuse_text_outside_blocks(tree: nodes.Template) -> None:
    """Jinja drops what stands outside the blocks of a template that extends another."""
    extends = False
    for statement in tree.body:
        extends = extends or isinstance(statement, nodes.Extends)
        for node in statement.nodes if extends and isinstance(statement, nodes.Output) else ():
            text = re.sub(r"(?s)<!--.*?-->", "", node.data) if hasattr(node, "data") else "value"
            if text.strip():
                raise TemplateError(
                    "this stands outside any block, so the layout would leave it out",
                    line=node.lineno + text.count("\n", 0, len(text) - len(text.lstrip())),
                    hint="Move it into a {% block %}.",
                )


class _Rewriter:
    """Builds a new tree, since the parsed one is shared."""

    def __init__(self, sandbox: Sandbox, name: str) -> None:
        self._sandbox, self._part, self._name = sandbox, sandbox.part, name
        self._in_tag, self._open_quote = False, ""

    def visit(self, original: Any) -> Any:
        if isinstance(original, list):
            return [self.visit(item) for item in original]
        if not isinstance(original, nodes.Node):
            return original
        node = copy(with_values_as_keywords(original))
        for field, value in node.iter_fields():
            setattr(node, field, self.visit(value))
        match node:
            case nodes.TemplateData():
                node.data = self._data(node)
            case nodes.Output() if self._part is Part.TEXT:
                mark_tag_lines(node)
            case nodes.Call() if is_gettext(node):
                return translation(node)
            case nodes.Call(node=nodes.Getattr() as method):
                node.node = _filter(method.node, "called method", nodes.Const(method.attr))
            case nodes.Test(name="defined" | "undefined", node=nodes.Getattr() as read):
                node.node = _filter(read.node, "tested attribute", nodes.Const(read.attr))
            case nodes.Filter(name=name) if name not in self._sandbox.filters:
                # Inside an `if`, Jinja would wait for the branch to be taken.
                hint = did_you_mean(name, self._sandbox.filters)
                raise TemplateError(f"there is no filter {name!r}", line=node.lineno, hint=hint)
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
                    line=node.lineno + node.data.count("\n"),
                    hint=f'Write {match[1]}="{{{{ ... }}}}".',
                )


def _filter(value: nodes.Node, name: str, *args: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(args), [], None, None, lineno=value.lineno)


def _cost(loop: nodes.Node) -> int:
    """What one turn of a loop is charged: the text that it writes, and the work that it does."""
    return sum(
        len(node.data) if isinstance(node, nodes.TemplateData) else _NODE_COST
        for node in loop.find_all(nodes.Node)
    )
