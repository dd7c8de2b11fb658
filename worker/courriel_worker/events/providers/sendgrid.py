"""SendGrid: a batch of events in each request, signed with ECDSA."""

import re
from datetime import timedelta
from functools import partial

from courriel_worker.events.report import Clues, EventType, Report, hard_bounce
from courriel_worker.events.webhook import (
    JsonValue,
    Reader,
    Webhook,
    as_bytes,
    decoded,
    forged,
    malformed,
    missing_extra,
    moment,
    read_batch,
    require_fresh,
    wrong_secret,
)
from courriel_worker.transports.seam import REFERENCE_NAME

try:
    from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ec import ECDSA, EllipticCurvePublicKey
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import load_der_public_key
except ImportError:
    raise missing_extra("sendgrid") from None

# SendGrid tries for a day, and does not promise to sign each try anew.
_SIGNATURE_LASTS = timedelta(hours=25)
_TYPES = {
    "delivered": EventType.DELIVERED,
    "deferred": EventType.DEFERRED,
    "bounce": EventType.SOFT_BOUNCED,
    "dropped": EventType.DROPPED,
    "spamreport": EventType.COMPLAINED,
    "unsubscribe": EventType.UNSUBSCRIBED,
    "group_unsubscribe": EventType.UNSUBSCRIBED,
}


def reader(secret: str) -> Reader:
    """The key is base64, as SendGrid shows it, or the same in PEM's frame."""
    try:
        key = load_der_public_key(decoded(re.sub(r"-----[A-Z ]+-----|\s", "", secret)))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, EllipticCurvePublicKey):
        raise wrong_secret("sendgrid", "the verification key of its signed Event Webhook")
    return partial(_read, key)


def _read(key: EllipticCurvePublicKey, webhook: Webhook) -> list[Report]:
    timestamp = webhook.header("x-twilio-email-event-webhook-timestamp")
    signature = decoded(webhook.header("x-twilio-email-event-webhook-signature"))
    try:
        key.verify(signature, as_bytes(timestamp) + webhook.body, ECDSA(SHA256()))
    except InvalidSignature:
        raise forged() from None
    require_fresh(moment(timestamp), _SIGNATURE_LASTS)
    if not isinstance(events := webhook.json(), list):
        raise malformed("the body is not a list of events")
    return read_batch(events, _read_event)


def _read_event(event: JsonValue) -> list[Report]:
    name = event.require("event")
    if not (kind := _TYPES.get(name)):
        return []
    detail = event.text("response") or event.text("reason")
    if name == "bounce" and event.text("type") in ("bounce", ""):  # else blocked, or expired
        kind = hard_bounce(f"{event.text('status')} {detail}")
    clues = Clues(
        event.text(REFERENCE_NAME),
        event.text("sg_message_id").partition(".")[0],  # the rest names one of its servers
        event.text("smtp-id"),
    )
    at = moment(event.text("timestamp"))
    return [Report(kind, clues, event.require("email"), at, detail, event.text("sg_event_id"))]
