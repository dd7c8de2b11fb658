"""Reading a template's source into Jinja's syntax tree."""

import re
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, nodes

from courriel.errors import TemplateError
from courriel.rendering.jinja.printing import CONTROL_CHARACTERS
from courriel.utf8 import decode

MAX_TEMPLATE_BYTES = 2**20

GETTEXT_SIGNATURES = {
    "_": ("singular",),
    "gettext": ("singular",),
    "ngettext": ("singular", "plural", "count"),
    "pgettext": ("context", "singular"),
    "npgettext": ("context", "singular", "plural", "count"),
}

PARSER = Environment(extensions=["jinja2.ext.i18n"])
PARSER.newstyle_gettext = True  # type: ignore[attr-defined]

_CSS_READ_AS_COMMENT = re.compile(
    r"""
      \{%[-+]?\s*raw\s*[-+]?%\} .*? (?:endraw|\Z)
    | (?P<css> \{\#[A-Za-z_][^{}]{0,200}\{(?![{%\#]) )
    | \{\# .*? (?:\#\}|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)


@lru_cache(maxsize=256)
def parse(data: bytes, path: Path) -> nodes.Template:
    """A template's tree. It is shared: do not change it."""
    text = source_text(data, path)
    for match in _CSS_READ_AS_COMMENT.finditer(text):
        if match["css"]:
            raise TemplateError(
                "Jinja reads the '{#' in this CSS as the start of a comment",
                path=path,
                line=text.count("\n", 0, match.start()) + 1,
                hint="Put a space between '{' and '#'.",
            )
    try:
        return PARSER.parse(text)
    except TemplateSyntaxError as error:
        raise syntax_error(error, path) from None
    except RecursionError:
        raise TemplateError("the template is nested too deeply", path=path, line=1) from None


def source_text(data: bytes, path: Path) -> str:
    if len(data) > MAX_TEMPLATE_BYTES:
        raise TemplateError(
            "the template is over 1 MB",
            path=path,
            line=1,
            hint="Move images to _assets/ and use asset().",
        )
    return CONTROL_CHARACTERS.sub("", decode(data, path))


def syntax_error(error: TemplateSyntaxError, path: Path) -> TemplateError:
    return TemplateError(error.message or "invalid Jinja syntax", path=path, line=error.lineno)
