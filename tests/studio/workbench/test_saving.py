import re
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from pathlib import Path

import httpx
import pytest

from courriel.errors import TemplateError
from courriel.i18n.source import Source
from courriel.settings import Settings
from courriel.translating.rows import string_id
from courriel_studio.workspace.files import Folders
from tests.support.catalogs import (
    REAL_CATALOGS,
    catalog_path,
    entry,
    header,
    msgfmt_errors,
    read_catalog,
    write_catalog,
)
from tests.support.projects import write_file, write_mail


@pytest.fixture
def client(project):
    with httpx.Client(base_url=project.url, trust_env=False) as client:
        yield client


def open_string(client, source, locale="fr"):
    """A function that saves the string, as the page that is loaded now would."""
    source = Source(source) if isinstance(source, str) else source
    id = string_id(source)
    page = client.get("/translate", params={"locale": locale, "q": source.singular}).text
    version = re.search(rf'id="s-{id}".*?name="version" value="(\w+)"', page, re.DOTALL)[1]

    def save(*forms, fuzzy=""):
        fields = {"string": id, "locale": locale, "version": version, "fuzzy": fuzzy}
        return client.post("/translate/_save", data={**fields, f"forms.{id}": forms})

    return save


def forms_of(singular):
    return read_catalog("fr").find(Source(singular)).translations


def test_skipping_an_empty_string_leaves_the_catalog_as_it_is(client):
    write_mail(subject='{{ _("Welcome") }}')
    write_catalog("fr")
    assert open_string(client, "Welcome")("").status_code == 200
    assert not read_catalog("fr").entries


@pytest.mark.parametrize(("locale", "original"), REAL_CATALOGS)
def test_an_edit_of_a_real_catalog_changes_only_its_own_lines(client, locale, original):
    path = write_file(catalog_path(locale), original.read_bytes())
    entries = [each for each in read_catalog(locale).entries if all(each.translations)]
    longest = max(entries, key=lambda each: len(each.source.singular))
    plurals = [each for each in entries if each.source.plural and len(each.source.singular) > 40]
    for chosen in (longest, *plurals[:1]):
        before = path.read_bytes().splitlines(keepends=True)
        old = read_catalog(locale).find(chosen.source)
        forms = (f'"É" {old.translations[0]}', *old.translations[1:])
        assert open_string(client, old.source, locale)(*forms).status_code == 200

        assert read_catalog(locale).find(old.source).translations == forms
        after = path.read_bytes().splitlines(keepends=True)
        own = [n for n, part in enumerate(old.parts, old.start) if part in ("msgstr", "msgstr[0]")]
        for kind, start, end, *_ in SequenceMatcher(None, before, after, False).get_opcodes():
            assert kind == "equal" or own[0] <= start <= end <= own[-1] + 1
    assert msgfmt_errors(path) == msgfmt_errors(original)


def test_finishing_a_fuzzy_string_drops_the_flag_and_keeps_the_rest(client):
    comments = '#: a.py:1 b.py:2\n#   Spaced\n#, fuzzy, no-wrap\n#| msgid "Tee"'
    text = "\n".join([header("fr", "ISO-8859-1"), entry("Tea", "Té", comments), entry("a", "é")])
    path = write_file(catalog_path("fr"), text.replace("\n", "\r\n").encode("latin-1"))
    open_string(client, "Tea")("Thé")
    text = text.replace("fuzzy, ", "").replace('#| msgid "Tee"\n', "").replace("Té", "Thé")
    assert path.read_bytes() == text.replace("\n", "\r\n").encode("latin-1")
    assert "cannot be written in iso-8859-1" in open_string(client, "Tea")("Thé à 2 €").text
    assert forms_of("Tea") == ("Thé",)


def test_translators_on_different_strings_all_win(client):
    names = [f"string {number}" for number in range(8)]
    write_catalog("fr", *(entry(name, "") for name in names))
    saves = {name: open_string(client, name) for name in names}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: saves[name](name.upper()), names))
    assert [forms_of(name) for name in names] == [(name.upper(),) for name in names]


def test_the_second_translator_on_a_string_gets_a_conflict(client):
    write_catalog("fr", entry("Tea", ""))
    first, second = open_string(client, "Tea"), open_string(client, "Tea")
    first("Thé")
    assert second("Thé").status_code == 200
    answer = second("Tisane")
    assert answer.status_code == 409
    assert "Tisane</textarea>" in answer.text
    assert forms_of("Tea") == ("Thé",)


@pytest.mark.parametrize(
    ("source", "flags", "forms"),
    [
        (Source("Hi %(name)s"), "", ["Salut"]),
        (Source("%s KB"), "#, python-format", ["%s Ko (100% pris)"]),
        (Source("Hi %s"), "#, python-format", ["Salut"]),
        (Source("Hi {name}"), "#, python-brace-format", ["Salut {nom}"]),
        (Source("cat", "cats"), "", ["chat", ""]),
    ],
)
def test_a_translation_that_would_break_can_only_be_saved_as_fuzzy(client, source, flags, forms):
    blank = (source.texts, ["", ""]) if source.plural else (source.singular, "")
    before = write_catalog("fr", entry(*blank, flags)).read_bytes()
    save = open_string(client, source)
    assert save(*forms).status_code == 422
    assert catalog_path("fr").read_bytes() == before
    assert save(*forms, fuzzy="1").status_code == 200
    assert read_catalog("fr").find(source).fuzzy


def test_a_new_string_is_saved_with_no_command_and_as_msgfmt_wants_it(client):
    write_catalog("fr")
    write_mail(text="{% trans %}\nHalf off, {{ name }}\n{% endtrans %}", sample={"name": "Jo"})
    source = "\nHalf off, %(name)s\n"
    open_string(client, source)("50 % de remise,\r\n%(name)s")
    assert forms_of(source) == ("\n50 %% de remise,\n%(name)s\n",)
    assert not msgfmt_errors(catalog_path("fr"))
    assert client.get("/preview/hello.txt?locale=fr").text == "50 % de remise,\nJo"


def test_a_template_that_does_not_parse_is_named_and_blocks_no_other(client):
    write_catalog("fr")
    write_mail(subject='{{ _("Hi") }}')
    write_mail("broken", subject="{% if %}")
    for url in ("/translate", "/translate?locale=fr", "/translate/broken?locale=fr"):
        assert "broken/subject.txt:1" in client.get(url).text
    open_string(client, "Hi")("Salut")
    assert forms_of("Hi") == ("Salut",)


def test_a_broken_catalog_is_named_and_never_written(client):
    write_catalog("fr", entry("Tea", ""))
    save = open_string(client, "Tea")
    before = write_catalog("fr", 'msgid "Tea"\nmsgstr "Th').read_bytes()
    for answer in (save("Thé"), client.get("/translate"), client.get("/translate?locale=fr")):
        assert "messages.po:7" in answer.text
    assert catalog_path("fr").read_bytes() == before


@pytest.mark.parametrize("language", ["../de", "Elvish", "", "de"])
def test_adding_a_language_writes_nothing_outside_the_locales(client, tmp_path, language):
    Path("locales/de").symlink_to(tmp_path)
    assert client.post("/translate/_languages", data={"language": language}).status_code == 422
    assert not list(tmp_path.iterdir())


def test_a_project_with_no_templates_folder_has_no_translation_yet(client):
    Path("templates").rmdir()
    page = client.get("/translate")
    Path("templates").mkdir()  # the studio is shared
    assert (page.status_code, "No translation yet" in page.text) == (200, True)


@pytest.mark.parametrize("url", ["/translate?locale=../fr", "/translate/none?locale=fr"])
def test_what_does_not_exist_is_not_found(client, url):
    write_catalog("fr")
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("url", ["/translate?locale=de", "/translate/hello?locale=de"])
def test_a_language_with_no_catalog_is_offered_and_no_other_opens(client, url):
    write_catalog("fr")
    write_mail(subject='{{ _("Hi") }}')
    page = client.get(url).text
    assert "no catalog for “German”" in page
    assert "<textarea" not in page
    fields = dict(re.findall(r'name="(language|mail)" value="(\w*)"', page))
    assert client.post("/translate/_languages", data=fields).headers["HX-Redirect"] == url
    assert 'lang="de"' in client.get(url).text


@pytest.mark.parametrize(
    ("typed", "locale"), [("Deutsch", "de"), ("espanol", "es"), ("Português (Brasil)", "pt_BR")]
)
def test_a_language_is_found_by_its_own_name(client, typed, locale):
    client.post("/translate/_languages", data={"language": typed})
    assert catalog_path(locale).is_file()


def test_adding_a_language_that_a_colleague_has_just_added_only_opens_it(client):
    write_mail(subject='{{ _("Hi") }}')
    before = write_catalog("fr", entry("Tea", "Thé")).read_bytes()
    answer = client.post("/translate/_languages", data={"language": "French"})
    assert answer.headers["HX-Redirect"] == "/translate?locale=fr"
    assert catalog_path("fr").read_bytes() == before


def test_a_search_or_a_filter_that_leaves_no_string_says_so(client):
    write_catalog("fr", entry("Tea", "Thé"))
    assert "No string matches" in client.get("/translate?locale=fr&q=coffee").text
    assert "Nothing to do here" in client.get("/translate?locale=fr&state=missing").text


def test_a_term_is_highlighted_only_in_a_language_that_it_has_advice_for(client):
    for locale in ("fr", "de"):
        write_catalog(locale, entry("Tea", ""))
    client.post("/translate/_term", data={"term": "tea", "fr": "thé"})
    assert "<mark" in client.get("/translate?locale=fr").text
    assert "<mark" not in client.get("/translate?locale=de").text


def test_a_string_that_the_app_uses_too_says_so(client):
    write_mail(subject='{{ _("Cart") }}')
    write_catalog("fr", entry("Cart", "Panier", "#: shop/views.py:3"))
    assert "Shared with the app" in client.get("/translate/hello?locale=fr").text


def test_exact_matches_are_filled_as_fuzzy_once(client):
    write_mail(subject='{{ _("Open") }}')
    write_catalog("fr", entry("Open", "Ouvrir", '#: app.py:1\nmsgctxt "menu"'))
    assert "1 string filled" in client.post("/translate/_fill", data={"locale": "fr"}).text
    assert "No missing string" in client.post("/translate/_fill", data={"locale": "fr"}).text
    assert forms_of("Open") == ("Ouvrir",)
    assert read_catalog("fr").find(Source("Open")).fuzzy


@pytest.mark.parametrize(("source", "is_cut"), [("Order", True), ("Long " * 15 + "order", False)])
def test_a_cut_subject_is_blamed_on_the_translation_only_if_the_source_fits(client, source, is_cut):
    write_mail(subject=f'{{{{ _("{source}") }}}}')
    write_catalog("fr", entry(source, "Longue " * 15 + "commande"))
    mail = client.post("/translate/_try", data={"locale": "fr", "mail": "hello"}).json()["mail"]
    cut = {"ids": [string_id(Source(source))], "length": "113/70"}
    assert mail["overflow"] == (cut if is_cut else None)


def test_a_term_is_not_written_over_a_colleagues_change(client):
    write_catalog("fr")
    path = write_file("locales/glossary.csv", "term,fr,it\norder,commande,ordine\n")
    version = re.search(r"version=(\w+)", client.get("/translate/_glossary").text)[1]

    def send(**fields):
        return client.post("/translate/_term", data={"term": "order", **fields}).text

    send(version=version, fr="achat")
    assert "Someone changed this term" in send(version=version, fr="ordre")
    assert "Someone changed this term" in send(version=version, remove="1")
    assert "already has “order”" in send(fr="ordre")
    assert path.read_text() == "term,fr,it\norder,achat,ordine\n"


def test_the_studio_reads_an_extra_catalog_outside_its_folders_and_nothing_else():
    path = write_file("vendor/fr/LC_MESSAGES/shop.po", header()).resolve()
    files = Folders(Settings(extra_catalogs=["vendor:shop"])).files()
    assert files.read(path) == path.read_bytes()
    with pytest.raises(TemplateError, match="leads outside"):
        files.read(write_file(path.with_name("other.po"), header()))


def test_a_string_or_a_catalog_that_has_gone_is_not_saved(client):
    write_catalog("fr", entry("Tea", ""))
    save = open_string(client, "Tea")
    write_catalog("fr")
    assert "this string has left the templates" in save("Thé").text
    catalog_path("fr").unlink()
    assert "there is no catalog for" in save("Thé").text
    assert not catalog_path("fr").exists()


def test_a_plural_is_saved_into_an_apps_entry_that_had_none(client):
    write_mail(subject='{{ ngettext("Cat", "Cats", 2) }}')
    write_catalog("fr", entry("Cat", "Chat", "#: app.py:1"))
    open_string(client, Source("Cat", "Cats"))("Chat", "Chats")
    assert forms_of("Cat") == ("Chat", "Chats")
    assert not msgfmt_errors(catalog_path("fr"))


def test_a_broken_glossary_or_second_language_is_named_and_stops_no_one(client):
    write_catalog("fr", entry("Tea", ""))
    write_catalog("de", 'msgid "Tea')
    write_file("locales/glossary.csv", "word,fr\n")
    client.post("/translate/_reference", data={"reference": "de"})
    page = client.get("/translate?locale=fr").text
    assert all(text in page for text in ("glossary.csv:1", "messages.po:6", "<textarea"))
    assert "glossary.csv:1" in client.get("/translate/_glossary").text


def test_a_term_needs_a_word(client):
    assert "at least one letter" in client.post("/translate/_term", data={"term": "?"}).text
    assert not Path("locales/glossary.csv").exists()


def test_a_mail_opens_in_its_first_translation_and_its_preview_says_why_it_fails(client):
    write_catalog("fr")
    write_mail(subject="{{ usre }}")
    moved = client.get("/translate/hello?locale=en")
    assert moved.headers["location"] == "/translate/hello?locale=fr"
    answer = client.post("/translate/_try", data={"locale": "fr", "mail": "hello"}).json()
    assert "is not in the context" in answer["error"]
