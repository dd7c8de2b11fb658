"""Applying `blame` and `probing` to the evidence and the held rows in the database."""

import json
import math
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from psycopg.rows import dict_row

from courriel.outbox.queries import load_queries
from courriel_worker.delivery.blame import (
    ALL_MAIL,
    LONGEST_HOLD_SECONDS,
    MOST_ALLOWANCE,
    MOST_UNPROVEN,
    Doubt,
    Evidence,
    Ledger,
    Passes,
    Ruling,
    cause_scope,
    news_from,
    rule_on,
    sender_scope,
)
from courriel_worker.delivery.probing import Hold, HoldKind, choose_releases
from courriel_worker.queue.database import DATABASE_ERRORS, Database

_SQL = load_queries(__file__)

ROUND_SECONDS = 0.2
# Reading a million held rows takes a while, and must not be all that the database does.
_REST_PER_SECOND_OF_REVIEW = 4

OnRuling = Callable[[Ruling], None]


class Judge:
    """Sending threads tell it what they saw, and go on. It rules on refusals in batches."""

    def __init__(self, environment: str, database: Database, clock: Callable[[], float]) -> None:
        self.has_holds = False
        """Whether the last review found held mail."""
        self.owes_a_try = False
        """Whether mail that met the transport's own trouble has not been tried since."""
        self._created_at = time.monotonic()
        self._closed = False
        self._database = database
        self._clock = clock
        self._params = {
            "environment": environment,
            "kept": MOST_UNPROVEN + 1,
            "most_allowance": MOST_ALLOWANCE,
            "longest_hold": timedelta(seconds=LONGEST_HOLD_SECONDS),
        }
        self._news = threading.Condition(threading.Lock())
        self._passes: dict[tuple[str, str | None], list[float]] = defaultdict(list)
        self._doubts: list[tuple[Doubt, OnRuling]] = []
        self._lifted: Counter[HoldKind] = Counter()
        self._ruling, self._reviewing = threading.Lock(), threading.Lock()
        self._review_at = 0.0

    def passed(self, sender: str, began_at: float, earlier_cause: str | None) -> None:
        with self._news:
            self._passes[sender, earlier_cause].append(began_at)

    def lifted(self, kind: HoldKind) -> None:
        """A mail that was refused in doubt has passed."""
        with self._news:
            self._lifted[kind] += 1

    def doubted(self, doubt: Doubt, on_ruling: OnRuling) -> None:
        with self._news:
            self._doubts.append((doubt, on_ruling))
            self._news.notify()

    def run(self) -> None:
        while not self._closed:
            with self._news:
                self._news.wait_for(lambda: self._doubts or self._closed, ROUND_SECONDS)
            self.rule()

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify()
        self.rule()

    def rule(self) -> None:
        """Share what has been seen since the last call, and rule on the refusals among it."""
        with self._ruling:
            with self._news:
                cases, self._doubts = self._doubts, []
                # A mail that began after a refusal must not count against it: the refusal may have
                # been the last of an outage. Such passes wait for the next round.
                repeats = [doubt.at for doubt, _ in cases if doubt.refused_before_at]
                passes = self._take_passes(before=min(repeats, default=math.inf))
            ledger = None
            with suppress(*DATABASE_ERRORS):
                ledger = self._add(news_from(passes, [doubt for doubt, _ in cases]))
            for doubt, on_ruling in cases:
                # If the evidence cannot be read, the mail is held, since that costs it nothing.
                on_ruling(Ruling.HOLD if ledger is None else rule_on(doubt, ledger))

    def review(self, database: Database, *, is_busy: bool, at_once: bool) -> bool:
        """Release the held mails that should be tried again. True if there were any."""
        with self._reviewing:
            began_at = time.monotonic()
            if began_at < self._review_at and not at_once:
                return False
            released = self._release(database, is_busy)
            spent = time.monotonic() - began_at
            self._review_at = time.monotonic() + spent * _REST_PER_SECOND_OF_REVIEW
            return released

    def _take_passes(self, before: float) -> list[Passes]:
        seen, self._passes, passes = self._passes, defaultdict(list), []
        for (sender, cause), moments in seen.items():
            if earlier := [moment for moment in moments if moment < before]:
                passes.append(Passes(sender, cause, max(earlier), len(earlier)))
            if later := [moment for moment in moments if moment >= before]:
                self._passes[sender, cause] = later
        return passes

    def _add(self, news: Ledger) -> Ledger:
        if not news:
            return {}
        rows = [{"scope": scope, **asdict(evidence)} for scope, evidence in news.items()]
        params = self._params | {"news": json.dumps(rows, ensure_ascii=False)}
        return _ledger(self._database.run(_SQL["add_evidence"], params, dict_row))

    def _release(self, database: Database, is_busy: bool) -> bool:
        with self._news:
            lifted, self._lifted = self._lifted, Counter()
        lanes, holds = {}, []
        for row in database.run(_SQL["holds"], self._params, dict_row):
            kind = HoldKind(**{name: row.pop(name) for name in HoldKind._fields})
            lanes[kind] = row.pop("lane")
            holds.append(Hold(kind, **row))
        self.has_holds = bool(holds)
        self.owes_a_try = any(not hold.kind.domain and not hold.repeated_at for hold in holds)
        if not holds:
            return False

        scopes = {ALL_MAIL}
        for kind in lanes:
            scopes |= {sender_scope(kind.sender), cause_scope(kind.cause)}
        params = self._params | {"scopes": list(scopes)}
        ledger = _ledger(database.run(_SQL["read_evidence"], params, dict_row))
        now = self._clock()
        started_at = now - (time.monotonic() - self._created_at)
        chosen = choose_releases(
            holds, ledger, lifted, now=now, started_at=started_at, is_busy=is_busy
        )
        params = self._params | {"lanes": [lanes[k] for k in chosen], "counts": [*chosen.values()]}
        return bool(chosen and database.run(_SQL["release"], params))


def _ledger(rows: Iterable[dict[str, Any]]) -> Ledger:
    return {row.pop("scope"): Evidence(**row) for row in rows}
