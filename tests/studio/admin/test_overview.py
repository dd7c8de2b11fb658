"""The overview tells the story of `read_status`, as /health and `outbox stats` do."""

import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from courriel.cli import main
from courriel_studio.shell.rendering import render_text
from courriel_worker.monitoring.problems import Delay, Problem, Trouble
from tests.studio.admin.browsing import follow
from tests.support.accessibility import assert_accessible
from tests.support.waiting import wait_until


def age(outbox):
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '3 hours'")


def assert_one_story(page, admin, outbox):
    problems = page.request.get(f"{admin}/health").json()["problems"]
    tones = ["danger" if problem["severe"] else "warning" for problem in problems]
    expect(page.locator("#verdict li")).to_have_class(tones)
    variables = {f"COURRIEL_{name.upper()}": str(value) for name, value in outbox.options.items()}
    for command in (["outbox", "stats"], ["outbox", "stats", "--check"]):
        printed = CliRunner(env=variables).invoke(main, command).stdout
        assert [each for each in problems if each["text"] not in printed] == []


def test_with_a_worker_and_no_problem_delivery_is_on_time(page, camille, outbox):
    outbox.send_many(6)
    with outbox.worker():
        outbox.wait_for(sent=6)
        page.goto(f"{camille}/")
    expect(page.locator("#verdict .success h2")).to_have_text("Delivery is on time")


@pytest.mark.parametrize(
    ("reply", "state", "title"),
    [
        ("550 5.1.1 <b>unknown</b>", "failed", "Many of the latest rows failed"),
        ("452 4.2.2 mailbox full", "retrying", "Many of the latest rows were deferred"),
    ],
)
def test_when_every_mail_goes_wrong_it_warns_with_the_cause_and_leads_to_the_rows(
    page, camille, outbox, relay, reply, state, title
):
    relay.on_rcpt = lambda _: reply
    outbox.send_many(30)
    with outbox.worker():
        outbox.wait_for(**{state: 30})
        page.goto(f"{camille}/")
    expect(page.locator("#verdict h2")).to_have_text([title])
    expect(page.locator("#verdict .reply")).to_have_text(reply)
    assert_one_story(page, camille, outbox)
    assert_accessible(page)
    follow(page, "See these rows")
    expect(page.locator("tbody tr")).to_have_count(30)


@pytest.mark.parametrize(
    ("domains", "title"),
    [(["a.example"], "{} mails are held"), (["a.example", "b.example"], "No mail is getting")],
)
def test_held_mail_is_told_with_what_it_shares(page, camille, outbox, relay, domains, title):
    relay.on_rcpt = lambda _: "451 4.7.1 Not now"
    for number in range(12):
        outbox.send(f"user{number}@{domains[number % len(domains)]}")
    with outbox.worker():
        wait_until(lambda: len(relay.tries) == 12)
    [(held,)] = outbox.query("SELECT count(held_since) FROM courriel.outbox")
    page.goto(f"{camille}/")
    expect(page.locator("#verdict h2")).to_contain_text([title.format(held)])
    expect(page.locator("#verdict dd").first).to_have_text("shop@example.com")
    assert_one_story(page, camille, outbox)
    assert_accessible(page)
    follow(page, "See these rows")
    expect(page.locator("tbody .badge")).to_have_text(["Held"] * held)


def test_it_shows_the_command_to_run_as_code(page, camille, outbox):
    outbox.send()
    age(outbox)
    page.goto(f"{camille}/")
    expect(page.locator("#verdict code")).to_have_text("courriel worker")


def test_it_tells_why_delivery_is_late(page, camille, outbox):
    outbox.send()
    age(outbox)
    with outbox.worker(smtp_url=outbox.options["smtp_url"].replace("+insecure", "")):
        wait_until(lambda: outbox.query("SELECT paused_reason FROM courriel.workers")[0][0])
        page.goto(f"{camille}/")
    expect(page.locator("#verdict h2")).to_have_text(["Delivery is late", "Delivery is paused"])
    expect(page.locator("#oldest")).to_have_text("3 hours")
    expect(page.locator("#verdict p").first).to_have_text("The relay has paused the workers.")
    expect(page.locator("tbody tr")).to_contain_text(re.compile("Paused.*STARTTLS", re.DOTALL))


@pytest.mark.parametrize("trouble", Trouble)
def test_every_problem_and_delay_is_worded_in_the_readers_language(trouble):
    problem = Problem(trouble, "", count=2, delays=[(delay, "1") for delay in Delay])
    english, french = (
        render_text("admin/pages/trouble.html", {"problem": problem}, languages=language, root="")
        for language in ("en", "fr")
    )
    lines = re.findall(r">\s*([^<]*[a-z] [a-z][^<]*?)\s*<", english)
    assert len(lines) > 2
    assert [line for line in lines if line in french] == ["courriel worker"]
