"""What a running studio holds."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from starlette.requests import HTTPConnection

from courriel.i18n.languages import available_locales
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.editor.drafts import Drafts
from courriel_studio.folders import ConfinedFiles, Folders
from courriel_studio.inbox.delivery import Delivery
from courriel_studio.live.changes import Changes
from courriel_studio.live.priority import Priority
from courriel_studio.preview.previews import Previews
from courriel_studio.preview.reviews import Reviews
from courriel_studio.shell.rendering import STUDIO_KEY

PLACEHOLDER_SENDER = "courriel studio <studio@example.com>"


class Studio:
    def __init__(self, settings: Settings, data_folder: Path) -> None:
        self.settings = replace(settings, sender=settings.sender or PLACEHOLDER_SENDER)
        self.renderer = Renderer(self.settings)
        self.project = self.renderer.project
        self.folders = Folders(self.settings)
        self.changes = Changes()
        self.priority = Priority()
        self.drafts = Drafts()
        self.previews = Previews(self.renderer, self.folders)
        self.reviews = Reviews(self.renderer, self.folders, self.priority)
        self.delivery = Delivery(self.settings, data_folder, self.changes)

    def files(self, drafts: Mapping[Path, bytes] | None = None) -> Files:
        return ConfinedFiles(self.folders, drafts)

    def confine(self, path: Path) -> Path:
        return self.folders.confine(path)

    def mails(self) -> list[str]:
        return self.project.mails()

    def locales(self) -> list[str]:
        return available_locales(self.settings)


def studio_of(request: HTTPConnection) -> Studio:
    studio: Studio = request.scope[STUDIO_KEY]
    return studio
