import pytest

from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.sources import mail_sources
from courriel.rendering.variables import mail_variables
from courriel.settings import Settings
from tests.support.projects import write_file, write_mail
from tests.support.rendering import render


@pytest.mark.parametrize(
    ("template", "example"),
    [
        ("{{ x }}", "X"),
        (
            "{{ x.first_name.upper() }} {{ x['url'] }}",
            {"first_name": "First name", "url": "https://example.com/"},
        ),
        ("{% for l in x %}{{ l.price * l.count }}{% endfor %}", [{"price": 2, "count": 2}]),
        ("{{ x.total | currency(x.code) }}", {"total": 19.9, "code": "EUR"}),
        ("{{ ngettext('a', 'b', x) }}", 2),
        ("{{ x }} {% if x > 3 %}{% endif %}", 3),
        ("{{ x | date }}", "2030-01-15T09:30:00Z"),
        ("{% for p in x|sort(attribute='a') %}{{ p.b }}{% endfor %}", [{"a": "A", "b": "B"}]),
        ("{% for key, value in x.items() %}{{ key }}{% endfor %}", {"key": "Value"}),
        ("{{ x|join(', ') }}", ["X"]),
        ("{{ x|round }}", 19.9),
        ("{% with y = x.email %}{{ y }}{% endwith %}", {"email": "someone@example.com"}),
        ("{% if 0 %}{% from 'a' import b, c as d %}{{ b(d) }}{% endif %}{{ x }}", "X"),
        ("{% macro m(x) %}{{ x.a }}{% endmacro %}{{ m({'a': x}) }}", "X"),
    ],
)
def test_an_example_has_the_shape_that_the_template_uses(template, example):
    write_mail(text=template)
    shapes = mail_variables(Project(Settings()), "hello", Files())
    assert [name for name, shape in shapes.items() if shape.is_required] == ["x"]
    assert shapes["x"].example("x") == example
    render({"x": example}, text=template)


@pytest.mark.parametrize("name", ["['_a.txt', '_b.txt']", "'_a.txt' if x else '_b.txt'", "'_' ~ x"])
def test_each_file_that_an_include_may_choose_is_a_source(name):
    write_mail(text=f"{{% include {name} %}}")
    partials = [write_file(f"templates/{file}", "") for file in ("_a.txt", "_b.txt")]
    sources = mail_sources(Project(Settings()), "hello", Files())
    assert [path.name for path in sources[3:]] == [path.name for path in partials]


def test_an_include_whose_whole_name_is_a_value_names_no_source():
    write_mail(text="{% include x %}")
    write_file("templates/_a.txt", "")
    sources = mail_sources(Project(Settings()), "hello", Files())
    assert {path.parent.name for path in sources} == {"hello"}
