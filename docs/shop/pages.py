"""The shop's pages, translated from the same catalog as its mails."""

from functools import cache, partial
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from secrets import token_urlsafe

from babel.messages import mofile, pofile
from babel.numbers import format_currency
from jinja2 import Environment, FileSystemLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse


def page(request: Request, name: str, status: int = 200, **values: object) -> HTMLResponse:
    locale = "fr" if request.headers.get("accept-language", "").startswith("fr") else "en"
    locale = request.user.locale if request.user else locale
    template = _environment(locale).get_template(f"{name}.html")
    html = template.render(values, locale=locale, user=request.user, form_id=token_urlsafe())
    # Not stored, so that Back brings a new form_id, and the next click counts as a new one.
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})


@cache
def _environment(locale: str) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader("html"), autoescape=True, extensions=["jinja2.ext.i18n"]
    )
    jinja.install_gettext_translations(_translations(locale), newstyle=True)
    jinja.filters["currency"] = partial(format_currency, locale=locale)
    return jinja


def _translations(locale: str) -> NullTranslations:
    if locale == "en":
        return NullTranslations()
    compiled = BytesIO()
    with Path(f"locales/{locale}/LC_MESSAGES/messages.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))
