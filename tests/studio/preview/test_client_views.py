from pathlib import Path

from click.testing import CliRunner
from playwright.sync_api import expect

from courriel.rendering.clients import Client
from courriel.rendering.clients.rules import Reason
from courriel_studio.commands.export import export
from courriel_studio.shell.rendering import PACKAGE
from tests.support.accessibility import assert_accessible
from tests.support.projects import write_file, write_mail
from tests.support.rendering import document
from tests.support.starters import studio_client
from tests.support.studio import mail_body

ROUND = document('<mj-button border-radius="7px" color="#ffffff">Go</mj-button>')


def test_a_designer_compares_all_clients_then_follows_a_removal_to_its_line(studio, page, name):
    folder = write_mail(name, body=ROUND, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.keyboard.press("m")
    page.get_by_role("button", name="All clients").click()
    expect(page.locator(".column")).to_have_count(6)
    expect(page.locator(".column .approximation")).to_have_count(3)

    def button(client):
        return page.frame_locator(f"#client-{client} iframe").get_by_text("Go")

    expect(button("gmail")).to_have_css("border-radius", "7px")
    expect(button("outlook")).to_have_css("border-radius", "0px")
    expect(button("dark-partial")).to_have_css("color", "rgb(255, 255, 255)")
    write_file(folder / "body.mjml", ROUND.replace("Go", "Go on"))
    expect(button("dark-full")).to_have_text("Go on")
    expect(button("dark-full")).to_have_css("color", "rgb(51, 51, 51)")
    assert_accessible(page)
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.locator("#frame-outlook").bounding_box()["height"] > 200
    page.set_viewport_size({"width": 1440, "height": 900})

    page.locator("#client-outlook").get_by_role("button", name="removals").click()
    expect(page.locator("#client-notes")).to_contain_text("Word's layout")
    page.locator("#client-notes").get_by_role("link", name="body.mjml:3").click()
    expect(page.locator(".cm-activeLine")).to_contain_text("<mj-button")
    expect(mail_body(page).get_by_text("Go on")).to_have_css("border-radius", "0px")


def test_the_clip_falls_in_one_place_whether_or_not_the_mail_is_being_edited():
    rows = "{% for n in range(600) %}<mj-text>Row {{ n }}.</mj-text>{% endfor %}"
    write_mail(body=document(rows))
    client = studio_client()
    plain, marked = (
        client.get(f"/preview/hello.html?client=gmail&scheme=light{more}").text
        for more in ("", "&inspect=1")
    )
    assert "data-spot" in marked
    assert "Message clipped" in plain
    assert 100 < plain.count("Row ") == marked.count("Row ") < 600
    assert "is clipped here" in client.get("/templates/hello?client=gmail").text
    assert "Row 599." in client.get("/preview/hello.html").text


def test_a_misspelt_client_is_refused_and_a_broken_mail_shows_its_error():
    write_mail(body=document("{{ nope }}"))
    client = studio_client()
    del client.headers["HX-Request"]
    for url in ("/templates/hello", "/preview/hello.html"):
        answer = client.get(f"{url}?client=gmial")
        assert (answer.status_code, "Did you mean" in answer.text) == (404, True)
    assert "nope" in client.get("/templates/hello?client=all").text


def test_every_reason_and_limit_has_its_words():
    words = (PACKAGE / "workspace/pages/clients.html").read_text("utf-8")
    ids = [*Reason, *(id for client in Client for id in client.cannot_imitate)]
    assert [id for id in ids if f'"{id}": _(' not in words] == []


def test_an_export_shows_the_clients_that_it_was_asked_for(page, tmp_path):
    write_mail("billing/reçu", body=ROUND)
    arguments = ["out", "--client", "outlook", "--client", "gmail"]
    assert CliRunner().invoke(export, arguments, catch_exceptions=False).exit_code == 0

    page.goto((tmp_path / "out/mails/billing/reçu/default.html").as_uri())
    page.get_by_role("link", name="Mail clients").click()
    expect(page.locator(".column h2")).to_have_text(["As sent", "Classic Outlook", "Gmail"])
    for frame, radius in (("sent", "7px"), ("outlook", "0px")):
        button = page.frame_locator(f"#frame-{frame} iframe").get_by_text("Go")
        expect(button).to_have_css("border-radius", radius)
    expect(page.locator(".place")).to_have_text(["templates/billing/reçu/body.mjml:3"])

    CliRunner().invoke(export, ["out"])
    assert list(Path("out").rglob("_clients")) == []
