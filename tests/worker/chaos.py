"""Three workers, killed at random, on a PostgreSQL that restarts and a relay that misbehaves.

One domain is throttled throughout, and one sender is refused until all other mail has left.

Over HTTP, Mailgun's API comes first and the relay is the fallback. The API goes down in the middle.

The long run: `python -m tests.worker.chaos [MAILS] [SEED] [http]`.
"""

import asyncio
import contextlib
import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import psycopg

from courriel.outbox.database import connect
from courriel.outbox.failures import DatabaseUnreachableError
from courriel.outbox.schema import migrate
from courriel_studio.postgres import PrivatePostgres
from tests.support.http_server import Answer
from tests.support.outbox import Outbox
from tests.support.processes import start_courriel
from tests.support.providers import StandIn
from tests.support.relay import DROP, RecordingRelay
from tests.support.stored import stored_bodies
from tests.support.waiting import wait_until

WORKERS, CONNECTIONS, LEASE_SECONDS = 3, 8, 3
# The defaults, but for the waits, which would stretch the run over hours.
SETTINGS = {
    "lease": f"{LEASE_SECONDS}s",
    "smtp_timeout": "2s",
    "retry_delays": ",".join(["100ms"] * 9),
}
UNKNOWN_EVERY, BAD_DOMAIN_EVERY, BAD_SENDER_EVERY = 97, 10, 13
BAD_DOMAIN, BAD_SENDER = "@throttled.example", "tenant@example.com"


@dataclass
class Report:
    mails: int
    states: dict = field(default_factory=dict)
    faults: Counter = field(default_factory=Counter)
    lost: int = 0
    held_until_the_sender_was_mended: int = 0
    failed_of_the_bad_sender: int = 0
    wrongly_failed: int = 0
    wrongly_sent: int = 0
    duplicates: int = 0
    altered_duplicates: int = 0
    duplicates_from_lost_replies: int = 0
    duplicates_from_lost_leases: int = 0
    most_duplicates_at_once: int = 0
    """From one kill, or from one time that a live worker was cut off for longer than its lease."""

    def check(self):
        assert (
            self.lost == self.wrongly_failed == self.wrongly_sent == self.altered_duplicates == 0
        ), self
        assert self.failed_of_the_bad_sender <= 3 < self.held_until_the_sender_was_mended, self
        explained = self.duplicates_from_lost_replies + self.duplicates_from_lost_leases
        assert self.duplicates <= explained, self
        assert self.most_duplicates_at_once <= 2 * CONNECTIONS, self


class Chaos:
    def __init__(self, server, relay, mails, seed):
        self.server, self.relay, self.random = server, relay, random.Random(seed)
        self.report = Report(mails)
        self.copies = defaultdict(list)  # when each address got its mail
        self.is_mended = False
        self.receivers, self.settings = [relay], SETTINGS
        relay.on_mail = lambda _: self.fault(throttle=(0.002, "454 4.7.0 Slow"), drop=(0.003, DROP))
        relay.on_rcpt = self.on_rcpt
        relay.on_body = self.on_body
        relay.after_body = self.after_body

    def fault(self, **faults):
        for name, (chance, action) in faults.items():
            if self.random.random() < chance:
                self.report.faults[name] += 1
                return action
        return None

    def on_rcpt(self, address):
        if address.endswith(BAD_DOMAIN):
            return "451 4.7.1 Rate limit for this destination"
        return "550 5.1.1 Unknown" if is_unknown(address) else self.fault(defer=(0.01, "450 Later"))

    async def on_body(self, mail):
        if mail.sender == BAD_SENDER and not self.is_mended:
            return "554 5.2.0 SendAsDenied"
        if self.fault(hang=(0.001, True)):
            await asyncio.Event().wait()
        await asyncio.sleep(self.random.random() / 50)
        return self.fault(shutdown=(0.002, "421 4.3.2 Bye"))

    def after_body(self, mail):
        self.copies[mail.recipients[0]].append(time.time())
        return self.fault(lost_reply=(0.002, DROP))

    def run(self, kills, restarts):
        with connect(self.server.url) as conn:
            migrate(conn)
        outbox = Outbox(self.server.url, self.relay.url)
        with outbox.conn, outbox.conn.transaction():
            for number in range(self.report.mails):
                domain = BAD_DOMAIN if number % BAD_DOMAIN_EVERY == 1 else "@example.com"
                sender = BAD_SENDER if number % BAD_SENDER_EVERY == 1 else None
                outbox.send(f"user{number}{domain}", sender=sender)
        events = self.plan(kills, restarts)
        self.options = {k: v for k, v in (outbox.options | self.settings).items() if v is not None}
        self.workers = [self.start() for _ in range(WORKERS)]
        planned = self.report.mails
        try:
            for number, event in enumerate(events, 1):
                share = 0.8 * planned * number / (len(events) + 2)
                wait_until(lambda share=share: len(self.copies) >= share, timeout=100)
                event()
                self.report.faults[event.__name__] += 1
            wait_until(lambda: not self.query(_GOOD_MAIL_THAT_WAITS), timeout=100)
            self.report.held_until_the_sender_was_mended = self.query(
                "SELECT count(held_since) FROM courriel.outbox"
            )[0][0]
            self.is_mended = True
            wait_until(lambda: not self.query(_MAIL_THAT_COULD_LEAVE), timeout=100)
            assert all(worker.popen.poll() is None for worker in self.workers)
        finally:
            for worker in self.workers:
                worker.kill()
        return self.audit()

    def plan(self, kills, restarts):
        events = [self.kill] * kills + [self.restart, self.crash] * (restarts // 2)
        self.random.shuffle(events)
        return events

    def start(self):
        return start_courriel("worker", **self.options)

    def kill(self):
        self.workers.pop(self.random.randrange(WORKERS)).kill()
        self.workers.append(self.start())

    def restart(self):
        self.server.restart()

    def crash(self):
        """With one process killed, PostgreSQL drops the rest and recovers from its log."""
        with connect(self.server.url) as conn:
            checkpointer = self.checkpointer(conn)
            os.kill(conn.info.backend_pid, 9)
        wait_until(lambda: not psutil.pid_exists(checkpointer))
        wait_until(self.is_up)

    def checkpointer(self, conn):
        sql = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'"
        return conn.execute(sql).fetchone()[0]

    def is_up(self):
        with contextlib.suppress(psycopg.Error, DatabaseUnreachableError):
            return self.states()

    def query(self, sql):
        with connect(self.server.url) as conn:
            return conn.execute(sql).fetchall()

    def states(self):
        return dict(self.query("SELECT state, count(*) FROM courriel.outbox GROUP BY state"))

    def audit(self):
        report = self.report
        report.states = self.states()
        rows = self.query(
            "SELECT address, state, id, sender "
            "FROM courriel.outbox JOIN courriel.recipients ON outbox_id = id"
        )
        assert len(rows) == report.mails
        with connect(self.server.url) as conn:
            stored = stored_bodies(conn)
        bodies = {address: stored[row_id] for address, _, row_id, _ in rows}
        for address, state, _, sender in rows:
            if address.endswith(BAD_DOMAIN) or is_unknown(address):
                report.wrongly_sent += state == "sent"
            elif state != "failed":
                report.lost += address not in self.copies
            elif sender == BAD_SENDER:
                report.failed_of_the_bad_sender += 1
            else:
                report.wrongly_failed += 1
        received = [mail for receiver in self.receivers for mail in receiver.received]
        report.duplicates = len(received) - len(self.copies)
        report.altered_duplicates = sum(
            mail.data != bodies[mail.recipients[0]] for mail in received
        )
        by_lapse, lapsed_at = Counter(), defaultdict(float)
        for address, outcome, worker, reply, start, end in self.query(_UNSETTLED_ATTEMPTS):
            repeated = sum(start < moment < end for moment in self.copies.get(address, ()))
            if "timed out" in reply and len(self.copies.get(address, ())) > 1:
                repeated = 1  # a slow server may take the mail after the worker has given up
            if outcome == "lost":
                # The rows of one lapse are all swept within a lease of the first.
                if end > lapsed_at[worker] + LEASE_SECONDS:
                    lapsed_at[worker] = end
                by_lapse[worker, lapsed_at[worker]] += repeated
            else:
                report.duplicates_from_lost_replies += repeated
        report.duplicates_from_lost_leases = by_lapse.total()
        report.most_duplicates_at_once = max(by_lapse.values(), default=0)
        return report


class HttpChaos(Chaos):
    def __init__(self, server, relay, mails, seed, api):
        super().__init__(server, relay, mails, seed)
        self.api, self.is_down = api, False
        self.receivers.append(api)
        self.settings = SETTINGS | {
            "smtp_url": None,
            "provider_url": api.url,
            "fallback_url": relay.url,
        }
        api.on_mail, api.after_mail = self.on_post, self.after_body

    def on_post(self, mail):
        [address] = mail.recipients
        if self.is_down:
            return Answer(503)
        if is_unknown(address):
            return self.api.api.bad_recipient
        if address.endswith(BAD_DOMAIN):
            return Answer(408, {"message": "Rate limit for this destination"})
        if BAD_SENDER.encode() in mail.data and not self.is_mended:
            return self.api.api.unverified_sender
        if self.fault(hang=(0.001, True)):
            time.sleep(3)  # past the time-out
            return DROP
        time.sleep(self.random.random() / 50)
        throttle = Answer(429, {}, {"Retry-After": "1"})
        return self.fault(
            throttle=(0.0005, throttle), drop=(0.003, DROP), defer=(0.01, Answer(500))
        )

    def plan(self, kills, restarts):
        events = super().plan(kills, restarts)
        events.insert(len(events) // 2, self.fail_over)
        return events

    def fail_over(self):
        self.is_down = True
        self.send_until(self.relay, len(self.relay.received) + self.report.mails // 20)
        self.is_down = False
        self.send_until(self.api, len(self.api.received) + CONNECTIONS)

    def send_until(self, receiver, count):
        """New mail goes on coming, since a short run's backlog may be gone by now."""
        outbox = Outbox(self.server.url, None)

        def send_one():
            outbox.send(f"user{self.report.mails}@example.com")
            self.report.mails += 1
            return len(receiver.received) >= count

        with outbox.conn:
            wait_until(send_one, timeout=100)

    def audit(self):
        self.report.faults["taken by the fallback"] = len(self.relay.received)
        return super().audit()


_MAIL_THAT_COULD_LEAVE = f"""
SELECT FROM courriel.outbox JOIN courriel.recipients ON outbox_id = id
WHERE finished_at IS NULL AND address NOT LIKE '%{BAD_DOMAIN}'
"""
_GOOD_MAIL_THAT_WAITS = f"{_MAIL_THAT_COULD_LEAVE} AND sender <> '{BAD_SENDER}'"
_UNSETTLED_ATTEMPTS = """
SELECT * FROM (
    SELECT r.address, a.outcome, a.worker, a.reply,
        coalesce(lag(date_part('epoch', finished_at)) OVER (PARTITION BY outbox_id ORDER BY id), 0),
        date_part('epoch', a.finished_at) AS ended_at
    FROM courriel.attempts a JOIN courriel.recipients r USING (outbox_id)
) attempts WHERE outcome IN ('lost', 'retrying') ORDER BY ended_at
"""


def is_unknown(address):
    return int(address.removeprefix("user").partition("@")[0]) % UNKNOWN_EVERY == 0


def run_chaos(mails, kills, restarts, seed, over_http=False):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path(scratch).chmod(0o711)
        with PrivatePostgres(Path(scratch, "db")) as server, RecordingRelay() as relay:
            if not over_http:
                return Chaos(server, relay.listen(), mails, seed).run(kills, restarts)
            with StandIn("mailgun") as api:
                return HttpChaos(server, relay.listen(), mails, seed, api).run(kills, restarts)


def main(mails=20_000, seed=1, over=""):
    report = run_chaos(int(mails), kills=30, restarts=6, seed=int(seed), over_http=over == "http")
    for name, value in vars(report).items():
        print(f"{name.replace('_', ' ')}: {dict(value) if isinstance(value, dict) else value}")
    report.check()


if __name__ == "__main__":
    main(*sys.argv[1:])
