import json
import subprocess
import sys
from email import message_from_string, policy
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from courriel.cli import main
from courriel.settings import Settings
from tests.support.projects import write_file, write_mail
from tests.support.rendering import write_files


def courriel(*arguments, input=None):
    return CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)


def test_a_new_project_renders_in_french_and_has_no_finding(monkeypatch):
    assert "cd shop && courriel studio" in courriel("init", "shop").output
    monkeypatch.chdir("shop")
    mail = json.loads(courriel("render", "password_reset", "--locale", "fr").output)
    assert "mot de passe" in mail["subject"]
    assert 'lang="fr"' in mail["html"]
    result = courriel("check", "--strict")
    assert (result.exit_code, result.output) == (0, "Checked 6 mails: all is well.\n")


def test_init_keeps_what_is_there():
    write_file("pyproject.toml", '[project]\r\nname = "shop"')
    mine = write_file("templates/password_reset/subject.txt", "Mine")
    courriel("init")
    once = Path("pyproject.toml").read_bytes()
    courriel("init")
    assert mine.read_text() == "Mine"
    assert once.startswith(b'[project]\r\nname = "shop"\r\n[tool.courriel]\r\n')
    assert Path("pyproject.toml").read_bytes() == once
    assert Settings().sender


def test_init_follows_the_settings_and_shares_the_apps_catalog():
    settings = 'templates = "mails"\nlocales = "locale"\ndomain = "django"'
    write_file("pyproject.toml", f"[tool.courriel]\n{settings}")
    own = '#: shop/views.py:3\nmsgid "Total"\nmsgstr "Somme"\n'
    catalog = write_file("locale/fr/LC_MESSAGES/django.po", own)
    courriel("init")
    assert catalog.read_text().startswith(own)
    assert "Somme" in courriel("render", "order_confirmation", "--locale", "fr").output
    assert courriel("check", "--strict").exit_code == 0
    assert courriel("i18n", "update", "--check").exit_code == 0


@pytest.mark.parametrize("with_layout", [True, False])
def test_a_new_mail_passes_every_check(with_layout):
    if with_layout:
        courriel("init")
    assert "templates/billing/reminder/body.mjml" in courriel("new", "billing/reminder").output
    findings = json.loads(courriel("check", "--format", "json").output)
    assert findings == []
    assert "exists already" in courriel("new", "billing/reminder").output


def test_a_mail_is_copied_with_its_samples():
    write_mail(text="{{ name }}", sample={"name": "Zoé"})
    courriel("new", "copy", "--like", "hello")
    assert courriel("render", "copy", "--format", "text").output == "Zoé\n"
    assert "not both" in courriel("new", "other", "--like", "hello", "--format", "md").output
    assert not Path("templates/other").exists()


def test_render_takes_a_context_and_writes_a_whole_message():
    write_mail(subject="Hi {{ name }}")
    result = courriel(
        "render", "hello", "--context", "-", "--format", "eml", input='{"name": "Zoé"}'
    )
    assert message_from_string(result.output, policy=policy.default)["Subject"] == "Hi Zoé"
    both = courriel("render", "hello", "--context", "-", "--sample", "default", input="{}")
    assert "not both" in both.output


def test_render_writes_a_clients_html_alone():
    write_files({"body.html": '<p style="border-radius: 4px">Hi</p>'})
    html = courriel("render", "hello", "--client", "outlook", "--format", "html").output
    assert (">Hi</p>" in html, "border-radius" in html) == (True, False)


def test_mark_does_not_say_that_nothing_was_new_when_it_could_not_read_a_file():
    write_mail(subject="{% if %}", text="1")
    result = courriel("i18n", "mark")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "templates/hello/subject.txt:1" in result.stderr


def test_an_error_is_one_line_and_no_traceback():
    write_mail(subject="{{ nmae }}", sample={"name": "Zoé"})
    result = courriel("render", "hello")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == (
        "Error: templates/hello/subject.txt:1: 'nmae' is not in the context. Did you mean 'name'?\n"
    )


def test_check_fails_on_errors_in_each_format():
    write_mail("a b", subject="\n{{ name }}")
    text, rows, github = (
        courriel("check", "--format", name) for name in ("text", "json", "github")
    )
    assert (text.exit_code, rows.exit_code, github.exit_code) == (1, 1, 1)
    assert text.output.startswith(
        "templates/a b/subject.txt:2: error: 'name' is not in the context"
    )
    [row] = json.loads(rows.output)
    assert (row["id"], row["level"], row["line"]) == ("render", "error", 2)
    assert github.output.startswith("::error file=templates/a b/subject.txt,line=2,title=render::")
    assert github.output.count("\n") == 1


def test_warnings_fail_only_a_strict_check():
    write_mail()
    assert (courriel("check").exit_code, courriel("check", "--strict").exit_code) == (0, 1)


def test_an_error_in_a_django_project_points_to_manage_py(monkeypatch):
    monkeypatch.delitem(sys.modules, "courriel.django", raising=False)
    assert "manage.py" not in courriel("check").output
    write_file("manage.py", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')")
    assert "run `./manage.py courriel check`" in courriel("check").output


def test_check_fails_where_there_is_no_mail():
    result = courriel("check")
    assert (result.exit_code, "there is no mail in templates" in result.output) == (1, True)


def test_the_help_lists_each_command_and_imports_none():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    script += "from courriel.cli import main; main(['--help'])"
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert {"jinja2", "psycopg", "starlette"}.isdisjoint(shown.split())
    context = click.Context(main)
    for name in main.list_commands(context):
        first_words = main.get_command(context, name).help.split()[:4]
        assert " ".join([name, *first_words]) in " ".join(shown.split())
