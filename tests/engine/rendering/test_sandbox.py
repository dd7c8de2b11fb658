import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.rendering import limits
from courriel.rendering.renderer import Renderer
from courriel.rendering.state import _fixed_strings
from courriel.settings import Settings
from tests.support.projects import mjml, write_file, write_mail
from tests.support.rendering import render, visible, write_catalog


class Account:
    def __init__(self):
        self.calls = []

    def delete(self):
        self.calls.append("delete")

    def set_password(self, password):
        self.calls.append("set_password")

    def archive(self):
        self.calls.append("archive")

    archive.alters_data = True  # Django's mark

    def reset_url(self):
        return "https://example.com/reset"


@pytest.mark.parametrize(
    "source",
    [
        *("cart.clear()", "cart.pop()", "prices.update(a=2)", "prices.setdefault('b')"),
        *("user.delete()", "user.set_password('x')", "user.archive()", "user['delete']()"),
        *("user.__class__", "user|attr('__dict__')", "'{0.__class__}'.format(user)"),
        *("[cart]|map(attribute='clear')|first", "user.calls.append(1)", "asset.args"),
    ],
)
def test_a_template_cannot_change_data_or_reach_inside_it(source):
    cart, prices, user = [1], {"a": 1}, Account()
    with pytest.raises(TemplateError, match=r"body.mjml:2: "):
        render({"cart": cart, "prices": prices, "user": user}, text=f"{{{{ {source} }}}}")
    assert (cart, prices, user.calls) == ([1], {"a": 1}, [])


def test_methods_that_only_read_are_allowed():
    text = "{{ user.reset_url() }} {{ 'a-b'.replace('-', '+') }} {{ '{:.1f}'.format(2) }}"
    assert render({"user": Account()}, text=text).text == "https://example.com/reset a+b 2.0"


LOOP = (
    "{% set n = namespace(s='xxxxxxxx') %}{% for i in range(99) %}{% set n.s = BODY %}{% endfor %}"
)


@pytest.mark.parametrize(
    "source",
    [
        *('{{ "x" * 10**9 }}', "{{ [1] * 10**9 }}", "{{ ['x' * 10**6] * 10**5 }}"),
        *("{{ 9**(9**9) }}", "{{ 'x'|center(10**9) }}", "{{ 'x'.ljust(10**9) }}"),
        *("{{ '%1000000000d' % 1 }}", "{{ '%*d'|format(10**9, 1) }}", "{{ range(10**9)|list }}"),
        *(
            "{{ '{:>1000000000}'.format(1) }}",
            "{{ '% 1000000000d' % 1 }}",
            "{{ '{:{}}'.format(1, 10**9) }}",
            "{{ 1|round(10**9, 'ceil') }}",
        ),
        *("{{ [1]|batch(10**9, 0)|list }}", "{{ range(99999)|join('x' * 99999) }}"),
        "{{ ('x' * 99999).replace('x', 'y' * 99999) }}",
        "{{ ('x' * 99999).join(range(99999)|map('string')) }}",
        *(LOOP.replace("BODY", body) for body in ("n.s ~ n.s", "n.s + n.s", "[n.s, n.s]|join")),
        "{% set s = 'x' * 10**6 %}{% for a in range(99999) %}{{ s }}{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% include 'hello/body.txt' %}",
        "{{ " + "(" * 2000 + "1" + ")" * 2000 + " }}",
        "{% for a in [1] %}" * 50 + "{% endfor %}" * 50,
    ],
    ids=lambda source: source[-50:],
)
def test_a_runaway_template_is_stopped_in_little_memory(source):
    write_mail(text=source, body=mjml("Hello"))
    tracemalloc.start()
    try:
        with pytest.raises(TemplateError, match=r"body.txt:1: "):
            Renderer(Settings()).render("hello")
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "source",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set s = 'x' * 10**7 %}{% for a in range(99999) if 'xy' in s %}{% endfor %}",
        "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(50) }}",
    ],
    ids=["loops", "slow test", "recursion"],
)
def test_a_template_that_builds_nothing_is_stopped_by_the_clock(source, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CPU_SECONDS", 0.1)
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 10**12)  # each `range` counts against it too
    write_mail(text=source, body=mjml("Hello"))
    with pytest.raises(limits.RunawayError, match=r"body.txt:1: the template ran for over 0.1 s"):
        Renderer(Settings()).render("hello")


def test_a_long_invoice_is_within_the_limits():
    lines = [{"name": f"Item {n}", "price": n / 7} for n in range(3000)]
    text = "{% for l in lines %}{{ loop.revindex }} {{ l.name }} {{ l.price|currency('EUR') }}"
    text += "\n{% endfor %}"
    assert render({"lines": lines}, text=text).text.endswith("1 Item 2999 €428.43")


def test_each_mail_is_wholly_in_its_own_language_from_any_thread():
    write_catalog("fr", {"Hello": "Bonjour", "Bye": "Salut"})
    write_file(
        "templates/_partials/words.txt",
        '{% set bye = _("Bye") %}{% macro hello() %}{{ _("Hello") }}{% endmacro %}',
    )
    write_mail(
        text='{% import "_partials/words.txt" as words %}{{ words.hello() }} {{ words.bye }}'
    )
    renderer = Renderer(Settings())
    with ThreadPoolExecutor(4) as pool:
        mails = pool.map(lambda locale: renderer.render("hello", locale=locale), ["fr", "en"] * 100)
    assert {(mail.locale, mail.text, visible(mail.html)) for mail in mails} == {
        ("fr", "Bonjour Salut", "Bonjour Salut"),
        ("en", "Hello Bye", "Hello Bye"),
    }


def test_a_variable_named_underscore_does_not_hide_translation():
    write_catalog("fr", {"Hello": "Bonjour"})
    text = '{% for _ in [1] %}{{ _("Hello") }}{% endfor %}'
    assert render(text=text, locale="fr").text == "Bonjour"


def test_a_string_that_is_typed_key_by_key_does_not_fill_the_memory(monkeypatch):
    monkeypatch.setattr("courriel.rendering.jinja.sandbox._MAX_FIXED_STRINGS", 4)
    renderer = Renderer(Settings())
    for length in range(1, 9):
        write_mail(text=f'{{{{ _("{"a" * length}") }}}}')
        assert renderer.render("hello").text == "a" * length
    assert 0 < len(_fixed_strings[renderer.translator("hello", None, Files())]) <= 4
