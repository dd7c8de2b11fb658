"""Separating rendered MJML into its skeleton and the text that fills it."""

import re

from courriel.rendering.mjml.vocabulary import CONTENT_TAGS

# Neither sources nor values keep control characters, so these two are free.
CONTENT, VALUE = "\x01", "\x02"

INSIDE_TAG = r"""(?>(?:[^"'<>/]++|"[^"]*+"|'[^']*+'|/(?!>))*)"""

_COMMENT = re.compile(
    r"""
    ( <!--\s*\[if\b[^\]]*\]> (?:\s*<!--\s*-*>)?   # Outlook's conditions
    | <!--\s*<!\[endif\]-->
    | <(?:mj-)?style\b[^<>]*>\s*<!--              # an old way to wrap CSS
    )
    | <!-- .*? (?:-->|\Z)
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
# Content ends at its own tag; or, if that was forgotten, where its container does.
_CONTENT = re.compile(
    rf"(<mj-({'|'.join(tag[3:] for tag in sorted(CONTENT_TAGS))})(?![\w-]){INSIDE_TAG}>)"
    r"((?>(?:[^<]++|<(?!/?mj-\2[\s/>]|/mj-(?:column|hero|section|body|head|attributes)))*))"
)
_VALUE = re.compile(r'(="(?:(?<=\shref=")|(?<=\ssrc=")|(?<=\salt=")|(?<=\stitle=")))([^"]+)')


def lift(mjml: str) -> tuple[str, list[str], list[str]]:
    """The skeleton, the contents of its elements, and the values of its varying attributes."""
    if "<!--" in mjml:
        mjml = _COMMENT.sub(_kept_comment, mjml)

    # `split` is much quicker than `sub` with a function. It gives: other text, tag, name, content.
    pieces = _CONTENT.split(mjml)
    contents = []
    for index in range(3, len(pieces), 4):
        pieces[index - 1] = ""  # the tag's name
        if content := pieces[index].strip(" \t\n"):
            contents.append(content)
            pieces[index] = CONTENT

    pieces = _VALUE.split("".join(pieces))  # other text, `="`, value
    values = pieces[2::3]
    pieces[2::3] = VALUE * len(values)
    return "".join(pieces), contents, values


def _kept_comment(match: re.Match[str]) -> str:
    # An unclosed comment stays, for the parser to report.
    return match[1] or ("" if match[0].endswith("-->") else "<mj-comment>")
