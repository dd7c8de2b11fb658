"""What differs from one render to the next.

It lives in a context variable, so that one compiled template serves every locale and thread.
"""

from collections.abc import Hashable, Iterator
from contextvars import ContextVar
from typing import Any, Self
from weakref import WeakKeyDictionary
from zoneinfo import ZoneInfo

from jinja2.runtime import LoopContext

from courriel.i18n.translator import Translator
from courriel.mail import InlineImage
from courriel.project.files import Files
from courriel.rendering.limits import Budget

_PLAIN = frozenset([str, int, float, dict, list])
_ITEM_COST = 100

# The translations that hold no value, kept from render to render for as long as their translator.
_fixed_strings: WeakKeyDictionary[Translator, dict[Hashable, str]] = WeakKeyDictionary()


class RenderState:
    """Inside its `with` block, `current.get()` returns it."""

    def __init__(self, files: Files, translator: Translator, timezone: ZoneInfo) -> None:
        self.files, self.translator, self.timezone = files, translator, timezone
        self.budget = Budget()
        self.fixed_strings = _fixed_strings.setdefault(translator, {})
        self.css_around: list[bool] = []
        """For each running block or include that stands in a CSS value: is that in a sheet?"""
        self.images: dict[str, InlineImage] = {}
        self.rich_texts: dict[tuple[str, bool], str | None] = {}
        self._iterators: dict[int, tuple[object, list[Any]]] = {}

    def __enter__(self) -> Self:
        self.budget.follow_greenlet()
        self._token = current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        current.reset(self._token)
        self.budget.leave_greenlet()

    def rereadable(self, value: Any) -> Any:
        """Turn an iterator into a list, or the HTML would leave none of it for the text part."""
        if type(value) in _PLAIN or not isinstance(value, Iterator) or type(value) is LoopContext:
            return value
        if id(value) not in self._iterators:
            items = []
            for item in value:
                self.budget.charge(_ITEM_COST)
                items.append(item)
            self._iterators[id(value)] = value, items  # keeping it keeps its id unique
        return self._iterators[id(value)][1]


current: ContextVar[RenderState] = ContextVar("courriel_render")
