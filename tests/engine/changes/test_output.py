"""What a diff prints, and the report that it writes."""

import os
from base64 import b64encode
from pathlib import Path

from markdown_it import MarkdownIt

from courriel.changes.summary import MAX_MARKDOWN_BYTES
from courriel.html import start_tags
from tests.support.diffs import LAYOUT, changed, edit, run
from tests.support.git import commit_all
from tests.support.projects import mjml, write_file, write_mail


def test_users_text_stays_text_in_markdown_and_terminals(project):
    words = "``` <img src=x> </details> [a](https://example.com) @team *b* `"
    write_file("templates/one/body.txt", f"{words}\n# Title \u202e")
    html = MarkdownIt().render(run("--format", "markdown").stdout)
    tags = {tag.name for tag in start_tags(html)}
    assert tags == {"h3", "h4", "p", "ul", "li", "code", "del", "ins", "details", "summary"}
    assert "\u202e" not in run().stdout


def test_markdown_fits_in_a_comment(project):
    for number in range(8):
        write_mail(f"mail_{number}", text="\n-\n".join(["old"] * 20))
    commit_all()
    for number in range(8):
        lines = (f"{number} {line} {'密' * 250}" for line in range(20))
        write_file(f"templates/mail_{number}/body.txt", "\n-\n".join(lines))
    output = run("--format", "markdown").stdout
    assert MAX_MARKDOWN_BYTES / 2 < len(output.encode()) < MAX_MARKDOWN_BYTES
    assert "more changes: run `courriel diff`" in output


def test_a_report_replaces_only_an_earlier_report(project):
    edit(LAYOUT, "Goodbye", "Farewell")
    run("--out", "report")
    assert sorted(path.name for path in Path("report").glob("*.html")) == [
        "change-1.html",
        "index.html",
    ]
    commit_all()
    run("--out", "report")
    assert [path.name for path in Path("report").glob("*.html")] == ["index.html"]
    write_file("site/index.html", "Mine")
    assert run("--out", "site").exit_code == 2
    assert Path("site/index.html").read_text() == "Mine"


def test_a_report_holds_no_hosted_image_that_links_out_of_the_project():
    write_file("pyproject.toml", '[tool.courriel]\nasset_url = "https://cdn.example/"')
    write_file("templates/_assets/logo.png", b"red")
    write_mail("one", body=mjml("""<img src="{{ asset('logo.png') }}">"""))
    commit_all()
    write_file("private.png", b"a secret")
    os.remove("templates/_assets/logo.png")
    os.symlink("../../private.png", "templates/_assets/logo.png")
    assert list(changed()) == ["one"]
    run("--out", "report")
    assert b64encode(b"a secret").decode() not in Path("report/index.html").read_text()


def test_a_change_with_many_edits_counts_those_that_it_leaves_out(project):
    write_file("templates/one/body.txt", "".join(f"old{n}\n" for n in range(25)))
    commit_all()
    edit("templates/one/body.txt", "old", "new")
    assert "and 5 more edits" in run().stdout
