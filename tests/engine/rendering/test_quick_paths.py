"""The regular expressions that run on every render, held against the scanner."""

import css_inline
from hypothesis import example, given
from hypothesis import strategies as st

from courriel.html import TokenKind, scan, start_tags
from courriel.rendering.inlining import inline_styles
from courriel.rendering.mjml import lifting
from courriel.rendering.mjml.links import defuse_links


def joined(*pieces, max_size=8):
    return st.lists(st.sampled_from(pieces), max_size=max_size).map("".join)


ATTRIBUTES = joined(
    ' a="1>2"', " b='\"'", " c=d/", "\ne = f", ' href="/x?a=1"', ' alt=""', "/", '"'
)
CONTENT = joined("a", " ", "\n", "<b>", "x<y", '"', "<mj-text>", "</mj-text>", "<mj-spacer />")


@st.composite
def elements(draw):
    tag = draw(st.sampled_from(["mj-text", "mj-raw", "mj-social", "mj-social-element"]))
    return f"<{tag}{draw(ATTRIBUTES)}>{draw(CONTENT)}" + draw(st.sampled_from([f"</{tag}>", ""]))


@given(st.lists(elements(), max_size=3).map("".join))
@example("<mj-text/>a</mj-text>")
def test_contents_are_lifted_as_the_scanner_lifts_them(mjml):
    assert lifting.lift_contents(mjml) == lifting.lift_contents_by_scanning(mjml)


@given(ATTRIBUTES)
def test_lifted_values_are_the_scanners_attributes(attributes):
    tag = f"<mj-image{attributes} />"
    skeleton, values = lifting.lift_values(tag)
    remaining = iter(values)
    restored = [
        (each.name, next(remaining) if each.raw_value == lifting.VALUE else each.raw_value)
        for each in next(scan(skeleton)).attributes
    ]
    assert restored == [(each.name, each.raw_value) for each in next(scan(tag)).attributes]


@given(joined("<!--", "-->", "--!>", "-", ">", "a", "\n", "<b c='>'>", "</b>", max_size=10))
def test_comments_go_as_the_scanner_reads_them(mjml):
    traces = {TokenKind.COMMENT: "", TokenKind.UNFINISHED: "<mj-comment>"}
    expected = "".join(traces.get(token.kind, token.text) for token in scan(mjml))
    assert lifting.without_comments(mjml) == expected


@given(
    st.sampled_from([" href", '\nid=""HREF', "/xlink:href", " formaction"]),
    st.sampled_from(["=", " =\n"]),
    st.sampled_from(['"', "'", ""]),
    st.sampled_from(["javascript:a", " JavaScript:a", "java\tscript:a", "data:a", "https://a"]),
    st.sampled_from(["", "<mj-text>x <y z='</mj-text><mj-text>", "<!--[if mso]>"]),
)
def test_no_link_that_the_scanner_finds_runs_code(name, equals, quote, address, before):
    link = f"<a{name}{equals}{quote}{address}{quote}>"
    [tag] = start_tags(defuse_links(before + link).removeprefix(before))
    values = ["".join(each.value.lower().split()) for each in tag.attributes]
    assert not any(value.startswith(("javascript:", "data:")) for value in values)
    assert ("https://a" in values) == (address == "https://a")


@given(
    joined(' title="a<b c"', " id='>\"'", " x", ' style="top:0"', ' width="1"', " é=<", max_size=4),
    joined("--matched: 1;", ' style="', "&lt;img", "<!-- <img style='a'> -->", max_size=3),
)
def test_the_inliner_changes_only_the_tags_that_the_scanner_says_match(attributes, text):
    def reading(html):
        return [
            sorted((each.name, each.value) for each in token.attributes if each.name != "width")
            if token.kind is TokenKind.START_TAG
            else token.text
            for token in scan(html)
        ]

    html, css = f"<p{attributes}>{text}<img{attributes}>{text}", "img { width: 9px }"
    inlined = inline_styles(html, css)
    assert reading(inlined) == reading(css_inline.inline(html, extra_css=css))
    assert [tag.get("width") for tag in start_tags(inlined) if tag.name == "img"] == ["9"]
