"""What is done to a template's tree once, before Jinja compiles it."""

import re
from typing import Any

from jinja2 import nodes

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.html import TokenKind, scan
from courriel.rendering.jinja.gettext_calls import is_gettext, translation, with_values_as_keywords
from courriel.rendering.jinja.markup import apply_filter, edited_output
from courriel.rendering.jinja.sandbox import MailPart, Sandbox
from courriel.rendering.jinja.tag_lines import mark_tag_lines
from courriel.rendering.outline import Outline
from courriel.rendering.places import insertions_in_css
from courriel.rendering.syntax import nodes_within

_NODE_COST = 10
# Nothing in these is rewritten, so the new tree shares them with the parsed one.
_NEVER_CHANGED = frozenset([nodes.Const, nodes.Name, str, bool, tuple, type(None)])


def rewrite(outline: Outline, sandbox: Sandbox, name: str) -> nodes.Template:
    """Raises TemplateError, with a line and no path."""
    if sandbox.part is MailPart.MARKDOWN:
        _refuse_layout(outline.tree)
    _refuse_text_outside_blocks(outline.tree)
    printed = edited_output(outline, name, sandbox.part) if sandbox.part.is_escaped else {}
    # In Markdown, a value's place is found after the render, whichever file printed it.
    found = insertions_in_css(outline) if sandbox.part in (MailPart.MJML, MailPart.HTML) else ()
    in_css = {id(node): is_in_sheet for node, is_in_sheet in found}
    rewritten: nodes.Template = _Rewriter(sandbox, printed, in_css).visit(outline.tree)
    return rewritten


def _refuse_text_outside_blocks(tree: nodes.Template) -> None:
    """Jinja drops what stands outside the blocks of a template that extends another."""
    extends = False
    for statement in tree.body:
        extends = extends or isinstance(statement, nodes.Extends)
        for node in statement.nodes if extends and isinstance(statement, nodes.Output) else ():
            text = node.data if isinstance(node, nodes.TemplateData) else "value"
            for token in scan(text):
                if token.kind is not TokenKind.COMMENT and (shown := token.text.lstrip()):
                    raise TemplateError(
                        English("this stands outside any block, so the layout would leave it out"),
                        line=node.lineno + text.count("\n", 0, token.end - len(shown)),
                        hint=English("Move it into a {% block %}."),
                    )


class _Rewriter:
    """Builds a new tree, since the parsed one is shared."""

    def __init__(
        self, sandbox: Sandbox, printed: dict[int, list[nodes.Expr]], in_css: dict[int, bool]
    ) -> None:
        self._sandbox, self._part, self._printed = sandbox, sandbox.part, printed
        self._in_css = in_css
        self._is_markdown = sandbox.part is MailPart.MARKDOWN

    def visit(self, original: Any) -> Any:
        if type(original) is list:
            return [self.visit(item) for item in original]
        if type(original) in _NEVER_CHANGED:
            return original
        node = _copy(with_values_as_keywords(original))
        if type(node) is nodes.Output:
            node.nodes = [new for old in node.nodes for new in self._printed.get(id(old), [old])]
        for field in node.fields:
            value = getattr(node, field)
            if type(value) not in _NEVER_CHANGED:
                setattr(node, field, self.visit(value))
        is_markdown = self._is_markdown
        match node:
            case nodes.TemplateData():
                if self._part is MailPart.SUBJECT:
                    node.data = re.sub(r"[\n\t\u2028\u2029]", " ", node.data)
            case nodes.Output() if self._part.minds_lines:
                mark_tag_lines(node)
            case nodes.Call() if is_gettext(node):
                return translation(node)
            case nodes.Call(node=nodes.Getattr() as method):
                node.node = apply_filter(method.node, "called method", nodes.Const(method.attr))
            case nodes.Test(name="defined" | "undefined", node=nodes.Getattr() as read):
                node.node = apply_filter(read.node, "tested attribute", nodes.Const(read.attr))
            case nodes.Filter(name=name) if name not in self._sandbox.filters:
                # Inside an `if`, Jinja would wait for the branch to be taken.
                hint = did_you_mean(name, self._sandbox.filters)
                raise TemplateError(
                    English("there is no filter %(name)r", name=name), line=node.lineno, hint=hint
                )
            case nodes.For():
                node.iter = apply_filter(node.iter, "meter loop", nodes.Const(_cost(original)))
            case nodes.Concat():
                node.nodes = [apply_filter(operand, "meter text") for operand in node.nodes]
            case nodes.AssignBlock(target=nodes.Name(name=name), filter=None) if is_markdown:
                return _kept_as_markdown(node, name)
            case nodes.AssignBlock() | nodes.FilterBlock() if self._part.is_escaped:
                if is_markdown:
                    _read_as_text(node)
                # Jinja takes the result for markup, even where a filter has undone the escaping.
                node.filter = node.filter and apply_filter(node.filter, "print value")
            case nodes.Import() | nodes.FromImport() | nodes.Include():
                # Without this, Jinja would cache the result, in the language of the first render.
                node.with_context = True
        is_in_sheet = self._in_css.get(id(original))
        return node if is_in_sheet is None else _announced_as_css(node, is_in_sheet)


def _copy(node: nodes.Node) -> nodes.Node:
    """As `copy.copy` does, in a quarter of its time."""
    twin = object.__new__(type(node))
    vars(twin).update(vars(node))
    return twin


def _announced_as_css(statement: nodes.Node, is_in_sheet: bool) -> nodes.Node:
    """The other file cannot know that it prints into CSS, so the render is told while it does."""
    enter = nodes.ExprStmt(apply_filter(nodes.Const(is_in_sheet), "enter CSS"))
    leave = nodes.ExprStmt(apply_filter(nodes.Const(None), "leave CSS"))
    group = nodes.If(nodes.Const(True), [enter, statement, leave], [], [])
    return group.set_lineno(statement.lineno)


def _refuse_layout(tree: nodes.Template) -> None:
    for statement in tree.find_all(nodes.Extends):
        name = statement.template
        if isinstance(name, nodes.Const) and str(name.value).endswith((".mjml", ".html")):
            raise TemplateError(
                English("Markdown cannot extend %(value)s", value=name.value),
                line=statement.lineno,
                hint=English("Remove this line. The markdown_layout setting names the layout."),
            )


def _read_as_text(block: nodes.AssignBlock | nodes.FilterBlock) -> None:
    """Filters must not see the marks around a block's values, as they could cut one off."""
    innermost = block.filter
    while innermost and isinstance(innermost.node, nodes.Filter):
        innermost = innermost.node
    if innermost:
        innermost.node = apply_filter(None, "meter text")
    else:
        block.filter = apply_filter(None, "meter text")


def _kept_as_markdown(block: nodes.AssignBlock, name: str) -> nodes.Node:
    """A `{% set %}` block always gives plain markup, so a second assignment makes it Markdown."""
    value = apply_filter(nodes.Name(name, "load", lineno=block.lineno), "written markdown")
    again = nodes.Assign(nodes.Name(name, "store"), value)
    return nodes.If(nodes.Const(True), [block, again], [], []).set_lineno(block.lineno)


def _cost(loop: nodes.Node) -> int:
    """What one turn of a loop is charged: the text that it writes, and the work that it does."""
    return sum(
        len(node.data) if isinstance(node, nodes.TemplateData) else _NODE_COST
        for node in nodes_within(loop)
    )
