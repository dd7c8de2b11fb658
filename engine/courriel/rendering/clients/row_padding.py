"""Classic Outlook gives each cell the largest top and bottom padding of its row.

The source is https://www.caniemail.com/features/css-padding/.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from courriel.html import Token, TokenKind, scan, splice, with_attributes

_PADDING = re.compile(r"(?:^|;)\s*+padding(-top|-bottom)?\s*+:([^;!]*+)(!?)", re.IGNORECASE)
_PIXELS = re.compile(r"(\d{1,4}(?:\.\d+)?)(?:px)?")


def with_shared_padding(html: str) -> str:
    edits = (edit for cells, default in _rows(html) for edit in _shared(cells, default))
    return splice(html, sorted(edits))


def _rows(html: str) -> list[tuple[list[Token], str]]:
    """The cells of each row, and its table's `cellpadding`."""
    rows: list[tuple[list[Token], str]] = []
    tables: list[tuple[list[Token], str]] = []  # the latest row of each open table
    for token in scan(html):
        is_start = token.kind is TokenKind.START_TAG
        if token.name == "table" and is_start:
            tables.append(([], token.get("cellpadding") or "0"))
        elif token.name == "table":
            del tables[-1:]
        elif token.name == "tr" and is_start and tables:
            tables[-1] = [], tables[-1][1]
            rows.append(tables[-1])
        elif token.name in ("td", "th") and is_start and tables:
            tables[-1][0].append(token)
    return rows


def _shared(cells: list[Token], default: str) -> Iterator[tuple[int, int, str]]:
    """A row with a padding that is not in pixels is left as it is."""
    styles = [cell.get("style") or "" for cell in cells]
    paddings = [each for style in styles if (each := _vertical_padding(style, default))]
    if len(paddings) < len(cells) or len(set(paddings)) < 2:
        return
    top, bottom = map(max, zip(*paddings, strict=True))
    shared = f"padding-top:{top:g}px !important;padding-bottom:{bottom:g}px !important"
    for cell, style, padding in zip(cells, styles, paddings, strict=True):
        if padding != (top, bottom):
            both = f"{style.rstrip('; ')};{shared}".lstrip(";").replace("&", "&amp;")
            yield cell.start, cell.end, with_attributes(cell, {"style": both})


@lru_cache(maxsize=1024)
def _vertical_padding(style: str, default: str) -> tuple[float, float] | None:
    sides = {"-top": default, "-bottom": default}
    # The sort puts `!important` declarations last, so that they win.
    for side, value, _ in sorted(_PADDING.findall(style.lower()), key=lambda found: found[2]):
        lengths = value.split() or [""]
        if side:
            sides[side] = lengths[0]
        else:
            sides = {"-top": lengths[0], "-bottom": lengths[2 if len(lengths) > 2 else 0]}
    top, bottom = map(_PIXELS.fullmatch, sides.values())
    return (float(top[1]), float(bottom[1])) if top and bottom else None
