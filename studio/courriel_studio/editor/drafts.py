"""Each open page's unsaved text. The page holds the original, and sends it again when needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection

_PAGES_KEPT = 32


@dataclass(frozen=True)
class Draft:
    data: bytes
    version: str
    """Of the file, when the draft began."""


class Drafts:
    def __init__(self) -> None:
        self._by_page: dict[str, Mapping[Path, Draft]] = {}

    def of(self, page: str) -> Mapping[Path, Draft]:
        return self._by_page.get(page, {})

    def contents(self, page: str) -> dict[Path, bytes]:
        return {path: draft.data for path, draft in self.of(page).items()}

    def replace(self, page: str, drafts: Mapping[Path, Draft]) -> None:
        self._by_page.pop(page, None)
        if page and drafts:
            self._by_page[page] = drafts
        if len(self._by_page) > _PAGES_KEPT:
            del self._by_page[next(iter(self._by_page))]


def page_of(request: HTTPConnection) -> str:
    return request.headers.get("studio-page", "")
