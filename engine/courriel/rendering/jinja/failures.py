"""Turning whatever a render raises into an error that names the template's file and line."""

import traceback
from collections.abc import Iterable
from pathlib import Path

from jinja2 import TemplateError as JinjaError
from jinja2 import TemplateNotFound

from courriel.errors import CourrielError, TemplateError, did_you_mean
from courriel.project.mails import Project
from courriel.rendering.jinja.undefined import MissingNameError


def explain(
    error: Exception, project: Project, start: Path, variables: Iterable[str]
) -> CourrielError:
    explained = _reword(error, project, variables)
    if explained.path is None:
        explained.path, explained.line = start, 1
        # Jinja rewrites tracebacks so that their frames name template files and lines.
        for frame, line in traceback.walk_tb(error.__traceback__):
            if "__jinja_exception__" in frame.f_globals:
                explained.path, explained.line = Path(frame.f_code.co_filename), line
    return explained


def _reword(error: Exception, project: Project, variables: Iterable[str]) -> CourrielError:
    match error:
        case CourrielError():
            return error
        case MissingNameError():
            return error.explain(variables)
        case TemplateNotFound():
            known = [path.relative_to(project.root).as_posix() for path in project.template_files()]
            return TemplateError(
                f"there is no template {error.name!r}",
                hint=did_you_mean(str(error.name), known)
                or "Name it from the templates folder, as in '_partials/footer.mjml'.",
            )
        case RecursionError():
            return TemplateError("a template includes, extends or calls itself without end")
        case JinjaError():
            return TemplateError(str(error))
        case _:
            return TemplateError(f"{type(error).__name__}: {error}")
