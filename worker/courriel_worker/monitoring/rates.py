"""Of each template's mails of the last day, how many bounced and how many drew a complaint."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import psycopg
from psycopg.rows import class_row

from courriel.outbox.queries import load_queries

WINDOW = timedelta(hours=24)
# Amazon SES puts an account under review at these two rates.
HIGH_BOUNCE_RATE = 0.05
HIGH_COMPLAINT_RATE = 0.001
# Fewer than these say nothing of a rate: a few typing mistakes, or one annoyed reader.
FEWEST_BOUNCES = 10
FEWEST_COMPLAINTS = 5

_SQL = load_queries(__file__)
_PARAMS = {"window": WINDOW, "step": 600}


@dataclass(frozen=True)
class Rates:
    """A mail counts once, however many of its recipients bounced or complained."""

    environment: str
    template: str
    sent: int
    bounced: int
    complained: int

    @property
    def bounce_rate(self) -> float:
        return self.bounced / self.sent

    @property
    def complaint_rate(self) -> float:
        return self.complained / self.sent

    @property
    def bounces_are_high(self) -> bool:
        return self.bounced >= FEWEST_BOUNCES and self.bounce_rate >= HIGH_BOUNCE_RATE

    @property
    def complaints_are_high(self) -> bool:
        return self.complained >= FEWEST_COMPLAINTS and self.complaint_rate >= HIGH_COMPLAINT_RATE


def read_rates(conn: psycopg.Connection[Any]) -> list[Rates]:
    """The templates that did most harm come first."""
    return conn.cursor(row_factory=class_row(Rates)).execute(_SQL["rates"], _PARAMS).fetchall()


def has_events(conn: psycopg.Connection[Any]) -> bool:
    """Whether any provider has reported on a mail. Until then, a rate of zero means nothing."""
    return conn.execute("SELECT FROM courriel.events WHERE provider <> 'link' LIMIT 1").rowcount > 0


def count_sent(conn: psycopg.Connection[Any]) -> None:
    """Count the mails of each ten minutes that have ended, so that `read_rates` need not."""
    conn.execute(_SQL["count_sent"], _PARAMS)
