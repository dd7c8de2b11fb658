"""For an app's own tests: see which mails and jobs it enqueued, with or without a database."""

from courriel.testing.memory import capture
from courriel.testing.outbox import Outbox
from courriel.testing.rows import aread_outbox, read_outbox
from courriel.testing.sent import SentMail

__all__ = ["Outbox", "SentMail", "aread_outbox", "capture", "read_outbox"]
