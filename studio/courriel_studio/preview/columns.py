"""What a mail's page shows for each locale, and for each error."""

from collections.abc import Iterable
from dataclasses import dataclass

from courriel.editing.spots import without_spot_attributes
from courriel.errors import CourrielError
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.rendering.jinja.failures import MissingVariableError
from courriel.settings import Settings
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.renders import Preview
from courriel_studio.workspace.sending import raw_message

_LINES_AROUND = 3
_LONGEST_LINE = 400


@dataclass(frozen=True)
class Column:
    frame: Frame
    mail: Mail | None
    error: CourrielError | None
    text: str
    """The view's text, for the views that have no frame."""

    @property
    def size(self) -> int:
        return len(without_spot_attributes(self.mail.html).encode()) if self.mail else 0


@dataclass(frozen=True)
class ShownError:
    """An error, with the numbered lines around it."""

    error: CourrielError
    excerpt: list[tuple[int, str]]

    @property
    def missing_variable(self) -> str | None:
        return self.error.name if isinstance(self.error, MissingVariableError) else None


def column(frame: Frame, preview: Preview, part: str, settings: Settings) -> Column:
    mail, error, text = preview.mail, preview.error, ""
    if mail and part == "raw":
        try:
            text = raw_message(mail, settings).decode()
        except CourrielError as refusal:
            error = error or refusal
    elif mail and part != "html":
        text = mail.text if part == "text" else mail.html
    return Column(frame, mail, error, text)


def failures(columns: Iterable[Column], files: Files) -> list[ShownError]:
    """Each error once, however many locales have it."""
    errors = {str(each.error): each.error for each in columns if each.error}
    return [ShownError(error, _excerpt(error, files)) for error in errors.values()]


def _excerpt(error: CourrielError, files: Files) -> list[tuple[int, str]]:
    if not error.path or not error.line:
        return []
    data = files.read(error.path) or b""
    first = max(error.line - _LINES_AROUND, 1)
    lines = data.splitlines()[first - 1 : error.line + _LINES_AROUND]
    return [
        (number, line.decode("utf-8-sig", "replace")[:_LONGEST_LINE])
        for number, line in enumerate(lines, first)
    ]
