"""The errors that courriel raises. Each says what is wrong and what to do next."""

import os
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from courriel.english import English

Severity = Literal["error", "warning"]


class CourrielError(Exception):
    """The root of courriel's errors. Reads `path:line: message. Hint`."""

    def __init__(
        self,
        message: str,
        *,
        path: Path | None = None,
        line: int | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        text = f"{self.message.removesuffix('.')}. {self.hint}" if self.hint else self.message
        return f"{location(self.path, self.line)}: {text}" if self.path else text


class TemplateError(CourrielError):
    """A template, sample or catalog is missing or wrong."""


class MessageError(CourrielError, ValueError):
    """An address, header, attachment, payload or size cannot be sent."""


class SettingsError(CourrielError, ValueError):
    """A setting is missing or wrong."""


class PermanentError(CourrielError):
    """Raised by a handler to send its job to the dead letters, with no retry."""


def current_folder() -> Path:
    """The current folder as the shell names it, with the symlinks that `Path.cwd` resolves."""
    spelt = Path(os.environ.get("PWD", ""))
    with suppress(OSError):
        if spelt.is_absolute() and spelt.samefile("."):
            return spelt
    try:
        return Path.cwd()
    except FileNotFoundError:  # a deployment has deleted the folder of a running process
        return spelt if spelt.is_absolute() else Path(os.sep)


def location(path: Path, line: int | None = None) -> str:
    """`path:line`, relative to the current folder, as editors and terminals link it."""
    here = current_folder()
    base = here if path.is_relative_to(here) else here.resolve()
    shown = (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
    return f"{shown}:{line}" if line else shown


def did_you_mean(wrong: str, known: Iterable[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in known}
    matches = get_close_matches(wrong.lower(), by_lower_case, n=1)
    return English("Did you mean %(name)r?", name=by_lower_case[matches[0]]) if matches else None
