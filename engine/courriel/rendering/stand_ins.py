"""What a sample has in place of an app's call: its attachments, and the link to unsubscribe."""

from collections.abc import Iterator

from courriel.html import cid_references
from courriel.mail import InlineImage
from courriel.project.files import Files
from courriel.project.mails import MailFiles, Project
from courriel.rendering.assets import IMAGE_TYPES

UNSUBSCRIBE_URL = "https://example.com/unsubscribe"


def names_unsubscribe_url(project: Project, name: str, mail: MailFiles, files: Files) -> bool:
    """Only the mail's own files count, since a shared layout may merely test for the link."""
    sources = (files.read(project.path(f"{name}/{file}")) or b"" for file in mail.names)
    return any(b"unsubscribe_url" in source for source in sources)


def sample_images(project: Project, name: str, html: str, files: Files) -> Iterator[InlineImage]:
    """The files in the mail's samples folder that the HTML names by `cid:`."""
    for id in cid_references(html):
        path = project.sample_image_path(name, id)
        if path and (data := files.read(path)) is not None:
            project.refuse_link_out(path)
            content_type = IMAGE_TYPES.get(path.suffix.lower(), "application/octet-stream")
            yield InlineImage(id, id, content_type, data)
