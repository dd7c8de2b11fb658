import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment
from PIL import Image
from playwright.sync_api import expect

from courriel.checks.checker import Checker
from courriel.editing.brand import BRAND_FILE, Brand
from courriel.editing.colors import ROLES
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.renderer import Renderer
from courriel.scaffold.leftovers import require_none_shown
from courriel.scaffold.starter import STARTER_SENDER
from courriel.settings import Settings
from courriel_studio.brand.contrast import contrasts, from_brand_color
from tests.support.accessibility import assert_accessible
from tests.support.projects import REPOSITORY, write_file, write_mail
from tests.support.starters import apply_step, contents, copy_starter, studio_client
from tests.support.studio import NO_DATABASE, holding, running_studio
from tests.support.waiting import wait_until

STARTER = Brand.of(
    Project(Settings.isolated(templates=REPOSITORY / "templates")), Files(), with_mails=True
)
Image.new("RGB", (400, 100), "teal").save(_wide_logo := io.BytesIO(), "GIF")
WIDE_LOGO = _wide_logo.getvalue()
colors = st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}")
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def set_all(client, **values):
    for key, value in values.items():
        assert "problem" not in apply_step(client.post("/brand", data={"key": key, "value": value}))


@pytest.mark.parametrize("released", [False, True])
def test_a_rebrand_leaves_no_trace_of_the_starter_and_no_finding(released):
    copy_starter(released=released)
    write_file("templates/_assets/brume.gif", WIDE_LOGO)
    before, client = contents(), studio_client()
    assert "cannot set them" not in client.get("/brand").text

    set_all(
        client, name="Brume & Co", address="12 rue des Lilas,\nLyon", help_url="brume.example/a"
    )
    set_all(client, logo="brume.gif", shows_name="false", font="Georgia", logo_height="40")
    set_all(client, button="F2B705", panel="ivory")

    renderer = Renderer(Settings())
    require_none_shown(renderer)
    for name in renderer.project.mails():
        assert Checker(renderer).mail(name) == []
        mail = renderer.render(name, renderer.project.sample(name, "default", Files()))
        assert "Brume & Co · 12 rue des Lilas, Lyon" in mail.text
        assert 'alt="Brume &amp; Co" width="160" height="40"' in mail.html
        assert "https://brume.example/a" in mail.html
        assert [old for old in ("#4f46e5", "#b4b9ff", "Acme", "Inter") if old in mail.html] == []
    # The panel had the page's colour, which stays.
    changed = {path for path, data in contents().items() if data != before[path]}
    assert {path for path in changed if "/_" not in path} == {"templates/login_code/body.mjml"}
    assert (
        'css-class="page" background-color="#f3f3f8"'
        in Path("templates/_layouts/base.mjml").read_text()
    )


@quick
@given(st.sampled_from(sorted(ROLES)), colors)
def test_a_colour_changes_alone_and_changing_it_back_restores_the_text(role, color):
    changed = STARTER.with_color(role, color)
    assert changed.colors() == STARTER.colors() | {role: color}
    assert changed.with_color(role, STARTER.colors()[role]) == STARTER


@quick
@given(st.text(st.sampled_from("\"'\\{}%#é ),a"), min_size=1))
def test_any_name_stays_text(name):
    changed = STARTER.with_text("name", name)
    assert changed.text("name") == name
    assert Environment().from_string(changed.texts[BRAND_FILE]).module.company["name"] == name


@quick
@given(colors)
def test_any_brand_colour_gives_texts_that_can_be_read(color):
    chosen = STARTER.colors() | from_brand_color(color, STARTER.colors())
    assert [role for role, each in contrasts(chosen).items() if not each.is_enough] == []


def test_what_the_templates_lack_is_left_unset():
    bare = Brand({"_layouts/a.mjml": "<mjml><mj-body /></mjml>"}, "_layouts/a.mjml")
    changed = bare.with_text("name", "A").with_font("B").with_logo("c.png", 1)
    assert changed.with_name_shown(True) == bare


def test_no_remedy_is_offered_for_text_on_opposite_backgrounds():
    found = contrasts({"note": "#888888", "card": "#ffffff", "page": "#555555"})["note"]
    assert (found.is_enough, found.remedy) == (False, None)


def test_a_mails_own_colour_is_kept_and_the_name_beside_the_logo_comes_back():
    own = '<mj-text><a class="link" style="color: #c00000">x</a></mj-text>'
    brand = Brand({**STARTER.texts, "own/body.mjml": own}, STARTER.layout)
    assert brand.with_color("link", "#006600").texts["own/body.mjml"] == own
    assert STARTER.with_name_shown(False).with_name_shown(True) == STARTER


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("link", "blurple"),
        ("name", " "),
        ("help_url", "javascript:alert(1)"),
        ("logo", "../x.png"),
        ("logo_height", "900"),
    ],
)
def test_a_wrong_value_is_explained_and_changes_nothing(key, value):
    copy_starter()
    answer = studio_client().post("/brand", data={"key": key, "value": value}).json()
    assert (bool(answer["problem"]), answer["edits"]) == (True, [])


def test_an_e_mail_address_becomes_a_link():
    copy_starter()
    set_all(studio_client(), help_url="help@brume.example")
    assert b'default("mailto:help@brume.example")' in contents()[f"templates/{BRAND_FILE}"]


def test_the_page_says_what_it_cannot_set():
    write_mail()
    assert "These mails share no layout" in studio_client().get("/brand").text

    layout = """<mjml><mj-head><mj-attributes>
      <mj-button background-color='Teal' color="{{ ink }}" />
    </mj-attributes></mj-head><mj-body /></mjml>"""
    path = write_file("templates/_layouts/main.mjml", layout)
    client = studio_client()
    assert "cannot set them: Logo, Name, Colours in dark mode, Font" in client.get("/brand").text
    set_all(client, button="#123456")
    assert path.read_text() == layout.replace("Teal", "#123456")

    copy_starter()
    page = studio_client(globals={"brand": "B"}, sender=STARTER_SENDER).get("/brand").text
    assert "comes from <code>brand</code>" in page
    assert re.search('id="sender" value="Acme.*?Placeholder.*?ask a developer', page, re.DOTALL)


def test_the_mails_follow_the_page_live_and_nothing_is_written_until_it_is_saved(page, tmp_path):
    copy_starter()
    before = contents()
    with running_studio(tmp_path, database_url=NO_DATABASE) as studio:
        page.goto(f"{studio.url}/brand?mail=invitation")
        dark = page.frame_locator("#frame-dark iframe")
        page.get_by_label("Name", exact=True).fill("Brume")
        expect(dark.locator("body")).to_contain_text("work together on Brume")

        logo = {"name": "Mon logo.gif", "mimeType": "image/gif", "buffer": WIDE_LOGO}
        slow = []
        page.route("**/assets?*", lambda route: slow.append(route), times=1)
        page.locator("input[type=file]").set_input_files(logo)
        expect(page.locator(".toast")).to_have_text("Adding the image…")
        slow[0].continue_()
        expect(dark.locator("img")).to_have_attribute("width", "128")

        page.get_by_text("Colours in dark mode").click()
        links = page.get_by_label("Links, in dark mode", exact=True)
        links.fill("#303060")
        expect(page.locator("#unreadable")).to_contain_text("Hard to read in dark mode")
        assert_accessible(page)
        page.get_by_role("button", name="Fix").click()
        expect(page.locator("#unreadable p")).to_have_count(0)
        page.locator("#undo").click()
        expect(links).to_have_value("#303060")
        assert contents() == before | {"templates/_assets/mon-logo.gif": WIDE_LOGO}

        page.keyboard.press("Control+s")
        expect(page.locator("#show-unsaved")).to_be_hidden()
        assert b'default("Brume")' in contents()[f"templates/{BRAND_FILE}"]
        page.get_by_role("link", name="Images").click()
        expect(page.locator(".images li", has_text="logo.png")).to_contain_text("Unused")
        assert_accessible(page)
        page.close()


def test_a_slow_or_failed_change_is_not_lost_nor_is_a_second_persons(page, tmp_path):
    copy_starter()
    file, name = Path("templates", BRAND_FILE), page.get_by_label("Name", exact=True)
    with running_studio(tmp_path, database_url=NO_DATABASE) as studio:
        page.goto(f"{studio.url}/brand?mail=login_code")
        page.expected_errors.append("ERR_FAILED")
        page.route(f"{studio.url}/brand", lambda route: route.abort(), times=1)
        name.fill("Brume")
        expect(page.locator("#toasts")).to_contain_text("this change was not made")
        page.locator("#save").click()
        expect(page.frame_locator("#frame-light iframe").locator("body")).to_contain_text("Brume")
        wait_until(lambda: page.evaluate("true") and 'default("Brume")' in file.read_text())

        with holding(page, f"{studio.url}/brand"):
            name.fill("Brume & Co")
            page.get_by_role("link", name="Images").click()
        page.wait_for_url("**/images")
        write_file(file, file.read_text().replace("Springfield", "Lyon"))
        page.locator("#save").click()
        page.get_by_role("button", name="Keep both changes").click()
        expect(page.locator("#show-unsaved")).to_be_hidden()
        assert re.search("Brume & Co.*Lyon", file.read_text(), re.DOTALL)
        page.close()
