"""What each mail's context must hold, and what it may."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from jinja2 import nodes

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.rendering.sources import mail_sources
from courriel.rendering.syntax import parse
from courriel.rendering.variables import mail_variables


@dataclass(frozen=True)
class Variable:
    name: str
    is_required: bool
    is_list: bool


def context_of(renderer: Renderer, mail: str, files: Files) -> list[Variable]:
    """Raises TemplateError if one of the mail's files does not parse."""
    project = renderer.project
    project.require(mail, files)
    trees = [parse(files.read(path) or b"", path) for path in mail_sources(project, mail, files)]
    guarded = (name for tree in trees for name in _guarded_names(tree))
    optional = {*project.globals, *guarded, "unsubscribe_url"}
    samples = [project.sample(mail, name, files) for name in project.samples(mail)]
    variables = []
    for name, shape in mail_variables(project, mail, files).items():
        values = [sample[name] for sample in samples if name in sample]
        if not (shape.is_required or values or name in optional):
            continue  # a built-in name, or one that the templates set
        # A variable is optional if a sample renders without it, as when only one branch uses it.
        lacking = (sample for sample in samples if name not in sample)
        is_required = shape.is_required and not any(
            _renders(renderer, mail, sample, files) for sample in lacking
        )
        is_list = bool(shape.item and values) and all(isinstance(each, list) for each in values)
        variables.append(Variable(name, is_required, is_list))
    return variables


def _guarded_names(tree: nodes.Template) -> Iterator[str]:
    """The names that the template writes as `name|default(...)` or `name is defined`."""
    for node in tree.find_all((nodes.Filter, nodes.Test)):
        is_guard = node.name in ("default", "d", "defined", "undefined")
        if is_guard and isinstance(node.node, nodes.Name):
            yield node.node.name


def _renders(renderer: Renderer, mail: str, sample: dict[str, Any], files: Files) -> bool:
    try:
        renderer.render(mail, sample, files=files)
    except TemplateError:
        return False
    return True
