"""Each open page's unsaved text. The page holds the original, and sends it again when needed."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection

_PAGES_KEPT = 32


@dataclass(frozen=True)
class Draft:
    data: bytes
    version: str
    """The version that the file had when the draft began."""

    @property
    def text(self) -> str:
        return self.data.decode()


class Drafts:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._by_page: dict[str, Mapping[Path, Draft]] = {}
        self._lock = threading.Lock()

    def of(self, page: str) -> Mapping[Path, Draft]:
        return self._by_page.get(page, {})

    def contents(self, page: str) -> dict[Path, bytes]:
        return {path: draft.data for path, draft in self.of(page).items()}

    def replace(self, page: str, drafts: Mapping[Path, Draft]) -> None:
        # The mapping is replaced whole, so that a repaint never sees half of an update.
        with self._lock:
            others = [item for item in self._by_page.items() if item[0] != page]
            mine = [(page, drafts)] if page and drafts else []
            self._by_page = dict((others + mine)[-_PAGES_KEPT:])
        self._on_change()


def page_of(request: HTTPConnection) -> str:
    return request.headers.get("studio-page", "")
