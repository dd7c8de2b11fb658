"""Django's `mail.outbox`, which exists only while its tests run.

What only tests need is imported late, so that the site itself starts without it.
"""

from contextlib import suppress

from django.core import mail

from courriel.django.conf import outbox_connection
from courriel.errors import SettingsError
from courriel.outbox.entries import Entry, Receipt
from courriel.outbox.store import interceptors

# Django writes these itself, from the message's attributes and its parts.
_OWN_HEADERS = {"subject", "from", "to", "cc", "reply-to", "mime-version"}
_PART_HEADERS = {"content-type", "content-transfer-encoding"}


def show(entry: Entry) -> None:
    """Add a mail that was queued, as the message that Django's own backend would have kept."""
    if not entry.message or not hasattr(mail, "outbox"):
        return
    from courriel.message.reader import read_message

    parsed = read_message(entry.data)
    to, cc, reply_to = (
        getattr(parsed.message[name], "addresses", ()) for name in ("To", "Cc", "Reply-To")
    )
    shown = {address.addr_spec for address in (*to, *cc)}
    email = mail.EmailMultiAlternatives(
        subject=str(parsed.message["Subject"] or ""),
        body=parsed.text,
        from_email=str(parsed.message["From"]),
        to=list(map(str, to)),
        cc=list(map(str, cc)),
        bcc=[address for address in entry.message.recipients if address not in shown],
        reply_to=list(map(str, reply_to)),
        headers={
            name: str(value)
            for name, value in parsed.message.items()
            if name.lower() not in _OWN_HEADERS | _PART_HEADERS
        },
    )
    if parsed.html:
        email.attach_alternative(parsed.html, "text/html")
    for file in parsed.attachments:
        email.attach(file.filename, file.data, file.content_type.partition(";")[0])
    email.courriel_name = entry.name  # type: ignore[attr-defined]
    mail.outbox.append(email)


class _WithoutPostgres:
    """Stands in for the outbox when tests run on another database, such as SQLite."""

    def __init__(self) -> None:
        self._test: object = None

    def __call__(self, entry: Entry) -> Receipt | None:
        if not hasattr(mail, "outbox"):
            return None
        from courriel.testing.memory import MemoryOutbox

        if self._test is not mail.outbox:  # each test gets a new list, and so new keys and limits
            self._test, self._recorder = mail.outbox, MemoryOutbox()
        return self._recorder(entry)


_stand_in = _WithoutPostgres()


def choose_stand_in() -> None:
    """On PostgreSQL no stand-in is installed, since an interceptor slows batches down."""
    if _stand_in in interceptors:
        interceptors.remove(_stand_in)
    with suppress(SettingsError):  # the system check reports it
        if outbox_connection().vendor != "postgresql":
            interceptors.insert(0, _stand_in)
