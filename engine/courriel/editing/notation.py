"""Text as a person types it in a field, and as a template or a catalog spells it.

In a field a variable reads `{name}`, whether the file has `{{ name }}` or `%(name)s`. All else that
is typed is text: it opens no Jinja and no placeholder, and a tag only in a translatable string.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from html import unescape
from typing import Literal

from courriel.editing.jinja import VARIABLE
from courriel.errors import TemplateError
from courriel.html import attribute_text
from courriel.i18n.placeholders import PERCENT

FIELD = re.compile(r"\{([\w.]+)\}")

_WRITTEN = re.compile(rf"{VARIABLE.pattern}|&#?\w+[;=]?|[ \t\n]+|.", re.DOTALL)
_TYPED = re.compile(rf"{FIELD.pattern}|.", re.DOTALL)
_BRACE_BEFORE_JINJA = re.compile(r"\{(?=[{%#])")
_OPEN_ENDED = re.compile(r"(?:&#?\w*|\{)\Z")
_LONGEST_ENTITY = 33
_VALUE = "\0"


class SlipError(TemplateError):
    """What was typed in a field cannot be used. The studio words it in its reader's language."""

    def __init__(
        self, kind: Literal["colour", "size", "empty", "incomplete", "tag"], text: str = ""
    ) -> None:
        super().__init__(f"the field is not filled in rightly ({kind}): {text!r}")
        self.kind, self.text = kind, text


def read_markup(source: str, *, in_attribute: bool = False) -> str:
    return "".join(shown for shown, _ in _units(source, in_attribute))


def write_markup(before: str, typed: str, variables: Collection[str], quote: str = "") -> str:
    """`before`, changed to read as `typed`. What is the same at either end keeps its spelling.

    With a `quote`, it is an attribute's value.
    """
    old = list(_units(before, bool(quote)))
    known = {*variables, *VARIABLE.findall(before)}
    typed = re.sub(r"[ \t\r\n]+", " ", typed.replace(_VALUE, ""))
    new = [
        (unit, f"{{{{ {match[1]} }}}}" if match[1] in known else "")
        for match in _TYPED.finditer(typed)
        for unit in ([match[0]] if match[1] in known else match[0])
    ]
    was, now = [shown for shown, _ in old], [shown for shown, _ in new]
    if was == now:
        return before
    head = _shared(was, now)
    tail = _shared(was[head:][::-1], now[head:][::-1])
    # A `&no` or a `{` just before could join what is typed, and make an entity or a Jinja tag.
    # So it is written again with the change, and escaped.
    while _OPEN_ENDED.search(_spelt(old[max(head - _LONGEST_ENTITY, 0) : head])):
        head -= 1
    changed = new[head : len(new) - tail]
    kept = _spelt(old[len(old) - tail :])
    text = "".join(_VALUE if variable else unit for unit, variable in changed)
    values = (variable for _, variable in changed if variable)
    middle = re.sub(_VALUE, lambda _: next(values), _escaped(text, kept, quote))
    return _spelt(old[:head]) + middle + kept


def read_string(text: str) -> str:
    """A translatable string, or its translation."""
    return PERCENT.sub(lambda match: f"{{{match[1]}}}" if match[1] else "%", text)


def write_string(typed: str, placeholders: Mapping[str, str], *, is_strict: bool) -> str:
    """`placeholders` spells each field. With `is_strict` every percent sign is doubled."""
    typed = re.sub("%" if is_strict else r"%(?=[%({])", "%%", typed.replace("\r\n", "\n"))
    return FIELD.sub(lambda field: placeholders.get(field[1], field[0]), typed)


def string_value(source: str) -> str:
    """What Jinja reads in a quoted string."""
    try:
        return source[1:-1].encode("ascii", "backslashreplace").decode("unicode-escape")
    except UnicodeError:  # rendering reports it
        return source[1:-1]


def literal(text: str, quote: str) -> str:
    """A Jinja string, in these quotes."""
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}").replace("\n", "\\n")
    return f"{quote}{escaped}{quote}"


def _units(source: str, in_attribute: bool) -> Iterator[tuple[str, str]]:
    """Each character or variable as it is shown, and as it is written."""
    for match in _WRITTEN.finditer(source):
        written = match[0]
        if match[1]:
            yield f"{{{match[1]}}}", written
        elif written[0] in " \t\n":
            yield " ", written
        elif (shown := attribute_text(written) if in_attribute else unescape(written)) != written:
            yield shown, written
        else:
            yield from zip(written, written, strict=True)


def _spelt(units: list[tuple[str, str]]) -> str:
    return "".join(written for _, written in units)


def _shared(one: list[str], other: list[str]) -> int:
    """How many items both begin with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _escaped(text: str, following: str, quote: str) -> str:
    if quote:
        # A link keeps its plain `&`, unless that would read as an entity.
        is_ambiguous = attribute_text(text + following) != text + attribute_text(following)
        text = text.replace("&", "&amp;") if is_ambiguous else text
        text = text.replace(quote, "&quot;" if quote == '"' else "&#39;")
    else:
        text = text.replace("&", "&amp;").replace("\xa0", "&nbsp;")
    text = text.replace("<", "&lt;").replace(">", "&gt;")
    is_last_brace_safe = following[:1] not in ("", "{", "%", "#")
    text = re.sub(rf"\{{(?={_VALUE}{'' if is_last_brace_safe else '|$'})", "&#123;", text)
    return _BRACE_BEFORE_JINJA.sub("&#123;", text)
