"""What holds for every edit of every element, on the starter mails and on generated templates.

Set MJML_FIXTURES to a folder of .mjml files, such as mrml's own, to run them on those too.
"""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from courriel.editing import structure
from courriel.editing.attributes import ValueForm, set_attribute, written_attributes
from courriel.editing.inspection import Inspection
from courriel.editing.spots import Spot, without_spot_attributes
from courriel.editing.tree import NodeKind, tree_of
from courriel.editing.wording import reword, wordings_of
from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import REPOSITORY, write_file, write_mail
from tests.support.rendering import visible

TYPED = [
    "Hi",
    "R&D <b>",
    '100% "sure" it\'s',
    "{{ x }} {% if",
    "{# a",
    "é 😀 {",
    "a\\n &amp; %(x)s",
]
CONTEXT = {"name": "Ada", "url": "https://example.com/", "items": ["a", "b"], "wide": True}


def generated(seed):
    """A mail with its own habits of indentation and quotes, and Jinja in awkward places."""
    rng = random.Random(seed)
    unit, quote = rng.choice(["  ", "    ", "\t"]), rng.choice("\"'")

    def attributes():
        choices = [
            "padding=`8px 0`",
            "align=`left`",
            "css-class=`{{ name | lower }}`",
            "{% if wide %}container-background-color=`#eee`{% endif %}",
            "font-size=14px",
        ]
        gap = rng.choice([" ", " ", "\n" + unit * 4])
        return "".join(gap + each for each in rng.sample(choices, rng.randrange(4)))

    def leaf():
        words = rng.choice([
            "Plain &amp; simple",
            "Hello {{ name }}, <b>welcome</b> back",
            '{{ _("Hi %(name)s > you", name=name) }}',
            "{{- _('It\\'s }} here') -}}",
            "{% trans %}Dear {{ name }}{% endtrans %}",
            '{{ ngettext("One", "%(num)s of them", items | length) }}',
            "{% raw %}{{ as is }}{% endraw %}",
            "{% if wide %}<i>{% endif %}Odd{% if wide %}</i>{% endif %}",
        ])  # fmt: skip
        return rng.choice([
            [f"<mj-text{attributes()}>{words}</mj-text>"],
            [f"<mj-text{attributes()}>", unit + words, "</mj-text>"],
            ["{# <mj-text> #}", f"<mj-button href=`{{{{ url }}}}`{attributes()}>Go</mj-button>"],
            ["<mj-divider/><mj-spacer />"],
            ["{{ note() }}"],
            ["<!-- <mj-image> -->", "<mj-spacer height=`4px`></mj-spacer>"],
        ])  # fmt: skip

    def nested(opening, closing, make):
        gap = [""] * rng.randrange(2)
        lines = [line for _ in range(rng.randint(1, 3)) for line in [*gap, *make()]][len(gap) :]
        return [opening, *(line and unit + line for line in lines), closing]

    def component():
        control = rng.choice(
            [("{% if wide %}", "{% endif %}"), ("{% for i in items %}", "{% endfor %}")]
        )
        return nested(*control, leaf) if rng.random() < 0.25 else leaf()

    def column():
        return nested("<mj-column>", "</mj-column>", component)

    body = nested(
        "<mj-body>", "</mj-body>", lambda: nested("<mj-section>", "</mj-section>", column)
    )
    macro = "{% macro note() %}<mj-text>Noted</mj-text>{% endmacro %}"
    return "\n".join([macro, "<mjml>", *body, "</mjml>\n"]).replace("`", quote)


def _texts_in(folder):
    return [path.read_text("utf-8-sig") for path in sorted(Path(folder).rglob("*.mjml"))]


GENERATED = [generated(seed) for seed in range(12)]
FIXTURES = _texts_in(os.environ["MJML_FIXTURES"]) if "MJML_FIXTURES" in os.environ else []
TEMPLATES = _texts_in(REPOSITORY / "templates") + GENERATED + FIXTURES


def elements():
    for tree in map(tree_of, TEMPLATES):
        yield from (
            (tree, node) for node in tree.nodes if node.kind in (NodeKind.ELEMENT, NodeKind.CALL)
        )


def assert_only_changes(tree, text, start, end):
    assert text != tree.text
    assert text.startswith(tree.text[:start])
    assert text.endswith(tree.text[end:])
    assert len(text) >= start + len(tree.text) - end


def at(edited):
    tree = tree_of(edited.text)
    return tree, next(node for node in tree.nodes if node.start == edited.start)


def test_an_attribute_changes_only_its_tag_and_reads_back_as_typed():
    rng, count = random.Random(1), 0
    for tree, node in ((tree, node) for tree, node in elements() if node.kind is NodeKind.ELEMENT):
        before = written_attributes(tree, node)
        name, typed = rng.choice([*before, "name"]), rng.choice(TYPED)
        if name in before and before[name].form is ValueForm.COMPUTED:
            with pytest.raises(TemplateError, match="Jinja computes"):
                set_attribute(tree, node, name, typed)
            continue
        changed = tree_of(set_attribute(tree, node, name, typed))
        same_node = changed.nodes[node.index]

        assert_only_changes(tree, changed.text, node.start, node.content_start)
        after = written_attributes(changed, same_node)
        assert {k: v.text for k, v in after.items()} == {
            **{k: v.text for k, v in before.items()},
            name: typed,
        }
        assert len(changed.pieces) <= len(tree.pieces)
        if name not in before:
            assert set_attribute(changed, same_node, name, "") == tree.text
        count += 1
    assert count > 300


def test_a_move_swaps_two_neighbours_and_moving_back_restores_the_text():
    movable = [(tree, node) for tree, node in elements() if structure.neighbour(node, 1)]
    for tree, node in movable:
        moved = structure.move(tree, node, 1)
        index = node.parent.children.index(node)
        start = node.parent.children[index - 1].end if index else node.parent.content_start
        if moved.text != tree.text:
            assert_only_changes(tree, moved.text, start, structure.neighbour(node, 1).end)
        assert sorted(moved.text) == sorted(tree.text)
        after, same_node = at(moved)
        assert after.source_of(same_node) == tree.source_of(node)
        assert structure.move(after, same_node, -1).text == tree.text
    assert len(movable) > 100


def test_deleting_a_copy_or_an_insertion_restores_the_text():
    for tree, node in (pair for pair in elements() if structure.is_detachable(*pair)):
        copy = structure.duplicate(tree, node)
        assert_only_changes(tree, copy.text, node.end, node.end)
        assert structure.delete(*at(copy)).text == tree.text

        if node.tag in ("mj-text", "mj-button") and node.parent.tag == "mj-column":
            inserted = structure.insert(tree, node, "<mj-text>\n  New\n</mj-text>")
            assert_only_changes(tree, inserted.text, node.end, node.end)
            assert structure.delete(*at(inserted)).text == tree.text


def test_a_deletion_takes_only_the_element_its_comment_and_white_space():
    def squeezed(text):
        return "".join(re.sub(r"\{#.*?#\}", "", text, flags=re.DOTALL).split())

    for tree, node in (pair for pair in elements() if structure.is_detachable(*pair)):
        text = structure.delete(tree, node).text
        assert squeezed(text) == squeezed(tree.text[: node.start] + tree.text[node.end :])
        assert text.count("\n\n\n") <= tree.text.count("\n\n\n")


def test_a_rewording_changes_only_its_text_and_the_same_words_change_nothing():
    rng = random.Random(2)
    for tree in map(tree_of, TEMPLATES):
        for wording in wordings_of(tree):
            assert reword(tree, wording, wording.forms) == tree.text
            is_block = wording.source and not wording.arguments
            typed = rng.choice(TYPED[:3] if is_block else TYPED)
            if wording.source:  # its tags are live, so those that are left open are refused
                typed = typed.replace("<", "< ")
            text = reword(tree, wording, [f"New {typed}" for _ in wording.forms])
            end = (wording.arguments or wording.spans)[-1][1]
            assert_only_changes(tree, text, wording.start, end)
            assert wordings_of(tree_of(text))[wording.index].forms[0] == f"New {typed}"


@pytest.mark.parametrize("typed", TYPED)
@pytest.mark.parametrize("old", ["Old", '{{ _("Old") }}'])
def test_what_is_typed_is_what_the_mail_shows(old, typed):
    if "_(" in old and re.search("<b>|&amp;", typed):
        typed = typed.replace("<b>", "< b").replace("&amp;", "&")  # a string may hold markup
    folder = write_mail(text=old)
    for path in (folder / "body.mjml", folder / "body.txt"):
        tree = tree_of(path.read_text(), path.suffix)
        write_file(path, reword(tree, wordings_of(tree)[0], [typed]))

    mail = Renderer(Settings()).render("hello")

    assert visible(mail.html) == mail.text == typed


def assert_marks_add_nothing(renderer, name, context, locale):
    sent = renderer.render(name, context, locale=locale)
    inspection = Inspection(renderer, name, context, locale, Files())
    assert without_spot_attributes(inspection.mail.html) == sent.html
    assert "data-spot" not in sent.html
    for shown in inspection.shown:
        template, index = Spot.parse(shown.spots[-1])
        node = tree_of(renderer.project.path(template).read_text("utf-8-sig")).nodes[index]
        assert node.kind is NodeKind.ELEMENT
        assert node.tag.startswith("mj-") == shown.is_block
    return inspection


def test_an_inspected_starter_mail_is_the_sent_one_with_marks(tmp_path):
    for folder in ("templates", "locales"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    renderer = Renderer(Settings(root=tmp_path))
    for name in renderer.project.mails():
        context = renderer.project.sample(name, "default", Files())
        assert len(assert_marks_add_nothing(renderer, name, context, "fr").shown) > 10


def test_an_inspected_mail_is_the_sent_one_with_marks_however_it_was_saved():
    renderer = Renderer(Settings())
    for number, text in enumerate(GENERATED + FIXTURES):
        write_mail(body=("\ufeff" + text.replace("\n", "\r\n")) if number % 2 else text)
        try:
            renderer.render("hello", CONTEXT)
        except TemplateError:
            assert text in FIXTURES
        else:
            assert_marks_add_nothing(renderer, "hello", CONTEXT, "en")
