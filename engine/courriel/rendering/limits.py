"""The limits that stop a runaway template."""

import re
import sys
import time
from collections.abc import Iterable, Sized
from pathlib import Path
from string import Formatter
from typing import Any

from courriel.english import English
from courriel.errors import TemplateError

MAX_CHARACTERS = 30_000_000
MAX_CPU_SECONDS = 1.5
MAX_ELEMENTS = 20_000
MAX_CAROUSEL_IMAGES = 100
MAX_WIDTH = 10_000
MAX_NUMBER_BITS = 10_000

_ITEM_COST = 8  # a list takes a pointer for each item, where text takes a byte
_CHARGED_BETWEEN_CLOCK_READS = 1_000
_HINT = English("Look for a loop, a repetition or a recursion that runs away.")
# What follows a `%` and its key, up to the conversion.
_PERCENT_FIELD = re.compile(r"%%|%(?:\([^()%]*\)|(?P<deep>\())?(?P<size>[-+# \d.*]*)")
# These filters and string methods can return far more than they are given. The first kind pads
# its value once, and the second adds something for each of its items.
_PADDING = {"batch", "center", "ljust", "rjust", "round", "slice", "to_bytes", "zfill"}
_REPEATING = {"expandtabs", "indent", "join", "replace", "tojson", "wordwrap"}


class RunawayError(TemplateError):
    """A render went past its time or size."""


class Budget:
    """What one render may still spend: characters built along the way, and processor time.

    Time spent waiting, for a busy machine or for an ORM's query, does not count. Nor does
    what other greenlets compute meanwhile on the same thread, after `follow_greenlet`.
    """

    def __init__(self) -> None:
        self.rich_text_steps = 0
        self._spent = 0
        self._next_clock_read = _CHARGED_BETWEEN_CLOCK_READS
        self._deadline = time.thread_time() + MAX_CPU_SECONDS
        # Processor time is slow to read. It cannot run out before as much real time has passed.
        self._earliest_deadline = time.monotonic() + MAX_CPU_SECONDS
        self._paused_at = 0.0
        self._switches: _GreenletSwitches | None = None

    def follow_greenlet(self) -> None:
        if greenlet := sys.modules.get("greenlet"):
            tracer = greenlet.gettrace()
            is_ours = isinstance(tracer, _GreenletSwitches)
            self._switches = tracer if is_ours else _GreenletSwitches(greenlet)
            self._switches.add(self)

    def leave_greenlet(self) -> None:
        if self._switches:
            self._switches.remove_last()

    def pause(self) -> None:
        self._paused_at = time.thread_time()

    def resume(self) -> None:
        self._deadline += time.thread_time() - self._paused_at

    def charge(self, characters: int) -> None:
        """Count these characters. Raises RunawayError once the size or the time is used up."""
        self._spent += characters
        if self._spent > self._next_clock_read:
            self._next_clock_read = self._spent + _CHARGED_BETWEEN_CLOCK_READS
            if self._spent > MAX_CHARACTERS:
                raise too_large()
            if time.monotonic() > self._earliest_deadline and time.thread_time() > self._deadline:
                raise RunawayError(
                    English("the template ran for over %(limit)s s", limit=MAX_CPU_SECONDS),
                    hint=_HINT,
                )

    def charge_for(self, value: object) -> None:
        self.charge(_size(value) + _ITEM_COST)


class _GreenletSwitches:
    """Stops the clock of a render while its greenlet is away. A thread has at most one."""

    def __init__(self, greenlet: Any) -> None:
        self._greenlet = greenlet
        self._budgets: dict[object, list[Budget]] = {}  # a property may render another mail
        self._previous = greenlet.settrace(self)

    def add(self, budget: Budget) -> None:
        self._budgets.setdefault(self._greenlet.getcurrent(), []).append(budget)

    def remove_last(self) -> None:
        running = self._greenlet.getcurrent()
        self._budgets[running].pop()
        if not self._budgets[running]:
            del self._budgets[running]
        if not self._budgets and self._greenlet.gettrace() is self:
            self._greenlet.settrace(self._previous)

    def __call__(self, event: str, greenlets: tuple[object, object]) -> None:
        for budget in self._budgets.get(greenlets[0], ()):
            budget.pause()
        for budget in self._budgets.get(greenlets[1], ()):
            budget.resume()
        if self._previous:
            self._previous(event, greenlets)


def refuse_huge_operation(operator: str, left: Any, right: Any) -> None:
    """Refuse an operation whose result would be huge, before it is computed."""
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length()
        bits = bits * right if operator == "**" else bits + right.bit_length()
        if bits > MAX_NUMBER_BITS:
            raise too_large()
    elif operator == "*":
        times, repeated = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(times, int) and times * _deep_size(repeated) > MAX_CHARACTERS:
            raise too_large()


def refuse_wide_percent_format(format: str) -> None:
    fields = _PERCENT_FIELD.finditer(format)
    _refuse_wide("*" if field["deep"] else field["size"] or "" for field in fields)


def refuse_wide_brace_format(format: str) -> None:
    _refuse_wide(spec.replace("*", "") for _, _, spec, _ in Formatter().parse(format) if spec)


def _refuse_wide(sizes: Iterable[str]) -> None:
    if any(re.search(r"\d{5}|[*{]", size) for size in sizes):
        raise TemplateError(English("this format's width is too large, or not a plain number"))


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
        raise too_large()


def _size(value: object) -> int:
    if isinstance(value, (str, bytes)):
        return len(value)
    return len(value) * _ITEM_COST if isinstance(value, (list, tuple)) else 0


def _deep_size(value: object) -> int:
    items: Iterable[object] = value if isinstance(value, list | tuple) else ()
    return _size(value) + sum(map(_deep_size, items))


def too_large(path: Path | None = None, line: int | None = None) -> TemplateError:
    message = English("the template builds far more than a mail can hold")
    return RunawayError(message, path=path, line=line, hint=_HINT)
