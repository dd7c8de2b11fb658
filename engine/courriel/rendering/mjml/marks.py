"""Attributes that carry a tag's file and line through Jinja. None of them reaches the mail."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

ORIGIN = "_at"
"""On each MJML tag."""
COMPUTED_LINK = "_link"
"""Straight after the `href` of a button or a link, where Jinja computes the address."""
SPOT = "_spot"
"""Only in the studio's inspection: one more class for the element, by which its HTML is found."""

_PLACE = re.compile(r"(.*):([0-9]{1,9})")


def mark(attribute: str, template: str, line: int) -> str:
    return f' {attribute}="{quote(template)}:{line}"'


def read_mark(value: str, root: Path) -> tuple[Path, int] | None:
    place = _PLACE.fullmatch(value)
    return (_path(root, place[1]), int(place[2])) if place else None


@lru_cache(maxsize=1024)  # paths are slow to join, and all the marks of a file share one
def _path(root: Path, template: str) -> Path:
    return root / unquote(template)


def without_origins(html: str) -> str:
    return re.sub(f' {ORIGIN}="[^"]*"', "", html)
