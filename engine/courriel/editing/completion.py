"""What may be typed at a place in a template, judged from the text before it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from courriel.checks.markup import CHOICES
from courriel.editing.jinja import STRING, masked, pieces_of
from courriel.editing.names import TemplateNames, open_elements
from courriel.html import VOID_TAGS as VOID_HTML_TAGS
from courriel.html import Token, TokenKind, scan
from courriel.rendering.mjml.vocabulary import ATTRIBUTES, CHILDREN, CONTENT_TAGS, VOID_TAGS

OptionKind = Literal["element", "attribute", "value", "variable", "function", "statement", "file"]

_HTML_ATTRIBUTES = {
    "a": "href title target",
    "img": "src alt width height",
    "table": "role width align cellpadding cellspacing border",
    **dict.fromkeys(["td", "th"], "align valign width colspan"),
}
_HTML_TAGS = "a b blockquote br code div em h1 h2 h3 hr i img li ol p span strong table ul"
_HTML_CHILDREN = {
    **dict.fromkeys(["mj-table", "table", "tbody"], "tr"),
    **dict.fromkeys(["ul", "ol"], "li"),
    **dict.fromkeys(["mj-title", "mj-preview", "mj-style"], ""),
    "tr": "td th",
}
_VALUES = {
    **CHOICES,
    "font-weight": ("normal", "bold"),
    "font-style": ("normal", "italic"),
    "text-decoration": ("none", "underline"),
    "text-transform": ("none", "uppercase", "lowercase", "capitalize"),
    "border-style": ("solid", "dashed", "dotted"),
    "full-width": ("full-width",),
    "fluid-on-mobile": ("true",),
    "inline": ("inline",),
}
# An element is of no use without these.
_NEEDED = {
    **dict.fromkeys(["mj-image", "mj-carousel-image", "img"], ("src", "alt")),
    **dict.fromkeys(["mj-button", "mj-navbar-link", "a"], ("href",)),
    "mj-include": ("path",),
}
_STATEMENTS = ("if", "elif", "else", "for", "set", "include", "extends", "import", "from", "block")
_ENDED = ("if", "for", "block", "macro", "call", "trans")
_LOOP = ("index", "index0", "first", "last", "length")
_DATE_FORMATS = ("short", "medium", "long", "full")
_TESTS = ("defined", "undefined", "none", "even", "odd", "number", "string")
_FUNCTIONS = {
    "_": '_("${}")',
    "ngettext": 'ngettext("${}", "${}", ${})',
    "pgettext": 'pgettext("${}", "${}")',
    "asset": 'asset("${}")',
}

_CODE = re.compile(rf"""(?:{STRING}|[^'"])*""", re.DOTALL)
_PATH = r"[^\W\d]\w*(?:\.\w+|\[\d+\])*"
_BINDING = re.compile(rf"(?:for|set)\s+([\w, ]+?)\s*(?:\bin\b|=)\s*({_PATH})?")
_IMPORT = re.compile(rf"(?:import|from)\s+({STRING})\s+(as|import)\s+([\w, ]+)")


@dataclass(frozen=True)
class Option:
    label: str
    kind: OptionKind
    detail: str = ""
    snippet: str = ""
    """What to insert, if more than the label. Each `${}` is a place that Tab leads to."""


@dataclass(frozen=True)
class Completions:
    typed: str
    """The end of the text, which an option replaces."""
    options: list[Option]


def complete(before: str, suffix: str, names: TemplateNames) -> Completions:
    pieces = list(pieces_of(f"{before} "))  # the space tells a closed tag from one still open
    if pieces and pieces[-1].end > len(before):
        tags = [before[piece.start : piece.end] for piece in pieces]
        return _in_jinja(tags[-1], tags[:-1], names)
    if suffix in (".txt", ".css"):
        return Completions("", [])
    return _in_markup(before, masked(before, pieces), suffix, names)


def _options(kind: OptionKind, labels: Iterable[str]) -> list[Option]:
    return [Option(label, kind) for label in labels]


def _in_jinja(tag: str, earlier: list[str], names: TemplateNames) -> Completions:
    if tag.startswith("{#") or not (code := _CODE.match(tag)):
        return Completions("", [])
    if code.end() < len(tag):
        return Completions(tag[code.end() + 1 :], _in_string(code[0].rstrip(), names))
    typed = re.split(r"\W", tag)[-1]
    lead = tag.removesuffix(typed).rstrip()
    return Completions(typed, _in_code(lead, _Scope(earlier, names), names))


def _in_string(lead: str, names: TemplateNames) -> list[Option]:
    if re.search(r"\basset\s*\($", lead):
        return _options("file", names.assets)
    if re.search(r"%[-+]?\s*(include|extends|import|from)$", lead):
        return _options("file", names.shared_templates)
    return _options("value", _DATE_FORMATS if re.search(r"(date|time)\s*\($", lead) else ())


def _in_code(lead: str, scope: "_Scope", names: TemplateNames) -> list[Option]:
    if re.fullmatch(r"\{%[-+]?", lead):
        ends = [f"end{keyword}" for keyword in scope.open_statements[-1:]]
        return _options("statement", dict.fromkeys([*ends, *_STATEMENTS, *_ENDED]))
    if re.fullmatch(r"\{%[-+]?\s*block", lead):
        return _options("value", names.blocks)
    if re.fullmatch(r"\{%[-+]?\s*(for|set|macro|end\w+)", lead):  # a new name, or nothing
        return []
    if imported := re.search(rf"from\s+({STRING})\s+import\b", lead):
        return _options("function", names.exports(imported[1][1:-1]))
    if lead.endswith("|"):
        return _options("function", names.filters)
    if re.search(r"\bis( not)?$", lead):
        return _options("function", _TESTS)
    if lead.endswith("."):
        owner = re.search(rf"(?<![\w.]){_PATH}(?=\.$)", lead[-200:])
        return _members(scope.value_of(owner[0]) if owner else None)
    functions = [Option(name, "function", snippet=code) for name, code in _FUNCTIONS.items()]
    return _members(scope.values) + functions


def _members(owner: object) -> list[Option]:
    members = owner.items() if isinstance(owner, Mapping) else ()
    return [
        Option(name, "variable", _preview(value))
        for name, value in members
        if str(name).isidentifier()
    ]


def _preview(value: object) -> str:
    if isinstance(value, Mapping | list):
        return "[…]" if isinstance(value, list) else "{…}"
    text = " ".join(str(value).split()) if value is not None else ""
    return text if len(text) <= 32 else f"{text[:31]}…"


class _Scope:
    """The variables after these Jinja tags, each with an example of its value."""

    def __init__(self, tags: list[str], names: TemplateNames) -> None:
        self.values = dict(names.variables)
        self.open_statements: list[str] = []
        outer_values = []
        for tag in (tag for tag in tags if tag.startswith("{%")):
            code = tag.strip("{%}-+ \t\n")
            keyword = re.split(r"\W", code)[0]
            if keyword in _ENDED:
                self.open_statements.append(keyword)
                outer_values.append(dict(self.values))
            elif [keyword] == [f"end{each}" for each in self.open_statements[-1:]]:
                outer = outer_values.pop()
                self.values = self.values if self.open_statements.pop() == "if" else outer
            self.values |= self._bound_by(keyword, code, names)

    def value_of(self, path: str) -> object:
        value: object = self.values
        for step in re.findall(r"\w+", path):
            if isinstance(value, list):
                value = value[0] if value and step.isdecimal() else None
            else:
                value = value.get(step) if isinstance(value, Mapping) else None
        return value

    def _bound_by(self, keyword: str, code: str, names: TemplateNames) -> dict[str, object]:
        if binding := _BINDING.match(code):
            targets, is_loop = re.findall(r"\w+", binding[1]), keyword == "for"
            value = self.value_of(f"{binding[2] or '0'}{'[0]' * is_loop}")
            loop = {"loop": dict.fromkeys(_LOOP)} if is_loop else {}
            return {**dict.fromkeys(targets, value if len(targets) == 1 else None), **loop}
        if imported := _IMPORT.match(code):
            targets = re.findall(r"\w+", imported[3].partition(" with ")[0])
            exports = dict.fromkeys(names.exports(imported[1][1:-1]))
            return {
                name: exports if imported[2] == "as" else None for name in targets if name != "as"
            }
        if keyword == "macro":
            return dict.fromkeys(re.findall(r"(?:macro|[(,])\s*([^\W\d]\w*)", code))
        return {}


def _in_markup(before: str, mask: str, suffix: str, names: TemplateNames) -> Completions:
    opening = re.search(r"</?([\w-]*)\Z", mask[-60:])
    *_, last = scan(f"{mask}x", raw=("style", "mj-style"))
    if last.kind is not TokenKind.UNFINISHED or not last.name:
        return Completions("", [])
    around = open_elements(mask[: last.start])
    if not opening:
        return _in_tag(last, around, names)
    if opening[0].startswith("</"):
        ends = [Option(name, "element", snippet=f"{name}>") for name in around[-1:]]
        return Completions(opening[1], ends)
    blocks = re.findall(r"\{%[-+]?\s*block\s+(\w+)", before)
    in_layout = names.blocks.get(blocks[-1], []) if blocks else []
    is_document = not blocks and "<mj" not in before and not names.is_partial
    children = (
        ["mjml"] if is_document and suffix == ".mjml" else _children(in_layout + around, suffix)
    )
    return Completions(opening[1], [_element(name) for name in children])


def _children(around: list[str], suffix: str) -> Iterator[str]:
    parent = around[-1] if around else ""
    if parent in CHILDREN:
        yield from sorted(CHILDREN[parent])
        if parent == "mj-attributes":
            yield from sorted(CHILDREN["mj-column"] | {"mj-section", "mj-column"})
    elif "mj-attributes" not in around:
        if not parent and suffix == ".md":
            yield from sorted(CHILDREN["mj-column"])
        elif not parent and suffix != ".html":  # a partial may be included anywhere
            yield from sorted(CHILDREN["mj-column"] | CHILDREN["mj-body"] | {"mj-column"})
        yield from _HTML_CHILDREN.get(parent, _HTML_TAGS).split()


def _element(name: str) -> Option:
    opening = name + "".join(f' {attribute}="${{}}"' for attribute in _NEEDED.get(name, ()))
    if name in VOID_TAGS or name in VOID_HTML_TAGS:
        return Option(name, "element", snippet=opening + (" />" if name in VOID_TAGS else ">"))
    is_one_line = name in CONTENT_TAGS or name not in CHILDREN
    content = "${}" if is_one_line else "\n\t${}\n"
    return Option(name, "element", snippet=f"{opening}>{content}</{name}>")


def _in_tag(tag: Token, around: list[str], names: TemplateNames) -> Completions:
    """The tag ends in an `x`, which stands for what is typed next."""
    if not tag.attributes:
        return Completions("", [])
    *written, last = tag.attributes
    if last.value_start is not None:
        typed = re.split(r"[^\w-]", last.raw_value[:-1])[-1]
        if last.name in ("src", "background-url") and last.raw_value == "x":
            calls = ((name, f"{{{{ asset({name!r}) }}}}") for name in names.assets)
            return Completions("", [Option(name, "file", snippet=call) for name, call in calls])
        values = names.classes if last.name == "mj-class" else _VALUES.get(last.name, ())
        return Completions(typed, _options("value", values))
    known = set(
        ATTRIBUTES.get(tag.name) or f"{_HTML_ATTRIBUTES.get(tag.name, '')} style class".split()
    )
    if tag.name in ("mj-all", "mj-class") and "mj-attributes" in around:
        known |= ATTRIBUTES["mj-text"] | ATTRIBUTES["mj-button"]
    free = sorted(known - {each.name for each in written})
    options = [Option(name, "attribute", snippet=f'{name}="${{}}"${{}}') for name in free]
    return Completions(last.spelling[:-1], options)
