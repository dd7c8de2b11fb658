"""The places in HTML where escaping is not enough to keep a value from changing the structure."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum
from urllib.parse import quote

from jinja2 import nodes
from markupsafe import Markup

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import Attribute, Token, TokenKind, splice
from courriel.rendering.outline import EXPRESSION, Outline, stand_in


class ValueInTagError(TemplateError):
    """A value could add an element or an attribute."""


class Place(Enum):
    TAG = "tag"
    """In a tag and outside quotes, where a value would name an element or an attribute."""
    ATTRIBUTE = "attribute"
    CSS_RULES = "CSS rules"
    """In a style sheet, and outside any declaration's value."""
    CSS_VALUE = "CSS value"
    CSS_STRING = "CSS string"
    CSS_URL = "CSS address"


_TAG_START = re.compile(f"</?{EXPRESSION.pattern}")
_CSS_PIECE = re.compile(
    rf"""(?P<string> "[^"]*+"? | '[^']*+'? | url\([^)]*+\)? | /\*.*?(?:\*/|\Z) )
    | [:;{{}}] | {EXPRESSION.pattern}""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_WORDS = r"[\w #%.,+/-]"
# Not url(), with which a colour could have the mail load an image.
_FUNCTION = (
    r"(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|calc|min|max|clamp|var|(?:linear|radial)-gradient)"
)
_ARGUMENTS = rf"(?>(?:{_FUNCTION}\({_WORDS}*+\)|[ ]\*[ ]|{_WORDS})*)"
_ONE_CSS_VALUE = re.compile(
    rf"""(?>(?: {_FUNCTION}\({_ARGUMENTS}\) | {_WORDS} | '[\w .-]*+' | "[\w .-]*+" | \s )*)
    (?:!important)?""",
    re.VERBOSE,
)
_NOT_A_WORD = re.compile(r"[^\w #%.,+-]")
_ENDS_STRING = re.compile(r"""[\\"'<>{};*\t\n]""")
_ENDS_URL = re.compile(r"""[\\"'<>{}()\s]""")
_ENDS_ANY_PART = re.compile(r"""[\\"'<>{}()[\];*\n]""")
_QUOTED_ATTRIBUTES = re.compile(r"""(?:\s*[\w:-]+=(?:"[^"]*"|'[^']*'))*\s*""")
_ONE_NAME = re.compile(r"\s*+[A-Za-z0-9-]*+\s*+")
# MJML copies its other attributes into styles.
_NOT_CSS_IN_MJML = re.compile(
    r"(?:.*-)?(?:href|src|srcset|sizes|usemap|url|icon|alt|title|name|rel|target|class|id|path)"
    "|ico-(?:open|close)"
)


def places(tokens: Iterable[Token]) -> dict[int, Place]:
    """Where each value stands, by the index of its stand-in. Values in plain text are left out."""
    return {int(index): place for token in tokens for index, place in _places_in(token)}


def insertions_in_css(outline: Outline) -> Iterator[tuple[nodes.Node, bool]]:
    """The blocks and includes that stand in a CSS value, as in `color: {% block ink %}...`.

    Each comes with whether that is in a style sheet, and not in an attribute.
    """
    offsets = [offset for offset, _ in outline.insertions]
    first = len(outline.expressions)
    for token in outline.tokens if offsets else ():
        inside = range(bisect_right(offsets, token.start), bisect_left(offsets, token.end))
        if inside and token.kind is not TokenKind.TEXT:
            # To learn its place, each gets a stand-in, with a number that no expression has.
            gaps = {first + index: offsets[index] - token.start for index in inside}
            text = splice(token.text, ((at, at, stand_in(number)) for number, at in gaps.items()))
            found = places([Token(token.kind, text, 0, len(text), token.name)])
            for number in gaps:
                if found.get(number) in (Place.CSS_VALUE, Place.CSS_STRING, Place.CSS_URL):
                    yield outline.insertions[number - first][1], token.kind is TokenKind.RAW_TEXT


def _places_in(token: Token) -> Iterator[tuple[str, Place]]:
    """A stand-in may come several times. The last of its places is the most exact, and wins."""
    text = token.text
    if not EXPRESSION.search(text):
        return
    if token.kind is TokenKind.RAW_TEXT and token.name in ("style", "mj-style"):
        yield from _places_in_css(text, is_sheet=True)
    elif token.kind in (TokenKind.TEXT, TokenKind.DECLARATION):
        yield from ((index, Place.TAG) for index in _TAG_START.findall(text))
    elif token.name and token.kind is not TokenKind.RAW_TEXT:
        yield from ((index, Place.TAG) for index in EXPRESSION.findall(text))
        for attribute in token.attributes:
            if attribute.quote:
                yield from _places_in_attribute(token.name, attribute)


def _places_in_attribute(tag: str, attribute: Attribute) -> Iterator[tuple[str, Place]]:
    is_mjml = tag.startswith("mj-")
    place = Place.CSS_URL if is_mjml and attribute.name == "background-url" else Place.ATTRIBUTE
    yield from ((index, place) for index in EXPRESSION.findall(attribute.raw_value))
    if attribute.name == "style":
        yield from _places_in_css(attribute.value, is_sheet=False)
    elif is_mjml and not _NOT_CSS_IN_MJML.fullmatch(attribute.name):
        yield from _places_in_css(f"{attribute.name}:{attribute.value}", is_sheet=False)


def _places_in_css(css: str, *, is_sheet: bool) -> Iterator[tuple[str, Place]]:
    """In an attribute, a value that stands before any `:` is meant to hold whole declarations."""
    follows_colon = False
    for piece in _CSS_PIECE.finditer(css):
        if piece["string"]:
            place = Place.CSS_URL if piece[0][0] in "uU" else Place.CSS_STRING
            yield from ((index, place) for index in EXPRESSION.findall(piece[0]))
        elif piece[0] in ":;{}":
            follows_colon = piece[0] == ":"
        elif follows_colon or is_sheet:
            yield piece[2], Place.CSS_VALUE if follows_colon else Place.CSS_RULES


def as_css(text: str, place: Place) -> str:
    """The text as one CSS value or string, which cannot end its declaration or its element.

    CSS has escapes, but the inliner and mail clients misread them, so such characters are left out.
    What comes back holds no `<`, and is safe in a `<style>`. An attribute must still escape it.
    """
    if place is Place.CSS_URL:
        return _ENDS_URL.sub(lambda character: quote(character[0]), text)
    if place is Place.CSS_STRING:
        return _ENDS_STRING.sub(" ", text)
    is_one_value = not _NOT_A_WORD.search(text) or _ONE_CSS_VALUE.fullmatch(text)
    return text if is_one_value else _NOT_A_WORD.sub(" ", text)


def as_part_of_css(text: str) -> str:
    """As `as_css`, where the text may be a whole value, or stand in a string or an address."""
    return text if _ONE_CSS_VALUE.fullmatch(text) else _ENDS_ANY_PART.sub(" ", text)


def may_stand_in_tag(text: str, *, allow_name: bool) -> bool:
    """A macro may give whole attributes: the values in it have their quotes escaped."""
    if not text or (isinstance(text, Markup) and _QUOTED_ATTRIBUTES.fullmatch(text)):
        return True
    return allow_name and bool(_ONE_NAME.fullmatch(text))


def value_in_tag_error() -> TemplateError:
    return ValueInTagError(
        English(
            "a value stands in a tag, outside quotes, where it could add an element or an attribute"
        ),
        hint=English(
            'Write name="{{ value }}", or choose with {% if %}. In MJML or HTML, |safe allows it.'
        ),
    )
