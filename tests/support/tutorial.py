"""Follow docs/tutorial.md, with the commands, the code and the words that are on that page."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browsers import double_click_on
from tests.support.doc_samples import samples
from tests.support.projects import REPOSITORY, write_file
from tests.support.studio import mail_body, running_studio

PAGE = REPOSITORY / "docs/tutorial.md"


def _step(number):
    return PAGE.read_text(encoding="utf-8").split("\n## ")[number]


def _commands(number):
    return re.search(r"(?s)```sh\n(.*?)```", _step(number))[1].splitlines()


def _table(number):
    return re.findall(r"(?m)^\| (.+) \| (.+) \|$", _step(number))[1:]


def _run(command, root):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    subprocess.run(command, shell=True, check=True, cwd=root, env=os.environ | {"PATH": path})


@contextmanager
def opened_studio(root):
    init, studio = _commands(1)
    _run(init, root)
    assert studio == "courriel studio"
    with running_studio(root) as running:
        yield running


def design(page, studio, rows=slice(None), on_typed=lambda words: None):
    """`rows` are those of the step's table to go through."""
    page.goto(studio.url)
    page.get_by_role("button", name="New mail").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("welcome")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#design")).to_contain_text("In this mail")
    field = page.locator("#rewording textarea")
    for old, new in _table(2)[rows]:
        is_in_the_envelope = old.startswith(("Your subject", "Inboxes"))
        holder = page.locator("#column-en .envelope") if is_in_the_envelope else mail_body(page)
        double_click_on(holder.get_by_text(old))
        expect(field).to_have_value(old)
        field.fill(new)
        on_typed(new)
        field.press("Enter")
        expect(holder).to_contain_text(new)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#edit .unsaved")).to_have_count(0)


def translate(page, studio, rows=slice(None), on_typed=lambda words: None):
    expect(page.locator("#finding-counts")).to_have_text("To translate")
    page.get_by_role("navigation", name="Left to translate").get_by_text("French").click()
    expect(page.locator(".string textarea:focus")).to_be_visible()
    for english, french in _table(3)[rows]:
        card = page.locator(".string").filter(has=page.locator(".source", has_text=english))
        card.locator("textarea").fill(french)
        on_typed(french)
        page.keyboard.press("Control+Enter")
    expect(page.locator(".string[aria-busy]")).to_have_count(0)
    _run(*_commands(3), studio.root)


def send(page, studio):
    page.get_by_role("link", name="Inbox").click()
    expect(page.get_by_text("Worker running")).to_be_visible()
    write_file(studio.root / "send.py", *samples(PAGE))
    _run(*_commands(4), studio.root)
    expect(page.locator("#arrivals a")).to_have_count(2)
    page.locator("#arrivals a", has_text="zoe@example.com").click()
    arrived = page.frame_locator(".message iframe").locator("body")
    expect(arrived).to_contain_text(re.compile("Bonjour Zoé.*Ouvrir mon compte", re.DOTALL))
    expect(page.locator(".message .facts .badge")).to_have_text("Sent")
