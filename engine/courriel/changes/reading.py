"""A mail's HTML, taken apart into what it says, where it leads and how it looks."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from courriel.html import TAG_ATTRIBUTES, TokenKind, tag_at

# `scan` would cost more than the render. So the HTML is split first, and each tag is read once.
MARKUP = re.compile(
    rf"""(<(?:
          (?i:style)\b.*?(?:</(?i:style)\s*>|\Z)
        | /?[A-Za-z][^\s/>]*+ {TAG_ATTRIBUTES} >?
        | !--(?:-?>|.*?(?:-->|\Z))
        | [!?][^>]*+>?
    ))""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
"""`split` gives text and markup by turns. A style sheet is one piece, and so is a comment."""

INLINE_TAGS = frozenset(
    ["a", "b", "code", "del", "em", "font", "i", "s", "small", "span", "strong", "sub", "sup", "u"]
)
_SPOKEN_ATTRIBUTES = ("alt", "title", "aria-label")
_BLANKS = re.compile("[ \t\r\n\f]+")
_PLAIN_COMMENT = re.compile(r"<!--(?!\[if|<!\[endif|>)")
_CONDITION = re.compile(r"\[(?:if|endif)\b", re.IGNORECASE)
_CSS_LITERAL = r"""("[^"\n]*+"|'[^'\n]*+'|url\([^()]*+\))"""
_CSS_COMMENT = re.compile(rf"{_CSS_LITERAL}|/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_SPACING = re.compile(rf"{_CSS_LITERAL}|(?:; ?| )?(\}}) ?| ?([{{;]) ?|(:) ")
_FILLER = "&#847;&zwnj;&nbsp;"
_BREAK = "\0"


class Tag(NamedTuple):
    name: str
    """Empty for all but start tags and style sheets."""
    look: str
    """The tag without its words and its link."""
    words: str
    """What it adds to the text: a break, and what screen readers say of it."""
    link: str


@dataclass(frozen=True)
class Reading:
    lines: list[str]
    links: list[str]
    tags: list[str]
    texts: list[str]
    """The text between each two tags, as it is written."""


def without_comments(html: str) -> str:
    """Outlook's conditional comments stay, since it shows what they hold."""

    def kept(markup: re.Match[str]) -> str:
        return (
            "" if markup[0].startswith("<!--") and not _CONDITION.search(markup[0]) else markup[0]
        )

    return MARKUP.sub(kept, html) if _PLAIN_COMMENT.search(html) else html


def read_html(html: str) -> Reading:
    pieces = MARKUP.split(html.replace(_FILLER, ""))
    texts = pieces[::2]
    tags = list(map(read_tag, pieces[1::2]))
    pieces[1::2] = [tag.words for tag in tags]
    lines = map(plain, filter(None, "".join(pieces).split(_BREAK)))
    links = [tag.link for tag in tags if tag.link]
    return Reading(list(filter(None, lines)), links, [tag.look for tag in tags], texts)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Text between tags, as a browser shows it."""
    return unescape(_BLANKS.sub(" ", text).strip(" "))


@lru_cache(maxsize=4096)
def read_tag(markup: str) -> Tag:
    token = tag_at(markup)
    gap = "" if token.name in INLINE_TAGS or token.kind is TokenKind.COMMENT else _BREAK
    if token.kind is not TokenKind.START_TAG or token.name == "style":
        if token.kind is TokenKind.START_TAG:
            sheet = markup[token.end :].removesuffix("</style>")
            return Tag("style", f"{token.text}{_tidy_css(sheet)}</style>", gap, "")
        return Tag("", _BLANKS.sub(" ", markup), gap, "")
    look, words, link = [token.name], gap, ""
    for attribute in sorted(token.attributes, key=lambda each: each.name):
        if attribute.name == "href" and token.name in ("a", "area"):
            link = attribute.value
        elif attribute.name in _SPOKEN_ATTRIBUTES:
            words += f"{_BREAK}{attribute.raw_value}{_BREAK}"
        else:
            value = _BLANKS.sub(" ", attribute.raw_value).replace('"', "&quot;")
            value = _tidy_css(value).removesuffix(";") if attribute.name == "style" else value
            look.append(f'{attribute.name}="{value}"')
    return Tag(token.name, f"<{' '.join(look)}>", words, link)


def _tidy_css(css: str) -> str:
    """Without its comments, or the spaces and last semicolons that a formatter moves."""
    css = _BLANKS.sub(" ", _CSS_COMMENT.sub(lambda found: found[1] or "", css))
    return _CSS_SPACING.sub(lambda found: "".join(found.groups("")), css).strip(" ")
