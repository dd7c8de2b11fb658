"""Copying the starter mails into a project, without overwriting anything."""

import shutil
from pathlib import Path

from courriel.files import Files, decode, write_atomically
from courriel.i18n.gettext.catalogs import Catalog, load_catalog
from courriel.i18n.gettext.editing import Revision
from courriel.i18n.locales import locate_catalog
from courriel.scaffold import starter_project
from courriel.settings import Settings

_SETTINGS = """\
[tool.courriel]
sender = "Acme <hello@example.com>"
"""


def add_settings(pyproject: Path) -> None:
    before = pyproject.read_bytes() if pyproject.exists() else b""
    if "[tool.courriel" not in decode(before, pyproject):
        with pyproject.open("a", newline="\r\n" if b"\r\n" in before else "\n") as file:
            file.write(("\n" if before else "") + _SETTINGS)


def copy_templates(settings: Settings) -> list[Path]:
    """Returns the files that were there already."""
    origin, kept = starter_project() / "templates", []
    for source in sorted(origin.rglob("*.*")):
        target = settings.templates / source.relative_to(origin)
        if target.exists():
            kept.append(target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    return kept


def copy_french(settings: Settings) -> Path:
    """Give the French catalog, which may be the app's own, the entries that it lacks."""
    source = starter_project() / "locales/fr/LC_MESSAGES/messages.po"
    folder = settings.templates.name.encode()
    data = source.read_bytes().replace(b"\n#: templates/", b"\n#: " + folder + b"/")
    target = locate_catalog(settings, "fr")
    if existing := load_catalog(target, "fr", Files()):
        revision = Revision(existing)
        retired = {entry.source.key for entry in existing.obsolete}
        for entry in Catalog(data, source, "fr").entries:
            if not existing.find(entry.source) and entry.source.key not in retired:
                revision.add(entry)
        data = revision.data()
    write_atomically(target, data)
    return target
