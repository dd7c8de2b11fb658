"""How a value from the context becomes text."""

import re
from collections.abc import Mapping
from inspect import isroutine
from typing import Any

from markupsafe import Markup

from courriel.english import English
from courriel.errors import MessageError, TemplateError
from courriel.rendering.syntax import CONTROL_CHARACTERS

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")


def as_text(value: Any) -> str:
    """Nothing for `None`, and no control characters. Markup stays markup."""
    if isinstance(value, str):
        text = value if type(value) in (str, Markup) else _convert(value)
    elif value is None:
        return ""
    elif type(value) is int:
        return str(value)
    else:
        text = _convert(value)
    if text.isprintable() or not ("\r" in text or CONTROL_CHARACTERS.search(text)):
        return text
    return type(text)(CONTROL_CHARACTERS.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def as_subject_text(value: Any) -> str:
    text = as_text(value)
    if LINE_BREAK.search(text):
        raise MessageError(
            English("a value in the subject holds a line break"),
            hint=English("Remove it from the context: a subject is one line."),
        )
    return text


def blank_for_none(values: Any) -> Any:
    """Replace `None` in the arguments of Python's own formatting, which would print "None"."""
    if isinstance(values, Mapping):
        return {key: "" if value is None else value for key, value in values.items()}
    if isinstance(values, tuple):
        return tuple("" if value is None else value for value in values)
    return "" if values is None else values


def _convert(value: Any) -> str:
    if callable(value) and isroutine(value):
        name = value.__name__
        raise TemplateError(
            English("%(name)r is a method, not a value", name=name),
            hint=English("Write %(name)s().", name=name),
        )
    return Markup(value) if hasattr(type(value), "__html__") else str(value)
