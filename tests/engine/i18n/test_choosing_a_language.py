"""From what a reader asks for, and what the project has, to the language of the mail."""

import shutil
from pathlib import Path

import pytest
from babel.localedata import locale_identifiers
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from courriel import Mailer, Settings, SettingsError
from courriel.cli import main
from courriel.i18n.fallback import choices
from courriel.i18n.locales import formats_for, nearest, normalize
from courriel.project.files import Files
from tests.support.catalogs import catalog_path, entry, write_catalog
from tests.support.projects import write_file, write_mail

HI = '{{ _("Hi") }}'


def render(locale, **settings):
    return Mailer(Settings(**settings)).render("hello", locale=locale)


def courriel(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def greet_in(folders):
    """Each catalog answers with its own folder's name."""
    write_mail(text=HI)
    for folder in folders.split():
        write_catalog(folder, entry("Hi", folder))


@pytest.mark.parametrize(
    ("folders", "asked", "served"),
    [
        *[
            ("zh_CN zh_TW", asked, "zh_CN")
            for asked in ("zh-hans", "zh", "zh-SG", "zh-Hans-HK", "cmn")
        ],
        *[("zh_CN zh_TW", asked, "zh_TW") for asked in ("zh-Hant", "zh-HK", "zh-MO", "zh-Hant-CN")],
        ("zh_Hans zh_Hant", "zh-CN", "zh_Hans"),
        ("zh_HK zh_TW", "zh-MO", "zh_HK"),
        ("zh_HK zh_TW", "zh-Hant", "zh_TW"),
        ("zh zh_TW", "zh-HK", "zh_TW"),
        ("sr sr@latin", "sr-ME", "sr@latin"),
        ("sr_RS sr_Latn", "sr-Cyrl", "sr_RS"),
        ("sr_Latn", "sh", "sr_Latn"),
    ],
)
def test_a_reader_gets_the_catalog_in_their_script(folders, asked, served):
    greet_in(folders)
    assert render(asked).text == served


@pytest.mark.parametrize(
    ("folders", "asked"),
    [("zh zh_CN", "zh-TW"), ("zh_TW", "zh"), ("sr", "sr-Latn"), ("uz", "uz-Cyrl"), ("pa", "pa-PK")],
)
def test_a_reader_never_gets_the_other_script(folders, asked):
    greet_in(folders)
    assert (render(asked).text, render(asked).locale) == ("Hi", "en")


CLDR_LOCALES = [name for name in map(normalize, sorted(locale_identifiers())) if name]


@pytest.mark.parametrize("name", ["zh_Hans_HK", "zh_Hans_MO", "sr_Cyrl_ME", "ku_Latn_IQ"])
def test_formats_keep_a_script_that_is_not_the_regions_usual_one(name):
    assert str(formats_for(name)) == name


@given(st.sampled_from(CLDR_LOCALES))
def test_no_catalog_that_serves_a_locale_of_cldr_runs_the_other_way(asked):
    served = nearest(asked, CLDR_LOCALES)
    assert served[0] == asked
    assert len({formats_for(name).text_direction for name in served}) == 1


@pytest.mark.parametrize(
    ("folders", "asked", "served"),
    [
        ("es es_419", "es-MX", "es_419"),
        ("es es_419", "es-ES", "es"),
        ("es_AR es_ES", "es-MX", "es_AR"),
        ("es_AR es_ES", "es", "es_ES"),
        ("fr_FR", "fr-CA", "fr_FR"),
        ("fr_CA fr_FR", "fr-BE", "fr_FR"),
        ("fr_CA", "fr", "fr_CA"),
        ("de_DE fr_FR", "fr-CA, de;q=0.9", "fr_FR"),
        ("pt_BR pt_PT", "pt-AO", "pt_PT"),
        ("pt_BR pt_PT", "pt", "pt_BR"),
        ("no", "nb-NO", "no"),
        ("nb nn", "no", "nb"),
        ("nb no", "no", "no"),
        ("nb_NO", "nn", "nb_NO"),
        ("he", "iw", "he"),
        ("iw", "he-IL", "iw"),
        ("id", "in_ID", "id"),
        ("tl", "fil-PH", "tl"),
        ("de", "deu", "de"),
        ("en_GB", "en-UK", "en_GB"),
        ("en_GB", "en-US", "Hi"),
        ("en_GB", "en", "Hi"),
    ],
)
def test_a_reader_gets_the_nearest_catalog(folders, asked, served):
    greet_in(folders)
    assert render(asked).text == served


def test_the_choices_are_the_languages_on_offer_and_last_the_default_one():
    for locale in ("fr", "es"):
        write_catalog(locale, entry("Hi", locale))
    found = choices(Settings(), "es, de;q=0.9, fr;q=0.8", Files())
    assert [(each.locale, bool(each.own)) for each in found] == [
        ("es", True),
        ("fr", True),
        ("en", False),
    ]


def test_an_old_code_gets_its_languages_direction():
    greet_in("iw")
    assert 'dir="rtl"' in render("iw").html


def test_a_string_falls_back_through_the_parents_and_then_the_other_regions():
    write_mail(text=" ".join(f"{{{{ _('{name}') }}}}" for name in "abcde"))
    for folder, names in {"es_MX": "a", "es_419": "ab", "es": "abc", "es_AR": "abcd"}.items():
        write_catalog(folder, *(entry(name, folder) for name in names))
    assert render("es-MX").text == "es_MX es_419 es es_AR e"


PRICED = '{{ _("Total") }} {{ 1234.5|number }} {{ "2030-01-15"|date }} {{ locale }} {{ dir }}'


@pytest.mark.parametrize(
    "entries",
    [
        [],
        [entry("Total", "")],
        [entry("Total", "المجموع", "#, fuzzy")],
        [entry("Total", "%(x)s المجموع")],
        [entry("The app's own", "تطبيق")],
    ],
)
def test_a_mail_that_is_not_translated_yet_is_the_source_languages_in_every_way(entries):
    write_mail(text=PRICED)
    write_catalog("ar", *entries)
    assert render("ar-EG") == render("en")


def test_a_mail_takes_the_language_once_it_is_translated():
    write_mail(text=PRICED)
    write_catalog("ar", entry("Total", "المجموع"))
    mail = render("ar")
    assert mail.text.endswith("ar rtl")
    assert 'dir="rtl"' in mail.html


def test_a_mail_with_no_marked_string_keeps_the_locale_asked_for():
    write_mail(text="{% if locale == 'ar' %}مرحبا{% endif %} {{ dir }}")
    write_catalog("ar")
    assert (render("ar").text, render("ar").locale) == ("مرحبا rtl", "ar")


def test_what_mails_share_does_not_turn_an_untranslated_one_around():
    write_file("templates/_partials/footer.txt", '{{ _("Help") }}')
    footer = '{% include "_partials/footer.txt" %}'
    write_mail(
        subject='{{ _("a") }}', text=HI + "".join(f"{{{{ _('{c}') }}}}" for c in "bcd") + footer
    )
    write_catalog("ar", entry("Hi", "مرحبا"), entry("Help", "مساعدة"))
    assert (render("ar").locale, render("ar").text) == ("en", "مرحباbcdمساعدة")
    write_catalog("ar", entry("a", "أ"))
    assert render("ar").locale == "ar"

    write_mail(text=footer)
    assert render("ar").locale == "en"
    write_catalog("ar", entry("Help", "مساعدة"))
    assert render("ar").locale == "ar"


def test_an_untranslated_language_gives_way_to_the_readers_next():
    greet_in("fr")
    write_catalog("ar")
    assert render("ar, fr;q=0.8").text == "fr"


def test_only_the_listed_languages_are_offered_and_checked():
    greet_in("fr zh_CN")
    write_catalog("fr_CA")
    write_catalog("de", entry("Hi", "Hallo", "#, fuzzy"))
    write_catalog("it", entry("Hi", "Ciao"))
    write_file("pyproject.toml", '[tool.courriel]\nlanguages = ["fr-CA", "zh-hans"]')
    served = [(mail.locale, mail.text) for mail in map(render, ("fr", "zh", "it"))]
    assert served == [("fr_CA", "fr"), ("zh_CN", "zh_CN"), ("en", "Hi")]
    assert "locales/de" not in courriel("check").output
    assert "languages setting" in courriel("i18n", "add", "pl").output


def keep_only_compiled():
    catalog_path("fr").rename(catalog_path("fr").with_suffix(".mo"))


def misplace():
    catalog_path("fr").rename("locales/fr.po")
    shutil.rmtree("locales/fr")


@pytest.mark.parametrize(
    ("setting", "mishap", "expected"),
    [
        ('locales = "locale"', None, "there is no folder locale,"),
        ('locales = "locales"', lambda: shutil.rmtree("locales"), "there is no folder locales,"),
        ('domain = "django"', lambda: Path("locales").rename("locale"), "no folder locales,"),
        ('domain = "mesages"', None, "Did you mean 'messages'?"),
        ('domain = "django"', None, "The folder has messages."),
        ('languages = ["en", "fr", "de"]', None, "no catalog locales/de/LC_MESSAGES/messages.po"),
        ('languages = ["fr", "fr_CA"]', None, "languages lists 'fr_CA'"),
        ('languages = ["French"]', None, "'French', which is not a locale"),
        ('languages = ["fr"]', lambda: shutil.rmtree("locales"), "languages lists 'fr'"),
        ("", keep_only_compiled, "Deploy the .po files"),
        ("", misplace, "fr/LC_MESSAGES/messages.po"),
        ("", lambda: Path("locales/fr").rename("locales/french"), "Name each folder"),
    ],
)
def test_catalogs_that_are_expected_and_absent_stop_every_gate(setting, mishap, expected):
    greet_in("fr")
    write_file("pyproject.toml", f"[tool.courriel]\n{setting}")
    if mishap:
        mishap()
    for start in (Mailer().check, lambda: Mailer().render("hello")):
        with pytest.raises(SettingsError) as caught:
            start()
        assert expected in str(caught.value)
    for command in ("check", "i18n status", "i18n update --check"):
        result = courriel(*command.split())
        assert (result.exit_code, expected in result.output) == (1, True)


def test_a_new_project_knows_when_it_is_deployed_without_its_catalogs():
    courriel("init")
    shutil.rmtree("locales")
    assert "there is no folder locales" in courriel("check").output
    assert courriel("i18n", "add", "de").exit_code == 0
    Mailer().check()


def test_a_project_in_one_language_needs_no_catalog():
    write_mail(text=HI)
    assert render("fr").text == "Hi"
    write_file("locales/fr/LC_MESSAGES/app.po", entry("Hi", "Salut"))
    assert render("fr", languages=["en"]).text == "Hi"


def test_an_app_that_only_enqueues_jobs_needs_no_folder(courriel_outbox):
    write_file("pyproject.toml", '[tool.courriel]\nlocales = "locales"\nlanguages = ["fr"]')
    assert Mailer().enqueue(None, "refund", {}).outcome == "queued"
