"""What a mail or a job holds reaches its recipient or its handler, and no one else."""

import base64
from datetime import timedelta

import httpx
from click.testing import CliRunner
from starlette.requests import Request
from starlette.responses import Response

import courriel
from courriel.cli import main
from tests.support.processes import start_courriel
from tests.support.projects import write_file
from tests.support.serving import serving
from tests.support.waiting import wait_until

SECRET = "S3CR3T482913"
HANDLER = """
import courriel

@courriel.handler("pdf")
def fail(job):
    raise ValueError("no printer")
"""


def test_a_planted_secret_is_in_no_page_log_alert_metric_or_command(outbox, relay, mounted):
    alerts = []

    async def webhook(scope, receive, send):
        alerts.append((await Request(scope, receive).body()).decode())
        await Response()(scope, receive, send)

    relay.on_rcpt = {"gone@example.com": "550 5.1.1 unknown"}.get
    write_file("jobs.py", HANDLER)
    content = {
        "context": {"name": SECRET},  # in the subject and both bodies
        "headers": {"X-Code": SECRET},
        "attachments": [courriel.Attachment(f"{SECRET}.txt", SECRET.encode())],
    }
    ids = [
        outbox.send(**content),
        outbox.send("gone@example.com", **content),
        outbox.send(send_at=timedelta(hours=1), **content),
        outbox.send(settings={"environment": "staging"}, **content),
        outbox.enqueue("pdf", {"code": SECRET}),
    ]
    pages = ["/", "/rows", "/dead-letters", "/dead-letters/replay?cause=550 5.1.1"]
    pages += ["/health", "/metrics", *(f"/rows/{row_id}" for row_id in ids)]
    commands = ["list", "stats", *(f"show {row_id}" for row_id in ids), "resend 3", "cancel 1"]
    commands = [f"outbox {command}" for command in commands] + ["doctor"]
    options = {**outbox.options, "handlers": "jobs", "retry_delays": "0s", "alert_after": "1ms"}
    runner = CliRunner(env={f"COURRIEL_{name.upper()}": value for name, value in options.items()})

    with (
        serving(webhook) as hook,
        start_courriel("worker", "--port=0", alert_webhook_url=hook, **options) as worker,
        httpx.Client(cookies={"who": "camille"}, trust_env=False, timeout=30) as client,
    ):
        outbox.wait_for(sent=1, failed=2, queued=2)
        wait_until(lambda: "dead letters" in str(alerts) and "overdue" in str(alerts))
        seen = {
            "pages": [client.get(mounted + path).raise_for_status().text for path in pages],
            "probes": [client.get(worker.url + path).text for path in ("/health", "/metrics")],
            "commands": [
                runner.invoke(main, command + style).output
                for command in commands
                for style in ("", " --json")
            ],
        }
    seen |= {"alerts": alerts, "log": [worker.output]}

    assert SECRET in relay.received[0].message["Subject"]
    for place in ("pages", "commands", "log"):
        assert "no printer" in str(seen[place])
    for spelling in (SECRET, SECRET.encode().hex(), base64.b64encode(SECRET.encode()).decode()):
        assert [place for place, texts in seen.items() if spelling in str(texts)] == []
