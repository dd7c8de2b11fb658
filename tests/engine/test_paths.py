"""Where a project's files are found, from wherever the app runs, and across a deployment."""

import logging
import os
import shutil
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from courriel import Mailer, Settings, SettingsError, TemplateError
from courriel.cli import main
from tests.support.catalogs import entry, header
from tests.support.projects import write_file, write_mail


def write_project(root, text="Hi"):
    write_mail(text=f'{{{{ _("{text}") }}}} {{{{ brand }}}}', root=root)
    write_file(f"{root}/locales/fr/LC_MESSAGES/messages.po", header() + entry(text, f"{text} (fr)"))
    write_file(f"{root}/pyproject.toml", '[tool.courriel]\nglobals = {brand = "Brume"}')
    write_file(f"{root}/.env", "COURRIEL_SENDER=brume@example.com")
    return Path(root).resolve()


def french(mailer):
    return mailer.render("hello", locale="fr").text


@pytest.mark.parametrize("setting", ["templates", "root"])
@pytest.mark.parametrize("by_variable", [False, True])
def test_an_app_that_runs_elsewhere_finds_the_whole_project(monkeypatch, setting, by_variable):
    root = write_project("shop")
    value = root / "templates" if setting == "templates" else root
    monkeypatch.chdir("/")
    if by_variable:
        monkeypatch.setenv(f"COURRIEL_{setting.upper()}", str(value))
    settings = Settings() if by_variable else Settings(**{setting: value})
    assert (settings.root, settings.sender) == (root, "brume@example.com")
    assert french(Mailer(settings)) == "Hi (fr) Brume"


def test_a_subfolder_finds_the_project_above_past_other_files(monkeypatch):
    root = write_project("shop")
    write_file("shop/src/pyproject.toml", '[project]\ndependencies = ["courriel"]')
    write_file("shop/src/web/pyproject.toml", "not TOML")
    write_file("shop/src/web/.env", "DEBUG=1")
    write_file("shop/src/web/templates/home.html", "")
    monkeypatch.chdir("shop/src/web")
    assert Settings().root == root
    assert french(Mailer()) == "Hi (fr) Brume"


def test_a_file_above_that_the_user_may_not_read_is_passed_over():
    with tempfile.TemporaryDirectory() as above, chdir(above):
        os.chmod(above, 0o755)
        write_file("pyproject.toml", "[tool.courriel]").chmod(0)
        os.mkdir("app")
        os.chdir("app")
        user = os.geteuid()
        os.seteuid(user or 65534)  # root could read it
        try:
            root = Settings().root
        finally:
            os.seteuid(user)
        assert root == Path.cwd()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", "[tool.courriel]"),
        (".env", "COURRIEL_DOMAIN=x"),
        ("templates/billing/due/subject.txt", ""),
    ],
)
def test_the_current_folder_is_the_root_if_it_holds_any_of_our_files(monkeypatch, name, content):
    root = write_project("shop")
    write_file(f"shop/other/{name}", content)
    monkeypatch.chdir("shop/other")
    assert Settings().root == root / "other"


def test_catalogs_in_the_current_folder_still_serve_templates_from_elsewhere(tmp_path):
    write_file("locales/fr/LC_MESSAGES/messages.po", "")
    assert Settings(templates=write_project("shop") / "templates").root == tmp_path


def test_init_inside_a_project_starts_another(monkeypatch):
    root = write_project("shop")
    monkeypatch.chdir(root)
    CliRunner().invoke(main, ["init", "second"], catch_exceptions=False)
    assert (root / "second/templates/password_reset").is_dir()
    assert not (root / "templates/password_reset").exists()


def test_a_wrong_root_is_explained():
    with pytest.raises(SettingsError, match="nowhere, which is not a folder"):
        Settings(root="nowhere")
    write_file("pyproject.toml", '[tool.courriel]\nroot = ".."')
    with pytest.raises(SettingsError, match=r"pyproject.toml: root .* COURRIEL_ROOT"):
        Settings()


def test_a_copy_of_the_settings_expects_no_more_catalogs_than_they_do():
    write_mail()
    Mailer(replace(Settings(), sender="a@example.com")).check()
    with pytest.raises(SettingsError, match="there is no folder"):
        Mailer(replace(Settings(), locales="nowhere")).check()


@pytest.mark.parametrize("way", ["templates", "root", "cd"])
def test_mails_follow_a_symlink_to_the_new_release(monkeypatch, tmp_path, way):
    old, new = write_project("releases/1", "Old"), write_project("releases/2", "New")
    current = tmp_path / "current"
    current.symlink_to(old)
    if way == "cd":
        monkeypatch.chdir(current)
        monkeypatch.setenv("PWD", str(current))
    given = {"templates": {"templates": current / "templates"}, "root": {"root": current}, "cd": {}}
    mailer = Mailer(Settings(**given[way]))
    assert french(mailer) == "Old (fr) Brume"

    (tmp_path / "next").symlink_to(new)
    (tmp_path / "next").replace(current)
    assert french(mailer) == "New (fr) Brume"
    shutil.rmtree(old)
    assert french(mailer) == french(Mailer(Settings(**given[way]))) == "New (fr) Brume"
    with pytest.raises(TemplateError, match="there is no mail 'helo'"):
        mailer.render("helo")


def test_production_says_so_once_if_the_new_release_has_no_catalogs(caplog):
    root = write_project("shop")
    mailer = Mailer(Settings(root=root, locales="locales", environment="production"))
    assert french(mailer) == "Hi (fr) Brume"
    shutil.rmtree(root / "locales")
    assert french(mailer) == french(mailer) == "Hi Brume"
    assert ["there is no folder" in record.message for record in caplog.records] == [True]


def test_a_link_out_of_linked_templates_is_still_refused(tmp_path):
    root = write_project("release")
    (root / "templates/hello/body.txt").unlink()
    (root / "templates/hello/body.txt").symlink_to(root / ".env")
    Path("current").symlink_to(root)
    with pytest.raises(TemplateError, match="outside the templates folder"):
        french(Mailer(Settings(root="current")))


def test_dots_after_a_symlink_lead_where_the_system_says(tmp_path):
    Path("current").symlink_to(write_project("releases/1"))
    assert Settings(root="current", locales="../po").locales == tmp_path / "releases/po"


BRANDED = {"brand": "Acme", "help_url": "https://acme.org/help", "postal_address": "2 Main St"}


@pytest.mark.parametrize(
    ("settings", "edit", "named"),
    [
        ({}, None, ["'Acme'", "'https://example.com/help'", "Springfield", "brand.jinja:4"]),
        ({"globals": {"brand": "Brume"}}, None, ["set help_url, postal_address in"]),
        ({"globals": BRANDED}, "{{ url }} https://www.example.com/terms", ["body.txt:1"]),
        ({"globals": BRANDED}, "{{ url }} {# https://example.com/ #}", []),
        ({"globals": BRANDED}, None, []),
        ({"environment": "staging"}, None, []),
    ],
)
def test_production_says_once_that_mails_show_the_starters_placeholders(
    caplog, courriel_outbox, settings, edit, named
):
    CliRunner().invoke(main, ["init"], catch_exceptions=False)
    if edit:
        write_file("templates/password_reset/body.txt", edit)
    mailer = Mailer(Settings(**{"environment": "production", **settings}))
    context = {"name": "Acme", "url": "https://example.com/reset", "valid_minutes": 5}
    for locale in ("en", "fr", "en"):
        mailer.render_and_enqueue(
            None, "password_reset", to="a@example.com", context=context, locale=locale
        )
    assert [record.levelno for record in caplog.records] == [logging.WARNING] * bool(named)
    assert [text for text in named if text not in caplog.text] == []
