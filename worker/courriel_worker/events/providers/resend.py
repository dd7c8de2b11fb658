"""Resend: one event in each request, signed in the way of Standard Webhooks."""

import hmac
from datetime import timedelta
from functools import partial

from courriel_worker.events.report import Clues, EventType, Report, hard_bounce, judged_bounce
from courriel_worker.events.webhook import (
    JsonValue,
    Reader,
    Webhook,
    as_bytes,
    decoded,
    forged,
    malformed,
    moment,
    require_fresh,
    wrong_secret,
)
from courriel_worker.transports.seam import REFERENCE_NAME

_SIGNATURE_LASTS = timedelta(minutes=5)  # each try is signed anew
_TYPES = {
    "email.delivered": EventType.DELIVERED,
    "email.delivery_delayed": EventType.DEFERRED,
    "email.bounced": EventType.BOUNCED,
    "email.complained": EventType.COMPLAINED,
    "email.suppressed": EventType.DROPPED,
    "email.failed": EventType.DROPPED,
}


def reader(secret: str) -> Reader:
    if not (key := decoded(secret.removeprefix("whsec_"))):
        raise wrong_secret("resend", "the webhook's signing secret, which starts with whsec_")
    return partial(_read, key)


def _read(key: bytes, webhook: Webhook) -> list[Report]:
    event_id = _authenticate(key, webhook)
    event = JsonValue(webhook.json())
    if not (kind := _TYPES.get(event.require("type"))):
        return []
    data = event["data"]
    if not (recipients := [each.text() for each in data["to"].items()]):
        raise malformed("the event has no recipient")
    about = data["bounce"] or data["suppressed"] or data["failed"]
    reply = " ".join(each.text() for each in about["diagnosticCode"].items()).strip()
    if kind is EventType.BOUNCED:
        kind = _bounce(about, reply)
    clues = Clues(_reference(data), data.text("email_id"), data.text("message_id"))
    at = moment(event.text("created_at"))
    detail = reply or about.text("message") or about.text("reason")
    # By Resend's specification, `to` holds only those concerned. It has been seen to hold everyone.
    is_certain = len(recipients) == 1
    return [Report(kind, clues, each, at, detail, event_id, is_certain) for each in recipients]


def _bounce(bounce: JsonValue, reply: str) -> EventType:
    """Resend defines this event as a permanent refusal, and does not always give it a type."""
    message = bounce.text("message")
    if "Suppress" in bounce.text("subType") or "has suppressed sending" in message:
        return EventType.DROPPED
    if kind := bounce.text("type"):
        return hard_bounce(reply) if kind == "Permanent" else EventType.SOFT_BOUNCED
    is_said_to_be_hard = not message or "hard bounce" in message
    return hard_bounce(reply) if is_said_to_be_hard else judged_bounce(f"{reply} {message}")


def _authenticate(key: bytes, webhook: Webhook) -> str:
    event_id, timestamp = webhook.header("svix-id"), webhook.header("svix-timestamp")
    wanted = hmac.digest(key, as_bytes(f"{event_id}.{timestamp}.") + webhook.body, "sha256")
    # While a secret is being replaced, there is a signature for each.
    given = (each[3:] for each in webhook.header("svix-signature").split() if each[:3] == "v1,")
    if not any(hmac.compare_digest(decoded(each), wanted) for each in given):
        raise forged()
    require_fresh(moment(timestamp), _SIGNATURE_LASTS)
    return event_id


def _reference(data: JsonValue) -> str:
    """A tag, or a header for a mail that went over SMTP."""
    headers = {each.text("name").lower(): each.text("value") for each in data["headers"].items()}
    return data["tags"].text(REFERENCE_NAME) or headers.get(f"x-{REFERENCE_NAME}", "")
