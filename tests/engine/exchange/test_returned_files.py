"""Files as people and their tools return them, and files that must be refused."""

import io
import re
import struct
import zipfile
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import pytest
from babel.messages.pofile import read_po, write_po
from openpyxl import load_workbook

from courriel.errors import CourrielError
from courriel.settings import Settings
from courriel.translating.exchange.archives import pack
from courriel.translating.exchange.files import read_strings
from courriel.translating.update import add_locale
from tests.support.catalogs import entry, read_catalog, write_catalog
from tests.support.exchange import (
    edited_sheet,
    exported,
    filled_sheet,
    imported,
    outcomes,
    translations,
)
from tests.support.projects import write_mail

TYPED = {"Yes": "Oui", "No": "Non", "One item": "Un article", "%(num)s items": "%(num)s articles"}
RESULT = {"Yes": "Oui", "No": "Non", "One item": "Un article|%(num)s articles"}


@pytest.fixture(autouse=True)
def _project():
    plural = '{{ ngettext("One item", "%(num)s items", 2) }}'
    write_mail(subject='{{ _("Yes") }} {{ _("No") }} ' + plural)
    write_catalog("fr")


def reverse_rows(table, columns=9):
    rows = list(table.iter_rows(min_row=2, max_col=columns))
    for cells, values in zip(rows, [[c.value for c in row] for row in rows[::-1]], strict=True):
        for cell, value in zip(cells, values, strict=True):
            cell.value = value


def add_title(table):
    table.insert_rows(1, 3)
    table["A1"] = "Translation"
    table["A2"] = "Job 42, due on Friday"


def add_columns(table):
    table.insert_cols(1, 2)
    table["A1"], table["A2"], table["B1"] = "Translation notes", "Done", "Words"


def add_columns_with_our_headings(table):
    table.insert_cols(1, 3)
    for cells in table.iter_rows(max_col=3):
        for cell, heading in zip(cells, ["ID", "State", "Source"], strict=True):
            cell.value = heading if cell.row == 1 else "Paid"


def sort_the_headings_too(table):
    table.move_range("A1:I1", rows=table.max_row)


def add_rows(table):
    table.insert_rows(3, 2)
    table.append(["Total words"])
    table.append([None, 12])
    table.append([cell.value for cell in table[2]])


def retype_headings(table):
    for cell in table[1]:
        cell.value = f" {cell.value.upper()} "


@pytest.mark.parametrize(
    "edit",
    [
        reverse_rows,
        add_title,
        add_columns,
        add_columns_with_our_headings,
        sort_the_headings_too,
        add_rows,
        retype_headings,
        pytest.param(lambda table: table.parent.create_sheet("Invoice", 0), id="sheet added"),
        pytest.param(lambda table: table.delete_cols(9), id="no ID"),
        pytest.param(lambda table: table.delete_cols(1), id="no source"),
        pytest.param(lambda table: table.delete_cols(3, 6), id="three columns left"),
    ],
)
def test_rearranged_sheet_imports_like_a_clean_one(edit):
    plan = imported("FR.XLSX", filled_sheet(exported("fr.xlsx"), TYPED, edit))
    assert translations() == RESULT
    assert len(plan.changes) == 3


def test_removed_rows_leave_their_strings_and_forms_as_they_are():
    write_catalog("fr", entry("No", "Non"), entry(("One item", "%(num)s items"), ["Un", "Des"]))
    imported("a.xlsx", filled_sheet(exported("a.xlsx"), TYPED, lambda t: t.delete_rows(3, 2)))
    assert translations() == {"No": "Non", "One item": "Un|%(num)s articles", "Yes": "Oui"}


def test_sheet_that_was_sorted_in_part_puts_no_text_under_another_string():
    data = filled_sheet(exported("a.xlsx"), TYPED, lambda table: reverse_rows(table, columns=2))
    assert set(outcomes(imported("a.xlsx", data)).values()) == {("left out", "MISALIGNED")}
    assert translations() == {}


def test_string_that_is_there_twice_or_whose_source_was_edited_is_not_trusted():
    def edit(table):
        table["A2"] = "Yes, please"
        table.append(["No", "Nenni", *(cell.value for cell in table[3][2:])])

    plan = imported("a.xlsx", filled_sheet(exported("a.xlsx"), {"Yes": "Oui", "No": "Non"}, edit))
    assert outcomes(plan) == {"Yes": ("filled", "SOURCE_EDITED"), "No": ("left out", "REPEATED")}
    assert translations() == {"Yes": "Oui?"}


def test_text_that_a_program_wrote_with_an_equals_sign_is_no_formula():
    imported("a.xlsx", filled_sheet(exported("a.xlsx"), {"Yes": "=> Oui", "No": "=A3"}))
    assert translations() == {"Yes": "=> Oui", "No": "=A3?"}


def test_babel_rewraps_comments_and_that_changes_nothing():
    remark = "# " + "A well-meant remark. " * 6 + "End."
    earlier = f'#, fuzzy\n#| msgid "{"Yes indeed " * 9}"'
    path = read_catalog("fr").path
    path.write_text(f'{path.read_text()}\n{remark}\n{earlier}\nmsgid "Yes"\nmsgstr "Oui"\n')
    saved = io.BytesIO()
    write_po(saved, read_po(io.BytesIO(exported("a.po"))))
    assert outcomes(imported("a.po", saved.getvalue())) == {}


def test_old_codes_that_a_program_left_behind_its_text_are_dropped():
    write_catalog("fr", entry(("One item", "%(num)s items"), ["Un", "Les %(num)s choses"]))
    data = exported("a.xlf").replace(b">Les <", b">Vos %(num)s articles<")
    imported("a.xlf", data)
    assert translations() == {"One item": "Un|Vos %(num)s articles"}


def test_indenting_the_xml_spoils_no_translation():
    write_catalog("fr", entry(("One item", "%(num)s items"), ["Un", "%(num)s choses"]))
    root = ElementTree.fromstring(exported("a.xlf"))
    ElementTree.indent(root)
    plan = imported("a.xlf", ElementTree.tostring(root))
    assert outcomes(plan) == {"One item": ("left out", "INDENTED", "WORKS")}


@pytest.mark.parametrize(("first", "is_fuzzy"), [("Один", True), ("%(num)s товар", False)])
def test_russian_form_for_one_needs_the_count_since_it_serves_21(first, is_fuzzy):
    add_locale(Settings(), "ru")

    def fill(table):
        for row, text in zip((4, 5, 6), (first, "%(num)s товара", "%(num)s товаров"), strict=True):
            table.cell(row, 2, text)

    [change] = imported("a.xlsx", edited_sheet(exported("a.xlsx", "ru"), fill)).changes
    assert translations("ru")["One item"].endswith("?") == is_fuzzy
    assert [fault.id for fault in change.faults] == ["plural-count"] * is_fuzzy


def test_retyped_number_is_taken_only_where_the_text_is_certain():
    typed = {"404": 404, "Twelve": 12.0, "007": 7, "1.5": 1.5, "1/2": date(2027, 2, 1), "Bond": 7}
    write_catalog("fr", *(entry(source, "007" * (source == "Bond")) for source in typed))

    def retype_sources(table):
        for (cell,) in table.iter_rows(max_col=1):
            cell.value = int(cell.value) if cell.value.isdecimal() else cell.value

    plan = imported("a.xlsx", filled_sheet(exported("a.xlsx"), typed, retype_sources))
    assert [s for s, outcome in outcomes(plan).items() if outcome == ("left out", "NUMBER")] == [
        *("007", "1.5", "1/2", "Bond")
    ]
    assert [text for text in translations().values() if text] == ["404", "12", "007"]


def test_text_that_starts_with_an_equals_sign_stays_text():
    write_catalog("fr", entry("=1+1", "=SUM(A1)", "# =cmd"), entry("=Total", ""))
    data = exported("a.xlsx")
    cells = [cell for row in load_workbook(io.BytesIO(data)).active for cell in row]
    assert [c.data_type for c in cells if str(c.value).startswith("=")] == ["s"] * 4

    plan = imported("a.xlsx", filled_sheet(data, {"=Total": "=Somme", "Yes": "=A2"}))
    assert outcomes(plan) == {"=Total": ("filled",), "Yes": ("filled", "FORMULA")}
    assert translations() == {"=1+1": "=SUM(A1)", "=Total": "=Somme", "Yes": "=A2?"}


def repacked(data, name, edit):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    return pack(parts | {name: edit(parts[name])})


SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("cell", "result"),
    [
        (b'<c r="B2" t="str"><f>Glossary!B2</f><v>Oui</v></c>', "Oui"),
        (b'<c r="B2" t="e"><f>Glossary!B2</f><v>#REF!</v></c>', "=Glossary!B2?"),
        (b'<c r="B2" t="e"><v>#REF!</v></c>', "#REF!?"),
        (b'<c r="B2"><v>12.0</v></c>', "12"),
    ],
)
def test_cell_gives_the_text_that_its_translator_saw_and_an_error_is_fuzzy(cell, result):
    data = filled_sheet(exported("a.xlsx"), {"Yes": "=Glossary!B2"})
    imported("a.xlsx", repacked(data, SHEET, lambda x: re.sub(rb'<c r="B2".*?</c>', cell, x)))
    assert translations() == {"Yes": result}


def test_plural_form_that_the_language_lacks_is_left_out():
    data = filled_sheet(exported("a.xlsx"), TYPED, lambda table: table.delete_cols(9))
    data = edited_sheet(data, lambda table: table.__setitem__("F5", "Form 3"))
    assert outcomes(imported("a.xlsx", data))["One item"] == ("left out", "PLURAL_RULE")


@pytest.mark.parametrize(
    ("text", "state", "result"),
    [
        ("Si", "to review", "Si?"),
        ("Si", None, "Si"),
        ("Si", " Translated.", "Si"),
        ("Oui", "to review", "Oui"),
        ("Oui", "unsure", "Oui?"),
        ("Oui", "à revoir", "Oui?"),
    ],
)
def test_fuzzy_row_is_settled_by_its_state_or_by_a_correction(text, state, result):
    write_catalog("fr", entry("Yes", "Si", "#, fuzzy"))

    def edit(table):
        table["B2"], table["C2"] = text, state

    imported("a.xlsx", edited_sheet(exported("a.xlsx"), edit))
    assert translations() == {"Yes": result}


def with_target(target, attributes=""):
    write_mail(subject="""{{ _("Hi <b>%(name)s</b>", name=1) }}""")
    xml = re.sub("<target.*</target>", target, exported("fr.xlf").decode())
    return xml.replace(" xml:space", f" {attributes} xml:space")


CODES = '<ph id="1">&lt;b></ph><ph id="2">%(name)s</ph><ph id="3">&lt;/b></ph>'
PLAIN = "<b>%(name)s</b>"


@pytest.mark.parametrize(
    ("target", "attributes", "result"),
    [
        (f"<target>Salut {CODES}</target>", "", f"Salut {PLAIN}"),
        ('<target>Yo <x id="1"/><ph id="2"/><x id="3"/></target>', "", f"Yo {PLAIN}"),
        ("<target><![CDATA[Yo <b>%(name)s</b>]]></target>", "", f"Yo {PLAIN}"),
        (f'<target><mrk mtype="seg">A.</mrk> <g id="9">{CODES}</g></target>', "", f"A. {PLAIN}"),
        (f'<target state="needs-translation">{CODES}</target>', "", PLAIN),
        (f'<target state="translated">{CODES}</target>', 'approved="no"', PLAIN),
        (f"<target>{CODES}</target>", 'approved="no"', f"{PLAIN}?"),
        (f'<target state="needs-review-l10n">{CODES}</target>', 'approved="yes"', f"{PLAIN}?"),
        ('<target state="final">Salut</target>', "", "Salut?"),
        (f'<target state="new">Hi {CODES}</target>', "", None),
        (f"<alt-trans><target>{CODES}</target></alt-trans>", "", None),
    ],
)
def test_xliff_as_tools_write_it(target, attributes, result):
    imported("fr.xlf", with_target(target, attributes).encode())
    assert translations().get(f"Hi {PLAIN}") == result


@pytest.mark.parametrize(
    "save",
    [
        lambda xml: xml.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda xml: xml.replace("UTF-8", "windows-1252").encode("cp1252"),
        lambda xml: xml.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda xml: ("\n\n" + xml.replace('"fr"', '"fr-FR"')).encode(),
        lambda xml: ("\r\n" + xml).encode("utf-8-sig"),
        lambda xml: re.sub(' xmlns=".*?"', "", xml).encode(),
    ],
)
def test_xliff_is_read_however_it_was_saved(save):
    xml = with_target(f"<target>Hé {CODES}</target><note>Why?</note>")
    imported("fr.xliff", save(xml))
    [saved] = read_catalog("fr").entries
    assert (saved.translations, saved.comments) == ((f"Hé {PLAIN}",), ("Why?",))


def test_code_that_is_named_over_and_over_does_not_grow_without_end():
    xml = with_target("<target>" + '<x id="2"/>' * 999 + "</target>")
    returned = read_strings(xml.encode(), Path("fr.xlf"))
    assert returned.segments[0].text == "%(name)s" * 10


def test_package_imports_as_it_comes_back_from_a_mac():
    sheet = filled_sheet(exported("fr.xlsx"), TYPED)
    members = {"job/fr.xlsx": sheet, "__MACOSX/job/._fr.xlsx": b"x", "job/~$fr.xlsx": b"x"}
    imported("job.zip", pack(members | {"job/previews/index.html": b"<p>"}))
    assert translations() == RESULT


def stating_size(data, size):
    """The zip, with this as the unpacked size of its last file."""
    at = data.rindex(b"PK\1\2") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def heading(text, cell="B1"):
    return edited_sheet(exported("a.xlsx"), lambda table: table.__setitem__(cell, text))


LAUGHS = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]><xliff>&b;</xliff>'
FILE = '<file target-language="%s"/>'
EXTERNAL = b'<!DOCTYPE x [<!ENTITY a SYSTEM "secret.txt">]>'


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xlf", LAUGHS.encode, "DOCTYPE"),
        ("a.xlf", lambda: LAUGHS.encode("utf-16"), "DOCTYPE"),
        ("a.xlsx", lambda: repacked(exported("a.xlsx"), SHEET, EXTERNAL.__add__), "DOCTYPE"),
        ("a.xlf", lambda: b"<xliff>" + b"<group>" * 10**5, "nested too deeply"),
        ("a.xlf", lambda: b"<xliff>" + b"<a/>" * 3 * 10**6, "too many strings"),
        ("a.po", lambda: b'msgstr ""\n' * 10**5, "too many strings"),
        ("a.po", lambda: b" " * 21 * 10**6, "over 20 MB"),
        ("a.xlsx", lambda: stating_size(exported("a.xlsx"), 2**31), "over 50 MB"),
        ("a.zip", lambda: stating_size(pack({"a.po": b" " * 10**6}), 10), "damaged"),
        ("a.zip", lambda: pack({"a.po": b" "}, zipfile.ZIP_BZIP2), "unusual compression"),
        ("a.zip", lambda: pack({"a.po": b"", "b.xlf": b""}), "several files: 'a.po', 'b.xlf'"),
        ("a.zip", lambda: pack({"a.zip": b""}), "holds no .xlf"),
        ("a.xlsx", lambda: exported("a.xlsx")[:-99], "damaged"),
        ("a.xlsx", lambda: pack({"content.xml": b"<a/>"}), "not a spreadsheet"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0", "old .xls, or has a password"),
        ("a.xlsx", lambda: heading("Français"), "No row has the headings"),
        ("a.xlsx", lambda: heading("Translation"), "does not name its language"),
        ("a.xlsx", lambda: heading("Translation (de)"), "no catalog for de"),
        ("a.xlsx", lambda: heading("Translation", "J1"), "Two columns"),
        ("a.xlf", lambda: f"<xliff>{FILE % 'fr'}{FILE % 'de'}</xliff>".encode(), "'de', 'fr'"),
        ("a.csv", lambda: b"a,b", "must be .xlf, .xlsx or .po"),
        ("a.xlf", lambda: b"", "empty"),
        ("a.xlf", lambda: b'<xliff version="2.0"/>', "not XLIFF 1.2"),
        ("a.xlf", lambda: b"<xliff>\n<file>R&D</file>", r"a.xlf:2: The XML is damaged"),
        ("a.xlf", lambda: b'<?xml version="1.0" encoding="sjis"?><a/>', "Save it as UTF-8"),
        ("a.po", lambda: b'msgid "a\n', "a.po:1: a quote is missing"),
    ],
)
def test_file_that_cannot_be_used_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(CourrielError, match=cause):
        imported(name, make())
    assert translations() == {}
