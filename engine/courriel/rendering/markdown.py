"""From a rendered body.md to HTML. It is imported when first used.

Markdown is read with a stand-in for each value, so no value can change its structure, and mails
that differ only in their values share the work.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import TokenKind, link_targets, scan, visible_text
from courriel.i18n.placeholders import PLACEHOLDER
from courriel.rendering.element_styles import ELEMENT_STYLES
from courriel.rendering.markdown_values import lift_values
from courriel.rendering.mjml.lifting import mjml_tags
from courriel.rendering.mjml.links import empty_link_error
from courriel.rendering.mjml.marks import without_origins
from courriel.rendering.outline import EXPRESSION, stand_in
from courriel.rendering.places import Place, as_css, places, value_in_tag_error
from courriel.rendering.sized_cache import SizedCache

_CODE_INDENT = 4
_PARAGRAPH = f'<p style="{ELEMENT_STYLES["p"]}">'
_VALUE = re.compile(f"({re.escape(_PARAGRAPH)})?{EXPRESSION.pattern}(?(1)(</p>)?)")
_WORDS_IN_TAG = re.compile(' (?:alt|title)="[^"]*"')
_STARTS_WITH_BLOCK = re.compile(r"<(?:p|div|h[1-6r]|[uod]l|table|blockquote|pre)[ >]")


@dataclass(frozen=True)
class ArticlePart:
    markup: str
    is_mjml: bool = False
    """An MJML element that stands between two paragraphs, such as a button."""


@dataclass(frozen=True)
class Article:
    heading: str
    """The `# heading` that it starts with, if any, as HTML."""
    parts: list[ArticlePart]


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Percent-encode an address, but not the stand-ins in it."""
        pieces = re.split("(\ue000\\d+\ue001)", url)
        pieces[::2] = map(super().normalizeLink, pieces[::2])
        return "".join(pieces)


def _mjml_block(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """A rule for markdown-it: from a line that starts an MJML element, to the line that ends it."""
    start = state.bMarks[start_line] + state.tShift[start_line]
    if state.level or not state.src.startswith("<mj-", start):
        return False
    if silent:
        return True
    depth, end = 0, len(state.src)
    for tag in mjml_tags(state.src, start):
        depth += -1 if tag.kind is TokenKind.END_TAG else not tag.is_self_closing
        if depth <= 0:
            end = tag.end
            break
    state.line = min(start_line + state.src.count("\n", start, end) + 1, end_line)
    state.push("mjml", "", 0).content = state.getLines(start_line, state.line, 0, False)
    return True


def _indented(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """A rule for markdown-it: lines that a template indents are read as if they were not."""
    outer = state.blkIndent
    if state.level or state.sCount[start_line] - outer < _CODE_INDENT:
        return False
    state.blkIndent = state.sCount[start_line]
    state.md.block.tokenize(state, start_line, end_line)
    state.blkIndent = outer
    return True


def _paragraph(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """markdown-it's rule, but ending at an indented list, which it would take for more text."""
    last, line = state.lineMax, start_line + 1
    while line < last and not state.isEmpty(line) and not _starts_block(state, line):
        line += 1
    state.lineMax = line
    paragraph(state, start_line, end_line, silent)
    state.lineMax = last
    return True


def _starts_block(state: StateBlock, line: int) -> bool:
    rules = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    starts = state.sCount[line] >= 0 and any(r(state, line, state.lineMax, True) for r in rules)
    state.parentType = outer
    return starts


# Templates indent what stands in an `if` or a loop, which must not turn it into code.
_PARSER = _Parser("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])
_PARSER.disable("code")
_PARSER.block.ruler.before("table", "indented", _indented)
_PARSER.block.ruler.at("paragraph", _paragraph)
_PARSER.block.ruler.before("html_block", "mjml", _mjml_block, {"alt": ["paragraph"]})


def to_article(source: str) -> Article:
    """Raises TemplateError, with no path."""
    text, values = lift_values(source)
    if not text.strip():
        raise TemplateError(
            English("the body is empty"), hint=English("Write it, or remove the file.")
        )
    return _article(text, values)


def _article(text: str, values: list[str]) -> Article:
    heading, *parts = _cached_gaps(text)
    return Article(heading.filled(values).markup, [part.filled(values) for part in parts])


def to_line(source: str) -> str:
    """A title or a preheader: its words, as HTML with no tags."""
    article = _article(*lift_values(source))
    return plain_line(article.heading + "".join(part.markup for part in article.parts))


def plain_line(html: str) -> str:
    return escape(re.sub("[ \t\n]+", " ", visible_text(html)).strip(" "))


def elements_of(*strings: str) -> frozenset[str]:
    """The tags that translatable strings make, whether filled in or not. Plain text has none."""
    texts = (PLACEHOLDER.sub(stand_in(0), lift_values(string)[0]) for string in strings)
    return frozenset().union(*map(_elements, texts))


@lru_cache(maxsize=4096)
def _elements(text: str) -> frozenset[str]:
    html = _PARSER.render(EXPRESSION.sub(stand_in(0), text))  # values may change places
    tags = [_WORDS_IN_TAG.sub("", tag.text) for tag in scan(html) if tag.kind is not TokenKind.TEXT]
    return frozenset([] if tags == ["<p>", "</p>"] else tags)


class _WithGaps:
    """A part whose values are still stand-ins."""

    def __init__(self, markup: str, *, is_mjml: bool = False) -> None:
        self._markup, self._is_mjml = markup, is_mjml
        self._places = places(scan(markup, conditions=True))
        if Place.TAG in self._places.values():
            raise value_in_tag_error()
        targets = (EXPRESSION.fullmatch(target) for target in link_targets(markup))
        self._links = [int(target[1]) for target in targets if target]

    def filled(self, values: Sequence[str]) -> ArticlePart:
        if any(not values[index].strip() for index in self._links):
            raise empty_link_error()
        return ArticlePart(
            _VALUE.sub(lambda gap: self._fill(gap, values), self._markup), self._is_mjml
        )

    def _fill(self, gap: re.Match[str], values: Sequence[str]) -> str:
        opening, index, closing = gap[1] or "", int(gap[2]), gap[3] or ""
        value, place = values[index], self._places.get(index)
        if place is Place.ATTRIBUTE:
            return escape(visible_text(value)) if "<" in value or '"' in value else value
        if place:
            return as_css(unescape(value), place).replace('"', "'")
        if closing and _STARTS_WITH_BLOCK.match(value):  # as from `|markdown`, with its own <p>
            return value
        return opening + value + closing


def _gaps(text: str) -> list[_WithGaps]:
    """The leading heading, which may be empty, and then the parts."""
    tokens = _PARSER.parse(text)
    for token in tokens:
        _style(token)
    # A heading is three tokens. One with a link or an image stays, as a title holds only words.
    starts_with_heading = bool(tokens) and tokens[0].tag == "h1"
    inside = (tokens[1].children or []) if starts_with_heading else []
    length = (
        3 if starts_with_heading and all(each.tag not in ("a", "img") for each in inside) else 0
    )
    return [_WithGaps(_html(tokens[:length])), *_parts(tokens[length:])]


_cached_gaps = SizedCache(_gaps)


def _parts(tokens: list[Token]) -> Iterator[_WithGaps]:
    for is_mjml, group in groupby(tokens, lambda token: token.type == "mjml"):
        run = list(group)
        markup = "\n".join(token.content for token in run) if is_mjml else _html(run)
        yield _WithGaps(markup, is_mjml=is_mjml)


def _html(tokens: list[Token]) -> str:
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return str(html).replace("<pre><code", f'<pre style="{ELEMENT_STYLES["pre"]}"><code')


def _style(token: Token) -> None:
    if token.type in ("fence", "code_inline"):
        token.content = without_origins(token.content)
    elif token.type == "link_open":
        token.attrSet("class", "link")
    elif token.nesting >= 0 and token.tag in ELEMENT_STYLES:
        alignment = token.attrGet("style") or ("text-align:start" if token.tag == "th" else "")
        token.attrSet("style", f"{ELEMENT_STYLES[token.tag]};{alignment}".rstrip(";"))
    for child in token.children or ():
        _style(child)
