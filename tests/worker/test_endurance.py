"""Short versions of the chaos and memory runs."""

import gc

from courriel_worker.transports.seam import Parcel
from tests.support.waiting import wait_until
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


def test_an_idle_worker_holds_no_mail(outbox):
    row_id = outbox.send()
    body = outbox.row(row_id).body

    def is_held():
        return any(type(each) is Parcel and each.data == body for each in gc.get_objects())

    with outbox.worker():
        wait_until(lambda: outbox.attempts(row_id) == ["sent"])
        wait_until(lambda: not is_held(), timeout=5)
