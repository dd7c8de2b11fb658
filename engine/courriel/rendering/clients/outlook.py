"""What classic Outlook for Windows reads of a mail. Word lays it out, which a browser cannot."""

import operator
import re
from dataclasses import replace
from html import escape

from courriel.html import Token, TokenKind, scan
from courriel.rendering.clients import rules
from courriel.rendering.clients.colors import parse
from courriel.rendering.clients.css import Declaration, Dialect
from courriel.rendering.clients.row_padding import with_shared_padding
from courriel.rendering.clients.rules import MJML, ClientView, Reason, Rule, caniemail, unsupported
from courriel.rendering.clients.sieve import Sieve

CONDITION = Rule(Reason.CONDITION, MJML)
VML = Rule(Reason.VML, MJML)

_PROPERTIES = {
    "css-border-radius": "^border(-[a-z]+)*-radius:",
    "css-border-spacing": "^border-spacing:",
    "css-box-sizing": "^box-sizing:",
    "css-background-position": "^background-position",
    "css-background-repeat": "^background-repeat:",
    "css-background-size": "^background-size:",
    "css-display": "^display:(?!none)",
    "css-float": "^float:",
    "css-clear": "^clear:",
    "css-gap": "^(row-|column-)?gap:",
    "css-column-count": "^column(s|-count):",
    "css-min-width": "^min-width:",
    "css-min-height": "^min-height:",
    "css-max-height": "^max-height:",
    "css-object-fit": "^object-fit:",
    "css-opacity": "^opacity:",
    "css-outline": "^outline",
    "css-overflow": "^overflow(-[xy])?:",
    "css-table-layout": "^table-layout:",
    "css-text-overflow": "^text-overflow:",
    "css-white-space": "^white-space:",
    "css-word-spacing": "^word-spacing:",
    "css-word-wrap": "^word-wrap:",
}
_BACKGROUND_IMAGES = {
    "css-background-image": r"^background(-image)?:.*url\(",
    "css-linear-gradient": r"^background(-image)?:.*linear-gradient\(",
    "css-radial-gradient": r"^background(-image)?:.*radial-gradient\(",
}
_VALUES = {
    "css-rgba": r"\brgba\(",
    "css-rgb": r"\brgb\(([^(),]*\)|([^(),]*,){3})",
    "css-variables": r"\bvar\(",
    "css-unit-calc": r"\bcalc\(",
    "css-function-clamp": r"\bclamp\(",
    "css-unit-rem": r"[\s:/]-?[\d.]+rem\b",
    "css-unit-vh": r"[\s:][\d.]+vh\b",
    "css-unit-vw": r"[\s:][\d.]+vw\b",
    "css-margin": r"^margin[a-z-]*:.*\bauto\b",
    "css-text-align": "^text-align:(start|end)",
}
_SELECTORS = {
    "css-selector-attribute": r"(?<!\\)\[",
    "css-selector-child": ">",
    "css-selector-adjacent-sibling": r"\+",
    "css-selector-general-sibling": "~",
    "css-selector-universal": r"\*",
    "css-pseudo-class-hover": r"(?<!\\):(?!link\b)",
}


def _only_on(tags: str, feature: str, pattern: str) -> Rule:
    return Rule(Reason.PROPERTY_HERE, caniemail(feature), pattern, on=tags)


def _read(declaration: Declaration, tag: str) -> Declaration:
    """Two properties of Word's own, which MJML's buttons and menus rely on."""
    if declaration.name == "mso-padding-alt" and tag in ("td", "th"):
        return Declaration("padding", declaration.value, True)
    if declaration.name == "mso-hide" and declaration.value.lower() == "all":
        return Declaration("display", "none", True)
    return declaration


DIALECT = Dialect(
    tags=(
        rules.DARK_META,
        rules.SCRIPT_ELEMENTS,
        *unsupported(Reason.ELEMENT, rules.MODERN_ELEMENTS),
        # We fetch no sheet, so we recognise a sheet of web fonts by its address.
        Rule(Reason.ELEMENT, caniemail("css-at-font-face"), r"^<link\b.*font"),
    ),
    attributes=(
        rules.SCRIPT_ATTRIBUTES,
        Rule(Reason.BACKGROUND_IMAGE, caniemail("html-background"), "^background=", "(?!body$).*"),
    ),
    at_rules=(
        rules.DARK_STYLES,
        *unsupported(Reason.AT_RULE, {"css-at-media": "^@media(?! (all|screen)$)"}),
        *unsupported(Reason.AT_RULE, rules.MODERN_AT_RULES),
        Rule(Reason.AT_RULE, caniemail("css-at-font-face"), "^@import.*font"),
    ),
    selectors=(*unsupported(Reason.SELECTOR, _SELECTORS),),
    declarations=(
        *unsupported(Reason.BACKGROUND_IMAGE, _BACKGROUND_IMAGES),
        *unsupported(Reason.PROPERTY, rules.MODERN_PROPERTIES | _PROPERTIES),
        *unsupported(Reason.VALUE, rules.MODERN_VALUES),
        *unsupported(Reason.VALUE, _VALUES),
        Rule(Reason.VALUE, caniemail("css-important"), " !important$", on=".*"),
        _only_on("(?!t[dh]$).*", "css-padding", "^padding"),
        _only_on("(?!table$).*", "css-max-width", "^max-width:"),
        _only_on("body|span|div|p|img", "css-width", "^width:"),
        _only_on("body|span|div|p", "css-height", "^height:"),
        _only_on("body|span", "css-margin", "^margin"),
        _only_on("p|div", "css-border", "^border(-top|-right|-bottom|-left)?:"),
        _only_on("img", "css-display-none", "^display:none"),
    ),
    read=_read,
)

_VERSIONS = {"mso": 16, "vml": 1}
_COMPARISONS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}
_IF = re.compile(r"<!(?:--)?\s*\[if\b([^\]]*)\]", re.IGNORECASE)
_END_IF = re.compile(r"<!(?:--\s*<!)?\s*\[endif\]", re.IGNORECASE)
_TEST = re.compile(r"(?:\b([lg]te?)\s+)?\b([a-z]+)(?:\s*(\d+(?:\.\d+)?))?")
_INNERMOST = re.compile(r"\(([^()]*)\)")
_MAX_CONDITION_CHARS = 200
_SHAPES = ("v:rect", "v:roundrect")
_SIZE = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*[\d.]+(?:px|pt|%)")


def outlook(html: str) -> ClientView:
    sieve = Sieve(DIALECT)
    conditions = [True]  # for each open condition, whether what it holds is shown
    for token in scan(html, conditions=True):
        is_comment = token.kind in (TokenKind.COMMENT, TokenKind.DECLARATION)
        if is_comment and (opening := _IF.match(token.text)):
            conditions.append(conditions[-1] and holds(opening[1]))
            if conditions[-2] and not conditions[-1]:
                sieve.note(CONDITION, f"[if{opening[1]}]", token)
        elif is_comment and _END_IF.match(token.text):
            del conditions[max(len(conditions) - 1, 1) :]
        elif conditions[-1] and token.kind is not TokenKind.COMMENT:
            _take(sieve, token)
    view = sieve.view()
    return replace(view, html=with_shared_padding(view.html))


def holds(condition: str) -> bool:
    """Whether Outlook 2016 and later pass a test such as `(gte mso 9)|(IE)`."""
    # Each test becomes a 1 or a 0. Then each pair of brackets does, from the inside.
    digits = "".join(_TEST.sub(_passes, condition.lower()[:_MAX_CONDITION_CHARS]).split())
    while _INNERMOST.search(digits):
        digits = _INNERMOST.sub(lambda group: str(int(_is_true(group[1]))), digits)
    return _is_true(digits)


def _passes(test: re.Match[str]) -> str:
    comparison, name, version = test.groups()
    if name not in _VERSIONS:
        return str(int(name == "true"))
    compare = _COMPARISONS.get(comparison, operator.eq)
    return str(int(not version or compare(_VERSIONS[name], float(version))))


def _is_true(digits: str) -> bool:
    alternatives = (each.split("&") for each in digits.replace("!!", "").split("|"))
    return any(all(test in ("1", "!0") for test in tests) for tests in alternatives)


def _take(sieve: Sieve, token: Token) -> None:
    is_start = token.kind is TokenKind.START_TAG
    if token.name == "xml" and is_start:
        sieve.skip(token)  # Word's settings, which a browser would print
    elif token.name in _SHAPES and is_start:
        sieve.note(VML, f"<{token.spelling}", token)
        sieve.write(_box_for(token) + ("</div>" if token.is_self_closing else ""))
    elif token.name in _SHAPES:
        sieve.write("</div>")
    elif token.name.startswith(("v:", "w:", "o:")):
        if is_start and token.name.startswith("v:") and token.name != "v:textbox":
            sieve.note(VML, f"<{token.spelling}", token)
    else:
        sieve.take(token)


def _box_for(shape: Token) -> str:
    """A shape's size and colour, without which a button's white words could not be read."""
    written = (shape.get("style") or "").lower()
    style = _SIZE.findall(written)
    if parse(color := shape.get("fillcolor") or ""):
        style.append(f"background-color:{color}")
    if "v-text-anchor:middle" in written.replace(" ", ""):
        style.append("align-content:center")
    return f'<div style="{escape(";".join(style))}">'
