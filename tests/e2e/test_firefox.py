"""The main jobs in Firefox, on one studio. `--browser firefox` runs other browser tests in it."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.support import tutorial
from tests.support.browsers import running_browser
from tests.support.programs import locate
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import editor_text, mail_body
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def browser():
    if not locate("firefox-esr") and not os.environ.get("CI"):
        pytest.skip("needs Firefox: install it, or run .ci/run in a Debian container")
    with running_browser("firefox") as firefox:
        yield firefox


@pytest.fixture(scope="module")
def studio(browser, tmp_path_factory):
    with tutorial.opened_studio(tmp_path_factory.mktemp("project")) as running:
        yield running


@pytest.mark.timeout(400)  # Firefox slows down a great deal on a busy machine
def test_the_tutorial_leads_to_a_delivered_mail_that_the_admin_can_resend(studio, page):
    only_the_button = slice(-1, None)  # scripts/screenshots.py goes through every text
    tutorial.design(page, studio, only_the_button)
    tutorial.translate(page, studio, only_the_button)
    tutorial.send(page, studio)

    page.get_by_role("link", name="Row 2").click()
    page.get_by_role("button", name="Resend…").click()
    page.get_by_role("button", name="Resend now").click()
    expect(page.locator("#outcome")).to_be_visible()
    wait_until(lambda: len(list(studio.root.glob(".courriel/inbox/*.eml"))) == 3)


def test_a_save_repaints_in_place_and_the_code_editor_saves(studio, page):
    body = write_mail("plain", text="Before", root=studio.root) / "body.mjml"
    page.goto(f"{studio.url}/templates/plain?edit=templates/plain/body.mjml&line=2&pane=code")
    expect(editor_text(page)).to_contain_text("Before")
    mail_body(page).evaluate("body => { body.kept = true }")

    write_file(body, mjml("After"))
    expect(mail_body(page)).to_have_text("After")
    expect(editor_text(page)).to_contain_text("After")
    assert mail_body(page).evaluate("body => body.kept")

    editor_text(page).press("Control+End")
    for key in ["ArrowUp", "ArrowUp", "End", *["ArrowLeft"] * len("</mj-text>"), *"ward"]:
        page.keyboard.press(key)
    expect(mail_body(page, "fr")).to_have_text("Afterward")
    page.keyboard.press("Control+s")
    wait_until(lambda: body.read_text() == mjml("Afterward"))
    shutil.rmtree(body.parent)  # the tutorial's `courriel check` must find nothing
