"""The admin in a browser, on its own and mounted in a host app."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.studio.admin.browsing import follow, press, visit_as
from tests.support.accessibility import assert_accessible
from tests.support.processes import start_courriel
from tests.support.relay import HANG
from tests.support.studio import running_studio
from tests.support.waiting import wait_until

HOUR = timedelta(hours=1)
UNKNOWN = "550 5.1.1 <img src=x> is unknown"


def test_login_leads_to_the_wanted_page_and_logout_ends_it(page, outbox):
    page.expected_errors.append("status of 403")
    row_id = outbox.send()
    with start_courriel("admin", "--port=0", admin_password="sésame", **outbox.options) as admin:
        page.goto(f"{admin.url}/rows/{row_id}")
        page.get_by_label("Password").fill("sesame")
        press(page, "Sign in")
        expect(page.get_by_role("alert")).to_have_text("That is not the password.")
        assert_accessible(page)
        page.get_by_label("Password").fill("sésame")
        press(page, "Sign in")
        expect(page.locator("#recipients")).to_contain_text("zoe@example.com")
        cookies = page.context.cookies()
        press(page, "Sign out")
        expect(page.get_by_label("Password")).to_be_visible()
        page.context.add_cookies(cookies)
        page.goto(admin.url)
        expect(page.get_by_label("Password")).to_be_visible()


def test_did_marie_get_her_mail(page, admin, outbox, relay):
    relay.on_rcpt = {"marie@example.com": UNKNOWN, "full@example.com": "452 4.2.2 full"}.get
    outbox.send(["zoe@example.com", "marie@example.com", "full@example.com"])
    outbox.send_many(60)
    outbox.drain(retry_delays="0s")

    page.goto(admin)
    expect(page.get_by_role("heading", name="No worker is running")).to_be_visible()
    expect(page.locator("#sent-in-span")).to_have_text("Sent 60")
    expect(page.locator("#failed-in-span")).to_have_text("Failed 1")
    assert_accessible(page)
    follow(page, "Sent 60")
    expect(page.locator("tbody tr")).to_have_count(50)
    follow(page, "Older")
    expect(page.locator("tbody tr")).to_have_count(10)
    page.get_by_label("To", exact=True).fill("2001-01-01")
    press(page, "Filter")
    expect(page.get_by_text("Nothing matches")).to_be_visible()

    follow(page, "Clear")
    page.get_by_role("searchbox").fill("Marie")
    page.keyboard.press("Enter")
    follow(page, "marie@example.com")
    expect(page.locator("tbody tr")).to_contain_text(["marie@example.com +2"])
    assert_accessible(page)
    page.locator("tbody tr").click()
    expect(page.locator("#recipients tbody tr")).to_contain_text(
        ["Accepted", f"Refused {UNKNOWN}", "Deferred 452 4.2.2 full"]
    )
    expect(page.locator("#history li")).to_contain_text(["Enqueued", "Retrying", "Failed"])
    assert_accessible(page)


def test_reschedule_cancel_and_resend_are_done_and_recorded(page, admin, outbox, relay):
    row_id = outbox.send()
    page.goto(f"{admin}/rows/{row_id}")
    press(page, "Reschedule…")
    page.get_by_label("Due (Asia/Tokyo)").fill("2099-01-31T09:00")
    page.get_by_label("Priority").fill("5")
    press(page, "Save")
    expect(page.locator(".notice")).to_have_text("Rescheduled.")
    row = outbox.row(row_id)
    assert (row.due_at, row.priority) == (datetime(2099, 1, 31, tzinfo=UTC), 5)

    press(page, "Cancel…", "Do not send it")
    expect(page.locator("#state")).to_have_text("Cancelled")
    press(page, "Resend…", "Resend now")
    expect(page.locator("#state")).to_have_text("Queued")
    outbox.drain()
    assert relay.received[0].message["Message-ID"] != row.message_id
    expect(page.locator("#history li")).to_contain_text(
        [f"{done} by Camille" for done in ("Rescheduled", "Cancelled", "Resent")]
    )


def test_each_refusal_says_why_when_the_row_changed_behind_the_page(page, camille, outbox, relay):
    page.expected_errors.append("status of 409")
    page.route(re.compile(r"/rows/\d+\??$"), keep_stale)

    def refused(row_id, change, buttons, reason):
        page.goto(f"{camille}/rows/{row_id}")
        change()
        press(page, *buttons)
        expect(page.get_by_role("alert")).to_contain_text(reason)

    def update(assignments):
        return lambda: outbox.conn.execute(f"UPDATE courriel.outbox SET {assignments}")

    def claim():
        relay.on_body = lambda _: HANG
        update("due_at = now()")()
        wait_until(lambda: relay.hanging)

    def postpone():
        press(page, "Reschedule…")
        page.get_by_label("Due").fill("2099-01-31T09:00")

    cancel, resend = ("Cancel…", "Do not send it"), ("Resend…", "Resend now")
    row_id = outbox.send(send_at=HOUR, expires_in=2 * HOUR)
    refused(row_id, postpone, ["Save"], "would expire before")
    with outbox.worker():
        refused(row_id, claim, cancel, "A worker is sending it")
        relay.release()
    refused(row_id, update("state = 'queued', finished_at = NULL"), resend, "already waiting")
    refused(row_id, outbox.drain, cancel, "no longer waiting")
    refused(row_id, update("environment = 'staging'"), resend, "the staging environment")
    update("environment = 'development'")()
    refused(row_id, update("expires_at = now()"), resend, "It has expired")
    update("expires_at = NULL")()
    refused(row_id, update("body = NULL, erased_at = now()"), resend, "has been erased")
    expect(page.get_by_role("button", name="Resend…")).to_be_disabled()
    assert outbox.query("SELECT * FROM courriel.actions") == []


def keep_stale(route):
    route.fulfill(status=204) if "hx-request" in route.request.headers else route.continue_()


def test_dead_letters_are_replayed_by_cause_after_a_count(page, admin, outbox, relay):
    relay.on_rcpt = lambda to: "552 5.2.2 quota" if "other" in to else UNKNOWN
    outbox.send_many(3)
    outbox.send("other@example.com")
    outbox.drain()
    page.goto(f"{admin}/dead-letters")
    expect(page.locator("tbody tr")).to_contain_text([f"{UNKNOWN} 3", "552 5.2.2 quota 1"])
    assert_accessible(page)
    follow(page, "Replay…")
    expect(page.get_by_role("heading", name="Replay 3 dead letters?")).to_be_visible()
    assert outbox.states() == {"failed": 4}
    press(page, "Replay 3")
    expect(page.locator(".notice")).to_have_text("3 rows are queued again.")
    assert outbox.states() == {"failed": 1, "queued": 3}


def test_replies_with_one_code_and_two_meanings_are_two_groups(page, camille, outbox, relay):
    relay.on_rcpt = lambda to: "550 Mailbox is over quota" if "full" in to else "550 No such user"
    outbox.send_many(2)
    outbox.send("full@example.com")
    outbox.drain()
    page.goto(f"{camille}/dead-letters")
    expect(page.locator("tbody tr")).to_contain_text(["No such user 2", "over quota 1"])
    follow(page, "quota")
    expect(page.locator("tbody tr")).to_contain_text(["full@example.com"])


def test_a_reader_has_no_buttons(page, mounted, outbox):
    page.goto(f"{visit_as('reader', page, mounted)}/rows/{outbox.send()}")
    expect(page.get_by_text("<b>Reader</b>")).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)


def test_the_studio_has_it_as_a_tab(page, outbox):
    row_id = outbox.send(send_at=HOUR)
    with running_studio(".", **outbox.options) as studio:
        page.goto(studio.url)
        wait_until(lambda: page.request.get(f"{studio.url}/outbox/").ok)
        follow(page, "Outbox")
        follow(page, "Queued 1")
        page.locator("tbody tr").click()
        press(page, "Cancel…", "Do not send it")
        expect(page.locator("#history")).to_contain_text("Cancelled by studio")
        page.close()
    assert outbox.row(row_id).state == "cancelled"


def test_a_waiting_rows_page_keeps_up_without_losing_what_is_typed(page, mounted, outbox):
    row_id = outbox.send()
    page.clock.install()
    page.goto(f"{visit_as('camille', page, mounted)}/rows/{row_id}")
    press(page, "Reschedule…")
    page.get_by_label("Priority").fill("42")
    page.get_by_label("Due").focus()
    outbox.conn.execute("UPDATE courriel.outbox SET last_error = 'the relay is down'")
    page.clock.fast_forward(3000)
    expect(page.get_by_text("the relay is down")).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Priority")).to_have_value("42")

    outbox.drain()
    page.clock.fast_forward(3000)
    expect(page.locator("#state")).to_have_text("Sent")
    press(page, "Resend…", "Resend now")
    expect(page.locator("#state")).to_have_text("Queued")
