"""Writing a new mail, from a blank one or as a copy."""

import shutil
from pathlib import Path

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, Project

_HERE = Path(__file__).parent


def create_mail(project: Project, name: str, like: str | None = None) -> Path:
    """Write a new mail, or a copy of the mail `like`. Returns its folder."""
    folder = project.folder(name)
    project.refuse_link_out(folder)
    if any((folder / file).exists() for file in (*MAIL_FILES, "samples")):
        raise TemplateError(f"the mail {name!r} exists already", hint="Choose another name.")
    contents = _blank_files(project.root) if like is None else _files_of(project, like)
    for relative, source in contents.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / relative)
    return folder


def _blank_files(templates: Path) -> dict[Path, Path]:
    """For each file of a new mail, the file to copy."""
    layouts = [templates / "_layouts" / name for name in ("base.mjml", "base.txt")]
    fits = all(path.is_file() and b"block content" in path.read_bytes() for path in layouts)
    return {
        path.relative_to(folder): path
        for folder in (_HERE / "every_mail", _HERE / ("with_layout" if fits else "standalone"))
        for path in folder.rglob("*.*")
    }


def _files_of(project: Project, name: str) -> dict[Path, Path]:
    project.require(name, Files())
    folder = project.folder(name)
    paths = [*(folder / file for file in MAIL_FILES), *project.sample_files(name)]
    for path in paths:
        project.refuse_link_out(path)
    return {path.relative_to(folder): path for path in paths}
