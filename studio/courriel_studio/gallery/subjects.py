"""Every mail's subject in every language, as readers see it, for the search."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from weakref import WeakKeyDictionary

from courriel.errors import CourrielError
from courriel.i18n.languages import available_locales, catalog_paths
from courriel.i18n.translator import Translator, translator_for
from courriel.project.files import Files
from courriel.project.mails import SUBJECT_FILE
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.shell.searching import folded
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.renders import Memo, sample_names

# This many subjects render in a few hundredths of a second.
_FEW = 100


class _SubjectRenderer(Renderer):
    """All mails share one translator for each language.

    A mail's own translator depends on whether the whole mail is translated. Finding that out would
    parse every body of the project.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._translators = WeakKeyDictionary[Files, dict[str | None, Translator]]()

    def translator(self, name: str, locale: str | None, files: Files) -> Translator:
        known = self._translators.setdefault(files, {})
        if locale not in known:
            known[locale] = translator_for(self.settings, locale, files)
        return known[locale]


class Subjects:
    """Both `rendered` and `at_once` give, for each mail, its subjects in one folded text."""

    def __init__(self, settings: Settings, folders: Folders) -> None:
        self._renderer = _SubjectRenderer(settings)
        self._folders = folders
        self._memo = Memo[Mapping[str, str]](1)
        self._latest: Mapping[str, str] = {}
        # A second search waits for the first one's results, and does not render them again.
        self._lock = threading.Lock()
        self._may_render = threading.Event()
        self._may_render.set()

    @contextmanager
    def rendering_paused(self) -> Iterator[None]:
        """Reading many files takes ten times as long while another thread keeps Python busy."""
        self._may_render.clear()
        try:
            yield
        finally:
            self._may_render.set()

    def are_few(self, mails: list[str]) -> bool:
        return len(mails) * len(available_locales(self._renderer.settings)) <= _FEW

    def rendered(self, mails: list[str]) -> Mapping[str, str]:
        """From the current files. A subject that does not render is left out."""
        key = (*mails, *catalog_paths(self._renderer.settings).values())
        with self._lock:
            self._latest = self._memo.get(key, self._folders.files, partial(self._render, mails))
            return self._latest

    def at_once(self, mails: list[str]) -> Mapping[str, str]:
        """As they were last rendered, or else as their templates spell them."""
        latest, files = self._latest, self._folders.files()
        return {name: latest.get(name) or self._written(name, files) for name in mails}

    def _written(self, name: str, files: Files) -> str:
        with suppress(CourrielError):
            data = files.read(self._renderer.project.path(f"{name}/{SUBJECT_FILE}")) or b""
            return " " + folded(data.decode(errors="replace"))
        return ""

    def _render(self, mails: list[str], files: Files) -> Mapping[str, str]:
        project, locales = self._renderer.project, available_locales(self._renderer.settings)
        subjects = dict.fromkeys(mails, "")
        for name in mails:
            self._may_render.wait()
            try:
                context = project.sample(name, sample_names(project, name)[0], files)
            except CourrielError:
                continue
            for locale in locales:
                with suppress(CourrielError):
                    subject = self._renderer.subject(name, context, locale=locale, files=files)
                    subjects[name] += " " + folded(subject)
        return subjects
