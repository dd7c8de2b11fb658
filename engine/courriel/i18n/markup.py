"""Tags in translatable text. The template's author may write them; a translator only moves them."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise

from courriel.html import Token, TokenKind, scan, splice

ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]*|#[0-9]+|#[xX][0-9a-fA-F]+);")
_ESCAPED_ENTITY = re.compile(f"&amp;({ENTITY.pattern[1:]})")
_TAG_NAME = re.compile("[a-z][a-z0-9:-]*")


def find_tags(text: str) -> list[Token]:
    """The tags and comments of a string, which is prose first and HTML second.

    Where a browser would see a tag in `<help@example.com>` or `x <y or <b>`, that is text here.
    """
    starts = [match.start() for match in re.finditer("<", text)]
    firsts = (next(scan(text, *span)) for span in pairwise([*starts, len(text)]))
    return [
        token
        for token in firsts
        if token.kind is TokenKind.COMMENT
        or (token.kind is not TokenKind.UNFINISHED and _TAG_NAME.fullmatch(token.name))
    ]


def mask_tags(text: str) -> str:
    """The same length, with nothing inside its tags that a search for words could find."""
    masks = ((tag.start + 1, tag.end - 1) for tag in find_tags(text))
    return splice(text, ((start, end, "\0" * (end - start)) for start, end in masks))


class Vocabulary:
    """The markup of a source string, which is all that its translations may use."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.tags: dict[str, str] = {}
        """The author's spelling of each tag, by its identity."""
        self.is_html = False
        self._unpaired: set[str] = set()  # such as <br>, or an <li> that the author left open
        for text in texts:
            found = find_tags(text)
            self.tags |= {_identity(tag): tag.text for tag in found}
            self.is_html |= bool(found or ENTITY.search(text))
            self._unpaired |= {tag.name for tag in _unpaired(found)}

    def foreign(self, text: str) -> list[str]:
        """The tags that will show as text."""
        return [tag.text for tag, is_live in self._classify(text) if not is_live]

    def unclosed(self, text: str) -> list[str]:
        """The tags that would run on into the rest of the mail."""
        live = [tag for tag, is_live in self._classify(text) if is_live]
        return [tag.text for tag in _unpaired(live) if tag.name not in self._unpaired]

    def unused(self, text: str) -> list[str]:
        used = {_identity(tag) for tag in find_tags(text)}
        return [tag for identity, tag in self.tags.items() if identity not in used]

    def to_html(self, text: str) -> str:
        pieces = []
        position = 0
        for tag, is_live in self._classify(text):
            if is_live:
                pieces += [self._escape(text[position : tag.start]), self.tags[_identity(tag)]]
                position = tag.end
        return "".join([*pieces, self._escape(text[position:])])

    def _classify(self, text: str) -> Iterator[tuple[Token, bool]]:
        """Each tag of the text, and whether it stays a tag."""
        found = find_tags(text)
        known = [tag for tag in found if _identity(tag) in self.tags]
        stray = [
            tag
            for tag in _unpaired(known)
            if tag.kind is TokenKind.END_TAG and tag.name not in self._unpaired
        ]
        live = {tag.start for tag in known} - {tag.start for tag in stray}
        return ((tag, tag.start in live) for tag in found)

    def _escape(self, text: str) -> str:
        # Quotes too, since the string may sit in an attribute.
        return _ESCAPED_ENTITY.sub(r"&\1", escape(text)) if self.is_html else escape(text)


def _identity(tag: Token) -> str:
    """`<BR/>` is `<br>`, and the kind of quotes or spacing makes no other tag."""
    if tag.kind is TokenKind.COMMENT:
        return tag.text
    attributes = tag.attributes if tag.kind is TokenKind.START_TAG else []
    pairs = (f"{each.name}={' '.join(each.raw_value.split())!r}" for each in attributes)
    return " ".join([tag.kind.value, tag.name, *pairs])


def _unpaired(tags: Iterable[Token]) -> list[Token]:
    opened: dict[str, list[Token]] = {}
    stray = []
    for tag in tags:
        stack = opened.setdefault(tag.name, [])
        if tag.kind is not TokenKind.END_TAG:
            stack.append(tag)
        elif stack:
            stack.pop()
        else:
            stray.append(tag)
    return stray + [tag for stack in opened.values() for tag in stack]
