import re

import pytest
from playwright.sync_api import expect

from courriel.i18n.source import Source
from tests.support.accessibility import assert_accessible
from tests.support.catalogs import entry, read_catalog, write_catalog
from tests.support.projects import write_file, write_mail
from tests.support.studio import running_studio
from tests.support.waiting import wait_until

BODY = """{% set last = _("Goodbye") %}<mjml>
<mj-head><mj-preview>{{ _("On its way") }}</mj-preview></mj-head>
<mj-body><mj-section><mj-column>
<mj-text>{{ _("Hello <b>%(name)s</b>", name=name) }}</mj-text>
<mj-text>{{ ngettext("%(num)s parcel", "%(num)s parcels", n) }}</mj-text>
<mj-text>{# Translators: no cost #}{{ pgettext("price", "Free") }}</mj-text>
<mj-text>{{ pgettext("seat", "Free") }}{% if n > 99 %}{{ _("A lot") }}{% endif %}</mj-text>
<mj-text>{{ last }}</mj-text>
</mj-column></mj-section></mj-body></mjml>"""


def write_parcel_mail(subject="Your order"):
    subject = f'{{{{ _("{subject}") }}}}'
    write_mail(subject=subject, text='{{ _("Plain") }}', body=BODY, sample={"name": "Jo", "n": 2})


def card(page, source):
    return page.locator(".string").filter(has=page.locator(".source", has_text=source))


def field(page, source):
    return card(page, source).locator("textarea")


def mail(page):
    return page.frame_locator("#frame iframe").locator("body")


@pytest.fixture
def open_mail(page, project):
    def open_mail(locale="fr", *entries):
        write_parcel_mail()
        write_catalog(locale, *entries)
        page.goto(f"{project.url}/translate/hello?locale={locale}")
        expect(page.locator("#subject")).not_to_be_empty()

    return open_mail


def test_german_is_added_translated_sent_and_read_in_the_inbox(page):
    write_parcel_mail()
    with running_studio(".") as studio:
        page.goto(f"{studio.url}/translate")
        page.get_by_role("button", name="Add a language").click()
        page.get_by_role("combobox", name="Language").fill("german")
        page.keyboard.press("Enter")
        card(page, "Your order").get_by_role("link", name="hello").click()
        expect(field(page, "Your order")).to_be_focused()
        for text, following in [
            ("Ihre Bestellung", "On its way"),
            ("Unterwegs", "Hello"),
            ("Hallo <b>%(name)s</b>", "parcels"),
        ]:
            page.keyboard.insert_text(text)
            page.keyboard.press("Control+Enter")
            expect(field(page, following).first).to_be_focused()
        page.keyboard.insert_text("Ein Paket")
        page.keyboard.press("Control+Enter")
        page.keyboard.insert_text("%(num)s Pakete")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".toolbar .progress")).to_contain_text("4/9")

        page.get_by_role("button", name="Send test").click()
        expect(page.locator("#toasts")).not_to_be_empty(timeout=60_000)
        page.goto(f"{studio.url}/inbox")
        page.get_by_role("link", name="Ihre Bestellung").click(timeout=60_000)
        received = page.frame_locator("iframe").locator("body")
        expect(received).to_contain_text("Hallo Jo")
        expect(received).to_contain_text("2 Pakete")
        page.goto("about:blank")  # before its event stream loses the studio


def test_strings_come_in_reading_order(page, open_mail):
    open_mail()
    expect(page.locator(".strings h2, .source:first-child")).to_have_text(
        [
            *("Subject", "Your order", "Preheader", "On its way"),
            *("Body", "Hello <b>%(name)s</b>", "%(num)s parcel", "Free", "Free", "Goodbye"),
            *("Only in the text part", "Plain", "Not shown with this sample", "A lot"),
        ]
    )


def test_a_click_in_the_preview_jumps_to_its_string(page, open_mail):
    open_mail()
    for text, source in [
        (page.locator("#subject"), "Your order"),
        (page.locator("#preheader"), "On its way"),
        (mail(page).locator("b"), "Hello"),
    ]:
        text.click(position={"x": 5, "y": 8})
        expect(field(page, source)).to_be_focused()
    for index, context in enumerate(["price", "seat"]):
        mail(page).get_by_text("Free").nth(index).click(position={"x": 5, "y": 5})
        expect(page.locator(".string.current")).to_contain_text(context)


def test_the_current_string_is_highlighted_in_the_preview(page, open_mail):
    open_mail()
    field(page, "Hello").focus()
    marked = "() => [...CSS.highlights.get('current')].map(String).join()"
    wait_until(lambda: mail(page).evaluate(marked) == "Hello Jo")
    colour = "node => getComputedStyle(node, '::highlight(current)').backgroundColor"
    assert mail(page).locator("b").evaluate(colour) == "rgb(255, 229, 143)"


def test_typing_updates_the_preview_and_the_checks(page, open_mail):
    open_mail()
    hello = card(page, "Hello")
    field(page, "Hello").fill("Salut ")
    expect(mail(page)).to_contain_text("Salut")
    expect(hello).to_contain_text("The placeholder %(name)s is missing.")
    for chip in ("<b>", "%(name)s", "</b>"):
        hello.get_by_role("button", name=chip, exact=True).click()
    page.keyboard.insert_text(" !")
    expect(mail(page).locator("b")).to_have_text("Jo")
    hello.get_by_role("button", name="Fix").click()
    expect(field(page, "Hello")).to_have_value("Salut <b>%(name)s</b>\u00a0!")
    expect(hello.locator(".problem")).to_have_count(0)

    field(page, "Your order").fill("Long " * 20)
    expect(card(page, "Your order")).to_contain_text("Inboxes will cut this subject")
    field(page, "Plain").fill("Brut")
    expect(page.locator("#text-part")).to_be_visible()
    expect(page.locator("#text-part")).to_have_text("Brut")
    assert not read_catalog("fr").entries


def test_each_plural_form_is_labelled_and_can_be_previewed(page, open_mail):
    forms = ["%(num)s paczka", "%(num)s paczki", "%(num)s paczek"]
    open_mail("pl", entry(("%(num)s parcel", "%(num)s parcels"), forms))
    labels = card(page, "parcels").locator("label")
    expect(labels).to_have_text(["1", "2, 3, 4, 22…", "0, 5, 6, 7…"])
    for index, shown in enumerate(["1 paczka", "2 paczki", "5 paczek"]):
        labels.nth(index).click()
        expect(mail(page)).to_contain_text(shown)


def test_an_outside_edit_is_a_conflict_for_a_draft_and_shows_elsewhere(page, open_mail):
    page.expected_errors.append("status of 409")
    open_mail()
    field(page, "Goodbye").fill("Adieu")
    field(page, "Plain").focus()
    write_catalog("fr", entry("Goodbye", "Au revoir"), entry("Plain", "Brut"))
    expect(field(page, "Plain")).to_have_value("Brut")
    field(page, "Goodbye").press("Control+Enter")
    expect(card(page, "Goodbye").get_by_role("alert")).to_contain_text("Au revoir")
    expect(field(page, "Goodbye")).to_have_value("Adieu")
    assert_accessible(page)
    page.get_by_role("button", name="Replace with mine").click()
    expect(card(page, "Goodbye").get_by_role("alert")).to_have_count(0)
    assert read_catalog("fr").find(Source("Goodbye")).translations == ("Adieu",)


def test_a_reworded_string_shows_at_once_with_what_changed(page, open_mail):
    open_mail("fr", entry("Your order", "Votre commande", "#: templates/hello/subject.txt:1"))
    write_file("templates/hello/subject.txt", '{{ _("Your new order") }}')
    reworded = card(page, "Your new order")
    expect(reworded).to_contain_text("Fuzzy")
    expect(reworded.locator("ins")).to_have_text("new")
    expect(field(page, "Your new order")).to_have_value("Votre commande")
    page.get_by_role("link", name="Languages").click()
    expect(page.locator(".languages")).to_contain_text("Fuzzy 1")


def test_a_draft_stays_in_sight_when_its_string_leaves_the_mail(page, open_mail):
    open_mail()
    field(page, "Your order").fill("Votre <commande>")
    strays, subject = page.locator("#strays"), "templates/hello/subject.txt"
    write_file(subject, '{{ _("Your parcel") }}')
    expect(strays.locator("li")).to_have_text("Your orderVotre <commande> Discard")
    assert_accessible(page)

    write_file(subject, '{{ _("Your order") }}')
    expect(field(page, "Your order")).to_have_value("Votre <commande>")
    expect(strays).to_be_hidden()

    write_file(subject, '{{ _("Your parcel") }}')
    strays.get_by_role("button", name="Discard").click()
    expect(strays).to_be_hidden()


def test_the_keyboard_starts_at_the_first_string_left_to_translate(page, open_mail):
    open_mail("fr", entry("Your order", "Votre commande"))
    page.keyboard.press("Alt+ArrowDown")
    expect(field(page, "On its way")).to_be_focused()


def test_an_unknown_language_is_refused_in_its_dialog(page, project):
    page.goto(f"{project.url}/translate")
    page.get_by_role("button", name="Add a language").click()
    page.get_by_role("combobox", name="Language").fill("Elvish")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("There is no language “Elvish”")


def test_the_catalog_is_searched_filtered_and_worked_through_by_keyboard(page, project):
    blanks = [entry(f"Blank {number:02}", "") for number in range(45)]
    others = entry("Tea", "Thé"), entry("Pie", "Tarte", "#, fuzzy"), entry("%(n)s", "n")
    write_catalog("fr", *others, *blanks)
    page.goto(f"{project.url}/translate?locale=fr")
    field(page, "Pie").fill("Tourte")
    search, sources = page.get_by_role("searchbox", name="Search strings"), page.locator(".source")
    search.fill("THE")
    expect(sources).to_have_text(["Tea"])
    search.fill("")
    expect(field(page, "Pie")).to_have_value("Tourte")
    for state, found in [("Fuzzy", "Pie"), ("Broken", "%(n)s")]:
        page.get_by_role("link", name=state).click()
        expect(sources).to_have_text([found])

    page.get_by_role("link", name="Missing").click()
    field(page, "Blank 38").fill("Vide")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("link", name="Missing")).to_have_text(re.compile(r"\b44\b"))
    expect(field(page, "Blank 38")).to_have_value("Vide")
    expect(field(page, "Blank 39")).to_be_focused()
    page.keyboard.insert_text("Vide")
    page.keyboard.press("Control+Enter")
    expect(field(page, "Blank 40")).to_be_focused()
    expect(page.get_by_role("link", name="Missing")).to_have_text(re.compile(r"\b43\b"))
    expect(sources).to_have_count(5)


def test_a_save_on_disk_does_not_undo_a_filter_that_is_on_its_way(page, project):
    write_catalog("fr", entry("Tea", "Thé"), entry("Pie", ""))
    page.goto(f"{project.url}/translate?locale=fr")
    held = []
    page.route(re.compile("state=missing"), lambda route: held.append(route), times=1)
    page.get_by_role("link", name="Missing").click()
    page.evaluate("htmx.trigger(document.body, 'studio:files')")
    wait_until(lambda: page.title() and held)
    with page.expect_response(lambda answer: "workbench-keep" in answer.request.headers):
        held[0].continue_()
    write_catalog("fr", entry("Tea", "Thé"), entry("Pie", ""), entry("Jam", ""))
    expect(page.locator(".source")).to_have_text(["Pie", "Jam"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_page_is_accessible(page, project, open_mail, scheme):
    page.emulate_media(color_scheme=scheme)
    open_mail(
        "fr", entry("Goodbye", "<i>Adieu !"), entry("Plain", "Brut", '#, fuzzy\n#| msgid "a"')
    )
    field(page, "Hello").focus()
    assert_accessible(page)
    for url in ("/translate", "/translate?locale=fr"):
        page.goto(project.url + url)
        assert_accessible(page)
