"""Names of blocks, templates and assets that lead nowhere, in any branch."""

from collections.abc import Iterator

from courriel.checks.findings import Finding
from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.sources import Usage


def unknown_blocks(templates: list[Usage]) -> Iterator[Finding]:
    """Jinja silently drops a block that no layout has. `templates` are those of one body."""
    for template in templates:
        known = {name for other in templates if other is not template for name in other.blocks}
        for name, line in template.overrides.items():
            if name not in known and not any(name in each.words for each in templates):
                message = English(
                    "the layout has no block %(name)r, so its content is left out", name=name
                )
                hint = did_you_mean(name, known) or English("Use one of the layout's blocks.")
                yield Finding("unknown-block", "error", template.path, line, message, hint)


def missing_files(template: Usage, project: Project, files: Files) -> Iterator[Finding]:
    assets = {f"_assets/{name}": line for name, line in template.assets.items()}
    for name, line in (template.templates | assets).items():
        try:
            if "*" not in name and files.read(project.path(name)) is None:
                hint = _similar(name, project) or English("Add it, or correct the name.")
                raise TemplateError(English("there is no %(name)s", name=name), hint=hint)
        except TemplateError as error:
            yield Finding("render", "error", template.path, line, error.message, error.hint or "")


def _similar(name: str, project: Project) -> str | None:
    path = project.path(name)
    return did_you_mean(path.name, (file.name for file in path.parent.glob("[!.]*")))
