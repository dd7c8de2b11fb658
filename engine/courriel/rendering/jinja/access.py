"""What a template may read from its context, and what it may call."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

from jinja2.environment import TemplateModule
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment

from courriel.english import English
from courriel.errors import TemplateError
from courriel.rendering import limits
from courriel.rendering.context import ContextWithProperties
from courriel.rendering.jinja.printing import blank_for_none
from courriel.rendering.state import current

# There is no way to know whether an app's method changes data, so it is judged by its name.
_CHANGING_VERB = re.compile(
    r"""a?(add|append|bulk|cancel|clear|close|commit|create|decrement|delete|destroy|discard|drop
    |execute|expunge|extend|flush|increment|insert|mark|merge|pop|popitem|purge|put|refresh|remove
    |rename|reset|rollback|save|send|set|setdefault|sort|truncate|unlink|update|write
    |(get|update)_or_create)(_|$)""",
    re.VERBOSE,
)
_GETTER = re.compile(r"_(url|link|at|date)$")
_METHODS = (MethodType, BuiltinMethodType, FunctionType, partial)


class GuardedEnvironment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["+", "*", "**", "%"])
    context_class = ContextWithProperties

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict or isinstance(obj, Mapping):
            if attribute in obj:  # `order.items` is the key, not the dict's method
                return current.get().rereadable(obj[attribute])
            if not hasattr(obj, attribute):
                return self.undefined(obj=obj, name=attribute)  # a defaultdict would grow
        value = super().getattr(obj, attribute)
        if isinstance(value, _METHODS):
            # Django's templates call these by themselves. Here one would print as `<bound...>`.
            hint = English(
                "%(name)r is a method, not a value. Write %(method)s().",
                name=attribute,
                method=attribute,
            )
            return self.undefined(hint)
        return current.get().rereadable(value)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Mapping) and argument not in obj:
            return self.undefined(obj=obj, name=argument)
        return current.get().rereadable(super().getitem(obj, argument))

    def method(self, obj: Any, name: str) -> Any:
        """`obj.name`, where the template goes on to call it."""
        if type(obj) is TemplateModule and type(macro := vars(obj).get(name)) is Macro:
            return macro  # an imported macro is always safe, and Jinja's checks are slow
        if isinstance(obj, Mapping) and not hasattr(obj, name):
            return self.getitem(obj, name)
        return super().getattr(obj, name)

    def key_or_method(self, obj: Any, name: str) -> Any:
        """`obj.name`, where the template asks whether it exists."""
        return self.getitem(obj, name) if isinstance(obj, Mapping) else self.method(obj, name)

    def unsafe_undefined(self, obj: Any, attribute: str) -> Any:
        raise _refused(attribute)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        wrapped = super().wrap_str_format(value)
        if wrapped is None:
            return None
        limits.refuse_wide_brace_format(value.__self__)
        return lambda *args, **kwargs: wrapped(*blank_for_none(args), **blank_for_none(kwargs))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(function, Macro):
            args = self._check_call(function, args, kwargs)
        result = context.call(function, *args, **kwargs)
        current.get().budget.charge_for(result)
        return result

    def _check_call(
        self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Any, ...]:
        owner = getattr(function, "__self__", None)
        name = getattr(function, "__name__", "")
        if isinstance(owner, str | bytes | int):
            if name == "join" and args:
                args = (list(args[0]), *args[1:])
                limits.refuse_huge_call(name, args[0], [owner])
            else:
                limits.refuse_huge_call(name, owner, [*args, *kwargs.values()])
        elif not isinstance(owner, LoopContext) and (
            not self.is_safe_callable(function)
            or (owner is not None and _CHANGING_VERB.match(name) and not _GETTER.search(name))
        ):
            raise _refused(f"{name}()")
        return args

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%" and isinstance(left, str):
            limits.refuse_wide_percent_format(left)
            right = blank_for_none(right)
        limits.refuse_huge_operation(operator, left, right)
        result = super().call_binop(context, operator, left, right)
        current.get().budget.charge_for(result)
        return result


def _refused(name: str) -> TemplateError:
    return TemplateError(
        English("a template may not use %(name)r: it is private, or it may change data", name=name),
        hint=English("Compute the value in your code and pass it in the context."),
    )
