"""What an import takes, given the exported text, the catalog's and the file's."""

import os
import pty
import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from courriel.cli import main
from courriel.commands.i18n import i18n
from courriel.settings import Settings
from courriel.translating.exchange.archives import unpack
from courriel.translating.exchange.importing import apply_import
from courriel.translating.update import update_catalogs
from tests.support.catalogs import catalog_path, entry, msgfmt_errors, read_catalog, write_catalog
from tests.support.exchange import exported, imported, outcomes, planned, translations
from tests.support.projects import write_file, write_mail

HELLO = "Hello %(name)s"


def store(text, source=HELLO):
    """A text that ends with `?` is fuzzy."""
    write_catalog("fr", stored(text, source))


def stored(text, source=HELLO):
    flags = "#, fuzzy" * text.endswith("?")
    return entry(
        source, text.removesuffix("?"), f"#: templates/hello/subject.txt:1\n{flags}".strip()
    )


def answered(data, text):
    """The exported `.po`, with this as its last translation."""
    head = data.decode().replace("#, fuzzy\n", "").rpartition("msgstr")[0]
    before, _, source = head.rpartition("msgid ")
    flags = "#, fuzzy\n" * text.endswith("?")
    return f'{before}{flags}msgid {source}msgstr "{text.removesuffix("?")}"\n'.encode()


def say(source):
    write_mail(subject=f'{{{{ _("{source}", name=1) }}}}', text="")


A, B, C, BAD = "Salut %(name)s", "Bonjour %(name)s", "Coucou %(name)s", "Salut %(nom)s"


@pytest.mark.parametrize(
    ("at_export", "now", "in_file", "result", "outcome"),
    [
        ("", "", B, B, ("filled",)),
        ("", "", B + "?", B + "?", ("filled",)),
        (A, "", B, B, ("filled",)),
        (A, "", A, A, ("filled",)),
        (A, A, B, B, ("changed",)),
        (A + "?", A + "?", A, A, ("changed",)),
        (A, A, A + "?", A + "?", ("changed",)),
        (A, C, A, C, None),
        (A + "?", A, A + "?", A, None),
        (A, B, B, B, None),
        (A, C, B, C, ("conflict", "CHANGED")),
        ("", C, B, C, ("conflict", "CHANGED")),
        ("", C + "?", B, C + "?", ("conflict", "CHANGED")),
        (A + "?", A, B, A, ("conflict", "CHANGED")),
        ("", "", BAD, BAD + "?", ("filled", "BROKEN")),
        (A + "?", A + "?", BAD, BAD + "?", ("changed", "BROKEN")),
        (A, A, BAD, A, ("left out", "BROKEN", "WORKS")),
        (A, A, BAD + "?", A, ("left out", "BROKEN", "WORKS")),
        ("", C, BAD, C, ("left out", "BROKEN", "WORKS")),
        (BAD, BAD, BAD, BAD, None),
        (BAD, BAD, B, B, ("changed",)),
        (A, A, "", A, ("left out", "EMPTIED")),
        ("", C, "  ", C, None),
    ],
)
def test_three_versions_decide_and_a_second_import_writes_nothing(
    at_export, now, in_file, result, outcome
):
    say(HELLO)
    store(at_export)
    data = answered(exported("fr.po"), in_file)
    store(now)

    assert outcomes(imported("fr.po", data)).get(HELLO) == outcome
    assert translations() == {HELLO: result}
    assert imported("fr.po", data).written == []


@pytest.mark.parametrize("is_updated", [False, True])
@pytest.mark.parametrize("at_export", ["", A])
def test_translation_of_a_string_that_was_reworded_goes_to_the_new_one_as_fuzzy(
    at_export, is_updated
):
    say(HELLO)
    store(at_export)
    data = answered(exported("fr.po"), B)
    say("Hello, %(name)s!")
    if is_updated:
        update_catalogs(Settings(), write=True)

    plan = imported("fr.po", data)
    assert outcomes(plan) == {
        "Hello, %(name)s!": ("changed" if at_export else "filled", "REWORDED")
    }
    new = read_catalog("fr").entries[-1]
    assert (new.translations, new.fuzzy, new.previous.singular) == ((B,), True, HELLO)
    assert imported("fr.po", data).written == []


def test_reworded_string_that_was_translated_here_since_is_kept():
    say(HELLO)
    store("")
    data = answered(exported("fr.po"), B)
    say("Hello, %(name)s!")
    store(C, "Hello, %(name)s!")
    assert outcomes(imported("fr.po", data)) == {HELLO: ("left out", "GONE")}
    assert translations() == {"Hello, %(name)s!": C}


def test_plural_that_was_reworded_or_has_another_rule_is_not_trusted():
    write_mail(subject='{{ ngettext("One item", "%(num)s items", 2) }}')
    write_catalog("fr")
    data = exported("fr.po").replace(b'[0] ""', b'[0] "Un"').replace(b'[1] ""', b'[1] "Des"')

    other_rule = data.replace(b"(n > 1)", b"(n <= 1)")
    assert outcomes(imported("fr.po", other_rule)) == {"One item": ("left out", "PLURAL_RULE")}
    write_mail(subject='{{ ngettext("One item", "%(num)s parcels", 2) }}')
    assert outcomes(imported("fr.po", data)) == {"One item": ("filled", "REWORDED")}
    assert translations() == {"One item": "Un|Des?"}


def test_file_that_we_did_not_export_fills_and_replaces_nothing():
    write_mail(subject='{{ _("Yes") }} {{ _("No") }}')
    write_catalog("fr", entry("Yes", "Oui"))
    foreign = 'msgid ""\nmsgstr "Language: fr-FR\\n"\n\n' + "\n".join(
        entry(*pair) for pair in [("Yes", "Ouais"), ("No", "Non"), ("Maybe", "Peut-être")]
    )
    assert outcomes(imported("theirs.PO", foreign.encode())) == {
        "Yes": ("conflict", "UNSTAMPED"),
        "No": ("filled",),
        "Maybe": ("left out", "GONE"),
    }
    assert translations() == {"Yes": "Oui", "No": "Non"}


def test_file_that_was_made_over_for_another_language_brings_none_of_the_first():
    write_mail(subject='{{ _("Yes") }} {{ _("No") }}')
    write_catalog("fr", entry("Yes", "Oui"), entry("No", "Non"))
    write_catalog("de")
    data = exported("fr.xlf").replace(b'"fr"', b'"de"').replace(b">Oui<", b">Ja<")
    imported("de.xlf", data)
    assert translations("de") == {"Yes": "Ja"}


def test_colleague_who_saves_between_the_preview_and_the_import_keeps_their_text():
    write_mail(subject='{{ _("Yes") }} {{ _("No") }} {{ _("Or") }}')
    write_catalog("fr")
    data = re.sub(rb'(msgid "(\w+)"\nmsgstr )""', rb'\1"file \2"', exported("fr.po"))
    write_catalog("fr", entry("Or", "first"))
    returned, shown = planned("fr.po", data)
    write_catalog("fr", entry("Or", "second"), entry("Yes", "colleague"))

    everything = {change.id for change in shown.changes}
    done = apply_import(returned, shown, overwrite=everything)
    assert translations() == {"Or": "second", "Yes": "colleague", "No": "file No"}
    assert outcomes(done)["Yes"] == outcomes(done)["Or"] == ("conflict", "MEANWHILE")


def test_comments_of_both_sides_are_kept_and_cannot_break_the_catalog():
    say(HELLO)
    write_catalog("fr", entry(HELLO, A, "# old"))
    data = exported("fr.xlf").replace(b">old<", b'>old&#13;msgid "x"\ntu or vous?\\<')
    write_catalog("fr", entry(HELLO, A, "# old\n# ours"))

    assert outcomes(imported("fr.xlf", data)) == {HELLO: ("commented",)}
    assert read_catalog("fr").entries[0].comments == ("old", "ours", 'msgid "x"', "tu or vous?")
    assert msgfmt_errors(catalog_path("fr")) == ""
    assert imported("fr.xlf", data).changes == []


def run(*arguments):
    result = CliRunner().invoke(main, ["i18n", *arguments], catch_exceptions=False)
    return result.exit_code, result.output


def test_commands_show_the_changes_and_write_them_with_no_question_off_a_terminal():
    say(HELLO)
    store("")
    assert run("export", "FR", "out/fr.po", "--todo") == (0, "Exported 1 string to out/fr.po.\n")
    write_file("back.po", answered(Path("out/fr.po").read_bytes(), "\x1b[2J" + B))
    store(C)

    code, output = run("import", "back.po")
    assert (code, translations()) == (0, {HELLO: C})
    assert f'  - "{C}"\n  + "\\x1b[2J{B}"\n' in output
    assert "1 in conflict" in output
    run("import", "back.po", "--overwrite", "--dry-run")
    assert translations() == {HELLO: C}
    assert "Wrote 1 string to locales/fr/" in run("import", "back.po", "--overwrite")[1]
    assert translations() == {HELLO: "\x1b[2J" + B}
    assert "one of the project's catalogs" in run("export", "fr", str(catalog_path("fr")))[1]


@pytest.mark.parametrize(("answer", "result"), [(b"n\n", ""), (b"y\n", B)])
def test_import_asks_on_a_terminal(answer, result, monkeypatch, capsys):
    say(HELLO)
    store("")
    write_file("back.po", answered(exported("fr.po"), B))
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb"), open(terminal) as stdin:
        os.write(keyboard, answer)
        monkeypatch.setattr(sys, "stdin", stdin)
        with pytest.raises(SystemExit):
            i18n(["import", "back.po"])
    assert "Write 1 string to" in capsys.readouterr().out
    assert translations() == {HELLO: result}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fr.po --mail helo", "Did you mean 'hello'?"),
        ("fr.po --previews templates", "Name the file fr.po.zip"),
        ("fr.zip --previews templates", "the folder has no previews"),
        ("fr.xlsx", "too long for a spreadsheet’s cell"),
    ],
)
def test_an_export_that_cannot_be_made_says_why_and_writes_nothing(arguments, message):
    say(HELLO)
    store("long " * 7000)
    code, output = run("export", "fr", *arguments.split())
    assert code != 0
    assert message in output
    assert not list(Path().glob("fr.*"))


def test_a_long_list_is_cut_short_but_comments_and_problems_are_shown():
    write_mail()
    others = entry("Kept", "Gardé"), entry("Noted", "Noté")
    write_catalog("fr", *others, *(entry(f"Line {n}", "") for n in range(22)))
    run("export", "fr", "fr.po.zip")
    data = unpack(Path("fr.po.zip").read_bytes(), bool)["fr.po"].decode()
    data = re.sub(r'(msgid "Line \d+"\nmsgstr )""', r'\1"Ligne"', data).replace("Gardé", "")
    write_file("back.po", data.replace('msgid "Noted"', '# Is it a verb?\nmsgid "Noted"'))

    output = run("import", "back.po", "--dry-run")[1]
    assert "...and 2 more filled. --verbose lists them." in output
    assert '"Noted"\n  # "Is it a verb?"\n' in output
    assert '  - "Gardé"\n  The file has no translation' in output
    assert run("import", "back.po", "--dry-run", "--verbose")[1].count('+ "Ligne"') == 22


def test_the_command_reports_a_string_that_was_saved_while_it_asked(monkeypatch, capsys):
    say(HELLO)
    store("")
    write_file("back.po", answered(exported("fr.po"), B))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: store(C))
    i18n(["import", "back.po"], standalone_mode=False)
    assert "Someone changed this string after" in capsys.readouterr().out
    assert translations() == {HELLO: C}


def test_the_command_tells_of_a_conflict_once_and_writes_the_rest():
    write_mail(subject='{{ _("Yes") }} {{ _("No") }}')
    write_catalog("fr")
    write_file("back.po", re.sub(rb'(msgid "\w+"\nmsgstr )""', rb'\1"file"', exported("fr.po")))
    write_catalog("fr", entry("Yes", "Oui"))
    assert run("import", "back.po")[1].count('+ "file"') == 2
    assert translations() == {"Yes": "Oui", "No": "file"}


def test_a_broken_translation_does_not_replace_a_working_one_of_the_app():
    write_mail()
    write_catalog("fr", entry("%s KB", "%s Ko", "#: app.py:1\n#, python-format"))
    plan = imported("fr.po", exported("fr.po").replace(b"%s Ko", b"Ko"))
    assert outcomes(plan) == {"%s KB": ("left out", "BROKEN", "WORKS")}
    assert translations() == {"%s KB": "%s Ko"}


def test_a_flawed_translation_that_mails_use_is_not_put_out_of_use_by_a_fuzzy_mark():
    source = "<a href='/'>Pay</a>"
    say(source)
    store("Payer", source)
    assert imported("fr.po", answered(exported("fr.po"), "Payer?")).changes == []
    assert translations() == {source: "Payer"}


def test_a_string_whose_entry_is_obsolete_takes_that_entry_back():
    say(HELLO)
    write_catalog("fr", f'#~ msgid "{HELLO}"\n#~ msgstr ""\n')
    imported("fr.po", answered(exported("fr.po"), B))
    catalog = read_catalog("fr")
    assert (translations(), list(catalog.obsolete)) == ({HELLO: B}, [])
    assert catalog.entries[0].locations == ("templates/hello/subject.txt:1",)


def test_a_broken_translation_goes_out_as_one_to_adapt_and_may_come_back_untouched():
    say(HELLO)
    store(BAD)
    data = exported("fr.xlf")
    assert b'state="needs-adaptation"' in data
    assert imported("fr.xlf", data).changes == []
