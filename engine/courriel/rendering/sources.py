"""Which templates make a mail, and which variables they need."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, TEMPLATE_SUFFIXES, Project
from courriel.rendering.usage import BUILT_IN_NAMES, Usage, usage


def mail_sources(project: Project, name: str, files: Files) -> list[Path]:
    """The mail's three files, then the layouts and partials that they name."""
    project.folder(name)
    return list(usages(project, (f"{name}/{file}" for file in MAIL_FILES), files))


def usages(project: Project, templates: Iterable[str], files: Files) -> dict[Path, Usage | None]:
    """These templates and all that they name, with `None` for one that does not parse."""
    found: dict[Path, Usage | None] = {}
    queue = list(templates)
    for template in queue:
        with suppress(TemplateError):  # rendering reports it
            path = project.path(template)
            if path not in found and (data := files.read(path)) is not None:
                found[path] = None
                found[path] = used = usage(data, path)
                queue += (name for named in used.templates for name in _matching(project, named))
    return found


def _matching(project: Project, pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    project.path(pattern)
    paths = (path for path in project.root.glob(pattern) if path.suffix in TEMPLATE_SUFFIXES)
    return sorted(path.relative_to(project.root).as_posix() for path in paths)


def mail_variables(project: Project, name: str, files: Files) -> list[str]:
    """The names that the mail's context must hold."""
    project.folder(name)
    needed: set[str] = set()
    for file in MAIL_FILES:
        used = [each for each in usages(project, [f"{name}/{file}"], files).values() if each]
        read = set().union(*(each.variables[0] for each in used))
        needed |= read.difference(*(each.variables[1] for each in used))
    return sorted(needed - BUILT_IN_NAMES - project.globals.keys())
