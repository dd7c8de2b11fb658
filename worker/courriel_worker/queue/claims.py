"""Claiming rows, and keeping their leases alive until they are recorded."""

import sys
import threading
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self, TypedDict

from psycopg import Cursor
from psycopg.rows import RowMaker

from courriel.outbox.packing import digests_in, unpack
from courriel.outbox.queries import load_queries
from courriel.outbox.states import Fate
from courriel.settings import Settings
from courriel_worker.queue.bookmarks import Bookmarks
from courriel_worker.queue.database import DATABASE_ERRORS, Database
from courriel_worker.queue.pieces import Pieces

_SQL = load_queries(__file__)
_SURVEY = _SQL["survey"].replace("{heads}", _SQL["search_for_heads"])


class RecipientFate(TypedDict):
    fate: Fate
    reply: str | None


@dataclass(eq=False, slots=True, kw_only=True)
class Claim:
    """A row that this worker has in hand."""

    id: int
    name: str
    attempt: int
    token: str
    """The lease's token. Only a worker that has it can record a result."""
    claimed_at: float
    leased_until: float
    """Both are on the monotonic clock."""
    expires_in: float | None = None
    """In seconds from `claimed_at`."""
    body: bytes | None = field(default=None, repr=False)
    """None if it is large. `Claims.body` then reads it."""
    packed: bytes | None = field(default=None, repr=False)
    """The rest of the mail, when `body` is only its first headers."""

    sender: str = ""
    recipients: Sequence[str] = field(default=(), repr=False)
    settled: dict[str, RecipientFate] = field(default_factory=dict, repr=False)
    """Those who were accepted before, refused for good, or left out as suppressed."""
    suppressed: dict[str, str] | None = field(default=None, repr=False)
    """Those who still wait and must not be mailed, each with the reason."""
    reference: str = field(default="", repr=False)
    may_be_a_repeat: bool = False

    # These describe the last refusal in doubt. The times are on the server's clock.
    cause: str | None = None
    refused_at: float | None = None
    held_since: float | None = None
    held_domain: str | None = None

    exposed: bool = False
    """Its effect may have happened, so that a crash before it is recorded would repeat it."""
    unrecordable: bool = False
    """PostgreSQL refuses its result. The lease is kept, so that it does not run again."""

    @property
    def has_expired(self) -> bool:
        return self.expires_in is not None and time.monotonic() >= self.claimed_at + self.expires_in


@dataclass(eq=False)
class Lanes:
    """The lanes that start with a word, or `only` some of them. A trigger sets a row's lane."""

    word: str
    only: list[str] | None
    suspects: list[str]
    """The lanes of the rows that have lost two leases, and so may be what kills workers."""
    last_served: str = ""
    bookmarks: Bookmarks = field(default_factory=Bookmarks)

    @classmethod
    def of_mail(cls) -> Self:
        return cls("mail", None, ["suspect mail"])

    @classmethod
    def of_jobs(cls, topics: Iterable[str]) -> Self:
        lanes = [f"job {topic}" for topic in topics]
        return cls("job", lanes, [f"suspect {lane}" for lane in lanes])

    @property
    def bounds(self) -> dict[str, object]:
        # "Starts with" is written as a range, since LIKE uses the index only in the C locale.
        end = self.word[:-1] + chr(ord(self.word[-1]) + 1)
        return {"first": self.word, "end": end, "only": self.only}


class Claims:
    """The rows that one worker has in hand."""

    def __init__(self, settings: Settings, worker_id: uuid.UUID, database: Database) -> None:
        self.environment = settings.environment
        self._database = database
        self._pieces = Pieces(database)
        self._lease = settings.lease.total_seconds()
        self.renew_every = self._lease / 8
        """In seconds. Several renewals can fail before a lease is lost."""
        self._params = {
            "environment": settings.environment,
            "worker_id": worker_id,
            "lease": settings.lease,
        }
        self._in_hand: set[Claim] = set()
        self._in_hand_lock = threading.Lock()
        self._suspect: Claim | None = None
        self._suspect_lock = threading.Lock()

    def claim(self, lanes: Lanes, count: int) -> list[Claim]:
        """Up to `count` rows, in the order in which they should leave."""
        lanes.bookmarks.survey_if_due(self._database, _SURVEY, self._params | lanes.bounds)
        return self._claim(lanes, count, lanes.word)

    def claim_suspect(self, lanes: Lanes) -> list[Claim] | None:
        """At most one row of the suspects' lanes, or None while another is still in hand."""
        with self._suspect_lock:
            if self._suspect in self._in_hand:
                return None
            claims = self._claim(Lanes("suspect", lanes.suspects, []), 1, lanes.word)
            self._suspect = next(iter(claims), None)
            return claims

    def _claim(self, lanes: Lanes, count: int, kind: str) -> list[Claim]:
        token, now = str(uuid.uuid4()), time.monotonic()
        params = self._params | lanes.bounds
        params |= {"count": count, "token": token, "last_served": lanes.last_served}
        if lanes.bookmarks.are_needed:
            params |= lanes.bookmarks.params
        query = _claim_query(kind, lanes.bookmarks.are_needed)
        rows = self._database.run(query, params, _named_columns)
        rows.sort(key=lambda row: row.pop("place"))
        claims = []
        for row in rows:
            lanes.last_served = lane = row.pop("lane")
            lanes.bookmarks.move(lane, row.pop("priority"), row.pop("bookmark"))
            row["settled"] = row.get("settled") or {}
            claims.append(Claim(token=token, claimed_at=now, leased_until=now + self._lease, **row))
        with self._in_hand_lock:
            self._in_hand.update(claims)
        return claims

    def body(self, claim: Claim) -> bytes | None:
        """None when it cannot be read, or when the row may have passed to another worker.

        Raises `DamagedBodyError` for a mail that can never be put together again.
        """
        if time.monotonic() >= claim.leased_until:
            return None
        body, packed = claim.body, claim.packed
        try:
            if body is None:
                rows = self._database.run(_SQL["read_body"], {"id": claim.id, "token": claim.token})
                body, packed = rows[0] if rows else (None, None)
            if body is None or packed is None:
                return body
            return unpack(body, packed, self._pieces.find(digests_in(packed)))
        except DATABASE_ERRORS:
            return None

    def renew(self, database: Database) -> None:
        """Extend the leases that are a quarter spent."""
        now = time.monotonic()
        with self._in_hand_lock:
            aging = {
                (claim.id, claim.token): claim
                for claim in self._in_hand
                if claim.leased_until - now < self._lease * 0.75
            }
        if aging:
            ids, tokens = map(list, zip(*aging, strict=True))
            for key in database.run(_SQL["renew"], self._params | {"ids": ids, "tokens": tokens}):
                aging[key].leased_until = now + self._lease

    def unfinished(self) -> list[Claim]:
        with self._in_hand_lock:
            return [claim for claim in self._in_hand if not claim.unrecordable]

    def forget(self, claims: Iterable[Claim]) -> None:
        with self._in_hand_lock:
            self._in_hand.difference_update(claims)

    def has_work(self, database: Database, served: Sequence[Lanes]) -> bool:
        """Whether a row is due in these lanes, or unfinished here or in this worker's child."""
        if self.unfinished():
            return True
        with self._in_hand_lock:
            unrecordable = [claim.id for claim in self._in_hand if claim.unrecordable]
        params = {
            "sends_mail": any(lanes.word == "mail" for lanes in served),
            "named": [name for lanes in served for name in (*lanes.suspects, *(lanes.only or ()))],
            "unrecordable": unrecordable,
        }
        return bool(database.run(_SQL["has_work"], self._params | params)[0][0])


@cache
def _claim_query(kind: str, at_bookmarks: bool) -> str:
    heads = _SQL["heads_at_bookmarks" if at_bookmarks else "search_for_heads"]
    take = _SQL["take_mails" if kind == "mail" else "take_jobs"]
    return _SQL["choose"].replace("{heads}", heads) + take


def _named_columns(cursor: Cursor[Any]) -> RowMaker[dict[str, Any]]:
    """As `dict_row`, but Python matches interned names to a call's keywords much faster."""
    names = [sys.intern(column.name) for column in cursor.description or ()]
    return lambda values: dict(zip(names, values, strict=True))
