from datetime import UTC, datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel_worker.operations.search import Filters, Subset, completions, find_rows, known_names
from courriel_worker.operations.trend import trend

START = datetime(2030, 1, 1, tzinfo=UTC)
NEVER = datetime(9000, 1, 1, tzinfo=UTC)


def ids(operator, text):
    return [row.id for row in find_rows(operator.conn, Filters(text=text)).rows]


def test_a_row_is_found_by_all_that_an_operator_may_paste(outbox, operator):
    outbox.send("marie@example.com.au")
    row_id = outbox.send("Marie@example.com", bcc="zoe@exämple.fr", idempotency_key="Reset-7")
    message_id = outbox.row(row_id).message_id
    for text in (
        " MARIE@example.com\n",
        "Marie Curie <marie@example.com>",
        "zoe@exämple.fr",
        "Reset-7",
        message_id,
        message_id.strip("<>"),
        str(row_id),
        f"#{row_id}",
    ):
        assert ids(operator, text) == [row_id], text
    assert completions(operator.conn, "Marie") == ["marie@example.com", "marie@example.com.au"]


@settings(max_examples=40)
@given(st.text("%_'\";\\<>@.#²9 é", min_size=1).filter(str.strip) | st.just("9" * 30))
def test_any_other_text_finds_nothing(outbox, operator, text):
    outbox.send(idempotency_key="only")
    assert ids(operator, text) == []


def test_a_search_passes_over_a_busy_address_without_reading_its_rows(outbox, operator):
    oldest = outbox.send("team@example.com")
    outbox.conn.execute(
        """
        WITH newer AS (
            INSERT INTO courriel.outbox (kind, name, environment, body)
            SELECT 'mail', 'other', 'development', 'body' FROM generate_series(1, 5000) RETURNING id
        )
        INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate)
        SELECT id, 1, 'team@example.com', true, 'waiting' FROM newer
        """
    )
    outbox.conn.execute("CHECKPOINT")  # VACUUM marks as visible only what is flushed
    outbox.conn.execute("VACUUM ANALYZE")
    fetched = "SELECT idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'recipients'"

    with operator.conn.transaction():
        operator.conn.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_nestloop = off")
        page = find_rows(operator.conn, Filters(text="team@example.com", name="hello"))
        [(rows_read,)] = operator.conn.execute(fetched)

    assert [row.id for row in page.rows] == [oldest]
    assert rows_read < 100


def test_pages_of_any_filters_hold_each_match_once(outbox, operator):
    outbox.send_many(24)
    outbox.conn.execute(
        """
        UPDATE courriel.outbox
        SET name = 'n' || id %% 2, created_at = %s + id / 5 * interval '1 day',
            state = (ARRAY['sent', 'failed', 'cancelled'])[1 + id %% 3], finished_at = now()
        """,
        [START],
    )
    rows = outbox.query("SELECT * FROM courriel.outbox ORDER BY id DESC")
    assert known_names(operator.conn) == ["n0", "n1"]
    for state, name, since, until in product(
        (None, "sent", "failed"),
        (None, "n0"),
        (None, START + timedelta(1)),
        (None, START + timedelta(4)),
    ):
        filters = Filters(state=state, name=name, since=since, until=until)
        found, before = [], None
        while before or not found:
            page = find_rows(operator.conn, filters, before=before, limit=2)
            assert page.rows
            found, before = [*found, *(row.id for row in page.rows)], page.older
        assert found == [
            row.id
            for row in rows
            if state in (None, row.state)
            and name in (None, row.name)
            and (since or START) <= row.created_at < (until or START + timedelta(9))
        ], filters


@pytest.mark.parametrize("only", Subset)
def test_a_subset_goes_with_paging_a_search_and_the_other_filters(outbox, operator, only):
    def found(**filters):
        return [row.id for row in find_rows(operator.conn, Filters(only=only, **filters)).rows]

    outbox.send()
    wanted = [outbox.send(["zoe@example.com", f"user{n}@example.com"]) for n in range(3)][::-1]
    make = {
        Subset.SCHEDULED: "outbox SET due_at = now() + interval '1 day' WHERE id > 1",
        Subset.HELD: "outbox SET held_since = now(), parked = id > 2 WHERE id > 1",
        Subset.REFUSED: "recipients SET fate = 'refused' WHERE outbox_id > 1",
    }
    outbox.conn.execute(f"UPDATE courriel.{make[only]}")

    first = find_rows(operator.conn, Filters(only=only), limit=2)
    second = find_rows(operator.conn, Filters(only=only), before=first.older)
    assert [row.id for row in first.rows + second.rows] == wanted
    assert found(text="user1@example.com") == [wanted[1]]
    assert found(state="queued", name="hello", sender="shop@example.com", until=NEVER) == wanted
    assert found(state="sent") == found(cause="none") == []


def test_chart_counts_each_row_once_on_its_local_day_when_clocks_change(outbox, operator):
    outbox.send_many(96)
    outbox.conn.execute(
        "UPDATE courriel.outbox SET state = 'sent', finished_at = %s + id * interval '1 hour'",
        [datetime(2030, 3, 29, tzinfo=UTC)],
    )
    now = datetime(2030, 4, 1, 12, tzinfo=ZoneInfo("Europe/Paris"))
    assert [step.sent for step in trend(operator.conn, now, timedelta(1), 3)] == [24, 23, 24]
    hours = trend(operator.conn, now, timedelta(hours=1), 48)
    assert [step.sent for step in hours] == [1] * 48
