"""Which templates and images a mail may read, so that a diff can pass over the other mails.

Patterns find them, since parsing would cost nearly as much as rendering. The answer may hold too
many files, but never too few.
"""

import re
from functools import lru_cache

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, BodyFormat, Project
from courriel.rendering.outline import included_name

# Each finds every place that loads a file. Its group is the name, if that is plainly spelt out.
_JINJA = re.compile(
    r"""\{%[-+]?\s*(?:extends|include|import|from)\b
    (?:\s*["']([^"'\\]+)["']\s*(?:[-+]?%\}|(?:as|import|ignore|with|without)\b))?""",
    re.VERBOSE,
)
_ASSET = re.compile(r"""\basset\b(?:\(\s*["']([^"'\\]+)["']\s*\))?""")
_MJ_INCLUDE = re.compile(r"""<mj-include\b(?:[^<>{]*?\spath="([^"{&]+)")?""", re.IGNORECASE)
_LINK = re.compile(r"""<link\b(?:[^<>{]*?\shref="([^"{]+)")?""", re.IGNORECASE)


def mail_inputs(project: Project, name: str, files: Files) -> set[str] | None:
    """Their names in the templates folder. None if one is computed, and so could be any file."""
    waiting = [f"{name}/{file}" for file in MAIL_FILES]
    found: set[str] = set()
    try:
        if files.read(project.path(f"{name}/{BodyFormat.MARKDOWN.value}")) is not None:
            waiting.append(project.markdown_layout)
        while waiting:
            template = waiting.pop()
            if template not in found:
                found.add(template)
                named = _named_in(template, files.read(project.path(template)) or b"")
                if named is None:
                    return None
                waiting += named
    except TemplateError:
        return None
    return found


@lru_cache(maxsize=64)
def _named_in(template: str, source: bytes) -> list[str] | None:
    text = source.decode(errors="replace")  # to Jinja, a no-break space in a tag is a space
    templates, assets = _JINJA.findall(text), _ASSET.findall(text)
    beside = _MJ_INCLUDE.findall(text) + _LINK.findall(text)
    if "" in (*templates, *assets, *beside):
        return None
    local = [name for name in beside if ":" not in name and "//" not in name]
    return [
        *templates,
        *(f"_assets/{name}" for name in assets),
        *(included_name(template, name) for name in local),
    ]
