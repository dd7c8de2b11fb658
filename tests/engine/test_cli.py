"""What the `courriel` command does for all of its commands."""

import os
import py_compile
import subprocess
import sys

import pytest
from click.testing import CliRunner

from courriel.cli import main
from tests.support.processes import COURRIEL
from tests.support.projects import write_file, write_mail


def test_output_that_no_one_reads_any_more_ends_a_command_quietly():
    write_mail()
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COURRIEL, "render", "hello"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_manage_py_that_is_not_djangos_is_not_suggested(monkeypatch):
    monkeypatch.delitem(sys.modules, "courriel.django", raising=False)
    write_file("manage.py", "from flask.cli import FlaskGroup")
    output = CliRunner().invoke(main, ["check"]).output
    assert ("there is no mail" in output, "manage.py" in output) == (True, False)


@pytest.mark.parametrize("has_source", [True, False])
def test_the_help_lists_any_command_of_another_package(tmp_path, monkeypatch, has_source):
    write_file("loft.py", "import click\ncoo = click.Command('coo', help='Call the pigeons.')")
    if not has_source:
        py_compile.compile("loft.py", "loft.pyc")
        os.remove("loft.py")
    monkeypatch.delitem(sys.modules, "loft", raising=False)
    write_file("loft-1.dist-info/METADATA", "Name: loft\nVersion: 1\n")
    write_file("loft-1.dist-info/entry_points.txt", "[courriel.commands]\ncoo = loft:coo")
    monkeypatch.syspath_prepend(tmp_path)
    assert "coo Call the pigeons." in " ".join(CliRunner().invoke(main, ["--help"]).output.split())
