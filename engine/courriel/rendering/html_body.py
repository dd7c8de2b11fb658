"""Finishing a rendered body.html, which is sent as written once its style sheets are inlined.

css-inline writes the whole document again, and so drops its doctype, closes VML tags in the wrong
place and turns `<![if !mso]>` into a comment. Here it only works out the styles, on a numbered
copy, and they are put into the author's own text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import css_inline
import tinycss2

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import (
    VOID_TAGS,
    Token,
    TokenKind,
    attribute_text,
    scan,
    splice,
    tag_at,
    with_attributes,
)
from courriel.rendering.inlining import NOT_INLINABLE, nested_too_deeply
from courriel.rendering.mjml.compiler import DocumentLanguage
from courriel.rendering.mjml.links import defuse_links, refuse_empty_links
from courriel.rendering.mjml.marks import without_origins

MAX_OPEN_TAGS = 1_000  # the inliner's parser slows with the square of the depth

_NEED_NO_END = VOID_TAGS | {"p", "li", "dt", "dd", "tr", "td", "th", "option"}
_INLINER = css_inline.CSSInliner(
    link_tags="keep",
    keep_uninlined_css="all",  # also what matches nothing here, such as `#outlook a`
    keep_important=False,  # or no media query could override it
)
# The inliner writes each attribute in one way, and keeps their order.
_STYLED = re.compile(r' _n="(\d+)"(?>(?: (?!style=)[^ =]++="[^"]*+")*) style="([^"]*+)"')
_SHEET = re.compile(r'<style _n="(\d+)"[^>]*>(.*?)</style>', re.DOTALL)
_HAS_SHEET = re.compile("<style", re.IGNORECASE)
_OPENS_CONDITION = re.compile(r"<!(?:--)?\s*\[if\b", re.IGNORECASE)
_NEVER_SHOWN = frozenset(["head", "title", "meta", "link", "base", "style", "script"])
# These attributes tell this inliner, or another, to leave a sheet alone.
_LEAVE_ALONE = ("data-css-inline", "data-embed", "data-premailer", "data-inline-ignore")


def finish_html(html: str, root: Path, path: Path, language: DocumentLanguage) -> str:
    html = defuse_links(refuse_empty_links(html, root)).strip()
    if not html:
        hint = English("Write it, or remove the file to send text only.")
        raise TemplateError(English("the body is empty"), path=path, line=1, hint=hint)
    if "<mj" in html:
        html = without_origins(html)
    if not language.is_source:
        html = _in_language(html, language)
    try:
        return _inlined(html) if _HAS_SHEET.search(html) else html
    except ValueError as error:
        raise TemplateError(
            English("the styles cannot be inlined: %(reason)s", reason=error), path=path, line=1
        ) from None


def _in_language(html: str, language: DocumentLanguage) -> str:
    root = next((token for token in scan(html) if token.kind is TokenKind.START_TAG), None)
    if root is None or root.name != "html":
        return html
    attributes = {"lang": language.tag.replace("_", "-"), "dir": language.direction}
    return splice(html, [(root.start, root.end, with_attributes(root, attributes))])


def _inlined(html: str) -> str:
    tags, sheets = _tags_and_sheets(html)
    if not sheets:
        return html
    try:
        prepared = _with_overrides_important(tuple(sheet.text for sheet in sheets.values()))
    except RecursionError:
        raise nested_too_deeply() from None
    numbered = _INLINER.inline(splice(html, _numbering(tags, sheets, prepared)))
    styles, rests = dict(_STYLED.findall(numbered)), dict(_SHEET.findall(numbered))

    edits = []
    for index, tag in enumerate(tags):
        if sheet := sheets.get(index):
            if rest := rests.get(str(index), "").strip():
                edits.append((sheet.start, sheet.end, f"\n{rest}\n"))
            else:
                edits.append((tag.start, html.find(">", sheet.end) + 1 or len(html), ""))
        elif (style := styles.get(str(index))) and tag.name not in _NEVER_SHOWN:
            edits.append((tag.start, tag.end, _with_style(tag.text, style)))
    return splice(html, edits)


def _tags_and_sheets(html: str) -> tuple[list[Token], dict[int, Token]]:
    """The start tags; and the sheets that hold for every reader, by the index of their tag."""
    tags: list[Token] = []
    sheets, is_conditional = {}, False
    unclosed: Counter[str] = Counter()
    for token in scan(html):
        if token.kind is TokenKind.START_TAG:
            tags.append(token)
            unclosed[token.name] += 1
            if unclosed[token.name] > MAX_OPEN_TAGS and token.name not in _NEED_NO_END:
                raise ValueError(
                    English(
                        "over %(limit)d <%(name)s> tags are left open",
                        limit=MAX_OPEN_TAGS,
                        name=token.name,
                    )
                )
        elif token.kind is TokenKind.END_TAG and unclosed[token.name]:
            unclosed[token.name] -= 1
        elif token.kind in (TokenKind.COMMENT, TokenKind.DECLARATION):
            if "[endif]" in token.text.lower():
                is_conditional = False
            elif _OPENS_CONDITION.match(token.text):
                is_conditional = True
        elif token.kind is TokenKind.RAW_TEXT and token.name == "style" and not is_conditional:
            attributes = {each.name: each.value for each in tags[-1].attributes}
            is_for_all = attributes.get("media", "").strip().lower() in ("", "all", "screen")
            if is_for_all and attributes.keys().isdisjoint(_LEAVE_ALONE):
                sheets[len(tags) - 1] = token
    return tags, sheets


def _numbering(
    tags: list[Token], sheets: dict[int, Token], texts: list[str]
) -> Iterator[tuple[int, int, str]]:
    css = dict(zip(sheets, texts, strict=True))
    for index, tag in enumerate(tags):
        name_end = tag.start + 1 + len(tag.name)
        if index in sheets:
            yield tag.start, sheets[index].end, f'<style _n="{index}">{css[index]}'
        elif tag.name == "style":
            yield name_end, name_end, ' data-css-inline="ignore" '
        else:
            yield name_end, name_end, f' _n="{index}" '


@lru_cache(maxsize=4096)  # layouts and loops repeat their tags
def _with_style(text: str, style: str) -> str:
    tag = tag_at(text)
    if tag.get("style") == attribute_text(style):
        return text
    return with_attributes(tag, {"style": style})


@lru_cache(maxsize=64)
def _with_overrides_important(sheets: tuple[str, ...]) -> list[str]:
    """A rule for `@media` or `:hover` must still beat one that moves into a `style` attribute."""
    parsed = [tinycss2.parse_stylesheet(re.sub("<!--|-->", "", sheet)) for sheet in sheets]
    inlined = {
        _family(item)
        for rules in parsed
        for rule in rules
        if rule.type == "qualified-rule"
        and not NOT_INLINABLE.search(tinycss2.serialize(rule.prelude))
        for item in tinycss2.parse_blocks_contents(rule.content)
        if item.type == "declaration"
    }
    return ["".join(_promoted(rule, inlined, False) for rule in rules) for rules in parsed]


def _promoted(rule: Any, families: set[str], in_media: bool) -> str:
    """The rule as text. If it stays in the head, its properties of `families` get `!important`."""
    if rule.type == "error":
        return ""  # as a browser skips it
    if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
        rules = tinycss2.parse_rule_list(rule.content)
        inner = "".join(
            each.serialize() if each.type == "at-rule" else _promoted(each, families, True)
            for each in rules
        )
        return f"@media{tinycss2.serialize(rule.prelude)}{{{inner}}}"
    selectors = tinycss2.serialize(rule.prelude) if rule.type == "qualified-rule" else ""
    # In a list such as `a, a:hover`, the inliner would take the promotion for the plain selector.
    stays = in_media or all(NOT_INLINABLE.search(each) for each in selectors.split(","))
    if not selectors or not stays:
        return str(rule.serialize()).replace("</", r"<\/")
    items = [item for item in tinycss2.parse_blocks_contents(rule.content) if item.type != "error"]
    for item in items:
        if item.type == "declaration" and _family(item) in families:
            item.important = True
    return f"{selectors}{{{tinycss2.serialize(items)}}}".replace("</", r"<\/")


def _family(declaration: Any) -> str:
    """`padding` for `padding-top`, since either overrides the other."""
    return str(declaration.lower_name.lstrip("-").partition("-")[0])
