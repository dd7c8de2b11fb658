"""Users' rich text as HTML that is safe inside a mail. It is imported when first used.

Both parsers are slow on some input, and neither can be interrupted. So the work is estimated first,
and a text that would take too much is shown plain: what a user types must not fail a mail. Counts
decide, and not the clock, so that a mail comes out the same each time.
"""

import re
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING

import nh3

from courriel.html import VOID_TAGS, Token, TokenKind, scan, with_attributes
from courriel.rendering.element_styles import ELEMENT_STYLES
from courriel.rendering.limits import Budget
from courriel.rendering.state import current
from courriel.rendering.text import html_to_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_CHARACTERS = 50_000
MAX_DEPTH = 50
# A step is a tag, a line or a character of Markdown's syntax. Each takes up to 20 microseconds.
MAX_STEPS_IN_TEXT = 5_000
MAX_STEPS_IN_MAIL = 20_000

_MARKDOWN_SYNTAX = re.compile(r"[\n\[\]*_~`<>&\\!|#+-]")
# HTML's parser opens these again in each new paragraph, if their attributes differ.
_REOPENED_TAG = re.compile(
    r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]", re.IGNORECASE
)
_UNSHOWN = re.compile(
    r"<(script|style|title)\b.*?(?:</\1>|\Z)|&#\d{9,};?", re.IGNORECASE | re.DOTALL
)
_LINE_TAG = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[A-Za-z/!][^<>]*>")

_TAGS = {
    *("a", "b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "code"),
    *("p", "div", "span", "br", "hr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr"),
    *("th", "td", "img"),
}
# With no style, class or id, the text can neither hide nor pass for a part of the mail.
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script", "style", "title", "template"},
    attributes={
        "*": {"dir"},
        "a": {"href"},
        "img": {"alt"},
        "ol": {"start"},
        "td": {"colspan", "rowspan", "align"},
        "th": {"colspan", "rowspan", "align"},
    },
    url_schemes={"http", "https", "mailto", "tel"},
    url_relative="deny",
)


def rich_text(text: str, *, is_markdown: bool, as_html: bool) -> str:
    """The text for the HTML or for the text part. It is parsed once, so the two always agree."""
    state, key = current.get(), (text, is_markdown)
    if key not in state.rich_texts:
        state.rich_texts[key] = _formatted(text, is_markdown, state.budget)
    if (html := state.rich_texts[key]) is not None:
        return html if as_html else html_to_text(html)
    plain = re.sub(r"\n{3,}", "\n\n", text if is_markdown else _without_tags(text)).strip()
    return "<div>" + escape(plain).replace("\n", "<br>") + "</div>" if as_html else plain


def _formatted(text: str, is_markdown: bool, budget: Budget) -> str | None:
    steps = _steps(text, is_markdown)
    if steps > min(MAX_STEPS_IN_TEXT, MAX_STEPS_IN_MAIL - budget.rich_text_steps):
        return None
    html = from_markdown(text) if is_markdown else sanitized(text)
    budget.rich_text_steps += max(steps, MAX_STEPS_IN_TEXT if html is None else html.count("<"))
    return html


def sanitized(html: str) -> str | None:
    """`None` if it makes too many tags, or nests them too deep."""
    clean = _CLEANER.clean(html)
    if clean.count("<") > 2 * MAX_STEPS_IN_TEXT:
        return None
    tokens, depth = list(scan(clean)), 0
    for token in tokens:
        opens = token.kind is TokenKind.START_TAG and token.name not in VOID_TAGS
        depth += opens - (token.kind is TokenKind.END_TAG)
        if depth > MAX_DEPTH:
            return None
    return "".join(map(_finished, tokens)).strip()


def from_markdown(text: str) -> str | None:
    """Read it as a forum would: a line end is a line break, and HTML shows as it was typed."""
    parser = _parser()
    tokens = parser.parse(text)
    links = (each for token in tokens for each in token.children or () if each.attrs)
    if sum(len(str(value)) for link in links for value in link.attrs.values()) > MAX_CHARACTERS:
        return None  # one long address, with many references to it
    html = parser.renderer.render(tokens, parser.options, {})
    return sanitized(re.sub(r' style="text-align:(\w+)"', r' align="\1"', html))


def _steps(text: str, is_markdown: bool) -> int:
    if len(text) > MAX_CHARACTERS:
        return len(text)
    if not is_markdown:
        return text.count("<") * (1 + len(_REOPENED_TAG.findall(text)) // 5) + len(text) // 100
    # A table's rows get the cells that they leave out.
    paragraphs = [block.split("\n") for block in text.split("\n\n") if "|" in block]
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in paragraphs)
    return len(_MARKDOWN_SYNTAX.findall(text)) + cells + len(text) // 100


def _without_tags(html: str) -> str:
    return unescape(_TAG.sub("", _LINE_TAG.sub("\n", _UNSHOWN.sub("", html))))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # imported here, as `sanitize` need not wait 25 ms

    options = {"html": False, "breaks": True, "xhtmlOut": False}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def _finished(token: Token) -> str:
    if token.kind is TokenKind.TEXT:
        return token.text.replace('"', "&#34;")  # as in any value, which later steps rely on
    if token.kind is not TokenKind.START_TAG:
        return token.text
    if token.name == "img":  # it would tell the text's author when, and where, the mail is read
        return escape(token.get("alt") or "")
    # Later steps look for MJML's tags without reading the attributes around them.
    values = {each.name: escape(each.value) for each in token.attributes}
    return with_attributes(token, values | {"style": ELEMENT_STYLES.get(token.name)})
