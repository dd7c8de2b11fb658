"""What is done to the markup of an HTML part before Jinja compiles it.

Values are refused or guarded where escaping is not enough, tags get their marks, and `mj-include`
and links to style sheets become Jinja.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from jinja2 import nodes

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import Attribute, Token, TokenKind
from courriel.rendering.jinja.filters import RICH_TEXT_FILTERS
from courriel.rendering.jinja.sandbox import MailPart
from courriel.rendering.mjml.marks import COMPUTED_LINK, ORIGIN, mark
from courriel.rendering.outline import EXPRESSION, STATEMENT, Outline
from courriel.rendering.places import Place, places

# An empty address is an error in these. An image or an icon is still of use without its link.
_LINK_TAGS = ("a", "mj-button", "mj-navbar-link")
_ESCAPES = ("e", "escape")
_MARKDOWN_LINK = re.compile(
    rf"""(?<!!)\[[^][]*+\]\({EXPRESSION.pattern}\)|<a\s[^<>]*?\bhref=["']{EXPRESSION.pattern}["']"""
)
_BRACKET_AND_VALUE = re.compile(f"<{EXPRESSION.pattern}")
_COMPUTED_END_TAG = re.compile(f"</{EXPRESSION.pattern}")


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    pieces: tuple[str | nodes.Expr, ...]


def edited_output(outline: Outline, name: str, part: MailPart) -> dict[int, list[nodes.Expr]]:
    """What to print in place of each of the outline's nodes, by its `id`."""
    includes = {tag.start for tag in outline.includes()} if part is MailPart.MJML else ()
    sheets = {tag.start for tag in outline.linked_sheets()} if part is MailPart.HTML else ()
    edits: list[_Edit] = []
    for tag in outline.tokens:
        if part is MailPart.MARKDOWN and not tag.name.startswith("mj-"):
            continue  # it may be code or a link, which only Markdown's parser can tell
        if tag.start in includes:
            edits.append(_include(tag, outline, name))
        elif tag.start in sheets:
            edits.append(_linked_sheet(tag, outline, name))
        elif tag.name and tag.kind in (TokenKind.START_TAG, TokenKind.UNFINISHED):
            edits += _marks(tag, outline, name)
        elif tag.kind is TokenKind.TEXT:
            edits += _escaped_brackets(tag, outline)
    edits.reverse()
    guarded = _guarded_values(outline, part)

    printed: dict[int, list[nodes.Expr]] = {}
    position = 0
    for node, start, end in outline.spans:
        pieces: list[str | nodes.Expr] = []
        position = max(position, start)
        while edits and edits[-1].start < end:
            edit = edits.pop()
            pieces += [outline.source[position : edit.start], *edit.pieces]
            position = edit.end
        if position < end:
            is_text = isinstance(node, nodes.TemplateData)
            pieces.append(outline.source[position:end] if is_text else guarded.get(id(node), node))
        printed[id(node)] = list(_as_nodes(pieces, node.lineno))
    return printed


def _guarded_values(outline: Outline, part: MailPart) -> dict[int, nodes.Expr]:
    """The expressions that need more than escaping, by their `id`, each inside its guard."""
    guarded: dict[int, nodes.Expr] = {}
    if part is MailPart.MARKDOWN:
        for in_markdown, in_html in _MARKDOWN_LINK.findall(outline.source):
            value = outline.expressions[int(in_markdown or in_html)]
            guarded[id(value)] = apply_filter(value, "link address")
        return guarded
    # Where all is escaped anyway, `|e` would only hide a value from the guard on blocks in CSS.
    escapes = [v for v in outline.expressions if isinstance(v, nodes.Filter) and v.name in _ESCAPES]
    if escapes and not outline.tree.find(nodes.EvalContextModifier):
        guarded = {id(value): _unescaped(value) for value in escapes}
    for token in outline.tokens:
        for index, place in places([token]).items():
            value = outline.expressions[index]
            if isinstance(value, nodes.Filter) and value.name in RICH_TEXT_FILTERS:
                hint = English("Put it between tags, or add |striptags.")
                message = English(
                    "|%(name)s gives HTML, which cannot stand in a tag or in CSS", name=value.name
                )
                raise TemplateError(message, line=value.lineno, hint=hint)
            if not _is_authors(value) and (guard := _guard(value, place, token, part, outline)):
                guarded[id(value)] = guard
    return guarded


def _guard(
    value: nodes.Expr, place: Place, token: Token, part: MailPart, outline: Outline
) -> nodes.Expr | None:
    """An MJML mail may take a name in a tag, or whole rules in a sheet, from its values."""
    is_mjml = part is MailPart.MJML
    if place is Place.ATTRIBUTE or (place is Place.CSS_RULES and is_mjml):
        return None
    if place is not Place.TAG:
        is_in_sheet = nodes.Const(token.kind is TokenKind.RAW_TEXT)
        return apply_filter(_unescaped(value), "guard in CSS", nodes.Const(place.name), is_in_sheet)
    if token.kind is TokenKind.TEXT and not _computes_tag_names(outline):
        return None  # its `<` is escaped
    return apply_filter(_unescaped(value), "guard in tag", nodes.Const(is_mjml))


def _escaped_brackets(text: Token, outline: Outline) -> Iterator[_Edit]:
    """`<{{ email }}>` is meant as text, and would be read as a tag."""
    for found in _BRACKET_AND_VALUE.finditer(text.source, text.start, text.end):
        if not _is_authors(outline.expressions[int(found[1])]) and not _computes_tag_names(outline):
            yield _Edit(found.start(), found.start() + 1, ("&lt;",))


def _computes_tag_names(outline: Outline) -> bool:
    return bool(_COMPUTED_END_TAG.search(outline.source))


def _unescaped(value: nodes.Expr) -> nodes.Expr:
    """The value without its `|e`, whose result a guard would take for the author's own markup."""
    match value:
        case nodes.Filter(name="e" | "escape" | "forceescape", node=nodes.Expr() as operand):
            return operand
    return value


def _is_authors(value: nodes.Expr | None) -> bool:
    """Whether the author wrote all that it can print, or vouches for it with `|safe`."""
    if isinstance(value, nodes.CondExpr):
        return _is_authors(value.expr1) and _is_authors(value.expr2)
    if isinstance(value, nodes.Filter):
        return value.name == "safe"
    return value is None or isinstance(value, nodes.Const)


def apply_filter(value: nodes.Node | None, name: str, *args: nodes.Expr) -> nodes.Filter:
    """A node that applies a filter. With no value, it applies to the content of its block."""
    return nodes.Filter(value, name, list(args), [], None, None, lineno=value and value.lineno)


def _as_nodes(pieces: list[str | nodes.Expr], line: int) -> Iterator[nodes.Expr]:
    text: list[str] = []
    for piece in [*pieces, None]:
        if isinstance(piece, str):
            text.append(piece)
            continue
        if text:
            yield nodes.TemplateData("".join(text), lineno=line)
            text.clear()
        if piece is not None:
            yield piece


def _marks(tag: Token, outline: Outline, name: str) -> Iterator[_Edit]:
    """Add the attributes of marks.py to a tag. This also refuses a value that has no quotes."""
    opening = f"<{tag.spelling}"
    name_end = tag.start + len(opening)
    is_plain = not EXPRESSION.search(opening) and not tag.source.startswith(STATEMENT, name_end)
    if tag.name.startswith(("mj-", "mjml")) and is_plain and tag.text.startswith(opening):
        yield _Edit(tag.start, name_end, (opening, mark(ORIGIN, name, outline.line_at(tag.start))))
    if not _holds_jinja(tag.text):
        return
    for attribute in tag.attributes:
        line = outline.line_at(attribute.start)
        if _may_be_unquoted(attribute, tag.source):
            # Escaping leaves spaces alone, so such a value could add attributes of its own.
            raise TemplateError(
                English("the value of %(spelling)s has no quotes", spelling=attribute.spelling),
                line=line,
                hint=English('Write %(spelling)s="{{ ... }}".', spelling=attribute.spelling),
            )
        is_link = attribute.name == "href" and tag.name in _LINK_TAGS
        if is_link and tag.kind is TokenKind.START_TAG and _holds_jinja(attribute.raw_value):
            link_mark = mark(COMPUTED_LINK, name, line)
            yield _Edit(attribute.end - 1, attribute.end, (attribute.quote, link_mark))


def _holds_jinja(text: str) -> bool:
    return STATEMENT in text or bool(EXPRESSION.search(text))


def _may_be_unquoted(attribute: Attribute, source: str) -> bool:
    if attribute.value_start is None:
        return False
    # A statement beside the value may print more of it, or choose another.
    end = attribute.value_start if attribute.quote else attribute.end + 1
    return _holds_jinja(source[attribute.start + len(attribute.spelling) : end])


def _included(path: nodes.Expr, holder: str, line: int) -> nodes.Expr:
    content = apply_filter(
        path, "include file", nodes.Const(holder), nodes.DerivedContextReference()
    )
    content.set_lineno(line)
    return content


def _linked_sheet(tag: Token, outline: Outline, name: str) -> _Edit:
    content = _included(nodes.Const(tag.get("href")), name, outline.line_at(tag.start))
    media = f' media="{escape(media)}"' if (media := tag.get("media")) else ""
    return _Edit(tag.start, tag.end, (f"<style{media}>", content, "</style>"))


def _include(tag: Token, outline: Outline, name: str) -> _Edit:
    """The file is rendered inside the tag, and the MJML parser moves it to where it belongs."""
    if tag.kind is TokenKind.END_TAG:
        return _Edit(tag.start, tag.end, ())
    line, path = outline.line_at(tag.start), tag.get("path")
    if STATEMENT in tag.text:
        hint = English("Put the {% if %} around the whole tag. Its path may hold {{ values }}.")
        raise TemplateError(English("<mj-include> holds a Jinja statement"), line=line, hint=hint)
    if not path:
        raise TemplateError(
            English("<mj-include> has no path"), line=line, hint=English('Add path="./name.mjml".')
        )

    parts = EXPRESSION.split(path)  # text, then an expression's index, and so on
    joined = [outline.expressions[int(p)] if n % 2 else nodes.Const(p) for n, p in enumerate(parts)]
    content = _included(nodes.Concat(joined), name, line)

    origin, opening, closing = mark(ORIGIN, name, line), ">", ""
    if tag.get("type") == "html":
        opening, closing = f"><mj-raw{origin}>", "</mj-raw>"
    elif tag.get("type") == "css":
        inline = ' inline="inline"' if tag.get("css-inline") == "inline" else ""
        opening, closing = f' type="css"><mj-style{origin}{inline}>', "</mj-style>"
    pieces = f"<mj-include{origin}{opening}", content, f"{closing}</mj-include>"
    return _Edit(tag.start, tag.end, pieces)
