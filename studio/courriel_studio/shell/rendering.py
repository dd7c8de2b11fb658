"""Rendering the studio's own pages. Each screen keeps them in its `pages` folder."""

import json
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any

from babel import dates, numbers, units
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from courriel.errors import location
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel_studio.shell.compiled_pages import CompiledPages
from courriel_studio.shell.language import (
    as_markup,
    interface_translator,
    takes_a_capital,
    translated,
)

PACKAGE = Path(__file__).parent.parent
STUDIO_KEY = "courriel.studio"
"""This key is in the ASGI scope of each request to the studio, but not of an admin on its own."""


@dataclass(frozen=True)
class _Reader:
    translator: Translator
    root: str


# Imported macros see only globals, so the globals find the current reader here.
_reader: ContextVar[_Reader] = ContextVar("reader")


def render(
    request: Request,
    page: str,
    context: Mapping[str, Any] | None = None,
    *,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> HTMLResponse:
    html = render_text(
        page,
        {"request": request, "studio": STUDIO_KEY in request.scope, **(context or {})},
        languages=request.headers.get("accept-language", ""),
        root=request.scope.get("root_path", ""),
    )
    return HTMLResponse(html, status, headers)


def render_text(page: str, context: Mapping[str, Any], *, languages: str, root: str) -> str:
    translator = interface_translator(languages)
    token = _reader.set(_Reader(translator, root))
    try:
        return _pages.get_template(page).render(context, root=root, language=translator.locale)
    finally:
        _reader.reset(token)


def keep_pages_compiled() -> None:
    """Only `courriel studio` calls this, so an app that mounts the admin writes no files."""
    _pages.bytecode_cache = CompiledPages(Path(__file__))


def _translate(source: Source, values: dict[str, object], count: object = None) -> Markup:
    return as_markup(_reader.get().translator, source, values, count)


@cache
def import_map() -> Markup:
    return Markup((PACKAGE / "vendor/codemirror/importmap.json").read_text(encoding="utf-8"))


@cache
def _icon(name: str) -> Markup:
    svg = (PACKAGE / "vendor/lucide" / f"{name}.svg").read_text(encoding="utf-8")
    return Markup(
        " ".join(svg.partition("-->")[2].replace("class=", "aria-hidden=true class=").split())
    )


def _plain_json(phrases: Mapping[str, Markup]) -> str:
    """Translations for a script, which shows them as text and not as HTML."""
    return json.dumps({key: unescape(phrase) for key, phrase in phrases.items()})


def _size(count: int) -> str:
    sizes = (("megabyte", 10**6), ("kilobyte", 1000))
    unit, divisor = next((size for size in sizes if count >= size[1]), ("byte", 1))
    formats = _reader.get().translator.formats
    return units.format_unit(count / divisor, f"digital-{unit}", "short", "#,##0.#", formats)


def _ago(moment: datetime) -> str:
    elapsed = moment - datetime.now(moment.tzinfo)
    formats = _reader.get().translator.formats
    return dates.format_timedelta(elapsed, add_direction=True, locale=formats)


def _language_name(locale: str) -> str:
    """Named from the reader's locale data, since loading each language's data costs memory."""
    formats = _reader.get().translator.formats
    language, *rest = locale.split("_")
    name = str(formats.languages.get(language, language))
    details = [formats.territories.get(part) or formats.scripts.get(part, part) for part in rest]
    return name[:1].upper() + name[1:] + (f" ({', '.join(details)})" if details else "")


_pages = Environment(
    loader=FileSystemLoader(PACKAGE),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.i18n"],
)
_pages.newstyle_gettext = True  # type: ignore[attr-defined]
_pages.policies["ext.i18n.trimmed"] = True
_pages.globals.update(
    gettext=lambda text, /, **values: _translate(Source(text), values),
    ngettext=lambda one, many, count, /, **values: _translate(Source(one, many), values, count),
    pgettext=lambda context, text, /, **values: _translate(Source(text, None, context), values),
    static=lambda path: f"{_reader.get().root}/static/{path}",
    icon=_icon,
    import_map=import_map,
    location=location,
)
_pages.filters.update(
    ago=_ago,
    takes_a_capital=lambda message: takes_a_capital(_reader.get().translator, message),
    translated=lambda what: translated(_reader.get().translator, what),
    plain_json=_plain_json,
    language_name=_language_name,
    size=_size,
    number=lambda value: numbers.format_decimal(value, locale=_reader.get().translator.formats),
    duration=lambda span: dates.format_timedelta(span, locale=_reader.get().translator.formats),
)
