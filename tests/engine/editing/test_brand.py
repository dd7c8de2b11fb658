"""Changing the brand in layouts that are not the starter's."""

import pytest

from courriel.editing.brand import Brand, Logo

LAYOUT = "_layouts/main.mjml"


def brand(layout):
    return Brand({LAYOUT: layout}, LAYOUT)


def test_a_font_takes_the_other_quotes():
    layout = "<mj-all padding='0' font-family='%s' />"
    changed = brand(layout % "Arial").with_font("'Open Sans', serif")
    assert changed == brand(layout % '"Open Sans", serif')


@pytest.mark.parametrize("tag", ["<mj-image width='90px' src='%s' />", "<img alt='' src='%s'>"])
def test_a_logo_with_no_height_changes_only_its_file(tag):
    old, new = (brand(tag % f'{{{{ asset("{name}") }}}}') for name in ("a.png", "b.png"))
    assert old.logo() == Logo("a.png", height=None, shows_name=None)
    assert old.with_logo("b.png", ratio=2) == new
