import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.mail import InlineImage
from courriel_studio.preview.documents import in_scheme, with_images_embedded, without_images
from courriel_studio.preview.frames import Frame


def test_only_a_known_content_id_is_resolved():
    logo = InlineImage("logo@x", "logo.png", "image/png", b"PNG")
    html = '<img src="cid:logo@x"><img src="cid:logo@x2">'
    assert with_images_embedded(html, [logo]) == (
        '<img src="data:image/png;base64,UE5H"><img src="cid:logo@x2">'
    )


def test_a_scheme_query_is_settled_in_styles_and_left_in_text():
    html = (
        "<style>a > b {} @media screen and ( Prefers-Color-Scheme:DARK ) {}</style>"
        '<source media="(prefers-color-scheme: light)"><p>(prefers-color-scheme: dark)</p>'
    )
    assert in_scheme(html, "dark") == (
        "<style>a > b {} @media screen and (min-width:0) {}</style>"
        '<source media="(max-width:0)"><p>(prefers-color-scheme: dark)</p>'
    )


@pytest.mark.parametrize(
    "html",
    [
        '<img alt="a" src="x.png">',
        "<IMG SRC=x.png>",
        '<img alt="A > B" src="x.png">',
        '<img alt="a"src = "x.png">',
        "<img srcset='x.png 2x'>",
        '<td background="x.png">',
        "<div style=\"background:#fff url('x.png') top\">",
        "<style>p { background-image: url(x.png) }</style>",
    ],
)
def test_images_off_removes_every_way_to_load_one(html):
    assert "x.png" not in without_images(html)


def test_images_off_keeps_text_and_fonts():
    html = "<style>@font-face { src: url(f.woff) }</style><p>Write src=x.png here</p>"
    html += '<img alt="my src=x.png">'
    assert without_images(html) == html


words = st.text(st.characters(codec="utf-8"), min_size=1)


@given(words, words, words, st.sampled_from(["light", "dark"]), st.booleans())
def test_a_frame_is_read_back_from_its_url(name, locale, sample, scheme, images):
    frame = Frame(name, locale, sample, scheme, images)
    assert Frame.from_url(frame.url()) == frame
