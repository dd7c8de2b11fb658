"""The templates' strings are kept between requests, and never past a change on disk."""

import shutil
from pathlib import Path

import pytest

from courriel.settings import Settings
from courriel_studio.workbench import sheets as module
from courriel_studio.workspace.files import Folders
from tests.support.projects import write_file, write_mail
from tests.support.waiting import wait_until

HELLO = '{{ _("Hi") }}{% include "parts/late.txt" ignore missing %}'


def link_to_another_subject():
    Path("templates/hello/subject.txt").unlink()
    Path("templates/hello/subject.txt").symlink_to("../parts/unused.txt")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda: write_file("templates/hello/subject.txt", HELLO.replace("Hi", "Yo")), {"Yo"}),
        (lambda: write_mail("billing/new", subject='{{ _("New") }}'), {"Hi", "New"}),
        (lambda: write_file("templates/parts/late.txt", '{{ _("Late") }}'), {"Hi", "Late"}),
        (lambda: shutil.rmtree("templates/hello"), set()),
        (link_to_another_subject, {"Unused"}),
    ],
    ids=["edited", "new mail", "new partial", "removed", "linked"],
)
def test_kept_strings_follow_each_change(monkeypatch, change, expected):
    monkeypatch.setattr(module, "SETTLING_NS", 20_000_000)
    write_mail(subject=HELLO)
    write_file("templates/parts/unused.txt", '{{ _("Unused") }}')
    sheets = module.Sheets(Settings(), Folders(Settings()))
    wait_until(lambda: sheets.strings() is sheets.strings())
    change()
    assert {phrase.source.singular for phrase in sheets.strings().phrases.values()} == expected
