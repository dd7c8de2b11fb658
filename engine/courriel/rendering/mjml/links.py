"""Links that must not leave as they are: those that came out empty, and those that run code."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import TokenKind, scan, splice
from courriel.rendering.mjml.marks import COMPUTED_LINK, read_mark

_LINK_ATTRIBUTES = ("href", "action", "formaction", "base-url")
# Browsers skip tabs and line ends inside a scheme, and spaces before it.
_SCHEMES = "|".join(r"\s*".join(scheme) for scheme in ("javascript:", "vbscript:", "data:"))
_UNSAFE = re.compile(rf"\s*+(?i:{_SCHEMES})")
# Nearly every render has no match for this, and so needs no scan.
_SUSPECT = re.compile(rf"""=\s*+["']?+{_UNSAFE.pattern}""")


def empty_link_error(path: Path | None = None, line: int | None = None) -> TemplateError:
    return TemplateError(
        English("the address of this link is empty"),
        path=path,
        line=line,
        hint=English("Pass it in the context. If the link is optional, put it inside {% if %}."),
    )


def refuse_empty_links(mjml: str, root: Path) -> str:
    """Returns the MJML without the marks of its computed links."""
    pieces = mjml.split(f' {COMPUTED_LINK}="')
    for index in range(1, len(pieces)):
        before = pieces[index - 1]
        mark, _, pieces[index] = pieces[index].partition('"')
        # `before` ends with the address's closing quote. Two quotes in a row mean that it is empty.
        if before[:-1].rstrip().endswith(before[-1:]) and (place := read_mark(mark, root)):
            raise empty_link_error(*place)
    return "".join(pieces)


def defuse_links(markup: str) -> str:
    """Replace `javascript:` and `data:` addresses with `#`, however they got there."""
    return splice(markup, _unsafe_links(markup)) if _SUSPECT.search(markup) else markup


def _unsafe_links(markup: str) -> Iterator[tuple[int, int, str]]:
    # Each element's content is scanned apart, so a mistake in one hides no link in the next.
    starts = [match.start() for match in re.finditer("<mj-", markup)]
    for span in pairwise([0, *starts, len(markup)]):
        for token in scan(markup, *span, raw=(), conditions=True):
            is_tag = token.name and token.kind is not TokenKind.END_TAG
            for attribute in token.attributes if is_tag else ():
                is_link = attribute.name.rpartition(":")[2] in _LINK_ATTRIBUTES
                if is_link and _UNSAFE.match(attribute.raw_value):
                    yield attribute.start, attribute.end, f'{attribute.spelling}="#"'
