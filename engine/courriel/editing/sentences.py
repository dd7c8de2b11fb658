"""Finding the sentences that a template prints as they are written.

The work is done on a mask: a copy of the text, of the same length, in which only prose is left as
it is. Each other character tells what stood there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import pairwise

from courriel.editing.jinja import STATEMENT, VALUE, JinjaPiece, masked, pieces_of
from courriel.html import RAW_TEXT_TAGS, VOID_TAGS, Attribute, Token, TokenKind, scan
from courriel.rendering.syntax import GETTEXT_SIGNATURES

BREAK = "\0"
"""What no sentence runs across, such as a `<p>`."""
INLINE = "\x01"
"""A tag or a piece of code that may stand inside a sentence."""
TRANSLATED = "\x02"
"""A value that is a translation already."""

LABELS = ("alt", "title", "aria-label")

_INLINE_TAGS = frozenset(
    """a abbr b bdi bdo big br cite code del em font i img ins kbd mark nobr q s samp small span
    strike strong sub sup time tt u var wbr""".split()  # noqa: SIM905
)
_CODE_TAGS = ("code", "kbd", "pre", "samp", "svg")
_RAW_TAGS = RAW_TEXT_TAGS | {"mj-style"}
_KEEPS_SPACES = re.compile(r"white-space\s*:\s*(pre|break)", re.IGNORECASE)

_ENCLOSING = ("block", "macro", "call", "filter", "trans", "raw", "autoescape", "set")
_NOT_PROSE = re.compile(
    r"""\{%[-+]?\s* (?: trans | raw | autoescape
      | (?:block|macro|set) \s+ (?:\w+_)? (?:style|css|colou?r|class|font|url|href|src|lang|dir)s?
    )\b""",
    re.VERBOSE,
)
_TRANSLATION = re.compile(rf"\{{\{{[-+]?\s*({'|'.join(GETTEXT_SIGNATURES)})\s*\(")

_ADDRESS = re.compile(rf"(?<!\S)\S*?(?:://|@|www\.|[?&]\w+=)\S*|(?<={VALUE})/\S*")
_WORD = re.compile(r"[^\W\d_]{2}")
_CODE = re.compile(r"""\{[^{}]*:|\w=["']""")  # a macro may print CSS, or attributes
_ENDS_SENTENCE = re.compile(rf"""[.!?:…。！？{TRANSLATED}][\s"'”’»)*_{INLINE}]*\Z""")
_EDGE = re.compile(rf"(?:&nbsp;|[\s|·•{TRANSLATED}])*")
_EDGE_BACKWARDS = re.compile(rf"(?:;psbn&|[\s|·•{TRANSLATED}])*")

_BULLET = r"(?:[-*+•>]|\d+[.)])[ \t]+"
_LINE_PREFIX = re.compile(rf"[ \t{STATEMENT}]*+((?:{_BULLET}|\#{{1,6}}[ \t]+)*)")
_FULL_LINE = 60
_FENCED = re.compile(r"^[ \t>]*(```|~~~).*?(?:^[ \t>]*\1[^\n]*|\Z)", re.MULTILINE | re.DOTALL)
_MARKDOWN_CODE = re.compile(r"`[^`\n]+`|(?<=\])\([^()\s]*\)")
_MARKDOWN_BREAKS = re.compile(
    r"^[ \t]*(?:\[[^\]\n]+\]:.*|[-=]+[ \t]*)$ | (?<!\\)\| | [ \t]\#+[ \t]*$ | (?:[ ]{2}|\\)$",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Passage:
    """A sentence, or several in a row."""

    start: int
    end: int
    is_whole: bool = True
    """False if a condition or a loop cuts through a sentence of it."""
    attribute: Attribute | None = None


class Prose:
    """`suffix` tells how the text is read: `.txt` by lines, `.md` as Markdown, others as HTML."""

    def __init__(self, text: str, suffix: str) -> None:
        self.text = text
        self.pieces = list(pieces_of(text))
        self.keeps_spaces = suffix not in (".mjml", ".html") or bool(_KEEPS_SPACES.search(text))
        self._tags: dict[int, Token] = {}
        self._labels: list[Attribute] = []
        self._without_jinja = masked(text, self.pieces)
        self._cells = list(self._without_jinja)
        self._mask_jinja()
        self._with_tags = "".join(self._cells)
        if suffix != ".txt":
            self._mask_html()
        if suffix == ".md":
            self._mask_markdown()
        if suffix in (".txt", ".md"):
            self._mask_line_ends(is_markdown=suffix == ".md")
        self.mask = "".join(self._cells)

    def passages(self) -> list[Passage]:
        """In the order of the text. An attribute's passage may lie inside a sentence's."""
        found = list(self._passages(self.mask, 0, len(self.mask), None))
        for label in self._labels:
            start = label.value_start or 0
            found += self._passages(self._with_tags, start, start + len(label.raw_value), label)
        return sorted(found, key=lambda passage: passage.start)

    def visible(self, passage: Passage) -> str:
        """Its text and its code, with no tags."""
        tokens = scan(self._with_tags, passage.start, passage.end)
        return INLINE.join(token.text for token in tokens if token.kind is TokenKind.TEXT)

    def _fill(self, start: int, end: int, kind: str) -> None:
        self._cells[start:end] = kind * (end - start)

    def _mask_jinja(self) -> None:
        opened: list[JinjaPiece] = []
        for piece in self.pieces:
            keyword = piece.keyword.removeprefix("end")
            is_assignment = piece.keyword == "set" and "=" in self.text[piece.start : piece.end]
            if _TRANSLATION.match(self.text, piece.start):
                self._fill(piece.start, piece.end, TRANSLATED)
            elif keyword in _ENCLOSING and not is_assignment:
                self._fill(piece.start, piece.end, BREAK)
                if keyword == piece.keyword:
                    opened.append(piece)
                elif opened and _NOT_PROSE.match(self.text, start := opened.pop().start):
                    self._fill(start, piece.end, BREAK)

    def _mask_html(self) -> None:
        # With a letter for each value, `<{{ tag }}>` is a tag, as it will be in the mail.
        source = self._without_jinja.replace(VALUE, "x")
        skipped: list[Token] = []
        for token in scan(source, raw=_RAW_TAGS):
            is_start = token.kind is TokenKind.START_TAG
            opens = is_start and token.name not in VOID_TAGS and not token.is_self_closing
            if skipped:
                if token.name == skipped[0].name and opens:
                    skipped.append(token)
                elif token.name == skipped[0].name and token.kind is TokenKind.END_TAG:
                    first = skipped.pop()
                    if not skipped:
                        self._fill(first.start, token.end, self._kind(first, token.end))
            elif token.name in _CODE_TAGS or (is_start and token.get("translate") == "no"):
                self._fill(
                    token.start, token.end, self._kind(token, token.end) if is_start else BREAK
                )
                skipped += [token] * opens
            elif token.kind is TokenKind.COMMENT:
                self._fill(token.start, token.end, STATEMENT)
            elif token.kind is not TokenKind.TEXT:
                self._mask_tag(token)
        if skipped:
            self._fill(skipped[0].start, len(source), BREAK)

    def _mask_tag(self, token: Token) -> None:
        if token.kind is TokenKind.RAW_TEXT and token.name == "title":
            return
        kind = self._kind(token, token.end)
        self._fill(token.start, token.end, kind)
        if kind == INLINE and token.name not in VOID_TAGS:
            self._tags[token.start] = token
        if token.kind is TokenKind.START_TAG:
            self._labels += (each for each in token.attributes if each.name in LABELS)

    def _kind(self, tag: Token, end: int) -> str:
        written = self._with_tags[tag.start : end]
        if tag.name not in _INLINE_TAGS or tag.kind is TokenKind.UNFINISHED or BREAK in written:
            return BREAK
        if STATEMENT in written or "<" in tag.text[1:]:
            return STATEMENT
        if tag.name == "br":  # it is inside a sentence only between two of its words
            before = self._with_tags[max(tag.start - 80, 0) : tag.start].rstrip()[-1:]
            after = self._with_tags[end : end + 80].lstrip()[:1]
            return INLINE if before.isalpha() and after.islower() else BREAK
        return INLINE

    def _mask_markdown(self) -> None:
        for pattern, kind in (_FENCED, BREAK), (_MARKDOWN_CODE, INLINE), (_MARKDOWN_BREAKS, BREAK):
            for match in pattern.finditer("".join(self._cells)):
                self._fill(*match.span(), STATEMENT if STATEMENT in match[0] else kind)

    def _mask_line_ends(self, *, is_markdown: bool) -> None:
        """A line ends its passage, unless the next one carries on with it."""
        start, before = 0, ""
        for line in "".join(self._cells).split("\n"):
            prefix = _LINE_PREFIX.match(line)
            assert prefix
            self._fill(start + prefix.start(1), start + prefix.end(), BREAK)
            words = line[prefix.end() :]
            if is_markdown:
                is_heading = before.lstrip().startswith("#")
                carries_on = before.strip(f" \t{STATEMENT}") and words and not is_heading
            else:
                is_wrapped = words[:1].islower() or len(before) >= _FULL_LINE
                is_open = has_words(before) and not _ENDS_SENTENCE.search(before[-20:])
                carries_on = is_wrapped and is_open and has_words(words)
            if start and (prefix[1] or not carries_on):
                self._fill(start - 1, start, BREAK)
            start, before = start + len(line) + 1, line

    def _passages(
        self, mask: str, start: int, end: int, attribute: Attribute | None
    ) -> Iterator[Passage]:
        for paragraph in re.compile(f"[^{BREAK}]+").finditer(mask, start, end):
            if _CODE.search(paragraph[0]):
                continue
            for parts, is_whole in self._groups(mask, *paragraph.span()):
                for part in parts:
                    for span in self._narrowed(mask, *part):
                        yield Passage(*span, is_whole, attribute)

    def _groups(
        self, mask: str, start: int, end: int
    ) -> Iterator[tuple[list[tuple[int, int]], bool]]:
        """The texts between statements, grouped with those that they share a sentence with."""
        texts = re.compile(f"[^{STATEMENT}]+").finditer(mask, start, end)
        spans = [text.span() for text in texts if text[0].replace(INLINE, "").strip()]
        group, is_whole = spans[:1], True
        for before, after in pairwise(spans):
            is_other_branch = re.search(r"\{%[-+]?\s*el(se|if)\b", self.text[before[1] : after[0]])
            if not is_other_branch and _ENDS_SENTENCE.search(mask, *before):
                yield group, is_whole
                group, is_whole = [], True
            elif not is_other_branch and has_words(mask[slice(*before)] + mask[slice(*after)]):
                is_whole = False
            group.append(after)
        yield group, is_whole

    def _narrowed(self, mask: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Each stretch whose tags pair up, without the tags and spaces that only surround it."""
        tags = [
            self._tags[at] for at in range(start, end) if mask[at] == INLINE and at in self._tags
        ]
        closing = _pairs(tags)
        paired = {*closing, *(tag.start for tag in closing.values())}
        cuts = [edge for tag in tags if tag.start not in paired for edge in (tag.start, tag.end)]
        edges = [start, *cuts, end]
        stretches = list(zip(edges[::2], edges[1::2], strict=True))
        for start, end in stretches:
            outside, inside, position = [], [], start
            while (opening := mask.find(INLINE, position, end)) >= 0:
                outside.append(mask[position:opening])
                position = closing[opening].end if opening in closing else opening + 1
                if opening in closing:
                    inside.append((self._tags[opening].end, closing[opening].start))
            if has_words(" ".join([*outside, mask[position:end]])):
                yield self._trimmed(mask, start, end)
            else:
                stretches += inside

    def _trimmed(self, mask: str, start: int, end: int) -> tuple[int, int]:
        head, tail = _EDGE.match(mask, start, end), _EDGE_BACKWARDS.match(mask[start:end][::-1])
        assert head
        assert tail
        return head.end(), end - tail.end()


def has_words(text: str) -> bool:
    return bool(_WORD.search(text) and _WORD.search(_ADDRESS.sub("", unescape(text))))


def _pairs(tags: list[Token]) -> dict[int, Token]:
    """The end tag of each element, by where it starts. One that holds an unpaired tag has none."""
    closing: dict[int, Token] = {}
    opened: list[Token] = []
    for tag in tags:
        if tag.kind is TokenKind.START_TAG:
            opened.append(tag)
        elif opened and opened[-1].name == tag.name:
            closing[opened.pop().start] = tag
        else:
            opened.clear()
    return closing
