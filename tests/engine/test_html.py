import time

import css_inline
import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.html import TokenKind, link_targets, scan, splice, visible_text

PIECES = ["<", ">", "</", "/>", "/", "<!--", "-->", "--!>", "-", "<!", "<?", "=", '"', "'", " "]
PIECES += ["<x-a", "<X-B ", "</x-a>", "id", "Alt", "\n", "\xa0", "é", "&amp;", "&copy", "&#65;"]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def cut(source):
    return [(token.kind.value, token.text) for token in scan(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a < b <3", [("text", "a < b <3")]),
        ('<img alt="A > B">x', [("start tag", '<img alt="A > B">'), ("text", "x")]),
        ("<p class=it's>x", [("start tag", "<p class=it's>"), ("text", "x")]),
        ("<!-- <b isn't --></B >", [("comment", "<!-- <b isn't -->"), ("end tag", "</B >")]),
        ("<!-->x", [("comment", "<!-->"), ("text", "x")]),
        ("<!doctype html>", [("declaration", "<!doctype html>")]),
        ('<a href="x>y', [("unfinished", '<a href="x>y')]),
        ("<!-- a > b", [("unfinished", "<!-- a > b")]),
        (
            "<style>a<b{}</STYLE>",
            [("start tag", "<style>"), ("raw text", "a<b{}"), ("end tag", "</STYLE>")],
        ),
    ],
)
def test_markup_is_cut_as_a_browser_cuts_it(source, expected):
    assert cut(source) == expected


def test_attributes_know_their_place_and_their_value():
    source = "x<a HREF = '?a=1&copy=2&amp;b&lt' hidden id=/a/>"
    [_, tag] = scan(source)
    href, hidden, id = tag.attributes
    assert (href.spelling, href.quote, tag.get("href")) == ("HREF", "'", "?a=1&copy=2&b<")
    assert source[href.start : href.end] == "HREF = '?a=1&copy=2&amp;b&lt'"
    assert source[href.value_start :].startswith("?a=1")
    assert (hidden.value, hidden.value_start) == ("", None)
    assert (id.value, tag.is_self_closing) == ("/a/", False)


def test_what_only_outlook_reads_can_be_scanned_too():
    source = '<!--[if mso]><v:rect href="a"><![endif]--><!-- <b> --><a href="b">'
    tags = [each for each in scan(source, conditions=True) if each.kind is TokenKind.START_TAG]
    assert [tag.get("href") for tag in tags] == ["a", "b"]
    assert link_targets(source) == ["b"]


@given(MARKUP)
def test_tokens_cover_the_source(source):
    tokens = list(scan(source))
    assert "".join(token.text for token in tokens) == source
    assert splice(source, [(each.start, each.end, "x") for each in tokens]) == "x" * len(tokens)


@given(MARKUP)
def test_it_reads_what_a_full_html5_parser_reads(source):
    def reading(html):
        tags = [token for token in scan(html) if token.kind is TokenKind.START_TAG]
        named = [(tag.name.lower(), tag.get("id"), tag.get("alt")) for tag in tags]
        return [tag for tag in named if tag[0] not in ("html", "head")], visible_text(html)

    # css-inline parses with html5ever, and writes the tree back with nothing left in doubt.
    source = f"<body>{source} "
    assert reading(source) == reading(css_inline.inline(source))


@pytest.mark.parametrize(
    "unit", ["<", "<a ", '<a b="', "<!--", "<a b=c ", "<style>", "</", "<!--[if ", "<!--[if -->"]
)
def test_any_input_takes_linear_time(unit):
    started = time.process_time()
    for token in scan(unit * 100_000, conditions=True):
        token.get("href")
    assert time.process_time() - started < 3
