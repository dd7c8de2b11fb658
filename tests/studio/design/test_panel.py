"""The panel and its edits on the starter mails, with no browser."""

import re
from html import unescape
from pathlib import Path

import pytest

from courriel.editing.tree import tree_of
from tests.support.projects import write_file
from tests.support.starters import apply_step, copy_starter, studio_client

BODY, LAYOUT = "invitation/body.mjml", "_layouts/base.mjml"
FRAME = "/preview/invitation.html?locale=en&sample=default&scheme=light&inspect=1"


@pytest.fixture
def client():
    copy_starter()
    return studio_client()


def selecting(tag, template=BODY):
    """What the page posts about the first element of this kind."""
    tree = tree_of(Path("templates", template).read_text("utf-8"))
    node = next(each for each in tree.nodes if each.tag == tag)
    spots = f"{template}:{node.index}"
    return {"frame": FRAME, "spots": spots, "element": tag, "size": len(tree.nodes)}


def edit(client, tag, **fields):
    return client.post("/design/edit", data=selecting(tag) | fields)


def panel(client, form):
    return " ".join(unescape(client.post("/design/panel", data=form).text).split())


def test_a_button_takes_its_label_and_its_link_up_the_text_part(client):
    for _ in range(2):
        assert not apply_step(edit(client, "mj-button", action="up"))["textIsBehind"]

    text = Path("templates/invitation/body.txt").read_text("utf-8")
    assert 'content %}\n{{ _("Accept the invitation here:") }}\n{{ url }}\n\n' in text


def test_a_move_that_the_text_part_cannot_follow_is_reported(client):
    write_file("templates/invitation/body.txt", "Other words\n")
    answer = edit(client, "mj-button", action="up").json()
    assert (answer["textIsBehind"], len(answer["edits"])) == (True, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"action": "up"}, "cannot move any further"),
        ({"action": "delete", "size": 1}, "no longer there"),
        ({"action": "delete", "spots": f"{BODY}:999"}, "no longer there"),
        ({"action": "delete", "spots": "nonsense"}, "names no element"),
        ({"action": "reword", "text": f"{BODY}:0", "was": "Old", "form": "New"}, "has changed"),
        ({"action": "attribute", "name": "a b", "value": "1"}, "cannot have an attribute"),
        ({"action": "spin"}, "there is no action"),
    ],
)
def test_an_edit_that_no_longer_fits_is_refused(client, fields, message):
    answer = edit(client, "mj-text", **fields)
    assert message in answer.text.lower()
    assert "json" not in answer.headers["content-type"]


def test_a_side_that_has_its_own_attribute_is_changed_there(client):
    path = Path("templates", BODY)
    write_file(
        path, path.read_text("utf-8").replace("<mj-divider", '<mj-divider padding-top="1px"')
    )
    apply_step(edit(client, "mj-divider", action="attribute", name="padding", side="top", value=9))
    assert '<mj-divider padding-top="9px" />' in path.read_text("utf-8")


def test_a_default_of_the_layout_lists_the_elements_that_inherit_it(client):
    page = panel(client, selecting("mj-button", LAYOUT))
    assert re.search("Defaults: Button.*#4f46e5.*Inherited by.*Accept the invitation", page)


def test_a_click_on_markup_selects_the_element_around_it(client):
    assert 'data-tag="mj-text"' in panel(client, selecting("h1", LAYOUT))


def test_the_outline_names_an_image_by_its_file(client):
    path, image = Path("templates", BODY), """<mj-image src="{{ asset('logo.png') }}" />"""
    write_file(path, path.read_text("utf-8").replace("<mj-divider />", image))
    assert ">logo.png</span>" in panel(client, {"frame": FRAME})


def test_spacing_is_not_offered_while_what_it_inherits_is_unknown(client):
    assert 'id="row-padding"' in panel(client, selecting("mj-button"))
    write_file("templates/invitation/subject.txt", "{{ oops }}")
    page = panel(client, selecting("mj-button"))
    assert ('id="row-padding"' in page, 'id="row-href"' in page) == (False, True)
