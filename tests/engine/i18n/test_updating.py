import codecs
import fcntl
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from babel.messages.frontend import CommandLineInterface
from babel.messages.pofile import read_po
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from courriel.cli import main
from courriel.i18n.catalogs import Catalog
from courriel.i18n.source import Source
from courriel.translating.editing import CatalogEdit
from tests.support.catalogs import (
    REAL_CATALOGS,
    catalog_path,
    entry,
    header,
    msgfmt_errors,
    read_catalog,
    write_catalog,
)
from tests.support.processes import run_courriel
from tests.support.projects import write_file, write_mail
from tests.support.waiting import wait_until

OURS = "#: templates/hello/subject.txt:1"
PLURAL = '{{ ngettext("%(num)s parcel", "%(num)s parcels", n) }}'


def i18n(*arguments, status=0):
    result = CliRunner().invoke(main, ["i18n", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def find(singular, locale="fr", context=None):
    return read_catalog(locale).find(Source(singular, None, context))


def test_add_writes_every_string_with_its_notes_and_places():
    write_mail(
        subject='{{ _("Save 20%") }}',
        text="{# Translators: a verb,\n  as on a button #}\n{{ pgettext('button', 'Open') }}"
        + PLURAL,
    )
    write_file("templates/_layouts/base.mjml", "\n{% trans %}Bye {{ name }}{% endtrans %}")
    write_file("templates/_partials/a b.txt", '{{ _("Save 20%") }} {{ _(status) }} {{ _("") }}')
    write_file("templates/page.html", "{% load i18n %}{{ _('A page of the app') }}")
    i18n("add", "FR")
    assert {each.source for each in read_catalog("fr").entries} == {
        Source("Bye %(name)s"),
        Source("Save 20%"),
        Source("Open", None, "button"),
        Source("%(num)s parcel", "%(num)s parcels"),
    }
    assert find("Open", context="button").notes == ("Translators: a verb,", "as on a button")
    assert find("Bye %(name)s").locations == ("templates/_layouts/base.mjml:2",)
    assert find("Bye %(name)s").flags == ("python-format",)
    assert not msgfmt_errors(catalog_path("fr"))
    assert "up to date" in i18n("update")


@pytest.mark.parametrize(
    ("locale", "size"), [("fr", 2), ("es", 2), ("pt_BR", 2), ("pl", 3), ("ar", 6), ("ja", 1)]
)
def test_a_new_catalog_has_its_languages_plural_forms(locale, size):
    write_mail(text=PLURAL)
    i18n("add", locale)
    assert find("%(num)s parcel", locale).translations == ("",) * size


def test_mark_refuses_a_mail_that_does_not_exist():
    write_mail()
    assert "Did you mean 'hello'?" in i18n("mark", "helo", status=1)


def test_commands_take_a_language_by_its_name():
    write_mail(subject='{{ _("Hi") }}')
    assert "locales/pl/" in i18n("add", "Polish")
    assert "locales/gaa/" in i18n("add", "Ga")
    assert "locales/ga/" in i18n("add", "ga")
    assert "Exported 1 string to pl.po" in i18n("export", "polski", "pl.po")


@pytest.mark.parametrize(
    ("locale", "message"),
    [("fr", "already"), ("../x", "not a known"), ("qq", "not a known"), ("en-XA", "pseudo")],
)
def test_add_refuses(locale, message):
    write_mail()
    before = write_catalog("fr", entry("a", "b")).read_bytes()
    assert message in i18n("add", locale, status=1)
    assert catalog_path("fr").read_bytes() == before


def test_a_reworded_string_keeps_its_translation_as_fuzzy_and_a_revert_gets_it_back():
    write_catalog("fr", entry("Reset your password", "Réinitialisez", f"# Be brief\n{OURS}"))
    write_mail(subject='{{ _("Reset your password now") }}', text='{{ _("Thanks") }}')
    status = i18n("status")
    assert "1 missing, 1 fuzzy" in status
    assert "1 retired, 1 new, 1 reworded" in i18n("update")
    assert i18n("status") == status
    new = find("Reset your password now")
    assert (new.translations, new.fuzzy, new.comments) == (("Réinitialisez",), True, ("Be brief",))
    assert new.previous == Source("Reset your password")
    assert not msgfmt_errors(catalog_path("fr"))

    write_mail(subject='{{ _("Reset your password") }}')
    i18n("update")
    (old,) = read_catalog("fr").entries
    assert (old.translations, old.fuzzy) == (("Réinitialisez",), False)
    assert "Thanks" not in catalog_path("fr").read_text()
    assert not msgfmt_errors(catalog_path("fr"))


def test_a_catalog_typed_without_locations_offers_its_old_wording_too():
    write_catalog("fr", entry("Reset your password", "Réinitialisez"))
    write_mail(subject='{{ _("Reset your password now") }}')
    i18n("update")
    assert find("Reset your password now").previous == find("Reset your password").source


def test_a_string_that_gains_a_plural_turns_fuzzy():
    write_catalog("fr", entry("%(num)s parcel", "%(num)s colis", OURS))
    write_mail(subject=PLURAL)
    i18n("update")
    assert find("%(num)s parcel").translations == ("%(num)s colis", "")
    assert find("%(num)s parcel").fuzzy


def test_update_leaves_the_apps_entries_alone_and_a_second_run_changes_nothing():
    write_file("templates/index.html", "")
    write_mail(subject='{{ _("Shared") }} {{ _("Ours") }} {% trans %}20%{% endtrans %}')
    apps = [
        entry("Cart", "Panier", "# Not « chariot »\n#: shop/views.py:3"),
        entry("Nowhere", "Nulle part"),
        entry("Shared", "Partagé", "#: shop/views.py:4"),
        entry("Both", "Les deux", f"{OURS} shop/views.py:5"),
        entry("Home", "Accueil", "#: templates/index.html:1"),
        entry("20%", "20 %", "#: shop/templates/hello/body.txt:1"),
    ]
    before = write_catalog("fr", *apps).read_text()
    i18n("update")
    after = catalog_path("fr").read_text()
    assert after == f'{before}\n{OURS}\nmsgid "Ours"\nmsgstr ""\n'
    i18n("update")
    assert catalog_path("fr").read_text() == after


@pytest.mark.parametrize(("locale", "original"), REAL_CATALOGS)
def test_update_only_adds_lines_to_a_real_catalog(locale, original):
    write_file(catalog_path(locale), original.read_bytes())
    write_mail(subject='{{ _("Password") }} {{ _("Your parcel is here") }}', text=PLURAL)
    i18n("update")
    remaining = iter(catalog_path(locale).read_bytes().splitlines())
    assert all(line in remaining for line in original.read_bytes().splitlines())
    assert find("Your parcel is here", locale)
    assert msgfmt_errors(catalog_path(locale)) == msgfmt_errors(original)


def test_update_keeps_the_encoding_and_the_line_ends():
    write_mail(subject='{{ _("Café") }}')
    added = f'\n{OURS}\nmsgid "Café"\nmsgstr ""\n'
    files = {
        "fr": lambda text: (header("fr", "ISO-8859-1") + text).encode("latin-1"),
        "de": lambda text: codecs.BOM_UTF8 + (header() + text).replace("\n", "\r\n").encode(),
    }
    for locale, encode in files.items():
        write_file(catalog_path(locale), encode(entry("Tea", "Thé").rstrip()))
    i18n("update")
    for locale, encode in files.items():
        assert catalog_path(locale).read_bytes() == encode(entry("Tea", "Thé") + added)
    write_mail(subject='{{ _("5 €") }}')
    assert "'€' cannot be written in iso-8859-1" in i18n("update", status=1)


def test_a_first_plural_brings_its_rule_to_the_header():
    write_file(catalog_path("pl"), 'msgid ""\nmsgstr "Language: pl"\n')
    write_mail(text=PLURAL)
    i18n("update")
    assert read_catalog("pl").stated_rule.size == 3


@pytest.mark.parametrize(
    "broken", ["templates/_partials/x.txt", "locales/pl/LC_MESSAGES/messages.po"]
)
def test_update_stops_at_a_file_that_does_not_parse_and_writes_nothing(broken):
    write_mail(subject='{{ _("New") }}')
    before = write_catalog("fr", entry("Old", "Vieux", OURS)).read_bytes()
    write_file(broken, "\n{% if %}")
    assert f"{broken}:2" in i18n("update", status=1)
    assert catalog_path("fr").read_bytes() == before


def test_update_without_templates_retires_nothing():
    write_catalog("fr", entry("Old", "Vieux", OURS))
    assert "no such folder" in i18n("update", status=1)


def test_check_fails_on_a_stale_catalog_but_not_on_a_moved_line():
    write_mail(text='{{ _("Hi") }}')
    before = write_catalog("fr").read_bytes()
    assert "stale (1 new)" in i18n("update", "--check", status=1)
    assert catalog_path("fr").read_bytes() == before
    i18n("update")
    write_mail(text='\n\n{{ _("Hi") }}')
    i18n("update", "--check")


def pybabel_update(*options):
    for arguments in (
        ["extract", "-F", "babel.cfg", *options, "-o", "app.pot", "."],
        ["update", "-N", "-i", "app.pot", "-d", "locales"],
    ):
        CommandLineInterface().run(["pybabel", "-q", *arguments])


@pytest.fixture
def shared_with_an_app():
    write_file("app.py", '_("Cart")')
    write_mail(text=PLURAL + "{{ npgettext('size', 'One', 'Many', n) }}")
    write_file("templates/_layouts/base.txt", '{# Translators: formal #}{{ _("Bye") }}')
    write_file(
        "babel.cfg",
        "[python: **.py]\n[courriel: templates/**.mjml]\n[courriel: templates/**.txt]\n",
    )
    write_catalog("fr", entry("Bye", "Au revoir", "#: templates/_layouts/base.txt:1"))


@pytest.mark.usefixtures("shared_with_an_app")
def test_pybabel_with_our_extractor_keeps_the_mails_strings():
    pybabel_update("--ignore-dirs=.*")
    assert find("Bye").translations == ("Au revoir",)
    assert find("Cart")
    before = catalog_path("fr").read_bytes()
    i18n("update")
    assert catalog_path("fr").read_bytes() == before


@pytest.mark.usefixtures("shared_with_an_app")
def test_pybabel_takes_only_the_functions_that_it_is_given():
    pybabel_update("--ignore-dirs=.*", "--no-default-keywords", "--keyword=_")
    assert {each.source.singular for each in read_catalog("fr").entries} == {"Bye", "Cart"}


@pytest.mark.usefixtures("shared_with_an_app")
def test_update_revives_what_pybabel_made_obsolete():
    pybabel_update()
    assert '#~ msgid "Bye"' in catalog_path("fr").read_text()
    assert "1 revived" in i18n("update")
    assert (find("Bye").translations, find("Bye").fuzzy) == (("Au revoir",), False)
    assert not read_catalog("fr").obsolete


def test_update_keeps_a_pot_file_in_step():
    write_mail(subject='{{ _("Hi") }}')
    shutil.move(write_catalog("fr"), "locales/messages.pot")
    i18n("update")
    assert 'msgid "Hi"' in Path("locales/messages.pot").read_text()


def test_status_counts_by_locale_and_by_mail():
    write_mail("one", subject='{{ _("a") }} {{ _("b") }}')
    write_mail("two", subject='{{ _("a") }} {{ _("c") }} {{ _("%(d)s", d=1) }}')
    write_catalog("fr", entry("a", "A"), entry("b", "B", "#, fuzzy"), entry("%(d)s", "D"))
    assert [" ".join(line.split()) for line in i18n("status").splitlines()] == [
        "fr 25% 1/4 1 missing, 1 fuzzy, 1 broken",
        "one 50% 1/2 1 fuzzy",
        "two 33% 1/3 1 missing, 1 broken",
    ]
    assert json.loads(i18n("status", "--json"))["fr"]["mails"]["two"]["broken"] == 1


@given(
    st.text(
        st.sampled_from('\\"\n\t#~% a') | st.characters(codec="utf-8", min_codepoint=1),
        max_size=300,
    )
)
def test_any_translation_is_read_back_as_written(text):
    data = "\n".join([header(), entry("a", "1"), entry("b", "2")]).encode()
    catalog = Catalog(data, Path("fr.po"), "fr")
    edit = CatalogEdit(catalog)
    edit.replace(catalog.entries[0], replace(catalog.entries[0], translations=(text,)))
    written = Catalog(edit.data(), Path("fr.po"), "fr")
    assert [each.translations for each in written.entries] == [(text,), ("2",)]
    assert read_po(edit.data().split(b"\n"))["a"].string == text


def retired(text):
    return "".join(
        f"#~ {line}" if line.startswith("msg") else line for line in text.splitlines(True)
    )


@pytest.mark.parametrize("place", [OURS, "#: shop/views.py:1", ""])
@pytest.mark.parametrize("subject", ['{{ _("Hi") }}', "Hi"])
@pytest.mark.parametrize(
    ("live", "copies", "kept", "fuzzy"),
    [
        (entry("Hi", ""), [entry("Hi", "Salut", "# Zoé")], "Salut", False),
        (entry("Hi", "Bonjour"), [entry("Hi", "Salut", "# Zoé")], "Bonjour", False),
        (entry("Hi", "Haut", "#, fuzzy"), [entry("Hi", "Salut", "# Zoé")], "Salut", False),
        (entry("Hi", ""), [entry("Hi", "Salut", "# Zoé\n#, fuzzy")], "Salut", True),
        (entry("Hi", ""), [entry("Hi", "Salut"), entry("Hi", "", "# Zoé")], "Salut", False),
        (entry("Hi", ""), [entry(("Hi", "His"), ["Salut", "Saluts"], "# Zoé")], "Salut", True),
    ],
)
def test_update_merges_a_string_that_is_both_live_and_obsolete(
    place, subject, live, copies, kept, fuzzy
):
    write_mail(subject=subject)
    path = write_catalog("fr", f"{place}\n{live}", *map(retired, copies))
    assert "duplicate" in msgfmt_errors(path)
    i18n("update", "--check", status=1)
    i18n("update")
    catalog = read_catalog("fr")
    [merged] = catalog.entries + catalog.obsolete
    assert (merged.translations, merged.fuzzy, merged.comments) == ((kept,), fuzzy, ("Zoé",))
    assert not msgfmt_errors(path)
    i18n("update", "--check")


def test_update_merges_obsolete_copies_and_revives_the_translated_one():
    write_mail(subject='{{ _("Hi") }}')
    copies = [entry("Hi", "Salut"), entry("Bye", ""), entry("Hi", ""), entry("Bye", "Ciao")]
    path = write_catalog("fr", *map(retired, copies), '#~ msgid "a" msgstr "b"')
    i18n("update")
    assert find("Hi").translations == ("Salut",)
    assert [each.translations for each in read_catalog("fr").obsolete] == [("Ciao",), ("b",)]
    assert not msgfmt_errors(path)


def update_during(change):
    """Run `i18n update`, and let `change` happen to the French catalog once it has been read."""
    write_mail(subject='{{ _("Hi") }}', text='{{ _("New") }}')
    path = write_catalog("fr", entry("Hi", "", OURS))
    early = write_catalog("de", entry("Hi", "", OURS))
    before = early.read_bytes()
    with ThreadPoolExecutor() as pool:
        # While French is locked, the update has read both catalogs and written only German.
        lock = os.open(path.parent, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        update = pool.submit(run_courriel, "i18n", "update")
        try:
            wait_until(lambda: early.read_bytes() != before)
            change()
        finally:
            os.close(lock)
        return update.result()


def test_a_translation_that_an_editor_saves_during_an_update_is_kept():
    assert update_during(lambda: write_catalog("fr", entry("Hi", "Salut", OURS))).returncode == 0
    assert find("Hi").translations == ("Salut",)
    assert find("New")


def test_a_catalog_that_is_removed_during_an_update_is_not_put_back():
    assert "the catalog was removed meanwhile" in update_during(catalog_path("fr").unlink).stderr
    assert not catalog_path("fr").exists()


@pytest.mark.parametrize("command", ["update", "status"])
def test_with_no_catalog_the_commands_say_how_to_start_one(command):
    write_mail()
    assert "courriel i18n add" in i18n(command)


def test_a_readme_among_the_partials_is_no_template():
    write_mail(subject='{{ _("Hi") }}')
    write_file("templates/_partials/README.md", "Start a condition with {% if")
    i18n("add", "fr")
    assert [each.source.singular for each in read_catalog("fr").entries] == ["Hi"]


def test_mark_tells_what_it_left_and_when_nothing_is_new():
    write_mail(subject="Hello", text="{% if n %}One{% else %}Two{% endif %} of them")
    assert "subject.txt: 1 marked" in i18n("mark", "hello")
    assert i18n("mark").endswith("Nothing was marked.\n")


def test_an_obsolete_entry_on_one_line_is_revived_whole():
    write_mail(subject='{{ _("Hi") }}')
    write_catalog("fr", '#~| msgid "Hey"\n#~ msgid "Hi" msgstr "Salut"\n#~\n')
    i18n("update")
    assert find("Hi").translations == ("Salut",)
    assert not msgfmt_errors(catalog_path("fr"))


def test_an_obsolete_entry_on_one_line_stays_obsolete_when_it_is_merged():
    write_mail()
    write_catalog("fr", '#~ msgid "Hi" msgstr "Salut"\n', '# Why\n#~ msgid "Hi"\n#~ msgstr ""\n')
    i18n("update")
    [kept] = read_catalog("fr").obsolete
    assert (kept.translations, kept.comments) == (("Salut",), ("Why",))
    assert not read_catalog("fr").entries
