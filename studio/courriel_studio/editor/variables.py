"""The variables that a mail needs, and adding one to a sample."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from courriel.errors import CourrielError
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.variables import Shape, mail_variables
from courriel_studio.workspace.saving import load

_LONGEST_SHOWN = 200


@dataclass(frozen=True)
class SampleVariable:
    name: str
    value: str | None
    """Its value as JSON, or None if the sample lacks it."""


def variables_of(project: Project, mail: str, sample: str, files: Files) -> list[SampleVariable]:
    try:
        values: Mapping[str, object] = project.sample(mail, sample, files)
    except CourrielError:  # the page shows it
        values = {}
    shown = {
        name: json.dumps(value, ensure_ascii=False, default=str)[:_LONGEST_SHOWN]
        for name, value in values.items()
    }
    shapes = mail_variables(project, mail, files)
    return [
        SampleVariable(name, shown.get(name)) for name, shape in shapes.items() if shape.is_required
    ]


def with_variable(project: Project, mail: str, sample: str, variable: str, files: Files) -> str:
    """The sample's text, with a first value in the shape that the templates use."""
    text = load(project.sample_path(mail, sample), files).text
    if variable in project.sample(mail, sample, files):
        return text
    example = mail_variables(project, mail, files).get(variable, Shape()).example(variable)
    return with_member(text, variable, example)


def with_member(text: str, key: str, value: object) -> str:
    """Add to a JSON object, leaving the rest as it was typed."""
    opening = text.rstrip().removesuffix("}").rstrip() or "{"
    found = re.search(r'\n([ \t]+)"', opening)
    indent = found[1] if found else "  "
    member = f"{json.dumps(key, ensure_ascii=False)}: "
    member += json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", f"\n{indent}")
    comma = "" if opening.endswith("{") else ","
    return f"{opening}{comma}\n{indent}{member}\n}}\n"
