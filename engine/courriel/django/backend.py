"""Django's mail backend: each message goes to the outbox, in the current transaction."""

import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from contextvars import ContextVar
from email.message import Message
from functools import partial
from traceback import walk_stack
from typing import Any

from django.conf import global_settings, settings
from django.core.exceptions import SynchronousOnlyOperation
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction

from courriel.django.conf import database_url, outbox_connection
from courriel.mailer import default_mailer
from courriel.outbox.entries import Outcome, Receipt
from courriel.outbox.failures import first_line

_log = logging.getLogger("courriel.django")

PLACEHOLDER_SENDERS = (global_settings.SERVER_EMAIL, global_settings.DEFAULT_FROM_EMAIL)
_is_logging_a_failure = ContextVar("is_logging_a_failure", default=False)


class EmailBackend(BaseEmailBackend):
    """Takes the keywords of `enqueue_message` from a message's `courriel_options`, if it has any.

    The message then gets a `courriel_receipt`.
    """

    def __init__(self, fail_silently: bool = False, **options: Any) -> None:
        super().__init__(**options)  # from Django 6.1, a backend keeps `fail_silently` itself
        self.fail_silently = fail_silently

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        """The number of messages that will leave, or that already did under their key."""
        return sum(self._send(email) for email in email_messages if email.recipients())

    def _send(self, email: EmailMessage) -> bool:
        message = email.message()  # as with SMTP, a forged header raises despite fail_silently
        is_report = _is_report(email)
        try:
            enqueue = _call_for(email, message, is_report)
            receipt = _on_its_own(enqueue) if is_report else self._in_transaction(enqueue)
        except Exception as error:
            # The logging handler that sends reports does not expect them to raise.
            if not self.fail_silently and not is_report:
                raise
            _log_failure(email, f"{type(error).__name__}: {first_line(error)}", is_report)
            return False
        email.courriel_receipt = receipt  # type: ignore[attr-defined]
        will_leave = receipt.outcome in (Outcome.QUEUED, Outcome.DUPLICATE)
        if is_report and not will_leave:
            _log_failure(email, f"the admins' addresses are {receipt.outcome}", is_report)
        return will_leave

    def _in_transaction(self, enqueue: Callable[[object], Receipt]) -> Receipt:
        connection = outbox_connection()
        # An error that the caller never sees must not break its transaction.
        needs_savepoint = self.fail_silently and connection.in_atomic_block
        try:
            with transaction.atomic(connection.alias) if needs_savepoint else nullcontext():
                return enqueue(connection)
        except SynchronousOnlyOperation:
            return _on_its_own(enqueue)  # an async view has no transaction to join


def _on_its_own(enqueue: Callable[[object], Receipt]) -> Receipt:
    """Commit at once, whatever state Django's connection is in."""
    from courriel.outbox.database import connect  # imported here, since it loads the driver

    connection = outbox_connection()
    if connection.vendor != "postgresql":
        return enqueue(connection)  # a test captures it, or the error says what is wrong
    with connect(database_url(connection)) as conn:
        return enqueue(conn)


def _call_for(
    email: EmailMessage, message: Message, is_report: bool
) -> Callable[[object], Receipt]:
    mailer = default_mailer()
    everyone = [str(address) for address in email.recipients()]
    hidden = set(map(str, email.bcc)).difference(map(str, [*email.to, *email.cc]))
    sender = str(email.from_email)
    if sender in PLACEHOLDER_SENDERS:
        # Relays refuse mail from localhost. An admin's own address is the next best thing.
        sender = mailer.settings.sender or (everyone[0] if is_report else sender)
        if message["From"] in PLACEHOLDER_SENDERS:
            del message["From"]
    if "message-id" not in map(str.lower, email.extra_headers):
        del message["Message-ID"]  # Django's names this host, where ours has the sender's domain
    options: dict[str, Any] = {
        "name": "error_report" if is_report else "message",
        "to": [address for address in everyone if address not in hidden],
        "bcc": [address for address in everyone if address in hidden],
        "sender": sender,
        **getattr(email, "courriel_options", {}),
    }
    return partial(mailer.enqueue_message, message=message, **options)


def _is_report(email: EmailMessage) -> bool:
    """Whether `mail_admins` wrote it, which Django does not tell a backend."""
    admins = [each[1] if isinstance(each, list | tuple) else each for each in settings.ADMINS]
    return (
        email.recipients() == admins
        and email.from_email == settings.SERVER_EMAIL
        and str(email.subject).startswith(str(settings.EMAIL_SUBJECT_PREFIX))
        # Where MANAGERS equals ADMINS, only the caller tells their mails apart.
        and not any(frame.f_code.co_name == "mail_managers" for frame, _ in walk_stack(None))
    )


def _log_failure(email: EmailMessage, reason: str, is_report: bool) -> None:
    if _is_logging_a_failure.get():  # the log record below became a report, which failed too
        return
    if is_report:
        # This is printed, since logging's only handler may be the one that mails the admins.
        # What follows the traceback is left out, since it holds the request's cookies and form.
        traceback = str(email.body).partition("\nRequest information:")[0]
        lines = ["courriel could not enqueue this report for the admins.", reason, email.subject]
        print(*lines, traceback, sep="\n", file=sys.stderr, flush=True)
    token = _is_logging_a_failure.set(True)
    try:
        _log.error("%s was not enqueued: %s", "An error report" if is_report else "A mail", reason)
    finally:
        _is_logging_a_failure.reset(token)
