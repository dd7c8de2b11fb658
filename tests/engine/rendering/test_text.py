"""The text part that is derived from HTML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.rendering.text import html_to_text

LONG = "a long name " * 6 + "ends"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>a</title><style>b</style><h1>C</h1><p>d <b>e</b>f<br>g<p>h", "C\n\nd ef\ng\n\nh"),
        ("<div>a</div><div>&nbsp;</div><div>b&nbsp;!<br><br><br>c</div>", "a\nb\xa0!\n\nc"),
        ('<div style="DISPLAY: none"><div>a</div>b</div><i hidden>c</i>d', "d"),
        ("<p hidden>a<div>b</div>", "b"),
        ("<!--[if mso]>a<![endif]--><!--[if !mso]><!-->b<!--<![endif]-->", "b"),
        ('See <a href="https://x/?a=1&amp;copy=2">it</a>.', "See it (https://x/?a=1&copy=2)."),
        ('<p> <a href="https://x">Pay</a> </p>', "Pay\nhttps://x"),
        ('<a href="https://x.org/">x.org</a> <a href="mailto:a@x">a@x</a>', "https://x.org/ a@x"),
        ('<a href="#top">a</a> <a href="mailto:">b</a> <a>c</a>', "a b c"),
        ('<a href="https://x"><img alt="Logo"></a><img alt="">', "Logo (https://x)"),
        (
            '<ol start="9"><li>a<ul><li>b<li>c</ul><li>d<br>e</ol>',
            "9. a\n   - b\n   - c\n10. d\n    e",
        ),
        ("<blockquote><p>a</p><p>b</p></blockquote><hr>", "> a\n>\n> b\n\n---"),
        ("<pre><code>a\n  b\n</code></pre>", "a\n  b"),
        ("<pre>a<i hidden>b</i><br>c</pre>", "a\nc"),
        ("<table><tr><td>a<td><td>b<tr><td>c<td><td>d</table>", "a   b\nc   d"),
        ('<div style="white-space: pre-line">a\nb</div>', "a\nb"),
        ("Now <s>20</s> 10", "Now ~20~ 10"),
        (
            "<table><tr><th>Item<th>Qty<th align=right>Sum<tr><td>抹茶<td>2<td align=right>10.00"
            "<tr><td colspan=2>Total<td align=right>110.00</table>",
            "Item    Qty      Sum\n抹茶    2      10.00\nTotal         110.00",
        ),
        (
            f"<table><tr><th>Item<th>Sum<tr><td>{LONG}<td>1<tr><td>b<td>2</table>",
            f"Item: {LONG}\nSum: 1\n\nItem: b\nSum: 2",
        ),
        ("<table><tr><td><p>a<p>b<td><p>c</td><tr><td></td><td>d</table>", "a\n\nb\n\nc\n\nd"),
    ],
)
def test_the_text_reads_as_the_html_does(html, text):
    assert html_to_text(html) == text


TAGS = ["table", "tr", "td", "th", "ul", "ol", "li", "p", "pre", "blockquote", "s", "br", "b", "a"]
PIECES = [*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), "<td colspan=3>", "§"]


@given(st.lists(st.sampled_from([*PIECES, '<a href="https://x">', "§", "§"]), max_size=30))
def test_no_word_is_lost_however_the_tags_are_nested(pieces):
    assert html_to_text("".join(pieces)).count("§") >= pieces.count("§")


@pytest.mark.parametrize("opening", ["<table><tr><td>", "<ul><li>", "<blockquote>", "<s>", "<div>"])
def test_deep_nesting_keeps_its_text(opening):
    assert "word" in html_to_text(opening * 2000 + "word")


def test_a_row_with_more_cells_than_a_line_has_room_for_is_stacked():
    assert html_to_text("<table><tr>" + "<td>a" * 80) == "\n".join("a" * 80)
