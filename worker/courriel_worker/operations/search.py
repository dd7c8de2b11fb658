"""Finding rows, newest first, a page at a time."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from psycopg import Connection
from psycopg.rows import class_row

from courriel.errors import CourrielError, MessageError
from courriel.message.addresses import parse_address
from courriel.outbox.states import State
from courriel.outbox.store import search_term
from courriel_worker.operations.rows import LARGEST_ID, ROW_COLUMNS, Row

PAGE_SIZE = 50
STATES = tuple(State)

_MANY = 200_000
_LISTED = ("state", "name")  # each has an index that goes on with the id

_CONDITIONS = {
    "state": "state = %(state)s",
    "name": "name = %(name)s",
    "cause": "cause = %(cause)s",
    "since": "created_at >= %(since)s",
    "until": "created_at < %(until)s",
}

# Steps through the index from name to name, where DISTINCT would read every row.
_NAMES = """
    WITH RECURSIVE names AS (
        SELECT min(name) AS name FROM courriel.outbox
        UNION ALL
        SELECT (SELECT min(name) FROM courriel.outbox WHERE name > names.name)
        FROM names WHERE name IS NOT NULL
    )
    SELECT name FROM names WHERE name IS NOT NULL LIMIT 1000
"""
_COMPLETIONS = """
    WITH RECURSIVE terms AS (
        SELECT min(term) AS term FROM courriel.search_terms WHERE term > %(start)s
        UNION ALL
        SELECT (SELECT min(term) FROM courriel.search_terms WHERE term > terms.term)
        FROM terms WHERE starts_with(term, %(start)s)
    )
    SELECT term FROM terms WHERE starts_with(term, %(start)s) LIMIT 8
"""


@dataclass(frozen=True)
class Filters:
    text: str | None = None
    """A whole address, id, Message-ID or idempotency key, in any letter case."""
    state: str | None = None
    name: str | None = None
    cause: str | None = None
    since: datetime | None = None
    until: datetime | None = None


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    older: int | None
    """The `before` that gives the next page, if there is one."""


def find_rows(
    conn: Connection[Any], filters: Filters, *, before: int | None = None, limit: int = PAGE_SIZE
) -> Page:
    if filters.state and filters.state not in STATES:
        raise CourrielError(f"{filters.state!r} is not a state", hint=f"Use {', '.join(STATES)}.")
    if filters.cause:
        filters = replace(filters, state=filters.state or "failed")
    values = {key: value for key, value in asdict(filters).items() if value}
    text = values.pop("text", "").strip()
    where = {key: _CONDITIONS[key] for key in values}
    source, order = "courriel.outbox", "id DESC"
    if before:
        where["before"] = "id < %(before)s"

    if text:
        source = f"({_matches(text, values)}) found JOIN courriel.outbox USING (id)"
    elif (column := _narrowest(conn, values)) in _LISTED:
        # Given `=`, the planner may walk back through every row in the hope of meeting a page
        # of these soon. Written as a range, only the column's own index gives the order.
        where[column] = f"{column} >= %({column})s"
        where["before"] = f"({column}, id) < (%({column})s, %(before)s)"
        order = f"{column} DESC, id DESC"
    elif column:
        order = "created_at DESC, id DESC"
        if before:
            moment = "(SELECT created_at FROM courriel.outbox WHERE id = %(before)s)"
            where["before"] = f"(created_at, id) < ({moment}, %(before)s)"

    query = (
        f"SELECT {ROW_COLUMNS} FROM {source} WHERE {' AND '.join(where.values()) or 'true'} "
        f"ORDER BY {order} LIMIT %(limit)s"
    )
    values |= {"before": min(before or LARGEST_ID, LARGEST_ID), "limit": limit + 1}
    rows = conn.cursor(row_factory=class_row(Row)).execute(query, values).fetchall()
    return Page(rows[:limit], rows[limit - 1].id if len(rows) > limit else None)


def known_names(conn: Connection[Any]) -> list[str]:
    """The templates and topics that have rows."""
    return [name for (name,) in conn.execute(_NAMES)]


def completions(conn: Connection[Any], text: str) -> list[str]:
    """A few addresses, keys and Message-IDs that start with the text."""
    return [term for (term,) in conn.execute(_COMPLETIONS, {"start": search_term(text)})]


def _narrowest(conn: Connection[Any], values: dict[str, Any]) -> str | None:
    """The filtered column whose index leaves the fewest rows to look at.

    The planner takes rows to be spread evenly in time, unlike outages and retired templates.
    """
    ranges = {key: f"{key} BETWEEN %({key})s AND %({key})s" for key in _LISTED if key in values}
    if dates := [_CONDITIONS[key] for key in ("since", "until") if key in values]:
        ranges["created_at"] = " AND ".join(dates)

    def size(column: str) -> int:
        rows = f"SELECT FROM courriel.outbox WHERE {ranges[column]} ORDER BY {column} LIMIT {_MANY}"
        [(count,)] = conn.execute(f"SELECT count(*) FROM ({rows}) AS first_rows", values)
        return int(count)

    # Among equals the last wins: only its index can start at an old date.
    return min(reversed(ranges), key=size) if len(ranges) > 1 else next(iter(ranges), None)


def _matches(text: str, values: dict[str, Any]) -> str:
    """A query for the ids that the text may mean. Adds its parameters to `values`."""
    terms = {text}
    with suppress(MessageError):
        terms.add(parse_address(text).email)
    lookups = []
    for number, term in enumerate(set(map(search_term, terms))):
        values[f"term{number}"] = term
        lookups.append(
            f"SELECT outbox_id AS id FROM courriel.search_terms WHERE term = %(term{number})s"
        )
    digits = text.removeprefix("#")
    if digits.isdecimal() and len(digits) < len(str(LARGEST_ID)):
        values["id"] = int(digits)
        lookups.append("SELECT %(id)s::bigint")
    return " UNION ".join(lookups)
