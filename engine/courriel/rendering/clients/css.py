"""Removing the CSS that a client does not read. CSS that loses nothing is left as written."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

from courriel.rendering.clients.colors import parse
from courriel.rendering.clients.rules import Reason, Rule, caniemail

NESTING = Rule(Reason.SELECTOR, caniemail("css-nesting"))

_GROUPS = ("media", "supports", "layer", "container")
_VENDOR = re.compile("^-(?:webkit|moz)-")  # browsers read these as the plain property

Lost = tuple[Rule, str]


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool = False

    def __str__(self) -> str:
        return f"{self.name}:{self.value}{' !important' if self.is_important else ''}"


@dataclass(frozen=True, eq=False)
class Dialect:
    """What a client removes, and how it reads the rest."""

    tags: tuple[Rule, ...] = ()
    attributes: tuple[Rule, ...] = ()
    """Each is searched in `name=value`, and takes the whole attribute."""
    at_rules: tuple[Rule, ...] = ()
    selectors: tuple[Rule, ...] = ()
    declarations: tuple[Rule, ...] = ()
    read: Callable[[Declaration, str], Declaration] = lambda declaration, tag: declaration
    """How it reads a declaration that it keeps, on this tag. In a style sheet, the tag is empty."""


def first_match(rules: Iterable[Rule], text: str, tag: str = "") -> Rule | None:
    lowered = text.lower()
    for rule in rules:
        is_for_tag = not rule.on or (tag and re.fullmatch(rule.on, tag))
        if is_for_tag and re.search(rule.pattern, lowered, re.DOTALL):
            return rule
    return None


@lru_cache(maxsize=4096)  # layouts and loops repeat their styles
def filter_style(style: str, tag: str, dialect: Dialect) -> tuple[str, tuple[Lost, ...]]:
    lost: list[Lost] = []
    return _block(style, tag, dialect, lost), tuple(lost)


@lru_cache(maxsize=64)
def filter_sheet(sheet: str, dialect: Dialect) -> tuple[str, tuple[Lost, ...]]:
    lost: list[Lost] = []
    rules = tinycss2.parse_stylesheet(sheet)
    kept = _rules(rules, dialect, lost)
    if kept == _rules(rules, Dialect(), []):
        return sheet, tuple(lost)
    # An escaped `</style>` in a string is written back plainly, and would end the element.
    return kept.replace("</", r"<\/"), tuple(lost)


def _rules(rules: list[Any], dialect: Dialect, lost: list[Lost]) -> str:
    kept = []
    for rule in rules:
        if rule.type == "at-rule":
            kept.append(_at_rule(rule, dialect, lost))
        elif rule.type == "qualified-rule":
            if selectors := _selectors(rule.prelude, dialect, lost):
                block = _block(tinycss2.serialize(rule.content), "", dialect, lost)
                kept.append(f"{selectors} {{{block}}}")
        elif rule.type == "whitespace":
            kept.append(rule.value)
    return "".join(kept)


def _at_rule(rule: Any, dialect: Dialect, lost: list[Lost]) -> str:
    head = f"@{rule.at_keyword} {_text(rule.prelude)}".strip()
    if cause := first_match(dialect.at_rules, head):
        lost.append((cause, head))
        return ""
    if rule.lower_at_keyword not in _GROUPS or rule.content is None:
        return str(rule.serialize())
    return f"{head} {{{_rules(tinycss2.parse_rule_list(rule.content), dialect, lost)}}}"


def _selectors(prelude: list[Any], dialect: Dialect, lost: list[Lost]) -> str:
    selectors: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            selectors.append([])
        else:
            selectors[-1].append(token)
    kept = []
    for selector in map(_text, selectors):
        if cause := first_match(dialect.selectors, selector):
            lost.append((cause, selector))
        else:
            kept.append(selector)
    return ", ".join(kept)


def _block(css: str, tag: str, dialect: Dialect, lost: list[Lost]) -> str:
    kept, is_changed = [], False
    for item in tinycss2.parse_blocks_contents(css):
        if item.type == "declaration":
            name = item.name if item.name.startswith("--") else item.lower_name
            written = Declaration(
                tinycss2.serialize_identifier(name), _text(item.value), item.important
            )
            shown = _as_shown(written, item.value, tag, dialect, lost)
            is_changed = is_changed or shown != written
            kept += [f"{shown};"] if shown else []
        elif item.type == "qualified-rule" and dialect.selectors:
            lost.append((NESTING, _text(item.prelude)))
            is_changed = True
        elif item.type in ("qualified-rule", "at-rule"):
            kept.append(item.serialize())
    return "".join(kept) if is_changed else css


def _as_shown(
    written: Declaration, tokens: list[Any], tag: str, dialect: Dialect, lost: list[Lost]
) -> Declaration | None:
    cause = first_match(dialect.declarations, _VENDOR.sub("", str(written)), tag)
    if cause is None:
        return dialect.read(written, tag)
    lost.append((cause, str(written)))
    if cause.reason is Reason.BACKGROUND_IMAGE and written.name == "background":
        for color in (token.serialize() for token in tokens if parse(token)):
            return written._replace(value=color)
    return None


def _text(tokens: list[Any]) -> str:
    return str(tinycss2.serialize(each for each in tokens if each.type != "comment")).strip()
