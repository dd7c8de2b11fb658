import codecs
import gettext
import io
import subprocess
from pathlib import Path

import pytest
from babel import Locale

from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.placeholders import placeholders
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel.translating.faults import find_problems
from tests.support.catalogs import PACKAGES, REAL_CATALOGS, entry, header
from tests.support.programs import find

BODY = '\n# Chloé\nmsgid "Summer"\nmsgstr ""\n"É"\n"té"\n'
CLEAN = header() + BODY
EVERY_CATALOG = sorted(path for root in PACKAGES.values() for path in root.rglob("*.po"))


def parse(data):
    return Catalog(data if isinstance(data, bytes) else data.encode(), Path("fr.po"), "fr")


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n  "),
        CLEAN.replace("\n\n", "\n").rstrip(),
        (header(charset="ISO-8859-1") + BODY).encode("latin-1"),
        header(charset="CHARSET") + BODY,
        BODY,
        CLEAN + '\n#, fuzzy\n#~| msgid "Old"\n#~ msgid "Summer"\n#~ msgstr "Hiver"\n# The end\n',
        "#, fuzzy\n" + header() + '"PO-Revision-Date: 2024-01-02 03:04:05+0100\\n"\n' + BODY,
        CLEAN.replace("nplurals=2; plural=(n > 1)", "nplurals=INTEGER; plural=EXPRESSION"),
        CLEAN.replace("É", r"\303\211"),
    ],
)
def test_a_catalog_loads_however_it_was_saved(data):
    catalog = parse(data)
    assert catalog.find(Source("Summer")).translations == ("Été",)
    assert [catalog.rule.form(count) for count in (0, 1, 2, 10**6)] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ('msgid "a"\nmsgstr "Bonjour', ":6: a quote is missing"),
        ('msgid "a"\nmsgstr "Bonjour\\"', ":6: a quote is missing"),
        ('msgid "a"\nmsgstr “Bonjour”', ":6: a quote is missing"),
        ('msgid "a"\nmsgstr "Dites "oui" !"', ":6: there is text after the closing quote"),
        ('msgid "a"\nmsgstr "l\\\'été"', ":6: the string has an unknown escape"),
        (entry("a", "b") + entry("a", "c"), ":7: duplicate msgid 'a', first on line 5"),
        ('msgid "a"\nmsgid "b"\nmsgstr ""', ":6: msgid cannot follow msgid"),
        ('msgid "a"', ":5: the end of the file cannot follow msgid"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[1] ""', r":7: msgstr\[1\] cannot follow"),
        ('msgid "a"\nmsgtsr "b"', ":6: cannot read"),
        ('#~ msgid "a"\nmsgstr "b"', ":6: only part of the entry"),
        ("<<<<<<< HEAD", ":5: a merge conflict"),
    ],
)
def test_a_broken_entry_is_an_error_at_its_line(body, error):
    with pytest.raises(TemplateError, match=f"fr.po{error}"):
        parse(header() + body)


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (CLEAN.encode("latin-1"), ":6: the file is not UTF-8"),
        (CLEAN.encode("utf-16"), ":1: the file is not UTF-8"),
        (header(charset="klingon"), ":3: the file cannot be read as klingon"),
        (CLEAN.replace("n > 1", "open(1)"), ":4: the Plural-Forms header is wrong"),
        (CLEAN.replace("n > 1", "1 / n"), ":4: .* divides by zero"),
        (CLEAN.replace("nplurals=2", "nplurals=9999999"), ":4: .* from 1 to 10"),
    ],
)
def test_a_wrong_encoding_or_plural_rule_is_named(data, error):
    with pytest.raises(TemplateError, match=f"fr.po{error}"):
        parse(data)


def compare_with_gnu_gettext(path):
    """How many translations were compared. Each is the same as in msgfmt's output."""
    catalog = Catalog(path.read_bytes(), path, "en")
    ours = Translator("xx", Locale("en"), [catalog], Locale("en"))
    compiled = subprocess.run([find("msgfmt"), "-o", "-", path], capture_output=True, check=True)
    if not compiled.stdout:
        return 0
    gnu = gettext.GNUTranslations(io.BytesIO(compiled.stdout))
    compared = 0
    for each in catalog.entries:
        source, forms = each.source, each.translations
        problems = find_problems(source, forms, catalog.rule, "xx", frozenset())
        if any(problem.level == "error" for problem in problems):
            continue
        values = placeholders(" ".join(["%(num)d", *source.texts]))
        function = f"{'n' * bool(source.plural)}{'p' * bool(source.context)}gettext"
        for count in (0, 1, 2, 3, 5, 11, 21, 22, 100, 10**6) if source.plural else [None]:
            arguments = [
                part for part in (source.context, *source.texts, count) if part is not None
            ]
            expected = getattr(gnu, function)(*arguments) or source.texts[count != 1]
            translated = ours.translate(source, values, count=count, html=False)
            assert translated == expected.replace("%%", "%"), (path, source, count)
            compared += 1
    return compared


def test_real_catalogs_translate_as_gnu_gettext_does():
    paths = [*(path for _, path in REAL_CATALOGS), *EVERY_CATALOG[::25]]
    assert sum(map(compare_with_gnu_gettext, paths)) > 5000


def test_every_catalog_of_django_and_allauth_loads():
    catalogs = (Catalog(path.read_bytes(), path, "en") for path in EVERY_CATALOG)
    assert sum(len(catalog.entries) for catalog in catalogs) > 50_000
