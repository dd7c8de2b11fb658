"""Mailgun: one event in each request. Its signature covers a time and a token, not the event."""

import hmac
from datetime import timedelta
from functools import partial

from courriel_worker.events.report import Clues, EventType, Report, hard_bounce, judged_bounce
from courriel_worker.events.webhook import (
    JsonValue,
    Reader,
    Webhook,
    as_bytes,
    forged,
    moment,
    require_fresh,
)
from courriel_worker.transports.seam import REFERENCE_NAME

# Mailgun tries for eight hours, and does not promise to sign each try anew.
_SIGNATURE_LASTS = timedelta(hours=9)
_TYPES = {
    "delivered": EventType.DELIVERED,
    "complained": EventType.COMPLAINED,
    "unsubscribed": EventType.UNSUBSCRIBED,
}


def reader(secret: str) -> Reader:
    return partial(_read, as_bytes(secret))


def _read(key: bytes, webhook: Webhook) -> list[Report]:
    payload = JsonValue(webhook.json())
    signature = _authenticate(key, payload["signature"])
    event = payload["event-data"]
    status = event["delivery-status"]
    words = status.text("message") or status.text("description")
    codes = (status.text(name) for name in ("code", "enhanced-code"))
    detail = " ".join([*(code for code in codes if code not in words), words]).strip()
    name = event.require("event")
    if not (kind := _failure(event, detail) if name == "failed" else _TYPES.get(name)):
        return []
    message_id = event["message"]["headers"].text("message-id")  # also Mailgun's id for the mail
    report = Report(
        kind,
        Clues(event["user-variables"].text(REFERENCE_NAME), message_id, message_id),
        event.require("recipient"),
        moment(event.text("timestamp")),
        detail,
        event.text("id"),
        nonce=signature,
    )
    return [report]


def _authenticate(key: bytes, signature: JsonValue) -> str:
    timestamp = signature.text("timestamp")
    wanted = hmac.new(key, as_bytes(timestamp + signature.text("token")), "sha256").hexdigest()
    # A subaccount's events are also signed with the key of its parent.
    given = (as_bytes(signature.text(name)) for name in ("signature", "parent-signature"))
    if not any(hmac.compare_digest(each, wanted.encode()) for each in given):
        raise forged()
    require_fresh(moment(timestamp), _SIGNATURE_LASTS)
    return wanted


def _failure(event: JsonValue, detail: str) -> EventType:
    if event.text("severity") != "permanent":
        return EventType.DEFERRED
    reason = event.text("reason")
    if reason in ("old", "espblock", "blacklisted"):
        return EventType.SOFT_BOUNCED
    if reason.startswith("suppress-"):
        return EventType.DROPPED
    return hard_bounce(detail) if reason == "bounce" else judged_bounce(detail)
