"""English that reaches the studio as plain text, and is recognised in order to be translated.

The first pattern that fits a text is used. A value whose name ends in `reason` is then matched
against the patterns too. A text that fits none, such as a relay's own reply, is shown as it is.
"""

import re
from functools import cache

from courriel.english import English
from courriel.i18n.placeholders import PLACEHOLDER
from courriel.i18n.source import N_

_LONGEST_RECOGNISED = 1000
# These hold no space, so that a pattern cannot start in the middle of a relay's own reply.
_SINGLE_WORDS = {"code", "host", "provider", "status", "transport", "word"}

STORED = (
    N_("%(reason)s; before that: %(earlier_reason)s"),
    N_("%(reason)s; and the fallback: %(other_reason)s"),
    N_("held for three days: %(reason)s"),
    N_("%(transport)s turns mail away: %(reason)s"),
    N_("%(transport)s takes mail and does not answer: %(reason)s"),
    N_("%(transport)s refuses mail: %(reason)s"),
    # The hints that follow a transport's error.
    N_("%(reason)s. Check %(setting)s, and that the relay is up."),
    N_("%(reason)s. Check smtp_oauth and the user in %(setting)s."),
    N_("%(reason)s. Check the user and the password in %(setting)s."),
    N_("%(reason)s. Check the host in %(setting)s; for a private CA, set smtp_ca_file."),
    N_("%(reason)s. Use smtp:// for port 587 or 25."),
    N_("%(reason)s. Use smtps:// for port 465, or smtp+insecure:// for a local test server."),
    N_("%(reason)s. Unset smtp_oauth."),
    N_("%(reason)s. Check smtp_oauth."),
    N_("%(reason)s. Use this provider's SMTP, which takes a mail as it is."),
    N_("%(reason)s. Its limit is %(limit)s MiB. Send a link to large files."),
    N_("%(reason)s. Set asset_url to link images instead, or use Brevo's SMTP."),
    N_("%(reason)s. SES lacks SMTPUTF8."),
    # The errors themselves.
    N_("cannot use the relay %(relay)s: %(reason)s"),
    N_("it refuses the login: %(reply)s"),
    N_("it does not offer STARTTLS"),
    N_("it does not offer XOAUTH2"),
    N_("it does not start with TLS"),
    N_("%(host)s gives no token: %(reply)s"),
    N_("cannot reach %(origin)s: %(reason)s"),
    N_("its certificate is not trusted: %(reply)s"),
    N_("the request was cut off: %(reason)s"),
    N_("no answer came to the request: %(reason)s"),
    N_("the reply is not HTTP, or is cut short"),
    N_("%(status)s with no sign that %(provider)s took the mail"),
    N_("%(provider)s cannot carry %(reason)s"),
    N_("an embedded image"),
    N_("several Reply-To addresses"),
    N_("a mail with no subject"),
    N_("a mail with no text"),
    N_("a mail that is already signed"),
    N_("a signed or encrypted mail"),
    N_("an address in quotes"),
    N_("an address that is not ASCII"),
    N_("an empty attachment"),
    N_("a mail of %(size)s bytes"),
    N_("the relay timed out (at %(stage)s)"),
    N_("the relay closed the connection (at %(stage)s)"),
    N_("the connection is closed (at %(stage)s)"),
    N_("the relay's reply is not SMTP (at %(stage)s)"),
    N_("%(code)s the mail is %(size)s bytes; the relay's SIZE is %(limit)s"),
    N_("%(code)s an address is not ASCII, and the relay lacks SMTPUTF8"),
    N_("%(code)s the mail is not 7-bit, and the relay lacks 8BITMIME"),
    N_("accepted at an earlier try"),
    N_("blocked: no recipient is in allowed_recipients"),
    N_("not sent: whoever still waited for it is suppressed (%(reasons)s)"),
    N_("expired before it could be sent"),
    N_("its worker stopped while holding it, time %(count)s"),
    N_("the handler timed out after %(duration)s (job_timeout)"),
    N_("(the database refused this text)"),
    # The causes that group dead letters.
    N_("blocked"),
    N_("cannot be carried"),
    N_("cannot sign in"),
    N_("cut off"),
    N_("expired"),
    N_("kept killing workers"),
    N_("no reply"),
    N_("refused"),
    N_("suppressed"),
    N_("timed out"),
)
"""What workers write to PostgreSQL, where it stays in English for logs and commands."""

FROM_LIBRARIES = (
    # Jinja.
    N_("Encountered unknown tag %(tag)s. You probably made a nesting mistake. %(reason)s"),
    N_("Encountered unknown tag %(tag)s. %(reason)s"),
    N_("Encountered unknown tag %(tag)s."),
    N_("Jinja is expecting this tag, but currently looking for %(tags_reason)s. %(reason)s"),
    N_("Jinja was looking for the following tags: %(tags_reason)s. %(reason)s"),
    N_("The innermost block that needs to be closed is %(tag)s."),
    N_("unexpected end of template, expected %(expected_reason)s."),
    N_("expected token %(expected_reason)s, got %(found_reason)s"),
    N_("Expected an expression, got %(found_reason)s"),
    N_("unexpected char %(character)s at %(position)s"),
    N_("unexpected '%(found)s', expected '%(expected)s'"),
    N_("unexpected %(found_reason)s"),
    N_("'%(word)s' or %(reason)s"),
    N_("'end of print statement'"),
    N_("'end of statement block'"),
    N_("'end of template'"),
    N_("tag name expected"),
    N_("expected name or number"),
    N_("Missing end of comment tag"),
    N_("Missing end of raw directive"),
    N_("block %(name)s defined twice"),
    N_("No test named %(name)s."),
    N_("control structures in translatable sections are not allowed; saw %(tag)s"),
    # Python: arithmetic, JSON and the system's errors.
    N_("division by zero"),
    N_("expecting value"),
    N_("expecting '%(character)s' delimiter"),
    N_("expecting property name enclosed in double quotes"),
    N_("unterminated string"),
    N_("invalid control character"),
    N_("extra data"),
    N_("Permission denied"),
    N_("Operation not permitted"),
    N_("Read-only file system"),
    N_("Is a directory"),
    N_("No space left on device"),
    N_("[Errno %(number)s] Connection refused"),
    N_("Connection refused"),
    # email-validator.
    N_("An email address must have an @-sign."),
    N_("An email address cannot have two periods in a row."),
    N_("An email address cannot end with a period."),
    N_("There must be something before the @-sign."),
    N_("There must be something after the @-sign."),
    N_("The email address contains invalid characters before the @-sign: %(characters)s."),
    N_("The part after the @-sign contains invalid characters: %(characters)s."),
    N_("The part after the @-sign is not valid. It should have a period."),
    # Can I email's names for features and clients, where they are more than code.
    N_("<%(tag)s> element"),
    N_("Embedded <svg> image"),
    N_("%(word)s image format"),
    N_("%(word)s property"),
    N_("%(word)s unit"),
    N_("CSS calc() function"),
    N_("CSS Variables (Custom Properties)"),
    N_("Gmail for %(word)s"),
    N_("Outlook for %(word)s"),
)
"""The commonest messages of the libraries that courriel uses."""


def recognised(text: str) -> English | None:
    for pattern, expression in _expressions() if len(text) <= _LONGEST_RECOGNISED else ():
        if found := expression.fullmatch(text):
            return English(pattern, **found.groupdict())
    return None


@cache
def _expressions() -> list[tuple[str, re.Pattern[str]]]:
    return [(pattern, _expression(pattern)) for pattern in (*STORED, *FROM_LIBRARIES)]


def _expression(pattern: str) -> re.Pattern[str]:
    head, *rest = PLACEHOLDER.split(pattern)
    expression = re.escape(head)
    for name, tail in zip(rest[::3], rest[2::3], strict=True):
        value = r"\S+" if name in _SINGLE_WORDS else ".+?"
        expression += f"(?P<{name}>{value}){re.escape(tail)}"
    return re.compile(expression, re.DOTALL)
