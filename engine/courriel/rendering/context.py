"""The caller's context as a template's variables."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from inspect import isfunction
from typing import Any

from jinja2.runtime import Context
from jinja2.utils import missing

from courriel.english import English
from courriel.errors import TemplateError
from courriel.rendering.state import current


class _Property:
    """A property of the context. It is read only if a template names it, and once for a mail."""

    def __init__(self, owner: object, name: str) -> None:
        self._owner, self._name = owner, name

    @cached_property
    def outcome(self) -> tuple[Any, Exception | None]:
        try:
            return current.get().rereadable(getattr(self._owner, self._name)), None
        except TemplateError:
            raise
        except Exception as error:
            return None, error


class ContextWithProperties(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = self.vars[key] if key in self.vars else self.parent.get(key, missing)
        if type(value) is not _Property:
            return value
        value, error = value.outcome
        if error is None:
            return value
        # Jinja looks up each name at the top of a block, even for a branch that it will not take.
        # So the error must wait until the value is used.
        return self.environment.undefined(
            English(
                "%(key)r raised %(kind)s: %(reason)s",
                key=key,
                kind=type(error).__name__,
                reason=error,
            )
        )


def context_variables(context: Any) -> Mapping[str, Any]:
    if type(context) is dict or context is None or isinstance(context, Mapping):
        return context or {}
    if hasattr(type(context), "model_fields"):  # pydantic
        fields = dict(context)
    elif dataclasses.is_dataclass(context):
        fields = {field.name: getattr(context, field.name) for field in dataclasses.fields(context)}
    else:
        raise TemplateError(
            English("the context is a %(kind)s", kind=type(context).__name__),
            hint=English("Pass a dict, as in {'user': user}."),
        )
    return {name: _Property(context, name) for name in _property_names(type(context))} | fields


def _property_names(kind: type) -> list[str]:
    """The public names that are a `property`, or the `cached_property` of any library."""
    return [
        name
        for base in kind.__mro__
        if not base.__module__.startswith("pydantic.")
        for name, member in vars(base).items()
        if not name.startswith("_")
        and hasattr(member, "__get__")
        and not (isfunction(member) or isinstance(member, classmethod | staticmethod))
    ]
