import subprocess
import sys

import pytest

from courriel import CourrielError
from courriel.project.saving import change_file, write_atomically
from tests.support.projects import write_file

COUNT = """
from pathlib import Path
from courriel.project.saving import change_file
for _ in range(50):
    change_file(Path("file"), lambda before: before + b".")
"""


def test_processes_that_change_one_file_lose_nothing_and_leave_nothing(tmp_path):
    path = write_file(tmp_path / "file", "")
    writers = [subprocess.Popen([sys.executable, "-c", COUNT]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(path.read_bytes()) == 150
    assert list(tmp_path.iterdir()) == [path]


def test_a_change_is_made_again_on_what_an_editor_saved_meanwhile(tmp_path):
    path = write_file(tmp_path / "file", "first")

    def change(before):
        if before == b"first":
            path.write_text("theirs")
        return before + b" and ours"

    change_file(path, change)
    assert path.read_text() == "theirs and ours"


def test_a_file_that_never_rests_is_left_to_the_other_program(tmp_path):
    path = write_file(tmp_path / "file", "")

    def change(before):
        path.write_bytes(before + b".")
        return b"ours"

    with pytest.raises(CourrielError, match="another program keeps changing"):
        change_file(path, change)
    assert b"ours" not in path.read_bytes()


def test_a_failed_save_names_the_file_and_not_its_draft(tmp_path):
    target = tmp_path / "body.txt"
    target.mkdir()
    with pytest.raises(IsADirectoryError) as raised:
        write_atomically(target, b"text")
    assert (raised.value.filename, list(tmp_path.iterdir())) == (str(target), [target])
