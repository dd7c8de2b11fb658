"""What a client's rule is, and where the rules come from."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    """Why something is removed. The studio has a heading for each."""

    CLIPPED = "clipped"
    NO_SHEETS = "no-sheets"
    OVER_BUDGET = "over-budget"
    SHEET_IN_BODY = "sheet-in-body"
    SYNTAX_ERROR = "syntax-error"
    NESTED_AT_RULE = "nested-at-rule"
    UPPERCASE_IMPORTANT = "uppercase-important"
    COLOR_SYNTAX = "color-syntax"
    CONDITION = "condition"
    VML = "vml"
    ELEMENT = "element"
    DARK_STYLES = "dark-styles"
    AT_RULE = "at-rule"
    SELECTOR = "selector"
    BACKGROUND_IMAGE = "background-image"
    PROPERTY = "property"
    PROPERTY_HERE = "property-here"
    VALUE = "value"


class Citation(NamedTuple):
    """Where a rule is published."""

    name: str
    url: str = ""


def caniemail(feature: str) -> Citation:
    return Citation("Can I email", f"https://www.caniemail.com/features/{feature}/")


def email_bugs(number: int) -> Citation:
    return Citation("email-bugs", f"https://github.com/hteumeuleu/email-bugs/issues/{number}")


GOOGLE = Citation("Google", "https://developers.google.com/workspace/gmail/design/css")
MJML = Citation("MJML")
"""What MJML writes for Outlook, and relies on it to read."""
OURS = Citation("courriel")
"""What we take for granted of every client."""


@dataclass(frozen=True)
class Rule:
    reason: Reason
    source: Citation
    pattern: str = ""
    """Searched in lower case. A declaration reads `name:value`, and a tag `<name attributes>`."""
    on: str = ""
    """A pattern for the tags that the rule is limited to. It then holds for inline styles only."""


@dataclass(frozen=True)
class Removal:
    rule: Rule
    text: str
    """What was removed, or its start."""
    start: int
    end: int
    """The span of the tag, style sheet or comment that held it, in the HTML that was given."""


@dataclass(frozen=True)
class ClientView:
    html: str
    removed: tuple[Removal, ...]


def unsupported(reason: Reason, patterns: dict[str, str]) -> Iterable[Rule]:
    """Rules from a table of Can I email's features, each with its pattern."""
    return (Rule(reason, caniemail(feature), pattern) for feature, pattern in patterns.items())


DARK_STYLES = Rule(
    Reason.DARK_STYLES, caniemail("css-at-media-prefers-color-scheme"), "prefers-color-scheme"
)
DARK_META = Rule(
    Reason.DARK_STYLES, caniemail("html-meta-color-scheme"), r"""^<meta\b.*=["']?color-scheme"""
)

# A view may be saved and opened as a page, where a script would run as it does in no client.
SCRIPT_ELEMENTS = Rule(Reason.ELEMENT, OURS, r"^<(script|iframe|frame|object|embed)(?![\w:-])")
SCRIPT_ATTRIBUTES = Rule(
    Reason.VALUE, OURS, r"^on[a-z]+=|^(xlink:)?(href|src|(form)?action)=[\0- ]*javascript:"
)

# Neither Gmail nor classic Outlook has these.
MODERN_PROPERTIES = {
    "css-position": "^position:",
    "css-left-right-top-bottom": "^(left|right|top|bottom):",
    "css-inset": "^inset",
    "css-z-index": "^z-index:",
    "css-transform": "^(transform|translate|rotate|scale):",
    "css-transition": "^transition",
    "css-animation": "^animation",
    "css-box-shadow": "^box-shadow:",
    "css-text-shadow": "^text-shadow:",
    "css-filter": "^filter:",
    "css-backdrop-filter": "^backdrop-filter:",
    "css-clip-path": "^clip-path:",
    "css-mask-image": "^mask-image:",
    "css-border-image": "^border-image",
    "css-visibility": "^visibility:",
    "css-aspect-ratio": "^aspect-ratio:",
    "css-align-items": "^(align|place)-(items|self|content):",
    "css-justify-content": "^justify-(items|self|content):",
    "css-flex-direction": "^flex-direction:",
    "css-flex-wrap": "^flex-wrap:",
    "css-grid-template": "^grid-template",
    "css-margin-inline-block": "^margin-(inline|block)",
    "css-padding-inline-block": "^padding-(inline|block)",
    "css-border-inline-block": "^border-(inline|block)",
    "css-block-inline-size": "^(inline|block)-size:",
    "css-overflow-wrap": "^overflow-wrap:",
    "css-hyphens": "^hyphens:",
    "css-text-wrap": "^text-wrap:",
    "css-list-style-image": r"^list-style(-image)?:.*url\(",
    "css-color-scheme": "^color-scheme:",
    "css-variables": "^--",
}
MODERN_VALUES = {
    "css-margin": r"^margin[a-z-]*:(.*\s)?-[\d.]",
    "css-modern-color": r"\b(ok)?(lch|lab)\(",
    "css-function-light-dark": r"\blight-dark\(",
    "css-conic-gradient": r"\bconic-gradient\(",
}
MODERN_AT_RULES = {
    "css-at-font-face": "^@font-face",
    "css-at-keyframes": "^@(-[a-z]+-)?keyframes",
    "css-at-supports": "^@supports",
}
MODERN_ELEMENTS = {
    "html-svg": r"^<svg\b",
    "html-video": r"^<(video|track)\b",
    "html-audio": r"^<audio\b",
    "html-picture": r"^<(picture|source)\b",
}
