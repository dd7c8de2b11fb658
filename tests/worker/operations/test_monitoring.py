"""The rarer problems, and the failures of the probes and of the alerts' webhook."""

import threading
from contextlib import closing

import httpx
import psycopg
import pytest

from courriel.errors import CourrielError
from courriel.outbox.failures import DatabaseUnreachableError
from courriel_worker.monitoring import problems
from courriel_worker.monitoring.alerts import Alerts
from courriel_worker.monitoring.probes import ProbeServer
from courriel_worker.monitoring.problems import Backlog, HeldMails, LivingWorker
from courriel_worker.monitoring.rates import Rates
from courriel_worker.monitoring.webhook import AlertWebhook
from courriel_worker.queue.database import Database
from tests.support.processes import free_port


def test_mail_that_is_held_for_many_causes_is_summed_up_after_five():
    groups = [
        HeldMails("production", f"cause {n}", "451", 2, 60, 60, ["a@example.com"], [], [], False)
        for n in range(7)
    ]
    *named, rest = problems.held(groups, is_paused=False)
    assert (len(named), rest.count) == (5, 4)
    assert rest.text.startswith("4 more are held")


def test_a_high_rate_of_complaints_names_its_template():
    [problem] = problems.high_rates([Rates("production", "digest", 1000, 0, 5)])
    assert "5 of 1,000 digest mails (0.5%) were reported as spam" in problem.text


def test_overdue_mail_says_so_when_the_workers_run_only_jobs():
    worker = LivingWorker("host:1", "production", False, ["pdf"], None, None, None, None)
    [problem] = problems.overdue([Backlog("production", None, 900)], 600, [worker], {})
    assert "No worker sends mail" in problem.text


def test_the_probes_answer_when_the_database_is_away_and_name_a_port_in_use():
    def status(counts):
        raise DatabaseUnreachableError("it is away")

    with ProbeServer("127.0.0.1", 0, status) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with httpx.Client(base_url=server.url, trust_env=False, verify=False) as client:
            answers = [client.get("/health"), client.head("/metrics"), client.get("/")]
        server.shutdown()
        assert [each.status_code for each in answers] == [503, 503, 404]
        with pytest.raises(CourrielError, match="Choose another --port"):
            ProbeServer("127.0.0.1", server.server_address[1], status)


@pytest.mark.parametrize(("path", "failure"), [("T0KEN", "refused"), ("T0 KEN", "InvalidURL")])
def test_a_webhook_that_cannot_be_reached_says_why_without_its_address(path, failure, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    webhook = AlertWebhook(f"http://127.0.0.1:{free_port()}/{path}")
    webhook.add("Sending is paused")
    assert webhook.flush()
    assert failure in webhook.failure
    assert "KEN" not in webhook.failure


def test_rates_that_cannot_be_read_hold_up_no_other_alert(outbox, monkeypatch, caplog):
    monkeypatch.setattr("courriel_worker.monitoring.alerts._RATES_TIME_SHARE", 1e-9)
    outbox.send()
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '1 hour'")
    outbox.conn.execute("DROP TABLE courriel.sent_counts")
    with closing(Database(outbox.options["database_url"])) as database:
        alerts = Alerts(outbox.settings(), database)
        with pytest.raises(psycopg.Error):
            alerts.check()
        alerts.check()
    assert "The outbox is overdue" in caplog.text
