"""Reading `.po` files.

Babel's reader passes over a missing quote and merges duplicates, so that half a translation could
ship. It also forgets where an entry was, which an edit needs in order to leave the rest alone.
"""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from courriel.errors import TemplateError
from courriel.i18n.source import Source
from courriel.utf8 import decode

_CHARSET = re.compile(rb'^[^#\n]*"[^"\n]*Content-Type:[^"\n]*charset=([\w.:-]+)', re.I | re.M)
_STATEMENT = re.compile(
    r'(msgctxt|msgid_plural|msgid|msgstr(?:\[\d{1,2}\])?)?\s*"((?>(?:[^"\\]++|\\.)*))"\s*(?:#.*)?'
)
_ESCAPES = re.compile(
    r'(?>(?:[^\\]++|\\(?:[ntrabfv\\"]|[0-3][0-7]{2}|[0-7]{1,2}(?![0-7])|x[0-9a-fA-F]{2}))*)'
)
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
    """How many lines of the file come before it."""
    parts: Sequence[str] = field(default=(), compare=False)
    """What each of its lines holds: `flags`, `msgid`, `msgstr[1]`, or nothing if it is blank."""

    @property
    def fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @property
    def line(self) -> int:
        return self.start + self.parts.index("msgid") + 1


def read_lines(data: bytes, path: Path) -> tuple[list[str], str]:
    """The file's lines, with their own line ends, and the encoding that gives the bytes back."""
    declared = _CHARSET.search(data)
    encoding = declared[1].decode().lower() if declared else "utf-8"
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif encoding in ("charset", "ascii", "us-ascii", "utf8"):
        encoding = "utf-8"
    if encoding.startswith("utf-8"):
        decode(data, path)  # for its error
    try:
        return io.StringIO(data.decode(encoding), newline="").readlines(), encoding
    except (LookupError, UnicodeError):
        raise TemplateError(
            f"the file cannot be read as {encoding}, which its header declares",
            path=path,
            line=data.count(b"\n", 0, declared.end() if declared else 0) + 1,
            hint="Save it as UTF-8, with charset=UTF-8.",
        ) from None


def read_entries(lines: Sequence[str], path: Path) -> Iterator[CatalogEntry]:
    """Every entry, the header and the obsolete ones too."""
    fields: dict[str, list[str]] = {}
    parts: list[str] = []
    keyword, start, obsolete = "", 0, False
    for index, raw in enumerate(lines):
        line = raw.strip()
        if retired := line.startswith("#~"):
            line = f"#{line[2:]}" if line.startswith("#~|") else line[2:].lstrip()
        if not line:
            continue
        statement = None if line[0] == "#" else _STATEMENT.fullmatch(line)
        if statement:
            part, text = statement[1] or keyword, statement[2]
        elif line[0] == "#":
            part = _COMMENT_PARTS.get(line[:2], "comments")
            text = line[1:].removeprefix(" ") if part == "comments" else line[2:].strip()
        else:
            raise _explain(line, path, index + 1)

        if keyword.startswith("msgstr") and not part.startswith("msgstr"):
            yield _entry(fields, obsolete, start, parts)
            fields, parts, keyword = {}, [], ""
        if statement:
            if not part or (statement[1] and keyword not in _MAY_FOLLOW.get(part, ())):
                raise _misplaced(part, keyword, path, index + 1)
            if keyword and retired != obsolete:
                raise TemplateError("only part of the entry has #~", path=path, line=index + 1)
            keyword, obsolete = part, retired
            if "\\" in text:
                text = _unescape(text, path, index + 1)
        if not parts:
            start = index
        elif blanks := index - start - len(parts):
            parts += [""] * blanks
        parts.append(part)
        fields.setdefault(part, []).append(text)

    if keyword.startswith("msgstr"):
        yield _entry(fields, obsolete, start, parts)
    elif keyword:
        raise _misplaced("the end of the file", keyword, path, start + len(parts))


def _entry(
    fields: dict[str, list[str]], obsolete: bool, start: int, parts: list[str]
) -> CatalogEntry:
    flags, locations = fields.get("flags"), fields.get("locations")
    return CatalogEntry(
        _source(fields),
        tuple(["".join(texts) for part, texts in fields.items() if part.startswith("msgstr")]),
        tuple(",".join(flags).replace(",", " ").split()) if flags else (),
        tuple(fields.get("comments", ())),
        tuple(fields.get("notes", ())),
        tuple(_LOCATION.findall(" ".join(locations))) if locations else (),
        _previous(fields["previous"]) if "previous" in fields else None,
        obsolete,
        start,
        parts,
    )


def _source(fields: dict[str, list[str]]) -> Source:
    plural, context = fields.get("msgid_plural"), fields.get("msgctxt")
    return Source(
        "".join(fields["msgid"]),
        "".join(plural) if plural else None,
        "".join(context) if context else None,
    )


def _previous(lines: list[str]) -> Source | None:
    """`#|` lines are comments, so one that is malformed breaks nothing."""
    is_plural = any(line.startswith("msgid_plural") for line in lines)
    ending = 'msgstr[0] ""' if is_plural else 'msgstr ""'
    try:
        return next(read_entries([*lines, ending], Path())).source
    except TemplateError:
        return None


def _unescape(text: str, path: Path, line: int) -> str:
    if _ESCAPES.fullmatch(text):
        # The escapes are C's, and stand for bytes.
        return text.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    raise TemplateError(
        "the string has an unknown escape", path=path, line=line, hint=r"Write a backslash as \\."
    )


def _explain(text: str, path: Path, line: int) -> TemplateError:
    quotes = re.sub(r"\\.", "", text).count('"')
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        message, hint = "a merge conflict is left in the file", "Resolve it."
    elif not text.startswith(("msg", '"')) or (quotes == 2 and text.endswith('"')):
        message, hint = f"cannot read {text[:40]!r}", 'Expected msgid, msgstr, "text" or a comment.'
    elif quotes < 2:
        message, hint = "a quote is missing", 'Put the text between straight quotes: "text".'
    else:
        message, hint = "there is text after the closing quote", r"Write a quote in a text as \"."
    return TemplateError(message, path=path, line=line, hint=hint)


def _misplaced(part: str, after: str, path: Path, line: int) -> TemplateError:
    where = f"follow {after}" if after else "start an entry"
    return TemplateError(
        f"{part or 'a bare string'} cannot {where}",
        path=path,
        line=line,
        hint="An entry is msgid then msgstr, or msgid, msgid_plural, msgstr[0], msgstr[1]...",
    )
