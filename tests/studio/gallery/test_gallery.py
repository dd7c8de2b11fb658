import pytest
from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import editor_text, mail_body


@pytest.fixture(scope="module", autouse=True)
def _mails(studio):
    hello = "{{ _('Hello') }}"
    write_mail("billing/receipt", subject="{{ _('Reçu') }}", text=hello, root=studio.root)
    write_mail("broken", body=mjml("{{ usre }}"), root=studio.root)
    for number in range(40):
        write_mail(f"news_{number:02}", subject=hello, text=hello, root=studio.root)
    for number in range(10):  # with these, a search answers before every subject is rendered
        write_mail(f"welcome_{number}", subject="{{ _('Welcome') }}", root=studio.root)


def card(page, name):
    return page.locator(".cards li", has=page.get_by_role("link", name=name, exact=True))


def test_a_card_has_a_live_thumbnail_findings_and_coverage(studio, page):
    page.set_viewport_size({"width": 1000, "height": 450})  # cards load as they come into view
    page.goto(studio.url)
    receipt, news = card(page, "billing/receipt"), card(page, "news_00")

    expect(receipt.locator(".coverage")).to_contain_text("50%")
    expect(card(page, "broken").locator(".subject")).to_contain_text("'usre' is not in the context")
    expect(card(page, "broken").locator(".status")).to_contain_text("1 error")
    expect(news.locator(".status")).to_contain_text("Checks pass")
    assert_accessible(page)

    write_file(studio.root / "templates/news_00/body.mjml", mjml("Repainted"))
    expect(news.frame_locator("iframe").locator("body")).to_have_text("Repainted")
    expect(news.locator(".status")).to_contain_text("warning")


def test_search_reads_names_and_subjects_and_pages_follow_it(studio, page):
    page.set_viewport_size({"width": 700, "height": 450})
    page.goto(studio.url)
    page.keyboard.press("/")
    page.keyboard.type("bienvenue")
    expect(page.locator(".cards h2")).to_have_count(10)

    page.get_by_role("searchbox").fill("RECU")
    expect(page.locator(".cards h2")).to_have_text(["billing/receipt"])
    expect(page.locator("#total")).to_have_text("1")

    page.get_by_role("searchbox").fill("<nothing>")
    expect(page.get_by_text("No name or subject has “<nothing>”.")).to_be_visible()
    page.keyboard.press("Control+k")
    page.keyboard.type("nothing")
    expect(page.locator("#destinations")).to_have_text("No mail matches")
    page.keyboard.press("Escape")

    page.get_by_role("searchbox").fill("news")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".cards h2")).to_have_text([f"news_{n}" for n in range(30, 40)])


def test_a_mail_is_created_duplicated_deleted_and_brought_back(studio, page):
    page.goto(f"{studio.url}/?q=zzz")
    page.keyboard.press("n")
    page.keyboard.type("../out\n")
    expect(page.get_by_role("dialog")).to_contain_text("is not a mail's name")
    assert_accessible(page)

    page.get_by_role("dialog").get_by_label("Name").fill("team/welcome")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("team/welcome")
    expect(editor_text(page)).to_be_visible()
    write_file(studio.root / "templates/team/welcome/body.mjml", mjml("The original"))

    page.get_by_role("button", name="More actions").click()
    page.get_by_role("button", name="Duplicate", exact=True).click()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("team/welcome_copy")
    expect(mail_body(page)).to_have_text("The original")

    expect(editor_text(page)).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press(".")
    page.get_by_role("button", name="Delete the mail").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Its calls to team/welcome_copy will fail")
    assert_accessible(page)
    page.get_by_role("button", name="Delete", exact=True).press("Enter")
    expect(page.locator(".toast")).to_contain_text("Deleted team/welcome_copy")
    page.go_back()
    expect(page.locator("h1")).to_have_text("team/welcome")  # and not the mail that is gone
    page.go_forward()
    expect(page.locator(".toast")).to_contain_text("Deleted team/welcome_copy")
    page.keyboard.press("z")
    expect(mail_body(page)).to_have_text("The original")


def test_the_keyboard_reaches_any_mail(studio, page):
    page.goto(f"{studio.url}/inbox")
    page.keyboard.press("Control+k")
    page.keyboard.type("news 17\n")
    page.wait_for_url("**/templates/news_17")

    page.keyboard.press("2")
    expect(page.locator("#column-fr pre")).to_have_text("Bonjour")
    page.keyboard.press("j")
    page.wait_for_url("**/templates/news_18?view=text")

    page.keyboard.press("Control+k")
    page.keyboard.type("news_2")
    expect(page.locator("#destinations a").first).to_have_text("news_20")
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/templates/news_21")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Dark mode")
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.keyboard.type("gi")
    page.wait_for_url("**/inbox")
