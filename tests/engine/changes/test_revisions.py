"""Reading a revision from git."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from courriel.changes.git import Repository
from courriel.changes.snapshot import Snapshot
from courriel.settings import Settings
from tests.support.diffs import LAYOUT, changed, edit, rows, run, titles
from tests.support.git import commit_all, git
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import write_catalog


def test_no_code_of_the_revision_or_of_git_runs_and_nothing_is_written(project, tmp_path):
    write_file("old_filters.py", "open('ran', 'w')")
    write_file("pyproject.toml", '[tool.courriel]\nfilters = ["old_filters"]')
    write_file(".gitattributes", "* filter=spy diff=spy")
    commit_all()
    write_file("pyproject.toml", "[tool.courriel]")
    edit(LAYOUT, "Goodbye", "Farewell")
    for name in ("filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"):
        git("config", name, "touch ran; cat")

    def everything():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = everything()
    assert changed() == {"one": ["text"], "two": ["text"]}
    assert everything() == before


def test_what_a_checkout_does_to_files_is_no_change():
    images = (f"<img src=\"{{{{ asset('{name}') }}}}\">" for name in ("a.svg", "b.png", "c.png"))
    write_mail(text="One\ntwo", body=mjml("".join(images)))
    write_file("templates/_assets/a.svg", "<svg>\n</svg>\n")
    write_file("templates/_assets/b.png", "built")
    write_file(".gitignore", "b.png")
    digest = hashlib.sha256(b"big").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 3\n"
    write_file("templates/_assets/c.png", pointer)
    commit_all()
    write_file("templates/_assets/c.png", "big")
    for path in ("templates/_assets/a.svg", "templates/hello/body.txt"):
        os.remove(path)
        git("-c", "core.autocrlf=true", "checkout", path)
    assert b"\r\n" in Path("templates/_assets/a.svg").read_bytes()
    assert rows() == []


def test_links_lead_to_the_revisions_files():
    write_mail(root="shared")
    write_file("shared/templates/_partials/text.txt", "Old words")
    os.remove("shared/templates/hello/body.txt")
    os.symlink("../_partials/text.txt", "shared/templates/hello/body.txt")
    os.symlink("shared/templates", "templates")
    commit_all()
    assert rows() == []
    write_file("shared/templates/_partials/text.txt", "New words")
    assert "[-Old-]{+New+} words" in run().stdout


@pytest.mark.parametrize("is_linked", [False, True])
def test_catalogs_outside_the_repository_are_the_same_on_both_sides(is_linked, monkeypatch):
    catalogs = Path("locales").resolve()
    write_catalog(".", "fr", {"Hello": "Bonjour"})
    write_mail(subject='{{ _("Hello") }}', root="shop")
    monkeypatch.chdir("shop")
    if is_linked:
        os.symlink(catalogs, "locales")
    else:
        write_file("pyproject.toml", '[tool.courriel]\nlocales = "../locales"')
    commit_all()
    write_catalog("..", "fr", {"Hello": "Salut"})
    edit("templates/hello/body.txt", "Hello", "Hi")
    assert [(row["locale"], row["parts"]) for row in rows()] == [("en", ["text"]), ("fr", ["text"])]


def test_a_link_that_has_become_a_folder_with_ignored_files_is_no_change():
    write_mail(text='{% include "_partials/a.txt" %}')
    write_file("templates/_shared/a.txt", "Words")
    os.symlink("_shared", "templates/_partials")
    write_file(".gitignore", ".DS_Store")
    commit_all()
    os.remove("templates/_partials")
    shutil.copytree("templates/_shared", "templates/_partials")
    write_file("templates/_partials/.DS_Store", "")
    assert rows() == []


@pytest.mark.parametrize(
    ("ignored", "is_linked"), [("locales", False), ("build", True), ("build\nlocales", True)]
)
def test_a_whole_folder_that_git_ignores_is_no_change(ignored, is_linked):
    write_mail(subject='{{ _("Hello") }}')
    write_catalog("build" if is_linked else ".", "fr", {"Hello": "Bonjour"})
    if is_linked:
        os.symlink("build/locales", "locales")
    write_file(".gitignore", ignored)
    commit_all()
    assert rows() == []


def test_a_file_that_has_become_an_ignored_folder_is_no_change():
    write_mail()
    built = write_file("templates/_built", "")
    commit_all()
    built.unlink()
    write_file(".gitignore", "*.png")
    write_file(built / "icons/a.png", "")
    git("rm", "--cached", built)
    assert rows() == []


def test_a_link_that_cannot_be_made_is_a_file_as_it_is_to_git():
    """Where git makes no links, as on Windows, a link is a file that anyone can type in."""
    body = write_mail() / "body.txt"
    body.unlink()
    body.symlink_to("subject.txt")
    commit_all()
    git("config", "core.symlinks", "false")
    body.unlink()
    write_file(body, "Far too long for a link. " * 200 + "Old")
    commit_all()
    edit(body, "Old", "New")
    assert "[-Old-]{+New+}" in run().stdout


def test_code_and_installed_packages_are_not_copied():
    write_mail()
    write_file("templates/__init__.py", "")
    write_file(".gitignore", "node_modules")
    write_file("templates/_tools/node_modules/a/index.js", "")
    commit_all()
    repository = Repository.holding(Path.cwd())
    snapshot = Snapshot(repository, repository.revision("HEAD"), Settings())
    assert os.listdir(snapshot.folder / "templates") == ["hello"]


def test_the_mails_of_a_submodule_are_added(project):
    write_mail("shared/three")
    commit_all("templates/shared")
    commit_all()
    assert titles() == ["Added mail shared/three"]


def test_a_project_in_a_subfolder(monkeypatch):
    write_mail(root="apps/[shop] é")
    write_file("apps/[shop] é/pyproject.toml", "[tool.courriel]")
    commit_all()
    monkeypatch.chdir("apps/[shop] é/templates/hello")
    write_file("subject.txt", "Welcome")
    assert titles() == ["Edited templates/hello/subject.txt: 1 mail"]


def test_without_git_it_says_what_to_do(monkeypatch, tmp_path):
    write_mail()
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    result = run()
    assert (result.exit_code, "Run `git init`" in result.stderr) == (2, True)
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in run().stderr


def test_a_damaged_repository_is_an_error_that_names_the_cause(project):
    blob = git("rev-parse", f"HEAD:{LAYOUT}").decode().strip()
    os.remove(f".git/objects/{blob[:2]}/{blob[2:]}")
    result = run()
    assert (result.exit_code, f"git lacks the earlier {LAYOUT}" in result.stderr) == (2, True)
    write_file(".git/config", "[core")
    result = run()
    assert (result.exit_code, "git failed: fatal: bad config" in result.stderr) == (2, True)


def test_with_no_commit_yet_every_mail_is_new():
    write_mail()
    write_catalog(".", "fr", {})
    write_file("pyproject.toml", '[tool.courriel]\nlanguages = ["fr"]')
    git("init")
    assert [row["change"] for row in rows()] == ["added", "added"]
    assert run().output == "Added mail hello\n\nThere is no commit yet, so all is new: 1 mail.\n"


def test_revisions(project):
    git("branch", "work")
    edit("templates/one/body.txt", "Hello", "On main")
    commit_all()
    git("switch", "work")
    edit("templates/two/body.txt", "Hello", "At work")
    commit_all()
    assert [list(changed(name)) for name in ("main", "main...")] == [["one", "two"], ["two"]]
    commit = git("rev-parse", "HEAD").decode()
    assert run().stdout == f"No mail differs from HEAD ({commit[:7]}).\n"
    assert run(commit[:9]).stdout == f"No mail differs from {commit[:9]}.\n"
    for wrong in ("--output=made", "-h", "nope", "", "HEAD:templates", "main..work"):
        result = run("--", wrong)
        assert (result.exit_code, "git has no revision" in result.stderr) == (2, True)


def test_a_shallow_clone_says_how_to_get_the_revision(project, tmp_path, monkeypatch):
    commit_all(message="Second")
    git("clone", "--depth=1", tmp_path.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "git fetch --unshallow" in run("HEAD~1").stderr
