"""What npm's mjml does and mrml alone does not. `scripts/compare_mjml` holds the whole list."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.html import start_tags
from courriel.rendering.mjml.amendments import unmended
from courriel.rendering.mjml.tree import Element
from courriel.rendering.mjml.vocabulary import CHILDREN, CONTENT_TAGS
from tests.support.rendering import check, document, render, visible

IMAGE = 'src="https://example.com/a.png"'


def tags(html, name):
    return [tag for tag in start_tags(html) if tag.name == name]


def in_its_place(tag, attributes, head):
    markup = {
        "mj-body": "{}",
        "mj-hero": "<mj-body>{}</mj-body>",
        "mj-social-element": "<mj-body><mj-hero><mj-social>{}</mj-social></mj-hero></mj-body>",
    }.get(tag, "<mj-body><mj-section><mj-column>{}</mj-column></mj-section></mj-body>")
    body = markup.format(f"<{tag} {attributes} />")
    return f"<mjml><mj-head><mj-attributes>{head}</mj-attributes></mj-head>{body}</mjml>"


@pytest.mark.parametrize(
    ("tag", "attributes", "expected"),
    [
        ("mj-body", 'background-color="#cde"', r"<body [^>]*background-color:#cde"),
        ("mj-body", 'id="top"', r'<body [^>]*id="top"'),
        ("mj-image", 'border-top="1px solid red"', r"<img [^>]*border-top:1px solid red;"),
        ("mj-image", 'sizes="50vw"', r'<img [^>]*sizes="50vw"'),
        ("mj-button", 'title="Go"', r'<p [^>]*title="Go"'),
        ("mj-button", 'width="200px" border="3px solid"', r"<p [^>]*width:144px;"),
        ("mj-divider", 'align="left"', r"<p [^>]*margin:0px;"),
        ("mj-table", 'cellspacing="3"', r"<table [^>]*border-collapse:separate;"),
        ("mj-social-element", 'icon-size="33px"', r'<img [^>]*width="33"'),
        ("mj-social-element", 'srcset="b.png 2x"', r'<img [^>]*srcset="b.png 2x"'),
        ("mj-hero", 'inner-padding="7px"', r'class="mj-hero-content" style="[^"]*padding:7px;'),
        (
            "mj-hero",
            'mode="fluid-height" background-width="600px" background-height="300px"',
            r"padding-bottom:50%.*padding-bottom:50%",
        ),
    ],
)
@pytest.mark.parametrize("way", ["directly", "by class", "by default"])
def test_an_attribute_is_applied_however_it_is_set(tag, attributes, expected, way):
    own, head = {
        "directly": (attributes, ""),
        "by class": ('mj-class="a"', f'<mj-class name="a" {attributes} />'),
        "by default": ("", f"<{tag} {attributes} />"),
    }[way]
    html = render(body=in_its_place(tag, own, head)).html
    assert re.search(expected, html)
    assert html.isascii()


def test_the_default_width_of_the_body_reaches_its_sections():
    head = '<mj-attributes><mj-body width="400px" /></mj-attributes>'
    html = render(body=document(head=head)).html
    assert ("max-width:400px" in html, "600" in html) == (True, False)


def test_a_parent_is_stronger_than_mj_all_and_weaker_than_a_default():
    column = '<mj-social color="blue"><mj-social-element>A</mj-social-element></mj-social>'
    for rule, expected in [("mj-all", "color:blue"), ("mj-social-element", "color:red")]:
        head = f'<mj-attributes><{rule} color="red" /></mj-attributes>'
        [words] = tags(render(body=document(column, head=head)).html, "span")
        assert expected in words.get("style")


def test_elements_inside_a_class_style_the_descendants_of_what_has_that_class():
    head = '<mj-attributes><mj-class name="a"><mj-text color="red" /></mj-class></mj-attributes>'
    section = "<mj-section {}><mj-column><mj-text>Hi</mj-text></mj-column></mj-section>"
    body = document(head=head, body=section.format('mj-class="a"') + section.format(""))
    assert re.findall(r"color:(red|#000000)", render(body=body).html) == ["red", "#000000"]
    assert "misplaced-element" not in [each.id for each in check(body=body)]


def test_the_inner_padding_of_a_list_is_stronger_than_mj_all():
    column = '<mj-social inner-padding="7px"><mj-social-element>A</mj-social-element></mj-social>'
    head = '<mj-attributes><mj-all padding="1px" /></mj-attributes>'
    assert "padding:7px" in render(body=document(column, head=head)).html


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<mj-section full-width="false" />', r"<body[^>]*><div[^>]*><!--"),
        (
            '<mj-section><mj-column padding="1px" inner-border-radius="2px" /></mj-section>',
            r"<table [^>]*border-radius:2px;[^>]*border-collapse:separate;",
        ),
        (
            '<mj-section><mj-column padding="1px" border-radius="5px" inner-border-radius="2px" />'
            "</mj-section>",
            r"border-radius:5px;[^>]*separate;.*<table [^>]*border-radius:2px;[^>]*separate;",
        ),
        ('<mj-hero><mj-image href="#a" title="T" /></mj-hero>', r'<a [^>]*title="T"'),
        (
            '<mj-hero><mj-accordion><mj-accordion-element><mj-accordion-title font-weight="600">'
            "A</mj-accordion-title></mj-accordion-element></mj-accordion></mj-hero>",
            r"<td [^>]*font-weight:600;",
        ),
    ],
)
def test_what_mrml_leaves_out_is_added(body, expected):
    assert re.search(expected, render(body=document(body=body)).html)


@pytest.mark.parametrize(
    ("tag", "attributes", "inside"),
    [
        ("mj-wrapper", {"gap": "4px"}, "mj-section"),
        ("mj-section", {"padding": "0 5%"}, "mj-column"),
        ("mj-body", {"width": "100%"}, "mj-section"),
        ("mj-carousel", {"thumbnails": "supported"}, "mj-carousel-image"),
        ("mj-column", {"inner-border": "1px solid"}, "mj-image"),
        ("mj-accordion-title", {"font-family": "Arial"}, "mj-raw"),
    ],
)
def test_what_cannot_be_mended_is_named(tag, attributes, inside):
    element = Element(tag, Path(), 1, children=[Element(inside, Path(), 1)])
    assert [name for name, _, _ in unmended(element, attributes)] == list(attributes)
    assert not list(unmended(element, {"padding": "5px"}))


def test_an_accordions_title_takes_its_font_from_the_accordion_and_not_from_a_default():
    column = (
        '<mj-accordion font-family="Own"><mj-accordion-element>'
        "<mj-accordion-title>A</mj-accordion-title></mj-accordion-element></mj-accordion>"
    )
    head = '<mj-attributes><mj-accordion-title font-family="Usual" /></mj-attributes>'
    html = render(body=document(column, head=head)).html
    assert re.findall(r"font-family:(\w+)[^>]*>A<", html) == ["Own"]


def test_an_icon_can_follow_its_words():
    element = f'<mj-social-element icon-position="right" {IMAGE}>Words</mj-social-element>'
    html = render(body=document(f"<mj-social>{element}</mj-social>")).html
    assert html.index("Words") < html.index("<img")


def test_owa_gets_the_desktop_widths_and_a_carousel_keeps_its_arrows():
    body = document(f"<mj-carousel><mj-carousel-image {IMAGE} /></mj-carousel>")
    html = render(body=body.replace("<mjml>", '<mjml owa="desktop">')).html
    assert "[owa] .mj-column-per-100 {" in html
    assert "@media screen yahoo" in html


@pytest.mark.parametrize(
    ("around", "item"),
    [
        ("<mj-social>{}</mj-social>", "mj-social-element"),
        ('<mj-social mode="vertical">{}</mj-social>', "mj-social-element"),
        ("<mj-navbar>{}</mj-navbar>", "mj-navbar-link"),
        (
            "<mj-accordion><mj-raw/><mj-accordion-element>{}</mj-accordion-element></mj-accordion>",
            "mj-accordion-title",
        ),
    ],
)
def test_raw_html_can_stand_among_the_items_of_a_list(around, item):
    inside = f"<mj-raw>R&D</mj-raw><{item}>2</{item}><mj-raw><b>3</b></mj-raw>"
    body = document(around.format(inside))
    html = render(body=body).html
    assert visible(html).replace(" ", "") == "R&D23"
    without = render(body=document(around.format(f"<{item}>2</{item}>"))).html
    assert html.replace("R&D", "").replace("<b>3</b>", "") == without
    assert "misplaced-element" not in [each.id for each in check(body=body)]


@pytest.mark.parametrize(
    "inner", ["<mj-text>b</mj-text>", "<mj-section><mj-column>b</mj-column></mj-section>"]
)
def test_mjml_inside_a_text_is_sent_as_html(inner):
    column = f"<mj-text><p>a{inner}c</p></mj-text><mj-text>x<y</mj-text>"
    html = render(body=document(column)).html
    assert f"<p>a{inner}c</p></div>" in html
    assert ">x<y</div>" in html


def test_a_column_inside_a_column_renders():
    html = render(body=document("<mj-column><mj-text>Hi</mj-text></mj-column>")).html
    assert (visible(html), html.count("mj-outlook-group-fix mj-column")) == ("Hi", 2)


MENDED = (
    'id="a" title="a" width="90px" sizes="1px" font-weight="1" icon-position="right" href="#a" '
    'full-width="full-width" mode="fluid-height" inner-border-radius="1px" css-class="a"'
)
IN_THE_BODY = sorted(
    {tag for parent, tags in CHILDREN.items() for tag in tags if parent not in ("mjml", "mj-head")}
    - {"mj-all", "mj-class"}
)


@st.composite
def elements(draw, parent="mj-body", depth=0):
    """Mostly in their place, and sometimes not."""
    is_astray = parent not in CHILDREN or draw(st.integers(0, 5)) == 5
    tag = draw(st.sampled_from(IN_THE_BODY if is_astray else sorted(CHILDREN[parent])))
    inside = draw(st.sampled_from(["", "a"])) if tag in CONTENT_TAGS else ""
    if tag in CHILDREN and depth < 5:
        inside = "".join(draw(st.lists(elements(tag, depth + 1), max_size=3)))
    return f"<{tag} {draw(st.sampled_from(['', MENDED]))}>{inside}</{tag}>"


@given(elements() | elements("mj-column").map("<mj-hero>{}</mj-hero>".format))
def test_mending_leaves_no_trace_and_no_tag_open(body):
    try:
        html = render(body=document(body=body)).html
    except TemplateError as error:
        html = error.message
    assert html.isascii()
    assert html.startswith("<!doctype") or html.endswith("cannot go here")
    for name in ("table", "td", "div"):
        assert len(re.findall(rf"<{name}\b", html)) == html.count(f"</{name}>")


def test_inlined_sizes_and_backgrounds_are_repeated_as_attributes():
    css = "img.a, .b img { width: 40px !important } td.a { background-color: red; width: 50% }"
    column = (
        f'<mj-image css-class="b" {IMAGE} /><mj-table><tr><td class="a"><img class="a" {IMAGE}>'
        '</td><td style="background-color: blue">Not matched</td></tr></mj-table>'
    )
    html = render(body=document(column, head=f'<mj-style inline="inline">{css}</mj-style>')).html
    assert [image.get("width") for image in tags(html, "img")] == ["40", "40"]
    painted = [(td.get("bgcolor"), td.get("width")) for td in tags(html, "td") if td.get("bgcolor")]
    assert painted == [("red", "50%")]
    assert "!important" not in html.partition("</head>")[2]


@pytest.mark.parametrize(
    ("css", "written", "sent"),
    [
        ("img { width: 5em }", "<img>", '<img style="width: 5em;">'),
        ("img { width: 5px } stray", "<img>", '<img style="width: 5px;" width="5">'),
        (
            "img { width: 5px }",
            '<img style="a: {b} c">',
            '<img style="width: 5px;a: {b} c" width="5">',
        ),
        (".a { top: 0 }", '<p class="a" =b>', '<p class="a" =b="" style="top: 0;">'),
    ],
)
def test_odd_css_or_html_is_inlined_as_far_as_it_makes_sense(css, written, sent):
    head = f'<mj-style inline="inline">{css}</mj-style>'
    assert sent in render(body=document(f"<mj-text>{written}</mj-text>", head=head)).html


@pytest.mark.parametrize(
    "rule", ["a:hover{top:0}", "p, p::before{top:0}", "@media print{a{top:0}}"]
)
def test_a_rule_that_cannot_be_inlined_stays_in_the_head(rule):
    head = f'<mj-style inline="inline">i{{left:0}}{rule}</mj-style>'
    html = render(body=document("<mj-text><a>Hi</a></mj-text>", head=head)).html
    assert rule in html.partition("</head>")[0]
    assert "i{left:0}" not in html


@pytest.mark.parametrize(
    ("preview", "preheader", "is_filled"),
    [("Soon", "Soon", True), ("Soon&zwnj;&nbsp;", "Soon", True), ("a" * 200, "a" * 200, False)],
)
def test_a_short_preheader_is_followed_by_filler(preview, preheader, is_filled):
    mail = render(body=document(head=f"<mj-preview>{preview}</mj-preview>"))
    assert mail.preheader == preheader
    assert (f">{preview}{'&#847;&zwnj;&nbsp;' * 90}" in mail.html) == is_filled
    assert ("&#847;" in mail.html) == is_filled
