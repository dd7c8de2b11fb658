"""Setting an attribute gives the text that a person would have typed."""

import pytest

from courriel.editing.attributes import set_asset, set_attribute, with_side
from courriel.errors import TemplateError
from tests.support.editing import VARIABLES, cursor


@pytest.mark.parametrize(
    ("before", "name", "typed", "after"),
    [
        ("<a x='1' y='2'>", "x", "it's", "<a x='it&#39;s' y='2'>"),
        ("<a x='1'/>", "y", "2", "<a x='1' y='2'/>"),
        ("<a x=1>", "x", "a b", '<a x="a b">'),
        ('<a\n\tx="1"\n\ty="2"\n>', "z", "3", '<a\n\tx="1"\n\ty="2"\n\tz="3"\n>'),
        ('<a x="1"\n   y="2" z="3">', "y", "", '<a x="1"\n   z="3">'),
        ('<a {% if b %}x="1"{% endif %}>', "y", "2", '<a {% if b %}x="1"{% endif %} y="2">'),
        ('<a href="{{url}}">', "href", "{url}?a=1&b=2", '<a href="{{url}}?a=1&b=2">'),
        ("<a>", "href", "/{order.number}/{other}", '<a href="/{{ order.number }}/{other}">'),
    ],
)
def test_setting_an_attribute(before, name, typed, after):
    assert set_attribute(*cursor(f"§{before}"), name, typed, VARIABLES) == after


@pytest.mark.parametrize(
    "tag",
    [
        '<a x="{{ a | upper }}">',
        '<a x="{% if a %}1{% endif %}">',
        '<a {% if a %}x="1"{% else %}x="2"{% endif %}>',
    ],
)
def test_what_jinja_computes_is_never_rewritten(tag):
    with pytest.raises(TemplateError, match="Jinja computes this x"):
        set_attribute(*cursor(f"§{tag}"), "x", "3")


def test_an_asset_takes_the_other_quotes():
    assert (
        set_asset(*cursor('§<img src="a">'), "src", "b.png") == "<img src=\"{{ asset('b.png') }}\">"
    )


@pytest.mark.parametrize(
    ("before", "side", "value", "after"),
    [
        ("8px 0", "top", "9px", "9px 0 8px"),
        ("9px 0 8px", "top", "8px", "8px 0"),
        ("4px", "left", "0px", "4px 4px 4px 0"),
    ],
)
def test_a_side_keeps_the_shorthand_short(before, side, value, after):
    assert with_side(before, side, value) == after
