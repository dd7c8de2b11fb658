"""The client views, for pages. Their rules are imported only once a page asks for one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from starlette.exceptions import HTTPException

from courriel.editing.spots import without_spot_attributes
from courriel.errors import TemplateError, did_you_mean
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.clients import Client
from courriel_studio.workspace.documents import text_page
from courriel_studio.workspace.renders import Preview

if TYPE_CHECKING:
    from courriel.editing.removals import Removed

ALL_CLIENTS = "all"


@dataclass(frozen=True)
class Losses:
    """What one client's view removed."""

    client: Client
    written: "list[Removed]"
    generated: "list[Removed]"
    """What is not written in any template. Most of it is markup that MJML generates."""


def clients_named(name: str) -> list[Client]:
    return [each for each in Client if name in (each, ALL_CLIENTS)]


def require_client(query: Mapping[str, str], *others: str) -> None:
    """A misspelt name must not show the mail as sent, and pass for that client's view."""
    name, known = query.get("client"), [*map(str, Client), *others]
    if name and name not in known:
        raise HTTPException(404, did_you_mean(name, known) or f"client: {', '.join(known)}")


def as_shown_by(client: Client, mail: Mail) -> Mail:
    from courriel.rendering.clients.views import client_view

    try:
        return replace(mail, html=client_view(mail.html, client, without_spot_attributes).html)
    except TemplateError as error:
        return replace(mail, html=text_page(str(error)))


def losses_in(client: Client, preview: Preview, project: Project, files: Files) -> Losses:
    from courriel.editing.removals import removed_by

    removed = []
    if preview.mail and not preview.error:
        with suppress(TemplateError):  # the frame shows it
            removed = removed_by(client, preview.mail, preview.inspection, project, files)
    written = [each for each in removed if each.path]
    return Losses(client, written, [each for each in removed if not each.path])
