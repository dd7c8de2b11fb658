"""The filters for users' rich text, and the app's own."""

import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import CourrielError, SettingsError, TemplateError
from courriel.html import TokenKind, scan
from courriel.rendering.app_filters import template_filter
from courriel.rendering.rich_text import from_markdown, sanitized
from tests.support.projects import write_file
from tests.support.rendering import check, render


@pytest.mark.parametrize(
    ("filter", "value", "html", "text"),
    [
        ("markdown", "**a**\nb", "<p><strong>a</strong><br>\nb</p>", "a\nb"),
        ("markdown", "<b>a</b>", "<p>&lt;b&gt;a&lt;/b&gt;</p>", "<b>a</b>"),
        ("markdown", "[a](javascript:b)", "<p>[a](javascript:b)</p>", "[a](javascript:b)"),
        ("markdown", "![a](https://x.example/b.png)", "<p>a</p>", "a"),
        ("markdown", "- [a](https://x)", '<li><a href="https://x"', "- a (https://x)"),
        ("markdown", None, "()", ""),
        ("sanitize", "</td><b onclick=a>b<script>c</script>", "(<b>b</b>)", "b"),
        ("sanitize", '<a href="/admin">a</a><img src="cid:b">', 'noreferrer">a</a>)', "a"),
        ("sanitize", '</mj-text>a _link="b" c', "(a _link=&#34;b&#34; c)", 'a _link="b" c'),
    ],
)
def test_rich_text_is_safe_in_html_and_plain_in_the_text_part(filter, value, html, text):
    mail = render({"v": value}, text=f"({{{{ v|{filter} }}}})")
    assert html in re.sub(' style="margin[^"]*"', "", mail.html)
    assert mail.text == f"({text})"


PIECES = [
    *("<a href='", '<a href="https://x', "javascript:", "<img src=x alt='", "'", '"', ">", "<"),
    *("<table>", "<td>", "</div>", "<svg>", "<style>", "<!--", "<mj-text>", "</mj-text>", "<p "),
    *("style=a ", "onclick=a ", "[a](", ")", "\n", "`", "&lt;", "<b>", "<li>", "dir='"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_rich_text_closes_its_tags_and_holds_nothing_that_runs_or_loads(text):
    for html in sanitized(text), from_markdown(text):
        opened = []
        for token in scan(html):
            if token.kind is TokenKind.END_TAG:
                assert opened.pop() == token.name
            elif token.kind is not TokenKind.TEXT:
                assert (
                    token.name in ("a", "b", "p", "br", "li", "code", "pre", "blockquote")
                    or token.name[0] == "t"
                )
                assert {each.name for each in token.attributes} <= {"href", "rel", "style", "dir"}
                assert (token.get("href") or "https:").startswith("https:")
                opened += [token.name] * (token.name != "br")
        assert not opened
        assert not re.search("</?mj", html)


@pytest.mark.parametrize(
    ("filter", "value"),
    [
        ("markdown", "a" * 50_001),
        ("markdown", "![" * 20_000),
        ("markdown", "|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 400),
        ("markdown", "[a]: https://x.example/" + "b" * 20_000 + "\n\n" + "[a] " * 100),
        ("sanitize", "<div>" * 1001),
        ("sanitize", "<p>" + "".join(f"<b a={n}>" for n in range(1000)) + "<p>x" * 3000),
        ("sanitize", "<p>" + "<b><i><u><s>" * 3 + "<p>x" * 3000),
        ("sanitize", "&#" + "9" * 60_000),
    ],
    ids=["long", "brackets", "cells", "references", "deep", "reopened", "repeated", "entity"],
)
def test_rich_text_that_would_take_too_much_work_is_shown_plain(filter, value):
    mail = render({"v": f"{value}\n&lt;last&gt; <i>word"}, text=f"{{{{ v|{filter} }}}}")
    assert "word</div>" in mail.html
    assert "<i>" not in mail.html
    assert mail.text.endswith("<i>word" if filter == "markdown" else "<last> word")


def test_many_heavy_texts_share_one_allowance():
    comments = [f"*{n}* " + "[" * 4000 for n in range(30)] + ["*light*"]
    mail = render({"all": comments}, text="{% for v in all %}{{ v|markdown }}{% endfor %}")
    assert re.findall("<em>(.*?)</em>", mail.html) == ["0", "1", "2", "3", "light"]
    assert "*29*" in mail.html
    assert "*29*" in mail.text


@pytest.fixture
def with_filters(monkeypatch):
    """Writes the module `mail_filters`, and gives the settings that name it."""
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(code):
        write_file("mail_filters.py", f"from courriel import template_filter\n{code}")
        return {"filters": ["mail_filters"]}

    yield write
    sys.modules.pop("mail_filters", None)


def test_the_apps_filter_is_found_by_the_setting_and_its_result_is_escaped(with_filters):
    settings = with_filters("@template_filter\ndef tag(name, end=''): return f'<{name[0]}{end}>'")
    files = {"subject": "{{ 'S'|tag }}", "text": "{{ name|tag(end='.') }}"}
    mail = render({"name": "Zoé"}, settings=settings, **files)
    assert (mail.subject, mail.text) == ("<S>", "<Z.>")
    assert "&lt;Z.&gt;" in mail.html
    assert [each.id for each in check(settings, sample={"name": "Z"}, **files)] == ["no-preheader"]
    with pytest.raises(TemplateError, match=r"body.mjml:2: IndexError"):
        render({"name": ""}, settings=settings, **files)
    with pytest.raises(TemplateError, match="there is no filter 'tag'"):
        render({"name": "Zoé"}, **files)


@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "cannot import 'mail_filters'.*mail_filters.py:2"), ("", "has no filter")],
)
def test_a_wrong_module_of_filters_is_named(with_filters, code, message):
    with pytest.raises(SettingsError, match=message):
        render(settings=with_filters(code))


def test_only_a_plain_function_is_a_filter():
    async def later(value): ...

    for wrong in "name", later:
        with pytest.raises(CourrielError, match="cannot be a filter"):
            template_filter(wrong)


def test_two_filters_cannot_share_a_name(with_filters):
    code = "@template_filter\ndef tag(name): ..."
    settings = with_filters(code)
    write_file("more_filters.py", f"from courriel import template_filter\n{code}")
    with pytest.raises(
        SettingsError, match="mail_filters and more_filters both have a filter 'tag'"
    ):
        render(settings={"filters": [*settings["filters"], "more_filters"]})
    del sys.modules["more_filters"]
