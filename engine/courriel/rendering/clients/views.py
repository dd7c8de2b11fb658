"""The way in: a mail's HTML and a client give that client's view."""

from collections.abc import Callable

from courriel.english import English
from courriel.errors import TemplateError
from courriel.rendering.clients import UNREADABLE, Client
from courriel.rendering.clients.dark import dark
from courriel.rendering.clients.gmail import gmail, gmail_basic
from courriel.rendering.clients.outlook import outlook
from courriel.rendering.clients.rules import ClientView


def client_view(
    html: str, client: Client, as_sent: Callable[[str], str] = lambda html: html
) -> ClientView:
    """`as_sent` removes the studio's marks from a piece of HTML, so that Gmail's clip falls where
    it would in the mail that is sent.
    """
    if not html:
        return ClientView("", ())
    try:
        match client:
            case Client.GMAIL:
                return gmail(html, lambda piece: len(as_sent(piece).encode()))
            case Client.GMAIL_BASIC:
                return gmail_basic(html)
            case Client.OUTLOOK:
                return outlook(html)
            case Client.DARK_PARTIAL | Client.DARK_FULL:
                return dark(html, is_partial=client is Client.DARK_PARTIAL)
    except UNREADABLE:
        raise TemplateError(
            English("the CSS nests too deeply to be shown as a client would"),
            hint=English("Look for brackets that are never closed."),
        ) from None
