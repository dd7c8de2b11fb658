"""Postmark: one event in each request, behind a password."""

from courriel_worker.events.report import Clues, EventType, Report, hard_bounce
from courriel_worker.events.webhook import JsonValue, Reader, Webhook, behind_password, moment
from courriel_worker.transports.seam import REFERENCE_NAME

# Automatic replies and the like come as bounces too, and are left out.
_BOUNCES = {
    "HardBounce": EventType.BOUNCED,
    "BadEmailAddress": EventType.BOUNCED,
    "Transient": EventType.DEFERRED,
    "SoftBounce": EventType.SOFT_BOUNCED,
    "DnsError": EventType.SOFT_BOUNCED,
    "Blocked": EventType.SOFT_BOUNCED,
    "DMARCPolicy": EventType.SOFT_BOUNCED,
    "SpamNotification": EventType.SOFT_BOUNCED,  # a spam filter refused it, and no one complained
    "VirusNotification": EventType.SOFT_BOUNCED,
    "Unknown": EventType.SOFT_BOUNCED,
    "SpamComplaint": EventType.COMPLAINED,
    "Unsubscribe": EventType.UNSUBSCRIBED,
    "SMTPApiError": EventType.DROPPED,
    "ManuallyDeactivated": EventType.DROPPED,
}


def reader(secret: str) -> Reader:
    return behind_password("postmark", secret, _read)


def _read(webhook: Webhook) -> list[Report]:
    event = JsonValue(webhook.json())
    if not (kind := _type(event)):
        return []
    detail = event.text("Details")
    report = Report(
        hard_bounce(detail) if kind is EventType.BOUNCED else kind,
        Clues(event["Metadata"].text(REFERENCE_NAME), event.text("MessageID")),
        event.text("Email") or event.require("Recipient"),
        moment(event.text("BouncedAt") or event.text("DeliveredAt") or event.text("ChangedAt")),
        detail,
        event.text("ID"),
    )
    return [report]


def _type(event: JsonValue) -> EventType | None:
    match event.require("RecordType"):
        case "Delivery":
            return EventType.DELIVERED
        case "Bounce":
            return _BOUNCES.get(event.require("Type"))
        case "SpamComplaint":
            return EventType.COMPLAINED
        # Postmark also sends this for bounces, complaints and operators' changes, which we skip.
        case "SubscriptionChange" if (
            event["SuppressSending"]
            and event.text("SuppressionReason") == "ManualSuppression"
            and event.text("Origin") not in ("Customer", "Admin")
        ):
            return EventType.UNSUBSCRIBED
    return None
