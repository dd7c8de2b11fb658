"""Telling the author's Markdown from the values that are printed into it.

Each value is printed as HTML between two marks, and is lifted out before Markdown is read. Only
what the author wrote is left unmarked: text, and the results of macros and translations.
"""

import re

from markupsafe import Markup, escape

from courriel.rendering.outline import stand_in
from courriel.rendering.syntax import CONTROL_CHARACTERS

# Control characters are removed from sources and values, so these two can serve as marks.
_START, _END = "\x05", "\x06"
_VALUE = re.compile(f"{_START}([^{_END}]*){_END}")


class AuthorsMarkdown(Markup):
    """Markdown by the template's author. To filters and operators it is text like any other.

    What they make of it has no `source`, and so is printed as a value.
    """

    source: str | None = None


def written(source: str) -> AuthorsMarkdown:
    result = AuthorsMarkdown(CONTROL_CHARACTERS.sub("", source))
    result.source = str(source)
    return result


def marked(value: object, text: str) -> Markup:
    """What a Markdown body prints for `value`, which reads as `text`."""
    source = value.source if type(value) is AuthorsMarkdown else None
    return Markup(as_value(escape(text)) if source is None else source)


def as_value(html: str) -> str:
    return f"{_START}{html}{_END}"


def lift_values(source: str) -> tuple[str, list[str]]:
    """The Markdown with a numbered stand-in for each value, as an outline has; and the values."""
    pieces = _VALUE.split(source)
    values = pieces[1::2]
    pieces[::2] = (piece.replace("\ue000", "") for piece in pieces[::2])
    pieces[1::2] = map(stand_in, range(len(values)))
    return "".join(pieces), values
