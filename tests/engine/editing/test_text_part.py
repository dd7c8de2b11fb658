"""The text part follows an edit of the HTML part, or is left alone."""

import pytest

from courriel.editing import structure, text_part
from courriel.editing.tree import tree_of
from courriel.editing.wording import wordings_of
from tests.support.editing import BLOCK, cursor

HTML = BLOCK % '<mj-text>{{ _("A") }}</mj-text>\n§<mj-button href="{{ url }}">Go on</mj-button>'
A, BUTTON = '{{ _("A") }}', "Go\non: {{ url }}"


def test_the_text_part_follows():
    (html, button), text = cursor(HTML), tree_of(BLOCK % f"{A}\n\n{BUTTON}", ".txt")
    first, (string, label) = structure.neighbour(button, -1), wordings_of(html)

    assert text_part.moved(html, text, button, first) == BLOCK % f"{BUTTON}\n\n{A}"
    assert text_part.deleted(html, text, button) == BLOCK % A
    assert text_part.duplicated(html, text, first) == BLOCK % f"{A}\n\n{A}\n\n{BUTTON}"
    assert text_part.inserted(html, text, button.start, "B") == BLOCK % f"{A}\n\nB\n\n{BUTTON}"
    assert text_part.relinked(html, text, button, "/x", ()) == BLOCK % f"{A}\n\nGo\non: /x"
    assert text_part.reworded(html, text, string, ["B"], ()) == text.text.replace('"A"', '"B"')
    assert (
        text_part.reworded(html, text, label, ["Run"], ()) == BLOCK % f"{A}\n\nRun: {{{{ url }}}}"
    )


@pytest.mark.parametrize(
    ("old", "typed", "before", "after"),
    [
        ("Pay", "Pay <b>now</b>", "Pay", "Pay now"),
        ("Pay <b>now</b>", "<b>Go</b>", "Pay now", "Go"),
        ("Pay", "Settle up!", "Pay here:", "Settle up here:"),
        ("Total", "Sum", "Total: %(a)s", "Sum: %(a)s"),
        ("Total", "Sum", "Total due: %(a)s", "Total due: %(a)s"),
        ("Pay", "Settle", "Pay when you can.", "Pay when you can."),
    ],
)
def test_rewording_reaches_the_same_words_in_the_text_part(old, typed, before, after):
    html = tree_of(f'<p>{{{{ _("{old}") }}}}</p><p>{{{{ _("Total due") }}}}</p>')
    text, wording = tree_of(f'{{{{ _("{before}") }}}}', ".txt"), wordings_of(html)[0]
    assert text_part.reworded(html, text, wording, [typed], ()) == f'{{{{ _("{after}") }}}}'
    assert text_part.says_too(html, text, wording) == (before != after)


def test_the_items_of_a_list_stay_numbered_in_order():
    html, item = cursor("<ol>§<li>A</li><li>B</li><li>C</li></ol>")
    text, other = tree_of("1. A\n2. B\n3. C\n", ".txt"), structure.neighbour(item, 1)

    assert text_part.duplicated(html, text, item) == "1. A\n2. A\n3. B\n4. C\n"
    assert text_part.moved(html, text, item, other) == "1. B\n2. A\n3. C\n"
    assert text_part.deleted(html, text, item) == "1. B\n2. C\n"


def test_a_text_part_with_none_of_the_words_is_not_relinked_and_an_empty_one_takes_a_block():
    (html, button), empty = cursor(HTML), tree_of(BLOCK % "", ".txt")
    assert text_part.relinked(html, empty, button, "/x", ()) is None
    assert text_part.inserted(html, empty, 0, "B").split() == (BLOCK % "B").split()


def test_a_block_before_all_the_others_goes_first_in_the_text_part():
    html, text = cursor(HTML)[0], tree_of(BLOCK % A, ".txt")
    assert text_part.inserted(html, text, 0, "B") == BLOCK % f"B\n\n{A}"


def test_a_partial_takes_its_text_twin_with_it():
    html, partial = cursor('§{% include "_partials/a.mjml" %}')
    text = tree_of('Hi\n\n{% include "_partials/a.txt" %}\n', ".txt")
    assert text_part.deleted(html, text, partial) == "Hi\n"


FIRST = '<mj-text>{{ _("A") }}</mj-text>\n'
LINK = '<mj-button href="{{ url }}">{{ _("Pay") }}</mj-button>'
LOOP = "{% for x in xs %}\n- {{ x.name }}\n{% endfor %}"


@pytest.mark.parametrize(
    ("element", "lines"),
    [
        (LINK, '{{ _("Pay here:") }}\n{{ url }}'),
        (LINK, "Your bill is at:\n{{ url }}"),
        (LINK, "{{ url }}"),
        ("<mj-text>{{ code }}</mj-text>", "    {{ code }}"),
        (
            '<mj-table>{{ row(_("To"), to.name, to.town) }}</mj-table>',
            '{{ _("To: %(name)s", name=to.name) }}\n{{ to.town }}',
        ),
        (f"<mj-text>{LOOP}</mj-text>", LOOP),
    ],
)
def test_all_of_an_elements_lines_move_and_go_together(element, lines):
    (html, node), text = cursor(f"{FIRST}§{element}"), tree_of(f"{A}\n\n{lines}\n", ".txt")
    assert text_part.moved(html, text, node, html.nodes[0]) == f"{lines}\n\n{A}\n"
    assert text_part.deleted(html, text, node) == f"{A}\n"


@pytest.mark.parametrize(
    ("element", "lines"),
    [
        (LINK, '{{ _("Here:") }} {{ url }}'),
        (LINK, "Thank you. Use this link\n{{ url }}"),
        (LINK, "{{ url }} is the place"),
        ('<mj-text>{{ _("B") }} {{ _("C") }}</mj-text>', '{{ _("B") }}\n\n{{ _("See") }}'),
        (f'<mj-text>{{{{ _("B") }}}}{LOOP}</mj-text>', '{{ _("B") }}\n{{ xs | join }}'),
        ("<mj-text>{{ code | upper }}</mj-text>", "Code: {{ code }}"),
        ("<mj-text>{{ code }}</mj-text><mj-text>{{ code }}</mj-text>", "{{ code }}"),
    ],
)
def test_lines_that_say_it_in_their_own_way_are_left_alone_and_reported(element, lines):
    (html, node), text = cursor(f"{FIRST}§{element}"), tree_of(f"{A}\n\n{lines}\n", ".txt")
    assert text_part.moved(html, text, node, html.nodes[0]) is None
    assert text_part.duplicated(html, text, node) is None
    assert text_part.deleted(html, text, node) is None


@pytest.mark.parametrize(
    ("element", "before", "after"),
    [
        ("<mj-divider />", "A\n\nB", "A\n\nB"),
        ("<mj-text>B</mj-text>", "B\n\nA", "B\n\nA"),
        ("<mj-text>B</mj-text>", "A\n\nC\n\nB", None),
        ("<mj-text>B</mj-text>", "A\n{% if b %}\nB\n{% endif %}", None),
    ],
)
def test_only_neighbours_change_places_in_the_text_part(element, before, after):
    html, node = cursor(f"<mj-text>A</mj-text>§{element}")
    assert text_part.moved(html, tree_of(before, ".txt"), node, html.nodes[0]) == after
