"""Reading a template's source into Jinja's syntax tree."""

import re
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, nodes

from courriel.english import English
from courriel.errors import TemplateError
from courriel.rendering.slips import explain_syntax
from courriel.utf8 import decode

MAX_TEMPLATE_BYTES = 2**20
MAX_NESTING = 200  # Python compiles no deeper expression

# All but tab and line ends; and lone surrogates, which no encoding can carry.
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")

GETTEXT_SIGNATURES = {
    "_": ("singular",),
    "gettext": ("singular",),
    "ngettext": ("singular", "plural", "count"),
    "pgettext": ("context", "singular"),
    "npgettext": ("context", "singular", "plural", "count"),
}

PARSER = Environment(extensions=["jinja2.ext.i18n"])
PARSER.newstyle_gettext = True  # type: ignore[attr-defined]

_GIVEN_NAMES = ("asset", "locale", "dir", "unsubscribe_url")
BUILT_IN_NAMES = frozenset([*PARSER.globals, *GETTEXT_SIGNATURES, *_GIVEN_NAMES, "loop", "self"])

# A selector follows a brace in an at-rule, as in `@media print{#hero{...}}`.
_COMMENT_OR_CSS = re.compile(
    r"""
      \{%[-+]?\s*raw\s*[-+]?%\} .*? (?:endraw|\Z)
    | (?P<css>
        @(?:media|supports|container|layer)\b (?: [^{};@] | \{\{[^{}]{0,100}\}\} ){0,300}
        \{ (?=\#[A-Za-z_][^{}]{0,200}\{(?![{%\#]))
      )
    | \{\# .*? (?:\#\}|\Z)
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def parse(data: bytes, path: Path) -> nodes.Template:
    """A template's tree. It is shared: do not change it."""
    tree = all_nodes(data, path)[0]
    assert isinstance(tree, nodes.Template)
    return tree


@lru_cache(maxsize=256)
def all_nodes(data: bytes, path: Path) -> list[nodes.Node]:
    """A template's tree, and then every node in it."""
    text = source_text(data, path)
    if path.suffix.lower() == ".css":  # often minified by a tool, so the space is added here
        text = _COMMENT_OR_CSS.sub(lambda match: match[0] + " " * bool(match["css"]), text)
    for match in _COMMENT_OR_CSS.finditer(text) if "{#" in text else ():
        if match["css"]:
            raise TemplateError(
                English("Jinja reads the '{#' in this CSS as the start of a comment"),
                path=path,
                line=text.count("\n", 0, match.end()) + 1,
                hint=English("Put a space between '{' and '#'."),
            )
    try:
        return _nodes_of_text(text)
    except TemplateSyntaxError as error:
        raise explain_syntax(error, text, path, PARSER) from None
    except RecursionError:
        raise too_deep(path) from None


@lru_cache(maxsize=256)
def _nodes_of_text(text: str) -> list[nodes.Node]:
    """Files with the same text share a tree, as a template does with its earlier revision."""
    return nodes_within(PARSER.parse(text))


def nodes_within(root: nodes.Node) -> list[nodes.Node]:
    """The node and all that it holds, in the order of `find_all`, which takes far longer."""
    found: list[nodes.Node] = []
    _collect(root, found, depth=0)
    return found


def _collect(node: nodes.Node, found: list[nodes.Node], depth: int) -> None:
    # Jinja parses a chain such as `a + b + ...` at any length, but nothing could walk its tree.
    if depth > MAX_NESTING:
        raise RecursionError
    found.append(node)
    for field in node.fields:
        value = getattr(node, field)
        for item in value if type(value) is list else (value,):
            if isinstance(item, nodes.Node):
                _collect(item, found, depth + 1)


def too_deep(path: Path) -> TemplateError:
    return TemplateError(English("the template is nested too deeply"), path=path, line=1)


def source_text(data: bytes, path: Path) -> str:
    if len(data) > MAX_TEMPLATE_BYTES:
        raise TemplateError(
            English("the template is over 1 MB"),
            path=path,
            line=1,
            hint=English("Move images to _assets/ and use asset()."),
        )
    return CONTROL_CHARACTERS.sub("", decode(data, path))
