"""Actions in the browser: each is done once, changes only what was asked, and says so once."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from courriel_worker.operations.actions import Operator
from courriel_worker.operations.connection import open_outbox
from tests.studio.admin.browsing import follow, press
from tests.support.accessibility import assert_accessible
from tests.support.clicks import double_click

HOUR = timedelta(hours=1)
UNKNOWN = "550 5.1.1 unknown"
LATER = datetime(2099, 1, 31, tzinfo=UTC)


@pytest.fixture
def colleague(outbox):
    with open_outbox(outbox.settings()) as conn:
        yield Operator(conn, "Sam", "development")


@pytest.fixture
def failed(outbox, relay):
    relay.on_rcpt = lambda _: UNKNOWN
    row_id = outbox.send(idempotency_key="invoice-1")
    outbox.drain()
    relay.on_rcpt = {}.get
    return row_id


@pytest.fixture(params=["at once", "with a delivery in between"])
def submit_twice(request, page, outbox, database_url):
    def submit(name):
        button = page.get_by_role("button", name=name, exact=True)
        if request.param == "at once":
            double_click(button, database_url, "courriel.outbox")
            return
        url, fields = button.evaluate("({form}) => [form.action, [...new FormData(form)]]")
        assert page.request.post(url, form=dict(fields)).ok
        outbox.drain()
        button.click()

    return submit


def actions(outbox):
    return [row.action for row in outbox.query("SELECT action FROM courriel.actions ORDER BY id")]


def test_a_double_click_on_resend_sends_one_mail(
    page, camille, outbox, relay, failed, submit_twice
):
    page.goto(f"{camille}/rows/{failed}")
    press(page, "Resend…")
    submit_twice("Resend now")
    expect(page.locator("#outcome")).to_have_text("Queued again.")
    outbox.drain()
    assert (relay.recipients, actions(outbox)) == (["zoe@example.com"], ["resend"])


def test_a_double_click_on_replay_gives_its_count(page, camille, outbox, failed, submit_twice):
    page.goto(f"{camille}/dead-letters")
    follow(page, "Replay…")
    submit_twice("Replay 1")
    expect(page.locator("#outcome")).to_have_text("1 row is queued again.")
    assert actions(outbox) == ["resend"]
    page.reload()
    expect(page.locator("#outcome")).to_have_count(0)


def test_a_double_click_on_cancel_says_that_it_is_cancelled(page, camille, outbox, submit_twice):
    page.goto(f"{camille}/rows/{outbox.send()}")
    press(page, "Cancel…")
    submit_twice("Do not send it")
    expect(page.locator("#outcome")).to_have_text("Cancelled.")
    assert actions(outbox) == ["cancel"]


def test_a_double_click_that_brings_a_mail_forward_says_so(page, camille, outbox, submit_twice):
    page.goto(f"{camille}/rows/{outbox.send(send_at=HOUR)}")
    press(page, "Reschedule…")
    page.get_by_label("Due").fill("2001-01-01T09:00")
    submit_twice("Save")
    expect(page.locator("#outcome")).to_have_text("Rescheduled.")
    assert actions(outbox) == ["reschedule"]


def test_reschedule_writes_only_what_was_changed(page, camille, outbox, colleague):
    row_id = outbox.send(send_at=HOUR)
    page.goto(f"{camille}/rows/{row_id}")
    press(page, "Reschedule…")
    colleague.reschedule(row_id, LATER)
    page.get_by_label("Priority").fill("5")
    press(page, "Save")
    expect(page.locator("#history li").last).to_contain_text("priority 5")
    assert (outbox.row(row_id).due_at, outbox.row(row_id).priority) == (LATER, 5)

    press(page, "Reschedule…")
    colleague.reschedule(row_id, priority=9)
    page.get_by_label("Due").fill("2099-01-31T10:00")
    press(page, "Save")
    expect(page.locator("#history li").last).to_contain_text("due 2099-01-31 10:00")
    assert (outbox.row(row_id).due_at, outbox.row(row_id).priority) == (LATER + HOUR, 9)

    press(page, "Reschedule…", "Save")
    expect(page.locator("#outcome")).to_have_text("Nothing was changed.")
    assert len(actions(outbox)) == 4


def test_a_closed_form_follows_a_colleagues_change(page, camille, outbox, colleague):
    row_id = outbox.send(send_at=HOUR)
    page.goto(f"{camille}/rows/{row_id}")
    colleague.reschedule(row_id, LATER, 9)
    expect(page.locator("#history")).to_contain_text("Rescheduled by Sam")
    press(page, "Reschedule…")
    expect(page.get_by_label("Due")).to_have_value("2099-01-31T09:00")
    expect(page.get_by_label("Priority")).to_have_value("9")


def test_resend_says_first_that_the_app_has_used_the_key_again(page, camille, outbox, failed):
    page.expected_errors.append("status of 409")
    page.goto(f"{camille}/rows/{failed}")
    press(page, "Resend…")
    later = outbox.send(idempotency_key="invoice-1")
    press(page, "Resend now")
    expect(page.get_by_role("alert")).to_contain_text("this would be a second copy")
    assert actions(outbox) == []

    press(page, "Resend…")
    expect(page.locator("#resend")).to_contain_text(f"second copy. #{later} (Queued)")
    assert_accessible(page)
    press(page, "Resend anyway")
    expect(page.locator("#outcome")).to_have_text("Queued again.")


def test_a_banner_lasts_until_the_row_moves_on_or_the_page_is_reloaded(
    page, camille, outbox, colleague
):
    row_id, banner = outbox.send(), page.locator("#outcome")
    page.goto(f"{camille}/rows/{row_id}")
    press(page, "Cancel…", "Do not send it")
    expect(banner).to_have_text("Cancelled.")
    outbox.conn.execute("UPDATE courriel.outbox SET locale = 'refreshed'")
    expect(page.get_by_text("refreshed")).to_be_visible()
    expect(banner).to_have_text("Cancelled.")
    colleague.resend(row_id)
    expect(page.locator("#state")).to_have_text("Queued")
    expect(banner).to_have_count(0)

    press(page, "Cancel…", "Do not send it")
    expect(banner).to_have_text("Cancelled.")
    page.reload()
    expect(banner).to_have_count(0)

    press(page, "Resend…", "Resend now")
    expect(banner).to_have_text("Queued again.")
    outbox.drain()
    expect(page.locator("#state")).to_have_text("Sent")
    assert banner.count() == 0


def test_a_refused_recipient_is_found_from_the_dead_letters_and_mailed_alone(
    page, camille, outbox, relay
):
    relay.on_rcpt = {"marie@example.com": UNKNOWN}.get
    outbox.send(["zoe@example.com", "marie@example.com"])
    outbox.send()
    outbox.drain()
    relay.on_rcpt = {}.get

    page.goto(f"{camille}/dead-letters")
    expect(page.locator("#partly-refused tr")).to_contain_text([f"marie@example.com {UNKNOWN}"])
    assert_accessible(page)
    follow(page, "See the mail")
    page.locator("tbody tr").click()
    press(page, "Resend to this one…")
    expect(page.get_by_text("Only marie@example.com gets the mail")).to_be_visible()
    press(page, "Resend now")
    expect(page.locator("#outcome")).to_have_text("Queued again.")
    outbox.drain()
    assert [mail.recipients for mail in relay.received[2:]] == [["marie@example.com"]]
    page.goto(f"{camille}/dead-letters")
    expect(page.locator("#partly-refused")).to_have_count(0)


def test_back_returns_to_a_refusal_without_sending_the_form_again(
    page, camille, outbox, failed, colleague
):
    page.expected_errors.append("status of 409")
    page.goto(f"{camille}/rows/{failed}")
    press(page, "Resend…")
    colleague.resend(failed)
    press(page, "Resend now")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed.")
    expect(page).to_have_url(f"{camille}/rows/{failed}")
    follow(page, "Overview")
    expect(page.locator("#verdict")).to_be_visible()
    page.go_back()
    expect(page.locator("#state")).to_have_text("Queued")
    assert actions(outbox) == ["resend"]
