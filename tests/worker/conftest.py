import math
from datetime import timedelta

import pytest

from courriel.outbox.handlers import HANDLERS
from tests.support.outbox import Outbox
from tests.support.relay import RecordingRelay


@pytest.fixture
def relay(request):
    with RecordingRelay(**getattr(request, "param", {})) as server:
        yield server.listen()


@pytest.fixture
def outbox(database_url, relay):
    outbox = Outbox(database_url, relay.url)
    yield outbox
    outbox.conn.close()


@pytest.fixture
def brisk(monkeypatch):
    """The worker's own pauses and rounds, ten times shorter."""
    for name, value in {
        "delivery.breaker.FIRST_PAUSE_SECONDS": 0.1,
        "delivery.breaker.LONGEST_PAUSE_SECONDS": 0.4,
        "delivery.probing.FIRST_WAIT_SECONDS": 0.1,
        "delivery.probing.LONGEST_WAIT_SECONDS": 0.4,
        "delivery.judge.ROUND_SECONDS": 0.05,
        "monitoring.problems.HELD_SECONDS": 1,
        "monitoring.alerts.HELD_BEFORE_ALERT_SECONDS": 0.5,
        "monitoring.webhook.FIRST_WAIT_SECONDS": 0.4,
        "worker.ROUND_SECONDS": 0.05,
        "worker.CHECK_SECONDS": 0.1,
        "monitoring.alerts.QUIET_BEFORE_RECOVERY": timedelta(seconds=0.5),
    }.items():
        monkeypatch.setattr(f"courriel_worker.{name}", value)


@pytest.fixture
def no_tarpit(monkeypatch):
    """For counting connections: on a busy machine, a pause amid refusals looks like a tarpit."""
    monkeypatch.setattr("courriel_worker.transports.smtp.session._TARPIT_SECONDS", math.inf)


@pytest.fixture(autouse=True)
def _no_handlers_left_behind():
    HANDLERS.clear()
    yield
    HANDLERS.clear()
