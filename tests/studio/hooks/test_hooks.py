"""The hooks over HTTP, and what their events look like to an operator."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from courriel import Settings
from courriel.message.reader import read_message
from courriel.outbox.unsubscribe import Subscription, make_token
from courriel_studio.admin import User, create_admin
from courriel_studio.hooks import connections, create_hooks
from tests.support.accessibility import assert_accessible
from tests.support.events import LIST_SETTINGS, event_types, reference_of, suppressed, tell
from tests.support.processes import run_courriel, start_courriel
from tests.support.serving import serving
from tests.support.studio import NO_DATABASE
from tests.support.waiting import wait_until
from tests.support.webhooks import SECRETS, Told, webhook
from tests.worker.conftest import outbox, relay

__all__ = ["outbox", "relay"]

KEY = LIST_SETTINGS["secret_key"]
ZOE = Subscription.of("development", "digest", "zoe@example.com", "en")


@pytest.fixture
def site(outbox):
    """A host app with the hooks and the admin. List mail links to it."""
    outbox.options |= {"secret_key": KEY, "hook_secrets": SECRETS}
    outbox.options["sender"] = '"Tea & <i>Co" <shop@example.com>'
    admin = create_admin(outbox.settings(), authorize=lambda _: User("Camille"))
    routes = [Mount("/hooks", create_hooks(outbox.settings())), Mount("/admin", admin)]
    with serving(Starlette(routes=routes)) as url, httpx.Client(base_url=url) as client:
        outbox.options["hooks_url"] = f"{url}/hooks"
        yield client


def send_list_mail(outbox, **options):
    """Its id, and its link."""
    row_id = outbox.send(settings=outbox.options, **{"mailing_list": "digest"} | options)
    outbox.drain()
    header = read_message(outbox.row(row_id).body).headers["list-unsubscribe"]
    return row_id, "".join(header.split()).strip("<>")


def post(client, provider, told, prefix="/hooks"):
    headers, body = webhook(provider, told)
    return client.post(f"{prefix}/events/{provider}", headers=headers, content=body)


def test_the_command_serves_its_two_addresses_and_show_tells_the_events(outbox):
    row_id = outbox.send()
    outbox.drain()
    told, url = Told("bounced", reference_of(outbox, row_id)), outbox.options["database_url"]
    settings = {"database_url": url, "hook_secrets": json.dumps({"dsn": SECRETS["dsn"]})}
    with (
        start_courriel("hooks", "--port", 0, **settings) as hooks,
        httpx.Client(base_url=hooks.url) as client,
    ):
        for path in ("/", "/health", "/static/shell/logo.svg", "/events/dsn/", "/unsubscribe/x"):
            assert client.get(path).status_code == 404
        assert client.get("/events/dsn").status_code == 405
        assert "Basic" in client.post("/events/dsn").headers["WWW-Authenticate"]
        assert post(client, "postmark", told, "").status_code == 401
        assert client.post("/events/dsn", content=[b" " * 2**20] * 5).status_code == 413
        assert event_types(outbox) == []
        assert post(client, "dsn", told, "").json() == {"stored": 1, "repeated": 0, "unmatched": 0}
    [event] = json.loads(run_courriel("outbox", "show", row_id, "--json", **settings).stdout)[
        "events"
    ]
    assert (event["type"], event["recipient"]) == ("bounced", "zoe@example.com")
    assert event["at"].startswith(told.at.strftime("%Y-"))


def test_with_no_database_each_sender_is_asked_to_try_again(outbox):
    settings = outbox.settings(database_url=NO_DATABASE, hook_secrets=SECRETS, secret_key=KEY)
    settings = replace(settings, sender="Brume, Inc. <shop@example.com>")
    with serving(create_hooks(settings)) as url, httpx.Client(base_url=url) as client:
        assert post(client, "postmark", Told("bounced"), "").status_code == 503
        assert post(client, "brevo", Told("bounced"), "").status_code == 429
        answer = client.post(f"/unsubscribe/{make_token(KEY, ZOE)}")
    assert answer.status_code == 503
    assert "not unsubscribed yet" in answer.text
    assert "Brume, Inc." in answer.text


def test_a_sender_with_no_password_is_asked_for_it(outbox, site, caplog):
    answer = site.post("/hooks/events/postmark", json={})
    assert (answer.status_code, answer.headers["WWW-Authenticate"][:5]) == (401, "Basic")
    assert site.post("/hooks/events/pigeon").status_code == 404
    assert caplog.text.count("webhook_refused") == 1


def test_an_event_is_not_lost_to_a_connection_that_died_while_idle(outbox, site):
    row_id = outbox.send()
    outbox.drain()
    for kind in ("deferred", "delivered"):
        assert post(site, "resend", Told(kind, reference_of(outbox, row_id))).json()["stored"] == 1
        outbox.conn.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )


def test_a_sender_that_hangs_up_halfway_raises_nothing():
    hooks, answers = create_hooks(Settings(database_url=NO_DATABASE)), []

    async def receive():
        return {"type": "http.disconnect"}

    async def send(message):
        answers.append(message)

    scope = {"type": "http", "method": "POST", "path": "/events/dsn", "headers": []}
    with ThreadPoolExecutor() as pool:  # the browser may hold this thread's event loop
        pool.submit(asyncio.run, hooks(scope, receive, send)).result()
    assert answers[0]["status"] == 400


def test_a_request_gives_up_while_every_connection_is_busy(outbox, database_url, monkeypatch):
    monkeypatch.setattr(connections, "_CONNECTIONS", 1)
    monkeypatch.setattr(connections, "_WAIT_SECONDS", 0.01)
    fetch_row = connections.Connections(database_url).fetch_row
    with ThreadPoolExecutor() as pool, outbox.conn.transaction():
        outbox.query("SELECT pg_advisory_xact_lock(1)")
        slow = pool.submit(fetch_row, "SELECT pg_advisory_xact_lock(1)")
        wait_until(lambda: outbox.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        with pytest.raises(connections.UnavailableError):
            fetch_row("SELECT 1")
    assert slow.result()
    assert fetch_row("SELECT 1")


def test_the_page_needs_no_sender():
    with serving(create_hooks(Settings(database_url=NO_DATABASE, secret_key=KEY))) as url:
        page = httpx.get(f"{url}/unsubscribe/{make_token(KEY, ZOE)}").text
    assert "Unsubscribe from this list?" in page
    assert 'class="sender"' not in page


def test_one_click_unsubscribes_once_and_a_get_only_asks(outbox, site):
    _, link = send_list_mail(outbox)
    assert site.get(link).status_code == site.head(link).status_code == 200
    assert suppressed(outbox) == []
    one_click = {"List-Unsubscribe": (None, "One-Click")}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: site.post(link, files=one_click), range(4)))
    assert [(each.status_code, len(each.cookies)) for each in answers] == [(200, 0)] * 4
    assert suppressed(outbox) == [("zoe@example.com", "unsubscribed", "digest")]
    assert event_types(outbox) == ["unsubscribed"]


def test_a_link_outlives_its_row_but_no_other_keys_or_environments_works(outbox, site):
    _, link = send_list_mail(outbox)
    outbox.conn.execute("DELETE FROM courriel.outbox")
    for token in (make_token("other", ZOE), make_token(KEY, replace(ZOE, environment="staging"))):
        assert site.post(f"/hooks/unsubscribe/{token}").status_code == 404
    assert suppressed(outbox) == []
    assert site.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert outbox.send(mailing_list="digest", settings=outbox.options) is None
    assert outbox.send() is not None


def test_the_page_is_in_the_mails_language_or_else_the_browsers(site):
    for written_in, accepted, shown in [
        ("fr_CA", "en-US", "fr"),
        ("en", "sv, de-CH;q=0.8, en;q=0.5", "de"),
        ("sv", "", "en"),
    ]:
        token = make_token(KEY, replace(ZOE, locale=written_in))
        answer = site.get(f"/hooks/unsubscribe/{token}", headers={"Accept-Language": accepted})
        assert re.search(r'<html lang="(\w+)"', answer.text)[1] == shown


def test_a_reader_unsubscribes_and_the_admin_tells_the_story(page, outbox, site):
    row_id, link = send_list_mail(outbox, mailing_list="<b>News", tags={"tenant": "a&b"})
    tell(outbox, "delivered", row_id, reply="250 <b>OK")
    page.goto(link)
    expect(page.locator("main")).to_contain_text(re.compile("Tea & <i>Co.*<b>News", re.S))
    assert_accessible(page)
    page.get_by_role("button", name="Unsubscribe").click()
    expect(page.get_by_role("heading")).to_have_text("You are unsubscribed")

    page.goto(f"{site.base_url}/admin/rows/{row_id}")
    expect(page.locator("#history strong")).to_have_text(
        ["Enqueued", "Attempt 1", "Delivered", "Unsubscribed"]
    )
    expect(page.locator("#facts")).to_contain_text(re.compile("<b>OK.*<b>News.*tenant=a&b", re.S))
    assert_accessible(page)

    bounced = {outbox.send(to): to for to in (f"gone{n}@example.com" for n in range(10))}
    outbox.drain()
    for each, to in bounced.items():
        tell(outbox, "bounced", each, to=to)
    page.goto(f"{site.base_url}/admin/")
    expect(page.locator("#verdict")).to_contain_text("Many hello mails bounce")
    expect(page.locator("#rates tbody")).to_contain_text(re.compile(r"11\s+90.9%\s+\(10\)"))
    assert_accessible(page)

    partly = outbox.send(["gone0@example.com", "ada@example.com"])
    assert "an earlier mail had bounced" in site.get(f"/admin/rows/{partly}").text
