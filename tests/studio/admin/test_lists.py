"""The list of rows in the browser: its filters, Back, and a phone."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.studio.admin.browsing import follow, press, visit_as
from tests.support.accessibility import assert_accessible
from tests.support.holds import REPLY, hold
from tests.support.programs import find
from tests.support.waiting import wait_until

LATER = datetime(2099, 1, 31, tzinfo=UTC)

# The parts of the page that are cut off, or that must be scrolled to sideways.
OUT_OF_SIGHT = """() =>
  [...document.querySelectorAll("main :is(a, button, input, select, td, p, h2)")]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth)
  .map((each) => each.outerHTML)"""


@pytest.fixture(params=["loaded again", "kept alive"])
def tab(request, page):
    """Playwright turns off the cache in which people's browsers keep the pages behind Back."""
    if request.param == "loaded again":
        yield page
        return
    browser = page.context.browser.browser_type.launch(
        executable_path=find("chromium"), ignore_default_args=["--disable-back-forward-cache"]
    )
    yield browser.new_page(locale="en-US")
    browser.close()


def go_back(tab, url):
    tab.evaluate("history.back()")
    tab.wait_for_url(url, wait_until="commit")


def test_back_returns_to_the_same_place_with_controls_that_match_the_rows(tab, mounted, outbox):
    outbox.send_many(50)
    url = f"{visit_as('camille', tab, mounted)}/rows?state=queued"
    tab.goto(url)
    row = tab.locator("tbody tr").nth(40)
    row.scroll_into_view_if_needed()
    place = row.bounding_box()
    row.click()
    expect(tab.locator("#recipients")).to_be_visible()
    go_back(tab, url)
    wait_until(lambda: row.bounding_box() == place)

    tab.get_by_label("State").select_option("Failed")
    tab.get_by_role("searchbox").fill("marie")
    press(tab, "Filter")
    expect(tab.get_by_text("Nothing matches")).to_be_visible()
    go_back(tab, url)
    expect(tab.locator("tbody tr")).to_have_count(50)
    expect(tab.get_by_label("State")).to_have_value("queued")
    expect(tab.get_by_role("searchbox")).to_have_value("")


def test_a_search_keeps_the_filters_and_offers_to_drop_them(page, camille, outbox):
    outbox.send()
    page.goto(f"{camille}/rows?state=failed&name=retired&cause=550")
    page.get_by_role("searchbox").fill("zoe@example.com")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Search without the filters")).to_be_visible()
    follow(page, "Cause · 550")
    expect(page.locator(".chip")).to_have_count(0)
    expect(page.get_by_label("State")).to_have_value("failed")
    expect(page.get_by_label("Template or topic")).to_have_value("retired")
    follow(page, "Search without the filters")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_scheduled_and_held_rows_have_a_badge_and_a_filter(page, camille, outbox):
    outbox.send(send_at=LATER)
    hold(outbox, outbox.send())
    outbox.send(sender="hello@brume.example")
    badges = page.locator("tbody .badge")
    page.goto(f"{camille}/rows")
    expect(badges).to_have_text(["Queued", "Held", "Scheduled · 2099-01-31 09:00"])
    assert_accessible(page)

    page.get_by_label("Sender").fill("hello@brume.example")
    press(page, "Filter")
    expect(badges).to_have_text(["Queued"])
    follow(page, "Clear")
    for situation in ("Scheduled", "Held"):
        page.get_by_label("Situation").select_option(situation)
        press(page, "Filter")
        expect(badges).to_have_count(1)
        expect(badges).to_contain_text([situation])
    page.locator("tbody tr").click()
    expect(page.locator(".notice:visible")).to_contain_text(REPLY)


def test_every_page_fits_a_phone_in_french(page, camille, outbox, relay):
    reply = "550 5.1.1 The email account that you tried to reach does not exist in this domain"
    relay.on_rcpt = lambda to: reply if "marie" in to else None
    outbox.send("marie-antoinette.de-la-tour-d-auvergne@a-long-domain.example.com")
    partly = outbox.send(["zoe@example.com", "marie@example.com"])
    outbox.drain()
    scheduled = outbox.send(send_at=LATER)
    hold(outbox, outbox.send())
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '1 day' WHERE parked")
    page.set_viewport_size({"width": 390, "height": 800})
    french = {"accept-language": "fr"}
    page.route("**/*", lambda route: route.continue_(headers=route.request.headers | french))

    for path in ("", "rows", f"rows/{partly}", f"rows/{scheduled}", "dead-letters"):
        page.goto(f"{camille}/{path}")
        assert page.evaluate(OUT_OF_SIGHT) == [], path
    expect(page.get_by_role("link", name="Relancer…")).to_be_in_viewport(ratio=1)
    assert page.locator(".reply").first.bounding_box()["width"] > 280

    page.goto(f"{camille}/")
    reason = page.locator("#verdict li p").first
    assert reason.bounding_box()["width"] > 250
    assert "worker runs" not in page.locator("#verdict").inner_text()
