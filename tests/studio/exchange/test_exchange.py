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
    expect(page.locator("output")).to_have_text("4 strings · 4 words")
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


def upload(studio, name, data):
    url = f"{studio.url}/exchange/imports"
    return httpx.post(url, files={"file": (name, data)}, follow_redirects=True, timeout=30)


def test_double_click_imports_once_and_both_answers_tell_the_result(studio):
    shown = upload(studio, "fr.xlsx", filled_sheet(exported("fr.xlsx"), TYPED))
    form = {"view": re.search(r'name="view" value="(\w+)"', shown.text)[1]}

    def click(_):
        return httpx.post(shown.url, data=form, follow_redirects=True, timeout=30).text

    with ThreadPoolExecutor() as pool:
        assert all("4 strings were imported." in text for text in pool.map(click, range(2)))
    write_catalog("fr")
    click(None)
    assert translations() == {}


def test_bad_or_forgotten_file_is_answered_on_the_page_that_takes_another(studio):
    refused = upload(studio, "<b>.xlf", b"<xliff>")
    assert refused.status_code == 422
    assert "&lt;b&gt;.xlf:1: The XML is damaged" in refused.text
    forgotten = httpx.post(f"{studio.url}/exchange/imports/0", follow_redirects=True)
    assert "no longer kept" in forgotten.text
    assert 'type="file"' in forgotten.text


def test_a_plain_file_is_downloaded_and_an_unknown_mail_is_named(studio):
    answer = httpx.get(f"{studio.url}/exchange/download?locale=fr&mail=other&format=.po")
    assert re.findall(r'msgid "(\w+)"', answer.text) == ["Else"]
    assert "there is no mail" in httpx.get(f"{studio.url}/exchange/count?locale=fr&mail=x").text
