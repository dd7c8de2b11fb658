"""Turning whatever a render raises into an error that names the template's file and line."""

import traceback
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import StrictUndefined, TemplateNotFound, UndefinedError
from jinja2 import TemplateError as JinjaError
from jinja2.utils import missing

from courriel.english import English, joined, text_of
from courriel.errors import CourrielError, TemplateError, did_you_mean
from courriel.project.mails import Project
from courriel.rendering.syntax import BUILT_IN_NAMES


class MissingVariableError(TemplateError):
    name: str


class UnsuitableValueError(TemplateError):
    """A value cannot be used as the template uses it. Either of the two may be wrong."""


class IncludeNotFound(TemplateNotFound):
    """The file of an `mj-include`, or a linked style sheet."""


class MissingNameError(UndefinedError):
    """Jinja's own error, keeping what is needed to suggest the right name."""

    def __init__(self, name: str, owner: Any) -> None:
        self.name = name
        self.owner = owner

    def explain(self, variables: Iterable[str]) -> TemplateError:
        name, owner = self.name, self.owner
        if owner is missing:
            # Jinja's own names must come closer, or `name` would be taken for `namespace`.
            built_in = get_close_matches(name, BUILT_IN_NAMES, cutoff=0.8)
            known = [*built_in, *(each for each in variables if each not in BUILT_IN_NAMES)]
            hint = did_you_mean(name, known) or English(
                "Add it to the context, and to the samples. If it is optional, write "
                "`%(name)s is defined` or `%(name)s|default('')`.",
                name=name,
            )
            if name == "unsubscribe_url":
                hint = English('Only list mail has it: send this one with mailing_list="...".')
            error = MissingVariableError(
                English("%(name)r is not in the context", name=name), hint=hint
            )
            error.name = name
            return error
        if owner is None:
            return UnsuitableValueError(
                English("cannot read %(name)r from a value that is None", name=name),
                hint=English("Test it with {% if %}."),
            )
        keys = map(str, owner) if isinstance(owner, Mapping) else dir(owner)
        return UnsuitableValueError(
            English("this %(kind)s has no %(name)r", kind=type(owner).__name__, name=name),
            hint=did_you_mean(name, (key for key in keys if not key.startswith("_"))),
        )


class Missing(StrictUndefined):
    __slots__ = ()

    def __init__(self, hint: str | None = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(hint, *args, **kwargs)
        if hint is None:
            self._undefined_exception = self._name_error  # type: ignore[assignment]

    def _name_error(self, _message: str) -> MissingNameError:
        return MissingNameError(str(self._undefined_name), self._undefined_obj)

    def __repr__(self) -> NoReturn:
        # Jinja would print "Undefined" for one inside a list or a dict.
        self._fail_with_undefined_error()

    # Jinja leaves these out, so `n | round` would be a TypeError that names no variable.
    __round__ = __abs__ = __index__ = __format__ = StrictUndefined._fail_with_undefined_error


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
            hint = did_you_mean(str(error.name), known)
            if isinstance(error, IncludeNotFound):
                hint = joined([hint, English("Such a path starts at its own file's folder.")])
            return TemplateError(
                English("there is no template %(name)r", name=error.name),
                hint=hint
                or English("Name it from the templates folder, as in '_partials/footer.mjml'."),
            )
        case RecursionError():
            return TemplateError(
                English("a template includes, extends or calls itself without end")
            )
        case UndefinedError():
            return UnsuitableValueError(text_of(error))
        case JinjaError():
            return TemplateError(text_of(error))
        case _:
            return UnsuitableValueError(
                English("%(kind)s: %(reason)s", kind=type(error).__name__, reason=error)
            )
