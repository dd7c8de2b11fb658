"""Inserting, moving and deleting elements gives the text that a person would have typed."""

import pytest

from courriel.editing import structure
from courriel.editing.tree import tree_of
from courriel.errors import TemplateError
from tests.support.editing import BLOCK, cursor

TEXT, SECTION = "<mj-text>\n  New\n</mj-text>", "<mj-section />"


@pytest.mark.parametrize(
    ("before", "source", "after"),
    [
        (
            "<mj-column>\n\t§<mj-spacer />\n</mj-column>",
            TEXT,
            "<mj-column>\n\t<mj-spacer />\n\t<mj-text>\n\t\tNew\n\t</mj-text>\n</mj-column>",
        ),
        ("§<mj-column />", "<mj-spacer />", "<mj-column>\n  <mj-spacer />\n</mj-column>"),
        (
            "<mj-body>\n  <mj-section><mj-column>§<mj-spacer /></mj-column></mj-section>\n"
            "</mj-body>",
            SECTION,
            "<mj-body>\n  <mj-section><mj-column><mj-spacer /></mj-column></mj-section>\n"
            "  <mj-section />\n</mj-body>",
        ),
        (
            "<mj-body>\n</mj-body>",
            "<mj-spacer />",
            "<mj-body>\n  <mj-section>\n    <mj-column>\n      <mj-spacer />\n    </mj-column>\n"
            "  </mj-section>\n</mj-body>",
        ),
        ("{% block content %}{% endblock %}", "<mj-spacer />", BLOCK % "<mj-spacer />"),
        (
            BLOCK % "<mj-text><b>§A</b></mj-text>\n<mj-divider />",
            "<mj-spacer />",
            BLOCK % "<mj-text><b>A</b></mj-text>\n<mj-spacer />\n<mj-divider />",
        ),
        (
            BLOCK % "{% call row() %}<mj-column>§<mj-spacer /></mj-column>{% endcall %}",
            SECTION,
            BLOCK
            % f"{{% call row() %}}<mj-column><mj-spacer /></mj-column>{{% endcall %}}\n{SECTION}",
        ),
        (
            "<mjml><mj-head>§<mj-title /></mj-head><mj-body><mj-hero /></mj-body></mjml>",
            SECTION,
            "<mjml><mj-head><mj-title /></mj-head>"
            "<mj-body><mj-hero /><mj-section /></mj-body></mjml>",
        ),
        (
            "{% macro a() %}§<mj-column />{% endmacro %}" + BLOCK % "<mj-hero />",
            SECTION,
            "{% macro a() %}<mj-column />{% endmacro %}" + BLOCK % f"<mj-hero />\n{SECTION}",
        ),
    ],
)
def test_an_insertion_goes_where_mjml_lets_it(before, source, after):
    assert structure.insert(*cursor(before), source).text == after


@pytest.mark.parametrize(
    "text",
    [
        "§<mj-text /> {% set a = 1 %} <mj-text />",
        "{% if a %}§<mj-text />{% else %}<mj-text />{% endif %}",
        "{% if a %}§<b>{% endif %}x{% if a %}</b>{% endif %}<i></i>",
    ],
)
def test_nothing_moves_past_what_would_change_its_meaning(text):
    assert structure.neighbour(cursor(text)[1], 1) is None


def test_an_element_moves_from_the_end_of_a_column_to_the_next_and_back():
    columns = "<mj-column>\n  <a></a>\n%s</mj-column>\n<mj-column>\n%s  <b></b>\n</mj-column>"
    text = "  <mj-text>\n    Hi\n  </mj-text>\n"

    down = structure.move(*cursor(columns % (text.replace("<mj", "§<mj"), "")), 1)
    up = structure.move(*cursor(columns % ("", text.replace("<mj", "§<mj"))), -1)

    assert (down.text, up.text) == (columns % ("", text), columns % (text, ""))


def test_an_element_that_holds_a_block_stays():
    with pytest.raises(TemplateError, match="depends on this element"):
        structure.delete(*cursor("§<mj-column>{% block content %}{% endblock %}</mj-column>"))


@pytest.mark.parametrize(("partial", "is_kept"), [("", False), ("{{ rows.b() }}", True)])
def test_an_import_goes_with_its_last_use(partial, is_kept):
    used, idle = '{% import "a" as rows %}\n', '{% import "b" as idle %}\n'
    before = tree_of(used + idle + "{{ rows.a() }}")
    after = structure.without_idle_imports(before, used + idle, [tree_of(partial)])
    assert after == used * is_kept + idle


def test_a_template_with_no_body_and_no_block_takes_no_block():
    with pytest.raises(TemplateError, match="no place for a block"):
        structure.insert(tree_of("<p>Hi</p>"), None, "<mj-spacer />")


def test_a_tag_that_a_condition_opens_does_not_tie_down_the_element_around_it():
    text = '<mj-text>{% if a %}<a href="/">{% endif %}Hi{% if b %}!{% endif %}</a></mj-text>'
    assert structure.duplicate(*cursor(f"§{text}")).text == f"{text}\n{text}"


def test_a_list_whose_items_have_no_end_tags_is_deleted_whole():
    assert structure.delete(*cursor("§<ul><li>A<li>B</ul><p>C</p>")).text == "<p>C</p>"
