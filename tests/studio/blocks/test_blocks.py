import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from courriel.checks.checker import Checker
from courriel.editing.tree import tree_of
from courriel.html import visible_text
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.scaffold.new_mail import create_mail
from courriel.settings import Settings
from courriel_studio.blocks.plain_text import plain_text
from courriel_studio.workspace.documents import browser_html
from tests.support.accessibility import assert_accessible
from tests.support.projects import REPOSITORY, write_file, write_mail
from tests.support.starters import apply_step, contents, copy_starter, studio_client
from tests.support.studio import NO_DATABASE, mail_body, running_studio

LOGO = (REPOSITORY / "templates/_assets/logo.png").read_bytes()


def render(name, locale="en"):
    renderer = Renderer(Settings())
    return renderer.render(name, renderer.project.sample(name, "default", Files()), locale=locale)


def menu(client, mail):
    page = client.get("/blocks", params={"mail": mail}).text
    return [json.loads(block) for block in re.findall("data-block='([^']*)'", page)]


def insert(client, mail, block):
    frame = f"/preview/{mail}.html?locale=en&sample=default&scheme=light&inspect=1"
    apply_step(client.post("/design/edit", data={"action": "insert", "frame": frame, **block}))


def mail_of_every_block(project):
    if project == "bare":
        write_file("templates/_assets/logo.png", LOGO)
    else:
        copy_starter(released=project == "released")
    create_mail(Renderer(Settings()).project, "all")
    client = studio_client()
    image = {"mail": "all", "image": "logo.png", "description": ""}
    chosen = json.loads(client.post("/blocks/image", data=image).headers["hx-trigger"])
    for block in (chosen["blocks:chosen"], *menu(client, "all")):
        insert(client, "all", block)
    return client


@pytest.mark.parametrize("project", ["starter", "released", "bare"])
def test_every_block_is_free_of_findings_and_has_its_words_in_the_text_part(project):
    mail_of_every_block(project)
    assert Checker(Renderer(Settings())).mail("all") == []
    mail = render("all")
    words = set(re.findall(r"Your [a-z]+ [a-z]+|123456", visible_text(mail.html)))
    assert len(words) >= 12
    assert [each for each in words if each not in mail.text] == []


def test_blocks_follow_the_brand_and_suit_a_phone_in_the_dark_and_right_to_left(page):
    client = mail_of_every_block("starter")
    apply_step(client.post("/brand", data={"key": "button", "value": "#0b7a53"}))
    assert "#4f46e5" not in render("all").html

    page.emulate_media(color_scheme="dark")
    page.set_content(browser_html(render("all", "ar_XB")))
    first, second = (page.locator("h2").nth(number).bounding_box() for number in (1, 2))
    assert (first["y"], first["x"] > second["x"]) == (second["y"], True)
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.evaluate((REPOSITORY / "tests/studio/vendor/axe-core/axe.min.js").read_text("utf-8"))
    assert page.evaluate("axe.run({runOnly: ['color-contrast']})")["violations"] == []


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            '<mj-button href="{{ url }}">{{ _("Pay <b>now</b>") }}</mj-button>',
            '{{ _("Pay <b>now</b>") }}\n{{ url }}',
        ),
        ('<mj-text><a href="{{ url }}">{{ url }}</a> &amp; more</mj-text>', "{{ url }} & more"),
        ("<mj-text><ol><li>a</li><li>b</li></ol></mj-text><mj-divider />", "1. a\n2. b"),
        (
            "{# note #}<mj-table><tr><td>a</td><td>b</td></tr>{{ rows.total(1) }}</mj-table>",
            "a · b",
        ),
        ("{% if a %}<mj-text>{{ a }}</mj-text>{% endif %}", "{% if a %}{{ a }}\n\n{% endif %}"),
    ],
)
def test_a_blocks_lines_for_the_text_part(source, text):
    assert plain_text(source, frozenset(["rows"])) == text


def save_as_block(client, template, node, name="My block"):
    form = {"mail": template.rpartition("/")[0], "spot": f"{template}:{node.index}"}
    return apply_step(client.post("/blocks/save", data={**form, "tag": node.tag, "name": name}))


def elements_of(template):
    nodes = tree_of(Path("templates", template).read_text("utf-8")).nodes
    return [node for node in nodes if node.tag.startswith("mj-")]


@pytest.mark.parametrize("mail", ["order_confirmation", "password_reset"])
def test_any_element_becomes_a_block_and_the_render_is_unchanged(mail):
    copy_starter()
    client, template, before = studio_client(), f"{mail}/body.mjml", render(mail, "fr")
    count = len(elements_of(template))
    for number in range(count):
        assert "problem" not in save_as_block(
            client, template, elements_of(template)[0], f"b {number}"
        )
    assert elements_of(template) == []
    assert render(mail, "fr") == before
    assert Checker(Renderer(Settings())).mail(mail) == []
    assert sum("_partials/b_" in block["source"] for block in menu(client, mail)) == count


def test_saved_columns_are_offered_where_the_layout_has_the_card():
    copy_starter()
    columns = "{% if a %}{% call columns() %}<mj-column />{% endcall %}{% endif %}"
    write_file("templates/_partials/pair.mjml", columns)
    write_mail()
    client = studio_client()

    def tags(mail):
        return [block["tag"] for block in menu(client, mail) if "pair" in block["source"]]

    assert (tags("login_code"), tags("hello")) == (["mj-section"], [])


def test_a_block_that_would_change_the_render_or_take_a_name_is_refused():
    copy_starter()
    body = '{% extends "_layouts/base.mjml" %}{% block content %}{% set a = 1 %}'
    body += "<mj-text>{% set a = 2 %}</mj-text><mj-text>{{ a }}</mj-text>{% endblock %}"
    write_mail(body=body)
    before, client = contents(), studio_client()
    first, second = elements_of("hello/body.mjml")

    assert "depends on the code" in save_as_block(client, "hello/body.mjml", first)["problem"]
    assert "already" in save_as_block(client, "hello/body.mjml", second, "Rows")["problem"]
    assert "letters or digits" in save_as_block(client, "hello/body.mjml", second, "?")["problem"]
    second = replace(second, tag="mj-button")
    assert "changed meanwhile" in save_as_block(client, "hello/body.mjml", second)["problem"]
    assert contents() == before


def test_an_element_that_calls_its_layouts_block_cannot_become_one():
    copy_starter()
    body = '{% extends "_layouts/base.mjml" %}{% block title %}Hi{% endblock %}'
    write_mail(body=body + "{% block content %}<mj-text>{{ self.title() }}</mj-text>{% endblock %}")
    [element] = elements_of("hello/body.mjml")
    answer = save_as_block(studio_client(), "hello/body.mjml", element)
    assert "depends on the code" in answer["problem"]


def test_a_block_needs_a_body_to_go_in_and_an_image_that_exists():
    write_mail(body="<mjml></mjml>")
    write_file("templates/_assets/logo.png", LOGO)
    client = studio_client()
    assert "has no <mj-body>" in unescape(client.get("/blocks", params={"mail": "hello"}).text)
    answer = client.post("/blocks/image", data={"mail": "hello", "image": "deleted.png"})
    assert "Choose an image first" in answer.text


def test_a_thumbnail_shows_the_block_alone_or_what_it_lacks():
    copy_starter()

    def thumbnail(block):
        query = {"mail": "login_code", "block": block}
        return visible_text(studio_client().get("/blocks/thumbnail", params=query).text).strip()

    assert "there is no block" in thumbnail("nothing")
    assert thumbnail("button").endswith("Your button")
    assert "'url' is not in the context" in unescape(thumbnail("_partials/spelled_link.mjml"))


def test_a_broken_layout_is_reported_once_and_not_in_each_thumbnail():
    copy_starter()
    layout = Path("templates/_layouts/base.mjml")
    layout.write_text(layout.read_text().replace("<mj-head>", "<mj-head>{{ oops }}"))

    page = unescape(studio_client().get("/blocks", params={"mail": "login_code"}).text)

    assert page.count("'oops' is not in the context") == 1
    assert "<mail-frame" not in page
    assert "data-block=" in page


def test_blocks_are_inserted_and_saved_by_keyboard(page, tmp_path):
    copy_starter()
    with running_studio(tmp_path, database_url=NO_DATABASE) as studio:
        page.route("**/blocks/thumbnail?*", lambda route: route.fulfill(status=204))  # for speed
        page.goto(f"{studio.url}/templates/login_code?edit=templates/login_code/body.mjml&alone=1")
        page.locator("#insert").press("Enter")
        expect(page.get_by_role("button", name="Heading", exact=True)).to_be_focused()
        assert_accessible(page)
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(mail_body(page)).to_contain_text("Write a paragraph here.")
        expect(page.locator("#insert")).to_be_focused()

        page.expected_errors.append("ERR_FAILED")
        page.route("**/blocks/save", lambda route: route.abort(), times=1)
        page.locator("#save-as-block").press("Enter")
        page.keyboard.type("Sign-off\n")
        expect(page.locator("#toasts")).to_contain_text("this change was not made")
        expect(page.locator("#save-block")).to_be_hidden()
        page.locator("#save-as-block").press("Enter")
        page.keyboard.press("Enter")  # the name is still there
        expect(page.locator("#toasts")).to_be_empty()
        expect(page.locator("#selection-name")).to_contain_text("sign_off")

        page.locator("#insert").press("Enter")
        expect(page.get_by_role("button", name="Sign off")).to_be_attached()
        page.get_by_role("button", name="Image", exact=True).dblclick()
        expect(page.locator("#insert-image")).to_be_visible()
        expect(page.locator("#selection-name")).to_contain_text("sign_off")  # still selected
        page.get_by_role("radio", name="logo.png").press("Space")
        page.locator("#insert-image").get_by_label("Description").fill('Zoé\'s "logo"')
        page.keyboard.press("Enter")
        expect(mail_body(page).get_by_alt_text("Zoé’s “logo”")).to_be_visible()
        expect(page.locator("#insert-image")).to_be_hidden()

        page.keyboard.press("Control+s")
        expect(page.locator("#show-unsaved")).to_be_hidden()
        assert "Write a paragraph here." in render("login_code").text
        page.close()
