"""No value changes the structure of a body, wherever it is printed."""

from html.parser import HTMLParser

import pytest
import tinycss2
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.rendering import document, render, write_catalog, write_files

SYNTAX = [
    *"*_`~[]()<>!#|\\&\"'{};:=-+ \t\n\r\x05\x06\x1f\ue000\ue001\u2028\xa0",
    *("\n\n", "    ", "```", "1.", "---", "](", "<b>", "</p>", "<!--", "-->", "&#42;", "/*", "*/"),
    *(
        "</style>",
        "</title>",
        "</mj-text>",
        "<mj-raw>",
        "\ue0000\ue001",
        "url(",
        "%(v)s",
        "{{ v }}",
    ),
    *("https://example.com", "javascript:", "a", "onclick=", ' _link="', "!important", "@media"),
]
VALUES = st.lists(st.sampled_from(SYNTAX) | st.characters(), max_size=8).map("".join)

THROUGH_JINJA = """
{% macro shown(text) %}<i>{{ text }}</i>{% endmacro %}
{% set kept %}a {{ v }} b{% endset %}

{{ v|e }} {{ v|upper }} {{ "a" ~ v }} {{ [v, v]|join("") }} {{ "%s"|format(v) }} {{ v|striptags }}

{{ shown(v) }} {{ shown("") ~ v }} {{ shown("") + v }} {{ shown(v)|striptags }}

{{ kept }} {{ kept|truncate(5, true, "", 0) }} {{ kept[3:] }} {{ kept|replace("b", v) }}

{% set stripped|striptags %}a {{ v }}{% endset %}
{{ stripped }}

a {% filter striptags %}{{ v }}{% endfilter %} {% filter reverse %}{{ v }}{% endfilter %}

{{ _("Hi %(v)s", v=v) }} {{ _(v|replace("%", "")) }} {{ _('<a title="%(v)s">%(v)s</a>', v=v) }}
"""

HTML = """<html><head><title>{{ v }}</title>
<style>
  p { color: {{ v }}; top: 0 } /* {{ v }} */
  @media print { b { font-family: "{{ v }}";
    background: url(https://example.com/{{ v }}); top: 0 } }
</style></head>
<body><!-- {{ v }} --><!--[if mso]><p title="{{ v }}"><![endif]-->
{% macro same(text) %}{{ text }}{% endmacro %}{% set copy %}{{ v }}{% endset %}
<style>@media print { i { color: {{ same(v) }}; left: {% include "_value.html" %};
  top: 0 } }</style>
<p style="color: {% include "_value.html" %}; left: url({% include "_value.html" %}); top: 0"></p>
<p style="color: {{ copy }}; top: 0">Al <{{ v }}></p>
<p title='{{ v }}' class="a {{ v }}">{{ v }}</p><textarea>{{ v }}</textarea>
<a href="https://example.com/{{ v }}"><img src="{{ v }}" alt="{{ v }}"></a>
<div style="color: {{ v }}; left: {{ v|e }};
  background: url('{{ v }}'); font-family: '{{ v }}'; top: 0"></div>
"""

MJML = """<mjml><mj-head>
<mj-attributes><mj-text font-family="{{ v }}a" /></mj-attributes>
<mj-style>p { color: {{ v }}; top: 0 }</mj-style>
</mj-head><mj-body><mj-section background-url="https://example.com/{{ v }}"><mj-column>
<mj-text color="a{{ v }}"><p style="color: {{ v }}; top: 0">Al <{{ v }}></p>
THROUGH_JINJA
</mj-text></mj-column></mj-section></mj-body></mjml>
""".replace("THROUGH_JINJA", THROUGH_JINJA)

MARKDOWN = """{% block preheader %}{{ v }}{% endblock %}
# {{ v }}

{{ v }}
{{ v }}. *{{ v }}* __{{ v }}__ ~~{{ v }}~~ `{{ v }}` a{{ v }}b <{{ v }}> \\{{ v }} {{ v }}[a](#b)

[{{ v }}](https://example.com/{{ v }} "{{ v }}") ![{{ v }}]({{ v }}) [a][b] [c](#{{ v }})

[b]: https://example.com/{{ v }}

- {{ v }}
  1. {{ v }}

> {{ v }}

{{ v }}
---

| {{ v }} | b |
|---|--:|
{% for cell in v, v %}
| {{ cell }} | `{{ cell }}` |
{% endfor %}

```{{ v }}
{{ v }}
```

<div title="{{ v }}" style="color: {{ v }}; top: 0">{{ v }}</div>

<mj-button color="a{{ v }}" href="https://example.com/{{ v }}">{{ v }}</mj-button>

{{ _("**%(v)s** [%(v)s](#%(v)s)", v=v) }} {{ _("**%(v)s** [%(v)s](#%(v)s)", v=v)|truncate(9) }}
"""


class Structure(HTMLParser):
    """Tags, comments and the names of attributes and styles, read by a parser that is not ours."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        style = dict(attributes).get("style") or ""
        self.parts.append((tag, [name for name, _ in attributes], css_names(style)))

    def handle_endtag(self, tag):
        self.parts.append(f"/{tag}")

    def handle_comment(self, data):
        self.parts.append("comment")

    def handle_data(self, data):
        if self.cdata_elem == "style":
            self.parts.append(css_names(data))


def css_names(css):
    names = []
    for item in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        is_rule = item.type in ("at-rule", "qualified-rule")
        names.append(css_names(item.content or "") if is_rule else getattr(item, "name", "error"))
    return names


@pytest.mark.parametrize(
    ("file", "body"),
    [
        ("body.html", HTML + THROUGH_JINJA),
        ("body.md", MARKDOWN + THROUGH_JINJA),
        ("body.mjml", MJML),
    ],
    ids=["html", "markdown", "mjml"],
)
def test_no_value_changes_the_structure(file, body):
    head = "<mj-title>{% block title %}{% endblock %}</mj-title>"
    head += "<mj-preview>{% block preheader %}{% endblock %}</mj-preview>"
    layout = document("{% block content %}{% endblock %}", head=head)
    write_files({file: body, "_layouts/base.mjml": layout, "_value.html": "{{ v }}"})
    write_catalog(
        "fr", {"Hi %(v)s": "%(v)s !", "**%(v)s** [%(v)s](#%(v)s)": "[%(v)s](#%(v)s) **%(v)s**"}
    )
    renderer = Renderer(Settings())

    def structure(value, locale):
        return Structure(renderer.render("hello", {"v": value}, locale=locale).html).parts

    expected = {locale: structure("word", locale) for locale in ("en", "fr")}

    @settings(max_examples=80, suppress_health_check=list(HealthCheck))
    @given(VALUES, st.sampled_from(list(expected)))
    def holds(value, locale):
        assert structure(value, locale) == expected[locale]

    holds()


@pytest.mark.parametrize(
    "value",
    [
        "#fff",
        '"Segoe UI", Arial',
        "rgba(0, 0, 0, .5)",
        "1px solid red !important",
        "linear-gradient(90deg, rgb(0 0 0 / 50%), #fff)",
        "calc(2 * 8px)",
    ],
)
def test_an_ordinary_css_value_is_kept(value):
    write_files({"body.html": "<style>@media print { p { top: {{ v }} } }</style>"})
    assert value in Renderer(Settings()).render("hello", {"v": value}).html


def test_in_an_mjml_tag_a_value_is_one_name_and_a_macro_gives_whole_attributes():
    text = """{% macro title(text) %}title="{{ text }}"{% endmacro %}
    <h{{ level }} {{ title(words) }} {{ flag }}>a</h{{ level }}>"""
    values = {"level": 2, "words": "a onclick=b", "flag": "hidden"}
    assert (
        '<h2 title="a onclick=b" hidden>a</h2>'
        in render(values, body=document(f"<mj-text>{text}</mj-text>")).html
    )
    with pytest.raises(TemplateError, match=r"body.mjml:4: a value stands in a tag"):
        Renderer(Settings()).render("hello", values | {"flag": "onclick=b"})


@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("body.html", '<p style="background:BLOCK">{{ v }}</p>'),
        ("body.html", "<style>@media print { p { background:BLOCK } }</style>{{ v }}"),
        ("body.mjml", document(body='<mj-section background-color="BLOCK">{{ v }}</mj-section>')),
    ],
)
def test_a_value_in_a_block_that_the_layout_sets_in_css_adds_no_css(file, layout):
    block = "{% block paint %}{% endblock %}"
    body = '{% extends "_layout.j2" %}{% block paint %}url({{ url }}) {{ v|e }}{% endblock %}'
    write_files({file: body, "_layout.j2": layout.replace("BLOCK", block)})
    values = {"url": "https://example.com/a.png?b=1", "v": "red;top:url(x)"}
    html = Renderer(Settings()).render("hello", values).html
    assert "background:url(https://example.com/a.png?b=1) red top:url x " in html
    assert html.count("red;top:url(x)") == 1  # as text, after the block has ended


def test_a_macro_may_give_whole_rules():
    macro = "{% macro rule(ink) %}@media print { p { color: {{ ink }} } }{% endmacro %}"
    write_files({"body.html": macro + "<style>{{ rule('red') }}</style>"})
    assert "color: red" in Renderer(Settings()).render("hello").html
