"""Every mail's subject in every language, as readers see it, for the search."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial

from courriel.errors import CourrielError
from courriel.i18n.languages import available_locales, catalog_paths
from courriel.i18n.translator import Translator, translator_for
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.shell.searching import folded
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.renders import Memo, sample_names


class _SubjectRenderer(Renderer):
    """All mails share one translator for each language.

    A mail's own translator depends on whether the whole mail is translated. Finding that out would
    parse every body of the project.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._translator_for = lru_cache(maxsize=64)(partial(translator_for, settings))

    def translator(self, name: str, locale: str | None, files: Files) -> Translator:
        return self._translator_for(locale, files)


class Subjects:
    def __init__(self, settings: Settings, folders: Folders) -> None:
        self._renderer = _SubjectRenderer(settings)
        self._folders = folders
        self._memo = Memo[Mapping[str, str]](1)

    def of(self, mails: list[str]) -> Mapping[str, str]:
        """For each mail, its subjects in one folded text. One that does not render is left out."""
        key = (*mails, *catalog_paths(self._renderer.settings).values())
        return self._memo.get(key, self._folders.files, partial(self._render, mails))

    def _render(self, mails: list[str], files: Files) -> Mapping[str, str]:
        project, locales = self._renderer.project, available_locales(self._renderer.settings)
        subjects = dict.fromkeys(mails, "")
        for name in mails:
            try:
                context = project.sample(name, sample_names(project, name)[0], files)
            except CourrielError:
                continue
            for locale in locales:
                with suppress(CourrielError):
                    subject = self._renderer.subject(name, context, locale=locale, files=files)
                    subjects[name] += " " + folded(subject)
        return subjects
