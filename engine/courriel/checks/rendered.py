"""One render of a mail, and what inboxes will do to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from courriel.checks.findings import Finding
from courriel.mail import Mail
from courriel.rendering.mjml.compiler import Document

GMAIL_CLIP_BYTES = 102_000
SUBJECT_MAX_CHARS = 70


@dataclass(frozen=True)
class Rendered:
    mail: Mail
    document: Document
    context: dict[str, Any]
    folder: Path
    inputs: dict[Path, bytes]
    """Its templates and its sample."""
    label: str
    """Names the locale and the sample, where they are not the default ones."""

    def locate(self, text: str) -> tuple[Path, int]:
        """Where `text` was typed; failing that, the element that shows it."""
        for path, data in self.inputs.items():
            for spelling in (f'"{text}"', f'"{escape(text)}"', text):
                if text and (offset := data.find(spelling.encode())) >= 0:
                    return path, data.count(b"\n", 0, offset) + 1
        return self.showing(text)

    def showing(self, text: str) -> tuple[Path, int]:
        for element in self.document.skeleton.root.walk():
            for part in (element.content, *element.attributes.values()):
                filled = self.document.filled(part)
                if text and (text in filled or escape(text) in filled):
                    return element.path, element.line
        return self.folder / "body.mjml", 1


def inbox_findings(rendered: Rendered) -> Iterator[Finding]:
    mail, body = rendered.mail, rendered.folder / "body.mjml"
    if len(mail.subject) > SUBJECT_MAX_CHARS:
        yield Finding(
            "long-subject",
            "warning",
            rendered.folder / "subject.txt",
            1,
            f"the subject has {len(mail.subject)} characters{rendered.label}; inboxes will cut it",
            f"Keep it to {SUBJECT_MAX_CHARS}, with what matters first.",
        )
    if not mail.preheader:
        yield Finding(
            "no-preheader",
            "warning",
            body,
            1,
            "there is no preheader, so inboxes show the body's first words",
            "Add an <mj-preview> to <mj-head>.",
        )
    if (size := len(mail.html.encode())) > GMAIL_CLIP_BYTES:
        yield Finding(
            "gmail-clip",
            "warning",
            body,
            1,
            f"the HTML weighs {size // 1000} KB{rendered.label}; Gmail clips it at 102 KB",
            "Shorten it, or put long lists in one <mj-table>, not in a section each.",
        )
