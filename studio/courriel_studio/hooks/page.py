"""The page behind an unsubscribe link. A mail's readers see it, so it has languages of its own."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Literal

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from courriel.errors import MessageError
from courriel.i18n.locales import language_of, preferences, source_locale
from courriel.message.addresses import parse_address
from courriel.outbox.unsubscribe import Subscription
from courriel.settings import Settings
from courriel_studio.shell.rendering import render_text

_FOLDER = Path(__file__).parent
_WORDING: dict[str, dict[str, str]] = json.loads((_FOLDER / "wording.json").read_bytes())
# The style sheet goes in the page itself, so that this app has no files to serve.
_STYLE = (_FOLDER / "pages/unsubscribe.css").read_text(encoding="utf-8")
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "strict-origin",  # the path is the secret
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def unsubscribe_page(
    request: Request,
    settings: Settings,
    subscription: Subscription | None,
    step: Literal["ask", "done", "failed", "invalid"],
    status: int,
) -> HTMLResponse:
    written_in = subscription.locale if subscription else ""
    language = _language(written_in, request.headers.get("accept-language", ""), settings)
    context = {
        "step": step,
        "page_language": language,
        "words": _WORDING[language],
        "sender": _sender_name(settings),
        "mailing_list": subscription and subscription.mailing_list,
        "style": Markup(_STYLE),
    }
    html = render_text("hooks/pages/unsubscribe.html", context, languages="", root="")
    return HTMLResponse(html, status, _HEADERS)


def _sender_name(settings: Settings) -> str:
    try:
        return parse_address(settings.sender or "").name
    except MessageError:  # people must be able to unsubscribe even so
        return ""


def _language(written_in: str, accepted: str, settings: Settings) -> str:
    """The mail's language, else the browser's.

    The browser's comes first for a mail in the default language, which its reader may not have
    chosen.
    """
    default = language_of(source_locale(settings.default_locale))
    chosen = [written_in] if language_of(written_in) != default else []
    wishes = map(language_of, [*chosen, *preferences(accepted), default])
    return next((wish for wish in wishes if wish in _WORDING), "en")
