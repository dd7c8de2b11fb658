"""A cache for what is compiled from a body once its values are lifted out."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Compiled = TypeVar("_Compiled")

# Compiled MJML takes about 35 bytes for each character, so a cache stays near 35 MB.
_MAX_CHARACTERS = 1_000_000
_MAX_CHARACTERS_OF_ONE = 100_000
_ENTRY_COST = 200


class SizedCache(Generic[_Compiled]):
    """Like `lru_cache`, but bounded by size, since each digest can have its own large text."""

    def __init__(self, compile: Callable[..., _Compiled]) -> None:
        self._compile = compile
        self._kept: OrderedDict[tuple[str, Hashable], _Compiled] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def __call__(self, text: str, *arguments: Hashable) -> _Compiled:
        key = text, arguments
        with self._lock:
            if (known := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
                return known
        compiled = self._compile(text, *arguments)
        with self._lock:
            if len(text) < _MAX_CHARACTERS_OF_ONE and key not in self._kept:
                self._kept[key] = compiled
                self._size += len(text) + _ENTRY_COST
                while self._size > _MAX_CHARACTERS:
                    (oldest, _), _ = self._kept.popitem(last=False)
                    self._size -= len(oldest) + _ENTRY_COST
        return compiled
