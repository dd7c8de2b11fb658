import pytest

from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.variables import mail_variables
from courriel.settings import Settings
from tests.support.projects import write_mail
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
        ("{% macro m(x) %}{{ x.a }}{% endmacro %}{{ m({'a': x}) }}", "X"),
    ],
)
def test_an_example_has_the_shape_that_the_template_uses(template, example):
    write_mail(text=template)
    shapes = mail_variables(Project(Settings()), "hello", Files())
    assert [name for name, shape in shapes.items() if shape.is_required] == ["x"]
    assert shapes["x"].example("x") == example
    render({"x": example}, text=template)
