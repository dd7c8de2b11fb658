"""Claims while an old snapshot keeps dead entries at the front of the queue."""

import uuid
from contextlib import closing

import psycopg
import pytest

from courriel import Settings
from courriel_worker.queue import bookmarks
from courriel_worker.queue.claims import Claims, Lanes
from courriel_worker.queue.database import Database
from tests.support.waiting import wait_until

ADD = """
    INSERT INTO courriel.outbox (kind, name, environment, priority, body, due_at)
    SELECT 'job', %s, 'development', %s, '{}', clock_timestamp() - %s::interval
    FROM generate_series(1, %s) RETURNING id
"""
BUFFERS = """
    SELECT pg_stat_get_xact_blocks_fetched('courriel.outbox'::regclass)
        + pg_stat_get_xact_blocks_fetched('courriel.outbox_waiting'::regclass)
"""


class Queue:
    def __init__(self, conn, database):
        self.conn, self.database = conn, database
        self.claims = Claims(Settings(environment="development"), uuid.uuid4(), database)
        self.lanes = Lanes.of_jobs(["digest", "code"])

    def add(self, topic, count=1, *, priority=0, ago="0s"):
        return [row_id for (row_id,) in self.conn.execute(ADD, [topic, priority, ago, count])]

    def claim(self, count):
        return [claim.id for claim in self.claims.claim(self.lanes, count)]

    def buffers_read_by_a_claim(self):
        self.database.run("BEGIN", {})  # the counters are reset only between transactions
        [(before,)] = self.database.run(BUFFERS, {})
        assert self.claim(1)
        [(after,)] = self.database.run(BUFFERS, {})
        self.database.run("COMMIT", {})
        return after - before


@pytest.fixture
def queue(database_url, monkeypatch):
    monkeypatch.setattr(bookmarks, "SURVEY_SECONDS", 0)
    with (
        psycopg.connect(database_url, autocommit=True) as conn,
        closing(Database(database_url, hot=True)) as database,
    ):
        yield Queue(conn, database)


@pytest.fixture
def snapshot(conn):
    conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT")
    return conn


def test_claim_reads_no_more_buffers_under_an_old_snapshot(queue, snapshot, monkeypatch):
    monkeypatch.setattr(bookmarks, "CLUTTERED_SURVEY_SECONDS", 3600)
    queue.add("digest", 6100, ago="1h")
    queue.claim(1)
    at_first = queue.buffers_read_by_a_claim()
    for count in (1500, 1500, 3000, 1):
        assert len(queue.claim(count)) == count
    assert queue.buffers_read_by_a_claim() < at_first + 20  # without bookmarks, 150 more


def test_known_lane_needs_no_survey_and_keeps_its_priority(queue, snapshot, monkeypatch):
    monkeypatch.setattr(bookmarks, "CLUTTERED_SURVEY_SECONDS", 3600)
    queue.add("code", priority=1)
    digests = queue.add("digest", 1200, ago="1h")
    queue.claim(1101)
    assert queue.claim(1) == [digests[1100]]
    assert queue.lanes.bookmarks.are_needed
    code = queue.add("code", priority=1)
    assert queue.claim(2) == [*code, digests[1101]]


def test_survey_finds_a_new_lane_and_a_row_behind_a_bookmark(queue, snapshot):
    queue.add("digest", 1100, ago="1h")
    queue.claim(1100)
    assert (queue.claim(1), queue.lanes.bookmarks.are_needed) == ([], True)
    waiting = {*queue.add("digest", ago="2h"), *queue.add("code")}
    wait_until(lambda: waiting.difference_update(queue.claim(2)) or not waiting)

    snapshot.rollback()
    wait_until(lambda: not queue.claim(1) and not queue.lanes.bookmarks.are_needed)
