"""A mail as its recipient gets it, read back from its final bytes."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from textwrap import indent
from typing import Self

from courriel.errors import MessageError
from courriel.html import URL_IN_TEXT, link_targets
from courriel.mail import InlineImage
from courriel.message.attachments import MAX_FILENAME_CHARS, Attachment
from courriel.message.reader import AttachedFile, read_message

_SHOWN_LINES = 40


@dataclass(frozen=True)
class SentMail:
    id: int
    template: str
    locale: str
    recipients: tuple[str, ...]
    """The addresses of `to`, `cc` and `bcc`, except those that are suppressed."""
    subject: str
    text: str = field(repr=False)
    html: str = field(repr=False)
    links: tuple[str, ...] = field(repr=False)
    """Where the links of the HTML lead, in order, each once. With no HTML, the text's URLs."""
    attachments: tuple[Attachment, ...] = field(repr=False)
    message: EmailMessage = field(repr=False)
    """For the headers, as in `mail.message["Reply-To"]`."""
    images: tuple[InlineImage, ...] = field(default=(), repr=False)
    """Those that are embedded in the HTML."""
    tags: dict[str, str] = field(default_factory=dict, hash=False)
    mailing_list: str | None = None

    @classmethod
    def parse(
        cls,
        id: int,
        template: str,
        locale: str,
        recipients: Iterable[str],
        data: bytes,
        tags: Mapping[str, str] | None = None,
        mailing_list: str | None = None,
    ) -> Self:
        parsed = read_message(data)
        links = link_targets(parsed.html) if parsed.html else URL_IN_TEXT.findall(parsed.text)
        return cls(
            id=id,
            template=template,
            locale=locale,
            recipients=tuple(recipients),
            subject=parsed.subject,
            text=parsed.text,
            html=parsed.html,
            links=tuple(dict.fromkeys(links)),
            attachments=tuple(map(_attachment, parsed.attachments)),
            message=parsed.message,
            images=parsed.images,
            tags=dict(tags or {}),
            mailing_list=mailing_list,
        )

    @property
    def unsubscribe_url(self) -> str | None:
        """From the List-Unsubscribe header."""
        found = URL_IN_TEXT.search(str(self.message.get("List-Unsubscribe", "")))
        return found[0] if found else None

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
        locale = f" ({self.locale})" if self.locale else ""
        return "\n".join(
            [
                f"{self.template}{locale} to {', '.join(self.recipients)}",
                f"  subject: {self.subject}",
                *(f"  tag: {key}={value}" for key, value in self.tags.items()),
                *([f"  list: {self.mailing_list}"] if self.mailing_list else []),
                *(f"  link: {link}" for link in self.links),
                *(f"  attachment: {file.filename}" for file in self.attachments),
                indent("\n".join(lines), "  | ", lambda _: True),
            ]
        )


def _attachment(file: AttachedFile) -> Attachment:
    """Another library may write a name or a type that `Attachment` would refuse."""
    name = " ".join(file.filename.splitlines())[:MAX_FILENAME_CHARS]
    for content_type in (file.content_type, file.content_type.partition(";")[0], None):
        with suppress(MessageError):
            return Attachment(name, file.data, content_type)
    return Attachment("attachment", file.data)
