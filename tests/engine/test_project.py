import codecs
import os
from pathlib import Path

import pytest

from courriel.errors import TemplateError
from courriel.project.files import MAX_FILE_BYTES, Files
from courriel.project.mails import Project
from courriel.project.moving import move_files
from courriel.project.saving import write_atomically
from courriel.rendering.renderer import Renderer
from courriel.rendering.sources import mail_sources
from courriel.rendering.variables import mail_variables
from courriel.settings import Settings
from tests.support.projects import write_file, write_mail


@pytest.fixture
def renderer():
    return Renderer(Settings())


@pytest.fixture
def project():
    return Project(Settings())


def test_mails_nest_and_underscore_folders_are_shared(project):
    for name in ("welcome", "billing/invoice", "_drafts/old", "billing/_old"):
        write_mail(name)
    assert project.mails() == ["billing/invoice", "welcome"]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_bom_and_other_line_ends_change_nothing(renderer, line_end):
    text = "{% trans %}Hello\n{{ name }}{% endtrans %}\n{% if name %}\nBye\n{% endif %}\n"
    folder = write_mail(subject="Hi\n", text=text, sample={"name": "Zoé"})

    def rendered():
        return renderer.render("hello", renderer.project.sample("hello", "default", Files()))

    clean = rendered()
    for path in folder.rglob("*.*"):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", line_end))
    assert rendered() == clean


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_a_file_that_is_not_utf8_is_named_with_its_line(renderer, encoding, line):
    write_file(
        write_mail() / "body.txt", "Hello\nZoé".encode(encoding)[: -2 if "le" in encoding else None]
    )
    with pytest.raises(TemplateError, match=f"hello/body.txt:{line}: the file is not UTF-8"):
        renderer.render("hello")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n"a": 1,\n}', ":2: invalid JSON: a trailing comma"),
        ('{"a":\n[1,\n]}', ":2: invalid JSON: a trailing comma"),
        ("{\n// note\n}", ":2: invalid JSON: a comment"),
        ("{\n“a”: 1}", ":2: invalid JSON: the wrong kind of quote"),
        ('{"a": 1\n"b": 2}', ":2: invalid JSON: expecting ',' delimiter"),
        ("[]", ":1: a sample is a JSON object"),
        ("[" * 100_000, ": the JSON is too deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_sample_is_explained(project, text, expected):
    write_file(write_mail() / "samples/default.json", text)
    with pytest.raises(TemplateError) as caught:
        project.sample("hello", "default", Files())
    assert str(caught.value).startswith(f"templates/hello/samples/default.json{expected}")


def test_samples_are_listed_default_first_in_any_letter_case(project):
    write_file(write_mail() / "samples/Awkward.JSON", '{"a": 1}')
    assert project.samples("hello") == ["default", "Awkward"]
    assert project.sample("hello", "Awkward", Files()) == {"a": 1}
    with pytest.raises(TemplateError, match="Did you mean 'Awkward'"):
        project.sample("hello", "akward", Files())


def test_a_folder_is_not_taken_for_a_misspelt_body(renderer):
    (write_mail() / "body.mjml").unlink()
    write_mail("hello/with_html")
    assert renderer.render("hello").html == ""


def test_a_missing_file_is_named(renderer):
    folder = write_mail()
    (folder / "body.txt").rename(folder / "Body.txt.txt")
    with pytest.raises(TemplateError, match=r"has no body.txt. Rename Body.txt.txt"):
        renderer.render("hello")


@pytest.mark.parametrize("name", ["../x", "/etc", "_layouts", "hello/../hello", "", "a\0", "helo"])
def test_a_wrong_name_is_named(renderer, name):
    write_mail()
    with pytest.raises(TemplateError) as caught:
        renderer.render(name)
    assert repr(name) in str(caught.value)


def test_a_link_out_of_the_templates_folder_is_not_followed(renderer):
    secret = write_file("secret.txt", "hunter2").resolve()
    (write_mail(text='{% include "hello/link.txt" %}') / "link.txt").symlink_to(secret)
    with pytest.raises(TemplateError, match="outside the templates folder"):
        renderer.render("hello")


def test_an_edit_shows_even_with_the_same_size_and_date(renderer):
    path = write_mail(subject="One") / "subject.txt"
    status = path.stat()
    assert renderer.render("hello").subject == "One"
    path.write_text("Two")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert renderer.render("hello").subject == "Two"


def test_a_draft_shows_only_in_its_own_render(renderer):
    path = write_mail(subject="Saved") / "subject.txt"
    assert renderer.render("hello", files=Files({path: b"Draft"})).subject == "Draft"
    assert renderer.render("hello").subject == "Saved"


def test_sources_and_variables_follow_layouts_and_partials(project):
    write_file("templates/_layouts/a.txt", '{% set brand = 1 %}{% include "_partials/b.txt" %}')
    write_file("templates/_partials/b.txt", "{% macro m(x) %}{{ x }}{{ url }}{% endmacro %}")
    write_mail(
        text='{% extends "_layouts/a.txt" %}{% set name = name|title %}{{ brand }}{{ self }}'
        "{% for line in lines %}{{ line }}{% endfor %}{{ coupon|default('') }}{{ _('Hi') }}"
    )
    assert [path.name for path in mail_sources(project, "hello", Files())] == [
        *("subject.txt", "body.mjml", "body.txt", "a.txt", "b.txt")
    ]
    shapes = mail_variables(project, "hello", Files())
    assert [name for name, shape in shapes.items() if shape.is_required] == ["lines", "name", "url"]


def test_an_atomic_write_keeps_the_mode_and_leaves_nothing_behind():
    path = write_file("folder/a.txt", "old")
    path.chmod(0o640)
    write_atomically(path, b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)
    assert list(Path("folder").iterdir()) == [path]


def test_a_folder_is_no_file_and_a_huge_or_unreadable_one_is_named(tmp_path):
    assert Files().read(tmp_path) is None
    os.truncate(write_file("huge.png", ""), MAX_FILE_BYTES + 1)
    with pytest.raises(TemplateError, match=r"huge\.png: the file is over 20 MB"):
        Files().read(Path("huge.png"))
    Path("loop").symlink_to("loop")
    with pytest.raises(TemplateError, match="loop: cannot read the file"):
        Files().read(Path("loop"))


def test_a_move_that_fails_halfway_moves_nothing(tmp_path):
    first, second, wall = (tmp_path / write_file(name, name) for name in ("old/a", "old/b", "wall"))
    with pytest.raises(TemplateError, match="old/b: cannot move the file"):
        move_files({first: tmp_path / "new/a", second: wall / "b"}, [tmp_path])
    with pytest.raises(TemplateError, match="no longer there"):
        move_files({first: tmp_path / "new/a", tmp_path / "gone": tmp_path / "new/b"}, [tmp_path])
    assert (first.read_text(), second.read_text()) == ("old/a", "old/b")
    assert not (tmp_path / "new").exists()
