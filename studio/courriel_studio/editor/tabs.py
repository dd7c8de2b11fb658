"""The files that a mail's page offers to edit."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from courriel.errors import CourrielError
from courriel.project.mails import MAIL_FILES, TEXT_FILE, Project
from courriel.project.samples import parse_sample
from courriel.rendering.jinja.failures import UnsuitableValueError
from courriel.rendering.sources import mail_sources
from courriel_studio.workspace.drafts import Draft
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.saving import ABSENT, LANGUAGES, Stored, editable, load


@dataclass(frozen=True)
class Tab:
    name: str
    title: str
    path: Path
    stored: Stored | None
    problem: CourrielError | None
    draft: Draft | None
    is_sample: bool
    is_text_part: bool

    @property
    def language(self) -> str:
        return LANGUAGES.get(self.path.suffix.lower(), "text")

    @property
    def is_new(self) -> bool:
        return self.stored == ABSENT

    @property
    def is_new_partial(self) -> bool:
        """Unlike one of a mail's own files, it is worth creating even when empty."""
        return self.is_new and not self.is_sample and self.path.name not in MAIL_FILES

    @property
    def is_derived(self) -> bool:
        return self.is_new and not self.draft and self.is_text_part

    @property
    def text(self) -> str:
        return self.draft.text if self.draft else (self.stored or ABSENT).text

    @property
    def is_unreadable_sample(self) -> bool:
        if self.is_sample and not self.problem:
            with suppress(CourrielError):
                parse_sample(self.text.encode(), self.path)
                return False
        return self.is_sample

    def line_of_value(self, error: CourrielError, excerpt: list[tuple[int, str]]) -> int | None:
        """For an error about a value: the line of this sample that most likely holds it."""
        if not self.is_sample or not isinstance(error, UnsuitableValueError):
            return None
        code = dict(excerpt).get(error.line or 0, "")
        # The message may quote the value. If not, the template's line names its key.
        quoted = re.findall(r"^'(.+)' is ", error.message)
        for word in (*quoted, *reversed(re.findall(r"(?<![<\w-])\w+(?![\w-])", code))):
            if (found := self.text.find(f'"{word}"')) >= 0:
                return self.text.count("\n", 0, found) + 1
        return 1

    @property
    def changed_under_draft(self) -> bool:
        return bool(self.draft and self.stored and self.draft.version != self.stored.version)


def tabs_for(
    project: Project,
    folders: Folders,
    name: str,
    sample: str,
    opened: str,
    drafts: Mapping[Path, Draft],
) -> list[Tab]:
    """The mail's files, its sample, what they include, and any other file open or unsaved."""
    files = folders.files({path: draft.data for path, draft in drafts.items()})
    folder, sample_path = project.folder(name), project.sample_path(name, sample)
    paths = [folder / file for file in (*project.mail_files(name, files).names, TEXT_FILE)]
    paths += [sample_path, *mail_sources(project, name, files)]
    other_bodies = {folder / file for file in MAIL_FILES}
    named = (path for path, data in files.seen.items() if data is None)  # and not yet written
    paths += [path for path in named if path not in other_bodies]
    with suppress(CourrielError):
        paths.append(folders.path_of(opened))
    tabs = []
    for path in dict.fromkeys([*paths, *drafts]):
        label, stored, problem = folders.name_of(path) or "", None, None
        try:
            stored = load(editable(folders, label))
        except CourrielError as error:
            problem = error
        roles = path == sample_path, path == folder / TEXT_FILE
        tabs.append(
            Tab(label, _title(path, label, folder), path, stored, problem, drafts.get(path), *roles)
        )
    return tabs


def _title(path: Path, name: str, mail_folder: Path) -> str:
    """Every mail has a `body.txt` and every language a catalog, so those say whose they are."""
    if name.startswith("locales/"):
        return f"{name.split('/')[1]}/{path.name}"
    owner = path.parent.parent if path.parent.name == "samples" else path.parent
    is_of_a_mail = path.name in MAIL_FILES or owner != path.parent
    return f"{owner.name}/{path.name}" if is_of_a_mail and owner != mail_folder else path.name
