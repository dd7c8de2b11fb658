import re
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from pydantic import create_model

from courriel.errors import MessageError, TemplateError
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import mjml, write_file, write_mail
from tests.support.rendering import document, render, visible

NAME = "<b>Zoé</b> & {{ 7*7 }} %(x)s"
ESCAPED = "&lt;b&gt;Zoé&lt;/b&gt; &amp; {{ 7*7 }} %(x)s"


@pytest.mark.parametrize(
    "source",
    [
        "{{ name }}",
        '{{ _("%(name)s", name=name) }}',
        '{{ _("%(name)s") % {"name": name} }}',
        '{{ _("%(name)s")|format(name=name) }}',
        "{% trans %}{{ name }}{% endtrans %}",
        "{% macro m(x) %}{{ x }}{% endmacro %}{{ m(name) }}",
        "{% set copy %}{{ name }}{% endset %}{{ copy }}",
        '{{ "" ~ name }}',
        "{{ name|e }}",
        "{{ [name]|join(', ') }}",
    ],
)
def test_a_value_is_escaped_once_in_html_and_never_elsewhere(source):
    mail = render({"name": NAME}, subject=source, text=source)
    assert (mail.subject, mail.text) == (NAME, NAME)
    assert f">{ESCAPED}<" in mail.html


def test_any_text_reads_back_as_typed():
    write_mail(text="[{{ value }}]")
    renderer = Renderer(Settings())
    pieces = st.sampled_from(["<mj-text>", "</mj-text>", "<!--", "-->", ' href="', "&amp;", "{{"])
    letters = st.characters(exclude_categories=["Cc", "Cs", "Zs", "Zl", "Zp"])

    @given(st.lists(pieces | letters).map("".join))
    def reads_back(value):
        mail = renderer.render("hello", {"value": value})
        assert mail.text == visible(mail.html) == f"[{value}]"

    reads_back()


@pytest.mark.parametrize(
    "body",
    [
        '<mj-section css-class="{{ x }}" />',
        "<mj-section><mj-column>{{ x }}</mj-column></mj-section>",
        "<mj-hero><mj-button href='{{ x }}'>Go</mj-button></mj-hero>",
    ],
)
@pytest.mark.parametrize(
    "value", ["\uffff", "--\U000f0003\U000f0002hr\U000f0003", "java\U000f0000script:"]
)
def test_a_value_cannot_use_the_characters_that_the_compiler_reserves(body, value):
    html = render({"x": value}, body=document(body=body)).html
    assert re.sub("[\U000f0000-\U000f0006\uffff]", "\N{REPLACEMENT CHARACTER}", value) in html
    assert "<hr>" not in html
    assert "javascript:" not in html


def test_escaping_can_be_chosen_while_the_template_runs():
    block = "{% autoescape ON %}{{ x }}{{ none }}{% endautoescape %}"
    text = block.replace("ON", "yes") + block.replace("ON", "not yes")
    assert render({"x": "<", "yes": True}, text=text).text == "&lt;<"
    text = "{% autoescape false %}[{{ x|e }}]{% endautoescape %}"
    assert "[&lt;]" in render({"x": "<"}, text=text).html


def test_one_string_is_translated_apart_for_each_kind_of_output():
    source = '{{ _("R&D\\nlab") }}'
    mail = render(subject=source, text=source)
    assert (mail.subject, mail.text) == ("R&D lab", "R&D\nlab")
    assert "R&amp;D\nlab" in mail.html


def test_a_value_passed_to_gettext_is_still_escaped():
    assert "&lt;b&gt;" in render({"status": "<b>"}, text="{{ _(status) }}").html


def test_escaping_follows_the_output_and_not_the_file_name():
    write_file("templates/_partials/name.txt", "{{ name }}")
    mail = render({"name": NAME}, text='{% include "_partials/name.txt" %}')
    assert mail.text == NAME
    assert ESCAPED in mail.html


def test_title_preheader_and_attributes_are_escaped_once():
    head = '<mj-title>"{{ x }}"</mj-title><mj-preview>{{ x }}</mj-preview>'
    column = '<mj-image src="https://example.com/?a&amp;{{ x }}" alt="{{ x }}" name="{{ x }}" />'
    mail = render({"x": 'R&D "<'}, body=document(column, head=head))
    once = "R&amp;D &#34;&lt;"
    assert f"<title>&#34;{once}&#34;</title>" in mail.html
    assert f'aria-label="&#34;{once}&#34;"' in mail.html
    assert f">{once}&#847;" in mail.html
    assert f'alt="{once}"' in mail.html
    assert f'src="https://example.com/?a&amp;{once}"' in mail.html
    assert mail.preheader == 'R&D "<'


def test_a_value_in_css_keeps_its_quotes_and_cannot_end_the_style():
    head = "<mj-style>p { font-family: {{ font }} }</mj-style>"
    assert "font-family: 'A B' }" in render({"font": "'A B'"}, body=document(head=head)).html
    assert (
        "font-family: A  style  }" in render({"font": "A</style>"}, body=document(head=head)).html
    )


def test_markup_from_the_app_stays_markup():
    assert "<i>new</i>" in render({"x": Markup("<i>new\0</i>")}, text="{{ x }}").html


def test_a_key_wins_over_a_method_of_its_dict():
    order = {"items": ["a", "b"], "values": 1, "_id": 7}
    text = "{% for i in order.items %}{{ i }}{% endfor %} {{ order.values }} {{ order._id }}"
    assert render({"order": order}, text=text).text == "ab 1 7"


@pytest.mark.parametrize("text", ["{% for i in order.items %}{% endfor %}", "{{ order.items }}"])
def test_a_method_is_not_taken_for_a_missing_key(text):
    with pytest.raises(TemplateError, match="'items' is a method"):
        render({"order": {}}, text=text)


@pytest.mark.parametrize(
    "source",
    [
        *("{{ x }}", "{{ none }}", "{{ x|upper }}", "{{ x|trim }}", "{{ x ~ '' }}", "{{ x|safe }}"),
        *("{{ [x, x]|join('-') }}", "{{ _('%(x)s', x=x) }}", "{{ '%s'|format(x) }}"),
        *("{{ x|currency('EUR') }}", "{{ x|date }}", "{% for i in x %}{{ i }}{% endfor %}"),
        *("{{ '%s' % x }}", "{{ '{}'.format(x) }}", "{{ [{'a': x}]|join('-', 'a') }}"),
        "{{ ({'a': x}|urlencode)[2:] }}",
    ],
)
def test_none_prints_nothing(source):
    mail = render({"x": None}, text=f"[{source}]")
    assert mail.text == visible(mail.html) == "[]"


def test_a_method_that_is_called_or_tested_is_found():
    text = "{{ order.items()|list|length }} {{ order.keys is defined }} {{ 'a'.title is defined }}"
    assert render({"order": {"items": []}}, text=text).text == "1 False True"


def test_each_part_gets_all_of_a_generator():
    source = "{{ a|join }}{% for i in order.b %}{{ i }}{% endfor %}"
    mail = render({"a": iter("12"), "order": {"b": iter("34")}}, subject=source, text=source)
    assert mail.subject == mail.text == visible(mail.html) == "1234"


@pytest.mark.parametrize(
    ("filter", "expected"),
    [("title", "L'or &amp;"), ("upper", "L'OR &AMP;"), ("urlencode", "l%27or%20%26amp%3B")],
)
def test_a_filter_sees_a_translation_as_its_reader_does(filter, expected):
    mail = render({"x": "&amp;"}, text=f"""{{{{ _("l'or %(x)s", x=x)|{filter} }}}}""")
    assert mail.text == visible(mail.html) == expected


def test_control_characters_are_dropped():
    mail = render({"x": "a\0b\x01\x02\x1bc\ud800"}, subject="{{ x }}", text="{{ x }}")
    assert mail.subject == mail.text == visible(mail.html) == "abc"


def test_a_context_may_be_a_dataclass_and_hold_objects():
    class Plan(StrEnum):
        PRO = "pro"

    @dataclass
    class User:
        name: str
        plan: Plan

        def get_full_name(self):
            return f"{self.name} Doe"

    assert render(User("Jo", Plan.PRO), text="{{ name }} {{ plan }}").text == "Jo pro"
    assert render({"u": User("Jo", Plan.PRO)}, text="{{ u.get_full_name() }}").text == "Jo Doe"


def test_a_context_may_be_a_pydantic_model():
    assert render(create_model("User", name=str)(name="Jo"), text="{{ name }}").text == "Jo"


def test_globals_are_seen_everywhere_and_the_context_wins():
    write_file("templates/_partials/m.txt", "{% macro m() %}{{ brand }} {{ dir }}{% endmacro %}")
    text = '{% from "_partials/m.txt" import m %}{{ m() }} {{ site }} {{ locale }}'
    settings = {"globals": {"brand": "Acme", "site": "old"}}
    assert render({"site": "new"}, text=text, settings=settings).text == "Acme ltr new en"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ usre.name }}", "'usre' is not in the context. Did you mean 'user'?"),
        ("{{ price | round }}", "'price' is not in the context"),
        ("{{ price | abs }}", "'price' is not in the context"),
        ("{{ range(stars) }}", "'stars' is not in the context"),
        ("{% if usre %}{% endif %}", "Did you mean 'user'?"),
        ("{{ [usre] }}", "Did you mean 'user'?"),
        ("{{ usre|date }}", "Did you mean 'user'?"),
        ("{{ _('Hi %(n)s', n=usre) }}", "Did you mean 'user'?"),
        ("{{ user.nmae }}", "this dict has no 'nmae'. Did you mean 'name'?"),
        ("{{ user.team.name }}", "cannot read 'name' from a value that is None"),
        ("{{ _('Hi %(name)s') }}", "has no value for %(name)s"),
        ("{{ _('Hi %s') % user.name }}", "takes its values by name"),
        ("{{ ngettext('one', 2) }}", "ngettext() takes singular, plural, count"),
        ("{% if false %}{{ user.name|uper }}{% endif %}", "Did you mean 'upper'?"),
        ("{% if false %}{{ _('%(name)s', nmae=1) }}{% endif %}", "has no value for %(name)s"),
        ("{{ _('Code {n}').format(n=1) }}", "{braces}"),
        ("{{ ngettext('%d item', '%d items', 3) }}", "Write the count as %(num)s."),
        ("{% if user.name.isupper %}{% endif %}", "Write isupper()."),
        ("{{ user.name.title|upper }}", "Write title()."),
        ("{% extends 'hello/subject.txt' %}<b>lost</b>", "outside any block"),
        ("{{ 1 / 0 }}", "ZeroDivisionError"),
        ("{% if %}", "Expected an expression"),
        ("{% include '_partials/nope.txt' %}", "there is no template '_partials/nope.txt'"),
        ("{% include '../secret.txt' %}", "'../secret.txt' is outside the templates folder"),
    ],
)
def test_an_error_names_its_file_line_and_cause(source, expected):
    write_file("templates/_partials/part.txt", f"one\ntwo\n{source}")
    with pytest.raises(TemplateError) as caught:
        render({"user": {"name": "Jo", "team": None}}, text='{% include "_partials/part.txt" %}')
    assert str(caught.value).startswith("templates/_partials/part.txt:3: ")
    assert expected in str(caught.value)


@pytest.mark.parametrize("text", ["{{ counts.x }}", "{{ counts['x'] }}"])
def test_reading_a_defaultdict_does_not_fill_it(text):
    counts = defaultdict(int)
    with pytest.raises(TemplateError):
        render({"counts": counts}, text=text)
    assert not counts


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JavaScript:x", "java\tscript:x", "\x01data:text/html,x"]
)
@pytest.mark.parametrize(
    "column",
    [
        '<mj-button href="{{ url }}">Go</mj-button>',
        "<mj-text><a HREF = '{{ url }}'>Go</a></mj-text>",
        """<mj-text>{{ _('<a href="%(url)s">Go</a>', url=url) }}</mj-text>""",
        '<mj-raw><a href="{{ url[:3] }}{{ url[3:] }}">Go</a></mj-raw>',
    ],
)
def test_a_script_is_never_a_live_link(column, url):
    html = render({"url": url}, body=document(column)).html
    assert '="#"' in html
    assert "script:" not in html.lower()
    assert "data:" not in html


def test_other_links_and_text_about_scripts_are_left_alone():
    column = '<mj-button href="{{ url }}">{{ label }}</mj-button><mj-image src="{{ image }}" />'
    context = {"url": "app://open", "label": 'href="javascript:x"', "image": "data:image/png,x"}
    html = render(context, body=document(column)).html
    assert 'href="app://open"' in html
    assert 'src="data:image/png,x"' in html
    assert visible(html) == 'href="javascript:x"'


def test_a_value_cannot_stand_in_an_attribute_without_quotes():
    with pytest.raises(TemplateError, match=r"body.mjml:2: the value of href has no quotes"):
        render({"url": "x"}, body=mjml('<a class="{{ url }}" href={{ url }}>Go</a>'))
    fine = """x={{ url }} <a title='a b={{ url }}' href="?a b={{ url }}">a < b c={{ url }}"""
    assert "x=y" in render({"url": "y"}, body=mjml(fine)).html


def test_a_subject_is_one_clean_line():
    subject = (
        "\n{% if x %}\n  Your order\n{% endif %}\n{% trans %}is\nhere{% endtrans %}\u00a0!\n\n"
    )
    assert render({"x": 1}, subject=subject).subject == "Your order is here\u00a0!"


@pytest.mark.parametrize("source", ["{{ x }}", "{{ _('Hi %(x)s', x=x) }}", "{{ x|upper }}"])
@pytest.mark.parametrize("value", ["a\nBcc: b@example.com", "a\rb", "a\u2028b"])
def test_a_line_break_from_a_value_is_refused_in_the_subject(source, value):
    with pytest.raises(MessageError, match=r"subject.txt:1: .* line break"):
        render({"x": value}, subject=source)


def test_super_keeps_its_place_in_a_text_part():
    write_file("templates/_layouts/a.txt", "{% block b %}\nup\n{% endblock %}")
    text = '{% extends "_layouts/a.txt" %}{% block b %}\na\n{{ super() }}\nb\n{% endblock %}'
    assert render(text=text, body=mjml("")).text == "a\nup\nb"


def test_an_empty_subject_is_an_error():
    with pytest.raises(TemplateError, match=r"subject.txt:1: the subject is empty"):
        render({"x": None}, subject="{{ x }}\n")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a\n{% for i in [1, 2] %}\n- {{ i }}\n  {% endfor %}\nb", "a\n- 1\n- 2\nb"),
        ("a\n{% if false %}x{% endif %}\n{# note #}\nb", "a\nb"),
        ("a {% if true %}x{% endif %}\nb", "a x\nb"),
        ("a{% if false %}x\n{% endif %}\nb", "a\nb"),
        ("{% trans %}a{% endtrans %}\n\nb", "a\n\nb"),
        ("{% macro m() %}\n{% if 1 %}\nx\n{% endif %}\n{% endmacro %}\n[{{ m() }}]", "[x\n]"),
    ],
)
def test_a_line_of_tags_leaves_no_blank_line_and_words_never_join(source, expected):
    assert render(text=source).text == expected
