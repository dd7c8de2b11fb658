"""Keeping claims quick while an old snapshot is open.

Each claimed row leaves a dead entry at the front of its lane in the index. PostgreSQL soon learns
to skip such entries, but not while a long transaction or `pg_dump` may still see their rows. Every
claim would then read all the rows that were claimed before it.

So a survey counts the dead entries now and then. While there are many, a claim starts at a bookmark
in each lane, and the surveys find the rows that turn up elsewhere: in a new lane, or behind a
bookmark.
"""

import time

from courriel_worker.queue.database import Database

MOST_DEAD_ENTRIES = 1000
SURVEY_SECONDS, CLUTTERED_SURVEY_SECONDS = 1, 0.25
# A survey reads every dead entry, so it gets at most a tenth of the time.
_REST_PER_SECOND_OF_SURVEY = 9
# Lanes that are empty keep a bookmark too, so that the next login code need not wait for a survey.
_MOST_EMPTY_LANES = 100


class Bookmarks:
    """For each lane and priority, the due time from which it is worth looking for rows."""

    def __init__(self) -> None:
        self.are_needed = False
        self._due_from: dict[tuple[str, int], float] = {}
        self._survey_at = 0.0

    @property
    def params(self) -> dict[str, object]:
        return {
            "lanes": [lane for lane, _ in self._due_from],
            "priorities": [priority for _, priority in self._due_from],
            "bookmarks": list(self._due_from.values()),
        }

    def move(self, lane: str, priority: int, due_from: float) -> None:
        self._due_from[lane, priority] = due_from

    def survey_if_due(self, database: Database, query: str, params: dict[str, object]) -> None:
        began_at = time.monotonic()
        if began_at < self._survey_at:
            return
        [(read_before, heads, read_after, latest)] = database.run(query, params)
        self.are_needed = read_after - read_before - len(heads) > MOST_DEAD_ENTRIES
        self._due_from = dict.fromkeys(list(self._due_from)[-_MOST_EMPTY_LANES:], latest)
        for head in heads:
            self.move(*head)
        now = time.monotonic()
        rest = max(CLUTTERED_SURVEY_SECONDS, (now - began_at) * _REST_PER_SECOND_OF_SURVEY)
        self._survey_at = now + (rest if self.are_needed else SURVEY_SECONDS)
