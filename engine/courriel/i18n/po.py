"""Reading `.po` files.

Babel's reader passes over a missing quote and merges duplicates, so that half a translation could
ship. It also forgets where an entry was, which an edit needs in order to leave the rest alone.
"""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.source import Source
from courriel.utf8 import decode

_CHARSET = re.compile(
    rb'^[^#\n]*"[^"\n]*Content-Type:(?:[^"\n]|"\s*"){0,80}?charset=([\w.:-]+)', re.I | re.M
)
_STRING = r'"(?>(?:[^"\\]++|\\.)*)"'
_KEYWORD = r"(msgctxt|msgid_plural|msgid|msgstr)"
_STATEMENT = re.compile(
    rf"(?:{_KEYWORD}\s*(?:\[\s*0*(\d{{1,2}})\s*\]\s*)?)?((?>(?:{_STRING}\s*)*))(?:#.*)?"
)
_STRINGS = re.compile(_STRING)
# Nearly every line is one string with no escape, which is quicker to read.
_PLAIN_STATEMENT = re.compile(rf'(?:{_KEYWORD} )?"([^"\\]*)"')
_DOMAIN = re.compile(rf"domain\s*{_STRING}")
_CONTINUED = re.compile(r"\\(?:\r\n|\r|\n)")
_CROWDED = re.compile(r'"[ \t]*msg')
_TOKEN = re.compile(rf"{_STRING}|#(?!~).*|(msg)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))")
_ESCAPED = dict(zip('ntrabfv\\"', '\n\t\r\a\b\f\v\\"', strict=True))
_RAW_BYTE = re.compile("[\udc80-\udcff]")
_LOCATION = re.compile(r"\u2068[^\u2069]*\u2069\S*|\S+")
_COMMENT_PARTS = {"#.": "notes", "#:": "locations", "#,": "flags", "#|": "previous"}
_MAY_FOLLOW = {
    "msgctxt": ("",),
    "msgid": ("", "msgctxt"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid",),
    "msgstr[0]": ("msgid_plural",),
} | {f"msgstr[{index + 1}]": (f"msgstr[{index}]",) for index in range(99)}


@dataclass(frozen=True, slots=True)
class CatalogEntry:
    source: Source
    translations: tuple[str, ...]
    flags: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()
    """Written by translators."""
    notes: tuple[str, ...] = ()
    """Written for translators, in the template."""
    locations: tuple[str, ...] = ()
    previous: Source | None = None
    """The wording that a fuzzy translation was made for."""
    obsolete: bool = False
    start: int = field(default=0, compare=False)
    """The index of its first line among the pieces that `read_lines` gives."""
    parts: Sequence[str] = field(default=(), compare=False)
    """What each of its lines holds: `flags`, `msgid`, `msgstr[1]`, or nothing if it is blank."""
    line: int = field(default=0, compare=False)
    """The number of its msgid's line, as an editor counts."""

    @property
    def fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    def moved(self, pieces: int, lines: int) -> "CatalogEntry":
        """The same entry, further down the file.

        A save moves thousands of entries, and `dataclasses.replace` takes twice as long.
        """
        return CatalogEntry(
            self.source,
            self.translations,
            self.flags,
            self.comments,
            self.notes,
            self.locations,
            self.previous,
            self.obsolete,
            self.start + pieces,
            self.parts,
            self.line + lines,
        )

    def marked(self, *, fuzzy: bool) -> Self:
        if fuzzy == self.fuzzy:
            return self
        others = tuple(flag for flag in self.flags if flag != "fuzzy")
        return replace(self, flags=("fuzzy", *others) if fuzzy else others)


def read_lines(data: bytes, path: Path) -> tuple[list[str], str]:
    """The file in pieces, and the encoding that gives the bytes back once they are joined.

    A piece is a line with its own line end. But a line that ends with a backslash goes on with the
    next, and one with several keywords is cut before each.
    """
    declared = _CHARSET.search(data)
    encoding = declared[1].decode().lower() if declared else "utf-8"
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif encoding in ("charset", "ascii", "us-ascii", "utf8"):
        encoding = "utf-8"
    if encoding.startswith("utf-8"):
        decode(data, path)  # raises the usual error for a bad byte, or for UTF-16
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError):
        raise TemplateError(
            English(
                "the file cannot be read as %(encoding)s, which its header declares",
                encoding=encoding,
            ),
            path=path,
            line=data.count(b"\n", 0, declared.end() if declared else 0) + 1,
            hint=English("Save it as UTF-8, with charset=UTF-8."),
        ) from None
    lines = io.StringIO(text, newline="").readlines()
    if _CONTINUED.search(text) or _CROWDED.search(text):
        lines = [piece for line in _joined(lines) for piece in _cut(line)]
    return lines, encoding


def _joined(lines: list[str]) -> Iterator[str]:
    """Join each line that ends with a backslash to the next one."""
    held: list[str] = []
    for line, following in pairwise([*lines, ""]):
        held.append(line)
        # msgfmt would join even a flag or an entry to such a comment, which no author intends.
        is_comment = held[0].lstrip().startswith("#") and not held[0].lstrip().startswith("#~")
        ends_comment = is_comment and following.lstrip().startswith(("#", "msg"))
        if not _CONTINUED.search(line) or ends_comment or not following:
            yield "".join(held)
            held = []


def _cut(line: str) -> list[str]:
    """Cut a line that holds several statements, such as `msgid "a" msgstr "b"`, into them."""
    if line.lstrip().startswith("#~|"):
        return [line]
    tokens = pairwise(_TOKEN.finditer(line))
    cuts = [string.end() for string, token in tokens if token[1] and string[0].startswith('"')]
    return [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]


def read_entries(lines: Sequence[str], path: Path, encoding: str) -> Iterator[CatalogEntry]:
    """Every entry, the header and the obsolete ones too."""
    fields: dict[str, list[str]] = {}
    parts: list[str] = []
    keyword, start, obsolete, msgid_line, last_line = "", 0, False, 0, 0

    def entry() -> CatalogEntry:
        if not fields[keyword]:
            raise _no_text(keyword, path, last_line)
        place = start, parts, msgid_line
        return _entry(fields, obsolete, place, path, encoding)

    for index, number, retired, line in _numbered(lines):
        if line[0] == "#":
            part = _COMMENT_PARTS.get(line[:2], "comments")
            opens, texts = (
                "",
                [line[1:].removeprefix(" ") if part == "comments" else line[2:].strip()],
            )
        elif plain := _PLAIN_STATEMENT.fullmatch(line):
            part, opens, texts = plain[1] or keyword, plain[1], [plain[2]]
        elif _DOMAIN.fullmatch(line):
            continue
        else:
            opens, texts = _statement(line, path, number)
            part = opens or keyword

        if keyword.startswith("msgstr") and not part.startswith("msgstr"):
            yield entry()
            fields, parts, keyword = {}, [], ""
        if line[0] != "#":
            if not part or (opens and keyword not in _MAY_FOLLOW.get(part, ())):
                raise _misplaced(part, keyword, path, number)
            if keyword and retired != obsolete:
                raise TemplateError(
                    English("only part of the entry has #~"), path=path, line=number
                )
            if opens and keyword and not fields[keyword]:
                raise _no_text(keyword, path, last_line)
            keyword, obsolete, last_line = part, retired, number
            if opens == "msgid":
                msgid_line = number
        if not parts:
            start = index
        elif blanks := index - start - len(parts):
            parts += [""] * blanks
        parts.append(part)
        if part in fields:
            fields[part] += texts
        else:
            fields[part] = texts

    if keyword.startswith("msgstr"):
        yield entry()
    elif keyword:
        raise _misplaced(English("the end of the file"), keyword, path, last_line)


def _numbered(lines: Sequence[str]) -> Iterator[tuple[int, int, bool, str]]:
    """Each piece that is not blank: its place, its line, whether that has `#~`, and its text."""
    number, starts_line, retired = 1, True, False
    for index, piece in enumerate(lines):
        continuations = 0
        if "\\" in piece:
            piece, continuations = _CONTINUED.subn("", piece)
        if text := piece.strip():
            if starts_line and (retired := text.startswith("#~")):
                text = f"#{text[2:]}" if text.startswith("#~|") else text[2:].lstrip()
            if text:
                yield index, number, retired, text
        starts_line = piece[-1:] in "\r\n"
        number += continuations + starts_line


def _statement(line: str, path: Path, number: int) -> tuple[str, list[str]]:
    """Its keyword, if it does not continue the last one, and its strings."""
    match = _STATEMENT.fullmatch(line)
    if not match:
        raise _explain(line, path, number)
    keyword = f"{match[1]}[{match[2]}]" if match[2] else match[1] or ""
    return keyword, [_unescape(text, path, number) for text in _STRINGS.findall(match[3])]


def _entry(
    fields: dict[str, list[str]],
    obsolete: bool,
    place: tuple[int, list[str], int],
    path: Path,
    encoding: str,
) -> CatalogEntry:
    texts = {}
    for part, strings in fields.items():
        if part.startswith("msg"):
            texts[part] = text = "".join(strings)
            if not text.isascii() and _RAW_BYTE.search(text):
                texts[part] = _decoded(text, encoding, path, place[2])
    source = Source(texts.pop("msgid"), texts.pop("msgid_plural", None), texts.pop("msgctxt", None))
    flags, locations = fields.get("flags"), fields.get("locations")
    return CatalogEntry(
        source,
        tuple(texts.values()),
        tuple(",".join(flags).replace(",", " ").split()) if flags else (),
        tuple(fields.get("comments", ())),
        tuple(fields.get("notes", ())),
        _locations(" ".join(locations)) if locations else (),
        _previous(fields["previous"], encoding) if "previous" in fields else None,
        obsolete,
        *place,
    )


def _locations(text: str) -> tuple[str, ...]:
    """gettext isolates a name that holds a space."""
    return tuple(_LOCATION.findall(text) if "\u2068" in text else text.split())


def _decoded(text: str, encoding: str, path: Path, line: int) -> str:
    """Escapes stand for bytes in the file's encoding, and a letter's may span two strings."""
    try:
        return text.encode(encoding, "surrogateescape").decode(encoding)
    except UnicodeError:
        raise TemplateError(
            English("an escape in this entry is no character in %(encoding)s", encoding=encoding),
            path=path,
            line=line,
            hint=English("Type the character itself, or correct the header's charset."),
        ) from None


def _previous(lines: list[str], encoding: str) -> Source | None:
    """`#|` lines are comments, so one that is malformed breaks nothing."""
    is_plural = any(line.startswith("msgid_plural") for line in lines)
    ending = 'msgstr[0] ""' if is_plural else 'msgstr ""'
    try:
        return next(read_entries([*lines, ending], Path(), encoding)).source
    except TemplateError:
        return None


def _unescape(quoted: str, path: Path, line: int) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[3] is None:
            byte = (int(escape[1], 8) if escape[1] else int(escape[2], 16)) % 256
            return bytes([byte]).decode("ascii", "surrogateescape")
        if escape[3] in _ESCAPED:
            return _ESCAPED[escape[3]]
        hint = English(r"Write a backslash as \\.")
        raise TemplateError(
            English("the string has an unknown escape"), path=path, line=line, hint=hint
        )

    return _ESCAPE.sub(character, quoted[1:-1]) if "\\" in quoted else quoted[1:-1]


def _explain(text: str, path: Path, line: int) -> TemplateError:
    quotes = re.sub(r"\\.", "", text).count('"')
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        message, hint = English("a merge conflict is left in the file"), English("Resolve it.")
    elif not text.startswith(("msg", '"')) or (quotes == 2 and text.endswith('"')):
        message = English("cannot read %(text)r", text=text[:40])
        hint = English('Expected msgid, msgstr, "text" or a comment.')
    elif quotes < 2:
        message = English("a quote is missing")
        hint = English('Put the text between straight quotes: "text".')
    else:
        message = English("there is text after the closing quote")
        hint = English('Write a quote in a text as \\".')
    return TemplateError(message, path=path, line=line, hint=hint)


def _no_text(keyword: str, path: Path, line: int) -> TemplateError:
    hint = English('For an empty one, write %(keyword)s "".', keyword=keyword)
    return TemplateError(
        English("%(keyword)s has no text", keyword=keyword), path=path, line=line, hint=hint
    )


def _misplaced(part: str, after: str, path: Path, line: int) -> TemplateError:
    where = English("follow %(after)s", after=after) if after else English("start an entry")
    return TemplateError(
        English("%(part)s cannot %(where)s", part=part or English("a bare string"), where=where),
        path=path,
        line=line,
        hint=English(
            "An entry is msgid then msgstr, or msgid, msgid_plural, msgstr[0], msgstr[1]..."
        ),
    )
