"""Strings as XLIFF 1.2, laid out after its Representation Guide for Gettext PO."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.sax.saxutils import escape, quoteattr

from defusedxml.ElementTree import DefusedXMLParser

from courriel.english import English
from courriel.i18n.locales import source_locale
from courriel.i18n.markup import find_tags
from courriel.translating.exchange.limits import ExchangeError, only_language, require_plain_xml
from courriel.translating.exchange.segments import (
    NOT_IN_XML,
    ImportReason,
    Mark,
    Returned,
    Segment,
    Stamp,
    comment_lines,
    escape_controls,
    form_in,
    guidance,
    unescape_controls,
)
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet

MAX_DEPTH = 50

_MAX_REPEATS = 10
_PLURALS = "x-gettext-plurals"
_CONTEXT = "x-gettext-msgctxt"
_CONTROL = re.compile(f"[{NOT_IN_XML}]")
_CONTROL_TYPE = "x-control"
_LOCATION = re.compile(r"\u2068?(.*?)\u2069?(?::(\d+))?", re.DOTALL)
# These stand for a piece of the source. Any other inline element only wraps text.
_CODES = ("ph", "bpt", "ept", "it", "x", "bx", "ex")
_DONE_STATES = ("translated", "signed-off", "final")
_UNTOUCHED_STATES = ("new", "needs-translation")


def write(sheet: Sheet, rows: Sequence[StringRow]) -> bytes:
    source = source_locale(sheet.settings.default_locale).replace("_", "-")
    original = quoteattr(sheet.catalog.path.name)
    languages = f'source-language="{source}" target-language="{sheet.locale.replace("_", "-")}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
        f'<file original={original} datatype="po" {languages}>',
        "<body>",
        *(line for row in rows for line in _write_string(row)),
        "</body>",
        "</file>",
        "</xliff>\n",
    ]
    return "\n".join(lines).encode()


def _write_string(row: StringRow) -> Iterator[str]:
    stamp, plural = Stamp.of(row), row.source.plural
    codes = _codes_of(row)
    if not plural:
        yield from _write_unit(row, 0, stamp.label(), codes)
        return
    yield f'<group id="{stamp.label()}" restype="{_PLURALS}">'
    for form in range(row.size):
        yield from _write_unit(row, form, stamp.label(form), codes)
    if row.size == 1:  # the plural's source has no form to go with
        yield f'<trans-unit id="{stamp.label(1)}" translate="no" xml:space="preserve">'
        yield f"  <source>{_protected(plural, codes, {})}</source>\n</trans-unit>"
    yield "</group>"


def _write_unit(row: StringRow, form: int, id: str, codes: re.Pattern[str]) -> Iterator[str]:
    text, context = row.forms[form], row.source.context
    if not text:
        approved, state = "", "needs-translation"
    elif row.entry.fuzzy:
        approved, state = ' approved="no"', "needs-review-translation"
    elif row.state is TranslationState.BROKEN:
        approved, state = ' approved="no"', "needs-adaptation"
    else:
        approved, state = ' approved="yes"', "translated"
    ids: dict[tuple[str, int], int] = {}
    yield f'<trans-unit id="{id}"{approved} xml:space="preserve">'
    yield f"  <source>{_protected(row.source.texts[min(form, 1)], codes, ids)}</source>"
    yield f'  <target state="{state}">{_protected(text, codes, ids)}</target>'
    if context:
        yield _context_group("information", {_CONTEXT: context})
    for location in row.entry.locations:
        place = _LOCATION.fullmatch(location)
        assert place
        yield _context_group("location", {"sourcefile": place[1], "linenumber": place[2]})
    # Many tools show notes and no context group.
    if notes := [f"Context: {context}"] * bool(context) + guidance(row, form):
        yield _note("developer", notes)
    if row.entry.comments and not form:
        yield _note("po-translator", row.entry.comments)
    yield "</trans-unit>"


def _context_group(purpose: str, parts: dict[str, str]) -> str:
    """It has no name, since the schema wants each name to be unique in the file."""
    contexts = "".join(
        f'<context context-type="{kind}">{escape(escape_controls(text))}</context>'
        for kind, text in parts.items()
        if text
    )
    return f'  <context-group purpose="{purpose}">{contexts}</context-group>'


def _note(author: str, lines: Sequence[str]) -> str:
    text = escape(escape_controls("\n".join(lines)))
    return f'  <note from="{author}">{text}</note>'


def _codes_of(row: StringRow) -> re.Pattern[str]:
    """What must not be translated. `%%` is matched only so that no placeholder starts inside it."""
    tags = (tag.text for text in row.source.texts for tag in find_tags(text))
    kept = sorted({*row.insertables(), *tags}, key=lambda code: (-len(code), code))
    spellings = (re.escape(code) for code in kept if not _CONTROL.search(code))
    return re.compile(f"(%%|{'|'.join([*spellings, _CONTROL.pattern])})")


def _protected(text: str, codes: re.Pattern[str], ids: dict[tuple[str, int], int]) -> str:
    """Each code is a `<ph>`. `ids` gives a target's codes the ids that they have in the source."""
    pieces = []
    seen: Counter[str] = Counter()
    for index, piece in enumerate(codes.split(text)):
        markup = escape(piece, {"\r": "&#13;"})
        if index % 2 and piece != "%%":
            seen[piece] += 1
            id = ids.setdefault((piece, seen[piece]), len(ids) + 1)
            if _CONTROL.fullmatch(piece):
                markup = f'<ph id="{id}" ctype="{_CONTROL_TYPE}">{escape_controls(piece)}</ph>'
            else:
                markup = f'<ph id="{id}">{markup}</ph>'
        pieces.append(markup)
    return "".join(pieces)


class _Builder(TreeBuilder):
    """Drops namespaces, which tools differ on, and notes the line of each unit."""

    def __init__(self) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self, forbid_dtd=True)
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        line = self.parser.parser.CurrentLineNumber
        if self._depth > MAX_DEPTH:
            raise ExchangeError(English("The file’s elements are nested too deeply."), line=line)
        return super().start(tag.rpartition("}")[2], {**attributes, "line": str(line)})

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])


def read(data: bytes) -> Returned:
    root = _parse(data)
    if root.tag != "xliff" or not root.get("version", "1.2").startswith("1."):
        raise ExchangeError(English("The file is not XLIFF 1.2. Ask for it in that version."))
    files = root.findall("file")
    locale = only_language(file.get("target-language", "").strip().lower() for file in files)
    segments = [each for body in root.iterfind("file/body") for each in _read_group(body)]
    return Returned(locale, segments)


def _parse(data: bytes) -> Element:
    require_plain_xml([data])
    parser = _Builder().parser
    try:
        # XML allows no blank line before its declaration, but that is a common slip.
        parser.feed(data.removeprefix(codecs.BOM_UTF8).lstrip())
        root: Element = parser.close()
    except ParseError as error:
        line, column = error.position
        wording = English(
            "The XML is damaged at column %(column)s. Ask for the file to be saved again.",
            column=column + 1,
        )
        raise ExchangeError(wording, line=line) from None
    except (ValueError, LookupError):
        raise ExchangeError(
            English("The file’s encoding cannot be read. Save it as UTF-8.")
        ) from None
    return root


def _read_group(group: Element) -> Iterator[Segment]:
    is_plural = group.get("restype") == _PLURALS
    shared = _comments(group) if is_plural else ()
    context = _context(group) if is_plural else None
    for index, unit in enumerate(group.findall("trans-unit")):
        if unit.get("translate") == "no" or unit.get("restype") == "x-gettext-domain-header":
            continue
        id = unit.get("id", "")
        stamp, source, target = Stamp.find(id), unit.find("source"), unit.find("target")
        original, text = _text(source, {}), _text(target, _codes_in(source))
        state = target.get("state", "") if target is not None else ""
        approved = group.get("approved") or unit.get("approved")  # some tools mark a plural whole
        if state in _UNTOUCHED_STATES and text == original and approved != "yes":
            text = ""  # some tools start each target as a copy of its source
        form = form_in(id) if stamp else None
        yield Segment(
            int(unit.attrib["line"]),
            stamp,
            original,
            _context(unit) or context,
            index if form is None and is_plural else form,
            text,
            _mark(state, approved, stamp),
            _comments(unit) or (() if index else shared),
            ImportReason.INDENTED if _was_indented(unit, target) else None,
            _leftover(target, text),
        )
    for inner in group.iterfind("group"):
        yield from _read_group(inner)


def _was_indented(unit: Element, target: Element | None) -> bool:
    """Whether a formatter has put the target's codes on lines of their own."""
    indent = unit.text or ""
    if target is None or not len(target) or indent == "\n  " or not re.fullmatch(r"\n\s+", indent):
        return False
    pieces = (target.text, *(code.tail for code in target))
    return any(piece.isspace() and piece.startswith(indent) for piece in pieces if piece)


def _leftover(target: Element | None, text: str) -> str:
    """What follows a target's opening text, if that text already spells out the codes that follow.

    Translate Toolkit sets a target by replacing only its opening text.
    """
    if target is None or not target.text:
        return ""
    codes = [_code_text(code) for code in target if code.tag in _CODES]
    is_whole = bool(codes) and all(code in target.text for code in codes)
    return text.removeprefix(target.text) if is_whole else ""


def _mark(state: str, approved: str | None, stamp: Stamp | None) -> Mark:
    """A tool may update `state` or `approved`, and leave the other as it was exported."""
    if state in _DONE_STATES:
        return Mark.DONE
    if state == "needs-adaptation" and stamp:  # how a broken one goes out
        return Mark.AS_EXPORTED
    if state.startswith("needs-") and state not in _UNTOUCHED_STATES:
        return Mark.DONE if approved == "yes" and stamp and stamp.fuzzy else Mark.FUZZY
    return Mark.FUZZY if approved == "no" else Mark.DONE


def _codes_in(source: Element | None) -> dict[str, Iterator[str]]:
    """The source's codes by id. Reuse is limited, or a small file could expand to a huge text."""
    found = (each for each in source.iter() if each.tag in _CODES) if source is not None else ()
    return {code.get("id", ""): repeat(_code_text(code), _MAX_REPEATS) for code in found}


def _code_text(code: Element) -> str:
    text = "".join(code.itertext())
    return unescape_controls(text) if code.get("ctype") == _CONTROL_TYPE else text


def _text(element: Element | None, codes: dict[str, Iterator[str]]) -> str:
    """A code that comes back empty is what the source has under the same id."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        if child.tag in _CODES:
            text = _code_text(child) or next(codes.get(child.get("id", ""), iter(())), "")
        else:
            text = _text(child, codes)
        pieces += text, child.tail or ""
    return "".join(pieces)


def _context(element: Element) -> str | None:
    for context in element.iterfind("context-group/context"):
        if context.get("context-type", "").endswith("msgctxt"):
            return unescape_controls(context.text or "")
    return None


def _comments(element: Element) -> tuple[str, ...]:
    notes = (note for note in element.iterfind("note") if note.get("from") != "developer")
    texts = dict.fromkeys(unescape_controls(note.text or "") for note in notes)
    return tuple(line for text in texts for line in comment_lines(text))
