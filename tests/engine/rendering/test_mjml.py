import re

import mrml
import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import REPOSITORY, mjml, write_file, write_mail
from tests.support.rendering import document, render, visible, write_catalog

LOGO = (REPOSITORY / "templates/_assets/logo.png").read_bytes()


def test_plain_mjml_compiles_to_what_mrml_gives():
    body = document(
        '<mj-image src="https://example.com/a.png" alt="A" href="https://example.com/" />'
        '<mj-button href="https://example.com/b">Go</mj-button><mj-divider />'
        '<mj-social><mj-social-element name="github" href="https://example.com/c" /></mj-social>',
        head="<mj-title>Title</mj-title>",
    ).replace("<mjml>", '<mjml lang="en" dir="ltr">')
    options = mrml.RenderOptions(fonts={})
    assert render(body=body).html == mrml.to_html(body, render_options=options).content


def test_a_line_end_between_tags_is_a_space():
    assert visible(render(body=mjml("<b>Jo</b>\n<i>Doe</i>")).html) == "Jo Doe"


@pytest.mark.parametrize("tag", ["mj-text", "mj-table", "mj-button", "mj-raw"])
@pytest.mark.parametrize(
    "content",
    [
        *("a < b", "R&D", "<ul><li>one<li>two</ul>", "<p>one<p>two", "a<BR>b", "\u00a0"),
        *("<td nowrap width=5>x", "<mj-divider></mj-divider>"),
    ],
)
def test_html_content_passes_through(tag, content):
    assert f">{content}<" in render(body=document(f"<{tag}>{content}</{tag}>")).html


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ('<div class="a">', "</div>"),
        ("<!--[if mso]><table><tr><td><![endif]-->", "<!--[if mso]></td></tr></table><![endif]-->"),
        ("<!--[if(gte mso 9)|(IE)]>a<![endif]-->", "<!--[if mso]>b<![endif]-->"),
        ("<!--[if !mso]><!-->", "<!--<![endif]-->"),
        ("<!--[if !mso]><!-- -->", "<!--<![endif]-->"),
    ],
)
@pytest.mark.parametrize("wrap", ["<mj-raw>{}</mj-raw>", "{}"])
def test_what_one_raw_opens_another_may_close(opening, closing, wrap):
    column = f"{wrap.format(opening)}<mj-text>Inside</mj-text>{wrap.format(closing)}"
    html = render(body=document(column)).html
    assert re.search(f"{re.escape(opening)}.*Inside.*{re.escape(closing)}", html)


def test_the_links_of_a_navbar_are_apart():
    links = "".join(f'<mj-navbar-link href="#">{word}</mj-navbar-link>' for word in "AB")
    assert visible(render(body=document(f"<mj-navbar>{links}</mj-navbar>")).html) == "A B"


def test_comments_are_accepted_anywhere_and_sent_nowhere():
    head = (
        '<mj-attributes><!-- secret --><mj-text color="#123456" /></mj-attributes>'
        "<mj-title>A<!-- secret -->B</mj-title>"
    )
    column = "<!-- <mj-text>secret</mj-text> --><mj-text>Hi<!-- secret\n--></mj-text>"
    body = f'<?xml version="1.0"?>\n<!-- secret -->{document(column, head=head)}'
    html = render(body=body).html
    assert "secret" not in html
    assert "<title>AB</title>" in html
    assert "color:#123456" in html


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<mj-buton>Go</mj-buton>", "<mj-buton> is not an MJML element. Did you mean 'mj-button'?"),
        ("<MJ-SECTION></MJ-SECTION>", "Did you mean 'mj-section'?"),
        ("<mj-section>\n<mj-column></mj-column>", "<mj-section> is not closed"),
        ("<mj-section>\n<mj-section></mj-section>", "<mj-section> is not closed"),
        ("<mj-text>a\n<mj-text>b</mj-text>", "<mj-text> is not closed"),
        ("<mj-text>a</mj-txt>", "<mj-text> is not closed"),
        ('<mj-image src="a">\n<mj-spacer />', "End it with '/>'."),
        ("<mj-spacer /></mj-column>", "</mj-column> closes nothing"),
        ('<mj-text color="red>a</mj-text>', "Is a quote missing?"),
        ("<mj-spacer /><!-- note", "comment is not closed"),
        ('<mj-include path="a.mjml" />', "starts at its own file's folder"),
        ("<mj-include />", "has no path"),
        ('<mj-include path="../../a.mjml" />', "outside the templates folder"),
        ('<mj-include path="/etc/hostname" type="html" />', "outside the templates folder"),
        ('<mj-include path="..%2F..%2Fa.css" type="css" />', "outside the templates folder"),
        ('<mj-include {% if 1 %}path="a"{% endif %} />', "around the whole tag"),
        ('<mj-text color="red>a</mj-text><mj-text align="left">b</mj-text>', "Is a quote missing?"),
        ('<mj-section padding="0"\n<mj-column></mj-column></mj-section>', "no closing '>'"),
        ("<mj-raw>@media (min-width:{{ 1 }}px){#a{top:0}}{# c #}</mj-raw>", "start of a comment"),
        ("<mj-html-attributes></mj-html-attributes>", "Use css-class"),
        ("<mj-raw>@media print{#a{/* b */top:0}}{# c #}</mj-raw>", "start of a comment"),
        ("<mj-social><mj-spacer /></mj-social>", "<mj-spacer> cannot go here"),
        ("<mj-raw><style>@media print{#hero{color:red}}</style></mj-raw>", "start of a comment"),
    ],
)
@pytest.mark.parametrize("place", ["_layouts/base.mjml", "_partials/part.mjml", "hello/body.mjml"])
def test_bad_mjml_is_reported_at_its_source_line(place, source, expected):
    def text(file, template):
        return template.replace("HERE", f"\n\n\n{source}" if file == place else "")

    layout = "{% block a %}{% endblock %}".join(["<mjml><mj-body>", "HERE</mj-body></mjml>"])
    write_file("templates/_layouts/base.mjml", text("_layouts/base.mjml", layout))
    write_file("templates/_partials/part.mjml", text("_partials/part.mjml", "HERE"))
    body = (
        '{% extends "_layouts/base.mjml" %}{% block a %}<mj-raw>é{{ lines }}</mj-raw>'
        '{% include "_partials/part.mjml" %}HERE{% endblock %}'
    )
    with pytest.raises(TemplateError) as caught:
        render({"lines": "\n" * 20}, body=text("hello/body.mjml", body))
    assert str(caught.value).startswith(f"templates/{place}:4: ")
    assert expected in str(caught.value)


def test_a_body_without_mjml_is_an_error():
    with pytest.raises(TemplateError, match=r"body.mjml:1: there is no <mjml> element"):
        render(body="<html><body>Hello</body></html>")


def test_broken_mjml_gives_a_template_error_and_nothing_else():
    renderer = Renderer(Settings())
    tags = ["mjml", "mj-head", "mj-body", "mj-section", "mj-column", "mj-text", "mj-style", "b"]
    pieces = [form.format(tag) for tag in tags for form in ("<{}>", "</{}>", "<{} ", "<{}/>")]
    pieces += ['href="x"', 'inline="inline"', 'width="0"', "'", '"', ">", "<!--", "-->", "&", "é"]

    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join), st.booleans())
    def renders_or_explains(source, in_head):
        write_mail(body=document(head=source) if in_head else document(source))
        try:
            outcome = renderer.render("hello").html
        except TemplateError as error:
            outcome = str(error)
        assert outcome.startswith(("<!doctype html>", "templates/hello/body.mjml:"))
        assert not re.search("[\x01\x02\U000f0000-\U000f0004]|_at=", outcome)

    renders_or_explains()


def test_inline_styles_reach_html_content_and_other_styles_stay():
    head = '<mj-style inline="inline">.a > b { color: red }</mj-style>'
    head += "<mj-style>i { top: 0 }</mj-style>"
    column = '<mj-text><p class="a"><b>Jo</b>\n<i>Doe</i></p></mj-text>'
    html = render(body=document(column, head=head)).html
    assert re.search(r'<b style="color: ?red;?">Jo</b>\n<i>Doe</i>', html)
    assert "i { top: 0 }" in html
    assert ".a > b" not in html
    assert "<!--[if mso | IE]>" in html


@pytest.mark.parametrize(("in_sheet", "in_tag"), [("(" * 5000, "0"), ("0", "(" * 5000)], ids=len)
def test_css_too_deep_to_inline_is_an_error_at_its_sheet(in_sheet, in_tag):
    head = f'<mj-style inline="inline">p {{ top: {in_sheet} }}</mj-style>'
    with pytest.raises(TemplateError, match=r"body.mjml:1: .* inlined: brackets are nested"):
        render(body=document(f'<mj-text><p style="left: {in_tag}"></mj-text>', head=head))


def test_an_image_has_an_empty_alt_by_default_and_no_empty_link():
    column = '<mj-image src="https://example.com/a.png" href="{{ url }}" />'
    html = render({"url": None}, body=document(column)).html
    assert 'alt=""' in html
    assert "<a " not in html


def test_the_document_declares_the_language_that_was_used():
    write_catalog("fr", {"Hello": "Bonjour"})
    body = mjml("Hi").replace("<mjml>", '<mjml lang="en-GB">')
    assert '<html lang="fr" dir="ltr"' in render(body=body, locale="fr").html
    assert '<html lang="en-GB" dir="ltr"' in render(body=body, locale="de").html


def test_arabic_runs_right_to_left_unless_the_author_says_otherwise():
    write_catalog("ar", {"Hello": "مرحبا"})
    html = render(locale="ar").html
    assert '<html lang="ar" dir="rtl"' in html
    assert "direction:ltr" not in html
    assert '<td align="right"' in html
    for rule in ("mj-all", "mj-text"):
        head = f'<mj-attributes><{rule} align="center" /></mj-attributes>'
        html = render(body=document("<mj-text>Hi</mj-text>", head=head), locale="ar").html
        assert '<td align="right"' not in html
        assert "direction:ltr" not in html


def test_only_a_declared_font_is_linked():
    column = '<mj-text font-family="Roboto"><b style="font-family: Brand">Hi</b></mj-text>'
    assert "<link" not in render(body=document(column)).html
    head = '<mj-font name="Brand" href="https://example.com/f.css" />'
    html = render(body=document(column, head=head)).html
    assert re.findall(r'<link href="([^"]*)"', html) == ["https://example.com/f.css"]


def test_the_last_class_wins_and_a_bare_width_is_in_pixels():
    head = (
        '<mj-attributes><mj-class name="a" color="red" css-class="x" />'
        '<mj-class name="b" color="blue" css-class="y" /></mj-attributes>'
    )
    column = '<mj-text mj-class="a b">Hi</mj-text><mj-image src="a.png" width="100" />'
    html = render(body=document(column, head=head)).html
    assert ("color:blue" in html, "color:red" in html) == (True, False)
    assert 'class="x y"' in html
    assert 'width="100" style' in html


def test_a_second_head_adds_to_the_first_and_raw_can_open_the_file():
    body = mjml("Hi").replace(
        "<mjml>",
        '<mjml><mj-raw position="file-start">%%start%%</mj-raw><mj-raw>%%nowhere%%</mj-raw>'
        "<mj-head><mj-title>A</mj-title></mj-head><mj-head><mj-preview>B</mj-preview></mj-head>",
    )
    mail = render(body=body)
    assert mail.html.startswith("%%start%%\n<!doctype html>")
    assert "nowhere" not in mail.html  # as with the reference compiler
    assert ("<title>A</title>" in mail.html, mail.preheader) == (True, "B")


def test_an_asset_is_embedded_once_or_hosted():
    write_file("templates/_assets/my logo.png", LOGO)
    body = document("<mj-image src=\"{{ asset('my logo.png') }}\" />" * 2)
    mail = render(body=body)
    [image] = mail.images
    assert (image.data, image.content_type) == (LOGO, "image/png")
    assert mail.html.count(f'src="cid:{image.content_id}"') == 2

    hosted = render(body=body, settings={"asset_url": "https://cdn.example.com/mail/"})
    assert 'src="https://cdn.example.com/mail/my%20logo.png"' in hosted.html
    assert not hosted.images


@pytest.mark.parametrize(
    ("name", "expected"),
    [("lgo.png", "Did you mean 'logo.png'?"), ("../../x", "outside"), ("a.pdf", "not an image")],
)
def test_an_asset_that_cannot_be_embedded_is_an_error(name, expected):
    write_file("templates/_assets/logo.png", LOGO)
    write_file("templates/_assets/a.pdf", b"%PDF")
    with pytest.raises(TemplateError, match=r"body.mjml:2: ") as caught:
        render(text=f"{{{{ asset('{name}') }}}}")
    assert expected in str(caught.value)


def test_the_authors_language_holds_however_the_default_locale_is_spelt():
    body = mjml("Hi").replace("<mjml>", '<mjml lang="en-GB">')
    assert '<html lang="en-GB"' in render(body=body, settings={"default_locale": "EN"}).html


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<mjml><mj-body /><mj-body /></mjml>", "there is a second <mj-body>"),
        ("<mjml><mj-section /><mj-body /></mjml>", "<mj-section> cannot go here"),
        ("<mjml>words<mj-body /></mjml>", "text or HTML cannot go here"),
        (document("<mj-carousel>words</mj-carousel>"), "text or HTML cannot go here"),
        (document(body="<mj-section><mj-column>" * 31), "MJML is nested over 60 deep"),
        (document('<mj-spacer a:b:c="d" />'), "unable to parse"),
    ],
)
def test_what_mrml_would_refuse_is_explained(source, expected):
    with pytest.raises(TemplateError, match=expected):
        render(body=source)
