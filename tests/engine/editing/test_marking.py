import re
from html import unescape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel.editing.marking import mark_text
from courriel.errors import TemplateError
from courriel.html import TokenKind, scan
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.processes import run_courriel
from tests.support.projects import mjml, write_file, write_mail

HTML, TEXT, MARKDOWN = Path("body.mjml"), Path("body.txt"), Path("body.md")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (HTML, "<p>\n  Hello\n  there.\n</p>", '<p>\n  {{ _("Hello there.") }}\n</p>'),
        (
            HTML,
            "Hi {{ user.name|title }}, {{ shop.name }} has {{ lines|length }}",
            '{{ _("Hi %(name)s, %(name_2)s has %(count)s", '
            "name=user.name|title, name_2=shop.name, count=lines|length) }}",
        ),
        (
            HTML,
            'Read <a href="{{ url }}" title="Our terms">the <b>terms</b></a> first.',
            """{{ _('Read <a href="%(url)s" title="%(title)s">the <b>terms</b></a> first.', """
            "url=url, title=_('Our terms')) }}",
        ),
        (
            HTML,
            "<b><a href=/a>Help</a> | <a href=/b>Privacy</a></b>",
            '<b><a href=/a>{{ _("Help") }}</a> | <a href=/b>{{ _("Privacy") }}</a></b>',
        ),
        (
            HTML,
            '<mj-image alt="A cat" src="a.png" />',
            """<mj-image alt="{{ _('A cat') }}" src="a.png" />""",
        ),
        (
            HTML,
            "Hi {{ a['town'] }} {{ a.day.isoformat() }}",
            """{{ _("Hi %(town)s %(day)s", town=a['town'], day=a.day.isoformat()) }}""",
        ),
        (MARKDOWN, "Read [the terms][1] first", "Read [the terms][1] first"),
        (Path("a.css"), "Not prose", "Not prose"),
        (HTML, "<img alt=Logo>", """<img alt="{{ _('Logo') }}">"""),
        (HTML, "<title>News</title>", '<title>{{ _("News") }}</title>'),
        (HTML, "Thanks,<br>The team", '{{ _("Thanks,") }}<br>{{ _("The team") }}'),
        (HTML, "Big<br>sale", '{{ _("Big<br>sale") }}'),
        (HTML, "Tom &amp; Jerry, 5% off", '{{ _("Tom & Jerry, 5% off") }}'),
        (HTML, "Save 5%{{ x }}", '{{ _("Save 5%%%(x)s", x=x) }}'),
        (HTML, "Type <code>ls -l</code> now", '{{ _("Type <code>ls -l</code> now") }}'),
        (
            HTML,
            "Sent. {% if a %}Late.{% else %}On time{% endif %}",
            '{{ _("Sent.") }} {% if a %}{{ _("Late.") }}{% else %}{{ _("On time") }}{% endif %}',
        ),
        (HTML, '{{ _("One.") }} Two.', '{{ _("One.") }} {{ _("Two.") }}'),
        (
            TEXT,
            "Hi {{ name }},\n\n- First thing\nWe wrote this\nover two lines.\n{{ url }}\n",
            '{{ _("Hi %(name)s,", name=name) }}\n\n- {{ _("First thing") }}\n'
            '{{ _("We wrote this\nover two lines.") }}\n{{ url }}\n',
        ),
        (
            MARKDOWN,
            "# Title\nRead **the** [terms]({{ url }}).\n\n"
            "| Item | Price |\n\n```\nsome code\n```\n",
            '# {{ _("Title") }}\n{{ _("Read **the** [terms](%(url)s).", url=url) }}\n\n'
            '| {{ _("Item") }} | {{ _("Price") }} |\n\n```\nsome code\n```\n',
        ),
    ],
)
def test_sentences_are_marked_whole(path, before, after):
    assert mark_text(before, path).text == after


@pytest.mark.parametrize(
    "text",
    [
        "<mj-style>.a { color: red }</mj-style><pre>some code</pre><!-- a note -->",
        "<pre>some code that is <b>never closed</b>",
        '<span translate="no">Acme <span>and</span> Sons</span> {{ "Acme" }} &nbsp; 12 €',
        "https://example.com/help help@example.com {{ site }}/account",
        "{% trans %}Hello{% endtrans %}{% raw %}Use {{ this }}{% endraw %}{# a note #}",
        '{% block brand_color %}red{% endblock %}{% macro a() %}align="left"{% endmacro %}',
    ],
)
def test_what_is_not_prose_is_left_in_silence(text):
    marked = mark_text(text, HTML)
    assert (marked.text, marked.left) == (text, [])


@pytest.mark.parametrize(
    "text",
    [
        "Your order {% if late %}is late.{% else %}has left.{% endif %}",
        'You have {{ n }} item{{ "s" if n > 1 }}.',
        "Click <a {% if a %}href='/'{% endif %}>here</a> now",
    ],
)
def test_a_sentence_that_logic_cuts_through_is_left_and_reported(text):
    marked = mark_text(f"<p>\n{text}</p>", HTML)
    assert (marked.count, marked.left) == (0, [2])


def test_only_the_chosen_lines_are_marked():
    marked = mark_text("<p>One</p>\n<p>Two\nlines</p>\n<p>Three</p>", HTML, {3})
    assert marked.text == '<p>One</p>\n<p>{{ _("Two lines") }}</p>\n<p>Three</p>'


ATOMS = [
    *("Hello", "world", "l'été", "😀", " ", " ", "\n", "\n\n", "\t", "\xa0", ". ", ",", ":", "- "),
    *('"', "\\", "%", "%%", "%(a)s", "&", "&amp;", "&nbsp;", "&copy", "lt;", " < ", ">", "} ", "|"),
    *("{{ a }}", "{{- a -}}", "{{ b.a|safe }}", "{{ b.a }}", "{{ none }}", '{{ _("Done.") }}'),
    *(
        "<br>",
        "</b>",
        "<i>",
        "<!-- c -->",
        "{# c #}",
        '<img src="https://a.example/" alt="A {{ a }} b c">',
    ),
]
WRAPPERS = [
    *("<b>@</b>", "<p>@</p>", '<a href="{{ a }}?x=1&y=5%" title="Go on">@</a>', "<code>@</code>"),
    *("{% if a %}@{% endif %}", "{%- if not a %}No{% else -%}@{% endif %}"),
    "{% for n in (1, 2) %}@{% endfor %}",
]
templates = st.recursive(
    st.lists(st.sampled_from(ATOMS), max_size=8).map("".join),
    lambda inner: (
        st.builds(str.replace, st.sampled_from(WRAPPERS), st.just("@"), inner)
        | st.lists(inner, max_size=3).map("".join)
    ),
    max_leaves=6,
)


def as_read(html):
    """What a browser makes of it: how characters are escaped, and runs of spaces, do not count."""
    return [
        (token.name, [(each.name, each.value) for each in token.attributes])
        if token.kind is TokenKind.START_TAG
        else re.sub("[ \t\n]+", " ", unescape(token.text))
        for token in scan(html)
    ]


@settings(max_examples=100, deadline=None)
@given(text=templates)
def test_marking_changes_no_mail_and_a_second_time_changes_nothing(text):
    folder = write_mail()
    renderer = Renderer(Settings())

    def read(texts):
        files = Files({folder / name: each.encode() for name, each in texts.items()})
        mail = renderer.render("hello", {"a": "A&'", "b": {"a": "<u>x</u>"}}, files=files)
        return mail.subject, mail.text, as_read(mail.html)

    before = {"subject.txt": f"On {text}", "body.txt": f"On {text}", "body.mjml": mjml(text)}
    try:
        expected = read(before)
    except TemplateError:
        return
    after = {name: mark_text(each, Path(name)).text for name, each in before.items()}
    assert read(after) == expected
    assert {name: mark_text(each, Path(name)).text for name, each in after.items()} == after


def test_the_command_marks_what_it_can_and_keeps_each_files_form():
    write_mail("broken", text="{% if %}")
    folder = write_mail("hello", subject="Hi {{ name }}", text="{% include '_sign.txt' %}")
    sign = write_file("templates/_sign.txt", b"\xef\xbb\xbfThanks,\r\nThe team\r\n")

    result = run_courriel("i18n", "mark")

    assert result.returncode == 1
    assert "templates/broken/body.txt:1" in result.stderr
    assert "templates/_sign.txt: 2 marked" in result.stdout
    assert (folder / "subject.txt").read_text() == '{{ _("Hi %(name)s", name=name) }}'
    assert sign.read_bytes() == b'\xef\xbb\xbf{{ _("Thanks,") }}\r\n{{ _("The team") }}\r\n'
