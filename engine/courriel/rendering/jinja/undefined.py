"""The error for a name that the context lacks."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from jinja2 import StrictUndefined, UndefinedError
from jinja2.utils import missing

from courriel.errors import TemplateError, did_you_mean


class MissingVariableError(TemplateError):
    name: str


class MissingNameError(UndefinedError):
    """Jinja's own error, keeping what is needed to suggest the right name."""

    def __init__(self, name: str, owner: Any) -> None:
        self.name = name
        self.owner = owner

    def explain(self, variables: Iterable[str]) -> TemplateError:
        name, owner = self.name, self.owner
        if owner is missing:
            hint = did_you_mean(name, variables) or "Add it to the context, and to the samples."
            error = MissingVariableError(f"{name!r} is not in the context", hint=hint)
            error.name = name
            return error
        if owner is None:
            return TemplateError(
                f"cannot read {name!r} from a value that is None", hint="Test it with {% if %}."
            )
        keys = map(str, owner) if isinstance(owner, Mapping) else dir(owner)
        return TemplateError(
            f"this {type(owner).__name__} has no {name!r}",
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
