"""Separating rendered MJML into its skeleton and the text that fills it.

This runs on every render, so it uses regular expressions, which take a tenth of the scanner's
time. Property tests hold each of them against the scanner.
"""

import re
from collections.abc import Iterator

from courriel.html import TAG_ATTRIBUTES, Token, TokenKind, splice, tag_at
from courriel.rendering.mjml.vocabulary import CONTENT_TAGS

# Control characters are removed from sources and values, so these two can serve as marks.
CONTENT, VALUE = "\x01", "\x02"

_SPACE = " \t\n"
MJML_TAG = re.compile(
    rf"( </? (?i:mj(?:ml|-)) [^\s/>]*+ {TAG_ATTRIBUTES} >? )", re.ASCII | re.VERBOSE
)
_COMMENT = re.compile(
    r"""
    ( <!--\s*\[if\b[^\]<>]*\]> (?:\s*<!--\s*-*>)?   # Outlook's conditions
    | <!--\s*<!\[endif\]-->
    | <(?:mj-)?style\b[^<>]*>\s*<!--                # an old way to wrap CSS
    )
    | <!-- (?: -?> | .*?--!?> | (.*) )
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_CONTENT = re.compile(
    rf"""
    ( <mj-({"|".join(tag[3:] for tag in sorted(CONTENT_TAGS))}) (?=[\s/>]) {TAG_ATTRIBUTES}
      (?<![ \n"']/) >
    )
    (?: (?<!/>) ( (?>(?: [^<]++ | <(?!/?[mM][jJ]) )*) ) ( </mj-\2> ) )?  # else the scanner is used
    """,
    re.ASCII | re.VERBOSE,
)
_VALUE = re.compile(r'(="(?:(?<=\shref=")|(?<=\ssrc=")|(?<=\salt=")|(?<=\stitle=")))([^"]+)')


def mjml_tags(text: str, position: int = 0) -> Iterator[Token]:
    """Each MJML tag. The HTML between them is not read, so a mistake in it cannot hide one."""
    return (tag_at(text, found.start()) for found in MJML_TAG.finditer(text, position))


def without_comments(mjml: str) -> str:
    return _COMMENT.sub(_kept_comment, mjml) if "<!--" in mjml else mjml


def lift_contents(mjml: str) -> tuple[str, list[str]]:
    """The MJML with a `CONTENT` in place of each element's content, and those contents."""
    # `split` is much quicker than `sub` with a function.
    pieces = _CONTENT.split(mjml)  # other text, start tag, its name, content, end tag
    if None in pieces[4::5]:
        return lift_contents_by_scanning(mjml)
    contents = []
    for index in range(3, len(pieces), 5):
        pieces[index - 1] = ""
        if content := pieces[index].strip(_SPACE):
            contents.append(content)
            pieces[index] = CONTENT
    return "".join(pieces), contents


def lift_contents_by_scanning(mjml: str) -> tuple[str, list[str]]:
    """The same, also where content holds MJML tags, which are mere HTML there."""
    spans = [span for span in _content_spans(mjml) if mjml[slice(*span)].strip(_SPACE)]
    skeleton = splice(mjml, ((*span, CONTENT) for span in spans))
    return skeleton, [mjml[slice(*span)].strip(_SPACE) for span in spans]


def lift_values(skeleton: str) -> tuple[str, list[str]]:
    """The skeleton with a `VALUE` in each attribute that tends to vary, and those values."""
    pieces = _VALUE.split(skeleton)  # other text, `="`, value
    values = pieces[2::3]
    pieces[2::3] = VALUE * len(values)
    return "".join(pieces), values


def _content_spans(mjml: str) -> Iterator[tuple[int, int]]:
    holder, start, depth = "", 0, 0
    for tag in mjml_tags(mjml):
        opens = tag.kind is TokenKind.START_TAG and not tag.is_self_closing
        if not depth:
            if opens and tag.spelling in CONTENT_TAGS:
                holder, start, depth = tag.spelling, tag.end, 1
        elif tag.spelling == holder:
            depth += opens - (tag.kind is TokenKind.END_TAG)
            if not depth:
                yield start, tag.start
    if depth:  # the parser will say that it is not closed
        yield start, len(mjml)


def _kept_comment(match: re.Match[str]) -> str:
    # An unclosed comment leaves a trace, for the parser to report.
    return match[1] or ("" if match[2] is None else "<mj-comment>")
