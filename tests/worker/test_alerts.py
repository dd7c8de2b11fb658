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
        if self.server.up:
            self.server.texts.append(body["text"])
        self.send_response(200 if self.server.up else 500)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook(outbox):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.texts, server.up = [], True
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


@pytest.mark.usefixtures("brisk")
def test_alert_waits_for_a_webhook_that_is_down(outbox, relay, webhook, caplog):
    webhook.up = False
    relay.on_rcpt = lambda address: f"454 <!channel> <{address}> throttled"
    outbox.send()
    with outbox.worker():
        wait_until(lambda: "webhook_failed" in caplog.text)
        webhook.up = True
        wait_until(lambda: webhook.texts)
    assert "454 &lt;!channel&gt; &lt;z***@example.com&gt; throttled" in webhook.texts[0]
    assert "T0KEN" not in caplog.text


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
