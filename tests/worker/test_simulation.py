"""The three rules of `docs/guarantees.md`, over random mixes of senders, domains and outages.

For more seeds: `SIMULATIONS=2000 scripts/test tests/worker/test_simulation.py`.
"""

import os
import random
from collections import Counter
from itertools import pairwise

import pytest

from tests.worker.simulation import CONNECTIONS, Mail, World

DOMAIN_REFUSALS = ["451 4.7.1 Rate limit for this destination", "550 5.7.1 Access denied"]
SENDER_REFUSALS = [
    ("MAIL", "553 5.7.1 Sender address rejected"),
    ("RCPT", "450 4.1.8 Sender address rejected: Domain not found"),
    ("body", "554 5.2.0 SendAsDenied"),
]
OUTAGES = [
    ("MAIL", "451 4.3.0 Error"),
    ("RCPT", "451 Temporary local problem"),
    ("RCPT", "450 4.7.1 too many recipients from HOST"),
    ("RCPT", "550 Administrative prohibition"),
    ("body", "450 The domain is not verified"),
    ("body", "554 5.2.2 mailbox full; STOREDRV.Submission"),
]
GREYLISTED = "450 4.2.0 Greylisted"
BAD_SENDER = "tenant@bad.example"


class Scenario:
    """Each trait is drawn by itself, so the seeds cover their combinations."""

    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        random.seed(seed)  # the jitter of retries
        self.volume = draw.choice(["low", "steady", "bursts"])
        self.domains = draw.choice([1, 3, 40])
        self.senders = draw.choice(["one", "tenants", "one for each mail"])
        self.options = {
            "workers": draw.choice([1, 1, 3]),
            "rate": draw.choice([None, None, 14]),
            "round_trip": draw.choice([0.001, 0.02, 0.1]),
        }
        self.bad_domain = self.domains > 1 and draw.choice([None, *DOMAIN_REFUSALS])
        self.bad_sender = self.senders != "one" and draw.choice([None, *SENDER_REFUSALS])
        self.greylists, self.first_seen = draw.random() < 0.3, {}
        moments = self._moments()
        self.mails = [self._mail(number, moment) for number, moment in enumerate(moments, 1)]
        self.outage = draw.choice([None, *OUTAGES])
        self.down_at = draw.choice(moments) + draw.random()
        self.up_at = self.down_at + draw.choice([2, 45, 400])
        self.seconds = max(moments[-1], self.up_at) + 450

    def _moments(self):
        draw = self.random
        if self.volume == "low":
            return sorted(draw.uniform(0, 1500) for _ in range(draw.randint(1, 25)))
        steady = [draw.uniform(0, 120) for _ in range(200 if self.volume == "steady" else 20)]
        bursts = [draw.uniform(0, 100) for _ in range(2 if self.volume == "bursts" else 0)]
        return sorted(steady + [moment for moment in bursts for _ in range(draw.randint(50, 250))])

    def _mail(self, number, moment):
        draw = self.random
        sender = {
            "one": "shop@example.com",
            "tenants": f"tenant{draw.randrange(4)}@example.com",
            "one for each mail": f"reply-{number}@example.com",
        }[self.senders]
        if self.bad_sender and draw.random() < 0.3:
            sender = BAD_SENDER
        domain = 1 if draw.random() < 0.25 and self.domains > 1 else draw.randrange(self.domains)
        template = draw.choice(["receipt", "digest"])
        return Mail(number, moment, sender, f"user{number}@d{domain}.example", template)

    def relay(self, stage, sender, to, now):
        if self.outage and stage == self.outage[0] and self.down_at <= now < self.up_at:
            return self.outage[1]
        if self.bad_sender and (sender, stage) == (BAD_SENDER, self.bad_sender[0]):
            return self.bad_sender[1]
        if stage == "RCPT" and self.bad_domain and to.endswith("@d1.example"):
            return self.bad_domain
        if stage == "RCPT" and self.greylists and to.endswith("@d0.example"):
            return GREYLISTED if now < self.first_seen.setdefault(to, now) + 50 else None
        return None

    def can_leave(self, mail):
        is_denied = self.bad_domain and mail.to.endswith("@d1.example")
        return not is_denied and mail.sender != BAD_SENDER


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATIONS", 80))))
def test_the_three_rules_hold(seed):
    scenario = Scenario(seed)
    options = scenario.options
    world = World(scenario.mails, scenario.relay, **options).run(scenario.seconds)
    ideal = World(scenario.mails, lambda *_: None, **options).run(scenario.seconds)
    rows = world.rows.values()

    # 1. A mail that is accepted waits for no one's refusal, but for the repeats that have a turn.
    turn = max(1 / (options["rate"] or 1e9), 2 * options["round_trip"] / CONNECTIONS)
    backlog_since = backlog_until = 0
    for row in rows:
        if not row.refusals:
            backlog_since = backlog_since if row.mail.at < backlog_until else row.mail.at
            backlog_until = max(backlog_until, row.left_at)
            repeats = sum(backlog_since <= at <= row.left_at for at in world.turns_of_repeats)
            delay = row.left_at - ideal.rows[row.mail.id].left_at
            assert delay <= 2 + repeats * turn / options["workers"], row

    # 2. Trouble that all mail shares, or all of a sender's, costs three mails at most.
    paid = Counter(reply for row in rows for reply in row.paid_for)
    for trouble in filter(None, [scenario.outage, scenario.bad_sender]):
        assert paid[trouble[1]] <= 3

    # 3. A refusal opens no new connection.
    assert world.connections <= CONNECTIONS * options["workers"]

    # And whatever is held leaves once it can.
    assert not [row for row in rows if scenario.can_leave(row.mail) and row.state == "queued"]


def test_the_seeds_cover_each_kind_of_traffic_in_an_outage():
    scenarios = [scenario for scenario in map(Scenario, range(80)) if scenario.outage]
    for trait in (
        lambda each: each.volume == "low",
        lambda each: each.domains == 1,
        lambda each: each.greylists,
        lambda each: each.options["workers"] > 1,
        lambda each: each.senders == "one for each mail",
        lambda each: each.bad_domain and each.bad_sender,
    ):
        assert sum(map(bool, map(trait, scenarios))) >= 8


def mails(count, every=0):
    return [Mail(n, n * every, "shop@example.com", f"u{n}@d{n % 7}.example") for n in range(count)]


@pytest.mark.parametrize(("stage", "reply"), [OUTAGES[0], OUTAGES[-1]])
def test_three_hours_of_outage_fail_three_mails_at_most_and_probe_twice_a_minute(stage, reply):
    tries = []

    def relay(asked, sender, to, now):
        if asked == stage and now < 3 * 3600:
            tries.append(now)
            return reply
        return None

    world = World(mails(50, every=10), relay).run(3 * 3600 + 40)
    states = Counter(row.state for row in world.rows.values())
    assert states == ({"sent": 50} if reply[0] == "4" else {"sent": 47, "failed": 3})
    assert max(later - earlier for earlier, later in pairwise(tries)) <= 30
    assert len(tries) < 50 + 3 * (3 * 3600 / 25)


def test_the_rest_follow_at_full_speed_when_one_passes():
    world = World(mails(2000), lambda stage, *rest: rest[-1] < 100 and "451 4.3.0 Error").run(200)
    left_at = sorted(row.left_at for row in world.rows.values() if not row.paid_for)
    at_full_speed = len(left_at) * 2 * world.round_trip / CONNECTIONS
    assert left_at[-1] - left_at[0] < at_full_speed + 2


@pytest.mark.parametrize("exception", ["mail to the staff", "one mail in a lull"])
def test_one_mail_that_passes_in_an_outage_does_not_condemn_the_rest(exception):
    def relay(stage, sender, to, now):
        passes = to == "me@staff.example" if exception == "mail to the staff" else 100 < now < 100.1
        return stage == "RCPT" and not passes and "550 SMTP AUTH is required"

    everything = [*mails(100), Mail(100, 100, "shop@example.com", "me@staff.example")]
    states = Counter(row.state for row in World(everything, relay).run(3600).rows.values())
    assert states["sent"] >= 1
    assert states["failed"] <= 3 + 3


def test_tenant_that_is_mended_leaves_while_many_others_stay_refused():
    def relay(stage, sender, to, now):
        is_mended = sender == "tenant19@example.com" and now > 100
        return stage == "body" and not is_mended and "554 5.2.0 SendAsDenied"

    everything = [
        Mail(n, 0, f"tenant{n // 30}@example.com", f"u@d{n}.example") for n in range(20 * 30)
    ]
    rows = World(everything, relay).run(100 + 65).rows.values()
    assert sum(row.state == "sent" for row in rows) == 30


def test_held_login_code_leaves_ahead_of_held_digests():
    digests = [Mail(n, 0, "shop@example.com", f"u@d{n}.example", "digest") for n in range(400)]
    code = Mail(400, 40, "shop@example.com", "u@late.example", "code")
    world = World([*digests, code], lambda *asked: asked[-1] < 60 and "451 4.3.0 Error", rate=14)
    rows = world.run(120).rows
    assert rows[400].left_at - min(row.left_at for row in rows.values() if row.left_at) < 2


def test_a_lone_mail_follows_the_retry_schedule():
    tries = []
    world = World(mails(1), lambda stage, *rest: tries.append(rest[-1]) or "451 4.3.0 Error")
    assert world.run(3 * 3600).rows[0].state == "failed"
    waits = [later - earlier for earlier, later in pairwise(tries)]
    assert waits == pytest.approx([63, 315, 1575, 7560], rel=0.05)


@pytest.mark.parametrize("reply", ["450 4.7.1 too many recipients", "550 Over the hourly limit"])
def test_a_limit_of_mails_a_minute_drains_a_backlog_and_costs_three_mails_in_all(reply):
    accepted = Counter()

    def relay(stage, sender, to, now):
        if stage == "RCPT":
            accepted[now // 60] += 1
            return reply if accepted[now // 60] > 100 else None
        return None

    rows = World(mails(1000), relay).run(12 * 60).rows.values()
    assert sum(bool(row.paid_for) for row in rows) <= 3
    assert sum(row.state == "sent" for row in rows) >= 997
