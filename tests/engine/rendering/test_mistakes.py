"""What authors get wrong, and what only looks wrong."""

import sys
import time
import traceback
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import greenlet
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.rendering import limits
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import mjml, write_mail
from tests.support.rendering import check, document, render, visible


@pytest.mark.parametrize("url", [None, "", " \n"])
@pytest.mark.parametrize(
    "column",
    [
        '<mj-button href="{{ url }}">Go</mj-button>',
        "<mj-button href = ' {{ url|default(\"\") }} '>Go</mj-button>",
        '<mj-button href="{% if url %}{{ url }}{% endif %}">Go</mj-button>',
        '{% macro go(to) %}<mj-button href="{{ to }}" />{% endmacro %}{{ go(url) }}',
        '<mj-text><a href="{{ url }}">Go</a></mj-text>',
        '<mj-text>{% trans %}<a href="{{ url }}">Go</a>{% endtrans %}</mj-text>',
        '<mj-navbar><mj-navbar-link href="{{ url }}">Go</mj-navbar-link></mj-navbar>',
    ],
)
def test_a_link_that_comes_out_empty_is_an_error(column, url):
    with pytest.raises(TemplateError, match=r"body.mjml:3: the address of this link is empty"):
        render({"url": url}, body=document(column))
    html = render({"url": "https://example.com/"}, body=document(column)).html
    assert ("https://example.com/" in html, "_link" in html) == (True, False)


@pytest.mark.parametrize(
    "column",
    [
        '<mj-button href="">Go</mj-button>',
        '<mj-text>{% if url %}<a href="{{ url }}">{% endif %}Go</mj-text>',
        '<!-- <mj-button href="{{ url }}" /> --><mj-text>Go</mj-text>',
        "<mj-text>{{ '<a href=\"\">Go</a>'|safe }}</mj-text>",
    ],
)
def test_a_link_that_no_value_emptied_still_renders(column):
    assert visible(render({"url": None}, body=document(column)).html) == "Go"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<!-- was: <mj-image width={{ w }} /> -->a", "a"),
        ("<!-- it's <b -->a={{ w }}", "a=3"),
        ("<style>a<b c={{ w }}</style>", "a<b c=3"),
        ("{#TODO: use {name} #}a", "a"),
        ("{#a{color:red} is unused #}a", "a"),
        ('{{ "?q=a%2012345&id={}".format(3) }}', "?q=a%2012345&id=3"),
        ('{{ "100%%12345 {a:{b}} %s" % w }}', "100%12345 {a:{b}} 3"),
        ('{{ "{{a:{{12345}}}} {:*>3}".format(w) }}', "{a:{12345}} **3"),
        ('href="javascript:a"', 'href="javascript:a"'),
    ],
)
def test_what_only_looks_wrong_renders(source, expected):
    assert f">{expected}<" in render({"w": 3}, body=mjml(source)).html.replace("&amp;", "&")


@pytest.mark.parametrize(
    "source",
    [
        "<!-- the <b tag isn't used --><a href={{ u }}>",
        '<style>a<b{content:"}</style><a href={{ u }}>',
        "<p class=it's><a href={{ u }}>",
        "<a href = {{ u }}>",
        "<a href=/x?{{ u }}>",
        "<a href=/x{% if u %}?{{ u }}{% endif %}>",
        "<!--[if mso]><v:rect href={{ u }}><![endif]-->",
    ],
)
def test_a_value_in_an_unquoted_attribute_is_refused(source):
    with pytest.raises(TemplateError, match=r"body.mjml:2: the value of href has no quotes"):
        render({"u": "a"}, body=mjml(source))


@pytest.mark.parametrize(
    ("source", "line", "name"),
    [
        ("a\n{% if x %}\nb\n{{ c }}\n", 2, "if"),
        ("{% block a %}\n{% if x %}\n{% if y %}{% endif %}\n{% endblock %}", 2, "if"),
        ("{% block a %}\nb\n{% block c %}\n{% endblock %}\n", 1, "block"),
        ("{% block a %}\n{% block c %}\n\n{% endblock a %}\n", 2, "block"),
        ("{% if x %}\n  {% if y %}\n  b\n{% endif %}\nc", 2, "if"),
        ("{% if x %}\n{% for a in b %}\n{% elif y %}\n{% endif %}", 2, "for"),
        ("{% for a in b %}\n{% set c = 1 %}{% set d|trim %}\n\n{% endfor %}", 2, "set"),
        ("{% if x %}\n{% else %}\n{% for a in b %}\n{% else %}\n{% endif %}", 3, "for"),
        ("{% if x %}\n{% trans %}a\n\n{% endif %}", 2, "trans"),
        ("a\n{%- macro m()\n%}\n{% raw %}{% endmacro %}{% endraw %}\n", 2, "macro"),
    ],
)
def test_a_missing_end_tag_is_reported_at_the_tag_left_open(source, line, name):
    with pytest.raises(TemplateError) as caught:
        render(body=source)
    assert (caught.value.line, caught.value.hint) == (line, f"Add {{% end{name} %}}.")


def test_a_stray_end_tag_or_a_slip_inside_a_block_is_reported_where_it_is():
    for source in ("{% if x %}{% endif %}\n{% endif %}", "{% if x %}\n{{ a b }}\n{% endif %}"):
        with pytest.raises(TemplateError, match=r"body.mjml:2: (?!.*is not closed)"):
            render(body=source)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("{{#if x}}a{{/if}}", "{% if x %}"),
        ("{{#each xs}}a{{/each}}", "{% for item in items %}"),
        ("{{^x}}a{{/x}}", "{% if not x %}"),
        ("{{> footer}}", "{% include"),
        ("{{{ body }}}", "|safe"),
        ("{{ .Name }}", "no dot"),
        ('{{ at|date:"Y" }}', "with brackets"),
        ("{% if x %}{% elsif y %}{% endif %}", "{% elif"),
        ('{% trans "Hi" %}', '_("Text")'),
        ("{% load i18n %}", "needs no"),
    ],
)
def test_another_template_language_is_told_how_jinja_writes_it(source, advice):
    with pytest.raises(TemplateError, match=r"body.mjml:2: .* is not Jinja") as caught:
        render(body=f"a\n{source}")
    assert advice in caught.value.hint


def test_broken_jinja_gives_a_template_error_and_nothing_else():
    renderer = Renderer(Settings())
    names = ["if x", "else", "endif", "block", "block a", "endblock a", "set a", "trans", "", "end"]
    pieces = [*(f"{{% {name} %}}" for name in names), "{%", "{{", "}}", "{#", "\n", " ", "\u2028"]
    pieces += ["<a href=", '"', ">", "<mj-include path=", "{{ 1 }}", "<!--", "<mj-text"]

    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def renders_or_explains(source):
        write_mail(body=document(source))
        try:
            outcome = renderer.render("hello", {"x": 1}).html
        except TemplateError as error:
            outcome = str(error)
        assert outcome.startswith(("<!doctype html>", "templates/hello/body.mjml:"))
        assert "Error:" not in outcome
        assert not {"\f", "\ue000"} & set(outcome)

    renders_or_explains()


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("{{ name }}", "If it is optional, write `name is defined` or `name|default('')`."),
        ("{{ location }}", "Add it to the context, and to the samples."),
        ("{{ asest('a') }}", "Did you mean 'asset'?"),
        ("{{ usre }}", "Did you mean 'user'?"),
    ],
)
def test_a_missing_name_is_not_taken_for_one_of_jinjas(source, hint):
    with pytest.raises(TemplateError) as caught:
        render({"user": 1}, text=source)
    assert hint in caught.value.hint


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ 1" + " + 1" * 3000 + " }}", "the template is nested too deeply"),
        ("{% for a in [1] %}" * 25 + "{% endfor %}" * 25, "the template is nested too deeply"),
        ("{{ dict(a=1, a=2) }}", "keyword argument repeated: a"),
        ("{% if 1 is big %}{% endif %}", "No test named 'big'."),
    ],
    ids=["chain", "loops", "keyword", "test"],
)
def test_what_jinja_parses_but_cannot_run_is_a_finding(source, message):
    assert message in [finding.message for finding in check(body=mjml(source))]


def test_a_template_too_deep_for_what_is_left_of_the_stack_is_an_error_at_its_file():
    write_mail(text="{{ x" + " + x" * 190 + " }}")
    renderer, limit = Renderer(Settings()), sys.getrecursionlimit()
    sys.setrecursionlimit(len(traceback.extract_stack()) + 400)  # as deep in a web framework
    try:
        with pytest.raises(TemplateError, match=r"body.mjml:1: the template is nested too deeply"):
            renderer.render("hello", {"x": 1})
    finally:
        sys.setrecursionlimit(limit)


class Manager:
    def all(self):
        return []


@dataclass
class Endless:
    @property
    def rows(self):
        return count()


@pytest.mark.parametrize(
    ("source", "context", "message"),
    [
        ("a", [1], "the context is a list"),
        ("{% for row in rows %}{% endfor %}", {"rows": Manager()}, r"Manager. Add .all\(\)"),
        ("{{ rows }}", Endless(), "builds far more than a mail can hold"),
        ("{{ shout }}", {"shout": "a".upper}, r"Write upper\(\)"),
        ("{{ links.hme() }}", {"links": {"home": str}}, "Did you mean 'home'"),
        ("{{ [1]|map('nope')|list }}", {}, "body.mjml:2: No filter named 'nope'"),
    ],
)
def test_a_context_that_the_template_cannot_use_is_explained(source, context, message):
    with pytest.raises(TemplateError, match=message):
        render(context, text=source)


class Sums:
    @property
    def total(self):
        self.reads.append("total")
        return self.price * 2

    @cached_property
    def half(self):
        return self.price // 2

    @property
    def broken(self):
        return self.price / 0


@dataclass
class DataclassOrder(Sums):
    price: int
    reads: list


class PydanticOrder(Sums, pydantic.BaseModel):
    price: int
    reads: list


@pytest.mark.parametrize("kind", [DataclassOrder, PydanticOrder])
def test_a_property_of_the_context_is_read_once_and_only_if_it_is_named(kind):
    order = kind(price=4, reads=[])
    render(order)
    assert order.reads == []
    text = "{{ total }} {{ half }}{% if false %}{{ broken }}{% endif %}"
    mail = render(order, subject="{{ total }}", text=text)
    assert (mail.subject, mail.text, order.reads) == ("8", "8 2", ["total"])
    with pytest.raises(TemplateError, match=r"body.mjml:3: 'broken' raised ZeroDivisionError"):
        render(order, text="\n{{ broken }}")


@pytest.mark.parametrize("runs_away", [False, True])
def test_only_a_greenlets_own_work_counts_against_its_render(runs_away, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CPU_SECONDS", 0.5)
    scheduler = greenlet.getcurrent()

    class User:
        @property
        def name(self):
            return scheduler.switch()  # as gevent does while a query waits

    loop = "{% for a in range(99999) if 'xy' in long %}{% endfor %}" if runs_away else ""
    write_mail(text="{{ user.name }}" + loop, body=mjml("Hi"))
    context = {"user": User(), "long": "x" * 10**6}
    task = greenlet.greenlet(lambda: Renderer(Settings()).render("hello", context))
    task.switch()
    until = time.thread_time() + limits.MAX_CPU_SECONDS * 1.1
    while time.thread_time() < until:
        pass
    if runs_away:
        with pytest.raises(limits.RunawayError):
            task.switch("Zoé")
        assert time.thread_time() - until < limits.MAX_CPU_SECONDS * 2
    else:
        assert task.switch("Zoé" * 1000).text == "Zoé" * 1000
    assert greenlet.gettrace() is None


def test_a_render_inside_a_render_leaves_the_apps_greenlet_tracer_at_work():
    class User:
        @property
        def signature(self):
            greenlet.greenlet(lambda: None).switch()
            return Renderer(Settings()).render("signature").text

    write_mail("signature", text="Zoé")
    events = []

    def tracer(event, _):
        events.append(event)

    previous = greenlet.settrace(tracer)
    try:
        assert render({"user": User()}, text="{{ user.signature }}").text == "Zoé"
        assert (greenlet.gettrace(), len(events)) == (tracer, 4)
    finally:
        greenlet.settrace(previous)


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("", "{% for i in range(50000) %}<mj-section></mj-section>{% endfor %}"),
        ("", "<mj-section />" * 50_000),
        (
            "",
            "<mj-carousel>{% for i in range(9000) %}<mj-carousel-image/>{% endfor %}</mj-carousel>",
        ),
        ("<mj-all a=\"{{ 'x' * 10**6 }}\" />", "<mj-section />" * 1000),
        ("<mj-image src=\"{{ 'x' * 10**6 }}\" />", "<mj-image />" * 1000),
    ],
    ids=["looped", "written", "carousel", "long default", "long address"],
)
def test_too_much_mjml_is_refused_in_time(head, body):
    started = time.process_time()
    with pytest.raises(TemplateError, match=r"body.mjml:\d: the .* (over|more than)"):
        render(body=document(head=f"<mj-attributes>{head}</mj-attributes>", body=body))
    assert time.process_time() - started < limits.MAX_CPU_SECONDS
