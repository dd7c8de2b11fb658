"""Who a test mail is from and to, and where it goes."""

from urllib.parse import urlsplit

from courriel.mail import Mail
from courriel.settings import SMTP_SCHEMES, Settings
from courriel.settings.values import scheme_of

PLACEHOLDER_SENDER = "courriel studio <studio@example.com>"
TEST_RECIPIENT = "test@example.com"


def relay_host(settings: Settings) -> str | None:
    """The server or provider that gets the mails, if the built-in inbox does not."""
    url = settings.provider_url or settings.smtp_url
    if not url:
        return None
    # Where an SMTP URL has its host, a provider's may have its secret key.
    return urlsplit(url).hostname if scheme_of(url) in SMTP_SCHEMES else scheme_of(url)


def raw_message(mail: Mail, settings: Settings) -> bytes:
    from courriel.message.builder import build_message  # would delay the first paint by 30 ms

    return build_message(mail, settings, to=TEST_RECIPIENT).data
