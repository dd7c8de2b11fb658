"""Alerts, /health, /metrics and logs."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from courriel_worker.masking import mask
from tests.support.processes import run_courriel, start_courriel
from tests.support.projects import write_file
from tests.support.relay import RecordingRelay
from tests.support.waiting import wait_until


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.status(body["text"])
        (self.server.texts if status == 200 else self.server.refused).append(body["text"])
        self.send_response(status)
        self.send_header("Location", "/login")
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook(outbox):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.texts, server.refused, server.status = [], [], lambda text: 200
        outbox.options["alert_webhook_url"] = f"http://127.0.0.1:{server.server_port}/T0KEN"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.usefixtures("brisk")
def test_outage_makes_one_alert_of_each_kind_and_one_recovery_for_two_workers(outbox, webhook):
    outbox.send_many(20)
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '11 minutes'")
    with (
        RecordingRelay() as relay,
        outbox.worker(smtp_url=relay.url),
        outbox.worker(smtp_url=relay.url),
    ):
        wait_until(lambda: len(webhook.texts) >= 2)
        relay.listen()
        wait_until(lambda: len(webhook.texts) >= 4)
    assert len(webhook.texts) == 4
    for words in ("waited 11m", "paused: cannot use the relay", "on time again", "has resumed"):
        assert sum(words in text for text in webhook.texts) == 1


def test_dead_letters_are_reported_in_groups_and_each_only_once(outbox, relay, webhook):
    relay.on_rcpt = lambda address: f"550 5.1.1 <{address}> unknown"
    outbox.send_many(30)
    outbox.drain()
    outbox.drain()
    assert 1 <= len(webhook.texts) <= 2
    assert sum(int(text.split()[2]) for text in webhook.texts) == 30
    assert "of hello (550 5.1.1, first id" in webhook.texts[0]


def test_dead_letter_that_someone_has_locked_is_reported_later(outbox, webhook):
    outbox.send()
    outbox.conn.execute(
        "UPDATE courriel.outbox SET state = 'failed', finished_at = now(), alert_pending = true"
    )
    with outbox.conn.transaction():
        outbox.conn.execute("SELECT FROM courriel.outbox FOR UPDATE")
        outbox.drain()
    assert webhook.texts == []
    outbox.drain()
    assert ["1 failed" in text for text in webhook.texts] == [True]


@pytest.mark.usefixtures("brisk")
def test_alert_waits_for_a_webhook_that_is_down(outbox, relay, webhook, caplog):
    webhook.status = lambda text: 500
    relay.on_rcpt = lambda address: f"454 <!channel> <{address}> throttled"
    outbox.send()
    with outbox.worker():
        wait_until(lambda: len(webhook.refused) >= 2)
        webhook.status = lambda text: 200
        wait_until(lambda: webhook.texts)
    assert "454 &lt;!channel&gt; &lt;z***@example.com&gt; throttled" in webhook.texts[0]
    assert (caplog.text.count("webhook_failed"), "T0KEN" in caplog.text) == (1, False)


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize("status", [302, 404])
def test_webhook_that_refuses_is_shown_by_doctor_and_blocks_no_later_alert(
    outbox, relay, webhook, status, monkeypatch
):
    monkeypatch.setattr("courriel_worker.monitoring.webhook.FIRST_WAIT_SECONDS", 3600)
    webhook.status = lambda text: status if "dead letters" in text else 200
    relay.on_rcpt = lambda address: "550 5.1.1 Unknown"
    outbox.send()
    with outbox.worker() as worker:
        wait_until(lambda: worker.status(counts=False).problems)
        doctor = run_courriel("doctor", **outbox.options)
        relay.on_mail = lambda _: "454 Throttled"
        outbox.send()
        wait_until(lambda: "paused" in str(webhook.texts))
        wait_until(lambda: "webhook" not in str(worker.status(counts=False).problems))
    assert len(webhook.refused) == 1
    assert (doctor.returncode, "T0KEN" in doctor.stdout) == (1, False)
    assert f"Alerts do not reach alert_webhook_url: HTTP {status}" in doctor.stdout


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(
    "culprit", ["to bad.example", "from tenant@example.com", "several domains"]
)
def test_alert_health_stats_and_doctor_name_what_held_mails_share(outbox, relay, webhook, culprit):
    is_outage = culprit == "several domains"
    relay.on_body = lambda mail: "good" not in mail.recipients[0] and "554 5.2.0 SendAsDenied"
    for number in range(12):
        domain = "bad.example" if culprit.startswith("to") else f"d{number}.example"
        sender = "tenant@example.com" if culprit.startswith("from") else f"s{number}@example.com"
        outbox.send(f"marie{number}@{domain}", sender=sender)
    with outbox.worker(smtp_connections=1) as worker:
        wait_until(lambda: outbox.held() + outbox.states().get("failed", 0) == 12)
        assert outbox.held() >= 9  # fewer than three fail if the fourth is ruled on with them
        if culprit.startswith("from"):
            outbox.send("good@example.com")
            wait_until(lambda: worker.status(counts=False).healthy)
        alert = wait_until(lambda: next((each for each in webhook.texts if culprit in each), None))
        with start_courriel("admin", "--port=0", admin_password="x", **outbox.options) as admin:
            health = httpx.get(f"{admin.url}/health", trust_env=False, timeout=30)
        if culprit.startswith("from"):  # these commands wait as long as a real worker does
            outbox.conn.execute(
                "UPDATE courriel.outbox SET held_since = held_since - interval '1m'"
            )
        stats = run_courriel("outbox", "stats", "--check", **outbox.options)
        doctor = run_courriel("doctor", **outbox.options)
        relay.on_body = lambda mail: None
        wait_until(lambda: "Recovered" in str(webhook.texts) and not outbox.held())
    story = alert.partition("): ")[2]
    assert ("SendAsDenied" in story, "marie" in story) == (True, False)
    assert story.partition(" ")[2] in stats.stdout
    assert story.partition(" ")[2] in doctor.stdout
    assert (stats.returncode, doctor.returncode) == (1, 1)
    assert health.status_code == (503 if is_outage else 200)


@pytest.mark.parametrize(
    ("reply", "name"), [("550 5.1.1 Unknown", "failing"), ("452 4.2.2 Full", "deferred")]
)
def test_run_of_plain_refusals_is_a_problem_until_mail_passes(outbox, relay, reply, name):
    relay.on_rcpt = lambda address: address.startswith("bad") and reply
    outbox.send_many(30, "bad")
    outbox.drain()
    [problem] = json.loads(run_courriel("outbox", "stats", "--json", **outbox.options).stdout)[
        "problems"
    ]
    assert (problem["name"], problem["severe"], reply in problem["text"]) == (name, False, True)
    outbox.send_many(11)
    outbox.drain()
    assert run_courriel("outbox", "stats", "--check", **outbox.options).returncode == 0


@pytest.mark.usefixtures("brisk")
def test_outage_whose_mails_expire_is_not_told_as_a_recovery(outbox, relay, webhook):
    relay.on_rcpt = lambda address: "451 4.3.0 Error"
    for number in range(10):
        outbox.send(f"zoe@d{number}.example", expires_in=timedelta(hours=1))
    with outbox.worker():
        wait_until(lambda: "several domains" in str(webhook.texts))
        outbox.conn.execute("UPDATE courriel.outbox SET expires_at = now()")
        wait_until(lambda: "none has passed" in str(webhook.texts))
    assert "passes again" not in str(webhook.texts)


def test_health_and_metrics_follow_the_oldest_due_row(outbox):
    outbox.send(send_at=timedelta(days=1))
    with (
        start_courriel("worker", "--port", "0", **outbox.options) as worker,
        httpx.Client(base_url=worker.url, trust_env=False) as client,
    ):
        assert client.get("/health").status_code == 200
        outbox.enqueue("unhandled")
        outbox.conn.execute(
            "UPDATE courriel.outbox SET due_at = now() - interval '1 hour' WHERE kind = 'job'"
        )
        health, metrics = client.get("/health"), client.get("/metrics")
    assert health.status_code == 503
    assert "unhandled" in health.json()["problems"][0]["text"]
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(metrics.text)
        for sample in family.samples
    }
    assert values["courriel_oldest_due_seconds",] >= 3600
    assert (values["courriel_rows", "queued"], values["courriel_workers",]) == (2, 1)


def test_logs_are_json_on_request_with_no_address_and_no_content(outbox, relay):
    write_file(
        "chores.py",
        "import logging, courriel\n"
        "@courriel.handler('crm')\n"
        "def crm(job):\n"
        "    logging.warning('syncing %s', job.payload['to'])\n"
        "    raise KeyError(job.payload['to'])\n",
    )
    relay.on_rcpt = lambda address: f"550 5.1.1 <{address}>: unknown"
    row_id = outbox.send("marie.curie@example.com", context={"name": "S3CRET"})
    outbox.enqueue("crm", {"to": "marie.curie@example.com", "code": "S3CRET"})
    log = run_courriel(
        "worker", "--drain", log_format="json", handlers="chores", **outbox.options
    ).stderr
    events = {line["event"]: line for line in map(json.loads, log.splitlines())}
    assert events["failed"]["id"] == row_id
    assert events["failed"]["error"] == "550 5.1.1 <m***@example.com>: unknown"
    assert events["root"]["message"] == "syncing m***@example.com"
    assert "chores.py" in events["handler_raised"]["traceback"]
    assert "curie" not in log
    assert "S3CRET" not in log


def test_an_apps_own_log_handler_gets_one_ordinary_record_for_each_mail(outbox, caplog):
    caplog.set_level("INFO")
    outbox.send_many(30)
    outbox.drain()
    records = [record for record in caplog.records if getattr(record, "event", None) == "sent"]
    assert sorted(record.fields["id"] for record in records) == list(range(1, 31))
    assert {record.fields["to"] for record in records} == {"u***@example.com"}
    assert records[0].getMessage().startswith(f"sent id={records[0].fields['id']} name=hello")


@given(
    local=st.from_regex(r"[a-zé'+=._/-]{0,20}|\"[a-z <@,]{0,9}", fullmatch=True),
    before=st.sampled_from(["", "<", "to=", "rejected: ", "a@b.fr,", "a@b.fr ", "('", "a@b.fr/"]),
    at=st.sampled_from(["@", "%40"]),
)
def test_mask_hides_any_address(local, before, at):
    local += 'marie"' if local.startswith('"') else "marie"
    masked = mask(f"{before}{local}{at}example.com: unknown")
    assert "arie" not in masked
    assert masked.endswith("example.com: unknown")
