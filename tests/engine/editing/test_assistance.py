"""Completions, and the fixes of findings that the real checker reports."""

import pytest

from courriel.checks.checker import Checker
from courriel.editing.completion import complete
from courriel.editing.fixes import Located
from courriel.editing.names import TemplateNames
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import mjml, write_file, write_mail

LAYOUT = """<mjml><mj-head><mj-attributes><mj-class name="note" color="#333" /></mj-attributes>
</mj-head><mj-body><mj-section><mj-column>{% block content %}{% endblock %}</mj-column></mj-section>
{% block after %}{% endblock %}</mj-body></mjml>"""
EXTENDS = '{% extends "_layouts/base.mjml" %}'
CONTENT = EXTENDS + "{% block content %}"


@pytest.fixture
def folder():
    write_file("templates/_layouts/base.mjml", LAYOUT)
    write_file("templates/_partials/rows.mjml", "{% macro total(sum) %}{% endmacro %}")
    write_file("templates/_assets/icons/star.png", b"\x89PNG\r\n\x1a\n")
    sample = {"user": {"name": "Zoé"}, "lines": [{"price": 2}], "token": "a"}
    return write_mail(sample=sample)


def completions(folder, before, file="body.mjml"):
    path = folder / file
    names = TemplateNames(Settings(), Files({path: before.encode()}), "hello", "default", path)
    return complete(before, path.suffix, names)


@pytest.mark.parametrize(
    ("before", "typed", "offered", "withheld"),
    [
        ("<", "", "mjml", "mj-text"),
        (CONTENT + "<mj-b", "mj-b", "mj-button", "mj-section"),
        (EXTENDS + "{% block after %}<", "", "mj-section", "mj-text"),
        ("<mj-section><mj-column></mj-column>{% if a < b %}<", "", "mj-column", "mj-text"),
        (CONTENT + "<mj-text>Hi <br> <", "", "strong", "mj-text"),
        (CONTENT + "<mj-table><", "", "tr", "p"),
        (CONTENT + "<mj-text><b>a</b></", "", "mj-text", "b"),
        ('<mj-button href="{{ a }}" back', "back", "background-color", "href"),
        ("<mj-image ", "", "src", "color"),
        ('<mj-text align="ce', "ce", "center", "top"),
        (CONTENT + '<mj-text mj-class="a n', "n", "note", "a"),
        ('<mj-image src="', "", "icons/star.png", "user"),
        ("{{ us", "us", "user", "name"),
        ('<a href="{{ user.', "", "name", "user"),
        ("{% for line in lines %}{{ line.p", "p", "price", "name"),
        ("{% for line in lines %}{% endfor %}{{ ", "", "lines", "line"),
        ("{% set who = user %}{{ _('Hi', a=who.", "", "name", "price"),
        ("{{ user.name | cu", "cu", "currency", "user"),
        ("{% for a in lines %}{% if a %}{% end", "end", "endif", "endfor"),
        ('{% include "_par', "_par", "_partials/rows.mjml", "hello/body.txt"),
        ('{% import "_partials/rows.mjml" as rows %}{{ rows.', "", "total", "user"),
        ("{{ asset('ic", "ic", "icons/star.png", "_partials/rows.mjml"),
        (EXTENDS + "{% block ", "", "after", "if"),
        ('{% from "_partials/rows.mjml" import ', "", "total", "user"),
        ("{% if user is not de", "de", "defined", "user"),
        ("{% macro row(label, size=1) %}{{ ", "", "label", "price"),
        ("<mjml><mj-head><mj-attributes><", "", "mj-button", "p"),
        ("<mj-attributes><mj-class ", "", "font-size", "src"),
    ],
)
def test_what_may_go_here_is_offered(folder, before, typed, offered, withheld):
    found = completions(folder, before)
    labels = [option.label for option in found.options]
    assert (found.typed, offered in labels, withheld in labels) == (typed, True, False)


@pytest.mark.parametrize(
    "before",
    [
        *("", "Hello", "{{ a }}", "{# us", '{{ _("us', "<!-- <", "a < ", "<v:re"),
        '{% from "../x" import ',
        "<mj-attributes><mj-text><",
    ],
)
def test_nothing_is_offered_in_prose_or_where_nothing_may_go(folder, before):
    assert completions(folder, before).options == []


def test_a_block_inside_an_inherited_block_knows_the_elements_of_both_layouts(folder):
    inner = "{% block after %}{% block columns %}{% endblock %}{% endblock %}"
    write_file("templates/_layouts/wide.mjml", EXTENDS + inner)
    found = completions(folder, '{% extends "_layouts/wide.mjml" %}{% block columns %}<')
    assert {"mj-section", "mj-text"} & {each.label for each in found.options} == {"mj-section"}


def test_a_layout_that_cannot_be_read_does_not_stop_completion(folder):
    write_file("templates/_layouts/base.mjml", LAYOUT.encode() + b"\xff")
    assert "mj-button" in [each.label for each in completions(folder, CONTENT + "<").options]


def test_each_kind_of_body_gets_its_own_elements(folder):
    def labels(file):
        return {option.label for option in completions(folder, "<", file).options}

    assert {"p", "mj-button"} & labels("body.html") == {"p"}
    assert {"p", "mj-button"} <= labels("body.md")
    assert {"p", "mj-button", "mj-section"} <= labels("partial.mjml")
    assert labels("body.txt") == set()


def test_completion_takes_any_beginning_of_a_template(folder):
    text = (
        CONTENT + "{% for a, b in c %}<a b='{{ d.e[0]|f(\"g\") }}' h=i></a>{% endfor %}{% endif %}"
    )
    for end in range(len(text)):
        assert text[:end].endswith(completions(folder, text[:end]).typed)


def located(folder, file, text):
    path = folder / file
    findings = Checker(Renderer(Settings())).mail("hello", Files({path: text.encode()}))
    starts = [0] + [index + 1 for index, each in enumerate(text) if each == "\n"]
    return [Located(each, text, starts[each.line - 1]) for each in findings if each.path == path]


@pytest.mark.parametrize(
    ("wrong", "underlined", "right"),
    [
        ('<mj-text colr="red">colr</mj-text>', "colr", '<mj-text color="red">colr</mj-text>'),
        (
            '<mj-navbar ico-color="red" /><mj-text ico-color="red" />',
            "ico-color",
            '<mj-navbar ico-color="red" /><mj-text color="red" />',
        ),
        ('<mj-spacer padding="10 0 5" />', "10 0 5", '<mj-spacer padding="10px 0 5px" />'),
        ("<mj-txt>\n{{ token }}\n</mj-txt>", "mj-txt", "<mj-text>\n{{ token }}\n</mj-text>"),
        ('<mj-spacer mj-class="nte" />', "nte", '<mj-spacer mj-class="note" />'),
        ("<mj-spacr />", "mj-spacr", "<mj-spacer />"),
        (
            "<mj-txt><mj-txt /></mj-txt>",
            "mj-txt",
            "<mj-text><mj-txt /></mj-text>",
        ),
        (
            '<mj-text>{{ _("usr %(usr)s", usr=usr.name) }}</mj-text>',
            "usr",
            '<mj-text>{{ _("usr %(usr)s", usr=user.name) }}</mj-text>',
        ),
        ("<mj-text>{{ user.nme }}</mj-text>", "nme", "<mj-text>{{ user.name }}</mj-text>"),
        ("<mj-text>{{ token|uper }}</mj-text>", "uper", "<mj-text>{{ token|upper }}</mj-text>"),
        (
            "{% include '_partials/row.mjml' %}",
            "_partials/row.mjml",
            "{% include '_partials/rows.mjml' %}",
        ),
        (
            """<mj-image alt="" src="{{ asset('icons/str.png') }}" />""",
            "icons/str.png",
            """<mj-image alt="" src="{{ asset('icons/star.png') }}" />""",
        ),
        (
            '<mj-button href="http://a.example/" />',
            "http://a.example/",
            '<mj-button href="https://a.example/" />',
        ),
        (
            '<mj-button href="https://a.example/?t={{ token }}" />',
            '<mj-button href="https://a.example/?t={{ token }}" />',
            '<mj-button href="https://a.example/?t={{ token | urlencode }}" />',
        ),
    ],
)
def test_a_finding_is_underlined_and_fixed(folder, wrong, underlined, right):
    before, after = (f"{CONTENT}\n  {each}\n{{% endblock %}}" for each in (wrong, right))
    fixable = [each for each in located(folder, "body.mjml", before) if each.fix]
    fixes = {(before[slice(*each.span)], each.fix.applied_to(before)) for each in fixable}
    assert fixes == {(underlined, after)}


def test_a_finding_with_several_answers_has_no_fix(folder):
    found = located(folder, "body.mjml", mjml("a").replace("<mj-text", '<mj-text align="middle"'))
    assert found
    assert not any(each.fix for each in found)


def test_a_slip_in_a_computed_value_underlines_its_line_and_has_no_fix(folder):
    line = """<mj-spacer mj-class="{{ 'n' ~ 'te' }}" />"""
    text = f"{CONTENT}\n  {line}\n{{% endblock %}}"
    found = [(text[slice(*each.span)], each.fix) for each in located(folder, "body.mjml", text)]
    assert (line, None) in found
    assert not any(fix for _, fix in found)


@pytest.mark.parametrize("sample", ['{"a": "x,]",\n}', '{"a": ["x,]",]}'])
def test_a_samples_trailing_comma_is_removed(folder, sample):
    (found,) = located(folder, "samples/default.json", sample)
    assert found.fix.applied_to(sample) == "".join(sample.rsplit(",", 1))
