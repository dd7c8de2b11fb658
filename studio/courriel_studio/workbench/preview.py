"""A mail rendered with unsaved translations, and where each string came to be in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from babel.numbers import format_decimal

from courriel.checks.rendered import SUBJECT_MAX_CHARS
from courriel.html import visible_text
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import Pattern, placeholders
from courriel.i18n.plurals import read_count, whole_count
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator, counters_among, translator_for
from courriel.mail import Mail
from courriel.rendering.renderer import Renderer
from courriel.rendering.syntax import CONTROL_CHARACTERS
from courriel.translating.rows import StringRow, string_id
from courriel.translating.sheet import Sheet

Section = Literal["subject", "preheader", "html", "text", "unseen"]

_SECTIONS: tuple[Section, ...] = ("subject", "preheader", "html", "text", "unseen")


@dataclass(frozen=True)
class Typing:
    drafts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Unsaved forms, by the string's id."""
    current: str = ""
    form: int = 0
    """The plural form of the current string that the mail should show."""


@dataclass(frozen=True)
class ShownString:
    id: str
    text: str
    """As a reader sees it: filled in, and with no tags."""
    source: str
    """The same, in the source's words."""
    in_html: bool


class _DraftTranslator(Translator):
    """Puts unsaved text in place of the catalog's, and notes what each string came to."""

    def __init__(self, real: Translator, sheet: Sheet, typing: Typing | None) -> None:
        super().__init__(
            real.locale, real.formats, real.catalogs if typing else (), real.source_formats
        )
        self._untranslated = Translator(real.locale, real.formats, (), real.source_formats)
        self._rule = sheet.catalog.rule
        self._typing = typing or Typing()
        self.pieces: list[ShownString] = []

    def translate(
        self,
        source: Source,
        values: Mapping[str, str],
        *,
        count: object = None,
        html: bool,
        wrap: Callable[[str], str] = str,
    ) -> str:
        id, form = string_id(source), 0
        if source.plural is not None:
            number = read_count(count)
            form = self._rule.form(whole_count(number, self.formats))
            examples = dict(enumerate(self._rule.examples)).get(self._typing.form)
            if id == self._typing.current and form != self._typing.form and examples:
                form, count = self._typing.form, max(examples[:2]) if 0 in examples else examples[0]
                shown = format_decimal(count, locale=self.formats)
                values = {**values, **dict.fromkeys(counters_among(values, number), shown)}
        text = super().translate(source, values, count=count, html=html, wrap=wrap)
        if draft := dict(enumerate(self._typing.drafts.get(id, ()))).get(form):
            # Half a sentence lacks its placeholders, and must show all the same.
            pattern = Pattern(Vocabulary(source.texts).to_html(draft) if html else draft)
            text = pattern.fill({**placeholders(draft), **values}, wrap)
        is_markup = html or wrap is not str  # only a Markdown body wraps its values
        original = self._untranslated.translate(source, values, count=count, html=html, wrap=wrap)
        seen = [_as_seen(each) if is_markup else each for each in (text, original)]
        self.pieces.append(ShownString(id, seen[0], seen[1], is_markup))
        return text


def _as_seen(html: str) -> str:
    return CONTROL_CHARACTERS.sub("", visible_text(html))


def render_with_drafts(
    renderer: Renderer, sheet: Sheet, name: str, sample: str, typing: Typing | None
) -> tuple[Mail, list[ShownString]]:
    """With no `typing`, in the source's own words, which stay the same as a translator works."""
    files = sheet.files
    translator = _DraftTranslator(
        translator_for(sheet.settings, sheet.locale, files), sheet, typing
    )
    context = renderer.project.sample(name, sample, files)
    mail = renderer.render(name, context, files=files, translator=translator)
    return mail, translator.pieces


def subject_overflow(subject: str, pieces: Sequence[ShownString]) -> dict[str, object] | None:
    """The strings that make inboxes cut the subject, if they would not cut the source's."""
    # The longest first, and struck out once found, since the text part's strings are here too.
    unread, growth = _squeeze(subject), {}
    for piece in sorted(pieces, key=lambda piece: -len(piece.text)):
        if not piece.in_html and _squeeze(piece.text) in unread:
            unread = unread.replace(_squeeze(piece.text), "\0", 1)
            growth[piece.id] = len(piece.text) - len(piece.source)
    if not len(subject) > SUBJECT_MAX_CHARS >= len(subject) - sum(growth.values()):
        return None
    ids = [id for id, more in growth.items() if more > 0]
    return {"ids": ids, "length": f"{len(subject)}/{SUBJECT_MAX_CHARS}"}


def in_reading_order(
    rows: Sequence[StringRow], mail: Mail, pieces: Sequence[ShownString]
) -> dict[Section, list[StringRow]]:
    preheader = _squeeze(mail.preheader)
    unread: dict[Section, str] = {
        "subject": _squeeze(mail.subject),
        "preheader": preheader,
        "html": _squeeze(visible_text(mail.html)).removeprefix(preheader),
    }
    places: dict[str, tuple[int, int]] = {}
    # The longest first, and struck out once found: "Total" is also a part of "Subtotal".
    for turn, piece in sorted(enumerate(pieces), key=lambda pair: -len(pair[1].text)):
        text = _squeeze(piece.text)
        candidates: tuple[Section, ...] = ("preheader", "html") if piece.in_html else ("subject",)
        section = next((name for name in candidates if text and text in unread[name]), None)
        if section:
            place = _SECTIONS.index(section), unread[section].index(text)
            unread[section] = unread[section].replace(text, "\0" * len(text), 1)
        else:  # an image's description, or the text part
            place = _SECTIONS.index("html" if piece.in_html else "text"), len(mail.html) + turn
        places[piece.id] = min(place, places.get(piece.id, place))

    sections: dict[Section, list[StringRow]] = {}
    unseen = _SECTIONS.index("unseen"), 0
    for row in sorted(rows, key=lambda row: places.get(row.id, unseen)):
        sections.setdefault(_SECTIONS[places.get(row.id, unseen)[0]], []).append(row)
    return sections


def _squeeze(text: str) -> str:
    return "".join(text.lower().split())
