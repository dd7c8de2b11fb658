import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.changes.edits import ELEMENTS, MARKUP, differing, mail_edits, struck
from courriel.changes.outlines import outlined
from courriel.html import start_tags, visible_text
from courriel.mail import Mail


def edits(old, new):
    found = mail_edits(*(Mail("a", "en", "Hi", html, "") for html in (old, new)))
    return [(edit.part, edit.name, edit.removed, edit.added) for edit in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("<p>Hello  you</p>", "<p>\n  Hello you\n</p>", []),
        ("<p>a</p>", "<!-- <div>A note</div> --><p>a<!-- b --></p>", []),
        ("<!-- <div>a</div> -->b", "<!-- <div>c</div> -->d", [("text", "", "b", "d")]),
        ("<style>a{top:0}</style>", "<style>\n/* Note */\na {\n  top: 0;\n}\n</style>", []),
        ("<style>a :hover{}</style>", "<style>a:hover{}</style>", [("look", MARKUP, "", "")]),
        ('<p id="a" style="top:0;left:0">', '<p style="top: 0; left: 0;" id="a">', []),
        ("<p>caf&eacute;</p>", "<p>café</p>", []),
        ("<p>Pay it today</p>", "<p>Pay it now</p>", [("text", "", "today", "now")]),
        ("<p>a <b>b</b></p>", "<p>a<b>b</b></p>", [("text", "", "a b", "ab")]),
        ("<p>1 €</p>", "<p>1&nbsp;€</p>", [("text", "", "1 €", "1\xa0€")]),
        ("<p>请重置密码</p>", "<p>请更改密码</p>", [("text", "", "重置", "更改")]),
        ('<img alt="Cat">', '<img alt="Dog">', [("text", "", "Cat", "Dog")]),
        ('<a href="/a">x</a>', '<a href="/b?c&amp;d">x</a>', [("links", "", "/a", "/b?c&d")]),
        ('<p style="color:red">', '<p style="color:blue">', [("look", "color", "red", "blue")]),
        ("<style>a{top:0}</style>", "<style>a{top:1px}</style>", [("look", "top", "0", "1px")]),
        (
            '<!--[if mso]><td width="1">-->',
            '<!--[if mso]><td width="2">-->',
            [("look", "width", "1", "2")],
        ),
        ("<p>a</p>", '<p>a</p><hr class="x">', [("look", ELEMENTS, "", "hr")]),
        (
            '<p style="top:0"><br class="a" style="top:1px">',
            '<p style="top:2px"><hr style="top:3px">',
            [("look", ELEMENTS, "br", "hr"), ("look", "top", "0", "2px")],
        ),
        ("<b>a</b> b c", "<b>a b</b> c", [("look", MARKUP, "", "")]),
        ("<pre>a b</pre>", "<pre>a   b</pre>", [("look", MARKUP, "", "")]),
        ("<hr><img>", "<img><hr>", [("look", MARKUP, "", "")]),
    ],
)
def test_an_edit_is_told_by_what_a_reader_would_notice(old, new, expected):
    assert edits(old, new) == expected


def test_a_link_in_the_text_part_is_a_link():
    old, new = (Mail("a", "en", "Hi", "", f"Go (https://example.com/{to}).") for to in "ab")
    link = mail_edits(old, new)[-1]
    assert (link.part, link.added) == ("links", "https://example.com/b")


TEXTS = st.text("ab \n\t密", max_size=25)
PIECES = ["<div>", "</div>", "<b>", "</b>", '<a href="x">', "<hr>", "<!--", "-->", "<", "a", " "]
DOCUMENTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_struck_text_holds_both_texts_and_any_difference_is_an_edit(old, new):
    runs = list(struck(old, new))
    assert "".join(kept + removed for kept, removed, _ in runs) == old
    assert "".join(kept + added for kept, _, added in runs) == new
    assert bool(mail_edits(*(Mail("a", "en", "Hi", "", t) for t in (old, new)))) == (old != new)


@given(DOCUMENTS, DOCUMENTS)
def test_any_markup_is_compared_and_outlined_without_losing_a_word(old, new):
    edits(old, new)
    for html, marked in zip((old, new), outlined(old, new), strict=True):
        assert visible_text(marked.rpartition("<style>")[0]) == visible_text(html)


def test_only_the_elements_that_differ_are_outlined():
    old = "<div id=a aria-label=Two><p id=b>One</p><p id=c>Two</p><p id=d>Three</p></div>"
    new = old.replace("Two", "2").replace("</div>", "<hr id=e></div>")
    marked = [
        [tag.get("id") for tag in start_tags(html) if tag.get("data-changed") is not None]
        for html in outlined(old, new)
    ]
    assert marked == [["c"], ["c", "e"]]


def test_a_text_too_long_to_align_is_compared_line_by_line():
    old = [f"line {number}" for number in range(3000)]
    new = ["first", *old[1:1500], "middle", *old[1501:-1], "last"]
    assert [run[0] for run in differing(old, new)] == [0, 1500, 2999]


def test_the_space_before_a_struck_word_is_not_struck():
    assert next(run for run in struck("a red car", "a blue car") if run[1]) == ("a ", "red", "blue")


def test_the_blank_lines_of_a_long_reworded_text_are_no_edits():
    texts = ("\n\n".join(f"{word} {number}" for number in range(500)) for word in ("old", "new"))
    found = mail_edits(*(Mail("a", "en", "Hi", "", text) for text in texts))
    assert [(edit.removed, edit.added) for edit in found] == [("old", "new")]
