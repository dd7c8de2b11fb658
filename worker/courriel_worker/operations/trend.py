"""How many rows were sent and how many failed, over time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row

# One short index scan for each figure is quicker than grouping every row.
_QUERY = """
    SELECT start,
        (SELECT count(*) FROM courriel.outbox
         WHERE state = 'sent' AND finished_at >= start AND finished_at < stop) AS sent,
        (SELECT count(*) FROM courriel.outbox
         WHERE state = 'failed' AND finished_at >= start AND finished_at < stop) AS failed
    FROM unnest(%s::timestamptz[], %s::timestamptz[]) AS steps (start, stop)
    ORDER BY start
"""


@dataclass(frozen=True)
class Interval:
    start: datetime
    sent: int
    failed: int


def trend(conn: Connection[Any], now: datetime, step: timedelta, count: int) -> list[Interval]:
    """The last `count` steps, in `now`'s time zone. The last one holds `now`."""
    elapsed = (now - now.replace(hour=0, minute=0, second=0, microsecond=0)) % step
    # When the clocks change, a day still starts at midnight, and an hour still lasts an hour.
    current = (now if step.days else now.astimezone(UTC)) - elapsed
    edges = [current + step * number for number in range(1 - count, 2)]
    cursor = conn.cursor(row_factory=class_row(Interval))
    return cursor.execute(_QUERY, [edges[:-1], edges[1:]]).fetchall()
