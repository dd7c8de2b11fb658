"""Finding rows, newest first, a page at a time."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from psycopg import Connection

from courriel.english import English
from courriel.errors import CourrielError, MessageError
from courriel.message.addresses import parse_address
from courriel.outbox.states import State
from courriel.outbox.store import search_term
from courriel_worker.operations.rows import IS_SCHEDULED, LARGEST_ID, OutboxRow, get_rows

PAGE_SIZE = 50

_FEW = 2000
_MANY = 200_000
_LISTED = ("state", "name")  # each has an index that goes on with the id

_CONDITIONS = {
    "state": "state = %(state)s",
    "name": "name = %(name)s",
    "cause": "cause = %(cause)s",
    "sender": 'lower(sender COLLATE "C") = lower(%(sender)s COLLATE "C")',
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
        SELECT min({term}) AS found FROM {table} WHERE {term} > %(start)s
        UNION ALL
        SELECT (SELECT min({term}) FROM {table} WHERE {term} > terms.found)
        FROM terms WHERE starts_with(found, %(start)s)
    )
    SELECT found FROM terms WHERE starts_with(found, %(start)s) LIMIT %(limit)s
"""
_MOST_COMPLETIONS = 8

# The tables that a search looks in, each with the expression that its index holds.
_TERMS = {"courriel.recipients": 'lower(address COLLATE "C")', "courriel.search_terms": "term"}


class Subset(StrEnum):
    """Rows that their state does not tell apart."""

    SCHEDULED = "scheduled"
    HELD = "held"
    REFUSED = "refused"
    """With a recipient that the relay refused, even if others have the mail."""


# Reads ids from a small index, newest first, and looks each row up. If this were written as a
# condition, the planner might walk back through every row in the hope of meeting a page of them
# soon. OFFSET 0 keeps it from rewriting the query that way.
_BY_IDS = """({ids} ORDER BY id DESC) found, LATERAL (
    SELECT state, name, cause, sender, created_at, due_at, held_since FROM courriel.outbox
    WHERE id = found.id OFFSET 0
) its_row"""
_TAGGED = "SELECT outbox_id AS id FROM courriel.tags WHERE (key, value) = (%(key0)s, %(value0)s)"
_SOURCES = {
    Subset.HELD: "unnest('{development,staging,production}'::text[]) env, courriel.held_rows(env)",
    Subset.REFUSED: _BY_IDS.format(
        ids="SELECT DISTINCT outbox_id AS id FROM courriel.recipients WHERE refused"
    ),
}


@dataclass(frozen=True)
class Filters:
    text: str | None = None
    """A whole address, id, Message-ID or idempotency key, in any letter case."""
    state: str | None = None
    name: str | None = None
    cause: str | None = None
    """Of dead letters, unless `state` or `only` names other rows."""
    sender: str | None = None
    only: Subset | None = None
    since: datetime | None = None
    until: datetime | None = None
    tags: tuple[tuple[str, str], ...] = ()
    """Keys and their values. A row must have all of them."""


@dataclass(frozen=True)
class Page:
    rows: list[OutboxRow]
    older: int | None
    """The `before` that gives the next page, if there is one."""


def find_rows(
    conn: Connection[Any], filters: Filters, *, before: int | None = None, limit: int = PAGE_SIZE
) -> Page:
    filters = _completed(filters)
    text, only = (filters.text or "").strip(), filters.only
    where, values = conditions(filters)
    if only == Subset.SCHEDULED:
        where["only"] = IS_SCHEDULED
    source, order = "courriel.outbox", "id DESC"
    if before:
        where["before"] = "id < %(before)s"

    if only in _SOURCES:
        source = _SOURCES[only]
        if text:
            where["text"] = f"id IN ({' UNION '.join(_lookups(text, values))})"
    elif text:
        # A page from each index, so that none is read further than that.
        where["before"] = "id < %(before)s"
        pages = " UNION ".join(
            f"(SELECT DISTINCT id FROM ({lookup}) found JOIN courriel.outbox USING (id) "
            f"WHERE {' AND '.join(where.values())} ORDER BY id DESC LIMIT %(limit)s)"
            for lookup in _lookups(text, values)
        )
        source, where = f"({pages}) pages", {}
    elif filters.tags:
        source = _BY_IDS.format(ids=_TAGGED)
        del where["tag0"]
    elif only == Subset.SCHEDULED and (few := _few_due_later(conn)) is not None:
        source, values["few"] = _BY_IDS.format(ids="SELECT unnest(%(few)s::bigint[]) AS id"), few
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
        f"SELECT id FROM {source} WHERE {' AND '.join(where.values()) or 'true'} "
        f"ORDER BY {order} LIMIT %(limit)s"
    )
    values |= {"before": min(before or LARGEST_ID, LARGEST_ID), "limit": limit + 1}
    ids = [row_id for (row_id,) in conn.execute(query, values)]
    return Page(get_rows(conn, ids[:limit]), ids[limit - 1] if len(ids) > limit else None)


def conditions(filters: Filters) -> tuple[dict[str, str], dict[str, Any]]:
    """SQL for each filter but `text` and `only`, by its name, and the parameters of all of them."""
    values = {key: value for key in _CONDITIONS if (value := getattr(filters, key))}
    where = {key: _CONDITIONS[key] for key in values}
    if filters.sender:
        values["sender"] = bare_address(filters.sender)
    for number, (key, value) in enumerate(filters.tags):
        values |= {f"key{number}": key, f"value{number}": value}
        where[f"tag{number}"] = (
            "id IN (SELECT outbox_id FROM courriel.tags "
            f"WHERE (key, value) = (%(key{number})s, %(value{number})s))"
        )
    return where, values


def chosen_rows(environment: str, filters: Filters) -> tuple[str, dict[str, Any]]:
    """The condition for acting on many rows at once. With no filter, it matches no row."""
    where, values = conditions(filters)
    chosen = " AND ".join(where.values()) or "false"
    return f"environment = %(environment)s AND {chosen}", values | {"environment": environment}


def parse_tag(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key.strip() or not value.strip():
        raise CourrielError(
            English("%(text)r is not a tag", text=text),
            hint=English("Write it as KEY=VALUE: tenant=brume."),
        )
    return key.strip(), value.strip()


def known_names(conn: Connection[Any]) -> list[str]:
    """The templates and topics that have rows."""
    return [name for (name,) in conn.execute(_NAMES)]


def completions(conn: Connection[Any], text: str) -> list[str]:
    """A few addresses, keys and Message-IDs that start with the text."""
    values = {"start": search_term(text), "limit": _MOST_COMPLETIONS}
    queries = [_COMPLETIONS.format(table=table, term=term) for table, term in _TERMS.items()]
    found = {term for query in queries for (term,) in conn.execute(query, values)}
    return sorted(found)[:_MOST_COMPLETIONS]


def bare_address(text: str) -> str:
    """The address in `Marie <marie@exämple.fr>` as rows hold it. Other text is left as it is."""
    try:
        return parse_address(text).email
    except MessageError:
        return text


def _completed(filters: Filters) -> Filters:
    """Add the state that the other filters imply, since it has an index and they have none."""
    state = filters.state
    if state and state not in list(State):
        raise CourrielError(
            English("%(state)r is not a state", state=state),
            hint=English("Use %(names)s.", names=", ".join(State)),
        )
    if not state and filters.only == Subset.SCHEDULED:
        state = State.QUEUED
    elif not state and filters.cause and not filters.only:
        state = State.FAILED
    return replace(filters, state=state)


def _few_due_later(conn: Connection[Any]) -> list[int] | None:
    """The rows that are not yet due, or None if they are many.

    The index of waiting rows holds their due times, so this reads none of a backlog's rows.
    """
    query = """
        SELECT id FROM courriel.outbox WHERE lane IS NOT NULL AND due_at > now()
        ORDER BY environment, lane LIMIT %s
    """
    ids = [row_id for (row_id,) in conn.execute(query, [_FEW])]
    return ids if len(ids) < _FEW else None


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

    # In a tie the date wins, because only its index can start the search at an old date.
    return min(reversed(ranges), key=size) if len(ranges) > 1 else next(iter(ranges), None)


def _lookups(text: str, values: dict[str, Any]) -> list[str]:
    """Queries for the ids that the text may mean. Adds their parameters to `values`."""
    lookups = []
    for number, spelling in enumerate({search_term(text), search_term(bare_address(text))}):
        values[f"term{number}"] = spelling
        lookups += [
            f"SELECT outbox_id AS id FROM {table} "
            f"WHERE {term} = %(term{number})s AND outbox_id < %(before)s"
            for table, term in _TERMS.items()
        ]
    digits = text.removeprefix("#")
    if digits.isdecimal() and len(digits) < len(str(LARGEST_ID)):
        values["id"] = int(digits)
        lookups.append("SELECT %(id)s::bigint AS id")
    return lookups
