"""The panel and its edits on the starter mails, with no browser."""

import re
from html import unescape
from pathlib import Path

import pytest

from courriel.editing.tree import tree_of
from tests.support.projects import write_file, write_mail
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
    landmarks = {"size": len(tree.nodes), "source_was": tree.source_of(node), "twins": 1}
    return {"frame": FRAME, "spots": spots, "element": tag, **landmarks}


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


def columns(*contents):
    inner = "".join(f"<mj-column>{content}</mj-column>" for content in contents)
    return f"<mjml><mj-body><mj-section>{inner}</mj-section></mj-body></mjml>"


def texts(words):
    return "".join(f"<mj-text>{word}</mj-text>" for word in words)


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [("AB", "BA", 1), ("AB", "XB", 0), ("AA", "XA", 0), ("ABA", "BAA", 1), ("AB", "BBA", 2)],
)
def test_a_selection_follows_its_element_and_an_edit_never_lands_on_another(
    client, before, after, place
):
    path = write_file(f"templates/{BODY}", columns(texts(before)))
    form = selecting("mj-text") | {"twins": before.count("A")}
    write_file(path, columns(texts(after)))

    first = int(form["spots"].rpartition(":")[2])
    assert f'data-spots="{BODY}:{first + place}"' in panel(client, form)
    answer = client.post("/design/edit", data=form | {"action": "delete"})
    assert ("no longer there" in answer.text) == (place != 0)


@pytest.mark.parametrize(
    ("fields", "after"),
    [
        ({"action": "down"}, ["", texts("AB")]),
        ({"action": "reword", "text": f"{BODY}:0", "was": "A", "form": "C"}, map(texts, "CB")),
    ],
)
def test_a_mail_with_no_text_part_and_no_marked_string_is_edited_alone(client, fields, after):
    write_file(f"templates/{BODY}", columns(*map(texts, "AB")))
    Path("templates/invitation/body.txt").unlink()
    [changed] = edit(client, "mj-text", **fields).json()["edits"]
    assert "".join(changed["after"].split()) == columns(*after)


def test_an_element_of_the_layout_is_deleted_there(client):
    write_file(f"templates/{BODY}", '{% extends "_layouts/own.mjml" %}')
    write_file("templates/_layouts/own.mjml", columns(texts("AB")))
    form = selecting("mj-text", "_layouts/own.mjml") | {"action": "delete"}
    apply_step(client.post("/design/edit", data=form))
    assert Path("templates/_layouts/own.mjml").read_text() == columns(texts("B"))


def test_an_html_mail_has_its_own_outline_and_takes_no_block(client):
    Path("templates", BODY).unlink()
    template = "invitation/body.html"
    write_file(f"templates/{template}", "<html><body><div><p>One</p><p>Two</p></div></body></html>")
    assert re.search("Inside.*One.*Two", panel(client, selecting("div", template)))
    answer = client.post("/design/edit", data={"frame": FRAME, "action": "insert"})
    assert "blocks go in MJML mails only" in answer.text


def test_the_trail_leaves_out_a_call_that_only_opened_the_section(client):
    macro = "{% macro start() %}<mj-section><mj-column>{% endmacro %}"
    content = "{{ start() }}<mj-divider />{{ end() }}"
    macro += "{% macro end() %}</mj-column></mj-section>{% endmacro %}"
    write_file(f"templates/{BODY}", f"{macro}<mjml><mj-body>{content}</mj-body></mjml>")
    trail = panel(client, selecting("mj-divider")).partition("</nav>")[0]
    assert re.findall(r">\s*(\w+)\s*</button>", trail) == ["Mail", "Page", "Section", "Column"]


@pytest.mark.parametrize(
    ("form", "shown"),
    [({"part": "subject"}, "You are invited to join"), ({"spots": f"{BODY}:999"}, "no longer")],
)
def test_rewording_offers_the_subject_and_nothing_for_an_element_that_is_gone(client, form, shown):
    assert shown in client.post("/design/rewording", data={"frame": FRAME, **form}).text


@pytest.mark.parametrize(
    ("sample", "offered"),
    [('{"a": {"b": 1, "c": null}, "list": [1], "no-name": 2, "_d": 3}', ["a.b"]), ("{,}", [])],
)
def test_only_the_variables_that_print_are_offered(client, sample, offered):
    write_mail("invitation", body=columns("<mj-button href='#'>Go</mj-button>"))
    write_file("templates/invitation/samples/default.json", sample)
    page = panel(client, selecting("mj-button"))
    assert 'id="row-href"' in page
    assert sorted(set(re.findall('data-variable="(.*?)"', page))) == offered
