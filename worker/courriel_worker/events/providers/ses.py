"""Amazon SES: the events of a configuration set, or an identity's notifications, through SNS."""

import json
from functools import partial

from courriel_worker.events.providers.sns import Topics, read_topics
from courriel_worker.events.report import Clues, EventType, Report, hard_bounce
from courriel_worker.events.webhook import JsonValue, Reader, Webhook, malformed, moment
from courriel_worker.transports.seam import REFERENCE_NAME

_Outcome = tuple[EventType, str, str]
"""What happened, to whom, and what was said."""


def reader(secret: str) -> Reader:
    return partial(_read, read_topics(secret))


def _read(topics: Topics, webhook: Webhook) -> list[Report]:
    notification = topics.open(webhook)
    # SES greets a new topic with a plain sentence.
    if not notification or notification.text("Message").startswith("Successfully validated"):
        return []
    try:
        event = JsonValue(json.loads(notification.text("Message")))
    except (ValueError, RecursionError):
        raise malformed("the notification does not hold an event of SES") from None
    name = event.text("notificationType") or event.require("eventType")
    about = event[name[0].lower() + name[1:]]
    outcomes = _outcomes(name, about, event["mail"])
    clues = _clues(event["mail"])
    at = moment(about.text("timestamp") or notification.text("Timestamp"))
    # A configuration set and an identity may both publish an event. The feedback id is the same.
    event_id = about.text("feedbackId") or notification.text("MessageId")
    # For a complaint or an unsubscribe, SES lists every recipient who may have made it.
    is_certain = name not in ("Complaint", "Subscription") or len(outcomes) == 1
    return [
        Report(kind, clues, recipient, at, detail, event_id, is_certain)
        for kind, recipient, detail in outcomes
    ]


def _outcomes(name: str, about: JsonValue, mail: JsonValue) -> list[_Outcome]:
    everyone = [each.text() for each in mail["destination"].items()]
    match name:
        case "Delivery":
            reply = about.text("smtpResponse")
            return [(EventType.DELIVERED, to.text(), reply) for to in about["recipients"].items()]
        case "DeliveryDelay":
            return [
                (EventType.DEFERRED, to.require("emailAddress"), to.text("diagnosticCode"))
                for to in about["delayedRecipients"].items()
            ]
        case "Bounce":
            return [_bounce(about, to) for to in about["bouncedRecipients"].items()]
        case "Complaint" if about.text("complaintFeedbackType") not in ("not-spam", "auth-failure"):
            # With a subtype, SES held the mail back because of an earlier complaint.
            held_back = about.text("complaintSubType")
            kind = EventType.DROPPED if held_back else EventType.COMPLAINED
            recipients = about["complainedRecipients"].items()
            return [(kind, to.require("emailAddress"), held_back) for to in recipients]
        case "Reject":
            return [(EventType.DROPPED, to, about.text("reason")) for to in everyone]
        case "Subscription" if _opts_out(about["newTopicPreferences"]):
            return [(EventType.UNSUBSCRIBED, to, "") for to in everyone]
    return []


def _bounce(bounce: JsonValue, recipient: JsonValue) -> _Outcome:
    subtype, reply = bounce.text("bounceSubType"), recipient.text("diagnosticCode")
    if "Suppress" in subtype:
        kind = EventType.DROPPED
    elif bounce.text("bounceType") == "Permanent":
        kind = hard_bounce(f"{recipient.text('status')} {reply}")
    else:
        kind = EventType.SOFT_BOUNCED
    return kind, recipient.require("emailAddress"), reply or subtype


def _opts_out(preferences: JsonValue) -> bool:
    topics = preferences["topicSubscriptionStatus"].items()
    statuses = {topic.text("subscriptionStatus") for topic in topics}
    return bool(preferences["unsubscribeAll"]) or statuses == {"OptOut"}


def _clues(mail: JsonValue) -> Clues:
    """Only a configuration set's events have tags. `headers` are those that we sent."""
    headers = {each.text("name").lower(): each.text("value") for each in mail["headers"].items()}
    tags = " ".join(each.text() for each in mail["tags"][REFERENCE_NAME].items())
    return Clues(
        tags or headers.get("x-ses-message-tags", ""),
        mail.text("messageId"),
        headers.get("message-id", ""),
    )
