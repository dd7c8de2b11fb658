"""Deciding whether an asynchronous call builds its mail in a thread, off the event loop."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from courriel.message.attachments import Attachment
from courriel.outbox.entries import RateLimit
from courriel.outbox.mails import MailOptions
from courriel.settings import Settings

# This many values take 5 to 15 ms to render. For fewer, a thread is not worth its cost.
_MANY_VALUES = 500
_BYTES_FOR_A_VALUE = 500
_SCALARS = {type(None), bool, int, float, Decimal, date, datetime, time, timedelta, UUID, RateLimit}


def suits_a_thread(options: MailOptions, settings: Settings) -> bool:
    """Whether the mail is large, and building it runs none of the app's code.

    An ORM's object, a lazy text or a filter often works only in the thread that made the call.
    """
    if settings.filters:
        return False
    size, opened = 0, set()
    values: list[Any] = [options, settings.globals]
    for value in values:
        kind = type(value)
        if kind is str or kind is bytes:
            size += len(value)
        elif kind is dict or kind is list or kind is tuple:
            if id(value) not in opened:  # A context may contain itself.
                opened.add(id(value))
                values += [*value, *value.values()] if kind is dict else value
        elif kind is Attachment:
            size += len(value.data)
        elif kind not in _SCALARS:
            return False
    return len(values) + size // _BYTES_FOR_A_VALUE >= _MANY_VALUES
