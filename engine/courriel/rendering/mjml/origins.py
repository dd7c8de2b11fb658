"""Remembering, through Jinja, the file and line that each MJML tag was written on."""

import re
from urllib.parse import quote, unquote

ORIGIN_ATTRIBUTE = "_at"

_OPENING_TAG = re.compile(r"\n|<mj(?:ml|-[\w-]*)(?=[\s/>])", re.IGNORECASE)


def mark_origins(data: str, template: str, line: int) -> str:
    def mark(match: re.Match[str]) -> str:
        nonlocal line
        if match[0] == "\n":
            line += 1
            return "\n"
        return f'{match[0]} {ORIGIN_ATTRIBUTE}="{quote(template)}:{line}"'

    return _OPENING_TAG.sub(mark, data)


def without_origins(html: str) -> str:
    """An MJML tag inside HTML content passes through, as it does in the reference compiler."""
    return re.sub(f' {ORIGIN_ATTRIBUTE}="[^"]*"', "", html)


def read_origin(mark: str) -> tuple[str, int]:
    template, _, line = mark.rpartition(":")
    return unquote(template), int(line)
