"""Each edit gives the text that a person would have typed."""

from pathlib import Path

import pytest

from courriel.editing import structure, text_part
from courriel.editing.attributes import set_asset, set_attribute, with_side
from courriel.editing.catalogs import carried_over, translated
from courriel.editing.inspection import Inspection
from courriel.editing.notation import SlipError
from courriel.editing.spots import Spot, without_spot_attributes
from courriel.editing.tree import tree_of
from courriel.editing.wording import reword, wordings_of
from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel.translating.strings import Strings
from tests.support.projects import write_file, write_mail
from tests.support.rendering import HEADER, document

VARIABLES = ("url", "name", "order.number")


def cursor(text):
    """The tree of the text, and the node where it has a `§`."""
    tree = tree_of(text.replace("§", ""))
    return tree, tree.node_at(text.index("§")) if "§" in text else None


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


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        (
            "<p>\n  A&nbsp;long\n  text\n</p>",
            ["A\xa0long text!"],
            "<p>\n  A&nbsp;long\n  text!\n</p>",
        ),
        ("<p>Hi</p>", ["Hi {name}"], "<p>Hi {{ name }}</p>"),
        ("{{ _('Hi') }}", ["No. {order.number}"], "{{ _('No. %(number)s', number=order.number) }}"),
        ('{{ _("%(a)s, %(b)s", a=x | f(1, 2), b=y) }}', ["{b}"], '{{ _("%(b)s", b=y) }}'),
        ('{{ _("%(a)s", a=x) }}', ["5% of {a}"], '{{ _("5%% of %(a)s", a=x) }}'),
        ('{{ m(pgettext("c", "A"), 1) }}', ["B"], '{{ m(pgettext("c", "B"), 1) }}'),
        (
            '{{ ngettext("A", "%(num)s", n) }}',
            ["B", "{num} B"],
            '{{ ngettext("B", "%(num)s B", n) }}',
        ),
        (
            '{{ _("%(number)s", number=n) }}',
            ["{number} {order.number}"],
            '{{ _("%(number)s %(order_number)s", number=n, order_number=order.number) }}',
        ),
        ('{{ _(key) }}{{ _("A") }}', ["B"], '{{ _(key) }}{{ _("B") }}'),
        ("{% trans %}A {{ b }}{% endtrans %}", ["{b} & c"], "{% trans %}{{ b }} & c{% endtrans %}"),
    ],
)
def test_rewording(before, typed, after):
    tree = tree_of(before)
    assert reword(tree, wordings_of(tree)[0], typed, VARIABLES) == after


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [("<p>Hi</p>", " ", "empty"), ("{% trans %}Hi{% endtrans %}", "a {{ b", "as code")],
)
def test_words_that_would_break_the_template_are_refused(text, typed, message):
    with pytest.raises(TemplateError, match=message):
        reword(tree_of(text), wordings_of(tree_of(text))[0], [typed])


TEXT, SECTION = "<mj-text>\n  New\n</mj-text>", "<mj-section />"
BLOCK = "{%% block content %%}\n%s\n{%% endblock %%}"


@pytest.mark.parametrize(
    ("before", "source", "after"),
    [
        (
            "<mj-column>\n\t§<mj-spacer />\n</mj-column>",
            TEXT,
            "<mj-column>\n\t<mj-spacer />\n\t<mj-text>\n\t\tNew\n\t</mj-text>\n</mj-column>",
        ),
        ("§<mj-column />", "<mj-spacer />", "<mj-column>\n  <mj-spacer />\n</mj-column>"),
        (
            "<mj-body>\n  <mj-section><mj-column>§<mj-spacer /></mj-column></mj-section>\n"
            "</mj-body>",
            SECTION,
            "<mj-body>\n  <mj-section><mj-column><mj-spacer /></mj-column></mj-section>\n"
            "  <mj-section />\n</mj-body>",
        ),
        (
            "<mj-body>\n</mj-body>",
            "<mj-spacer />",
            "<mj-body>\n  <mj-section>\n    <mj-column>\n      <mj-spacer />\n    </mj-column>\n"
            "  </mj-section>\n</mj-body>",
        ),
        ("{% block content %}{% endblock %}", "<mj-spacer />", BLOCK % "<mj-spacer />"),
        (
            BLOCK % "<mj-text><b>§A</b></mj-text>\n<mj-divider />",
            "<mj-spacer />",
            BLOCK % "<mj-text><b>A</b></mj-text>\n<mj-spacer />\n<mj-divider />",
        ),
        (
            BLOCK % "{% call row() %}<mj-column>§<mj-spacer /></mj-column>{% endcall %}",
            SECTION,
            BLOCK
            % f"{{% call row() %}}<mj-column><mj-spacer /></mj-column>{{% endcall %}}\n{SECTION}",
        ),
    ],
)
def test_an_insertion_goes_where_mjml_lets_it(before, source, after):
    assert structure.insert(*cursor(before), source).text == after


@pytest.mark.parametrize(
    "text",
    [
        "§<mj-text /> {% set a = 1 %} <mj-text />",
        "{% if a %}§<mj-text />{% else %}<mj-text />{% endif %}",
        "{% if a %}§<b>{% endif %}x{% if a %}</b>{% endif %}<i></i>",
    ],
)
def test_nothing_moves_past_what_would_change_its_meaning(text):
    assert structure.neighbour(cursor(text)[1], 1) is None


def test_an_element_moves_from_the_end_of_a_column_to_the_next_and_back():
    columns = "<mj-column>\n  <a></a>\n%s</mj-column>\n<mj-column>\n%s  <b></b>\n</mj-column>"
    text = "  <mj-text>\n    Hi\n  </mj-text>\n"

    down = structure.move(*cursor(columns % (text.replace("<mj", "§<mj"), "")), 1)
    up = structure.move(*cursor(columns % ("", text.replace("<mj", "§<mj"))), -1)

    assert (down.text, up.text) == (columns % ("", text), columns % (text, ""))


def test_an_element_that_holds_a_block_stays():
    with pytest.raises(TemplateError, match="depends on this element"):
        structure.delete(*cursor("§<mj-column>{% block content %}{% endblock %}</mj-column>"))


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


@pytest.mark.parametrize("typed", ["Dear <name>", "<b>Hi", "Hi</b>", "<script></script>"])
def test_words_that_a_browser_would_swallow_are_refused(typed):
    tree = tree_of("{{ _('<b>Hi</b>') }}")
    with pytest.raises(SlipError, match="tag"):
        reword(tree, wordings_of(tree)[0], [typed])


@pytest.mark.parametrize(("partial", "is_kept"), [("", False), ("{{ rows.b() }}", True)])
def test_an_import_goes_with_its_last_use(partial, is_kept):
    used, idle = '{% import "a" as rows %}\n', '{% import "b" as idle %}\n'
    before = tree_of(used + idle + "{{ rows.a() }}")
    after = structure.without_idle_imports(before, used + idle, [tree_of(partial)])
    assert after == used * is_kept + idle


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


def test_a_template_with_no_body_and_no_block_takes_no_block():
    with pytest.raises(TemplateError, match="no place for a block"):
        structure.insert(tree_of("<p>Hi</p>"), None, "<mj-spacer />")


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


OLD = '#: templates/hello/body.txt:1\nmsgid "Old"\nmsgstr "Vieux"\n'
FUZZY = '#, fuzzy\n#| msgid "Old"\nmsgid "New"\nmsgstr "Vieux"\n'


def catalog_and_strings(entries, text):
    write_mail(body=document(), text=text)
    return Catalog((HEADER + entries).encode(), Path("fr.po"), "fr"), Strings(Settings(), Files())


def test_a_translation_stays_to_review_and_is_whole_again_with_its_old_words():
    catalog, strings = catalog_and_strings(OLD, '{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}#: templates/hello/body.txt:1\n{FUZZY}"

    catalog, strings = catalog_and_strings(reworded.removeprefix(HEADER), '{{ _("Old") }}')
    assert carried_over(catalog, strings, Source("New"), Source("Old")).decode() == HEADER + OLD


def test_a_string_that_is_still_used_keeps_its_translation():
    catalog, strings = catalog_and_strings(OLD, '{{ _("Old") }}\n{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}{OLD}\n#: templates/hello/body.txt:2\n{FUZZY}"


@pytest.mark.parametrize("prefix", ["", "#~ "])
def test_words_that_have_a_translation_of_their_own_get_that_one(prefix):
    known = f'\n{prefix}msgid "New"\n{prefix}msgstr "Neuf"\n'
    catalog, strings = catalog_and_strings(OLD + known, '{{ _("New") }}')
    data = carried_over(catalog, strings, Source("Old"), Source("New"))
    assert Catalog(data, catalog.path, "fr").find(Source("New")).translations == ("Neuf",)


@pytest.mark.parametrize("location", ["", "#: shop/views.py:3\n"])
def test_an_entry_that_an_app_may_use_is_kept(location):
    entry = f'{location}msgid "Old"\nmsgstr "Vieux"\n'
    catalog, strings = catalog_and_strings(entry, '{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}{entry}\n#: templates/hello/body.txt:1\n{FUZZY}"


def test_a_translation_needs_its_placeholders():
    catalog, strings = catalog_and_strings("", '{{ _("Hi %(name)s", name=name) }}')
    source = Source("Hi %(name)s")
    with pytest.raises(TemplateError, match="changed meanwhile"):
        translated(catalog, strings, Source("Gone"), ["Parti"])
    assert b'msgstr "%(name)s, 5 %%"' in translated(catalog, strings, source, ["{name}, 5 %"])
    assert '"%(name)s\xa0!"' in translated(catalog, strings, source, ["{name} !"]).decode()
    with pytest.raises(TemplateError, match=r"incomplete.*\{name\}"):
        translated(catalog, strings, source, ["Salut {nom}"])


def lines_behind(words):
    """The files and lines that wrote the innermost element with these words."""
    renderer = Renderer(Settings())
    inspection = Inspection(renderer, "hello", {"items": ["x", "y"]}, "en", Files())
    sent = renderer.render("hello", {"items": ["x", "y"]})
    assert without_spot_attributes(inspection.mail.html) == sent.html
    assert inspection.mail.preheader == sent.preheader
    shown = [each for each in inspection.shown if words in each.text][-1]
    places = []
    for template, index in map(Spot.parse, shown.spots):
        path = renderer.project.path(template)
        tree = tree_of(path.read_text(), path.suffix)
        places.append(f"{path.name}:{tree.line_at(tree.nodes[index].start)}")
    return places


def test_an_element_is_traced_through_layouts_includes_macros_and_loops():
    write_file("templates/_layouts/base.mjml", document("{% block content %}{% endblock %}"))
    write_file(
        "templates/_partials/m.mjml",
        "{% macro m(a) %}\n<mj-text>in {{ a }}</mj-text>{% endmacro %}",
    )
    write_file(
        "templates/_partials/p.mjml", '{% from "_partials/m.mjml" import m %}\n\n{{- m(item) -}}'
    )
    write_file("templates/hello/near.mjml", "<mj-text>near</mj-text>")
    write_mail(
        body='{% extends "_layouts/base.mjml" %}{% block content %}\n{% for item in items %}\n\n'
        '{% include "_partials/p.mjml" %}{% endfor %}\n'
        '<mj-include path="near.mjml" />{% endblock %}'
    )

    assert lines_behind("in y") == ["body.mjml:4", "p.mjml:3", "m.mjml:2"]
    assert lines_behind("near") == ["body.mjml:5", "near.mjml:1"]


def test_a_row_stands_for_itself_only_among_others_that_are_written_out():
    macro = "{% macro row() %}<tr><td>C</td></tr>{% endmacro %}"
    tables = ["<tr><td>A</td></tr>", "<tr><td>B</td></tr>{{ row() }}"]
    write_mail(body=macro + document("".join(f"<mj-table>{rows}</mj-table>" for rows in tables)))

    inspection = Inspection(Renderer(Settings()), "hello", {}, "en", Files())

    assert [each.text for each in inspection.shown if each.is_item] == ["B"]


@pytest.mark.parametrize(
    ("file", "body", "lines"),
    [
        (
            "body.html",
            "<html><body>\n<h1>Top</h1>\n{% for i in items %}<p>\n- {{ i }}{% endfor %}",
            (2, 3),
        ),
        ("body.md", "# Top\n\n{% for i in items %}\n- \\- **{{ i }}**\n{% endfor %}\n", (1, 4)),
        ("body.md", "{% block preheader %}\nSoon\n{% endblock %}\n\nTop\n\n\\- y", (5, 7)),
        ("body.md", "Top\n===\n\n| a |\n|---|\n| - y |\n", (1, 6)),
    ],
)
def test_html_and_markdown_bodies_are_traced_too(file, body, lines):
    head = "<mj-preview>{% block preheader %}{% endblock %}</mj-preview>"
    layout = document("{% block content %}{% endblock %}", head=head)
    write_file("templates/_layouts/base.mjml", layout)
    folder = write_mail()
    (folder / "body.mjml").unlink()
    write_file(folder / file, body)

    assert lines_behind("Top") + lines_behind("- y") == [f"{file}:{line}" for line in lines]
