"""Copying the starter mails into a project, without overwriting anything."""

import shutil
from pathlib import Path

from courriel.i18n.catalogs import Catalog
from courriel.i18n.languages import locate_catalog
from courriel.project.saving import change_file
from courriel.settings import Settings
from courriel.translating.editing import CatalogEdit
from courriel.utf8 import decode

STARTER_SENDER = "Acme <hello@example.com>"
_LOCALES = """\
# With this set, a deployment that lacks the folder fails instead of sending mail untranslated.
locales = "locales"
"""


def starter_project() -> Path:
    """The folder that holds the starter `templates` and `locales`."""
    package = Path(__file__).parents[1]
    in_wheel = package / "starter"
    return in_wheel if in_wheel.is_dir() else package.parents[1]  # a checkout has them at its top


def add_settings(settings: Settings) -> None:
    pyproject = settings.root / "pyproject.toml"
    # The starter's sender would override one from elsewhere, such as Django's DEFAULT_FROM_EMAIL.
    sender = "" if settings.sender else f'sender = "{STARTER_SENDER}"\n'
    before = pyproject.read_bytes() if pyproject.exists() else b""
    if "[tool.courriel" not in decode(before, pyproject):
        with pyproject.open("a", newline="\r\n" if b"\r\n" in before else "\n") as file:
            file.write(("\n" if before else "") + f"[tool.courriel]\n{sender}{_LOCALES}")


def copy_templates(settings: Settings) -> list[Path]:
    """Copy the starter's templates. Returns the files that were there already, and were kept."""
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
    folder = settings.templates.resolve().name.encode()
    data = source.read_bytes().replace(b"\n#: templates/", b"\n#: " + folder + b"/")
    target = locate_catalog(settings, "fr")

    def complete(before: bytes | None) -> bytes:
        if before is None:
            return data
        existing = Catalog(before, target, "fr")
        edit = CatalogEdit(existing)
        retired = {entry.source.key for entry in existing.obsolete}
        for entry in Catalog(data, source, "fr").entries:
            if not existing.find(entry.source) and entry.source.key not in retired:
                edit.add(entry)
        return edit.data()

    change_file(target, complete)
    return target
