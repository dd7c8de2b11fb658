import re
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from courriel.editing.notation import SlipError
from courriel_studio.design.fields import tidy
from tests.support.accessibility import assert_accessible
from tests.support.projects import REPOSITORY, write_file, write_mail
from tests.support.studio import editor_text, holding, mail_body
from tests.support.waiting import wait_until

LAYOUT = """<mjml><mj-head><mj-attributes>
<mj-button background-color="#111111" padding="8px 0" />
</mj-attributes></mj-head><mj-body><mj-section><mj-column>
{% block content %}{% endblock %}
<mj-text>Footer</mj-text>
</mj-column></mj-section></mj-body></mjml>
"""
BODY = """{% extends "_layouts/design.mjml" %}
{% block content %}
\t<mj-text color='{{ ink | lower }}'>{{ _('Welcome') }} {{ ink }} {{ _('Thanks') }}</mj-text>
\t<mj-button href='{{ url }}'>{{ _('Hello') }}</mj-button>
\t<mj-image src='data:,' width='40px' />
{% endblock %}
"""
TEXT = "{{ _('Welcome') }} {{ _('Thanks') }}\n\n{{ _('Hello') }}: {{ url }}\n"

# Playwright aims at an element, and these tests aim at one word of it.
WHERE = """([locale, words]) => {
  const frame = document.querySelector(`#column-${locale} iframe`), page = frame.contentDocument;
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), range = page.createRange();
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  if (!walker.currentNode.data?.includes(words) || !page.querySelector("[data-spot]")) return null;
  range.setStart(walker.currentNode, walker.currentNode.data.indexOf(words) + 1);
  range.collapse(true);
  const box = range.getBoundingClientRect();
  const outer = frame.getBoundingClientRect(), scale = outer.width / frame.offsetWidth;
  return [outer.left + (box.left + 1) * scale, outer.top + (box.top + 5) * scale];
}"""


def click_on(page, words, locale="en", times=1):
    x, y = page.wait_for_function(WHERE, arg=[locale, words]).json_value()
    page.mouse.click(x, y, click_count=times)


def as_saved_on_windows(text):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode()


@pytest.fixture
def folder(studio, page, name):
    """A mail as Notepad saves it, open for editing."""
    write_file(studio.root / "templates/_layouts/design.mjml", LAYOUT)
    sample = {"ink": "RED", "url": "https://example.com/", "order": {"number": 12}}
    body = as_saved_on_windows(BODY)
    folder = write_mail(name, text=TEXT, body=body, sample=sample, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}?edit=templates/{name}/body.mjml")
    expect(page.locator("#design")).to_contain_text("In this mail")
    return folder


def save_until(page, path, data):
    page.keyboard.press("Control+s")
    wait_until(lambda: path.read_bytes() == data)


def test_the_panel_edits_the_source_as_by_hand_and_undo_restores_its_bytes(page, folder):
    click_on(page, "Footer")
    expect(page).to_have_url(re.compile(r"edit=templates%2F_layouts%2Fdesign.mjml&line=5"))

    click_on(page, "Welcome")
    expect(page.locator("#row-color")).to_contain_text("Jinja computes this.")
    page.get_by_role("button", name="Go to the code").click()
    expect(editor_text(page)).to_be_focused()
    page.keyboard.press("Control+End")
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect(page.locator("#selection-name")).to_have_text("Button")
    outlined = """() => [...document.querySelectorAll("#columns iframe")].map((frame) =>
      [...frame.contentDocument.querySelectorAll("[data-block]")]
        .filter((each) => getComputedStyle(each).outlineStyle === "solid")
        .map((each) => each.textContent)).join() === "Hello,Bonjour\""""
    page.wait_for_function(outlined)
    expect(page.locator(".origin").first).to_contain_text("From design.mjml, which 1 mail uses.")
    assert_accessible(page)

    for colour in ("#220000", "#cc3300"):
        picker = page.locator("#row-background-color [type=color]")
        picker.evaluate(
            "(e, value) => Object.assign(e, { value })"
            ".dispatchEvent(new Event('input', { bubbles: true }))",
            colour,
        )
        expect(mail_body(page, "fr").locator(f"[bgcolor='{colour}']")).to_be_visible()
    page.locator("#row-padding [data-side=left]").press("ArrowUp")
    page.get_by_label("Link", exact=True).fill("example.org/a?b=1&c=2")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Link", exact=True)).to_have_value("https://example.org/a?b=1&c=2")
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Link", exact=True)).to_have_value("{url}")
    page.keyboard.press("Control+Shift+z")
    expect(page.get_by_label("Link", exact=True)).to_have_value("https://example.org/a?b=1&c=2")
    page.get_by_role("button", name="Move up").click()
    expect(page.get_by_role("button", name="Move up")).to_be_disabled()

    lines = BODY.splitlines(keepends=True)
    button = lines[3].replace(
        "'{{ url }}'",
        "'https://example.org/a?b=1&c=2' background-color='#cc3300' padding='8px 0 8px 1px'",
    )
    edited = "".join([*lines[:2], button, lines[2], *lines[4:]])
    save_until(page, folder / "body.mjml", as_saved_on_windows(edited))
    wait_until(lambda: (folder / "body.txt").read_text().startswith("{{ _('Hello') }}: https://"))

    for _ in range(4):  # the two colours were one drag
        page.locator("#undo").click()
    save_until(page, folder / "body.mjml", as_saved_on_windows(BODY))
    wait_until(lambda: (folder / "body.txt").read_text() == TEXT)


def test_rewording_edits_the_templates_or_the_catalog_and_downloads_as_shown(studio, page, folder):
    field = page.locator("#rewording textarea")
    click_on(page, "RED", times=2)
    expect(page.locator("#rewording")).to_contain_text("Jinja computes this")

    click_on(page, "Merci", "fr", times=2)
    expect(field).to_have_value("Merci")
    field.fill("Mille mercis")
    field.press("Enter")
    expect(mail_body(page, "fr")).to_contain_text("Mille mercis")

    click_on(page, "Thanks", times=2)
    expect(field).to_have_value("Thanks")
    assert_accessible(page)
    field.fill("Thanks <name>")
    click_on(page, "Welcome")
    expect(page.locator("#toasts")).to_contain_text("would be read as HTML")
    expect(field).to_be_focused()
    expect(field).to_have_value("Thanks <name>")
    field.fill("Thanks for ")
    page.locator("#rewording").get_by_label("Insert a variable").click()
    page.locator("#rewording").get_by_text("order.number").click()
    page.keyboard.press("Enter")
    expect(mail_body(page)).to_contain_text("Thanks for 12")

    with page.expect_download() as download:
        page.locator("#column-en").get_by_label("Download .eml").click()
    message = message_from_bytes(Path(download.value.path()).read_bytes(), policy=policy.default)
    assert "Thanks for 12" in message.get_body(["plain"]).get_content()
    assert "data-spot" not in message.get_body(["html"]).get_content()

    call = "_('Thanks for %(number)s', number=order.number)"
    save_until(page, folder / "body.txt", TEXT.replace("_('Thanks')", call).encode())
    catalog = studio.root / "locales/fr/LC_MESSAGES/messages.po"
    fuzzy = '#| msgid "Thanks"\nmsgid "Thanks for %(number)s"\nmsgstr "Mille mercis"'
    wait_until(lambda: fuzzy in catalog.read_text())


def test_keys_act_on_a_selection_that_follows_its_element_until_the_editor_closes(page, folder):
    images = mail_body(page).locator("img")
    expect(editor_text(page)).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("o")
    expect(page.locator("#selection-name")).to_be_focused()
    page.locator("#design").get_by_role("button", name="Image").press("Enter")
    expect(page.locator("#selection-name")).to_be_focused()
    page.locator("#row-src [type=file]").set_input_files(REPOSITORY / "templates/_assets/logo.png")
    expect(images).to_have_attribute("src", re.compile("^data:image/png"))

    page.locator("#selection-name").press("c")
    expect(images).to_have_count(2)
    expect(page).to_have_url(re.compile("line=6"))
    page.keyboard.press("Delete")
    expect(images).to_have_count(1)

    mail_body(page).get_by_text("Hello").click()
    expect(page.locator("#selection-name")).to_have_text("Button")
    spot = page.locator("#selection").get_attribute("data-spots")
    page.keyboard.press("Control+s")
    wait_until(lambda: b"logo.png" in (folder / "body.mjml").read_bytes())
    write_file(folder / "body.mjml", BODY.replace("\t<mj-text", "\t<mj-spacer /><mj-text"))
    expect(page.locator("#selection")).not_to_have_attribute("data-spots", spot)
    expect(page.locator("#selection-name")).to_have_text("Button")

    click_on(page, "Welcome")
    expect(page.locator("#selection-name")).to_have_text("Text")
    write_file(folder / "body.txt", "Other words\n")
    page.get_by_role("button", name="Delete the element").click()
    expect(page.locator("#toasts")).to_contain_text("The text version words this in its own way")

    page.locator("#edit").click()
    expect(page.locator("[data-key=delete]")).to_have_count(0)
    expect(mail_body(page).locator("[data-spot]")).to_have_count(0)


def test_edits_on_a_slow_connection_all_reach_the_element_that_was_meant(studio, page, folder):
    click_on(page, "Hello")
    words = page.locator("#design textarea")
    expect(page.locator("#selection-name")).to_have_text("Button")
    with holding(page, "**/design/edit"):
        words.fill("Come")
        words.press("Enter")
        page.keyboard.type(" in\n")
    expect(mail_body(page)).to_contain_text("Come in")

    with holding(page, "**/design/edit"):
        page.get_by_role("button", name="Move up").click()
        expect(page.locator("#design [inert] #row-href")).to_be_visible()
        # Someone else's save redraws the panel, which must leave its fields locked.
        write_file(studio.root / "templates/_layouts/design.mjml", LAYOUT.replace("#111", "#222"))
        expect(page.locator("#row-background-color [type=color]")).to_have_value("#222111")
        expect(page.locator("#design [inert] #row-href")).to_be_visible()
    expect(page.get_by_role("button", name="Move up")).to_be_disabled()

    page.keyboard.press("Control+s")
    expect(page.locator("#show-unsaved")).to_be_hidden()
    words.fill("Not applied yet")
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("color", " F80 ", "#F80"),
        ("color", "teal", "teal"),
        ("height", "Auto", "auto"),
        ("font-size", "16", "16px"),
        ("line-height", "1,5", "1.5"),
        ("width", "50 %", "50%"),
        ("border-radius", "4 4px 0 0", "4px 4px 0px 0px"),
        ("href", "help@example.com", "mailto:help@example.com"),
        ("href", "{url}", "{url}"),
    ],
)
def test_a_typed_value_is_read_as_it_was_meant(name, typed, meant):
    assert tidy(name, typed) == meant


@pytest.mark.parametrize(
    ("name", "typed"),
    [("color", "#12"), ("color", "purpel"), ("color", "red;x:y"), ("width", "big")],
)
def test_a_value_that_would_break_the_mail_is_refused(name, typed):
    with pytest.raises(SlipError):
        tidy(name, typed)
