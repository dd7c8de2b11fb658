"""The files that a mail's page offers to edit."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from courriel.errors import CourrielError
from courriel.project.mails import MAIL_FILES
from courriel.rendering.sources import mail_sources
from courriel_studio.editor.drafts import Draft
from courriel_studio.editor.saving import ABSENT, LANGUAGES, Stored, editable, load
from courriel_studio.preview.view import View
from courriel_studio.studio import Studio


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    stored: Stored | None
    problem: str
    draft: Draft | None
    is_sample: bool

    @property
    def language(self) -> str:
        return LANGUAGES.get(self.path.suffix.lower(), "text")

    @property
    def is_new(self) -> bool:
        return self.stored == ABSENT

    @property
    def changed_under_draft(self) -> bool:
        return bool(self.draft and self.stored and self.draft.version != self.stored.version)


def sources_for(studio: Studio, view: View, page: str) -> list[Source]:
    """The three files, the sample, what they include, and any other file open or unsaved."""
    drafts = studio.drafts.of(page)
    paths = [studio.project.folder(view.name) / file for file in MAIL_FILES]
    sample = studio.project.sample_path(view.name, view.sample)
    files = studio.files(studio.drafts.contents(page))
    paths += [sample, *mail_sources(studio.project, view.name, files)]
    paths += [path for path, data in files.seen.items() if data is None]  # named, not yet written
    with suppress(CourrielError):
        paths.append(studio.folders.path_of(view.edit))
    sources = []
    for path in dict.fromkeys([*paths, *drafts]):
        name, stored, problem = studio.folders.name_of(path) or "", None, ""
        try:
            stored = load(editable(studio.folders, name))
        except CourrielError as error:
            problem = str(error)
        sources.append(Source(name, path, stored, problem, drafts.get(path), path == sample))
    return sources
