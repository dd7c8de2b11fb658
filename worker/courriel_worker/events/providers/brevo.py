"""Brevo: one event or a batch in each request, behind a password. Its events have no id."""

from courriel_worker.events.report import Clues, EventType, Report, hard_bounce
from courriel_worker.events.webhook import JsonValue, Reader, behind_password, moment, read_batch

_TYPES = {
    "delivered": EventType.DELIVERED,
    "deferred": EventType.DEFERRED,
    "hard_bounce": EventType.BOUNCED,
    "invalid_email": EventType.BOUNCED,
    "soft_bounce": EventType.SOFT_BOUNCED,
    "spam": EventType.COMPLAINED,
    "complaint": EventType.COMPLAINED,
    "blocked": EventType.DROPPED,
    "error": EventType.DROPPED,
    "unsubscribe": EventType.UNSUBSCRIBED,
    "unsubscribed": EventType.UNSUBSCRIBED,
}


def reader(secret: str) -> Reader:
    return behind_password("brevo", secret, lambda webhook: read_batch(webhook.json(), _read_event))


def _read_event(event: JsonValue) -> list[Report]:
    if not (kind := _TYPES.get(event.require("event"))):
        return []
    detail, message_id = event.text("reason"), event.text("message-id")
    report = Report(
        hard_bounce(detail) if kind is EventType.BOUNCED else kind,
        Clues(event.text("X-Mailin-custom"), message_id, message_id),
        event.require("email"),
        moment(event.text("ts_epoch") or event.text("ts_event")),  # only the first is always UTC
        detail,
    )
    return [report]
