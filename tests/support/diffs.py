"""A small project, and `courriel diff` run on it."""

import json
from pathlib import Path

from click.testing import CliRunner

from courriel_studio.commands.diff import diff
from tests.support.projects import mjml, write_file, write_mail

LAYOUT = "templates/_layouts/base.mjml"
BODY = '{% extends "_layouts/base.mjml" %}{% block content %}WORDS{% endblock %}'


def write_project(names=("one", "two")):
    write_file(LAYOUT, mjml("{% block content %}{% endblock %}<br>Goodbye"))
    for name in names:
        write_mail(name, subject='{{ _("Hello") }}', body=BODY.replace("WORDS", f"Mail {name}"))


def edit(path, old, new):
    assert old in Path(path).read_text()
    write_file(path, Path(path).read_text().replace(old, new))


def run(*arguments):
    return CliRunner().invoke(diff, arguments, catch_exceptions=False)


def rows(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def changed(*arguments):
    return {row["mail"]: row["parts"] for row in rows(*arguments)}


def titles():
    return [line for line in run().stdout.splitlines()[:-1] if line[:1].strip()]
