import secrets
import shutil
from datetime import timedelta

import pytest
from psycopg.conninfo import make_conninfo

from courriel import Settings, SettingsError
from courriel_worker.operations.doctor import _hooks, _worker
from tests.support.events import LIST_SETTINGS
from tests.support.processes import run_courriel
from tests.support.projects import REPOSITORY, mjml, write_file, write_mail
from tests.support.providers import StandIn
from tests.support.relay import DROP, RecordingRelay


@pytest.fixture
def report(run):
    """The lines that are not ok, by check."""

    def report(**settings):
        lines = run("doctor", status=1, **settings).splitlines()
        return {line.split()[1]: line for line in lines if not line.startswith("ok")}

    return report


def test_doctor_passes_a_sound_set_up_and_sends_nothing(outbox, relay, run):
    outbox.send(send_at=timedelta(hours=1))
    with outbox.worker():
        report = run("doctor", "--json")
    assert {each["level"] for each in report} == {"ok"}
    assert relay.connections
    assert not relay.tries


def test_doctor_reports_every_fault_at_once_with_its_fix(report, empty_database_url, tmp_path):
    assert list(report()) == ["worker"]
    assert "COURRIEL_LEASE" in report(lease="soon")["settings"]
    assert "Check database_url" in report(database_url=f"host={tmp_path}")["database"]

    write_mail("broken", text="{% if %}")
    with RecordingRelay(login=("shop", "right")) as relay:
        smtp_url = relay.listen().url.replace("//", "//shop:hunter2@")
        found = report(database_url=empty_database_url, smtp_url=smtp_url)
    assert "templates/broken/" in found["templates"]
    assert "courriel migrate" in found["schema"]
    assert "refuses the login" in found["relay"]
    assert found["worker"].startswith("skipped")
    assert "hunter2" not in str(found)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("530 5.7.0 Authentication required", "530 5.7.0"), (DROP, "broke off")],
)
def test_doctor_finds_a_relay_that_greets_but_takes_no_mail(relay, report, reply, expected):
    relay.on_mail = lambda _: reply
    assert expected in report()["relay"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"hook_secrets": {"postmarc": "a:hunter2"}}, "Did you mean 'postmark'?"),
        ({"hook_secrets": {"postmark": "hunter2"}}, "postmark needs user:password"),
        ({"secret_key": "hunter2" * 5}, "hooks_url is not"),
        ({"secret_key": "hunter2", "hooks_url": "https://example.com"}, "could be forged"),
        (
            {"secret_key": "k" * 32, "hooks_url": "http://a.example", "environment": "production"},
            "not https",
        ),
    ],
)
def test_doctor_checks_the_settings_of_the_hooks(settings, expected):
    try:
        level, text = _hooks(Settings(**settings))
    except SettingsError as error:
        level, text = "error", str(error)
    assert level != "ok"
    assert expected in text
    assert "hunter2" not in text


def test_doctor_passes_sound_hooks_and_counts_an_empty_secret_as_none():
    settings = Settings(hook_secrets={"postmark": "a:b", "mailgun": ""}, **LIST_SETTINGS)
    told = "events are taken from postmark; unsubscribe links are signed"
    assert _hooks(settings) == ("ok", told)


def test_doctor_gives_the_grants_that_another_role_needs(outbox, database_url, report):
    role = f"app-{secrets.token_hex(4)}"
    outbox.conn.execute(f'CREATE ROLE "{role}" LOGIN')
    theirs = {"database_url": make_conninfo(database_url, user=role)}
    grants = report(**theirs)["schema"].partition("run: ")[2]

    outbox.conn.execute(grants.replace(", INSERT, UPDATE, DELETE", ""))
    assert "lacks INSERT" in report(**theirs)["schema"]

    outbox.conn.execute(grants)
    assert "schema" not in report(**theirs)
    with outbox.conn.transaction():
        outbox.conn.execute(f'SET LOCAL ROLE "{role}"')
        outbox.send(idempotency_key="once")
    outbox.drain(**theirs)
    assert outbox.states() == {"sent": 1}


def test_doctor_refuses_a_read_only_database(database_url, report):
    replica = make_conninfo(database_url, options="-c default_transaction_read_only=on")
    assert "read-only" in report(database_url=replica)["database"]


def test_doctor_refuses_a_server_that_is_too_old(report, monkeypatch):
    monkeypatch.setattr("courriel_worker.operations.doctor._OLDEST_SERVER", 99)
    assert "is too old. Upgrade to 99 or later" in report()["database"]


def test_doctor_imports_the_handlers_as_a_worker_would(database_url):
    def lines(module):
        return run_courriel("doctor", database_url=database_url, handlers=module).stdout

    write_file("jobs.py", "import courriel\ncourriel.handler('invoice.pdf')(print)\n")
    assert "error    handlers   cannot import 'jbos'" in lines("jbos")
    assert "error    handlers   there is no handler in json" in lines("json")
    found = lines("jobs")
    assert "ok       handlers   invoice.pdf" in found
    assert "runs only jobs" in found


def test_doctor_warns_of_recent_dead_letters_only(outbox, relay, report):
    relay.on_rcpt = lambda _: "550 5.1.1 unknown"
    outbox.send()
    outbox.drain()
    assert "failed in the last day (550 5.1.1)" in report()["outbox"]
    outbox.conn.execute("UPDATE courriel.outbox SET finished_at = now() - interval '2 days'")
    assert "outbox" not in report()


def test_doctor_fails_production_on_the_starters_placeholders(report, run):
    run("init")
    production = {"environment": "production", "smtp_url": "", "database_url": ""}
    assert "'Acme' (templates/_partials/brand.jinja:4)" in report(**production)["templates"]
    assert "templates" not in report()
    brand = '{"brand": "Brume", "help_url": "https://brume.fr", "postal_address": "Paris"}'
    assert "templates" not in report(**production, globals=brand)


def test_doctor_fails_on_catalogs_that_were_not_deployed(report):
    write_mail()
    assert "there is no folder locale," in report(locales="locale")["templates"]


def test_doctor_checks_both_transports_and_what_they_cannot_carry(report):
    with StandIn("brevo") as brevo, StandIn("postmark") as postmark:
        urls = {"smtp_url": None, "provider_url": brevo.url, "fallback_url": postmark.url}
        assert list(report(**urls)) == ["worker"]

        write_file(
            "templates/_assets/logo.png", (REPOSITORY / "templates/_assets/logo.png").read_bytes()
        )
        write_mail("logo", body=mjml("""<img src="{{ asset('logo.png') }}" alt="" />"""))
        write_mail("broken", text="{{ nope }}")
        found = report(**urls | {"fallback_url": postmark.url.replace("Secret", "hunter2")})
        assert "mail logo, brevo cannot carry an embedded image. Set asset_url" in found["relay"]
        assert "postmark answers 401" in found["fallback"]
        assert "hunter2" not in str(found)
        shutil.rmtree("templates/broken")
        assert list(report(**urls, asset_url="https://example.com/assets")) == ["worker"]
        shutil.rmtree("templates")
        assert "relay" not in report(**urls)
    assert {method for method, *_ in brevo.requests + postmark.requests} == {"GET"}


PIGEON = """
from courriel_worker.transports.seam import Transport

class Pigeon(Transport):
    def __init__(self, url, settings):
        self.name, self.host = "the pigeon", "127.0.0.1"

    def check(self, sender):
        return None
"""


def test_doctor_passes_another_packages_transport_that_sets_no_limits(run, tmp_path, monkeypatch):
    write_file("dovecote.py", PIGEON)
    write_file("dovecote-1.dist-info/METADATA", "Name: dovecote\nVersion: 1\n")
    entry_points = "[courriel.transports]\npigeon = dovecote:Pigeon"
    write_file("dovecote-1.dist-info/entry_points.txt", entry_points)
    monkeypatch.syspath_prepend(tmp_path)
    lines = run("doctor", status=1, smtp_url=None, provider_url="pigeon://key")
    assert "ok       relay      the pigeon accepts our key" in lines


def test_doctor_is_content_with_a_worker_that_runs_only_jobs_if_no_relay_is_set(outbox):
    outbox.conn.execute(
        "INSERT INTO courriel.workers (id, name, environment, sends_mail, schema_version)"
        " VALUES (gen_random_uuid(), 'host:1', 'development', false, 2)"
    )
    assert _worker(outbox.settings(handlers=["jobs"], smtp_url=None)) == ("ok", "host:1")
    assert _worker(outbox.settings(handlers=["jobs"]))[0] == "error"


def test_doctor_warns_of_a_newer_schema_and_tells_of_a_high_bounce_rate(outbox, report):
    outbox.send_many(10)
    outbox.conn.execute(
        """
        INSERT INTO courriel.migrations VALUES (99);
        UPDATE courriel.outbox SET state = 'sent', finished_at = now();
        INSERT INTO courriel.events
            (outbox_id, position, fingerprint, type, recipient, occurred_at, provider)
        SELECT id, 1, gen_random_uuid(), 'bounced', '', now(), 'dsn' FROM courriel.outbox
        """
    )
    found = report()
    assert "version 99 is newer" in found["schema"]
    assert "10 of 10 hello mails (100.0%) bounced" in found["outbox"]
