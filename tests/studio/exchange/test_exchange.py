"""Downloading strings in the studio, and importing them again."""

import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from courriel.translating.exchange.archives import pack
from tests.support.accessibility import assert_accessible
from tests.support.catalogs import entry, write_catalog
from tests.support.exchange import exported, filled_sheet, translations
from tests.support.projects import write_mail

TYPED = {"Yes": "Oui", "No": "<img src=x>Non", "Or": "Ou", "And": "Et"}


@pytest.fixture(autouse=True)
def _project(studio, monkeypatch):
    monkeypatch.chdir(studio.root)
    write_mail("choice", subject='{{ _("Yes") }} {{ _("No") }} {{ _("Or") }} {{ _("And") }}')
    write_mail("other", subject='{{ _("Else") }}')
    write_catalog("fr")
    write_catalog("de")


def test_package_goes_out_and_comes_back_past_a_colleague(studio, page):
    page.goto(f"{studio.url}/exchange?locale=fr&mail=choice")
    expect(page.locator("#export output")).to_have_text("4 strings · 4 words")
    assert_accessible(page)
    page.get_by_label("Spreadsheet").check()
    page.get_by_label("Include previews").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "choice-fr.xlsx.zip"
    with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as package:
        members = {name: package.read(name) for name in package.namelist()}
    assert "previews/mails/choice/default.fr.html" in members
    assert not [name for name in members if "other" in name or ".de." in name]

    members["choice-fr.xlsx"] = filled_sheet(members["choice-fr.xlsx"], TYPED)
    write_catalog("fr", entry("Or", "Ou bien"), entry("And", "Puis"))
    file = {"name": "back.zip", "mimeType": "application/zip", "buffer": pack(members)}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("#strings-filled")).to_contain_text("<img src=x>Non")
    assert translations() == {"Or": "Ou bien", "And": "Puis"}
    assert_accessible(page)

    page.get_by_role("row", name="Ou bien").get_by_role("checkbox").check()
    write_catalog("fr", entry("Or", "Ou bien"), entry("And", "Puis"), entry("Yes", "Si"))
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#import .notice")).to_have_text("2 strings were imported.")
    expect(page.get_by_role("row", name="Yes")).to_contain_text("after the import was shown")
    assert translations() == {"Or": "Ou", "And": "Puis", "Yes": "Si", "No": "<img src=x>Non?"}


def choose(page, data, name="fr.xlsx"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("[type=file]").set_input_files(file)


def test_after_each_failure_the_page_says_why_and_the_work_goes_on(studio, page):
    page.expected_errors += ["ERR_FAILED", "Failed to fetch"]
    sheet = filled_sheet(exported("fr.xlsx"), TYPED)
    catalog = write_catalog("fr", entry("Or", "Ou bien"))
    page.goto(f"{studio.url}/exchange")
    choose(page, b"<xliff>", "<b>.xlf")
    expect(page.locator("#refusal")).to_contain_text("<b>.xlf:1: The XML is damaged")
    page.locator("[type=file]").evaluate("field => field.dataset.maxBytes = 9")
    choose(page, sheet)
    expect(page.locator("#refusal")).to_contain_text("takes files of up to 16 MB")
    page.reload()
    page.route("**/imports", lambda route: route.abort(), times=1)
    choose(page, sheet)
    expect(page.locator(".toast")).to_contain_text("did not answer")
    choose(page, sheet)

    page.get_by_label("Take the file’s translation").check()
    catalog.write_text("<<<<<<< HEAD")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".toast")).to_contain_text("a merge conflict is left")
    write_catalog("fr", entry("Or", "Ou bien"))
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#import .notice")).to_have_text("4 strings were imported.")
    assert translations()["Or"] == "Ou"
    page.go_back()
    expect(page.get_by_text("Choose a file, or drop it here")).to_be_visible()


@pytest.fixture
def client(studio):
    with httpx.Client(base_url=studio.url, headers={"HX-Request": "true"}, timeout=30) as client:
        yield client


def upload(client):
    """The address of the review, and the form that its page would send."""
    file = "fr.xlsx", filled_sheet(exported("fr.xlsx"), TYPED)
    url = client.post("/exchange/imports", files={"file": file}).headers["HX-Redirect"]
    return url, {"view": re.search(r'name="view" value="(\w+)"', client.get(url).text)[1]}


def test_two_confirmations_import_once_and_both_lead_to_the_result(client):
    url, form = upload(client)

    def confirm(_):
        return client.get(client.post(url, data=form).headers["HX-Redirect"]).text

    with ThreadPoolExecutor() as pool:
        assert all("4 strings were imported." in text for text in pool.map(confirm, range(2)))
    write_catalog("fr")
    confirm(None)
    assert translations() == {}


def test_a_review_that_colleagues_have_since_opened_many_times_asks_for_a_reload(client):
    url, form = upload(client)
    for _ in range(4):
        client.get(url)
    assert "Reload the page" in client.post(url, data=form).text
    assert translations() == {}


def test_a_missing_or_forgotten_file_is_asked_for_again(client):
    assert "toast danger" in client.post("/exchange/imports", data={"file": ""}).text
    forgotten = client.get(client.post("/exchange/imports/0").headers["HX-Redirect"])
    assert "no longer kept" in forgotten.text
    assert 'type="file"' in forgotten.text


def test_a_plain_file_is_downloaded_and_an_unknown_mail_is_named(studio):
    answer = httpx.get(f"{studio.url}/exchange/download?locale=fr&mail=other&format=.po")
    assert re.findall(r'msgid "(\w+)"', answer.text) == ["Else"]
    assert "there is no mail" in httpx.get(f"{studio.url}/exchange/count?locale=fr&mail=x").text
