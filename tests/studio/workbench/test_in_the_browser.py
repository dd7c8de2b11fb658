import re
from contextlib import contextmanager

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
<mj-button href="https://example.com">{{ last }}</mj-button>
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


def saved(source, locale="fr"):
    found = read_catalog(locale).find(Source(source))
    return found and found.translations


@contextmanager
def held(page, url="/_save"):
    """No such request is answered until the block ends, which is as slow as one can be."""
    routes, is_held = [], True
    page.route(re.compile(url), lambda route: routes.append(route) if is_held else route.fallback())
    yield routes
    wait_until(lambda: page.title() and routes)
    is_held = False
    for route in routes:
        route.continue_()


def expect_settled(page):
    expect(page.locator(".string[aria-busy]")).to_have_count(0)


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
        page.get_by_role("combobox", name="Language").fill("Elvish")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("There is no language “Elvish”")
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


def test_strings_come_in_reading_order_and_keys_skip_the_finished_ones(page, open_mail):
    hello = entry("Hello <b>%(name)s</b>", "Salut <b>%(name)s</b>")
    open_mail("fr", entry("Your order", "Votre commande"), hello)
    expect(page.locator(".strings > h2, .source:first-child")).to_have_text(
        [
            *("Subject", "Your order", "Preheader", "On its way"),
            *("Body", "Hello <b>%(name)s</b>", "%(num)s parcel", "Free", "Free", "Goodbye"),
            *("Only in the text part", "Plain", "Not shown with this sample", "A lot"),
        ]
    )
    expect(card(page, "Free").first.locator("dd").nth(1)).to_have_text("no cost")
    page.keyboard.press("Alt+ArrowDown")
    expect(field(page, "On its way")).to_be_focused()
    page.keyboard.insert_text("En route")
    page.keyboard.press("Control+Enter")
    expect(field(page, "parcels").first).to_be_focused()
    expect_settled(page)
    page.goto(f"{page.url}#todo")
    page.reload()
    expect(field(page, "parcels").first).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Leave the field")


def test_a_click_in_the_preview_jumps_to_its_string_and_the_current_one_is_highlighted(
    page, open_mail
):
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


def test_each_plural_form_is_labelled_previewed_and_edited_where_it_is_clicked(page, open_mail):
    forms = ["%(num)s paczka", "%(num)s paczki", "%(num)s paczek"]
    open_mail("pl", entry(("%(num)s parcel", "%(num)s parcels"), forms))
    labels = card(page, "parcels").locator("label")
    expect(labels).to_have_text(["1", "2, 3, 4, 22…", "0, 5, 6, 7…"])
    for index, shown in enumerate(["1 paczka", "2 paczki", "5 paczek"]):
        labels.nth(index).click()
        expect(mail(page)).to_contain_text(shown)

    field(page, "Hello").focus()
    second = field(page, "parcels").nth(1)
    second.click(position={"x": 10, "y": 12}, delay=30)
    page.keyboard.type("Te ")
    expect(second).to_have_value("Te %(num)s paczki")


def test_typing_goes_on_in_the_next_string_while_saves_are_slow(page, open_mail):
    open_mail()
    field(page, "Your order").focus()
    with held(page):
        for text in ("Commande", "En route"):
            page.keyboard.type(text)
            page.keyboard.press("Control+Enter")
        page.keyboard.type("Salut")
        page.keyboard.press("Alt+ArrowUp")
        page.keyboard.type(" vers")
    expect_settled(page)
    page.keyboard.type(" vous")
    expect(field(page, "On its way")).to_have_value("En route vers vous")
    expect(field(page, "Hello")).to_have_value("Salut")
    assert (saved("Your order"), saved("On its way")) == (("Commande",), ("En route",))
    page.keyboard.press("Control+Enter")
    wait_until(lambda: page.title() and saved("On its way") == ("En route vers vous",))


def test_a_save_that_fails_says_so_and_keeps_the_text(page, open_mail):
    page.expected_errors.append("ERR_FAILED")
    open_mail()
    page.route("**/_save", lambda route: route.abort(), times=1)
    field(page, "Your order").fill("Commande")
    page.keyboard.press("Control+Enter")
    expect(card(page, "Your order").get_by_role("alert")).to_contain_text("Not saved")
    page.get_by_role("button", name="Not saved").click()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert saved("Your order") == ("Commande",)


def test_only_a_deliberate_choice_overwrites_a_colleague(page, project):
    page.expected_errors.append("status of 409")
    write_catalog("fr", entry("Tea", ""), entry("Goodbye", ""))
    page.goto(f"{project.url}/translate?locale=fr")
    field(page, "Goodbye").fill("Adieu")
    field(page, "Tea").focus()
    write_catalog("fr", entry("Tea", "Thé"), entry("Goodbye", "Au revoir"))
    expect(field(page, "Tea")).to_have_value("Thé")
    with held(page):
        field(page, "Goodbye").press("Control+Enter")
        page.keyboard.press("Control+Enter")
    expect_settled(page)
    search, listed = page.get_by_role("searchbox"), page.locator("#strings > .string .source")
    for words, found in [("tea", ["Tea"]), ("", ["Tea", "Goodbye"])]:
        search.fill(words)
        expect(listed).to_have_text(found)
        expect(card(page, "Goodbye").get_by_role("alert")).to_contain_text("Au revoir")
    field(page, "Goodbye").press("Control+Enter")
    expect_settled(page)
    expect(field(page, "Goodbye")).to_have_value("Adieu")
    assert saved("Goodbye") == ("Au revoir",)
    assert_accessible(page)
    page.get_by_role("button", name="Replace with mine").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert saved("Goodbye") == ("Adieu",)

    field(page, "Tea").fill("Tisane")
    write_catalog("fr", entry("Tea", "Un thé"))
    field(page, "Tea").press("Control+Enter")
    page.get_by_role("button", name="Keep theirs").click()
    expect(field(page, "Tea")).to_have_value("Un thé")


def test_a_reworded_string_shows_at_once_with_what_changed(page, open_mail):
    open_mail("fr", entry("Your order", "Votre commande", "#: templates/hello/subject.txt:1"))
    write_file("templates/hello/subject.txt", '{{ _("Your new order") }}')
    reworded = card(page, "Your new order")
    expect(reworded).to_contain_text("Fuzzy")
    expect(reworded.locator("ins")).to_have_text("new")
    expect(field(page, "Your new order")).to_have_value("Votre commande")
    page.get_by_role("link", name="Languages").click()
    expect(page.locator(".languages")).to_contain_text("Fuzzy 1")


def test_a_string_that_is_reworded_under_the_cursor_keeps_all_that_is_typed(page, open_mail):
    open_mail()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    field(page, "Your order").focus()
    strays, subject = page.locator("#strays"), "templates/hello/subject.txt"
    write_file(subject, '{{ _("Your parcel") }}')
    expect(strays).to_contain_text("Your parcel")
    page.keyboard.type("tout <de")
    assert_accessible(page)

    write_file(subject, '{{ _("Your order") }}')
    expect(strays).to_be_hidden()
    page.keyboard.type(" suite")
    write_file(subject, '{{ _("Your parcel") }}')
    strays.get_by_role("button", name="Move my text there").click()
    page.keyboard.type(">")
    expect(field(page, "Your parcel")).to_have_value("tout <de suite>")
    expect(strays).to_be_hidden()
    assert not [url for url in requests if url.endswith("/tests")]


def test_placeholders_read_left_to_right_in_arabic_and_are_saved_bare(page, open_mail):
    open_mail("ar")
    hello = field(page, "Hello")
    assert [hello.get_attribute(name) for name in ("lang", "dir")] == ["ar", "rtl"]
    hello.fill("أهلا <b>%(name)s</b")
    page.keyboard.type(">%(name)s")
    page.keyboard.press("Backspace")
    page.keyboard.type(" 100%")
    shown = "أهلا \u2066<b>\u2069\u2066%\u2060(name)s\u2069\u2066</b>\u2069 100%"
    expect(hello).to_have_value(shown)
    page.keyboard.press("Control+Enter")
    expect_settled(page)
    assert saved("Hello <b>%(name)s</b>", "ar") == ("أهلا <b>%(name)s</b> 100%%",)
    expect(hello).to_have_value(shown)


def test_a_button_that_wraps_where_its_source_does_not_is_pointed_out(page, open_mail):
    open_mail("fr", entry("Goodbye", "Au revoir, et merci encore pour votre belle commande"))
    expect(card(page, "Goodbye")).to_contain_text("On a phone this makes its button wrap")
    field(page, "Goodbye").fill("Au revoir")
    expect(card(page, "Goodbye").locator(".problem")).to_have_count(0)


def test_one_key_takes_a_match_and_another_language_stands_beside_the_source(page, open_mail):
    write_catalog("de", entry("Your order", "Ihre Bestellung"))
    open_mail("fr", entry("Your new order", "Votre nouvelle commande", "#: shop.py:1"))
    order = card(page, "Your order")
    page.get_by_role("button", name="More").click()
    page.get_by_label("Beside the source").select_option("German")
    expect(order.locator("[lang=de]")).to_have_text("Ihre Bestellung")
    field(page, "Your order").focus()
    expect(order.locator(".match del")).to_have_text("new")
    page.keyboard.press("Control+1")
    expect(page.locator("#subject")).to_have_text("Votre nouvelle commande")


def test_a_term_is_added_highlighted_checked_and_removed(page, project):
    write_parcel_mail()
    write_catalog("fr", entry("Your order", "Votre achat"))
    page.goto(f"{project.url}/translate/_glossary")
    page.get_by_role("button", name="Add a term").click()
    expect(page.get_by_role("textbox", name="Term")).to_be_focused()
    page.keyboard.type("order")
    page.get_by_role("textbox", name="French").press_sequentially("commande\n")
    expect(page.get_by_role("row").last).to_contain_text("commande")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert_accessible(page)
    page.goto(f"{project.url}/translate/hello?locale=fr")
    expect(card(page, "Your order").locator("mark")).to_have_text("order")
    expect(card(page, "Your order").locator(".problem")).to_contain_text("order → commande")
    field(page, "Your order").fill("Vos Commandes")
    expect(card(page, "Your order").locator(".problem")).to_have_count(0)
    page.get_by_role("button", name="Discard").click()
    page.go_back()
    page.get_by_role("button", name="order").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("heading", name="No term yet")).to_be_visible()


def test_the_catalog_is_searched_filtered_and_worked_through_by_keyboard(page, project):
    blanks = [entry(f"Blank {number:02}", "") for number in range(45)]
    others = entry("Tea", "Thé"), entry("Pie", "Tarte", "#, fuzzy"), entry("%(n)s", "n")
    write_catalog("fr", *others, *blanks)
    page.goto(f"{project.url}/translate?locale=fr")
    field(page, "Pie").fill("Tourte")
    search, sources = page.get_by_role("searchbox"), page.locator("#strings > .string .source")
    search.fill("THE")
    expect(sources).to_have_text(["Tea"])
    search.fill("")
    expect(sources).to_have_count(40)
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
    with held(page, "start="):
        page.keyboard.insert_text("Vide")
        page.keyboard.press("Control+Enter")
        page.keyboard.type("Qua")
    expect(page.get_by_role("link", name="Missing")).to_have_text(re.compile(r"\b43\b"))
    expect(sources).to_have_count(5)
    page.keyboard.type("rante")
    expect(field(page, "Blank 40")).to_have_value("Quarante")
    page.keyboard.press("Alt+ArrowUp")
    expect(sources.first).to_have_text("Blank 00")
    expect(field(page, "Blank 37")).to_be_focused()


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


def test_each_page_is_accessible_in_both_schemes(page, project, open_mail):
    def check_both_schemes():
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            assert_accessible(page)

    open_mail(
        "fr", entry("Goodbye", "<i>Adieu !"), entry("Plain", "Brut", '#, fuzzy\n#| msgid "a"')
    )
    field(page, "Hello").focus()
    check_both_schemes()
    for url in ("/translate", "/translate?locale=fr"):
        page.goto(project.url + url)
        check_both_schemes()
