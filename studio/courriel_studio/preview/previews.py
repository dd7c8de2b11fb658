"""Renders of a mail's samples, each kept until one of its files changes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from courriel.errors import CourrielError
from courriel.i18n.languages import catalog_paths
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.renderer import Renderer
from courriel_studio.folders import ConfinedFiles, Folders
from courriel_studio.live.memo import Memo
from courriel_studio.live.priority import PatientFiles, Priority

_KEPT = 200


@dataclass(frozen=True)
class Preview:
    mail: Mail | None
    """With an error, the last good render if there was one."""
    error: CourrielError | None = None

    def require(self) -> Mail:
        if self.error:
            raise self.error.with_traceback(None)
        assert self.mail
        return self.mail


def sample_names(project: Project, name: str) -> list[str]:
    """Never empty: a mail with no sample, or with a name that is refused, still has a preview."""
    with suppress(CourrielError):
        return project.samples(name) or ["default"]
    return ["default"]


class Previews:
    def __init__(self, renderer: Renderer, folders: Folders) -> None:
        self._renderer = renderer
        self._folders = folders
        self._memo = Memo[Preview](_KEPT)

    def get(
        self,
        name: str,
        locale: str,
        sample: str,
        drafts: Mapping[Path, bytes] | None = None,
        *,
        after: Priority | None = None,
    ) -> Preview:
        """`after` is for a render that can wait for the repaints."""
        # A catalog that does not exist yet is no file that a render could have read.
        saved = (name, locale, sample, tuple(catalog_paths(self._renderer.settings)))
        key = (*saved, "draft") if drafts else saved

        def open_files() -> ConfinedFiles:
            if after:
                return PatientFiles(self._folders, after, drafts)
            return ConfinedFiles(self._folders, drafts)

        last = self._memo.last(key) or self._memo.last(saved)
        return self._memo.get(key, open_files, partial(self._render, name, locale, sample, last))

    def _render(
        self, name: str, locale: str, sample: str, last: Preview | None, files: Files
    ) -> Preview:
        try:
            context = self._renderer.project.sample(name, sample, files)
            return Preview(self._renderer.render(name, context, locale=locale, files=files))
        except CourrielError as error:
            return Preview(last.mail if last else None, error)
