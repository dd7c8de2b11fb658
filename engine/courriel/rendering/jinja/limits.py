"""The limits that stop a runaway template."""

import re
import time
from collections.abc import Iterable, Sized
from typing import Any

from courriel.errors import TemplateError

MAX_CHARACTERS = 30_000_000
MAX_CPU_SECONDS = 1.5
MAX_WIDTH = 10_000
MAX_NUMBER_BITS = 10_000

_ITEM_COST = 8  # a list takes a pointer for each item, where text takes a byte
_CHARGED_BETWEEN_CLOCK_READS = 1_000
_HINT = "Look for a loop, a repetition or a recursion that runs away."
_WIDE_FIELD = re.compile(r"%(?:\([^()]*\))?[-+#\d.]{0,20}(?:\d{5}|\*)|\{[^{}]*:[^{}]*(?:\d{5}|\{)")
# The filters and string methods that can return far more than they get: once, or for each item.
_PADDING = {"batch", "center", "ljust", "rjust", "round", "slice", "to_bytes", "zfill"}
_REPEATING = {"expandtabs", "indent", "join", "replace", "tojson", "wordwrap"}


class RunawayError(TemplateError):
    """A render went past its time or size."""


class Budget:
    """What one render may still spend: characters built along the way, and processor time.

    Time spent waiting, for a busy machine or for an ORM's query, does not count.
    """

    def __init__(self) -> None:
        self._spent = 0
        self._next_clock_read = _CHARGED_BETWEEN_CLOCK_READS
        self._deadline = time.thread_time() + MAX_CPU_SECONDS

    def charge(self, characters: int) -> None:
        self._spent += characters
        if self._spent > self._next_clock_read:
            self._next_clock_read = self._spent + _CHARGED_BETWEEN_CLOCK_READS
            if self._spent > MAX_CHARACTERS:
                raise _too_large()
            if time.thread_time() > self._deadline:
                raise RunawayError(f"the template ran for over {MAX_CPU_SECONDS} s", hint=_HINT)

    def charge_for(self, value: object) -> None:
        self.charge(_size(value) + _ITEM_COST)


def refuse_huge_operation(operator: str, left: Any, right: Any) -> None:
    """Refuse an operation whose result would be huge, before it is computed."""
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length()
        bits = bits * right if operator == "**" else bits + right.bit_length()
        if bits > MAX_NUMBER_BITS:
            raise _too_large()
    elif operator == "*":
        times, repeated = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(times, int) and times * _deep_size(repeated) > MAX_CHARACTERS:
            raise _too_large()


def refuse_wide_format(format: str) -> None:
    if _WIDE_FIELD.search(format):
        raise TemplateError("this format's width is too large, or not a plain number")


def refuse_huge_call(name: str, value: Any, options: list[Any]) -> None:
    if name not in _PADDING and name not in _REPEATING:
        return
    widths = [abs(option) for option in options if isinstance(option, int)]
    growth = max([1, *widths, *(len(option) for option in options if isinstance(option, str))])
    if name == "replace" and options and isinstance(value, str):
        places = value.count(str(options[0]))
    else:
        places = len(value) if name in _REPEATING and isinstance(value, Sized) else 1
    if max(widths, default=0) > MAX_WIDTH or places * growth > MAX_CHARACTERS:
        raise _too_large()


def _size(value: object) -> int:
    if isinstance(value, str | bytes):
        return len(value)
    return len(value) * _ITEM_COST if isinstance(value, list | tuple) else 0


def _deep_size(value: object) -> int:
    items: Iterable[object] = value if isinstance(value, list | tuple) else ()
    return _size(value) + sum(map(_deep_size, items))


def _too_large() -> TemplateError:
    return RunawayError("the template builds far more than a mail can hold", hint=_HINT)
