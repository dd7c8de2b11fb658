import codecs
import gettext
import io
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.placeholders import placeholders
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel.translating.editing import CatalogEdit
from courriel.translating.faults import Users, find_faults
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
        CLEAN.replace('É"\n"', '\\303"\n"\\x89'),
        CLEAN.replace('msgid "Summer"', 'msgid\n"Summer"').replace('""\n"É"', '\n"É"'),
        CLEAN.replace('"\nmsgstr ""\n"É"\n', '" msgstr "É" '),
        CLEAN.replace("té", "t\\\né").replace("Chloé", "Chloé \\\nand Zoé"),
        CLEAN.replace("té", "t\\\né").replace("Chloé", "C:\\").replace("\n", "\r\n"),
        header(charset="ISO-8859-1") + BODY.replace("É", r"\311").replace("té", r"t\351"),
        (header(charset="ISO-8859-1").replace("; char", '; "\n"char') + BODY).encode("latin-1"),
        'domain "messages"\n' + CLEAN,
        CLEAN.replace("# Chloé", '#| msgid "Never closed'),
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
        ('msgid "a"\nmsgstr "caf\\351"', ":5: an escape in this entry is no character in utf-8"),
        ('msgid "a"\nmsgstr\nmsgid "b" msgstr "c"', ":6: msgstr has no text"),
        ('msgid "a\\\nb" msgstr "c" msgid "d" msgstr "e"\nmsgtsr "f"', ":7: cannot read"),
        ('msgid\nmsgstr "b"', ":5: msgid has no text"),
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


GAPS = st.sampled_from([" ", " ", "", "\t", "\n", "\n\n", " \\\n"])
LETTERS = [
    "a",
    " ",
    "é",
    "#",
    "msgid",
    '\\"',
    "\\\\",
    "\\t",
    "\\101",
    "\\x0041-",
    "\\\n",
    '" "',
    '"\n"',
]


@st.composite
def laid_out_catalogs(draw):
    """In every layout that msgfmt's grammar allows."""
    encoding, escaped = draw(st.sampled_from([("UTF-8", r"\303\251"), ("ISO-8859-1", r"\351")]))
    text = st.lists(st.sampled_from([*LETTERS, escaped]), max_size=4).map("".join)
    words = []
    for number in range(draw(st.integers(1, 3))):
        words += draw(st.sampled_from([[], ["\n# c\n"], ["msgctxt", f'"c{draw(text)}"']]))
        words += ["msgid", f'"{number}{draw(text)}"']
        if draw(st.booleans()):
            words += ["msgstr", f'"t{draw(text)}"']
        else:
            words += ["msgid_plural", '"p"']
            for index in range(2):
                spelt = draw(st.sampled_from(["[{}]", " [{}]", "[ {} ]", "[0{}]"])).format(index)
                words += [f"msgstr{spelt}", f'"t{draw(text)}"']
    body = "".join(word + draw(GAPS) for word in words)
    return f"{header(charset=encoding)}{body}\n".encode(encoding)


def compiled_by_msgfmt(data):
    compiled = subprocess.run(
        [find("msgfmt"), "-o", "-", "-"], input=data, capture_output=True, check=True
    )
    messages = gettext.GNUTranslations(io.BytesIO(compiled.stdout))._catalog
    return {key: text for key, text in messages.items() if key}


def as_compiled(entries):
    messages = {}
    for each in entries:
        key = "\x04".join(filter(None, each.source.spelling))
        for index, text in enumerate(each.translations):
            messages[(key, index) if each.source.plural else key] = text
    return messages


@given(laid_out_catalogs(), st.data())
def test_any_layout_is_read_as_msgfmt_reads_it_and_can_be_edited(data, choices):
    catalog = parse(data)
    assert as_compiled(catalog.entries) == compiled_by_msgfmt(data)

    old = choices.draw(st.sampled_from(catalog.entries))
    new = replace(old, translations=("é", *old.translations[1:]), comments=("Zoé",))
    added = CatalogEntry(Source("new"), ("neuf",))
    edit = CatalogEdit(catalog)
    edit.replace(old, new)
    edit.add(added)
    expected = [*(new if each is old else each for each in catalog.entries), added]
    assert parse(edit.data()).entries == expected
    assert compiled_by_msgfmt(edit.data()) == as_compiled(expected)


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
        problems = find_faults(source, forms, catalog.rule, "xx", Users())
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
