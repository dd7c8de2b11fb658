"""The tags, words and style sheets that an author wrote in one template, each with its line."""

from dataclasses import dataclass, field
from html import unescape
from pathlib import Path

from courriel.html import Token, TokenKind
from courriel.rendering.outline import STATEMENT, Outline


@dataclass(frozen=True)
class Snippet:
    text: str
    line: int


@dataclass(frozen=True)
class SourceTag:
    name: str
    attributes: dict[str, Snippet]
    line: int


@dataclass
class Excerpts:
    path: Path
    outline: Outline
    tags: list[SourceTag] = field(default_factory=list)
    texts: list[Snippet] = field(default_factory=list)
    """What a reader sees."""
    stylesheets: list[Snippet] = field(default_factory=list)


def read_excerpts(outline: Outline, *, html: bool) -> Excerpts:
    excerpts = Excerpts(outline.path, outline)
    if not html and outline.path.suffix.lower() != ".css":
        excerpts.texts.append(_snippet(outline.source, 1))
        return excerpts
    for token in outline.scan():
        if token.kind is TokenKind.START_TAG:
            excerpts.tags.append(_tag(token, outline))
        elif token.kind in (TokenKind.TEXT, TokenKind.RAW_TEXT) and not token.text.isspace():
            line = outline.line_at(token.start)
            if token.name in ("style", "mj-style"):
                excerpts.stylesheets.append(_snippet(token.text, line))
            elif token.name != "script":
                excerpts.texts.append(_snippet(unescape(token.text), line))
    return excerpts


def _tag(tag: Token, outline: Outline) -> SourceTag:
    is_mjml = tag.name.startswith("mj")  # in MJML, the case of an attribute's name matters
    attributes = {
        each.spelling if is_mjml else each.name: _snippet(each.value, outline.line_at(each.start))
        for each in tag.attributes
    }
    return SourceTag(tag.name, attributes, outline.line_at(tag.start))


def _snippet(text: str, line: int) -> Snippet:
    return Snippet(text.replace(STATEMENT, " "), line)  # CSS reads STATEMENT as a line end
