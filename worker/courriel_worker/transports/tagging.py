"""Passing a mail's reference to a provider over SMTP, so that its events can bring it back."""

import json
import re
from collections.abc import Callable, Container
from dataclasses import dataclass

from courriel.message.headers import fold
from courriel_worker.transports.seam import REFERENCE_NAME


def _alone(own: str, reference: str) -> str:
    return reference


def _in_list(own: str, reference: str) -> str:
    return f"{REFERENCE_NAME}={reference}" + (f", {own}" if own else "")


def in_json(own: str, reference: str, under: str | None = None) -> str:
    """Add the reference to the mail's own value, unless that value is not a JSON object."""
    try:
        value = json.loads(own or "{}")
        (value.setdefault(under, {}) if under else value)[REFERENCE_NAME] = reference
    except (ValueError, TypeError, AttributeError, RecursionError):
        return own
    return json.dumps(value)


def _in_unique_args(own: str, reference: str) -> str:
    return in_json(own, reference, "unique_args")


@dataclass(frozen=True)
class Tagging:
    """How one provider takes the reference."""

    hosts: str
    """A pattern for the names of its SMTP hosts."""
    header: str
    write: Callable[[str, str], str]
    """The header's value, from the one that the mail already has and the reference."""
    id_in_reply: str | None = None
    """A pattern for the provider's id in its final reply, where events carry that same id."""
    rate_counts_recipients: bool = False

    def tagged(self, data: bytes, reference: str) -> bytes:
        field = re.compile(rb"(?im)^%b:(.*\n(?:[ \t].*\n)*)" % self.header.encode())
        found = field.search(data, 0, data.find(b"\r\n\r\n") + 2)
        own = _unfolded(found[1]) if found else ""
        if (value := self.write(own, reference)) == own:
            return data
        rest = data[: found.start()] + data[found.end() :] if found else data
        return fold(self.header, value).encode() + rest

    def provider_id(self, reply: str) -> str:
        found = self.id_in_reply and re.search(self.id_in_reply, reply)
        return found[1] if found else ""


_PROVIDERS = {
    "ses": Tagging(
        r"email-smtp(-fips)?\.[\w-]+\.(amazonaws\.com|api\.aws)",
        "X-SES-MESSAGE-TAGS",
        _in_list,
        id_in_reply=r"Ok ([\w-]{20,})",
        rate_counts_recipients=True,
    ),
    "postmark": Tagging(
        r"smtp(-broadcasts)?\.postmarkapp\.com", f"X-PM-Metadata-{REFERENCE_NAME}", _alone
    ),
    "mailgun": Tagging(r"smtp(\.eu)?\.mailgun\.org", "X-Mailgun-Variables", in_json),
    "sendgrid": Tagging(
        r"smtp(\.eu)?\.sendgrid\.net",
        "X-SMTPAPI",
        _in_unique_args,
        id_in_reply=r"queued as ([\w-]{20,})",
    ),
    "resend": Tagging(r"smtp\.resend\.com", "X-Courriel", _alone),
    "brevo": Tagging(r"smtp-relay\.(brevo|sendinblue)\.com", "X-Mailin-custom", in_json),
}


def tagging_for(host: str) -> Tagging | None:
    """None unless this is the host of a provider's own SMTP."""
    known = _PROVIDERS.values()
    return next((each for each in known if re.fullmatch(each.hosts, host.rstrip("."))), None)


def taggings_for(providers: Container[str]) -> list[Tagging]:
    return [tagging for name, tagging in _PROVIDERS.items() if name in providers]


def _unfolded(value: bytes) -> str:
    return value.decode(errors="replace").replace("\r\n", "").strip()
