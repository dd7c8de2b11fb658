"""What every page does when a request gets an error, or no answer."""

import pytest
from playwright.sync_api import expect

from tests.support.projects import write_mail

FAILURES = {
    "did not answer": lambda route: route.abort(),
    "failed to do this": lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"),
}


@pytest.fixture(params=FAILURES)
def failure(request, page):
    page.expected_errors += ["ERR_FAILED", "Failed to fetch", "status of 502"]
    return request.param


def test_a_test_mail_that_fails_says_so_in_a_toast(page, studio, name, failure):
    write_mail(name, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.route("**/tests", FAILURES[failure])
    page.get_by_role("button", name="Send test").click()
    expect(page.locator(".toast")).to_contain_text(failure)


def test_a_dialog_that_fails_says_so_inside_and_can_be_sent_again(page, studio, failure):
    page.goto(f"{studio.url}/translate")
    page.route("**/_languages", FAILURES[failure], times=1)
    page.get_by_role("button", name="Add a language").click()
    page.get_by_role("combobox", name="Language").fill("German")
    page.keyboard.press("Enter")
    expect(page.locator("#add-language output")).to_contain_text(failure)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{studio.url}/translate?locale=de")


REFRESH = """() => new Promise((resolve) => {
  addEventListener("htmx:finally:request", resolve);
  document.body.dispatchEvent(new Event("studio:delivery"));
})"""


def test_a_refresh_that_fails_leaves_the_page_as_it_is(page, studio, failure):
    page.goto(f"{studio.url}/inbox")
    page.route("**/inbox*", FAILURES[failure])
    page.evaluate(REFRESH)
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    # It is for the top bar to say that the studio is away.
    warnings = [] if failure == "did not answer" else ["may be out of date"]
    assert page.locator(".toast").count() == len(warnings)
    expect(page.locator(".toast")).to_contain_text(warnings)
    page.unroute("**/inbox*")
    page.evaluate(REFRESH)
    expect(page.locator(".toast")).to_have_count(0)
