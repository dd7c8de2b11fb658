"""Tags in translatable text. The template's author may write them; a translator only moves them."""

import re
from collections.abc import Iterable, Iterator
from html import escape

TAG = re.compile(
    r"""<!--[^<>]*-->
      | <(/?)([a-z][a-z0-9:-]*)((?:\s(?>(?:"[^"<]*"|'[^'<]*'|[^<>"'])*))?)/?>""",
    re.IGNORECASE | re.VERBOSE,
)
ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]*|#[0-9]+|#[xX][0-9a-fA-F]+);")
_ESCAPED_ENTITY = re.compile(f"&amp;({ENTITY.pattern[1:]})")


class Vocabulary:
    """The markup of a source string, which is all that its translations may use."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.tags: dict[str, str] = {}
        """The author's spelling of each tag, by its identity."""
        self.is_html = False
        self._unpaired: set[str] = set()  # such as <br>, or an <li> that the author left open
        for text in texts:
            found = list(TAG.finditer(text))
            self.tags |= {_identity(tag): tag[0] for tag in found}
            self.is_html |= bool(found or ENTITY.search(text))
            self._unpaired |= {_name(tag) for tag in _unpaired(found)}

    def foreign(self, text: str) -> list[str]:
        """The tags that will show as text."""
        return [tag[0] for tag, is_live in self._sort(text) if not is_live]

    def unclosed(self, text: str) -> list[str]:
        """The tags that would run on into the rest of the mail."""
        live = [tag for tag, is_live in self._sort(text) if is_live]
        return [tag[0] for tag in _unpaired(live) if _name(tag) not in self._unpaired]

    def unused(self, text: str) -> list[str]:
        used = {_identity(tag) for tag in TAG.finditer(text)}
        return [tag for identity, tag in self.tags.items() if identity not in used]

    def to_html(self, text: str) -> str:
        pieces = []
        position = 0
        for tag, is_live in self._sort(text):
            if is_live:
                pieces += [self._escape(text[position : tag.start()]), self.tags[_identity(tag)]]
                position = tag.end()
        return "".join([*pieces, self._escape(text[position:])])

    def _sort(self, text: str) -> Iterator[tuple[re.Match[str], bool]]:
        """Each tag of the text, and whether it stays a tag."""
        found = list(TAG.finditer(text))
        known = [tag for tag in found if _identity(tag) in self.tags]
        stray = {tag for tag in _unpaired(known) if tag[1] and _name(tag) not in self._unpaired}
        live = set(known) - stray
        return ((tag, tag in live) for tag in found)

    def _escape(self, text: str) -> str:
        # Quotes too, since the string may sit in an attribute.
        return _ESCAPED_ENTITY.sub(r"&\1", escape(text)) if self.is_html else escape(text)


def _name(tag: re.Match[str]) -> str:
    return (tag[2] or "").lower()


def _identity(tag: re.Match[str]) -> str:
    """`<BR/>` is `<br>`, and the kind of quotes or spacing makes no other tag."""
    if not tag[2]:
        return tag[0]
    attributes = " ".join(tag[3].replace("'", '"').removesuffix("/").split())
    return f"{tag[1]}{_name(tag)} {attributes}"


def _unpaired(tags: Iterable[re.Match[str]]) -> list[re.Match[str]]:
    opened: dict[str, list[re.Match[str]]] = {}
    stray = []
    for tag in tags:
        stack = opened.setdefault(_name(tag), [])
        if not tag[1]:
            stack.append(tag)
        elif stack:
            stack.pop()
        else:
            stray.append(tag)
    return stray + [tag for stack in opened.values() for tag in stack]
