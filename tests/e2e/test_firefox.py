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
    page.set_viewport_size({"width": 1024, "height": 700})  # fewer pixels to draw in software
    only_the_button = slice(-1, None)  # scripts/screenshots.py goes through every text
    tutorial.design(page, studio, only_the_button)
    tutorial.translate(page, studio, only_the_button)
    tutorial.send(page, studio)

    page.get_by_role("link", name="Row 2").click()
    page.get_by_role("button", name="Resend…").click()
    page.get_by_role("button", name="Resend now").click()
    expect(page.get_by_text("Resent by studio")).to_be_visible()
    wait_until(lambda: len(list(studio.root.glob(".courriel/inbox/*.eml"))) == 3)


def test_a_save_repaints_in_place_and_the_code_editor_saves(studio, page):
    words = write_file(studio.root / "templates/plain/words.mjml", "Before")
    write_mail("plain", body=mjml('{% include "plain/words.mjml" %}'), root=studio.root)
    page.goto(f"{studio.url}/templates/plain?edit=templates/plain/words.mjml&pane=code&alone=1")
    expect(editor_text(page)).to_have_text("Before")
    mail_body(page).evaluate("body => { body.kept = true }")

    write_file(words, "After")
    expect(mail_body(page)).to_have_text("After")
    expect(editor_text(page)).to_have_text("After")
    assert mail_body(page).evaluate("body => body.kept")

    editor_text(page).press("End")
    page.keyboard.press("!")
    expect(mail_body(page)).to_have_text("After!")
    page.keyboard.press("Control+s")
    wait_until(lambda: words.read_text() == "After!")
    shutil.rmtree(words.parent)  # it is no part of the tutorial's project
