"""Renaming a mail: its files, the templates that name them, and the catalogs' locations."""

import os
import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean, location
from courriel.i18n.catalogs import Catalog
from courriel.i18n.languages import catalog_paths
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.project.moving import Moves, move_files
from courriel.project.saving import change_file
from courriel.rendering.outline import included_name
from courriel.scaffold.new_mail import require_free
from courriel.settings import Settings
from courriel.translating.editing import CatalogEdit
from courriel.translating.locations import Locations

_NAMING_STATEMENT = re.compile(r"\{%[-+]?\s*(?:extends|include|import|from)\b[^%]*%\}")
_STRING = re.compile(r"""(["'])(.*?)\1""")
_MJ_INCLUDE = re.compile(r"""(<mj-include\b[^<>]*?\bpath\s*=\s*(["']))(.*?)(?=\2)""")


def rename_mail(settings: Settings, old: str, new: str) -> list[Path]:
    """Returns the templates and catalogs that were mended."""
    project = Project(settings)
    source, target = project.folder(old), project.folder(new)
    moves = {path: target / path.relative_to(source) for path in files_of_mail(project, old)}
    require_free(project, new)
    for link in (path for path in moves if path.is_symlink()):
        if os.path.realpath(moves[link].parent / link.readlink()) != os.path.realpath(link):
            hint = English("Replace it with a copy of its file.")
            raise TemplateError(
                English("this link would lead elsewhere once moved"), path=link, hint=hint
            )
    templates = project.template_files()
    locations = Locations(project.root, settings.locales, templates)
    catalogs = [*catalog_paths(settings).items(), ("en", _pot_file(settings))]
    mends: dict[Path, Callable[[bytes], bytes]] = {
        **{path: partial(_with_new_names, project, moves, old, new, path) for path in templates},
        **{path: partial(_with_new_locations, locations, moves, path, of) for of, path in catalogs},
    }
    # A catalog that does not parse raises here, before anything has moved.
    files = Files()
    needed = [path for path in mends if (data := files.read(path)) and mends[path](data) != data]
    move_files(moves, [project.root])
    for path in needed:
        change_file(moves.get(path, path), partial(_mended, mends[path]))
    return [moves.get(path, path) for path in needed]


def files_of_mail(project: Project, name: str) -> list[Path]:
    """All that its folder holds, except the mails that are nested in it."""
    mails = project.mails()
    if name not in mails:
        message = English(
            "there is no mail %(name)r in %(path)s", name=name, path=location(project.root)
        )
        raise TemplateError(message, hint=did_you_mean(name, mails))
    others = {project.path(mail) for mail in mails}
    paths: list[Path] = []
    for folder, subfolders, filenames in os.walk(project.folder(name)):
        subfolders[:] = [each for each in subfolders if Path(folder, each) not in others]
        links = [each for each in subfolders if Path(folder, each).is_symlink()]
        paths += [Path(folder, each) for each in (*filenames, *links)]
    return sorted(paths)


def _pot_file(settings: Settings) -> Path:
    return settings.locales / f"{settings.domain}.pot"


def _mended(mend: Callable[[bytes], bytes], data: bytes | None) -> bytes:
    return mend(data or b"")


def _with_new_names(
    project: Project, moves: Moves, old: str, new: str, path: Path, data: bytes
) -> bytes:
    """One template's bytes, with each file that it names under its new name."""

    def name_of(file: Path) -> str:
        return file.relative_to(project.root).as_posix()

    def renamed(name: str) -> str:
        # It may be only the start of a name, as in `"receipt/legal-" ~ country ~ ".mjml"`.
        start = name.partition("{")[0]
        is_moved = start.startswith(f"{old}/") and any(name_of(f).startswith(start) for f in moves)
        return new + name.removeprefix(old) if is_moved else name

    def in_statement(statement: re.Match[str]) -> str:
        return _STRING.sub(lambda string: string[1] + renamed(string[2]) + string[1], statement[0])

    def in_mj_include(tag: re.Match[str]) -> str:
        included, holder = renamed(included_name(name_of(path), tag[3])), moves.get(path, path)
        if tag[3].startswith("{") or included_name(name_of(holder), tag[3]) == included:
            return tag[0]
        relative = posixpath.relpath(included, posixpath.dirname(name_of(holder)) or ".")
        return tag[1] + (relative if relative.startswith("../") else f"./{relative}")

    text = data.decode(errors="surrogateescape")
    text = _MJ_INCLUDE.sub(in_mj_include, _NAMING_STATEMENT.sub(in_statement, text))
    return text.encode(errors="surrogateescape")


def _with_new_locations(
    locations: Locations, moves: Moves, path: Path, locale: str, data: bytes
) -> bytes:
    edit = CatalogEdit(Catalog(data, path, locale))
    for entry in edit.catalog.entries:
        moved = tuple(locations.moved(each, moves) for each in entry.locations)
        edit.replace(entry, replace(entry, locations=moved))
    return edit.data()
