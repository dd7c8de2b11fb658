"""A mail as its recipient gets it, read back from its final bytes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import EmailMessage
from textwrap import indent
from typing import Self

from courriel.html import link_targets
from courriel.message.attachments import Attachment
from courriel.message.reader import read_message

_SHOWN_LINES = 40


@dataclass(frozen=True)
class SentMail:
    id: int
    template: str
    locale: str
    recipients: tuple[str, ...]
    """The addresses of `to`, `cc` and `bcc`."""
    subject: str
    text: str = field(repr=False)
    html: str = field(repr=False)
    links: tuple[str, ...] = field(repr=False)
    """Where the links of the HTML lead, in order, each once."""
    attachments: tuple[Attachment, ...] = field(repr=False)
    message: EmailMessage = field(repr=False)
    """For the headers, as in `mail.message["Reply-To"]`."""

    @classmethod
    def parse(
        cls, id: int, template: str, locale: str, recipients: Iterable[str], data: bytes
    ) -> Self:
        parsed = read_message(data)
        attachments = tuple(
            Attachment(file.filename, file.data, file.content_type) for file in parsed.attachments
        )
        return cls(
            id=id,
            template=template,
            locale=locale,
            recipients=tuple(recipients),
            subject=str(parsed.message["Subject"]),
            text=parsed.text,
            html=parsed.html,
            links=tuple(link_targets(parsed.html)),
            attachments=attachments,
            message=parsed.message,
        )

    def link(self, containing: str) -> str:
        """The one link that contains this text, for the test to follow."""
        __tracebackhide__ = True
        found = [link for link in self.links if containing in link]
        if len(found) != 1:
            raise AssertionError(
                f"expected one link containing {containing!r}, found {len(found)} in:\n\n{self}"
            )
        return found[0]

    def __str__(self) -> str:
        lines = self.text.splitlines()
        if len(lines) > _SHOWN_LINES:
            lines[_SHOWN_LINES:] = [f"[{len(lines) - _SHOWN_LINES} more lines]"]
        return "\n".join(
            [
                f"{self.template} ({self.locale}) to {', '.join(self.recipients)}",
                f"  subject: {self.subject}",
                *(f"  link: {link}" for link in self.links),
                *(f"  attachment: {file.filename}" for file in self.attachments),
                indent("\n".join(lines), "  | ", lambda _: True),
            ]
        )
