import json
from email import message_from_bytes, policy

import httpx
from playwright.sync_api import expect

from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.accessibility import assert_accessible
from tests.support.projects import REPOSITORY, mjml, write_file, write_mail
from tests.support.studio import editor_text, mail_body
from tests.support.waiting import wait_until

RICH = """<mjml><mj-head><mj-preview>{{ _('Thanks') }}</mj-preview><mj-style>
  .ink { color: rgb(1, 1, 1) }
  @media (prefers-color-scheme: dark) { .ink { color: rgb(9, 9, 9) } }
</mj-style></mj-head><mj-body><mj-section><mj-column>
  <mj-image src="{{ asset('logo.png') }}" alt="Logo" width="40px" />
  <mj-text><p class="ink">{{ _('Hello') }} {{ who }}</p></mj-text>
</mj-column></mj-section></mj-body></mjml>
"""


def write_rich_mail(studio, name):
    logo = (REPOSITORY / "templates/_assets/logo.png").read_bytes()
    write_file(studio.root / "templates/_assets/logo.png", logo)
    text = "{{ _('Hello') }} {{ who }}, in text"
    sample = {"who": "<b>Zoé</b>"}
    return write_mail(
        name, subject="{{ _('Welcome') }}", text=text, body=RICH, sample=sample, root=studio.root
    )


def test_languages_stand_side_by_side_under_their_inbox_lines(studio, page, name):
    write_rich_mail(studio, name)
    page.goto(f"{studio.url}/templates/{name}")

    expect(page.locator("#column-en .envelope p")).to_have_text(
        ["Acme <hello@example.com>", "Welcome", "Thanks"]
    )
    expect(page.locator("#column-fr .envelope p")).to_contain_text(["Bienvenue", "Merci"])
    expect(mail_body(page, "fr")).to_contain_text("Bonjour <b>Zoé</b>")
    expect(page.locator("#finding-counts .badge").first).to_be_visible()
    assert_accessible(page)

    page.keyboard.press("l")
    page.get_by_label("Pseudo: right to left").check()
    expect(page.locator(".column h2")).to_have_text(["English", "French", "Pseudo: right to left"])
    page.locator("#locale-en input").uncheck()
    page.locator("#locale-ar_XB input").uncheck()
    expect(page.locator(".column h2")).to_have_text(["French"])
    assert_accessible(page)
    page.reload()
    expect(page.locator(".column h2")).to_have_text(["French"])


def test_text_source_raw_and_download_show_the_same_mail(studio, page, name):
    write_rich_mail(studio, name)
    page.goto(f"{studio.url}/templates/{name}")
    french = page.locator("#column-fr")

    page.get_by_role("button", name="Text").click()
    expect(french.locator("pre")).to_have_text("Bonjour <b>Zoé</b>, in text")
    page.get_by_role("button", name="Source").click()
    expect(french.locator("code-view")).to_contain_text("Bonjour &lt;b&gt;Zoé")
    assert_accessible(page)
    page.get_by_role("button", name="Raw").click()
    expect(french.locator("pre")).to_contain_text("Subject: Bienvenue")

    with page.expect_download() as download:
        french.get_by_label("Download .eml").click()
    assert download.value.suggested_filename == f"{name}.fr.eml"
    message = message_from_bytes(download.value.path().read_bytes(), policy=policy.default)
    assert message["Subject"] == "Bienvenue"


def test_the_bare_render_is_the_engines_own(studio, name):
    write_mail(name, text="{{ _('Hello') }} {{ n }}", sample={"n": 1}, root=studio.root)
    settings = Settings(templates=studio.root / "templates", locales=studio.root / "locales")
    mail = Renderer(settings).render(name, {"n": 1}, locale="fr")

    def bare(file, sample="default"):
        return httpx.get(f"{studio.url}/preview/{file}?locale=fr&sample={sample}")

    assert bare(f"{name}.html").text == mail.html
    assert bare(f"{name}.txt").text == mail.text
    assert bare("nothing.html").status_code == 404
    wrong = bare(f"{name}.html", "defaut")
    assert (wrong.status_code, "Did you mean 'default'?" in wrong.text) == (422, True)


def test_dark_mode_follows_the_button_and_not_the_system(studio, page, name):
    write_rich_mail(studio, name)
    page.emulate_media(color_scheme="dark")
    page.goto(f"{studio.url}/templates/{name}")
    ink = mail_body(page).locator(".ink")
    expect(ink).to_have_css("color", "rgb(1, 1, 1)")
    assert_accessible(page)

    page.emulate_media(color_scheme="light")
    page.get_by_label("Dark mode").click()
    expect(ink).to_have_css("color", "rgb(9, 9, 9)")


def test_the_whole_view_is_in_the_url(studio, page, name):
    folder = write_rich_mail(studio, name)
    write_file(folder / "samples/long name.json", json.dumps({"who": "Maximilienne"}))
    page.goto(f"{studio.url}/templates/{name}")
    logo = mail_body(page).get_by_alt_text("Logo")
    wait_until(lambda: logo.evaluate("image => image.naturalWidth"))

    for key in "pdi":
        page.keyboard.press(key)
    page.locator("#sample").select_option("long name")

    for _ in range(2):
        expect(mail_body(page)).to_contain_text("Maximilienne")
        expect(logo).to_have_js_property("naturalWidth", 0)
        expect(mail_body(page).locator(".ink")).to_have_css("color", "rgb(9, 9, 9)")
        wait_until(lambda: mail_body(page).evaluate("innerWidth") == 375)
        page.reload()


def test_the_width_is_dragged_or_stepped_with_the_arrows(studio, page, name):
    write_mail(name, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}?width=400")
    wait_until(lambda: mail_body(page, "fr").evaluate("innerWidth") == 400)
    # The findings come later, and the room that they take moves the handle.
    expect(page.locator("#findings")).not_to_be_empty()
    handle = page.get_by_role("slider").last
    box = handle.bounding_box()

    page.mouse.move(box["x"] + 8, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 8 - 40, box["y"] + 30, steps=3)
    page.mouse.up()
    expect(handle).to_have_attribute("aria-valuenow", "320")
    handle.press("ArrowRight")
    wait_until(lambda: mail_body(page, "en").evaluate("innerWidth") == 340)
    assert page.url.endswith("width=340")


def test_scrolling_one_language_scrolls_the_other(studio, page, name):
    write_mail(name, body=mjml("<p>{{ _('Hello') }}</p>" * 100), root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    mail_body(page, "fr").evaluate("scrollTo(0, 700)")
    wait_until(lambda: mail_body(page, "en").evaluate("Math.round(scrollY)") == 700)


def test_a_mail_that_gmail_would_clip_says_so(studio, page, name):
    write_mail(name, body=mjml("{{ 'word ' * 22000 }}"), root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    expect(page.locator("#column-en .gauge")).to_contain_text("Gmail clips it")


def test_findings_are_live_and_lead_to_their_line(studio, page, name):
    folder = write_mail(name, subject="{{ _('Hello') }}", text="{{ _('Hello') }}", root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    expect(page.locator("#finding-counts")).to_have_text("Checks pass")

    misspelt = mjml("{{ _('Hello') }}").replace("<mj-text>", '\n\n<mj-text colr="red">')
    write_file(folder / "body.mjml", misspelt)
    finding = page.locator(".findings li", has_text="colr")
    finding.get_by_role("link", name=f"templates/{name}/body.mjml:4").click()

    expect(editor_text(page)).to_be_focused()
    expect(page.locator("code-editor:not([hidden]) .cm-activeLine")).to_contain_text("colr")
    assert_accessible(page)


def test_missing_translations_come_last_and_lead_to_the_workbench(studio, page, name):
    write_mail(name, subject="{{ _('News') }}", text="Hard-coded", root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    expect(page.locator(".findings li").first).to_have_class("warning")
    expect(page.locator("#finding-counts .badge")).to_have_text(["2 warnings", "To translate"])
    expect(page.locator(".findings li").last).to_contain_text("'News' is missing")
    assert_accessible(page)
    page.get_by_role("link", name="French 1").click()
    expect(page.locator(".string", has_text="News").locator("textarea")).to_be_focused()


def test_an_unknown_mail_suggests_the_nearest(studio, page):
    page.expected_errors.append("status of 404")
    write_mail("password_reset", root=studio.root)
    page.goto(f"{studio.url}/templates/pasword_reset")
    expect(page.get_by_text("Did you mean 'password_reset'?")).to_be_visible()
    assert_accessible(page)


def test_an_image_named_like_a_part_of_the_document_stops_no_repaint(studio, page, name):
    images = "".join(f'<img name="{each}" alt="">' for each in ("defaultView", "documentElement"))
    trap = f'{images}<form><input name="childNodes"><b>%s</b></form>'
    folder = write_mail(name, body=mjml(trap % "Before"), root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    expect(mail_body(page)).to_contain_text("Before")

    for word in ("Between", "After"):
        write_file(folder / "body.mjml", mjml(trap % word))
        expect(mail_body(page)).to_contain_text(word)


def test_previews_are_whole_in_narrow_windows(studio, page, name):
    write_rich_mail(studio, name)
    page.goto(f"{studio.url}/templates/{name}?edit=templates/{name}/body.mjml")

    for width in (390, 683, 1024):
        page.set_viewport_size({"width": width, "height": 768})
        for frame in page.locator("#columns mail-frame").all():
            box = frame.bounding_box()
            assert box["x"] + box["width"] <= width
            assert min(box["width"], box["height"] * 1.5) >= 260
        expect(page.locator("#design")).to_be_in_viewport()


def test_a_double_click_opens_the_editor_and_a_view_that_fails_says_so(studio, page, name):
    write_mail(name, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.locator("#edit").click()
    expect(page.locator("#side")).to_be_visible()
    page.locator("#edit").hover()
    page.mouse.down(click_count=2)  # the second half of a double click, after the page has changed
    page.mouse.up(click_count=2)
    assert "edit=" in page.evaluate("location.search")

    page.expected_errors.append("status of 500")
    page.route("**/*view=text*", lambda route: route.fulfill(status=500))
    page.locator("#parts").get_by_role("button", name="Text").click()
    expect(page.locator("#toasts")).to_contain_text("The studio failed to do this")
    expect(mail_body(page)).to_have_text("Hello")
