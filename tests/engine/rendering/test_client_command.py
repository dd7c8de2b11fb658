"""`courriel render --client`, and the source line that it gives for each removal."""

import json

from click.testing import CliRunner

from courriel.commands.render import render as render_command
from courriel.html import visible_text
from courriel.rendering.clients import Client
from tests.support.rendering import document, write_files
from tests.support.starters import copy_starter


def printed(*arguments):
    result = CliRunner().invoke(render_command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.output)


def lines(client):
    removed = printed("hello", "--client", client)["client"]["removed"]
    return {it["text"]: f"{it['path'].split('/')[-1]}:{it['line']}" for it in removed if it["path"]}


def test_a_removal_leads_to_the_attribute_rule_or_tag_that_wrote_it():
    head = """<mj-attributes><mj-button
        border-radius="7px" /></mj-attributes><mj-style inline="inline">
        .lifted { opacity: 0.5 }</mj-style><mj-style>
        a:hover { color: red }</mj-style>"""
    column = """<mj-button>Go</mj-button>
        <mj-button border-radius="{{ 9 }}px">Stop</mj-button>
        <mj-text><b class="lifted">a</b>{% include "_partials/b.html" %}</mj-text>"""
    partial = '\r\n<i\r\n style="FLOAT : left">b</i><!--[if !mso]><!-->c<!--<![endif]-->'
    write_files({"body.mjml": document(column, head=head), "_partials/b.html": partial})
    assert lines("outlook") == {
        "border-radius:7px": "body.mjml:2",
        "opacity:0.5": "body.mjml:3",
        "a:hover": "body.mjml:4",
        "border-radius:9px": "body.mjml:7",
        "float:left": "b.html:3",
        "[if !mso]": "b.html:3",
    }


def test_a_removal_leads_to_its_line_in_an_html_body():
    sheet = "\n.a { top: 0 }\n@font-face { font-family: A }\n"
    write_files({"body.html": f'<style>{sheet}</style>\n<p class="a" style="z-index: 1">Hi</p>'})
    assert lines("gmail") == {
        "top:0": "body.html:2",
        "@font-face": "body.html:3",
        "z-index:1": "body.html:5",
    }


def test_the_clip_leads_to_its_line_in_markdown():
    copy_starter()
    long = "{% for n in range(1000) %}\nParagraph {{ n }} " + "x" * 99 + "\n{% endfor %}"
    write_files({"body.md": f"# Title\n\nFirst.\n\n{long}"})
    assert [place for text, place in lines("gmail").items() if "x" * 9 in text] == ["body.md:6"]


def test_a_view_changes_only_the_html_and_is_never_a_message():
    copy_starter()
    sent = printed("order_confirmation")
    for client in Client:
        shown = printed("order_confirmation", "--client", client.value)
        assert shown.pop("client")["approximation"] == (not client.startswith("gmail"))
        assert shown["html"] != sent["html"]
        assert visible_text(shown["html"]).split() == visible_text(sent["html"]).split()
        assert shown | {"html": sent["html"]} == sent
    assert printed("order_confirmation") == sent

    arguments = ["order_confirmation", "--client", "gmail", "--format", "eml"]
    assert "never sent" in CliRunner().invoke(render_command, arguments).output
    write_files({"body.txt": "Only text"})
    assert printed("hello", "--client", "dark-full")["html"] == ""
