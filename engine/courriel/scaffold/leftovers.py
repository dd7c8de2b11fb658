"""The starter's made-up brand, address and links, which must not reach a customer."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from courriel.errors import CourrielError, TemplateError, location
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.renderer import Renderer
from courriel.utf8 import decode

# As `_partials/brand.jinja` has them, each with the global that takes its place.
_STARTER_VALUES = {
    "Acme": "brand",
    "1 Example Street, Springfield": "postal_address",
    "https://example.com/help": "help_url",
}
_MADE_UP = re.compile(
    r"""(?<=["'])Acme(?=["'])
      | 1\ Example\ Street,\ Springfield
      | https?://(?:www\.)?example\.(?:com|org|net)(?![\w.-])[\w/-]*""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"\{#.*?#\}|<!--(?!\[).*?-->", re.DOTALL)

_log = logging.getLogger("courriel")


@dataclass(frozen=True)
class Leftover:
    text: str
    path: Path
    line: int

    def shows_in(self, mail: Mail) -> bool:
        return any(self.text in part for part in (mail.subject, mail.text, mail.html))


def is_made_up(value: str) -> bool:
    return bool(_MADE_UP.search(f'"{value}"'))


def require_none_shown(renderer: Renderer) -> None:
    """Raise if a mail, rendered with one of its samples, shows a made-up value."""
    project, files = renderer.project, Files()
    written, mails = _written_in(project), []
    for name in project.mails() if written else ():
        for sample in project.samples(name) or ["default"]:
            with suppress(CourrielError):  # `check` reports it
                mails.append(
                    renderer.render(name, project.sample(name, sample, files), files=files)
                )
    if shown := [each for each in written if any(map(each.shows_in, mails))]:
        raise _complaint(shown)


class LeftoverLog:
    """Warns once if a mail shows a made-up value. The mail is still sent: a user may need it."""

    def __init__(self, project: Project) -> None:
        self._written = _written_in(project)

    def look_at(self, mail: Mail) -> None:
        if shown := [each for each in self._written if each.shows_in(mail)]:
            self._written = []
            _log.warning("%s", _complaint(shown))


def _written_in(project: Project) -> list[Leftover]:
    found, files = [], Files()
    for path in project.template_files():
        with suppress(TemplateError):  # rendering reports it
            source = decode(files.read(path) or b"", path)
            source = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
            for match in _MADE_UP.finditer(source):
                if _STARTER_VALUES.get(match[0]) not in project.globals:
                    line = source.count("\n", 0, match.start()) + 1
                    found.append(Leftover(match[0], path, line))
    return found


def _complaint(shown: list[Leftover]) -> TemplateError:
    places = ", ".join(f"{each.text!r} ({location(each.path, each.line)})" for each in shown[:5])
    names = dict.fromkeys(filter(None, (_STARTER_VALUES.get(each.text) for each in shown)))
    other_way = f", or set {', '.join(names)} in the globals setting" if names else ""
    return TemplateError(
        f"production's mails show placeholders: {places}", hint=f"Write your own there{other_way}."
    )
