"""What counts as a change, and how changes are grouped."""

import shutil
import sys
from base64 import b64encode
from pathlib import Path

import pytest

from courriel.project.files import MAX_FILE_BYTES
from tests.support.diffs import LAYOUT, changed, edit, rows, run, titles, write_project
from tests.support.git import commit_all
from tests.support.processes import run_courriel
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import write_catalog


def test_an_edit_that_changes_no_output_lists_nothing(project):
    edit(LAYOUT, "<mj-body>", "{# A note. #}\n  <mj-body>")
    write_file("templates/one/samples/default.json", '{"unused": 1}')
    assert rows() == []
    assert run("--exit-code").exit_code == 0


def test_a_layout_edit_is_one_change_beside_a_mails_own_and_a_translation():
    write_project(["one", "two", "three"])
    write_mail("alone")
    write_catalog(".", "fr", {"Hello": "Bonjour"})
    commit_all()
    edit(LAYOUT, "<mj-body>", '<mj-body background-color="#eeeeee">')
    edit("templates/two/body.mjml", "Mail two", "Letter two")
    write_catalog(".", "fr", {"Hello": "Salut"})
    assert titles() == [
        "Edited templates/_layouts/base.mjml: 3 mails",
        "Edited locales/fr/LC_MESSAGES/messages.po: 3 mails",
        "Edited templates/two/body.mjml: 1 mail",
    ]
    result = run("--exit-code")
    assert result.exit_code == 1
    assert "[-Mail-]{+Letter+} two" in result.stdout
    assert rows()[1] == {
        "mail": "one",
        "locale": "fr",
        "sample": "default",
        "change": "changed",
        "parts": ["subject", "look"],
    }


def test_unrelated_edits_stay_apart_and_a_repeated_one_is_one_change(project):
    for name in ("one", "two"):
        edit(f"templates/{name}/body.mjml", "{% endblock", "<p>Letter</p>{% endblock")
    assert titles() == ["Edited templates/one/body.mjml, templates/two/body.mjml: 2 mails"]
    for name in ("one", "two"):
        edit(f"templates/{name}/body.mjml", "Letter", f"Only in {name}")
    assert titles() == [f"Edited templates/{name}/body.mjml: 1 mail" for name in ("one", "two")]


def test_many_mails_are_shared_among_processes_and_keep_their_order():
    names = [f"mail_{number:02}" for number in range(30)]
    write_project(names)
    commit_all()
    edit(LAYOUT, "Goodbye", "Farewell")
    result = run_courriel("diff")
    assert result.stdout.splitlines()[:3] == [
        "Edited templates/_layouts/base.mjml: 30 mails",
        "  text: [-Goodbye-]{+Farewell+}",
        f"  in {', '.join(names)}",
    ]


def test_mails_locales_and_samples_come_and_go(project):
    Path("templates/one").rename("templates/first")
    write_mail("new")
    write_file("templates/two/samples/long.json", "{}")
    write_catalog(".", "fr", {"Hello": "Bonjour"})
    assert titles() == [
        "Renamed one to first",
        "Added mail new",
        "Added locale fr",
        "Added sample two: long",
    ]
    assert [row["mail"] for row in rows() if row["change"] == "removed"] == ["one"]
    shutil.rmtree("templates")
    assert titles() == ["Removed mails one, two"]


def test_a_new_sample_alone_is_a_change(project):
    write_file("templates/two/samples/long.json", "{}")
    assert run("--format", "markdown").stdout.endswith("\n#### Added sample `two: long`\n")


def test_an_edit_names_its_mails_and_locales_unless_all_have_it():
    write_project()
    write_mail("three", subject='{{ _("Hello") }}', text='{{ _("Bye") }}')
    write_catalog(".", "fr", {"Hello": "Bonjour", "Bye": "Adieu"})
    commit_all()
    write_catalog(".", "fr", {"Hello": "Salut", "Bye": "Ciao"})
    assert run().stdout.splitlines()[1:3] == [
        "  subject: [-Bonjour-]{+Salut+}",
        "  text (three): [-Adieu-]{+Ciao+}",
    ]
    commit_all()
    edit(LAYOUT, "Goodbye", "{{ 'Merci' if locale == 'fr' else 'Thanks' }}")
    assert sorted(run().stdout.splitlines()[1:3]) == [
        "  text (en): [-Goodbye-]{+Thanks+}",
        "  text (fr): [-Goodbye-]{+Merci+}",
    ]


@pytest.mark.parametrize(
    ("file", "body", "read", "parts"),
    [
        ("body.txt", '{% include "_partials/a.txt" %}', "_partials/a.txt", ["text"]),
        ("body.txt", '{% include "_partials/a.txt" %}' * 2, "_partials/a.txt", ["text"]),
        ("body.txt", '{% include "_partials/" ~ "a.txt" %}', "_partials/a.txt", ["text"]),
        ("body.txt", '{%- include "other/body.txt" -%}', "other/body.txt", ["text"]),
        ("body.md", "Some *words*", "_layouts/base.mjml", ["text"]),
        ("body.html", '<link rel="stylesheet" href="a.css"><p>a</p>', "a/a.css", ["look"]),
        ("body.html", "<p>a<img src=\"{{ asset('a.png') }}\">", "_assets/a.png", ["look"]),
        ("body.html", '<p>a<img src="cid:qr.png">', "a/samples/qr.png", ["look"]),
        (
            "body.mjml",
            '<mjml><mj-body><mj-include path="../_partials/a.mjml" /></mj-body></mjml>',
            "_partials/a.mjml",
            ["text"],
        ),
    ],
)
def test_a_mail_follows_each_kind_of_file_that_it_reads(file, body, read, parts):
    contents = {
        "_layouts/base.mjml": mjml("{% block content %}{% endblock %} red"),
        "_partials/a.mjml": "<mj-raw><p>red</p></mj-raw>",
    }
    write_file(f"templates/{read}", contents.get(read, "p { color: red }"))
    write_file("templates/a/subject.txt", "Hi")
    write_file(f"templates/a/{file}", body)
    commit_all()
    edit(f"templates/{read}", "red", "blue")
    assert changed() == {"a": parts}


def test_the_revisions_own_globals_and_folders_count(monkeypatch):
    write_mail(subject="{{ brand }}")
    Path("templates").rename("old")
    write_file("pyproject.toml", '[tool.courriel]\ntemplates = "old"\nglobals = {brand = "Acme"}')
    commit_all()
    Path("old").rename("templates")
    write_file("pyproject.toml", '[tool.courriel]\nglobals = {brand = "Acme"}')
    assert rows() == []
    edit("pyproject.toml", "Acme", "Brume")
    assert titles() == ["Edited pyproject.toml: 1 mail"]
    monkeypatch.setenv("COURRIEL_GLOBALS", '{"brand": "Both"}')
    assert rows() == []


def test_a_folder_of_extra_catalogs_is_the_revisions(project):
    write_file("pyproject.toml", '[tool.courriel]\nextra_catalogs = ["app/locales:messages"]')
    write_catalog(".", "fr", {})
    write_catalog("app", "fr", {"Hello": "Bonjour"})
    commit_all()
    assert rows() == []
    write_catalog("app", "fr", {"Hello": "Salut"})
    assert titles() == ["Edited app/locales/fr/LC_MESSAGES/messages.po: 2 mails"]


def test_a_revision_with_wrong_settings_is_still_compared(project):
    for wrong in ("[tool.courriel", '[tool.courriel]\nlanguages = ["de"]'):
        write_file("pyproject.toml", wrong)
        commit_all()
        write_file("pyproject.toml", "[tool.courriel]")
        write_file("templates/one/body.txt", wrong)
        result = run()
        assert "Not all of that revision's settings" in result.stderr
        assert "1 change to 1 mail" in result.stdout


def test_settings_that_do_not_suit_a_revision_with_no_mail_give_no_warning(monkeypatch):
    commit_all()
    write_mail()
    write_catalog(".", "fr", {})
    monkeypatch.setenv("COURRIEL_LANGUAGES", "fr")
    result = run()
    assert (result.stdout.splitlines()[0], result.stderr) == ("Added mail hello", "")


FILTERS = """
import itertools, time
import courriel

calls = itertools.count(1)

@courriel.template_filter
def now(_): return time.time_ns()

@courriel.template_filter
def ever_longer(word): return f"{word} " * next(calls)
"""


@pytest.fixture
def filters(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write_file("clock_filters.py", FILTERS)
    write_file("pyproject.toml", '[tool.courriel]\nfilters = ["clock_filters"]')
    yield
    del sys.modules["clock_filters"]


@pytest.mark.parametrize("start", ["Hi", "{{ 'Hi'|ever_longer }}"])
def test_an_edit_shows_beside_a_filter_whether_or_not_its_words_can_be_masked(filters, start):
    write_mail(text=f"{start} and all our thanks")
    commit_all()
    edit("templates/hello/body.txt", "thanks", "regards")
    assert "[-thanks-]{+regards+}" in run().stdout


def test_the_time_and_random_choices_are_no_change(filters):
    write_mail(text="Sent at {{ 0|now }} with {{ range(999)|random }} thanks")
    commit_all()
    edit("templates/hello/body.txt", "Sent", "{# A note. #}Sent")
    assert rows() == []
    edit("templates/hello/body.txt", "thanks", "regards")
    assert "[-thanks-]{+regards+}" in run().stdout


def test_a_mail_that_was_or_is_broken_does_not_stop_the_others(project):
    write_file("templates/one/subject.txt", "{{ usre }}")
    write_mail("still", subject="{% if %}")
    commit_all()
    write_file("templates/one/subject.txt", "Hello")
    write_file("templates/two/body.txt", "\n{{ nmae }}")
    assert titles() == [
        "Broken by templates/two/body.txt:2: 1 mail",
        "Mended templates/one/subject.txt:1: 1 mail",
    ]
    mended, broken = rows()
    assert mended["error_before"] == "templates/one/subject.txt:1: 'usre' is not in the context"
    assert (broken["change"], "nmae" in broken["error"]) == ("changed", True)


def test_a_folder_whose_name_no_mail_can_have_is_reported(project):
    write_mail("q&a")
    assert [row["error"] for row in rows()] == ["'q&a' is not a mail's name"]


def test_an_error_in_code_that_both_sides_share_names_its_own_side(project):
    write_file("templates/one/body.txt", "{{ name }}")
    commit_all()
    write_file("templates/one/samples/default.json", '{"name": "Zoé"}')
    assert rows()[0]["error_before"].startswith("templates/one/body.txt:1:")


def test_an_edited_image_is_a_change_though_its_hosted_address_stays():
    write_file("pyproject.toml", '[tool.courriel]\nasset_url = "https://cdn.example/"')
    write_file("templates/_assets/my logo.png", b"red")
    write_mail("one", body=mjml("""<img src="{{ asset('my logo.png') }}">"""))
    write_mail("two")
    commit_all()
    write_file("templates/_assets/my logo.png", b"blue")
    assert changed() == {"one": ["look"]}
    assert titles() == ["Edited templates/_assets/my logo.png: 1 mail"]
    assert "look: image my logo.png was edited" in run("--out", "report").stdout
    page = Path("report/index.html").read_text()
    assert all(f"base64,{b64encode(data).decode()}" in page for data in (b"red", b"blue"))


@pytest.mark.parametrize(
    ("address", "folder"),
    [("{{ asset('logo.png') }}", "_assets"), ("cid:logo.png", "hello/samples")],
)
def test_an_image_that_is_edited_with_the_words_around_it_shows_on_both_sides(address, folder):
    write_file("pyproject.toml", '[tool.courriel]\nasset_url = "https://cdn.example/"')
    image = write_file(f"templates/{folder}/logo.png", b"red")
    write_mail(body=mjml(f'<img src="{address}"> Old'))
    commit_all()
    write_file(image, b"blue")
    edit("templates/hello/body.mjml", "Old", "New")
    output = run("--out", "report").stdout
    assert ("[-Old-]{+New+}" in output, output.count("logo.png was edited")) == (True, 1)
    page = Path("report/index.html").read_text()
    assert all(f"base64,{b64encode(data).decode()}" in page for data in (b"red", b"blue"))


def test_a_new_hosted_image_is_not_called_edited(project):
    write_file("pyproject.toml", '[tool.courriel]\nasset_url = "https://cdn.example/"')
    commit_all()
    write_file("templates/_assets/logo.png", b"red")
    edit(LAYOUT, "Goodbye", """Goodbye<img src="{{ asset('logo.png') }}">""")
    assert [line for line in run().stdout.splitlines() if "look:" in line] == [
        "  look: elements {+img+}"
    ]


@pytest.mark.parametrize("after", ["{a = 1.0, b = 2}", "{b = 2, a = 1}"])
def test_a_global_that_is_equal_but_prints_differently_is_a_change(after):
    write_file("pyproject.toml", "[tool.courriel.globals]\nplans = {a = 1, b = 2}")
    write_mail("one", subject="{{ plans.values()|join(' ') }}")
    commit_all()
    edit("pyproject.toml", "{a = 1, b = 2}", after)
    assert changed() == {"one": ["subject"]}


def test_an_include_that_is_typed_with_a_no_break_space_is_followed():
    write_mail("one", subject='{%\xa0include "_partials/a.txt" %}')
    write_file("templates/_partials/a.txt", "Before")
    commit_all()
    edit("templates/_partials/a.txt", "Before", "After")
    assert changed() == {"one": ["subject"]}


def test_a_file_that_has_become_unreadable_breaks_only_its_mail(project):
    write_file("templates/one/body.txt", b"x" * (MAX_FILE_BYTES + 1))
    assert [(row["mail"], "error" in row) for row in rows()] == [("one", True)]


def test_a_folder_with_no_mail_is_an_error():
    commit_all()
    result = run()
    assert (result.exit_code, "there is no mail in" in result.stderr) == (2, True)
