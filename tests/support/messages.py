"""Build a message, and read it back with the standard library's parser."""

from email import message_from_bytes, message_from_string, policy

from courriel.mail import Mail
from courriel.message.builder import build_message
from courriel.settings import Settings

SETTINGS = Settings(sender="Acme <hello@example.com>", environment="development")


def build(
    subject="Hello", html="<p>Hello</p>", text="Hello", images=(), settings=SETTINGS, **arguments
):
    mail = Mail("hello", "fr_CA", subject, html, text, images=images)
    return build_message(mail, settings, **{"to": "zoe@example.com", **arguments})


def parse(message):
    """The parsed message, once its bytes have proved fit for any relay."""
    data = message.data
    lines = data.split(b"\r\n")
    assert lines[-1] == b""
    assert all(len(line) <= 998 and b"\n" not in line and b"\r" not in line for line in lines)
    if not "".join(message.recipients).isascii():
        return message_from_string(data.decode(), policy=policy.SMTPUTF8)
    assert data.isascii()
    parsed = message_from_bytes(data, policy=policy.default)
    assert not any(part.defects for part in parsed.walk())
    return parsed
