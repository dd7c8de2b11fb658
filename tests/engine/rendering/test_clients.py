import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel.checks.support import caniemail
from courriel.errors import TemplateError
from courriel.html import start_tags
from courriel.rendering.clients import GMAIL_CLIP_BYTES, Client, gmail, outlook
from courriel.rendering.clients.colors import forced_dark
from courriel.rendering.clients.rules import ClientView
from courriel.rendering.clients.views import client_view


def view(html, client):
    return client_view(html, Client(client))


def reasons(html, client):
    return [each.rule.reason for each in view(html, client).removed]


def page(*sheets, body="<p>Hi</p>"):
    styles = "".join(f"<style>{sheet}</style>" for sheet in sheets)
    return f"<!doctype html><html><head>{styles}</head><body>{body}</body></html>"


def inline(declarations, tag="td"):
    return [f'<{tag} style="{each.strip()}">' for each in declarations.split(";")]


def in_sheets(rules):
    return [page(f"{each.strip()} {{ }}") for each in rules.split(";")]


LOST_IN_BOTH = [
    *inline(
        """position:absolute; top:0; inset:0; z-index:1; transform:scale(2); transition:all 1s;
        animation:a 1s; box-shadow:0 0 red; text-shadow:0 0 red; filter:blur(1px);
        backdrop-filter:none; clip-path:none; mask-image:none; border-image:none;
        visibility:hidden; aspect-ratio:1; align-items:center; justify-content:center;
        flex-direction:row; flex-wrap:wrap; grid-template-columns:1fr; margin-inline:0;
        padding-block:0; border-inline:0; inline-size:1px; overflow-wrap:anywhere; hyphens:auto;
        text-wrap:balance; list-style:url(a.png); color-scheme:dark; --ink:red; margin:0 -4px;
        color:light-dark(red,blue); background:conic-gradient(red,blue); color:oklch(1 0 0)"""
    ),
    *in_sheets("@font-face; @keyframes a; @supports (color:red); a:focus; [href]"),
    *in_sheets("@media (prefers-color-scheme: dark); @media (min-height: 1px)"),
    *inline("-webkit-box-shadow:0 0 red; rotate:3deg; align-self:end"),
    page("p { color: lab(1 2 3) }"),
    page("@layer a { p { top: 0 } }"),
    *("<script>a()</script>", '<p onclick="a()">', '<link href="https://fonts.example/a">'),
    page("@import url(https://fonts.example/a);"),
    *("<svg></svg>", "<video>", "<audio>", "<picture>", '<meta name="color-scheme" content="a">'),
]
LOST_IN_GMAIL = [
    *inline("text-indent:-9px"),
    *(page("@import url(a.css);"), '<link rel="stylesheet">', '<img src="data:image/png,a">'),
]
LOST_IN_OUTLOOK = [
    *inline(
        """border-top-left-radius:1px; border-spacing:0; box-sizing:border-box; clear:both;
        background-position:top; background-repeat:repeat; background-size:cover; display:flex;
        float:left; gap:1px; columns:2; min-width:1px; min-height:1px; max-height:1px;
        object-fit:cover; opacity:0; outline:0; overflow:hidden; table-layout:fixed;
        text-overflow:clip; white-space:nowrap; word-spacing:0; word-wrap:normal;
        background:url(a.png); background:linear-gradient(red,blue);
        background-image:radial-gradient(red,blue); color:rgba(0,0,0,.5); color:rgb(0 0 0);
        color:var(--ink); width:calc(1px); width:clamp(1px,2px,3px); width:1rem; width:1vh;
        width:1vw; margin:0 auto; text-align:end; color:red !important; max-width:1px"""
    ),
    *inline("padding:1px; width:1px; height:1px; border-top:1px solid", "div"),
    *inline("margin:0", "span"),
    *inline("display:none", "img"),
    *in_sheets("a > b; a + b; a ~ b; *; a:hover; @media (max-width: 480px)"),
    '<td background="a.png">',
]


@pytest.mark.parametrize(
    ("client", "dialect", "examples"),
    [
        ("gmail", gmail.DIALECT, LOST_IN_BOTH + LOST_IN_GMAIL),
        ("outlook", outlook.DIALECT, LOST_IN_BOTH + LOST_IN_OUTLOOK),
    ],
)
def test_every_rule_removes_its_example_and_names_its_source(client, dialect, examples):
    used = set()
    for html in examples:
        shown = view(html, client)
        assert len(shown.removed) == 1, html
        assert len(shown.html) < len(html), html
        assert view(shown.html, client).removed == (), html
        used.add(shown.removed[0].rule)

    tables = dialect.tags, dialect.attributes, dialect.at_rules, dialect.selectors
    assert used == {rule for table in (*tables, dialect.declarations) for rule in table}
    for name, url in (rule.source for rule in used):
        assert (
            url.split("/")[-2] in caniemail()
            if name == "Can I email"
            else name in ("Google", "courriel")
        )


@pytest.mark.parametrize(
    ("client", "html"),
    [
        *(("gmail", html) for html in LOST_IN_OUTLOOK if "rgb(0 0" not in html),
        ("gmail", page('a:hover, [class~="a"], .sm\\:wide { color: red !important }')),
        ("gmail", page("@media only screen and (min-width:480px) and (orientation: portrait) {}")),
        ("gmail", page("/* a: { !IMPORTANT */ a { background: url(https://a.example/a:b) }")),
        ("outlook", page("a:link, #a .b td { color: red !important; padding: 0; width: 1px }")),
        ("outlook", page("@import url(a.css);", body='<table style="max-width: 1px">')),
        ("outlook", '<body background="a.png"><td style="PADDING: 1px; margin: 0; display: none">'),
    ],
)
def test_what_a_client_reads_stays_as_it_was_written(client, html):
    assert view(html, client) == ClientView(html, ())


def test_a_loss_leaves_its_neighbours():
    html = page(
        "a, a:focus { COLOR: red; position: fixed; b { color: blue } }",
        body="<p style='Position: fixed; font-family: \"A&amp;B\"' id=a>",
    )
    assert view(html, "gmail").html == page(
        "a {color:red;}", body='<p id=a style="font-family:&quot;A&amp;B&quot;;">'
    )
    assert view('<td style="background: url(a.png) #123 top">', "outlook").html == (
        '<td style="background:#123;">'
    )
    assert view("<svg><svg></svg><text>a</text></svg><video>b</video>", "gmail").html == "b</video>"


@pytest.mark.parametrize(
    ("sheet", "reason", "text"),
    [
        ("a { color red }", "syntax-error", "a { color red }"),
        ("a { color: red\n margin: 0 }", "syntax-error", "a { color: red"),
        ("b {}\na { color: red", "syntax-error", "a { color: red"),
        ("a { color: red }\n}", "syntax-error", "a { color: red }"),
        ("a { content: 'open\n }", "syntax-error", "a { content: 'open"),
        ("@media print { a {\n color red\n} }", "syntax-error", "color red"),
        ("@media screen {\r\n@font-face { } }", "nested-at-rule", "@font-face { } }"),
        ("a { color: red !IMPORTANT }", "uppercase-important", "!IMPORTANT"),
        ("a { color: RGB(1 2 3 / 50%) }", "color-syntax", "RGB(1 2 3 / 50%)"),
    ],
)
def test_one_fault_costs_gmail_the_whole_sheet_and_no_other(sheet, reason, text):
    shown = view(page("i { color: red }", sheet, "u { color: red }"), "gmail")
    assert shown.html == page("i { color: red }", "u { color: red }")
    assert [(each.rule.reason, each.text) for each in shown.removed] == [(reason, text)]


@pytest.mark.parametrize("client", ["gmail", "gmail-basic"])
@pytest.mark.parametrize("fault", ["color: red !Important", "color: rgb(1 2 3)"])
def test_one_fault_costs_gmail_the_whole_attribute(client, fault):
    assert view(f'<p style="margin: 0; {fault}" id="a">', client).html == '<p id="a">'
    assert view(f'<p title="{fault}" style="margin: 0">', client).removed == ()


def test_the_sheet_that_passes_gmails_budget_goes_with_all_later_ones():
    def sheet(size):
        return "a {}".ljust(size)

    assert reasons(page(sheet(16_000), sheet(384)), "gmail") == []
    shown = view(page(sheet(16_000), sheet(385), "b {}"), "gmail")
    assert shown.html == page(sheet(16_000))
    assert [each.rule.reason for each in shown.removed] == ["over-budget"] * 2


def test_gmail_reads_no_sheet_in_the_body_or_in_a_comment():
    hidden = f"<!--[if mso]><style>{' ' * 20_000}</style><![endif]-->"
    html = page("a {}", body="<style>b {}</style>").replace("<head>", f"<head>{hidden}")
    assert view(html, "gmail").html == page("a {}", body="")
    assert reasons(html, "gmail") == ["sheet-in-body"]


def test_basic_gmail_lists_each_rule_of_the_sheets_that_it_lacks():
    shown = view(page("a { color: red }\n@media print { b {} }"), "gmail-basic")
    assert shown.html == page()
    assert [each.text for each in shown.removed] == ["a { color: red }", "@media print { b {} }"]


def test_gmail_clips_by_bytes_as_sent_and_its_notice_comes_last():
    rows = "".join(f"<tr><td>{number:04} {'é' * 38}</td></tr> " for number in range(1500))
    html = f"<table>{rows}</table>"  # each row weighs 100 bytes
    shown = view(html, "gmail")
    kept, _, notice = shown.html.partition("</table>")
    assert "0999" in kept
    assert "1000" not in kept
    assert "Message clipped" in notice
    assert [(each.rule.reason, each.text[:4]) for each in shown.removed] == [("clipped", "1000")]

    marked = client_view(
        html.replace("<td>", "<td x>"), Client.GMAIL, lambda t: t.replace(" x", "")
    )
    assert marked.html.replace(" x", "") == shown.html
    assert reasons("a" * GMAIL_CLIP_BYTES, "gmail") == []
    assert view("é" * GMAIL_CLIP_BYTES, "gmail").html.count("é") == GMAIL_CLIP_BYTES / 2
    assert view(html, "gmail-basic").html == html


def test_a_clip_closes_only_the_elements_that_are_still_open():
    shown = view(f"<div><table><td><p>a</table><b>{'x' * GMAIL_CLIP_BYTES}", "gmail")
    assert "x</b></div><" in shown.html
    assert shown.html.count("</table>") == 1


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        *((each, True) for each in ("mso", "MSO 16", "gte mso 9", "mso | IE", "gte vml 1", "!IE")),
        *((each, True) for each in ("(gte mso 9)|(IE)", "!(lt mso 12)", "(mso)&(!(IE))", "true")),
        *((each, False) for each in ("!mso", "lte mso 11", "mso 15", "gt mso 16", "IE", "false")),
        *((each, False) for each in ("!mso & !IE", "!((mso)|(IE))", "(mso)&(IE)", "", "((mso")),
    ],
)
def test_outlook_answers_conditions_as_version_16(condition, holds):
    for html in (
        f"<!--[if {condition}]><b>a</b><![endif]-->b",
        f"<!--[if {condition}]><!--><b>a</b><!--<![endif]-->b",
        f"<!--[if {condition}]><!-- --><b>a</b><!-- <![endif]-->b",
        f"<![if {condition}]><b>a</b><![endif]>b",
    ):
        assert view(html, "outlook").html == "<b>a</b>" * holds + "b"
        assert reasons(html, "outlook") == ["condition"] * (not holds)


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<![if !mso]>a<![if mso]>b<![endif]>c<![endif]>d<![endif]>e", "de"),
        ("<!--[if mso]><xml><o:PixelsPerInch>96</o:PixelsPerInch></xml><![endif]-->", ""),
        ("<xml><v:rect>a</v:rect></xml>b", "b"),
        ('<td style="mso-padding-alt:1px">', '<td style="padding:1px !important;">'),
        ('<p style="mso-hide:all">', '<p style="display:none !important;">'),
        (
            '<v:roundrect style="width:9px" fillcolor="#123"><v:fill/>Go</v:roundrect>',
            '<div style="width:9px;background-color:#123">Go</div>',
        ),
        (
            '<v:rect style="height:9px; v-text-anchor: middle">Go</v:rect>',
            '<div style="height:9px;align-content:center">Go</div>',
        ),
    ],
)
def test_outlook_reads_what_is_written_for_word(html, shown):
    assert view(html, "outlook").html == shown


def test_the_formula_turns_white_into_outlooks_grey_and_keeps_the_alpha():
    def full(color):
        return forced_dark(color, is_text=False, is_partial=False)

    assert (full("white"), full("#000")) == ("#333333", "#ffffff")
    assert full("rgba(255, 255, 255, 0.5)") == "rgba(51, 51, 51, 0.5)"
    assert (full("transparent"), full("inherit")) == ("transparent", "inherit")


@pytest.mark.parametrize(
    ("written", "partial", "full"),
    [
        (
            'style="color:black;background:white;"',
            *['style="color:#ffffff;background:#333333;"'] * 2,
        ),
        ('style="color:#fff;background:#000;"', None, 'style="color:#333333;background:#ffffff;"'),
        ('style="border:1px solid #fff;"', *['style="border:1px solid #333333;"'] * 2),
        (
            'style="background:linear-gradient(#fff, #eee) url(white.png);font:1px white"',
            None,
            None,
        ),
        ('bgcolor="FFFFFF"', *['bgcolor="#333333"'] * 2),
        ('color="white"', None, 'color="#333333"'),
    ],
)
def test_a_partial_inversion_leaves_what_is_dark_already(written, partial, full):
    assert view(f"<td {written}>", "dark-partial").html.endswith(f"<td {partial or written}>")
    assert view(f"<td {written}>", "dark-full").html.endswith(f"<td {full or written}>")


@pytest.mark.parametrize("client", ["dark-partial", "dark-full"])
def test_forced_dark_takes_the_place_of_the_mails_own_dark_styles(client):
    own = '<style media="(prefers-color-scheme: dark)">u {}</style></head>'
    html = page("a { color: #000 } @media (prefers-color-scheme:dark) { b {} }")
    shown = view(html.replace("</head>", own), client)
    assert shown.html.startswith("<!doctype html><html><head><style>:where(body")
    assert shown.html.endswith(page("a {color:#ffffff;} ").partition("<head>")[2])
    assert [each.rule.reason for each in shown.removed] == ["dark-styles"] * 2


def test_css_stays_css_when_it_is_written_back():
    html = page(r'a { top: 0; color: #000; content: "\3c/style>\3c script>" }')
    for client in Client:
        assert "script" not in [tag.name for tag in start_tags(view(html, client).html)]
    with pytest.raises(TemplateError, match="nests too deeply"):
        view(f'<p style="width:{"(" * 5000}">', "outlook")


PIECES = [
    *("<style>", "</style>", '<p style="', '">', "<svg>", "<v:rect ", "<!--[if mso]>", "<!--", ">"),
    *("<![endif]-->", "@media ", "color:", "red", "top:0", "rgb(", "!IMPORTANT", "/*", "\\", "\n"),
    *"{}()[];:,'\" aé\r\f\0",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_has_a_view_whose_removals_point_into_it(html):
    for client in Client:
        for text in (html, page(html), page(body=f'<p style="{html}">')):
            assert all(0 <= it.start < it.end <= len(text) for it in view(text, client).removed)


def test_the_views_are_loaded_only_when_used():
    code = "import sys, courriel.commands.render, courriel.mailer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "courriel.rendering.renderer" in loaded
    assert "rendering.clients." not in loaded


@pytest.mark.parametrize("client", list(Client))
def test_no_view_holds_a_script(client):
    scripts = """<SCRIPT>run()</SCRIPT><iframe srcdoc="run()">run()</iframe><embed src="run">
        <img src=x ONERROR=run()><a href=" JavaScript:run()">Hi</a>"""
    shown = view(f"<!--[if mso]>{scripts}<![endif]-->" if client == "outlook" else scripts, client)
    assert "run" not in shown.html
    assert "Hi" in shown.html


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("padding:20px 0 4px", "padding:2px;padding-bottom:9px", (20, 9)),
        ("mso-padding-alt:8px;padding:0", "color:red", (8, 8)),
        ("padding:5px 9px", "color:red", None),
        ("padding:1em", "padding:2px", None),
    ],
)
def test_a_row_shares_its_largest_vertical_padding_in_outlook(first, second, shared):
    inner = '<table><tr><td style="padding:99px"></td></tr></table>'
    html = f'<table cellpadding="5"><tr><td style="{first}">{inner}</td><td style="{second}">'
    shown = view(html, "outlook").html
    if shared:
        added = "padding-top:{}px !important;padding-bottom:{}px !important".format(*shared)
        assert list(start_tags(shown))[-1].get("style") == f"{second};{added}"
    else:
        assert shown == html


def test_forced_dark_reads_colours_without_commas():
    shown = view('<p style="background:rgb(255 255 255);color:hsl(0 0% 0%)">', "dark-full")
    assert '"background:#333333;color:#ffffff;"' in shown.html
