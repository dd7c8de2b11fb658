"""A double click, or a key that is held down, acts once."""

import pytest
from playwright.sync_api import expect

from tests.support.projects import write_mail


@pytest.fixture
def mail_page(page, studio, name):
    write_mail(name, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    return page


def test_a_double_click_leaves_open_what_it_opens(mail_page):
    mail_page.get_by_role("button", name="Choose the recipient").dblclick()
    expect(mail_page.locator("#recipient")).to_be_visible()
    mail_page.keyboard.press("Escape")

    mail_page.get_by_role("button", name="Go to…").dblclick()
    expect(mail_page.get_by_label("Find a mail")).to_be_focused()
    mail_page.keyboard.press("Escape")
    expect(mail_page.get_by_label("Find a mail")).to_be_hidden()


def test_a_double_click_or_a_held_key_sends_one_test(mail_page):
    mail_page.evaluate("window.sent = 0; addEventListener('submit', () => sent++, true)")
    mail_page.route("**/tests", lambda route: route.fulfill(status=204))
    mail_page.get_by_role("button", name="Send test").dblclick()
    assert mail_page.evaluate("sent") == 1
    for _ in range(3):
        mail_page.keyboard.down("t")
    assert mail_page.evaluate("sent") == 2
