"""What the screens that offer a test mail know of it."""

from urllib.parse import urlsplit

from courriel.mail import Mail
from courriel.settings import Settings

PLACEHOLDER_SENDER = "courriel studio <studio@example.com>"
TEST_RECIPIENT = "test@example.com"


def relay_host(settings: Settings) -> str | None:
    """The host that gets the mails, if it is not the built-in inbox."""
    return urlsplit(settings.smtp_url).hostname if settings.smtp_url else None


def raw_message(mail: Mail, settings: Settings) -> bytes:
    from courriel.message.builder import build_message  # would delay the first paint by 30 ms

    return build_message(mail, settings, to=TEST_RECIPIENT).data
