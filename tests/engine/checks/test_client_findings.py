import io

import pytest
from PIL import Image, ImageDraw

from courriel.checks.checker import Checker
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import write_file
from tests.support.rendering import document, write_files

IDS = ("gmail-styles", "dark-text", "dark-image")


def found(files, **settings):
    write_files(files)
    findings = Checker(Renderer(Settings(**settings))).mail("hello")
    assert {each.level for each in findings} <= {"warning"}
    return [f"{each.id} {each.path.name}:{each.line}" for each in findings if each.id in IDS]


@pytest.mark.parametrize(
    ("head", "column", "line"),
    [
        ("<mj-style>\n.a { color: red }" + ".b { top: 0 }" * 1300 + "</mj-style>", "", 2),
        ("<mj-style>.a { }\n.b { color red }</mj-style>", "", 2),
        ("<mj-style>@media screen {\n@font-face { } }</mj-style>", "", 2),
        ("<mj-style>.a {\ncolor: red !IMPORTANT }</mj-style>", "", 2),
        ("", '<mj-text color="rgb(1 2 3)">1</mj-text>', 3),
        ("", "<mj-raw><style>.a { color: red }</style></mj-raw>", 3),
    ],
    ids=["budget", "syntax", "nesting", "capitals", "colour", "body"],
)
def test_styles_that_gmail_drops_whole_are_found_at_their_line(head, column, line):
    assert found({"body.mjml": document(column, head=head)}) == [f"gmail-styles body.mjml:{line}"]


@pytest.mark.parametrize(
    "column",
    [
        "<mj-accordion><mj-accordion-element /></mj-accordion>",
        '<mj-navbar hamburger="hamburger" />',
        '<mj-carousel><mj-carousel-image alt="" src="https://a.example/a.png" /></mj-carousel>',
    ],
)
def test_mjmls_own_sheets_give_no_finding(column):
    assert found({"body.mjml": document(column)}) == []


def test_a_sheet_that_is_inlined_does_not_count_against_gmails_budget():
    sheet = "p { color: red }" * 1100
    assert found({"body.html": f"<style>{sheet}</style><p>1</p>"}) == []


@pytest.mark.parametrize(
    ("style", "vanishes"),
    [
        ("color: #111; background: url(https://a.example/sky.png)", True),
        ("color: #fff; background-image: linear-gradient(#000, #222)", True),
        ("color: #fff; background: url(https://a.example/hero.png)", False),
        ("color: #fff; background: linear-gradient(90deg, #6d7cff, rgb(224, 80, 140))", False),
        ("color: #111; background: linear-gradient(white, #eef)", True),
        ("color: #000; background: #5c5c5c; font-size: 30px", True),
        ("color: #000; background: #222", False),  # low-contrast tells of this one
        ("color: #fff; background: #4f46e5", False),
        ("color: #111; background-image: none", False),
        ("color: #111; background: url(https://a.example/sky.png); display: none", False),
    ],
)
def test_text_that_forced_dark_makes_hard_to_read(style, vanishes):
    html = f'<body>\n<p style="{style}">1</p>'
    assert found({"body.html": html}) == ["dark-text body.html:2"] * vanishes


def test_text_on_a_sections_image_is_found_unless_it_has_its_own_background():
    body = """<mj-section background-url="https://a.example/sky.png"><mj-column>
        <mj-text>1</mj-text>
        <mj-button>2</mj-button></mj-column></mj-section>"""
    assert found({"body.mjml": document(body=body)}) == ["dark-text body.mjml:3"]


@pytest.mark.parametrize(("picture", "vanishes"), [("#101820", True), ("#4a8fd0", False)])
def test_light_text_on_an_image_of_the_project_is_measured_against_it(picture, vanishes):
    Image.new("RGB", (60, 40), picture).save(data := io.BytesIO(), "JPEG")
    write_file("templates/_assets/hero.jpg", data.getvalue())
    body = """<mj-hero background-url="{{ asset('hero.jpg') }}">
        <mj-text color="#ffffff">1</mj-text></mj-hero>"""
    assert found({"body.mjml": document(body=body)}) == ["dark-text body.mjml:3"] * vanishes


def logo(ink, *, outline=None, behind=(0, 0, 0, 0), tile=False, format="PNG"):
    image = Image.new("RGBA", (120, 40), behind)
    draw = ImageDraw.Draw(image)
    if tile:
        draw.rounded_rectangle((10, 2, 46, 38), 8, ink)
    for left in () if tile else (10, 50, 90):
        draw.rectangle((left, 8, left + 14, 32), ink, outline, 2)
    image.save(data := io.BytesIO(), format)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "background", "vanishes"),
    [
        (logo("black"), "#ffffff", True),
        (logo("#1b1b29", format="GIF"), "#f3f3f8", True),
        (logo("white"), "#000000", True),
        (logo("black", outline="white"), "#ffffff", False),
        (logo("black", behind="white"), "#ffffff", False),
        (logo("black", tile=True), "#ffffff", False),
        (logo("#e5484d"), "#ffffff", False),
        (logo((0, 0, 0, 0)), "#ffffff", False),
        (logo("black")[:80], "#ffffff", False),
        (b"no image", "#ffffff", False),
    ],
    ids=lambda value: "image" if isinstance(value, bytes) else None,
)
def test_a_transparent_logo_that_forced_dark_swallows(data, background, vanishes):
    write_file("templates/_assets/logo.png", data)
    image = """<mj-image alt="" src="{{ asset('logo.png') }}" """
    column = f'{image} container-background-color="{background}" />'
    assert found({"body.mjml": document(column)}) == ["dark-image body.mjml:3"] * vanishes


def test_each_embedded_image_is_judged_by_itself():
    write_file("templates/_assets/red.png", logo("#e5484d"))
    write_file("templates/_assets/black.png", logo("black"))
    html = """<img alt="" src="{{ asset('red.png') }}">
        <img alt="" src="{{ asset('black.png') }}">"""
    assert found({"body.html": html}) == ["dark-image body.html:2"]


def test_a_hosted_logo_is_read_from_the_project():
    write_file("templates/_assets/my logo.png", logo("black"))
    html = """<body>\n<img alt="" src="{{ asset('my logo.png') }}">
        <img alt="" src="https://cdn.example/../outside.png">"""
    assert found({"body.html": html}, asset_url="https://cdn.example/") == [
        "dark-image body.html:2"
    ]


@pytest.mark.parametrize("value", ["( " * 3000, "1" * 5000], ids=["brackets", "digits"])
def test_css_that_cannot_be_parsed_is_a_finding_and_no_traceback(value):
    head = f"<mj-style>.a {{ top: {value} }}</mj-style>"
    text = f'<mj-text><b style="color: {value}">1</b></mj-text>'
    assert found({"body.mjml": document(text, head=head)}) == ["gmail-styles body.mjml:1"]
