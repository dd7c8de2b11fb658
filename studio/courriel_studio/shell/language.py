"""The interface's own language, through the same translator as the mails."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markupsafe import Markup, escape
from starlette.requests import HTTPConnection

from courriel.files import Files
from courriel.i18n.locales import available_locales
from courriel.i18n.translator import Source, Translator, translator_for
from courriel.settings import Settings

_INTERFACE = Settings.model_construct(locales=Path(__file__).parent.parent / "locales")


def interface_translator(accept_language: str) -> Translator:
    offered = available_locales(_INTERFACE)
    wanted = (language for language in _by_preference(accept_language) if language in offered)
    return translator_for(_INTERFACE, next(wanted, None), Files())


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


def _by_preference(accept_language: str) -> list[str]:
    weighted = []
    for item in accept_language.lower().replace(" ", "").split(","):
        tag, _, quality = item.partition(";q=")
        try:
            weighted.append((float(quality or 1), tag.partition("-")[0]))
        except ValueError:
            continue
    return [language for weight, language in sorted(weighted, key=lambda w: -w[0]) if weight > 0]
