"""A mail as its recipient gets it, read back from its final bytes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from email import message_from_string, policy
from email.message import EmailMessage, MIMEPart
from html.parser import HTMLParser
from textwrap import indent
from typing import Self

from courriel.message.attachments import Attachment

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
        message = message_from_string(data.decode(), policy=policy.default)
        html = _body(message, "html")
        attachments = tuple(
            Attachment(part.get_filename(""), _bytes(part), str(part["Content-Type"]))
            for part in message.walk()
            if part.is_attachment()
        )
        return cls(
            id=id,
            template=template,
            locale=locale,
            recipients=tuple(recipients),
            subject=str(message["Subject"]),
            text=_body(message, "plain"),
            html=html,
            links=_links(html),
            attachments=attachments,
            message=message,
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


def _body(message: EmailMessage, subtype: str) -> str:
    part = message.get_body([subtype])
    return _bytes(part).decode().replace("\r\n", "\n") if part else ""


def _bytes(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _links(html: str) -> tuple[str, ...]:
    found: dict[str, None] = {}

    class Anchors(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            if tag == "a" and (href := dict(attrs).get("href")):
                found[href] = None

    Anchors().feed(html)
    return tuple(found)
