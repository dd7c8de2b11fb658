"""The colours of a brand, and where templates that descend from the starter's spell each one.

They are plain values in the layout and the partials, so that any editor can change them. A colour
is known by where it stands, since two of them may have the same value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from courriel.editing.jinja import STATEMENT, VALUE, masked
from courriel.html import RAW_TEXT_TAGS, Token, TokenKind, scan
from courriel.rendering.clients.colors import parse

ROLES = {
    "button": ("default mj-button/background-color", ".accent/border"),
    "button_text": ("default mj-button/color",),
    "link": (".link/color", ".markdown a/color"),
    "heading": (".heading/color", "h1/color", "strong/color", "default mj-table/color"),
    "text": ("default mj-text/color",),
    "note": (".note/color", ".muted/color"),
    "page": ("mj-body/background-color",),
    "card": (".card/background-color",),
    "panel": (".panel/background-color",),
    "line": ("default mj-divider/border", ".ruled/border"),
    "dark_link": ("dark .page .link/color",),
    "dark_heading": ("dark .page h1/color",),
    "dark_text": ("dark .page div/color",),
    "dark_note": ("dark .page .muted/color",),
    "dark_page": ("dark .page/background-color",),
    "dark_card": ("dark .card/background-color",),
    "dark_panel": ("dark .page .panel/background-color",),
    "dark_line": ("dark .page .ruled/border",),
}
"""Each colour's places, as `subject/property`.

A subject is a tag, a class, a tag's defaults in `mj-attributes`, or a selector in a style sheet.
"""

_ROLE_AT = {place: role for role, places in ROLES.items() for place in places}
_COLOR = re.compile(r"#\w+|(?:rgb|hsl)\([^()]*\)|\b[a-z]+\b", re.IGNORECASE)
_DECLARATION = re.compile(r"(?<![^;\s{])([^;:\s{]+)\s*:([^;}]*)")
_DARK = re.compile(r"prefers-color-scheme\s*:\s*dark", re.IGNORECASE)
_BEFORE_BRACE = re.compile(r"([^{}]*)([{}]|\Z)")


@dataclass(frozen=True)
class WrittenValue:
    """Where a template spells a value."""

    start: int
    end: int
    value: str


def markup_of(text: str) -> Iterator[Token]:
    """A template's tags and style sheets, at their places in `text`."""
    tokens = scan(masked(text), raw=RAW_TEXT_TAGS | {"mj-style"})
    kinds = TokenKind.START_TAG, TokenKind.END_TAG, TokenKind.RAW_TEXT
    return (token for token in tokens if token.kind in kinds)


def is_literal(value: str) -> bool:
    """Whether a value that `markup_of` found is written out, with no Jinja in it."""
    return VALUE not in value and STATEMENT not in value


def as_hex(color: str) -> str | None:
    """`#rrggbb`, or None for what is not an opaque colour."""
    parsed = parse(color)
    if not parsed or parsed.alpha < 1:
        return None
    return "#" + "".join(f"{round(min(max(part, 0), 1) * 255):02x}" for part in parsed[:3])


@lru_cache(maxsize=4096)
def written_colors(text: str) -> list[tuple[str, WrittenValue]]:
    """The colours of the brand that one template spells, each with its role."""
    found = []
    for subjects, name, start, value in _declarations(text):
        name = "border" if name.startswith("border") else name
        roles = (_ROLE_AT.get(f"{subject}/{name}") for subject in subjects)
        if is_literal(value) and (role := next(filter(None, roles), None)):
            for word in _COLOR.finditer(value):
                if color := as_hex(word[0]):
                    found.append(
                        (role, WrittenValue(start + word.start(), start + word.end(), color))
                    )
    return found


def _declarations(text: str) -> Iterator[tuple[list[str], str, int, str]]:
    """Each attribute and CSS declaration: its subjects, its name, and where its value starts."""
    in_defaults = False
    for token in markup_of(text):
        if token.name == "mj-attributes":
            in_defaults = token.kind is TokenKind.START_TAG and not token.is_self_closing
        elif token.kind is TokenKind.RAW_TEXT and token.name in ("mj-style", "style"):
            yield from _in_style_sheet(token)
        elif token.kind is TokenKind.START_TAG:
            classes = f"{token.get('class') or ''} {token.get('css-class') or ''}".split()
            classes += [token.get("name") or ""] * (token.name == "mj-class")
            subjects = [*(f".{name}" for name in classes), "default " * in_defaults + token.name]
            for each in token.attributes:
                if each.name == "style" and each.value_start:
                    yield from _in_rule(subjects, each.raw_value, each.value_start)
                elif each.value_start:
                    yield subjects, each.name, each.value_start, each.raw_value


def _in_style_sheet(sheet: Token) -> Iterator[tuple[list[str], str, int, str]]:
    opened: list[str] = []
    for piece in _BEFORE_BRACE.finditer(sheet.source, sheet.start, sheet.end):
        if piece[2] == "{":
            opened.append(piece[1])
        elif opened:
            selectors = opened.pop().split(",")
            scheme = "dark " if opened and _DARK.search(opened[0]) else ""
            subjects = [scheme + " ".join(selector.split()) for selector in selectors]
            yield from _in_rule(subjects, piece[1], piece.start())


def _in_rule(
    subjects: list[str], css: str, start: int
) -> Iterator[tuple[list[str], str, int, str]]:
    for each in _DECLARATION.finditer(css):
        yield subjects, each[1].lower(), start + each.start(2), each[2]
