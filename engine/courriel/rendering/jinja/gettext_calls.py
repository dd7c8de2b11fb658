"""Turning each `_()` and its kin into one filter, which no variable can hide."""

import re

from jinja2 import nodes

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.i18n.placeholders import placeholders
from courriel.rendering.syntax import GETTEXT_SIGNATURES

_UNNAMED_COUNT = re.compile(r"(?<![\d%])%[sd]\b")
_BY_NAME = English("a translation takes its values by name")


def is_gettext(call: nodes.Call) -> bool:
    return isinstance(call.node, nodes.Name) and call.node.name in GETTEXT_SIGNATURES


def with_values_as_keywords(node: nodes.Node) -> nodes.Node:
    """Turn `_("...") % values` and `_("...")|format(...)` into `_("...", **values)`."""
    mapping: nodes.Expr | None
    match node:
        case nodes.Mod(left=nodes.Call() as call) if is_gettext(call):
            keywords, mapping = [], node.right
            positional = not isinstance(mapping, nodes.Dict | nodes.Call)
        case nodes.Filter(name="format", node=nodes.Call() as call) if is_gettext(call):
            keywords, mapping, positional = node.kwargs, node.dyn_kwargs, bool(node.args)
        case nodes.Getattr(attr="format", node=nodes.Call() as call) if is_gettext(call):
            raise _misuse(node, English("nothing would check a translation's {braces}"))
        case _:
            return node
    if positional:
        raise _misuse(node, _BY_NAME)
    merged = nodes.Call(call.node, call.args, [*call.kwargs, *keywords], None, mapping)
    return merged.set_lineno(node.lineno)


def translation(call: nodes.Call) -> nodes.Node:
    assert isinstance(call.node, nodes.Name)
    signature = GETTEXT_SIGNATURES[call.node.name]
    if len(call.args) != len(signature):
        raise _misuse(
            call,
            English("%(name)s() takes %(names)s", name=call.node.name, names=", ".join(signature)),
        )
    given = dict(zip(signature, call.args, strict=True))
    for text in (given["singular"], given.get("plural")):
        if isinstance(text, nodes.Const) and not call.dyn_kwargs:
            _require_values(str(text.value), call, is_plural="plural" in given)

    # Each node slows the compiler, so the usual call, with a plain string, gets as few as it can.
    nothing = nodes.Const(None)
    parts = [given.get(field, nothing) for field in ("singular", "plural", "context")]
    texts = tuple(part.value for part in parts if isinstance(part, nodes.Const))
    is_literal = len(texts) == len(parts)
    source = nodes.Const(texts) if is_literal else nodes.Tuple(parts, "load")
    is_usual = is_literal and "count" not in given
    arguments = [] if is_usual else [nodes.Const(is_literal), given.get("count", nothing)]
    is_fixed = is_usual and not call.kwargs and not call.dyn_kwargs
    name = "translate fixed string" if is_fixed else "translate string"
    line = call.node.lineno or call.lineno
    return nodes.Filter(source, name, arguments, call.kwargs, None, call.dyn_kwargs, lineno=line)


def _require_values(text: str, call: nodes.Call, *, is_plural: bool) -> None:
    """Report a placeholder with no value while compiling, even in a branch that is seldom taken."""
    if is_plural and _UNNAMED_COUNT.search(text):
        hint = English("Write the count as %(example)s.", example="%(num)s")
        raise TemplateError(_BY_NAME, line=call.lineno, hint=hint)
    passed = [keyword.key for keyword in call.kwargs]
    for name in placeholders(text):
        if name not in passed and not (is_plural and name == "num"):
            raise TemplateError(
                English("%(text)r has no value for %(name)s", text=text[:60], name=f"%({name})s"),
                line=call.lineno,
                hint=did_you_mean(name, passed)
                or English("Pass it as %(name)s=... in the call.", name=name),
            )


def _misuse(node: nodes.Node, message: str) -> TemplateError:
    hint = English("Write it as %(example)s.", example='_("Hello %(name)s", name=name)')
    return TemplateError(message, line=node.lineno, hint=hint)
