"""The one HTML scanner. It cuts markup into tokens as a browser does, and keeps their positions.

It follows the tokenizer of the HTML standard, builds no tree, and takes linear time on any input.
`html.parser` would not do: it gives attributes no position, and its reading of broken markup
changes from one patch release of Python to the next.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from html import unescape
from html.entities import html5
from urllib.parse import unquote

RAW_TEXT_TAGS = frozenset(["script", "style", "textarea", "title"])
"""What these hold is text, even where it looks like a tag."""

VOID_TAGS = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"]
)

URL_IN_TEXT = re.compile(r"""https?://[^\s<>"]*[^\s<>".,;:!?)\]']""")
"""A link in a text part, less the punctuation of the sentence around it."""

# With re.ASCII, \s leaves out the no-break space, as HTML does.
_ATTRIBUTE = re.compile(
    r"""([^\s/>][^\s/>=]*+) (?:\s*+=\s*+ (?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)) )?""",
    re.ASCII | re.VERBOSE,
)
TAG_ATTRIBUTES = r"""
    (?>(?:
        [ ][a-z-]++="[^"]*+"  # the usual case, which the lines below would also take, more slowly
      | [\s/]++
      | [^\s/>][^\s/>=]*+ (?:\s*+=\s*+ (?:"[^"]*+"?|'[^']*+'?|[^\s>]*+) )?
    )*)
"""
"""What follows a tag's name, for re.ASCII and re.VERBOSE.

The group is atomic and not possessive because Python before 3.11.5 gets possessive groups wrong.
"""
# A token that has begun always matches, so the search never goes back over the text.
_TOKENS = rf"""
      /? (?P<name>[A-Za-z][^\s/>]*+) {TAG_ATTRIBUTES} (?P<tag>>)?
    | !-- (?: (?P<comment> -?> | .*?--!?> ) | .* )
    | (?P<declaration> [!?/] [^>]*+ >? )
"""
_CONDITION = r"(?P<condition> !--\s*+\[(?i:if)\b[^\]<>]*+\]> )"
_MARKUP = re.compile(f"<(?:{_TOKENS})", re.ASCII | re.DOTALL | re.VERBOSE)
_MARKUP_IN_OUTLOOK = re.compile(f"<(?:{_CONDITION}|{_TOKENS})", _MARKUP.flags)
_REFERENCE = re.compile(r"&(?:#[0-9]+;?|#[xX][0-9a-fA-F]+;?|([A-Za-z0-9]+[;=]?))")
_CID = re.compile(r":(?<=[cC][iI][dD]:)")  # a search for one character is the quickest
_CID_IN_CSS = re.compile(r"""url\(\s*+["']?cid:([^"')]*+)""", re.IGNORECASE)
_IMAGE_ATTRIBUTES = ("src", "background", "poster")


class TokenKind(Enum):
    TEXT = "text"
    RAW_TEXT = "raw text"
    """The content of a `<style>` or its kin. The token's name is that element's."""
    START_TAG = "start tag"
    END_TAG = "end tag"
    COMMENT = "comment"
    DECLARATION = "declaration"
    """A doctype, `<?xml ...?>`, and whatever else a browser skips up to the next `>`."""
    UNFINISHED = "unfinished"
    """A tag or a comment that the input ends in. A comment has no name."""


# In Python 3.11, an enum's members are slow to look up.
_TEXT, _START_TAG, _END_TAG = TokenKind.TEXT, TokenKind.START_TAG, TokenKind.END_TAG
# A token's kind, by the last group that matched.
_KINDS = {
    "tag": TokenKind.START_TAG,
    "comment": TokenKind.COMMENT,
    "condition": TokenKind.COMMENT,
    "declaration": TokenKind.DECLARATION,
    "name": TokenKind.UNFINISHED,
    None: TokenKind.UNFINISHED,
}


@dataclass(slots=True)
class Attribute:
    spelling: str
    """Its name as written, since MJML minds the case."""
    raw_value: str
    quote: str
    start: int
    value_start: int | None
    """Just inside the quote. `None` if there is no `=`."""
    end: int

    @property
    def name(self) -> str:
        return self.spelling.lower()

    @property
    def value(self) -> str:
        return attribute_text(self.raw_value)


@dataclass(slots=True)
class Token:
    kind: TokenKind
    source: str
    start: int
    end: int
    name: str = ""
    """In lower case."""

    @property
    def text(self) -> str:
        """The token as written."""
        return self.source[self.start : self.end]

    @property
    def spelling(self) -> str:
        """A tag's name as written."""
        start = self.start + (2 if self.source.startswith("</", self.start) else 1)
        return self.source[start : start + len(self.name)]

    @property
    def attributes(self) -> list[Attribute]:
        """A start tag's, in order, repeats included."""
        found = []
        for match in _ATTRIBUTE.finditer(self.source, self.start + 1 + len(self.name), self.end):
            group = match.lastindex or 1
            quote = {2: '"', 3: "'"}.get(group, "")
            value, value_start = (match[group], match.start(group)) if group > 1 else ("", None)
            found.append(Attribute(match[1], value, quote, match.start(), value_start, match.end()))
        return found

    @property
    def is_self_closing(self) -> bool:
        if not self.source.endswith("/>", self.start, self.end):
            return False
        # In `<a href=/docs/>` the slash belongs to the value.
        return self.source[self.end - 3] in " \n\"'" or all(
            attribute.end < self.end - 1 for attribute in self.attributes
        )

    def get(self, name: str) -> str | None:
        """An attribute's value. Of two with one name, a browser keeps the first."""
        return next((each.value for each in self.attributes if each.name == name), None)


def scan(
    source: str,
    position: int = 0,
    limit: int | None = None,
    *,
    raw: Collection[str] = RAW_TEXT_TAGS,
    conditions: bool = False,
) -> Iterator[Token]:
    """The tokens of `source[position:limit]`, which they cover with no gap.

    With `conditions`, it reads as Outlook does: `<!--[if mso]>` ends there, and hides nothing.
    """
    limit = len(source) if limit is None else limit
    search = (_MARKUP_IN_OUTLOOK if conditions else _MARKUP).search
    while match := search(source, position, limit):
        token = _token(match)
        if token.start > position:
            yield Token(_TEXT, source, position, token.start)
        yield token
        position = end = token.end
        if token.name in raw and token.kind is _START_TAG and not token.is_self_closing:
            end_tag = re.compile(rf"</{token.name}[\s/>]", re.ASCII | re.IGNORECASE)
            found = end_tag.search(source, end, limit)
            position = found.start() if found else limit
            if position > end:
                yield Token(TokenKind.RAW_TEXT, source, end, position, token.name)
    if position < limit:
        yield Token(_TEXT, source, position, limit)


def tag_at(source: str, position: int = 0) -> Token:
    """The tag that starts at this position. For one token, this is quicker than `scan`."""
    match = _MARKUP.match(source, position)
    assert match
    return _token(match)


def _token(match: re.Match[str]) -> Token:
    source, (start, end) = match.string, match.span()
    kind, name = _KINDS[match.lastgroup], match["name"] or ""
    if kind is _START_TAG and source[start + 1] == "/":
        kind = _END_TAG
    # Beyond ASCII, lower case can change a name's length, and HTML does not fold it.
    return Token(kind, source, start, end, name.lower() if name.isascii() else name)


def start_tags(source: str) -> Iterator[Token]:
    return (token for token in scan(source) if token.kind is TokenKind.START_TAG)


def visible_text(source: str) -> str:
    """The text between the tags, with no entities, style sheets or title."""
    return "".join(unescape(token.text) for token in scan(source) if token.kind is TokenKind.TEXT)


def link_targets(source: str) -> list[str]:
    """Where the links lead, in order, each once."""
    targets = (tag.get("href") for tag in start_tags(source) if tag.name == "a")
    return list(dict.fromkeys(filter(None, targets)))


def cid_references(source: str) -> list[str]:
    """The ids of the images that the HTML takes from its own message, each once.

    Only the tags that spell `cid:` are read, since this runs for every mail that is sent.
    """
    found: list[str] = []
    position = 0
    while mention := _CID.search(source, position):
        start = source.rfind("<", position, mention.start())
        comment = source.rfind("<!--", position, mention.start())
        if comment > source.rfind("-->", position, mention.start()):
            start = comment  # the tag may be commented out
        position = mention.end()
        for token in scan(source, start, conditions=True) if start >= 0 else ():
            found += _cids_in(token)
            if token.end >= position:
                position = token.end
                break
    return list(dict.fromkeys(unquote(id.strip()) for id in found))


def _cids_in(token: Token) -> Iterator[str]:
    if token.kind is TokenKind.RAW_TEXT and token.name == "style":
        yield from _CID_IN_CSS.findall(token.text)
    for attribute in token.attributes if token.kind is TokenKind.START_TAG else ():
        if attribute.name == "style":
            yield from _CID_IN_CSS.findall(attribute.value)
        elif attribute.name in _IMAGE_ATTRIBUTES:
            scheme, _, id = attribute.value.strip().partition(":")
            if scheme.lower() == "cid":
                yield id


def with_attributes(tag: Token, changes: Mapping[str, str | None]) -> str:
    """A start tag with these attributes set, or removed by `None`. Values are taken as HTML."""
    removals = (
        (len(tag.source[tag.start : each.start].rstrip()), each.end - tag.start, "")
        for each in tag.attributes
        if each.name in changes
    )
    ending = " />" if tag.is_self_closing else ">"
    values = {name: text.replace('"', "&quot;") for name, text in changes.items() if text}
    added = "".join(f' {name}="{text}"' for name, text in values.items())
    return splice(tag.text, removals).removesuffix(ending.strip()).rstrip() + added + ending


def splice(source: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """`source` with each `(start, end, text)` put in. The spans come in order."""
    pieces, position = [], 0
    for start, end, text in edits:
        pieces += [source[position:start], text]
        position = end
    return "".join([*pieces, source[position:]])


def attribute_text(raw_value: str) -> str:
    """In an attribute, `?a=1&copy=2` and `&notify` hold no entity, though in text they would."""
    return _REFERENCE.sub(_resolved, raw_value) if "&" in raw_value else raw_value


def _resolved(reference: re.Match[str]) -> str:
    return html5.get(reference[1], reference[0]) if reference[1] else unescape(reference[0])
