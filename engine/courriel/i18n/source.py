"""A translatable string, as a template writes it."""

from typing import NamedTuple

from courriel.i18n.placeholders import spell_percents

Key = tuple[str | None, str]


class Source(NamedTuple):
    singular: str
    plural: str | None = None
    context: str | None = None

    @property
    def key(self) -> Key:
        """What finds it in a catalog. Extractors disagree on `%` or `%%`, so both are one key."""
        return self.context or None, spell_percents(self.singular, "%%")

    @property
    def spelling(self) -> Key:
        """What gettext tells entries apart by."""
        return self.context, self.singular

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.singular,) if self.plural is None else (self.singular, self.plural)


def N_(text: str) -> str:
    """Mark a string for extraction. It is translated later, where it is shown."""
    return text
