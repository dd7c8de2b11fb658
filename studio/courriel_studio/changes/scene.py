"""What one page shows: a change, and one of its renders before and after."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from courriel.changes.comparison import Comparison
from courriel.changes.diff import Diff
from courriel.changes.edits import ELEMENTS, IMAGE, MARKUP, struck
from courriel.changes.grouping import Change
from courriel.changes.outlines import outlined
from courriel.changes.side import Rendering, Variant
from courriel.mail import Mail
from courriel_studio.workspace.documents import in_scheme, text_page, with_images_embedded

_COLOR = re.compile(r"#(?:[0-9a-f]{3,4}){1,2}|rgba?\([\d.,%\s]+\)", re.IGNORECASE)

PageAddress = Callable[[Change, Variant], str | None]
"""The page of a render. None if a report leaves it out."""


@dataclass(frozen=True)
class BeforeAndAfter:
    comparison: Comparison
    variant: Variant
    earlier_name: str

    @cached_property
    def renderings(self) -> tuple[Rendering, Rendering]:
        return self.comparison.renderings(self.variant, self.earlier_name)

    @cached_property
    def mails(self) -> list[Mail | None]:
        return [each if isinstance(each, Mail) else None for each in self.renderings]

    @cached_property
    def documents(self) -> list[str]:
        """For the two frames. One is empty if that side has no render."""
        old, new = self.mails
        if old and new and self.comparison.hosts_images:
            old, new = self.comparison.with_edited_images(self.variant, old, new)
        htmls = [mail.html if mail else "" for mail in (old, new)]
        if old and new and all(htmls):
            htmls = list(outlined(old.html, new.html))
        return [
            _document(mail, html) if mail else ""
            for mail, html in zip((old, new), htmls, strict=True)
        ]

    def struck(self, part: str) -> list[tuple[str, str, str]]:
        texts = [getattr(mail, part) for mail in self.mails if mail]
        return list(struck(texts[0], texts[-1])) if texts else []


def _document(mail: Mail, html: str) -> str:
    return in_scheme(with_images_embedded(html, mail.images), "light") or text_page(mail.text)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def change_id(change: Change) -> str:
    """The same from one save to the next, so that the page stays on its change."""
    return short_hash(repr((change.kind, change.about, change.names)))


def nearest(change: Change, wanted: Variant) -> Variant:
    """The render of this change that best matches: first by mail, then locale, then sample."""
    variants = (each.variant for each in change.differences)
    return max(variants, key=lambda variant: tuple(map(str.__eq__, variant, wanted)))


def page_context(
    diff: Diff, change: Change, scene: BeforeAndAfter, address: PageAddress
) -> dict[str, Any]:
    shown = scene.variant
    by_mail: dict[str, list[Variant]] = {}
    for each in change.differences:
        by_mail.setdefault(each.variant.mail, []).append(each.variant)

    def choices(field: str, variants: list[Variant]) -> dict[str, str | None]:
        """For each value of the field, the page that is most like this one."""
        pages: dict[str, str | None] = {}
        for variant in sorted(variants, key=lambda v: tuple(map(str.__ne__, v[1:], shown[1:]))):
            value = getattr(variant, field)
            pages[value] = pages.get(value) or address(change, variant)
        return {getattr(variant, field): pages[getattr(variant, field)] for variant in variants}

    return {
        "changes": [(each, address(each, each.differences[0].variant)) for each in diff.changes],
        "mail_count": diff.mail_count,
        "change": change,
        "scene": scene,
        "mails": choices("mail", [each.variant for each in change.differences]),
        "locales": choices("locale", by_mail[shown.mail]),
        "samples": choices("sample", by_mail[shown.mail]),
        "looks": {"elements": ELEMENTS, "image": IMAGE, "markup": MARKUP},
        "is_color": _COLOR.fullmatch,
    }
