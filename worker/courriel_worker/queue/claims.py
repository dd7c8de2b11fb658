"""Claiming rows, and keeping their leases alive until they are recorded."""

import threading
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from courriel.outbox.queries import load_queries
from courriel.settings import Settings
from courriel_worker.queue.link import DATABASE_ERRORS, Link

_SQL = load_queries(__file__)
_OLDEST_FIRST = _SQL["claim"].replace("{direction}", "ASC")
_NEWEST_FIRST = _SQL["claim"].replace("{direction}", "DESC")

MAIL_LANE = "mail"


class Fate(TypedDict):
    fate: str
    reply: str | None


@dataclass(eq=False, slots=True)
class Claim:
    """A row that this worker holds. Its times are on the monotonic clock."""

    id: int
    name: str
    attempt: int
    sender: str
    recipients: list[str] = field(repr=False)
    fates: dict[str, Fate] = field(repr=False)
    body: bytes | None = field(repr=False)
    token: str
    claimed_at: float
    held_until: float
    expires_at: float | None
    exposed: bool = False
    """Its effect may have happened, so that a crash before it is recorded would repeat it."""


def job_lane(topic: str) -> str:
    return f"job {topic}"


class Claims:
    """The rows that one worker holds."""

    def __init__(self, settings: Settings, worker_id: uuid.UUID, link: Link) -> None:
        self._link = link
        self._lease = settings.lease.total_seconds()
        self._params = {
            "environment": settings.environment,
            "worker_id": worker_id,
            "lease": settings.lease,
        }
        self._held: set[Claim] = set()
        self._held_lock = threading.Lock()
        self._suspect: Claim | None = None
        self._suspect_lock = threading.Lock()

    def claim(
        self, lanes: Sequence[str], count: int, set_aside: Iterable[int], newest_first: bool
    ) -> list[Claim]:
        token, now = str(uuid.uuid4()), time.monotonic()
        rows = self._link.run(
            _NEWEST_FIRST if newest_first else _OLDEST_FIRST,
            self._params
            | {"lanes": list(lanes), "count": count, "set_aside": list(set_aside), "token": token},
        )
        claims = [
            Claim(
                row_id,
                name,
                attempt,
                sender,
                recipients,
                fates or {},
                body,
                token,
                claimed_at=now,
                held_until=now + self._lease,
                expires_at=None if seconds_left is None else now + seconds_left,
            )
            for row_id, name, attempt, sender, recipients, fates, seconds_left, body in rows
        ]
        with self._held_lock:
            self._held.update(claims)
        return claims

    def claim_suspect(self, lanes: Sequence[str], set_aside: Iterable[int]) -> list[Claim] | None:
        """At most one row that has seen workers die, or None while another is still held."""
        with self._suspect_lock:
            if self._suspect in self._held:
                return None
            claims = self.claim(_suspect(lanes), 1, set_aside, newest_first=False)
            self._suspect = next(iter(claims), None)
            return claims

    def body(self, claim: Claim) -> bytes | None:
        """None when it cannot be read, or when the row may have passed to another worker."""
        if time.monotonic() >= claim.held_until:
            return None
        if claim.body is not None:
            return claim.body
        try:
            rows = self._link.run(_SQL["read_body"], {"id": claim.id, "token": claim.token})
        except DATABASE_ERRORS:
            return None
        return rows[0][0] if rows else None

    def renew(self, link: Link) -> None:
        """Extend the leases that are a quarter spent."""
        now = time.monotonic()
        aging = {
            (claim.id, claim.token): claim
            for claim in self.held()
            if claim.held_until - now < self._lease * 0.75
        }
        if aging:
            ids, tokens = map(list, zip(*aging, strict=True))
            for key in link.run(_SQL["renew"], self._params | {"ids": ids, "tokens": tokens}):
                aging[key].held_until = now + self._lease

    def held(self) -> list[Claim]:
        with self._held_lock:
            return list(self._held)

    def forget(self, claims: Iterable[Claim]) -> None:
        with self._held_lock:
            self._held.difference_update(claims)

    def has_work(self, link: Link, lanes: Sequence[str]) -> bool:
        """Whether a row is in hand, or due in these lanes."""
        params = self._params | {"lanes": [*lanes, *_suspect(lanes)]}
        return bool(self._held or link.run(_SQL["has_work"], params)[0][0])


def _suspect(lanes: Sequence[str]) -> list[str]:
    return [f"suspect {lane}" for lane in lanes]
