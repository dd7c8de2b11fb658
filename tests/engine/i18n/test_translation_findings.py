import pytest

from courriel.checks.translations import translation_findings
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.typography import fix_spacing
from tests.support.catalogs import catalog_path, entry, write_catalog
from tests.support.processes import run_courriel
from tests.support.projects import write_file, write_mail

CODE = '{{ _("Code %(code)s", code=1) }}'
DAYS = '{{ ngettext("%(d)s day, %(who)s", "%(d)s days, %(who)s", n, d=n | number, who=who) }}'
DAYS_SOURCE = ("%(d)s day, %(who)s", "%(d)s days, %(who)s")
LINK = """{{ _('<b>See</b> <a href="/x">it</a>') }}"""
LINK_SOURCE = '<b>See</b> <a href="/x">it</a>'


def findings(template):
    path = write_mail(text=template) / "body.txt"
    return translation_findings(Settings(), [path], Files())


@pytest.mark.parametrize(
    ("template", "written", "expected"),
    [
        (CODE, entry("Code %(code)s", "%(code)s, à 100 %"), []),
        (CODE, "", ["missing-translation"]),
        (CODE, entry("Code %(code)s", ""), ["missing-translation"]),
        (CODE, entry("Code %(code)s", "%(code)s", "#, fuzzy"), ["fuzzy-translation"]),
        (CODE, entry("Code %(code)s", "Code"), ["broken-translation"]),
        (CODE, entry("Code %(code)s", "%(cod)s"), ["broken-translation"] * 2),
        (CODE, entry("Code %(code)s", "Code : %(code)s"), ["french-spacing"]),
        (CODE, entry("Code %(code)s", "Code&nbsp;%(code)s"), ["translation-markup"]),
        (CODE, entry("Code %(code)s", "<i>%(code)s"), ["broken-translation"]),
        (CODE, 'msgid "a', ["broken-catalog"]),
        (DAYS, entry(DAYS_SOURCE, ["Un jour, %(who)s", "%(d)s jours, %(who)s"]), []),
        (DAYS, entry(DAYS_SOURCE, ["%(d)s jour", "%(d)s %(who)s"]), ["broken-translation"]),
        (DAYS, entry(DAYS_SOURCE, ["%(who)s", ""]), ["missing-translation"]),
        (DAYS, entry(DAYS_SOURCE, ["%(who)s"] * 3), ["unused-plural-form"]),
        (DAYS, entry(DAYS_SOURCE[0], "%(who)s"), ["missing-translation"]),
        (LINK, entry(LINK_SOURCE, '<a href="/x">Voir</a>'), ["translation-markup"]),
        (LINK, entry(LINK_SOURCE, "<b>Voir</b>"), ["broken-translation"]),
        (LINK, entry(LINK_SOURCE, '<b><a href="/x">Voir</a>'), ["broken-translation"]),
    ],
)
def test_each_fault_of_a_translation_is_found(template, written, expected):
    write_catalog("fr", written)
    assert [finding.id for finding in findings(template)] == expected


def test_a_finding_points_at_the_entry_or_else_at_the_template():
    write_catalog("fr", entry("a", ""))
    found = findings('{{ _("a") }}\n{{ _("b") }}')
    assert [(each.path.name, each.line) for each in found] == [("messages.po", 6), ("body.txt", 2)]


def test_a_string_is_missing_only_if_no_catalog_of_its_language_has_it():
    write_catalog("fr", entry("a", "A"))
    write_catalog("fr_CA", entry("a", ""))
    write_catalog("en_GB")
    assert findings('{{ _("a") }}') == []


def test_a_markdown_translation_that_keeps_its_emphasis_in_every_form_is_fine():
    path = write_file("templates/hello/body.md", '{{ ngettext("*One*", "*Many*", n) }}').resolve()

    def found(plural):
        write_catalog("fr", entry(("*One*", "*Many*"), ["*Un*", plural]))
        return [each.id for each in translation_findings(Settings(), [path], Files())]

    assert found("*%(num)s*") == []
    assert found("%(num)s") == ["translation-markup"]


def test_a_catalog_that_comes_during_a_check_is_left_for_the_next():
    path, files = write_mail(text=CODE) / "body.txt", Files()
    assert files.read(catalog_path("fr")) is None
    write_catalog("fr")
    assert translation_findings(Settings(), [path], files) == []
    assert [each.id for each in findings(CODE)] == ["missing-translation"]


def test_a_broken_translation_fails_courriel_check():
    write_mail(subject=CODE)
    write_file(catalog_path("fr"), entry("Code %(code)s", "Code"))
    result = run_courriel("check")
    assert result.returncode == 1
    assert "messages.po:1" in result.stdout


@pytest.mark.parametrize(
    ("locale", "typed", "fixed"),
    [
        (
            "fr",
            "Quoi ? Oui! Note: « a » et «b» ; fin ?!",
            "Quoi~? Oui~! Note~: «~a~» et «~b~»~; fin~?!",
        ),
        ("fr", "<b>%(name)s</b>: salut %(name)s!", "<b>%(name)s</b>~: salut %(name)s~!"),
        ("fr", 'À 10:30, https://a.fr/b? <a style="a: b; c">R&amp; D</a> :)', None),
        ("fr", "Déjà\u202f! «~a~» «&nbsp;b&nbsp;»", None),
        ("fr_CA", "Oui! Note: non ?", "Oui! Note~: non~?"),
        ("de", "Was ? Ja!", None),
    ],
)
def test_french_spacing(locale, typed, fixed):
    typed, fixed = (text.replace("~", "\u00a0") for text in (typed, fixed or typed))
    assert fix_spacing(typed, locale) == fixed
    assert fix_spacing(fixed, locale) == fixed
