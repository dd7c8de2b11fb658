"""A catalog that goes out through each format and comes back."""

import html
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel.i18n.catalogs import Catalog
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.translating.editing import CatalogEdit
from courriel.translating.exchange.archives import unpack
from tests.support.catalogs import (
    PACKAGES,
    catalog_path,
    entry,
    header,
    msgfmt_errors,
    read_catalog,
    write_catalog,
)
from tests.support.exchange import FILES, exported, imported, translations
from tests.support.projects import write_file, write_mail

AWKWARD = [*" \t\n\r\x07\x1b\x1f\x7f\x85\u00a0\u2028\uffff", *"=+-@'\"\\<>&é語😀", "_x000D_", "]]>"]
words = st.lists(st.sampled_from([*AWKWARD, "007", "a", "&amp;", "#N/A"]), max_size=5).map("".join)
texts = words.filter(str.strip)
comments = st.lists(st.sampled_from(["Checked", " indented", "=1", "a\x07<b>", "é"]), max_size=3)


@st.composite
def entries(draw):
    codes = draw(st.sampled_from(["", "", "%(name)s", "<b>%(name)s</b>", "<br>"]))
    plural = draw(st.none() | texts)
    source = Source(draw(texts) + codes, plural and plural + codes, draw(st.none() | texts))
    is_empty = draw(st.integers(0, 4)) == 0
    forms = tuple("" if is_empty else draw(texts) + codes for _ in range(3 if plural else 1))
    made = CatalogEntry(source, forms, comments=tuple(draw(comments)))
    return made.marked(fuzzy=not is_empty and draw(st.booleans()))


def catalog_of(entries):
    edit = CatalogEdit(Catalog(header("pl").encode(), Path("messages.po"), "pl"))
    for each in entries:
        edit.add(each)
    return edit.data()


def emptied(entry):
    blank = replace(entry, translations=("",) * len(entry.translations))
    return replace(blank.marked(fuzzy=False), comments=()) if any(entry.translations) else blank


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=20)
@given(st.lists(entries(), min_size=3, max_size=8, unique_by=lambda entry: entry.source.key))
def test_catalog_comes_back_unchanged_and_refills_an_emptied_one(name, entries):
    Path("templates").mkdir(exist_ok=True)
    whole = catalog_of(entries)
    path = write_file(catalog_path("pl"), whole)
    data = exported(name, "pl")

    assert imported(name, data).changes == []
    assert path.read_bytes() == whole

    path.write_bytes(catalog_of(map(emptied, entries)))
    imported(name, data)
    assert read_catalog("pl").entries == entries


@pytest.mark.parametrize(("name", "locale"), [("a.xlf", "ja"), ("a.xlsx", "ar"), ("a.po", "fr")])
def test_real_catalog_comes_back_unchanged(name, locale):
    Path("templates").mkdir()
    real = (PACKAGES["django"] / "conf/locale" / locale / "LC_MESSAGES/django.po").read_bytes()
    path = write_file(catalog_path(locale), real)
    plan = imported(name, exported(name, locale))
    assert (plan.changes, path.read_bytes()) == ([], real)
    assert plan.unchanged > 300


@pytest.fixture
def shop():
    note = "{# Translators: a price #}"
    write_mail("order", subject='{{ _("Order") }}', text=note + '{{ pgettext("cost", "Free") }}')
    link = """{{ _('Hi %(name)s, <a href="%(url)s">pay</a>', name=1, url=2) }}"""
    write_mail("cart", subject='{{ ngettext("One item", "%(num)s items", 2) }}', text=link)
    write_catalog("fr", entry("Order", "Commande"), entry("App", ""))


def test_xliff_protects_codes_and_tells_contexts_notes_and_plurals(shop):
    root = ElementTree.fromstring(exported("fr.xlf"))
    units = {"".join(u.find("{*}source").itertext()): u for u in root.findall(".//{*}trans-unit")}

    greeting = units['Hi %(name)s, <a href="%(url)s">pay</a>'].find("{*}source")
    assert [code.text for code in greeting] == ["%(name)s", '<a href="%(url)s">', "</a>"]
    assert units["Free"].find("{*}note").text.splitlines()[0] == "Context: cost"
    assert "a price" in units["Free"].find("{*}note").text
    group = root.find(".//{*}group[@restype='x-gettext-plurals']")
    assert list(group) == [units["One item"], units["%(num)s items"]]
    assert "for 0, 1." in units["One item"].find("{*}note").text


def test_export_is_of_the_language_or_a_mail_or_what_is_left(shop):
    def sources(**options):
        path = write_file("out.po", exported("fr.po", **options))
        assert msgfmt_errors(path) == ""
        return {each.source.singular[:8] for each in Catalog(path.read_bytes(), path, "fr").entries}

    assert sources() == {"Order", "Free", "One item", "Hi %(nam", "App"}
    assert sources(mails=["order"]) == {"Order", "Free"}
    assert sources(mails=["order"], todo=True) == {"Free"}
    assert translations() == {"Order": "Commande", "App": ""}


@pytest.mark.parametrize("name", FILES)
def test_the_glossary_goes_out_with_each_string_and_does_not_come_back(shop, name):
    terms = "term,never translate,note,fr,de\norder,,A purchase,commande,\nFree,x,,,\nitem,,,,Ding"
    write_file("locales/glossary.csv", terms)
    data = exported(name)
    text = (b"".join(unpack(data, bool).values()) if name == "fr.xlsx" else data).decode()
    assert set(re.findall(r"Glossary: [^<\n]+", html.unescape(text))) == {
        "Glossary: order → commande · A purchase",
        "Glossary: Free → Free · never translated",
    }
    assert imported(name, data).changes == []


def test_notes_tell_the_earlier_source_and_what_a_parent_catalog_says(shop):
    write_catalog("fr_CA", entry("Old", "Ancien", '#, fuzzy\n#| msgid "Older"'))
    xml = exported("a.xlf", "fr_CA").decode()
    assert "If left empty, it reads: Commande" in xml
    assert "Translated from an earlier source: Older" in xml
