"""Which files make a mail, and bodies in HTML, in Markdown or in text alone."""

import re
import subprocess
import sys
from email import message_from_bytes

import pytest
from click.testing import CliRunner

from courriel.checks.checker import Checker
from courriel.cli import main
from courriel.errors import TemplateError
from courriel.html import cid_references
from courriel.project.files import Files
from courriel.project.mails import BodyFormat, Project
from courriel.rendering.renderer import Renderer
from courriel.rendering.variables import mail_variables
from courriel.scaffold.new_mail import create_mail
from courriel.settings import Settings
from courriel.translating.strings import Strings
from tests.support.projects import mjml, write_file
from tests.support.rendering import document, visible, write_catalog, write_files

CONTENT = "{% block content %}{% endblock %}"
HEAD = (
    "<mj-title>{% block title %}{% endblock %}</mj-title>"
    "<mj-preview>{% block preheader %}Usual{% endblock %}</mj-preview>"
)
LAYOUT = {"_layouts/base.mjml": document(CONTENT, head=HEAD)}


def render(files, context=None, *, locale=None, **settings):
    write_files(LAYOUT | files)
    return Renderer(Settings(**settings)).render("hello", context, locale=locale)


def preview(files):
    write_files(LAYOUT | files)
    renderer = Renderer(Settings())
    return renderer.render("hello", renderer.project.sample("hello", "default", Files()))


def findings(files):
    write_files(LAYOUT | files)
    found = Checker(Renderer(Settings())).mail("hello")
    return [(each.id, each.path.name, each.line) for each in found if each.id != "no-preheader"]


def plain(html):
    """The HTML of a Markdown body, without the styles that it is given."""
    return re.sub(r' (style|class)="[^"]*"|\n', "", html)


def test_a_mail_with_only_a_text_has_no_html():
    mail = render(
        {"body.txt": "Hi {{ name }}\n", "README.md": "", "body.txt~": ""}, {"name": "<A>"}
    )
    assert (mail.html, mail.text) == ("", "Hi <A>")
    assert findings({"samples/default.json": '{"name": "A"}'}) == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[(name, "body.mjml") for name in ("Body.MJML", "boby.mjml", "body.mjml.txt", "body.mjm")],
        *[(name, "body.mjml") for name in ("body", "body.mjml ", "welcome.mjml", "body.jinja")],
        *[(name, "body.html") for name in ("body.htm", "index.html", "body.html.j2", "body_html")],
        *[(name, "body.md") for name in ("body.markdown", "BODY.md", "content.md", "body (1).md")],
    ],
)
def test_a_misspelt_body_does_not_pass_for_a_text_only_mail(written, meant):
    with pytest.raises(TemplateError, match=re.escape(f"has no {meant}. Rename {written}")):
        render({"body.txt": "Hi", written: "Hi"})


@pytest.mark.parametrize("written", ["body.text", "Body.TXT", "bdoy.txt", "body.txt.txt"])
def test_a_misspelt_text_part_is_not_replaced_by_a_derived_one(written):
    with pytest.raises(TemplateError, match=f"has no body.txt. Rename {written}"):
        render({"body.html": "Hi", written: "Hi"})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"body.html": "a", "body.md": "a"}, "body.md:1: .* has both body.html and body.md"),
        ({}, "has no body.mjml. A mail is subject.txt, and body.mjml, body.html"),
        ({"body.txt": "\n"}, "body.txt:1: the mail has no text, and no HTML"),
        ({"body.html": " ", "body.txt": "a"}, "body.html:1: the body is empty"),
        ({"body.html": "\n<a href={{ x }}>"}, "body.html:2: the value of href has no quotes"),
        (
            {"body.html": '\n<a href="{{ none }}">'},
            "body.html:2: the address of this link is empty",
        ),
        ({"body.html": "\n<td {{ x }}>"}, "body.html:2: a value stands in a tag"),
        ({"body.html": "<{{ x }}></{{ x }}>"}, "body.html:1: a value stands in a tag"),
        ({"body.html": "<h{{ x }}>"}, "body.html:1: a value stands in a tag"),
        ({"body.html": '<a title="{{ x|sanitize }}">'}, "body.html:1: .sanitize gives HTML"),
        ({"body.html": '\n<link rel="stylesheet" href="a.css">'}, "html:2: .* 'hello/a.css'"),
        ({"body.html": "<style>a{}</style>" + "<b>" * 1001}, "over 1,000 <b> tags are left open"),
        ({"body.html": "<style>a{top:" + "(" * 5000}, "body.html:1: .* nested too deeply"),
        ({"body.txt": "a" * 1_100_000}, "body.txt:1: the template is over 1 MB"),
        ({"body.md": "a\n\n<mj-button>b\n\nc"}, "body.md:3: <mj-button> is not closed"),
        ({"body.md": "\n"}, "body.md:1: the body is empty"),
        ({"body.md": "a\n\n[b]({{ none }})"}, "body.md:3: the address of this link is empty"),
        ({"body.md": "[a][b]\n\n[b]: {{ none }}"}, "body.md:1: the address of this link is empty"),
        ({"body.md": "a\n\n{{ y }}"}, "body.md:3: 'y' is not in the context"),
        ({"body.md": "a\n\n<td {{ x }}>"}, "body.md:3: a value stands in a tag"),
        ({"body.md": 'a\n\n<a href="{{ none }}">b</a>'}, "body.md:3: the address of this link"),
        ({"body.md": 'a\n\n{{ _("[b](%(u)s)", u=none) }}'}, "body.md:3: the address of this link"),
        ({"body.md": "a\n\n<mj-buton>b</mj-buton>"}, "body.md:3: <mj-buton> is not an MJML"),
        ({"body.md": '{% extends "_layouts/base.mjml" %}'}, "body.md:1: Markdown cannot extend"),
        ({"body.md": "a", "_layouts/base.mjml": mjml("")}, "base.mjml:1: .* no block 'content'"),
    ],
)
def test_a_mistake_is_named_with_its_place(files, message):
    with pytest.raises(TemplateError, match=message):
        render(files, {"x": "b"})


def test_a_web_apps_pages_are_not_a_mail():
    for name in ("blog/body.html", "blog/index.html", "alone/body.html", "note/body.md"):
        write_file(f"templates/{name}", "")
    assert Project(Settings()).mails() == ["alone", "note"]


OUTLOOK = """<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x.dtd">
<html><head><!--[if mso]><style>p { top: 0 }</style><![endif]-->%s</head>
<BODY><![if !mso]><v:fill fillColor="red"/><![endif]><table><tr><td>&copy;<br/>%s</table>
</BODY></html>"""


def test_html_is_sent_as_written_but_for_its_inlined_styles():
    sheet = '<style>p { color: red; font-family: "A B" }</style>'
    mail = render({"body.html": OUTLOOK % (sheet, "<p style='color: blue'>{{ x }}")}, {"x": "<"})
    assert mail.html == OUTLOOK % ("", "<p style=\"font-family: 'A B';color: blue\">&lt;")


def test_what_cannot_be_inlined_stays_and_still_wins():
    kept = [
        '<style media="print">p { display: none }</style>',
        "<style data-embed>p { left: 0 }</style>",
        "<!--[if !mso]><!--><style>p { right: 0 }</style><!--<![endif]-->",
    ]
    css = "p{padding:9px} p:hover{padding:1px} #outlook a{top:0}"
    css += "@media (max-width:9px){p{padding-top:0;left:0}}"
    html = render({"body.html": OUTLOOK % (f"<style>{css}</style>{''.join(kept)}", "<p>")}).html
    assert all(sheet in html for sheet in kept)
    squeezed = re.sub(r"\s|;(?=\s*[}\"])", "", html)
    assert '<pstyle="padding:9px">' in squeezed
    assert "p:hover{padding:1px!important}#outlooka{top:0}" in squeezed
    assert "@media(max-width:9px){p{padding-top:0!important;left:0}}" in squeezed


def test_a_linked_style_sheet_is_inlined_and_a_remote_one_is_left():
    remote = '<link rel="stylesheet" href="https://example.com/font.css">'
    files = {
        "body.html": f'<link href="../_a.css" rel="stylesheet">{remote}<p>',
        "_a.css": "p{top:0}",
    }
    assert re.fullmatch(f'{remote}<p style="top: 0;?">', render(files).html)


def test_hidden_text_at_the_top_is_the_preheader_and_not_in_the_text():
    body = "<style>.p{display:none}</style><span class=p>Soon&nbsp;&zwnj;</span><p>Hi</p>"
    mail = render({"body.html": body})
    assert (mail.preheader, mail.text) == ("Soon", "Hi")


def test_translated_html_says_its_language():
    write_catalog("ar", {"Hi": "مرحبا"})
    html = render({"body.html": '<html lang="en">{{ _("Hi") }}'}, locale="ar").html
    assert html == '<html lang="ar" dir="rtl">مرحبا'


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("**{{ x }}** `{{ x }}`", "<p><strong>*a*</strong> <code>*a*</code></p>"),
        ("[a]({{ url }})", '<p><a href="https://example.com/?a=(1)&amp;b">a</a></p>'),
        ("[a]({{ 'javascript:x' }})", '<p><a href="#">a</a></p>'),
        ("{% for n in 1, 2 %}\n  - {{ n }}\n{% endfor %}", "<ul><li>1</li><li>2</li></ul>"),
        ("{% macro b(t) %}_{{ t }}_{% endmacro %}{{ b(x) }}", "<p><em>*a*</em></p>"),
        ("{% set b %}_{{ x }}_{% endset %}{{ b }}", "<p><em>*a*</em></p>"),
        ('{{ _("To _%(x)s_", x=x) }}', "<p>To <em>*a*</em></p>"),
        ('{{ _("_%(n).2f_", n=1) }}', "<p><em>1.00</em></p>"),
        ("> {{ x|markdown }}", "<blockquote><p><em>a</em></p></blockquote>"),
        ("```\n<mj-text>\n```", "<pre><code>&lt;mj-text&gt;</code></pre>"),
        ("`<mj-text>`", "<p><code>&lt;mj-text&gt;</code></p>"),
        ("# One\n\nTwo", "<h1>One</h1><p>Two</p>"),
    ],
)
def test_markdown_is_the_authors_alone(markdown, html):
    mail = render({"body.md": markdown}, {"x": "*a*", "url": "https://example.com/?a=(1)&b"})
    assert f"<div>{html}</div>" in plain(mail.html)


@pytest.mark.parametrize("indent", ["  ", "    ", "\t", " " * 8])
@pytest.mark.parametrize("before", ["", "Items:\n", "Items:\n\n"])
def test_indenting_markdown_changes_nothing(before, indent):
    lines = ["- a", "- b", "  - c", "", "1. d", "2. e", "", "f", "g", "# h", "> i", "> j"]
    indented = before + "".join(f"{indent}{line}\n" for line in lines)
    flush = before + "".join(f"{line}\n" for line in lines)
    assert render({"body.md": f"{indented}\nk"}).html == render({"body.md": f"{flush}\nk"}).html


def test_markdown_fills_the_layouts_title_and_preheader_and_sees_its_imports():
    layout = "{% set brand = 'Acme' %}" + document(
        "<mj-text><h1>{{ self.title() }}</h1>Hi,</mj-text>" + CONTENT, head=HEAD
    )
    body = "{% block preheader %}{{ x }}{% endblock %}\n# A *{{ x }}*\n\n{{ brand }}"
    mail = render({"body.md": body, "_layouts/base.mjml": layout}, {"x": "<b>"})
    assert (mail.preheader, mail.text) == ("<b>", "A <b>\n\nHi,\n\nAcme")
    mail = render({"body.md": "Text", "_layouts/base.mjml": layout})
    assert (mail.preheader, mail.text) == ("Usual", "Hello\n\nHi,\n\nText")
    mail = render({"body.md": "# [A](https://x)", "_layouts/base.mjml": layout})
    assert mail.text == "Hello\n\nHi,\n\nA\nhttps://x"


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("_a.mjml", document(body=CONTENT)),
        ("_a.mjml", document(body=f"<mj-section>{CONTENT}</mj-section>")),
        ("_a.mjml", document(f"<mj-spacer />{CONTENT}")),
        ("_a.mjml", mjml(CONTENT)),
        ("_a.mjml", '{% extends "_layouts/base.mjml" %}'),
        ("_a.html", f"<style>em {{ top: 0 }}</style>{CONTENT}"),
    ],
)
def test_the_content_block_may_stand_anywhere_in_the_layout(name, layout):
    assert render({"body.md": "*a*", name: layout}, markdown_layout=name).text == "a"
    found = Checker(Renderer(Settings(markdown_layout=name))).mail("hello")
    assert {each.id for each in found} <= {"no-preheader"}


def test_markdown_may_extend_other_markdown():
    body = '{% extends "_notice.md" %}{% block news %}*New*{% endblock %}'
    mail = render({"body.md": body, "_notice.md": "**Note:** {% block news %}{% endblock %}"})
    assert "<p><strong>Note:</strong> <em>New</em></p>" in plain(mail.html)


def test_an_mjml_element_may_stand_between_paragraphs():
    body = 'a\n<mj-button href="{{ url }}">\n\n  b\n</mj-button>\nc'
    mail = render({"body.md": body}, {"url": "https://example.com/"})
    assert mail.text == "a\n\nb\nhttps://example.com/\n\nc"
    assert "<mj-" not in mail.html


def test_a_translation_moves_markdown_but_adds_none():
    translations = {
        "See [it](%(u)s)": "[Le](%(u)s) voir",
        "A": "*B*",
        "*C*": "[D](https://x.example)",
    }
    write_catalog("fr", translations)
    body = '{{ _("See [it](%(u)s)", u="https://example.com") }} {{ _("A") }} {{ _("*C*") }}'
    html = plain(render({"body.md": body}, locale="fr").html)
    assert '<p><a href="https://example.com">Le</a> voir *B* [D](https://x.example)</p>' in html

    write_catalog("fr", translations | {"See [it](%(u)s)": "[Le] (%(u)s) voir"})
    in_catalog = [(id, line) for id, file, line in findings({}) if file == "messages.po"]
    assert in_catalog == [("translation-markup", 4), ("translation-markup", 10)]


@pytest.mark.parametrize("body", BodyFormat)
def test_a_new_mail_of_each_format_is_sound_and_its_strings_are_found(body):
    settings = Settings()
    create_mail(Project(settings), "hello", body=body)
    renderer = Renderer(settings)
    assert renderer.project.require("hello", Files()).body is body
    assert Checker(renderer).mail("hello") == []
    phrases = Strings(settings, Files()).of_mail("hello")
    assert "Write your message here." in [phrase.source.singular for phrase in phrases]
    assert mail_variables(renderer.project, "hello", Files())["url"].is_required


@pytest.mark.parametrize("name", ["hello/body.txt", "hello/samples/a", "hello/notes/a"])
def test_a_new_mail_cannot_take_the_place_of_a_file(name):
    write_files({"body.txt": "a", "notes": ""})
    with pytest.raises(TemplateError, match="Choose another name"):
        create_mail(Project(Settings()), name)


def test_html_is_checked_line_by_line():
    body = '<img src="a.png">\n<p style="color: #EEEEEE">Pale</p>\n<mj-spacer />'
    assert findings({"body.html": body}) == [
        ("no-alt", "body.html", 1),
        ("relative-link", "body.html", 1),
        ("low-contrast", "body.html", 2),
        ("misplaced-element", "body.html", 3),
    ]


IMAGES = {
    "body.mjml": document('<mj-image alt="" src="cid:qr.png" />'),
    "body.html": '\n\n<img alt="" src="cid:qr.png">',
    "body.md": "\n\n![](cid:qr.png)",
}


@pytest.mark.parametrize("file", IMAGES)
def test_a_sample_supplies_an_image_that_the_app_will_attach(file):
    assert findings({file: IMAGES[file]}) == [("missing-image", file, 3)]
    checked = CliRunner().invoke(main, ["check"])
    assert (checked.exit_code, "missing-image" in checked.output) == (0, True)  # only a warning
    assert findings({"samples/qr.png": b"PNG"}) == []
    [image] = preview({}).images
    assert (image.content_id, image.content_type, image.data) == ("qr.png", "image/png", b"PNG")

    real = render({})
    assert 'src="cid:qr.png"' in real.html
    assert real.images == ()


def test_the_commands_make_a_markdown_mail_whose_message_holds_its_samples_image():
    created = CliRunner().invoke(main, ["new", "hello", "--format", "Markdown"]).output
    assert {"templates/hello/body.md", "templates/_layouts/base.mjml"} <= set(created.split())
    write_files({"body.md": "![Code](cid:qr.png)", "samples/qr.png": b"PNG"})
    data = CliRunner().invoke(main, ["render", "hello", "--format", "eml"]).stdout_bytes
    parts = {part.get_content_type(): part for part in message_from_bytes(data).walk()}
    assert parts["image/png"].get_payload(decode=True) == b"PNG"
    address = f"cid:{parts['image/png']['Content-ID'].strip('<>')}"
    assert address.encode() in parts["text/html"].get_payload(decode=True)


def test_only_an_address_refers_to_an_image():
    html = """cid:a <p title="cid:b">url(cid:c) <img src=CID:d%20e>
        <td background="https://example.com/cid:a" style="top:url('cid:f')">
        <!--[if mso]><v:fill src="cid:g"/><![endif]--><style>p{top:url(cid:h)}</style>
        <!-- <img src="cid:i"> -->"""
    assert cid_references(html) == ["d e", "f", "g", "h"]


@pytest.mark.parametrize("file", ["body.txt", "_link.txt"])
def test_a_preview_has_a_link_to_unsubscribe_and_a_real_mail_must_be_given_one(file):
    files = {"body.txt": '{% include "_link.txt" %}'} | {file: "{{ unsubscribe_url }}"}
    assert preview(files).text == "https://example.com/unsubscribe"
    assert Renderer(Settings()).render("hello", unsubscribe_url="https://a").text == "https://a"
    with pytest.raises(TemplateError, match=r"Only list mail has it.*mailing_list="):
        render({})


def test_a_link_that_the_layout_shows_only_in_list_mail_is_not_previewed_in_others():
    footer = "{% if unsubscribe_url is defined %}Leave{% endif %}"
    assert (
        visible(preview({"body.md": "Hi", "_layouts/base.mjml": mjml(CONTENT + footer)}).html)
        == "Hi"
    )


def test_markdown_and_the_sanitizer_are_loaded_only_when_used():
    write_files({"body.html": "Hi"})
    code = "import courriel, sys; courriel.render('hello');"
    code += "print({'nh3', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_markdown_needs_its_layout():
    write_files({"body.md": "a"})
    with pytest.raises(TemplateError, match=r"body.md:1: there is no _layouts/base.mjml"):
        Renderer(Settings()).render("hello")


def test_filters_on_a_block_of_markdown_see_its_plain_text():
    chained = "{% filter trim|upper %} {{ x }} {% endfilter %}"
    stored = "{% set n = namespace() %}{% set n.a %}{{ x }}{% endset %}{{ n.a|reverse }}"
    assert render({"body.md": f"{chained} {stored}"}, {"x": "*y"}).text == "*Y y*"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<style media="print">p{top:0}</style><p>Hi',
            '<style media="print">p{top:0}</style><p>Hi',
        ),
        ("<style>p{top:0} broken</style><p>Hi", '<p style="top: 0;">Hi'),
    ],
)
def test_a_fragment_of_html_is_sent_in_any_language(body, expected):
    write_files({"body.html": body}, subject='{{ _("Hello") }}')
    write_catalog("fr", {"Hello": "Salut"})
    assert Renderer(Settings()).render("hello", locale="fr").html == expected


def test_the_preheader_of_html_is_all_of_its_first_hidden_element():
    body = "<div hidden><div>a</div> b</div><div hidden>c</div>d"
    assert render({"body.html": body}).preheader == "a b"
