"""Hours of delivery in a fraction of a second, on a clock that only events move.

The dispatcher, the SMTP session, the breaker, the rate, blame and probing are the real ones. The
network and PostgreSQL are modelled here; `test_holds.py` runs the same cases on those.
"""

import heapq
import itertools
import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace

from courriel import Settings
from courriel.outbox.recipients import RecipientGuard
from courriel_worker.delivery import blame
from courriel_worker.delivery.dispatch import Dispatcher
from courriel_worker.delivery.judge import ROUND_SECONDS
from courriel_worker.delivery.probing import Hold, HoldKind, choose_releases
from courriel_worker.delivery.rate import Rate
from courriel_worker.delivery.routes import Routes
from courriel_worker.delivery.settlement import Settlement
from courriel_worker.queue.claims import Claim
from courriel_worker.transports.smtp.replies import Answer
from courriel_worker.transports.smtp.session import Quirks, Session

START = 1000.0
CONNECTIONS = 8
FEATURES = {"pipelining": ""}
SETTINGS = Settings.isolated()


@dataclass
class Mail:
    id: int
    at: float
    sender: str
    to: str
    template: str = "hello"


@dataclass(eq=False)
class Row:
    mail: Mail
    state: str = "queued"
    attempts: int = 0
    cause: str | None = None
    refused_at: float | None = None
    held_since: float | None = None
    held_domain: str | None = None
    parked: bool = False
    left_at: float | None = None
    refusals: list[str] = field(default_factory=list)
    paid_for: set[str] = field(default_factory=set)

    @property
    def kind(self):
        return HoldKind(self.mail.sender, self.held_domain, self.mail.template, self.cause)


class Network:
    """In the place of a `Wire`, with a pipelining relay behind it. A write is a round trip."""

    timeout = 60

    def __init__(self, world):
        self.world, self.replies, self.envelope, self.is_open = world, deque(), None, True
        world.connections += 1
        world.now += 4 * world.round_trip

    def write(self, data):
        self.world.now += self.world.round_trip / 2
        self.replies.extend(filter(None, map(self.answer, data.decode().splitlines())))
        self.world.now += self.world.round_trip / 2

    def answer(self, line):
        verb, _, address = line.rstrip(">").partition(":<")
        if verb == "MAIL FROM":
            self.envelope = [address]
            return self.ask("MAIL")
        if verb == "RCPT TO":
            if not self.envelope:
                return "503 5.5.1 Need MAIL"
            self.envelope.append(address)
            return self.ask("RCPT")
        if verb == "DATA":
            return "354 Go on" if self.envelope else "554 5.5.1 No valid recipients"
        return {".": lambda: self.ask("body"), "RSET": lambda: "250 OK"}.get(verb, lambda: None)()

    def ask(self, stage):
        sender, to = [*self.envelope, None][:2]
        refusal = self.world.relay(stage, sender, to, self.world.now - START)
        self.envelope = None if refusal else self.envelope
        return refusal or "250 OK"

    def read(self, stage, timeout=None):
        code, _, text = self.replies.popleft().partition(" ") if self.is_open else "0  "
        return Answer(stage, int(code), text)

    def answers_within(self, seconds):
        return True

    def hang_up(self):
        self.is_open = False


class Worker:
    """The feed and the judge of one worker, around the real dispatcher."""

    def __init__(self, world, rate):
        self.world, self.busy, self.last_served = world, 0, None
        self.passes, self.lifted_kinds, self.next_claim = [], Counter(), None
        relay = SimpleNamespace(
            name="relay",
            rate_counts_recipients=False,
            connect=lambda: Session(Network(world), FEATURES, Quirks()),
        )
        self.routes = Routes([relay], min(CONNECTIONS, math.ceil(rate or CONNECTIONS)), world.clock)
        self.pool = self.routes.all[0].pool
        feed = SimpleNamespace(
            take=self.take,
            take_next=lambda: None,
            release=lambda: None,
            wake=lambda: None,
            stopping=SimpleNamespace(wait=world.sleep, is_set=lambda: False),
            claims=SimpleNamespace(body=lambda claim: claim.body),
            recorder=SimpleNamespace(submit=self.record, expose=lambda *_: True),
        )
        self.dispatcher = Dispatcher(
            feed,
            RecipientGuard(SETTINGS),
            rate and Rate(rate, world.clock),
            self.routes,
            Settlement(SETTINGS.retry_delays, self, self.record),
            world.clock,
        )

    def take(self):
        claim, self.next_claim = self.next_claim, None
        return claim

    def work(self):
        """Start as many mails as there are free slots. Each runs ahead, on a time of its own."""
        world = self.world
        while self.busy < self.routes.slots() and (row := world.claim(self)):
            began, mail = world.now, row.mail
            self.busy += 1
            self.next_claim = Claim(
                id=mail.id,
                name=mail.template,
                attempt=row.attempts + 1,
                token="",
                claimed_at=0,
                leased_until=math.inf,
                body=b"\r\nSubject: Hi\r\n",
                sender=mail.sender,
                recipients=[mail.to],
                cause=row.cause,
                refused_at=row.refused_at,
                held_since=row.held_since,
                held_domain=row.held_domain,
            )
            self.dispatcher.run()
            world.later(self.free, self.pool.reuse())  # it is in use until then
            world.now = began

    def free(self, connection):
        self.busy -= 1
        if connection:
            self.pool.give_back(connection)

    def record(self, result):
        self.world.later(self.world.record, result)

    def passed(self, sender, began_at, cause):
        self.world.later(self.passes.append, blame.Passes(sender, cause, began_at))

    def lifted(self, kind):
        self.world.later(self.lifted_kinds.update, [kind])

    def doubted(self, doubt, on_ruling):
        self.world.later(lambda: on_ruling(blame.rule_on(doubt, self.share([doubt]))))

    def share(self, doubts=()):
        ledger = self.world.ledger
        for scope, news in blame.news_from(self.passes, doubts).items():
            known = ledger.get(scope, blame.Evidence())
            if news.refused_at or scope in ledger:
                kept = 0 if news.refusals else max(known.allowance, 0)
                refusals = Counter({**known.refusals, **news.refusals})
                ledger[scope] = blame.Evidence(
                    max(known.passed_at, news.passed_at),
                    max(known.refused_at, news.refused_at),
                    dict(refusals.most_common(blame.MOST_UNPROVEN + 1)),
                    min(blame.MOST_ALLOWANCE, kept + news.allowance),
                )
        self.passes.clear()
        return ledger

    def review(self):
        world = self.world
        alike, holds = world.holds
        chosen = choose_releases(
            holds,
            self.share(),
            self.lifted_kinds,
            now=world.now,
            started_at=START,
            is_busy=any(world.lanes.values()),
        )
        self.lifted_kinds.clear()
        for kind, count in chosen.items():
            parked = [row for row in alike[kind] if row.parked]
            for row in sorted(parked, key=lambda row: row.refused_at)[:count]:
                row.parked = False
                world.queue(row)


def _hold(kind, rows, now):
    parked = [row.refused_at for row in rows if row.parked]
    repeats = [row.refused_at for row in rows if row.refused_at > row.held_since]
    since = min(row.held_since for row in rows)
    released = len(rows) - len(parked)
    return Hold(kind, len(parked), released, since, min(parked or [now]), max(repeats or [0]))


class World:
    """`relay(stage, sender, recipient, seconds)` returns a refusal, or None."""

    def __init__(self, mails, relay, *, workers=1, rate=None, round_trip=0.02):
        self.relay, self.round_trip = relay, round_trip
        self.now, self.connections = START, 0
        self.rows = {mail.id: Row(mail) for mail in mails}
        self.lanes, self.held, self.ledger = defaultdict(deque), {}, {}
        self.turns_of_repeats = []
        """When a retry fell due, or a held mail passed. Those take turns with first tries."""
        self.workers = [Worker(self, rate) for _ in range(workers)]
        self._events, self._order, self._busy_until = [], itertools.count(), 0

    def clock(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def later(self, action, *arguments, at=None):
        heapq.heappush(self._events, (at or self.now, next(self._order), action, arguments))

    def run(self, seconds):
        for row in self.rows.values():
            self.later(self.queue, row, at=START + row.mail.at)
        self.later(self.round)
        while self._events and self._events[0][0] < START + seconds:
            self.now, _, action, arguments = heapq.heappop(self._events)
            action(*arguments)
            for worker in self.workers:
                worker.work()
        return self

    def round(self):
        for worker in self.workers:
            worker.review() if self.held else worker.share()
        # Slower while nothing happens, only to save the test's time.
        at = self.now + (ROUND_SECONDS if self.now < self._busy_until else 1)
        if self.held:
            self.later(self.round, at=at)
        elif self._events:
            self.later(self.round, at=max(at, self._events[0][0]))

    @cached_property
    def holds(self):
        alike = defaultdict(list)
        for row in self.held:
            alike[row.kind].append(row)
        return alike, [_hold(kind, rows, self.now) for kind, rows in alike.items()]

    def queue(self, row):
        vars(self).pop("holds", None)
        self._busy_until = self.now + 2
        self.lanes[row.mail.template, bool(row.cause)].append(row)

    def claim(self, worker):
        due = sorted(lane for lane, rows in self.lanes.items() if rows)
        if not due:
            return None
        following = (lane for lane in due if worker.last_served and lane > worker.last_served)
        worker.last_served = next(following, due[0])
        return self.lanes[worker.last_served].popleft()

    def record(self, result):
        vars(self).pop("holds", None)
        row = self.rows[result.claim.id]
        if row.state == "retrying" or (row.held_since and result.state == "sent"):
            self.turns_of_repeats.append(self.now - START)
        row.state = result.state
        if result.state == "queued" and not result.is_held:
            self.queue(row)
            return
        row.cause, row.refused_at, row.parked = result.cause, result.refused_at, result.is_held
        row.refusals += filter(None, [result.error])
        if result.is_held:
            row.held_since = row.held_since or result.refused_at
            row.held_domain, self.held[row] = result.held_domain, True
            return
        row.attempts, row.held_since = row.attempts + 1, None
        self.held.pop(row, None)
        if result.state == "sent":
            row.left_at = self.now - START
        else:
            row.paid_for.add(result.error)
        if result.state == "retrying":
            self.later(self.queue, row, at=self.now + result.delay)
