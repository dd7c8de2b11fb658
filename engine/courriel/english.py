"""English text that remembers how it was put together, so that the studio can translate it."""

import re
from collections.abc import Iterable
from typing import Self

_PLACEHOLDER = re.compile(r"%\((\w+)\)([srd])")


class English(str):
    """`English("there is no mail %(name)r", name=name)` is that sentence, as a `str`.

    `%(x)s` is the value's text, `%(x)r` its `repr`, and `%(x)d` a number with grouped digits. Any
    other percent sign is text. A value can itself be `English`. An f-string, `+` or a method of
    `str` gives plain text again, which cannot be translated: use `joined`.

    Name a value `reason` if a library worded it: the studio then tries to recognise it.
    """

    pattern: str
    values: dict[str, str | float]
    """Text, or a number that each language writes in its own way. No object is kept alive."""

    def __new__(cls, pattern: str, /, **values: object) -> Self:
        kept: dict[str, str | float] = {}

        def fill(placeholder: re.Match[str]) -> str:
            name, kind = placeholder.groups()
            value = values[name]
            if isinstance(value, int) and kind == "d":
                kept[name] = value
                return f"{value:,}"
            text = repr(value) if kind == "r" else text_of(value)
            kept[name] = value if isinstance(value, float) and kind == "s" else text
            return text

        english = super().__new__(cls, _PLACEHOLDER.sub(fill, pattern))
        english.pattern, english.values = pattern, kept
        return english

    def __reduce__(self) -> tuple[object, ...]:
        # By default, a copy would pass the finished text to `__new__` as its pattern.
        return str.__new__, (type(self), str(self)), vars(self)


def text_of(value: object) -> str:
    """As `str(value)`, but `English` is kept, also when an error was raised with it."""
    text = str(value)
    if isinstance(value, Exception) and value.args:
        value = value.args[0]
    return value if isinstance(value, English) and value == text else text


def as_reason(text: str) -> English:
    """Text that a library worded, which the studio translates if it recognises it."""
    return English("%(reason)s", reason=text)


def joined(parts: Iterable[str | None], separator: str = " ") -> English:
    """The parts that are not empty, one after another. Each is translated on its own."""
    values = {f"part{index}": part for index, part in enumerate(parts) if part}
    pattern = "%(separator)s".join(f"%({name})s" for name in values)
    return English(pattern, separator=separator, **values)


def counted(count: int, noun: str) -> str:
    """`1 mail` or `2 mails`, for what a command prints. It is not translated."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
