"""What Gmail keeps of a mail, with its style sheets and without them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import tinycss2

from courriel.html import Token, TokenKind, scan, visible_text
from courriel.rendering.clients import GMAIL_CLIP_BYTES, UNREADABLE, rules
from courriel.rendering.clients.css import Dialect, Lost
from courriel.rendering.clients.rules import (
    GOOGLE,
    ClientView,
    Reason,
    Rule,
    caniemail,
    email_bugs,
    unsupported,
)
from courriel.rendering.clients.sieve import Sieve, excerpt, opens_element

SHEET_BUDGET = 16_384
"""The characters that all style sheets may hold together."""

CLIPPED = Rule(Reason.CLIPPED, email_bugs(90))
NO_SHEETS = Rule(Reason.NO_SHEETS, GOOGLE)
OVER_BUDGET = Rule(Reason.OVER_BUDGET, GOOGLE)
SHEET_IN_BODY = Rule(Reason.SHEET_IN_BODY, GOOGLE)
SYNTAX_ERROR = Rule(Reason.SYNTAX_ERROR, GOOGLE)
NESTED_AT_RULE = Rule(Reason.NESTED_AT_RULE, email_bugs(21))
# Either of these makes Gmail drop the whole sheet or attribute that holds it.
UPPERCASE_IMPORTANT = Rule(
    Reason.UPPERCASE_IMPORTANT, email_bugs(13), r"!\s*+(?!important)(?i:important)"
)
SPACED_RGB = Rule(
    Reason.COLOR_SYNTAX, caniemail("css-rgb"), r"(?i:rgba?)\(\s*+[\d.%]++\s++[\d.][^(),]*+\)"
)

DIALECT = Dialect(
    tags=(
        rules.DARK_META,
        rules.SCRIPT_ELEMENTS,
        Rule(Reason.ELEMENT, GOOGLE, r"^<link\b"),
        *unsupported(Reason.ELEMENT, rules.MODERN_ELEMENTS),
    ),
    attributes=(
        rules.SCRIPT_ATTRIBUTES,
        Rule(Reason.COLOR_SYNTAX, caniemail("css-modern-color"), r"^style=.*\b(ok)?(lch|lab)\("),
        Rule(Reason.VALUE, caniemail("image-base64"), r"^src=\s*data:", on="img"),
    ),
    at_rules=(
        rules.DARK_STYLES,
        Rule(Reason.AT_RULE, GOOGLE, "^@import"),
        # Of media features, it knows only the width, the orientation and the resolution.
        Rule(
            Reason.AT_RULE,
            GOOGLE,
            r"^@media.*\(\s*+(?!\(|(min-|max-)?((device-)?width|orientation|resolution)\s*:)",
        ),
        *unsupported(Reason.AT_RULE, rules.MODERN_AT_RULES),
    ),
    selectors=(
        Rule(Reason.SELECTOR, GOOGLE, r"(?<!\\):(?!hover\b)"),
        Rule(Reason.SELECTOR, GOOGLE, r"(?<!\\)\[(?!\s*class\s*~=)"),
    ),
    declarations=(
        *unsupported(Reason.PROPERTY, rules.MODERN_PROPERTIES),
        *unsupported(Reason.VALUE, {**rules.MODERN_VALUES, "css-text-indent": "^text-indent:-"}),
    ),
)

_HEAD_TAGS = ("html", "head", "title", "meta", "link", "base", "style", "script", "noscript")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_MAY_BE_FATAL = re.compile(f"{UPPERCASE_IMPORTANT.pattern}|{SPACED_RGB.pattern}")
_LAST_RULE = "\n.last-rule{}"
_CLIP_NOTICE = (
    '<p dir="ltr" style="margin:0;padding:16px;background:#fff;color:#222;font:13px Arial,'
    'sans-serif;text-align:left">[Message clipped]&nbsp; <u style="color:#15c">View entire '
    "message</u></p>"
)


@dataclass(frozen=True)
class Dropped:
    """A style sheet or a `style` attribute that Gmail drops whole."""

    tag: Token
    rule: Rule
    text: str
    """The CSS at the fault."""


def gmail(html: str, weigh: Callable[[str], int]) -> ClientView:
    sieve = Sieve(DIALECT)
    cut = _clip_offset(html, weigh)
    dropped = {each.tag.start: each for each in dropped_styles(html[:cut])}
    for token in scan(html, 0, cut):
        _take(sieve, token, dropped.get(token.start))
    if cut == len(html):
        return sieve.view()
    first = next(
        (token for token in scan(html, cut) if visible_text(token.text).strip() and not token.name),
        next(scan(html, cut)),
    )
    sieve.note(CLIPPED, visible_text(first.text), first)
    return sieve.view(_end_tags(html[:cut]) + _CLIP_NOTICE)


def gmail_basic(html: str) -> ClientView:
    """Gmail with no style sheets. It never clips, since "View entire message" is this view too."""
    sieve = Sieve(DIALECT)
    for token in scan(html):
        if token.kind is TokenKind.START_TAG and token.name == "style":
            sieve.skip(token)
        elif token.kind is TokenKind.RAW_TEXT and token.name == "style":
            for rule in tinycss2.parse_stylesheet(token.text):
                if rule.type in ("at-rule", "qualified-rule"):
                    sieve.note(NO_SHEETS, rule.serialize(), token)
        else:
            _take(sieve, token, _dropped_attribute(token))
    return sieve.view()


def dropped_styles(html: str) -> Iterator[Dropped]:
    spent, is_in_body = 0, False
    tag = None
    # The scan stops after the last of these, which in most mails is still in the head.
    lowered = html.lower()
    last = max(map(lowered.rfind, ("<style", "important", "rgb(", "rgba(")))
    for token in scan(html):
        if token.kind is TokenKind.START_TAG:
            if token.start > last:
                return
            tag, is_in_body = token, is_in_body or token.name not in _HEAD_TAGS
            if dropped := _dropped_attribute(token):
                yield dropped
        elif token.kind is TokenKind.RAW_TEXT and token.name == "style" and tag:
            spent += 0 if is_in_body else token.end - token.start
            if is_in_body or spent > SHEET_BUDGET:
                rule = SHEET_IN_BODY if is_in_body else OVER_BUDGET
                yield Dropped(tag, rule, excerpt(token.text))
            elif fault := _fault_in_sheet(token.text):
                yield Dropped(tag, *fault)


def _take(sieve: Sieve, token: Token, dropped: Dropped | None) -> None:
    if dropped:
        sieve.note(dropped.rule, dropped.text, token)
        if token.name == "style":
            sieve.skip(token)
        else:
            sieve.take(token, {"style": None})
    elif token.kind is not TokenKind.COMMENT:
        sieve.take(token)


def _dropped_attribute(token: Token) -> Dropped | None:
    if token.kind is TokenKind.START_TAG and _MAY_BE_FATAL.search(token.text):
        fault = _fatal_spelling(token.get("style") or "")
        return Dropped(token, *fault) if fault else None
    return None


def _fatal_spelling(css: str) -> Lost | None:
    css = _COMMENT.sub("", css)
    for rule in (UPPERCASE_IMPORTANT, SPACED_RGB):
        if found := re.search(rule.pattern, css):
            return rule, found[0]
    return None


@lru_cache(maxsize=256)
def _fault_in_sheet(sheet: str) -> Lost | None:
    # The parser silently closes a brace that was left open. To notice that, we add a last rule,
    # which stands alone only if all the braces were closed.
    try:
        *parsed, last = tinycss2.parse_stylesheet(sheet + _LAST_RULE, skip_whitespace=True)
    except UNREADABLE:
        return SYNTAX_ERROR, excerpt(sheet)
    lines = re.split(r"\r\n|[\r\n\f]", sheet + _LAST_RULE)
    is_closed = last.source_line == len(lines)
    rule, node = next(_faults(parsed), (None if is_closed else SYNTAX_ERROR, last))
    if rule:
        # If the fault is at a brace on a line of its own, quote the nearest words before it.
        *before, line = lines[: node.source_line]
        near = (line[max(node.source_column - 40, 0) :], *reversed(before))
        return rule, excerpt(next((each for each in near if re.search(r"\w", each)), line))
    return _fatal_spelling(sheet)


def _faults(parsed: list[Any]) -> Iterator[tuple[Rule | None, Any]]:
    waiting = [(node, False) for node in reversed(parsed)]
    while waiting:
        node, is_in_at_rule = waiting.pop()
        inside = []
        if node.type == "error":
            yield SYNTAX_ERROR, node
        elif node.type == "at-rule" and is_in_at_rule:
            yield NESTED_AT_RULE, node
        elif node.type in ("at-rule", "qualified-rule"):
            inside = [*node.prelude, *tinycss2.parse_blocks_contents(node.content or [])]
        elif node.type == "declaration":
            inside = node.value
            if ":" in inside and not node.lower_name.startswith(("--", "filter")):
                yield SYNTAX_ERROR, node  # it lacks its semicolon, and runs into the next one
        waiting += ((each, is_in_at_rule or node.type == "at-rule") for each in reversed(inside))


def _clip_offset(html: str, weigh: Callable[[str], int]) -> int:
    """Where the HTML passes the limit. A tag is not cut in two."""
    room = GMAIL_CLIP_BYTES
    for token in scan(html) if weigh(html) > room else ():
        if (weight := weigh(token.text)) > room:
            kept = token.text.encode()[:room].decode(errors="ignore")
            return token.start + (len(kept) if token.kind is TokenKind.TEXT else 0)
        room -= weight
    return len(html)


def _end_tags(html: str) -> str:
    """Close what is open, or a browser would move the notice above the table that it is in."""
    opened: list[str] = []
    for token in scan(html):
        if opens_element(token):
            opened.append(token.name)
        elif token.kind is TokenKind.END_TAG and token.name in opened[-20:]:
            while opened.pop() != token.name:
                pass
    return "".join(f"</{name}>" for name in reversed(opened) if name not in ("html", "body"))
