"""A real `courriel studio` on a project, and what browser tests ask of its pages."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.browsers import is_firefox
from tests.support.processes import start_courriel
from tests.support.projects import write_file
from tests.support.waiting import wait_until

NO_DATABASE = "postgresql:///none?host=/nonexistent"


@contextmanager
def running_studio(root, *arguments, port=0, **settings):
    """Keywords are settings. The process has `.url` and `.root`."""
    settings.setdefault("sender", "Acme <hello@example.com>")
    with start_courriel("studio", "--port", port, *arguments, cwd=root, **settings) as process:
        process.root = Path(root).resolve()
        yield process


def write_catalog(root, locale, translations):
    entries = {"": "Content-Type: text/plain; charset=UTF-8\n", **translations}
    text = "\n".join(
        f"msgid {_quoted(source)}\nmsgstr {_quoted(target)}\n" for source, target in entries.items()
    )
    return write_file(Path(root, "locales", locale, "LC_MESSAGES/messages.po"), text)


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)


def mail_body(page, locale="en"):
    """The <body> of one locale's preview."""
    return page.frame_locator(f"#column-{locale} iframe").locator("body")


def editor_text(page):
    return page.locator("code-editor:not([hidden]) .cm-content")


def type_over(page, text):
    """Replace all that the open editor holds."""
    expect(editor_text(page)).to_be_visible()
    edit = parse_qs(urlsplit(page.evaluate("location.href")).query)["edit"][0]
    expect(editor_text(page)).to_have_attribute("aria-label", re.compile(f"{re.escape(edit)}$"))
    editor_text(page).focus()
    page.keyboard.press("Control+a")
    if is_firefox(page):  # there, Playwright's own way puts the text in the wrong line
        page.evaluate("text => document.execCommand('insertText', false, text)", text)
    else:
        page.keyboard.insert_text(text)


def expect_text(page, text):
    """Wait until the open editor holds this text."""
    expect(editor_text(page).locator(".cm-line")).to_have_text(text.split("\n"))


@contextmanager
def holding(page, url):
    """Requests to this address wait until the block ends, as on a slow connection."""
    held, is_holding = [], True
    page.route(url, lambda route: held.append(route) if is_holding else route.fallback())
    yield
    wait_until(lambda: page.evaluate("true") and held)  # Playwright runs handlers in its calls
    is_holding = False
    for route in held:
        route.fallback()
