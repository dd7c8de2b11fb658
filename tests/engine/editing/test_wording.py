"""Rewording gives the text that a person would have typed."""

import pytest

from courriel.editing.notation import SlipError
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
