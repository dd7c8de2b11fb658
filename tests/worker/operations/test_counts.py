"""The stored total of sent rows always agrees with counting them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel.outbox.database import connect
from courriel_worker.monitoring import counts
from courriel_worker.monitoring.counts import catch_up, read_counts

SEND = """
    INSERT INTO courriel.outbox (kind, name, environment, body, state, finished_at)
    SELECT 'job', 'pdf', 'development', '{}', 'sent', now() FROM generate_series(1, 6)
"""
AGE = "UPDATE courriel.outbox SET finished_at = finished_at - id % 7 * interval '25 minutes'"
RESEND = "UPDATE courriel.outbox SET state = 'queued', finished_at = NULL WHERE id % 4 = 0"
DELETE = "DELETE FROM courriel.outbox WHERE id % 3 = 0"
TRUNCATE = "TRUNCATE courriel.outbox CASCADE"


@pytest.fixture
def conn(operator, monkeypatch):
    monkeypatch.setitem(counts._PARAMS, "many", 1)
    monkeypatch.setitem(counts._PARAMS, "most", 2)
    operator.conn.execute("SET jit = off")  # as their callers do
    return operator.conn


def counted(conn):
    return dict(conn.execute("SELECT state, count(*) FROM courriel.outbox GROUP BY 1").fetchall())


def told(conn):
    return {state: count for state, count in read_counts(conn).items() if count}


def stored(conn):
    return conn.execute("SELECT total FROM courriel.sent_total").fetchone()[0]


@settings(max_examples=15)
@given(st.lists(st.sampled_from([SEND, AGE, RESEND, DELETE, catch_up]), min_size=4, max_size=12))
def test_any_changes_leave_the_counts_exact(conn, steps):
    with conn.transaction(force_rollback=True):
        for step in [SEND, AGE, catch_up, *steps]:
            conn.execute(step) if isinstance(step, str) else step(conn)
            assert told(conn) == counted(conn)


def test_the_total_advances_in_steps_and_starts_again_after_a_truncate(conn):
    conn.execute(f"{SEND}; {AGE}")
    catch_up(conn)
    assert stored(conn) == 2
    catch_up(conn)
    assert stored(conn) == 4  # the other two were sent within the hour
    conn.execute(f"{DELETE}; {TRUNCATE}; {SEND}")
    catch_up(conn)
    assert told(conn) == {"sent": 6}


def test_a_delete_that_commits_after_its_rows_were_counted_is_taken_off(conn, database_url):
    conn.execute(f"{SEND}; {AGE}")
    with connect(database_url) as other, other.transaction():
        other.execute(DELETE)
        catch_up(conn)
    assert stored(conn) == 2
    assert told(conn) == {"sent": 4}


def test_a_reader_neither_waits_for_another_nor_needs_to_write(conn, database_url):
    conn.execute(f"{SEND}; {AGE}")
    with connect(database_url) as other, other.transaction(force_rollback=True):
        catch_up(other)
        catch_up(conn)
    conn.execute("SET default_transaction_read_only = on")
    catch_up(conn)
    assert (stored(conn), told(conn)) == (0, {"sent": 6})
