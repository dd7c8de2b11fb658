"""django-allauth's mails, rendered by courriel."""

import re
from dataclasses import dataclass
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context as allauth_context
from django.contrib.sites.shortcuts import get_current_site
from django.template.loader import render_to_string
from django.utils import timezone, translation

from courriel.django.backend import PLACEHOLDER_SENDERS
from courriel.django.conf import outbox_connection
from courriel.mailer import default_mailer

# allauth's sign-up confirmation only includes the other mail, so one design serves both.
_ALIKE = {"email_confirmation_signup": "email_confirmation"}


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]
    url: str | None
    """The link at the end of the paragraph, if it has one."""
    is_code: bool


class AccountAdapter(DefaultAccountAdapter):
    """Sends `account/email/NAME` as the mail `allauth/NAME`, or else as `allauth/default`.

    With neither, allauth's own plain mail goes out.
    """

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        mailer, name = default_mailer(), template_prefix.rpartition("/")[2]
        candidates = (f"allauth/{each}" for each in (name, _ALIKE.get(name), "default") if each)
        template = next((c for c in candidates if (mailer.settings.templates / c).is_dir()), None)
        if template is None:
            super().send_mail(template_prefix, email, context)
            return
        request = allauth_context.request
        context = {"email": email, "current_site": get_current_site(request), **context}
        context.setdefault("request", request)
        plain = self.render_mail(template_prefix, email, context)
        frame = render_to_string("account/email/base_message.txt", context)
        del context["request"]  # a designer's template has no use for its cookies and its form
        context |= {
            "subject": str(plain.subject).removeprefix(self.format_email_subject("")),
            "paragraphs": _paragraphs(str(plain.body), frame, context),
        }
        mailer.render_and_enqueue(
            outbox_connection(),
            template,
            to=plain.to,
            cc=plain.cc,
            bcc=plain.bcc,
            reply_to=plain.reply_to,
            headers=plain.extra_headers,
            sender=None if plain.from_email in PLACEHOLDER_SENDERS else plain.from_email,
            context=context,
            locale=translation.get_language(),
            timezone=timezone.get_current_timezone_name(),
            tags={"allauth": name},
        )


def _paragraphs(text: str, frame: str, context: dict[str, Any]) -> list[Paragraph]:
    """The paragraphs of `text`, less the greeting and thanks in `frame`: a layout has its own."""
    # Only allauth's own addresses become links, and never one in a user's name or browser.
    urls = [str(value) for name, value in context.items() if name.endswith("_url") and value]
    paragraphs, around = [], _blocks(frame)
    for block in (block for block in _blocks(text) if block not in around):
        url = next((url for url in urls if block.endswith(url)), None)
        lines = block.removesuffix(url or "").strip().splitlines()
        paragraphs.append(Paragraph(lines, url, is_code=block == context.get("code")))
    return paragraphs


def _blocks(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip())
