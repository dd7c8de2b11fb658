"""A mail rendered with unsaved translations, and what each string came to in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from babel.numbers import format_decimal

from courriel.html import visible_text
from courriel.i18n.markup import Vocabulary
from courriel.i18n.placeholders import Pattern, placeholders
from courriel.i18n.plurals import read_count, whole_count
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator, counters_among, translator_for
from courriel.mail import Mail
from courriel_studio.studio import Studio
from courriel_studio.workbench.rows import string_id
from courriel_studio.workbench.sheet import Sheet


@dataclass(frozen=True)
class Typing:
    drafts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Unsaved forms, by the string's id."""
    current: str = ""
    form: int = 0
    """The plural form of the current string that the mail should show."""


@dataclass(frozen=True)
class Piece:
    id: str
    text: str
    """As a reader sees it: filled in, and with no tags."""
    in_html: bool


class _Rehearser(Translator):
    def __init__(self, real: Translator, sheet: Sheet, typing: Typing | None) -> None:
        super().__init__(
            real.locale, real.formats, real.catalogs if typing else (), real.source_formats
        )
        self._rule = sheet.catalog.rule
        self._typing = typing or Typing()
        self.pieces: list[Piece] = []

    def translate(
        self, source: Source, values: Mapping[str, str], *, count: object = None, html: bool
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
        text = super().translate(source, values, count=count, html=html)
        if draft := dict(enumerate(self._typing.drafts.get(id, ()))).get(form):
            # Half a sentence lacks its placeholders, and must show all the same.
            pattern = Pattern(Vocabulary(source.texts).to_html(draft) if html else draft)
            text = pattern.fill({**placeholders(draft), **values})
        self.pieces.append(Piece(id, visible_text(text) if html else text, html))
        return text


def rehearse(
    studio: Studio, sheet: Sheet, name: str, sample: str, typing: Typing | None
) -> tuple[Mail, list[Piece]]:
    """With no `typing`, in the source's own words, which stay the same as a translator works."""
    files = sheet.files
    # A language is translated before it is offered.
    every_language = (
        replace(studio.settings, languages=()) if studio.settings.languages else studio.settings
    )
    rehearser = _Rehearser(translator_for(every_language, sheet.locale, files), sheet, typing)
    context = studio.project.sample(name, sample, files)
    mail = studio.renderer.render(name, context, files=files, translator=rehearser)
    return mail, rehearser.pieces
