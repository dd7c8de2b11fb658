"""One render of a mail, and what inboxes will do to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from courriel.checks.findings import Finding
from courriel.english import English
from courriel.html import TokenKind, attribute_text, scan
from courriel.mail import Mail
from courriel.project.mails import SUBJECT_FILE, TEXT_FILE, BodyFormat
from courriel.rendering.clients import GMAIL_CLIP_BYTES
from courriel.rendering.mjml.compiler import Document
from courriel.rendering.mjml.tree import Element
from courriel.rendering.mjml.vocabulary import ATTRIBUTES

SUBJECT_MAX_CHARS = 70

_IN_HTML = ("href", "src", "background", "poster")
_IN_MJML = {
    tag: [name for name in sorted(names) if name.endswith(("href", "src", "-url", "-icon"))]
    for tag, names in ATTRIBUTES.items()
    if tag != "mj-navbar"  # its base-url only starts an address
}
_MAY_HOLD_ADDRESS = re.compile(rf"(?:{'|'.join(_IN_HTML)})\s*=")
_PREHEADER_HINTS = {
    BodyFormat.MJML: English("Add an <mj-preview> to <mj-head>."),
    BodyFormat.HTML: English('Start the <body> with <div style="display: none">...</div>.'),
    BodyFormat.MARKDOWN: English("Add {% block preheader %}...{% endblock %}."),
}


@dataclass(frozen=True)
class MailUrl:
    """A link, or a file that the mail loads."""

    tag: str
    attribute: str
    address: str


@dataclass(frozen=True)
class Rendered:
    mail: Mail
    document: Document | None
    """If its HTML is compiled from MJML."""
    context: dict[str, Any]
    body: Path
    inputs: dict[Path, bytes]
    """Its templates and its sample."""
    label: str
    """Names the locale and the sample, where they are not the default ones."""

    @cached_property
    def urls(self) -> list[MailUrl]:
        """Without repeats. They are read from the MJML if there is any, since it is far shorter."""
        if self.document is None:
            return list(dict.fromkeys(_urls_in(self.mail.html)))
        return list(dict.fromkeys(_urls_in_mjml(self.document, self.document.skeleton.root, "")))

    def locate(self, text: str, *, in_any_case: bool = False) -> tuple[Path, int]:
        """The file and line where `text` was typed, or else of the element that shows it."""
        for path, written in self.inputs.items():
            data = written.lower() if in_any_case else written
            for spelling in (f'"{text}"', f'"{escape(text)}"', text):
                if text and (offset := data.find(spelling.encode())) >= 0:
                    return path, data.count(b"\n", 0, offset) + 1
        text_part = self.body.with_name(TEXT_FILE)
        is_in_html = text in self.mail.html or escape(text) in self.mail.html
        if text_part in self.inputs and text in self.mail.text and not is_in_html:
            return text_part, 1
        return self.showing(text)

    def showing(self, text: str) -> tuple[Path, int]:
        if self.document is None:
            return self.body, 1
        for element in self.document.skeleton.root.walk():
            for part in (element.content, *element.attributes.values()):
                filled = self.document.filled(part)
                if text and (text in filled or escape(text) in filled):
                    return element.path, element.line
        return self.body, 1


def _urls_in_mjml(document: Document, element: Element, base: str) -> Iterator[MailUrl]:
    attributes = document.skeleton.cascade.body.get(element, element.attributes)
    for name in _IN_MJML.get(element.tag, ()):
        if value := attributes.get(name):
            yield MailUrl(element.tag, name, attribute_text(document.filled(base + value)).strip())
    if element.content and element.tag != "mj-style":
        yield from _urls_in(document.filled(element.content))
    base = attributes.get("base-url", "") if element.tag == "mj-navbar" else ""
    for child in element.children if element.tag != "mj-attributes" else ():
        yield from _urls_in_mjml(document, child, base)


def _urls_in(html: str) -> Iterator[MailUrl]:
    """This includes those inside the conditional comments that only Outlook reads."""
    if "=" not in html or not _MAY_HOLD_ADDRESS.search(html.lower()):
        return
    for tag in scan(html, conditions=True):
        for attribute in tag.attributes if tag.kind is TokenKind.START_TAG else ():
            if attribute.name in _IN_HTML:
                yield MailUrl(tag.name, attribute.name, attribute.value.strip())


def inbox_findings(rendered: Rendered) -> Iterator[Finding]:
    mail, body = rendered.mail, rendered.body
    if len(mail.subject) > SUBJECT_MAX_CHARS:
        yield Finding(
            "long-subject",
            "warning",
            body.with_name(SUBJECT_FILE),
            1,
            English(
                "the subject has %(count)s characters%(label)s; inboxes will cut it",
                count=len(mail.subject),
                label=rendered.label,
            ),
            English("Keep it to %(limit)s, with what matters first.", limit=SUBJECT_MAX_CHARS),
        )
    if mail.html and not mail.preheader:
        yield Finding(
            "no-preheader",
            "warning",
            body,
            1,
            English("there is no preheader, so inboxes show the body's first words"),
            _PREHEADER_HINTS[BodyFormat(body.name)],
        )
    if (size := len(mail.html.encode())) >= GMAIL_CLIP_BYTES:
        yield Finding(
            "gmail-clip",
            "warning",
            body,
            1,
            English(
                "the HTML weighs %(size)s kB%(label)s; Gmail clips it from about 100 kB",
                size=size // 1000,
                label=rendered.label,
            ),
            English("Shorten it, or put long lists in one <mj-table>, not in a section each."),
        )
