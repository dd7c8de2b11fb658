"""Short versions of the chaos and memory runs."""

from tests.worker.chaos import run_chaos
from tests.worker.memory import MIB, peaks


def test_nothing_is_lost_or_stuck_under_chaos():
    report = run_chaos(mails=1000, kills=2, restarts=2, seed=1)
    report.check()


def test_nothing_is_lost_over_http_with_a_failover():
    report = run_chaos(mails=400, kills=1, restarts=0, seed=1, over_http=True)
    report.check()


def test_memory_does_not_follow_the_backlog(outbox):
    idle, quarters = peaks(outbox, mails=100, attachment_bytes=MIB, smtp_connections=2)
    assert max(quarters) - idle < 50  # the backlog is 137 MiB
