"""The interface's own language, through the same translator as the mails."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from babel.numbers import format_decimal
from markupsafe import Markup, escape
from starlette.requests import HTTPConnection

from courriel.english import English, text_of
from courriel.errors import CourrielError
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator, translator_for
from courriel.project.files import Files
from courriel.settings import Settings
from courriel_studio.shell.known_texts import recognised

_INTERFACE = Settings.isolated(locales=Path(__file__).parent.parent / "locales")


def interface_translator(accept_language: str) -> Translator:
    return translator_for(_INTERFACE, accept_language, Files())


def gettext_for(request: HTTPConnection) -> Callable[..., str]:
    """A `_()` for the few texts that are chosen in Python. Its result is plain text."""
    return partial(_as_text, interface_translator(request.headers.get("accept-language", "")))


def told(request: HTTPConnection, what: object) -> str:
    """`translated`, for the reader who sent this request."""
    return translated(interface_translator(request.headers.get("accept-language", "")), what)


def translated(translator: Translator, what: object) -> str:
    """An error, some `English` or a stored reason, as plain text. Other text is unchanged."""
    if not translator.catalogs:
        return str(what)
    if isinstance(what, CourrielError):
        message = translated(translator, what.message)
        hint = what.hint and translated(translator, what.hint)
        return str(CourrielError(message, path=what.path, line=what.line, hint=hint))
    text = text_of(what)
    english = text if isinstance(text, English) else recognised(text)
    if english is None:
        return text
    values = {name: _value(translator, name, value) for name, value in english.values.items()}
    return translator.translate(Source(english.pattern), values, html=False)


def takes_a_capital(translator: Translator, message: str) -> bool:
    """Not if it opens with a name of the user's: `url` and `Url` are two variables."""
    text = translated(translator, message)
    return text[:1].isalpha() and not text.startswith(tuple(_users_texts(message)))


def _users_texts(message: str) -> Iterator[str]:
    if isinstance(message, English):
        for name, value in message.values.items():
            if isinstance(value, str) and value:
                yield from _users_texts(value) if _is_ours(name, value) else [value]


def _is_ours(name: str, value: str) -> bool:
    """Other values are the user's own names and texts, which may happen to look like ours."""
    return isinstance(value, English) or name.endswith("reason")


def _value(translator: Translator, name: str, value: str | float) -> str:
    if not isinstance(value, str):
        return format_decimal(value, locale=translator.formats)
    return translated(translator, value) if _is_ours(name, value) else value


def as_markup(
    translator: Translator, source: Source, values: dict[str, object], count: object = None
) -> Markup:
    if count is not None:
        values = {"num": count, **values}
    escaped = {name: str(escape(value)) for name, value in values.items()}
    return Markup(translator.translate(source, escaped, count=count, html=True))


def _as_text(translator: Translator, text: str, /, **values: object) -> str:
    texts = {name: str(value) for name, value in values.items()}
    return translator.translate(Source(text), texts, html=False)
