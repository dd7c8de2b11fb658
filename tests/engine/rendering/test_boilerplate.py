"""The text that stored mails are compressed against. Making it must never fail a mail."""

import os

from courriel.project.files import MAX_FILE_BYTES, Files
from courriel.rendering.boilerplate import boilerplate
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import write_mail


def boilerplate_after(change=lambda: None):
    renderer = Renderer(Settings())
    translator = renderer.translator("hello", None, Files())
    change()
    return boilerplate(renderer.project, "hello", translator)


def test_a_mail_whose_files_cannot_be_read_any_more_has_none():
    path = write_mail(text="Hello") / "body.txt"
    assert boilerplate_after(lambda: os.truncate(path, MAX_FILE_BYTES + 1)) == ""


def test_text_that_reads_as_the_stand_in_of_a_value_is_left_out():
    write_mail(text="Hello \ue0007\ue001, Zoé")
    assert "Hello , Zoé" in boilerplate_after()
