import logging
from decimal import Decimal
from pathlib import Path

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import SettingsError, TemplateError
from courriel.html import TokenKind, scan
from courriel.i18n.catalogs import Catalog
from courriel.i18n.languages import available_locales
from courriel.i18n.markup import Vocabulary
from courriel.i18n.names import locale_named
from courriel.i18n.placeholders import Pattern, spell_percents
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator, translator_for
from courriel.project.files import Files
from courriel.rendering.marked import uses_in
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel.translating.faults import Users
from courriel.translating.review import TranslationState, assess
from tests.support.catalogs import catalog_path, entry, header, write_catalog
from tests.support.projects import write_file, write_mail

FILES = ("%(num)s file", "%(num)s files")


def render(text, locale="fr", **context):
    write_mail(text=text)
    return Renderer(Settings()).render("hello", context, locale=locale)


def translator(locale, **settings):
    return translator_for(Settings(**settings), locale, Files())


@pytest.mark.parametrize("call", ['{{ _("%s") }}', "{%% trans %%}%s{%% endtrans %%}"])
@pytest.mark.parametrize("msgid", ["100% secure", "100%% secure"])
@pytest.mark.parametrize("msgstr", ["50 % de remise", "50 %% de remise"])
def test_a_percent_sign_is_text_however_it_is_spelt(call, msgid, msgstr):
    write_catalog("fr", entry(msgid, msgstr))
    assert render(call % "100% secure").text == "50 % de remise"
    assert render(call % "100% secure", "en").text == "100% secure"


def test_percent_signs_and_placeholders_mix():
    write_catalog("fr", entry("Save 20% on %(item)s", "20 % (TTC) sur %(item)s, %s %d 100%"))
    mail = render("{% trans %}Save 20% on {{ item }}{% endtrans %}", item="%(item)s %%")
    assert mail.text == "20 % (TTC) sur %(item)s %%, %s %d 100%"


def test_a_placeholder_may_lay_a_number_out():
    assert render('{{ _("%(p).2f on %(d)02d, %(n)d", p=1.5, d=3, n="1 200") }}').text == (
        "1.50 on 03, 1 200"
    )


def test_a_layout_never_cuts_or_refuses_a_value_that_is_text():
    assert render('{{ _("%(a).2s, %(b).2f", a="Zoé", b="free") }}').text == "Zoé, free"


@pytest.mark.parametrize(
    "slip",
    ["Code", "Code %(cod)s", "Code %(code)", "Code % (code)s", "Code {code}", "%(code)s %(x)s"],
)
def test_a_translation_with_a_wrong_placeholder_falls_back(slip):
    write_catalog("fr", entry("Code %(code)s", "Votre code %(code)s"))
    write_catalog("fr_CA", entry("Code %(code)s", slip))
    assert render('{{ _("Code %(code)s", code=42) }}', "fr_CA").text == "Votre code 42"


def test_a_plural_form_may_leave_out_the_count_and_nothing_else():
    source = ("{0} day for {1}", "{0} days for {1}")
    source = [text.format("%(days)s", "%(name)s") for text in source]
    write_catalog("fr", entry(source, ["Un jour pour %(name)s", "%(days)s jours"]))
    text = "{% trans days=n %}{{ days }} day for {{ name }}{% pluralize %}{{ days }} days for {{ name }}{% endtrans %}"  # noqa: E501
    assert render(text, n=1, name="Zoé").text == "Un jour pour Zoé"
    assert render(text, n=2, name="Zoé").text == "2 days for Zoé"


def test_a_placeholder_with_no_value_is_an_error_at_its_line():
    with pytest.raises(TemplateError, match=r"body.mjml:2: .*%\(name\)s.*'nmae'"):
        render('{{ _("Hi %(name)s", nmae="Jo") }}')


@pytest.mark.parametrize(
    ("source", "translation", "html"),
    [
        ("Hi", 'a < b & "c" <i>d</i>', "a &lt; b &amp; &quot;c&quot; &lt;i&gt;d&lt;/i&gt;"),
        ("Hi", "R&amp;D", "R&amp;amp;D"),
        ("<b>Hi</b>", "<B>Salut</B> <i>R&D", "<b>Salut</b> &lt;i&gt;R&amp;D"),
        ("a<br>b&nbsp;c", "x<br />y&nbsp;z<br>", "x<br>y&nbsp;z<br>"),
        ("<b>%(v)s</b> & co", "<b>%(v)s</b> & cie", "<b>&lt;1&gt;</b> &amp; cie"),
        ("<a href='%(v)s'>x</a>", '<a href="%(v)s">y</a>', "<a href='&lt;1&gt;'>y</a>"),
        ("<a href='/'>x</a>", "<a href=/x>y</a>", "&lt;a href=/x&gt;y&lt;/a&gt;"),
        ("<b>Hi</b>", "<b>Salut", "<b>Hi</b>"),
    ],
)
def test_only_the_tags_of_the_source_stay_tags(source, translation, html):
    write_catalog("fr", entry(source, translation))
    assert f"[{html}]" in render("[{{ _(" + repr(source) + ", v='<1>') }}]").html


@given(
    st.lists(st.sampled_from([*"<>&\"'/ a=", "<b>", "</b>", "<i>", "<b onclick=x>"])).map("".join)
)
def test_no_translation_brings_markup_of_its_own(text):
    html = Vocabulary(["<b>x</b>"]).to_html(text)
    assert {each.text for each in scan(html) if each.kind is not TokenKind.TEXT} <= {"<b>", "</b>"}
    assert not set("<>\"'") & set(html.replace("<b>", "").replace("</b>", ""))


@given(st.text("%()sa d"))
def test_doubling_the_percent_signs_changes_nothing_that_shows(text):
    class Names(dict):
        def __missing__(self, name):
            return f"<{name}>"

    assert Pattern(spell_percents(text, "%%")).fill(Names()) == Pattern(text).fill(Names())


def test_the_empty_string_is_not_the_header():
    write_catalog("fr")
    assert render('[{{ _("") }}]').text == "[]"


def test_unfinished_entries_fall_back_string_by_string():
    write_catalog("fr", entry("a", "fr-a"), entry("b", "fr-b"), entry(FILES, ["un", "des"]))
    write_catalog(
        "fr_CA",
        entry("a", "ca-a", "#, fuzzy"),
        entry("b", ""),
        entry("c", "ca-c"),
        entry(FILES, ["ca-un", ""]),
        '#~ msgid "d"\n#~ msgstr "ca-d"\n',
    )
    plural = f"{{{{ ngettext{(*FILES, 2)} }}}}"
    mail = render('{{ _("a") }} {{ _("b") }} {{ _("c") }} {{ _("d") }} ' + plural, "fr_CA")
    assert mail.text == "fr-a fr-b ca-c d des"


FORMS = st.sampled_from(["", "un", "%(who)s", "%(num)s %(who)s", "%(who)", "<b>%(who)s", "%(x)s"])


@given(st.lists(FORMS, min_size=1, max_size=4), st.booleans())
def test_what_counts_as_translated_is_what_mails_use(forms, fuzzy):
    source = Source("S <b>%(who)s</b>", "P %(num)s <b>%(who)s</b>")
    text = header("pl") + entry(source.texts, forms, "#, fuzzy" * fuzzy)
    catalog = Catalog(text.encode(), catalog_path("pl"), "pl")
    translate = Translator("pl", Locale("pl"), [catalog], Locale("en")).translate
    shown = [
        translate(source, {"who": "jo", "num": str(n)}, count=n, html=False) for n in (1, 2, 5)
    ]
    state = assess(source, catalog.entries[0], catalog, Users()).state
    assert (state is TranslationState.TRANSLATED) == all(each[0] not in "SP" for each in shown)


def test_a_context_tells_two_strings_apart():
    write_catalog("fr", entry("Free", "Libre"), entry("Free", "Offerte", 'msgctxt "cost"'))
    assert render('{{ _("Free") }} {{ pgettext("cost", "Free") }}').text == "Libre Offerte"


@pytest.mark.parametrize(
    ("locale", "counts", "forms"),
    [
        ("fr", [0, 1, 2, "2", " 1", 1.5, 2.0, Decimal(3), -1, 10**6], "aabbaabbab"),
        ("pl", [1, 2, 5, 22, 112, "22"], "abcbcb"),
        ("en", [0, 1, 2, "1", 1.5], "PSPSP"),
    ],
)
def test_the_count_picks_the_form(locale, counts, forms):
    write_catalog("fr", entry(("S", "P"), "ab"))
    write_catalog("pl", entry(("S", "P"), "abc"))
    translate = translator(locale).translate
    assert "".join(translate(Source("S", "P"), {}, count=n, html=False) for n in counts) == forms


@pytest.mark.parametrize("count", [None, "two", [1], float("nan"), "1e999"])
def test_a_count_must_be_a_number(count):
    with pytest.raises(TemplateError, match="must be a number"):
        translator("en").translate(Source("S", "P"), {}, count=count, html=False)


@pytest.mark.parametrize(
    ("asked", "used", "formats"),
    [
        ("FR", "fr", "fr"),
        ("fr-CA", "fr", "fr_CA"),
        ("fr_ca.UTF-8", "fr", "fr_CA"),
        ("fr-US", "fr", "fr"),
        ("pt-BR", "pt_BR", "pt_BR"),
        ("pt", "pt_BR", "pt_BR"),
        ("en-GB", "en", "en_GB"),
        ("de-CH", "en", "en"),
        ("fr-FR,fr;q=0.9,en;q=0.8", "fr", "fr_FR"),
        ("de, en;q=0.2, fr-CH; q=0.5, *;q=0.1", "fr", "fr_CH"),
        ("en-GB,fr;q=0.9", "en", "en_GB"),
        ("fr;q=0,pt;q=x", "en", "en"),
        ("zh-Hant-TW", "zh_Hant", "zh_Hant_TW"),
        ("zh-TW", "zh_Hant", "zh_Hant_TW"),
        ("zh-CN", "en", "en"),
        ("sr-Latn", "sr_Latn", "sr_Latn"),
        *[(junk, "en", "en") for junk in (None, "", "../fr", "fr/..", "\0", "é", "x" * 10**6)],
    ],
    ids=lambda value: repr(value)[:14],
)
def test_a_requested_locale_is_normalised_and_falls_back(asked, used, formats):
    for folder in ("fr", "pt-br", "zh_Hant", "sr@latin"):
        write_catalog(folder)
    found = translator(asked)
    assert (found.locale, str(found.formats)) == (used, formats)


def test_any_text_is_a_safe_locale():
    settings = Settings()

    @given(st.text() | st.from_regex(r"[a-z]{2,3}([-_@][A-Za-z0-9]{2,8}){0,3}", fullmatch=True))
    def falls_back(asked):
        assert translator_for(settings, asked, Files()).locale in ("en", "en_XA", "ar_XB")

    falls_back()


def test_sources_may_be_in_another_language():
    write_catalog("en", entry("Salut", "Hi"))
    assert available_locales(Settings(default_locale="FR")) == ["fr", "en"]
    french = translator("de", default_locale="fr")
    assert french.translate(Source("S", "P"), {}, count=0, html=False) == "S"
    assert translator("en", default_locale="fr").translate(Source("Salut"), {}, html=False) == "Hi"


def test_a_new_or_changed_catalog_is_seen_at_once():
    write_catalog("de")
    assert render('{{ _("Hi") }}', "pt-BR").text == "Hi"
    for greeting in ("Olá", "Oié"):
        write_catalog("pt-BR", entry("Hi", greeting))
        assert render('{{ _("Hi") }}', "pt-BR").text == greeting


def test_a_broken_catalog_is_an_error_but_production_logs_it_once_and_falls_back(caplog):
    write_catalog("fr", entry("Hi", "Salut"))
    write_file(catalog_path("fr_CA"), header() + '\nmsgid "Hi"\nmsgstr "Bonjour\n')
    with pytest.raises(TemplateError, match=r"fr_CA/LC_MESSAGES/messages.po:7: a quote"):
        translator("fr_CA")
    for _ in range(3):
        found = translator("fr_CA", environment="production")
        assert (found.locale, found.translate(Source("Hi"), {}, html=False)) == ("fr", "Salut")
    assert [record.levelno for record in caplog.records] == [logging.ERROR]


def test_pseudo_locales_change_the_words_alone():
    text = """Typed {{ _('Hi <a href="%(url)s">%(name)s</a>', url="/u", name="Jo") }}"""
    assert 'Typed [Ĥîî <a href="/u">Jo</a>]' in render(text, "en-XA").html
    mirrored = render(text, "ar_XB").html
    assert 'dir="rtl"' in mirrored
    assert "\u202eHi\u202c" in mirrored
    assert translator("en_XA", environment="production").locale == "en"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Write to <help@example.com>", "Write to &lt;help@example.com&gt;"),
        ("x <y or <b>z</b>", "x &lt;y or <b>z</b>"),
        ('<a title="A > B">z</a>', '<a title="A > B">z</a>'),
    ],
)
def test_only_what_is_plainly_a_tag_stays_one(source, expected):
    assert Vocabulary([source]).to_html(source) == expected


def test_a_placeholder_with_no_value_is_named_when_the_string_comes_from_the_context():
    with pytest.raises(TemplateError, match=r"body.mjml:2: .* no value for %\(name\)s.*mean 'nam'"):
        render('{{ _(greeting, nam="Jo") }}', "en", greeting="Hi %(name)s")


def test_a_note_with_no_string_after_it_belongs_to_none():
    uses = uses_in(b'{{ _("Hi") }}\n{# Translators: left over #}', Path("body.txt"))
    assert [use.notes for use in uses] == [()]


def test_a_default_locale_that_is_no_locale_is_refused():
    with pytest.raises(SettingsError, match="default_locale"):
        translator("fr", default_locale="English")


@pytest.mark.parametrize(
    ("typed", "locale"),
    [
        ("French (fr_CA)", "fr_CA"),
        ("Chinese (Traditional)", "zh_Hant"),
        ("French (Atlantis)", None),
        ("Elvish (Canada)", None),
    ],
)
def test_a_language_is_found_with_a_detail_in_brackets(typed, locale):
    assert locale_named(typed) == locale
