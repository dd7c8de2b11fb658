"""How many rows are in each state. Sent rows are most of the table, so they have a stored total."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from psycopg import Connection
from psycopg.errors import InsufficientPrivilege, ReadOnlySqlTransaction
from psycopg.rows import tuple_row

from courriel.outbox.queries import load_queries
from courriel.outbox.states import State
from courriel_worker.monitoring.rates import count_sent

_SQL = load_queries(__file__)
_PARAMS = {
    "many": 10_000,  # fewer are counted in a millisecond, which is not worth a write
    "most": 1_000_000,  # for one call, so that a long history meets no statement timeout
    "settled": timedelta(hours=1),  # by then, the result of a sent row is surely committed
}


def read_counts(conn: Connection[Any]) -> dict[str, int]:
    """Turn `jit` off before any of these queries, or compiling takes longer than running."""
    found = conn.cursor(row_factory=tuple_row).execute(_SQL["counts"])
    return {state.value: 0 for state in State} | dict(found.fetchall())


def catch_up(conn: Connection[Any]) -> None:
    """For readers: do the workers' counting if it is far behind, as it is after an upgrade.

    A reader that may not write gets the same figures, only more slowly.
    """
    with suppress(InsufficientPrivilege, ReadOnlySqlTransaction), conn.transaction():
        if advance_total(conn):
            count_sent(conn)


def advance_total(conn: Connection[Any]) -> bool:
    """Call it in a transaction. False if the total is not far behind, or someone else is at it."""
    cursor = conn.cursor(row_factory=tuple_row)
    if cursor.execute(_SQL["is_behind"], _PARAMS).fetchone() != (True,):
        return False
    # The lock comes first, so that the count sees all that the last holder did.
    if not cursor.execute(_SQL["lock_total"]).rowcount:
        return False
    cursor.execute(_SQL["advance_total"], _PARAMS)
    return True
