import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import courriel
from courriel.cli import main
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.typed.contexts import context_of
from tests.support.projects import write_file, write_mail

# Each line that a type checker must refuse says so.
CALLS = """
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import courriel
import mails

class User:
    name = "Zoé"

@dataclass
class Receipt:
    user: User
    lines: tuple[Decimal, ...]

@dataclass
class Partial:
    user: User

def rows() -> Iterator[mails.BillingReceiptRow]:
    yield {"to": "a", "context": {"user": User(), "lines": []}, "locale": "fr"}

async def calls(conn: object, user: User) -> None:
    mails.render("billing/receipt", {"user": user, "lines": [1], "note": None}).subject.upper()
    mails.render("billing/receipt", {"user": Partial(user), "lines": range(3), "brand": "B"})
    mails.render("billing/receipt", Receipt(user, ()), locale="fr")
    mails.render("plain")
    mails.render("odd", {"from": 1, "object": 2, "items": 3})
    mails.render_and_enqueue(conn, "plain", to=["a"], tags={"a": "b"}).outcome
    await mails.arender_and_enqueue(conn, "billing/receipt", to="a", context=Receipt(user, ()))
    mails.render_and_enqueue_many(conn, "billing/receipt", rows(), priority=1)
    mails.render_and_enqueue_many(conn, "plain", ({"to": to} for to in "ab"))
    mails.render_and_enqueue_many(conn, "odd", [{"to": "a"}], context={"from": 1})

    mails.render("billing/reciept", {"user": user, "lines": []})  # refused
    mails.render("billing/receipt")  # refused
    mails.render("billing/receipt", {"user": user})  # refused
    mails.render("billing/receipt", {"user": user, "lines": [], "notte": 1})  # refused
    mails.render("billing/receipt", {"user": user, "lines": [], "total": 1})  # refused
    mails.render("billing/receipt", {"user": user, "lines": 3})  # refused
    mails.render("billing/receipt", Partial(user))  # refused
    mails.render("plain", {"user": user})  # refused
    mails.render("odd", {"items": 3})  # refused
    mails.render_and_enqueue(conn, "plain")  # refused
    mails.render_and_enqueue(conn, "plain", to="a", lcoale="fr")  # refused
    await mails.arender_and_enqueue(conn, "billing/receipt", to="a")  # refused
    mails.render_and_enqueue_many(conn, "odd", [{"to": "a", "context": {"from": 1}}])  # refused
    await mails.arender_and_enqueue_many(conn, "od", [], context={})  # refused

    # courriel's own keywords, which need no typed module.
    courriel.Settings(lease="90s", retry_delays=["1m"], languages=["fr"], sender=None)
    courriel.render_and_enqueue(conn, "hello", to="a", locale="fr", priority=1)
    courriel.Settings(sendr="a")  # refused
    courriel.Settings(lease=90)  # refused
    courriel.render_and_enqueue(conn, "hello", to="a", local="fr")  # refused
    courriel.render("hello", local="fr")  # refused
    courriel.enqueue(conn, "topic", key="k")  # refused
"""
REFUSED = {number for number, line in enumerate(CALLS.splitlines(), 1) if "# refused" in line}


def types(*arguments):
    return CliRunner().invoke(main, ["types", *arguments])


def write_project():
    write_file("pyproject.toml", "[tool.courriel]\nglobals = {brand = 'Acme'}")
    text = (
        "{{ user.name }} {{ brand }} {{ note|default('') }} {% set total = lines|length %}"
        "{% for line in lines %}{{ line }} {{ total }}{% endfor %}"
    )
    write_mail("billing/receipt", text=text, sample={"user": {"name": "Z"}, "lines": [1]})
    write_mail("odd", text="{{ from }} {{ object }} {{ items }}")
    write_mail("plain")
    write_file("calls.py", CALLS)


def test_mypy_refuses_each_wrong_call_and_no_right_one():
    write_project()
    assert types("mails.py").exit_code == 0
    # Skipping the large libraries spares most of mypy's time.
    config = "[mypy]\nstrict = True\nfollow_imports = silent\n"
    config += "[mypy-babel.*,jinja2.*,psycopg.*,email_validator.*,markdown_it.*]\n"
    write_file("mypy.ini", f"{config}follow_imports = skip\n")
    command = [sys.executable, "-m", "mypy", "calls.py", "mails.py"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    errors = re.findall(r"^(\S+):(\d+): error", output, re.MULTILINE)
    assert set(errors) == {("calls.py", str(number)) for number in REFUSED}, output


def test_when_it_runs_the_module_holds_courriels_own_functions():
    write_mail("2fa-code")
    write_mail("2fa_code")
    assert types("shop/mails.py").exit_code == 0
    module = runpy.run_path("shop/mails.py")
    assert module["render_and_enqueue"] is courriel.render_and_enqueue
    assert {"Mail2faCodeContext", "Mail2faCode2Context"} <= module.keys()


@pytest.mark.parametrize(
    ("text", "sample", "expected"),
    [
        ("{{ a }}", {}, {"a": True}),
        ("{{ a }}", {"a": 1, "unused": 2}, {"a": True}),
        ("{% if a is defined %}{{ a }}{% endif %}", {}, {"a": False}),
        ("{% if a %}{{ b }}{% endif %}", {"a": False}, {"a": True, "b": False}),
        ("{% if a %}{{ b }}{% endif %}", {"a": True, "b": 1}, {"a": True, "b": True}),
        ("{{ unsubscribe_url }} {{ locale }} {{ _('Hi') }}", {}, {"unsubscribe_url": False}),
        ("{% macro m(x) %}{{ x }}{% endmacro %}{{ m(a) }}", {"a": 1}, {"a": True}),
    ],
)
def test_which_variables_are_required(text, sample, expected):
    write_mail(text=text, sample=sample)
    variables = context_of(Renderer(courriel.Settings()), "hello", Files())
    assert {variable.name: variable.is_required for variable in variables} == expected


def test_check_fails_when_a_variable_changes_and_not_when_the_file_is_reformatted():
    write_mail(text="{{ name }}")
    assert "no such file" in types("mails.py", "--check").output
    types("mails.py")
    path = Path("mails.py")
    saved = path.read_bytes().replace(b"'hello'", b'"hello"').replace(b"\n", b"\r\n")
    path.write_bytes(b"\xef\xbb\xbf" + saved)
    assert types("mails.py", "--check").exit_code == 0
    write_mail(text="{{ first_name }}")
    result = types("mails.py", "--check")
    assert (result.exit_code, "stale" in result.output) == (1, True)
    assert "first_name" not in path.read_text()


def test_it_writes_nothing_over_a_persons_file_or_from_a_broken_template():
    write_mail()
    write_file("mails.py", "x = 1\n")
    assert "did not write" in types("mails.py").output
    write_mail(text="{{ name")
    assert "templates/hello/body" in types("other.py").output
    assert (Path("mails.py").read_text(), Path("other.py").exists()) == ("x = 1\n", False)


def test_it_needs_a_python_file_and_a_mail():
    assert "ends in .py" in types("mails").output
    assert "there is no mail here" in types("mails.py").output


def test_a_module_with_a_merge_conflict_is_written_again():
    write_mail()
    types("mails.py")
    whole = Path("mails.py").read_text()
    write_file("mails.py", f"<<<<<<< HEAD\n{whole}")
    assert (types("mails.py").exit_code, Path("mails.py").read_text()) == (0, whole)
