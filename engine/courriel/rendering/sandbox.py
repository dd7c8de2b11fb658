"""The Jinja environment: what a template may read and call, and how it prints."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

from jinja2 import BaseLoader, pass_context, pass_eval_context
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup, escape

from courriel.errors import TemplateError
from courriel.i18n.translator import Source
from courriel.rendering.filters import builtin_filters
from courriel.rendering.formats import FORMAT_FILTERS
from courriel.rendering.limits import refuse_huge_call, refuse_huge_operation
from courriel.rendering.printing import LINE_BREAK, as_subject_text, as_text
from courriel.rendering.state import current
from courriel.rendering.tag_lines import drop_tag_lines
from courriel.rendering.undefined import Missing


class Part(Enum):
    """The three kinds of output, each with the file that it starts from."""

    SUBJECT = "subject.txt"
    HTML = "body.mjml"
    TEXT = "body.txt"


# Nothing tells whether an app's method changes data, so its name has to.
_CHANGING_VERB = re.compile(
    r"""a?(add|append|bulk|cancel|clear|close|commit|create|decrement|delete|destroy|discard|drop
    |execute|expunge|extend|flush|increment|insert|mark|merge|pop|popitem|purge|put|refresh|remove
    |rename|reset|reverse|rollback|save|send|set|setdefault|sort|truncate|unlink|update|write
    |(get|update)_or_create)(_|$)""",
    re.VERBOSE,
)
_GETTER = re.compile(r"_(url|link|at|date)$")
_GROWING_METHODS = {"center", "expandtabs", "ljust", "replace", "rjust", "to_bytes", "zfill"}
_WIDE_FIELD = re.compile(r"\{[^{}]*:[^{}]*(\d{5}|\{)")


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["+", "*", "**", "%"])

    def __init__(self, part: Part, loader: BaseLoader, values: Mapping[str, Any]) -> None:
        self.part = part
        self._as_text = as_subject_text if part is Part.SUBJECT else as_text
        super().__init__(
            loader=loader,
            autoescape=part is Part.HTML,
            undefined=Missing,
            finalize=self._print,
            cache_size=0,  # the loader caches by content
            optimized=False,  # constant folding would run template code outside the limits
        )
        del self.globals["lipsum"]
        self.globals.update(values)
        self.filters = builtin_filters(html=part is Part.HTML) | FORMAT_FILTERS
        # For rewrite.py. With a space in their names, templates cannot spell them.
        self.filters |= {
            "translate string": self._translate,
            "meter loop": _meter_loop,
            "meter text": _meter_text,
        }

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict or isinstance(obj, Mapping):
            if attribute in obj:
                return obj[attribute]  # `order.items` is the key, not the dict's method
            if not hasattr(obj, attribute):
                return self.undefined(obj=obj, name=attribute)  # a defaultdict would grow
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Mapping) and argument not in obj:
            return self.undefined(obj=obj, name=argument)
        return super().getitem(obj, argument)

    def unsafe_undefined(self, obj: Any, attribute: str) -> Any:
        raise _refused(attribute)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        wrapped = super().wrap_str_format(value)
        if wrapped and _WIDE_FIELD.search(value.__self__):
            raise TemplateError("this format's width is too large, or not a plain number")
        return wrapped

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(function, Macro):
            args = self._check_call(function, args, kwargs)
        result = context.call(function, *args, **kwargs)
        current.get().budget.charge_for(result)
        if self.part is Part.TEXT and isinstance(function, Macro):
            return drop_tag_lines(str(result))
        return result

    def _check_call(
        self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Any, ...]:
        owner = getattr(function, "__self__", None)
        name = getattr(function, "__name__", "")
        if isinstance(owner, str | bytes | int):
            if name == "join" and args:
                args = (list(args[0]), *args[1:])
                refuse_huge_call(name, [args[0], owner])
            elif name in _GROWING_METHODS:
                refuse_huge_call(name, [owner, *args, *kwargs.values()])
        elif not isinstance(owner, LoopContext) and (
            not self.is_safe_callable(function)
            or (owner is not None and _CHANGING_VERB.match(name) and not _GETTER.search(name))
        ):
            raise _refused(f"{name}()")
        return args

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        refuse_huge_operation(operator, left, right)
        result = super().call_binop(context, operator, left, right)
        current.get().budget.charge_for(result)
        return result

    @pass_eval_context  # or Jinja would escape a constant first, and print `none` as "None"
    def _print(self, _eval_context: object, value: Any) -> str:
        text = self._as_text(value)
        current.get().budget.charge(len(text))
        return text

    @pass_context
    def _translate(
        self, context: Context, source: tuple[Any, ...], literal: bool, count: Any, /, **values: Any
    ) -> str:
        if source[1] is not None:
            values.setdefault("num", count)
        # Only a string that the template spells out may hold tags.
        html = literal and context.eval_ctx.autoescape
        texts = {name: self._as_text(value) for name, value in values.items()}
        if html:
            texts = {name: escape(text) for name, text in texts.items()}
        if not literal:
            source = (self._as_text(source[0]), *(part and str(part) for part in source[1:]))
        text = current.get().translator.translate(Source(*source), texts, count=count, html=html)
        if self.part is Part.SUBJECT:
            return LINE_BREAK.sub(" ", text)
        return Markup(text) if html else text


@pass_context
def _meter_loop(_context: Context, items: Iterable[Any], cost: int) -> Iterator[Any]:
    charge = current.get().budget.charge
    if callable(items) and not isinstance(items, Iterable):
        name = getattr(items, "__name__", "this")
        raise TemplateError(f"{name!r} is a method, not a list", hint="Is that key missing?")
    for item in () if items is None else items:
        charge(cost)
        yield item


@pass_context
def _meter_text(_context: Context, value: Any) -> str:
    text = as_text(value)
    current.get().budget.charge(len(text))
    return text


def _refused(name: str) -> TemplateError:
    return TemplateError(
        f"a template may not use {name!r}: it is private, or it may change data",
        hint="Compute the value in your code and pass it in the context.",
    )
