"""The interface's own language, through the same translator as the mails."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markupsafe import Markup, escape
from starlette.requests import HTTPConnection

from courriel.i18n.source import Source
from courriel.i18n.translator import Translator, translator_for
from courriel.project.files import Files
from courriel.settings import Settings

_INTERFACE = Settings.isolated(locales=Path(__file__).parent.parent / "locales")


def interface_translator(accept_language: str) -> Translator:
    return translator_for(_INTERFACE, accept_language, Files())


def gettext_for(request: HTTPConnection) -> Callable[..., str]:
    """A `_()` for the few texts that are chosen in Python. Its result is plain text."""
    return partial(_as_text, interface_translator(request.headers.get("accept-language", "")))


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
