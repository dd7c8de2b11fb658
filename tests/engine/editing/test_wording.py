"""Rewording gives the text that a person would have typed."""

from itertools import combinations_with_replacement

import pytest

from courriel.editing.jinja import pieces_of
from courriel.editing.notation import SlipError, read_markup, write_markup
from courriel.editing.tree import tree_of
from courriel.editing.wording import reword, wordings_of
from courriel.errors import TemplateError
from tests.support.editing import VARIABLES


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
        ("{{ _('Hi') }}", ["<b>Hi</b><br>you"], "{{ _('<b>Hi</b><br>you') }}"),
        ('{{ _("Hi",) }}', ["Hi {name}"], '{{ _("Hi %(name)s", name=name,) }}'),
        (
            '{{ _("%(number)s", number=order.number) }}',
            ["No. {order.number}"],
            '{{ _("No. %(number)s", number=order.number) }}',
        ),
        (
            '{{ _("A", number=a, order_number=b) }}',
            ["{order.number}"],
            '{{ _("%(order_number_)s", number=a, order_number=b, order_number_=order.number) }}',
        ),
        (r'{{ _("In C:\Users") }}', [r"In D:\Users"], r'{{ _("In D:\\Users") }}'),
        ("<p>Hi {</p>", ["Hi {% off"], "<p>Hi &#123;% off</p>"),
        ("<p>Why&no</p>", ["Why&not"], "<p>Why&amp;not</p>"),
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


@pytest.mark.parametrize("typed", ["Dear <name>", "<b>Hi", "Hi</b>", "<script></script>"])
def test_words_that_a_browser_would_swallow_are_refused(typed):
    tree = tree_of("{{ _('<b>Hi</b>') }}")
    with pytest.raises(SlipError, match="tag"):
        reword(tree, wordings_of(tree)[0], [typed])


@pytest.mark.parametrize(
    "text", ['{{ _("Hi", name=(a }}', "{% trans %}Hi {{ a.b }}{% endtrans %}", "{% trans %}Hi"]
)
def test_a_half_written_string_is_not_offered_and_the_others_still_are(text):
    assert [each.forms for each in wordings_of(tree_of(f"<p>Before</p>{text}"))] == [("Before",)]


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("word", ["&lt;", "&copy;", "&notin;", "&#60;", "{%", "{{", "{#"])
def test_what_is_typed_joins_no_neighbour_into_an_entity_or_jinja(word, quote):
    def read(source):
        return read_markup(source, in_attribute=bool(quote))

    for start, end in combinations_with_replacement(range(len(word) + 1), 2):
        before = f"{word[:start]} {word[end:]}"
        if not any(pieces_of(before)):
            left, right = read(before).split(" ")
            typed = left + word[start:end] + right
            after = write_markup(before, typed, (), quote)
            assert (read(after), list(pieces_of(after))) == (typed, [])
