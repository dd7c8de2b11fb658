"""The way in: a mail's HTML and a client give that client's view."""

from collections.abc import Callable
from functools import partial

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
    views: dict[Client, Callable[[str], ClientView]] = {
        Client.GMAIL: partial(gmail, weigh=lambda piece: len(as_sent(piece).encode())),
        Client.GMAIL_BASIC: gmail_basic,
        Client.OUTLOOK: outlook,
        Client.DARK_PARTIAL: partial(dark, is_partial=True),
        Client.DARK_FULL: partial(dark, is_partial=False),
    }
    try:
        return views[client](html)
    except UNREADABLE:
        raise TemplateError(
            English("the CSS nests too deeply to be shown as a client would"),
            hint=English("Look for brackets that are never closed."),
        ) from None
