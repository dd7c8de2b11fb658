"""Each element of a preview leads back to the lines that wrote it."""

import pytest

from courriel.editing.inspection import Inspection
from courriel.editing.removals import removed_by
from courriel.editing.spots import Spot, without_spot_attributes
from courriel.editing.tree import tree_of
from courriel.project.files import Files
from courriel.rendering.clients import Client
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.editing import cursor
from tests.support.projects import write_file, write_mail
from tests.support.rendering import document


def lines_behind(words):
    """The files and lines that wrote the innermost element with these words."""
    renderer = Renderer(Settings())
    inspection = Inspection(renderer, "hello", {"items": ["x", "y"]}, "en", Files())
    sent = renderer.render("hello", {"items": ["x", "y"]})
    assert without_spot_attributes(inspection.mail.html) == sent.html
    assert inspection.mail.preheader == sent.preheader
    shown = [each for each in inspection.shown if words in each.text][-1]
    places = []
    for template, index in map(Spot.parse, shown.spots):
        path = renderer.project.path(template)
        tree = tree_of(path.read_text(), path.suffix)
        places.append(f"{path.name}:{tree.line_at(tree.nodes[index].start)}")
    return places


def test_an_element_is_traced_through_layouts_includes_macros_and_loops():
    write_file("templates/_layouts/base.mjml", document("{% block content %}{% endblock %}"))
    write_file(
        "templates/_partials/m.mjml",
        "{% macro m(a) %}\n<mj-text>in {{ a }}</mj-text>{% endmacro %}",
    )
    write_file(
        "templates/_partials/p.mjml", '{% from "_partials/m.mjml" import m %}\n\n{{- m(item) -}}'
    )
    write_file("templates/hello/near.mjml", "<mj-text>near</mj-text>")
    write_mail(
        body='{% extends "_layouts/base.mjml" %}{% block content %}\n{% for item in items %}\n\n'
        '{% include "_partials/p.mjml" %}{% endfor %}\n'
        '<mj-include path="near.mjml" />{% endblock %}'
    )

    assert lines_behind("in y") == ["body.mjml:4", "p.mjml:3", "m.mjml:2"]
    assert lines_behind("near") == ["body.mjml:5", "near.mjml:1"]


def test_a_row_stands_for_itself_only_among_others_that_are_written_out():
    macro = "{% macro row() %}<tr><td>C</td></tr>{% endmacro %}"
    tables = ["<tr><td>A</td></tr>", "<tr><td>B</td></tr>{{ row() }}"]
    write_mail(body=macro + document("".join(f"<mj-table>{rows}</mj-table>" for rows in tables)))

    inspection = Inspection(Renderer(Settings()), "hello", {}, "en", Files())

    assert [each.text for each in inspection.shown if each.is_item] == ["B"]


@pytest.mark.parametrize(
    ("file", "body", "lines"),
    [
        (
            "body.html",
            "<html><body>\n<h1>Top</h1>\n{% for i in items %}<p>\n- {{ i }}{% endfor %}",
            (2, 3),
        ),
        ("body.md", "# Top\n\n{% for i in items %}\n- \\- **{{ i }}**\n{% endfor %}\n", (1, 4)),
        ("body.md", "{% block preheader %}\nSoon\n{% endblock %}\n\nTop\n\n\\- y", (5, 7)),
        ("body.md", "Top\n===\n\n| a | b |\n|---|---|\n| x | - y |\n", (1, 6)),
    ],
)
def test_html_and_markdown_bodies_are_traced_too(file, body, lines):
    head = "<mj-preview>{% block preheader %}{% endblock %}</mj-preview>"
    layout = document("{% block content %}{% endblock %}", head=head)
    write_file("templates/_layouts/base.mjml", layout)
    folder = write_mail()
    (folder / "body.mjml").unlink()
    write_file(folder / file, body)

    assert lines_behind("Top") + lines_behind("- y") == [f"{file}:{line}" for line in lines]


def test_a_rule_has_heirs_in_mjml_and_none_in_html():
    rule = '<mj-attributes><mj-text color="red" /></mj-attributes>'
    body = document('<mj-text>A</mj-text><mj-text color="blue">B</mj-text>', head=rule)
    spot = str(Spot("hello/body.mjml", cursor(body.replace("<mj-text", "§<mj-text", 1))[1].index))

    def heirs():
        inspection = Inspection(Renderer(Settings()), "hello", {}, "en", Files())
        return [each.text for each in inspection.heirs_of(spot)]

    folder = write_mail(body=body)
    assert heirs() == ["A"]
    (folder / "body.mjml").unlink()
    write_file(folder / "body.html", "<p>A</p>")
    assert heirs() == []


def test_a_background_that_outlook_removes_leads_to_the_attribute_that_wrote_it():
    write_mail(body=document(body='<mj-hero\n background-url="https://a.example/a.png" />'))
    renderer, files = Renderer(Settings()), Files()
    inspection = Inspection(renderer, "hello", {}, "en", files)

    removed = removed_by(Client("outlook"), inspection.mail, inspection, renderer.project, files)

    assert {each.line for each in removed if each.text.startswith("background")} == {3}
