"""Each provider's webhooks, written and signed as its documentation says."""

import hmac
import json
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from secrets import token_hex

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa

TOPIC = "arn:aws:sns:eu-west-3:123456789012:mail-events"
CERTIFICATE_PATH = "/SimpleNotificationService-0123abcd.pem"
UNKNOWN_USER = "550 5.1.1 User unknown"

_SENDGRID_KEY = ec.generate_private_key(ec.SECP256R1())
_PUBLIC = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
SECRETS = {
    "postmark": "hooks:pass word",
    "brevo": "hooks:pâté",
    "dsn": "postfix:secret",
    "mailgun": "key-signing",
    "resend": "whsec_" + b64encode(b"resend's key").decode(),
    "sendgrid": b64encode(_SENDGRID_KEY.public_key().public_bytes(*_PUBLIC)).decode(),
}
"""SES's comes from `serving_sns`."""


@dataclass(frozen=True)
class Told:
    """What a provider tells of a mail. `type` is one of our own names."""

    type: str
    reference: str = ""
    to: str = "zoe@example.com"
    reply: str = UNKNOWN_USER
    provider_id: str = "not-a-known-id"
    message_id: str = "<not-known@example.com>"
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    id: str = field(default_factory=token_hex)


def webhook(provider, told):
    """The headers and the body."""
    return signed(provider, PAYLOADS[provider](told))


def signed(provider, payload, age=0):
    stamp = str(int(time.time() - age))
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    if provider == "ses":
        return {}, json.dumps(sns_message(age, Message=body.decode(errors="replace"))).encode()
    if provider == "mailgun":
        token = token_hex(25)
        digest = hmac.new(SECRETS[provider].encode(), f"{stamp}{token}".encode(), "sha256")
        signature = {"timestamp": stamp, "token": token, "signature": digest.hexdigest()}
        return {}, b'{"signature": %b, "event-data": %b}' % (json.dumps(signature).encode(), body)
    if provider == "sendgrid":
        signature = _SENDGRID_KEY.sign(stamp.encode() + body, ec.ECDSA(hashes.SHA256()))
        name = "X-Twilio-Email-Event-Webhook"
        return {f"{name}-Timestamp": stamp, f"{name}-Signature": _base64(signature)}, body
    if provider == "resend":
        id = f"msg_{hmac.new(b'', body, 'sha256').hexdigest()[:20]}"  # the same on each try
        signature = hmac.digest(b"resend's key", f"{id}.{stamp}.".encode() + body, "sha256")
        signatures = f"v1,{_base64(b'of the last secret')} v1,{_base64(signature)}"
        return {"svix-id": id, "svix-timestamp": stamp, "svix-signature": signatures}, body
    return {"Authorization": f"Basic {_base64(SECRETS[provider].encode())}"}, body


def sns_message(age=0, **fields):
    moment = datetime.now(UTC) - timedelta(seconds=age)
    message = {
        "Type": "Notification",
        "MessageId": token_hex(),
        "TopicArn": TOPIC,
        "Timestamp": moment.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
        "SignatureVersion": "1",
        "SigningCertURL": f"https://sns.eu-west-3.amazonaws.com{CERTIFICATE_PATH}",
    } | fields
    names = sorted(message.keys() - {"SignatureVersion", "SigningCertURL"})
    text = "".join(f"{name}\n{message[name]}\n" for name in names)
    digest = hashes.SHA1() if message["SignatureVersion"] == "1" else hashes.SHA256()
    signature = _sns_key().sign(text.encode(), padding.PKCS1v15(), digest)
    return message | {"Signature": _base64(signature)}


@contextmanager
def serving_sns():
    """Yields a server with every provider's `secrets`, and the paths that it was `asked` for."""
    name, now = x509.Name.from_rfc4514_string("CN=sns.amazonaws.com"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, _sns_key().public_key(), 1, now, now)
    pem = builder.sign(_sns_key(), hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            known = self.path == CERTIFICATE_PATH or self.path.startswith("/?Action=")
            self.send_response(server.status if known else 404)
            self.end_headers()
            self.wfile.write(server.certificate)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.certificate = [], 200, pem
        server.secrets = SECRETS | {
            "ses": f"{TOPIC}?endpoint=http://127.0.0.1:{server.server_port}"
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@cache
def _sns_key():
    return rsa.generate_private_key(65537, 2048)


def _base64(data):
    return b64encode(data).decode()


def _ses(told):
    to = [{"emailAddress": f"Zoé <{told.to}>", "diagnosticCode": f"smtp; {told.reply}"}]
    name, about = {
        "delivered": ("Delivery", {"recipients": [told.to], "smtpResponse": "250 OK"}),
        "deferred": ("DeliveryDelay", {"delayedRecipients": to}),
        "bounced": ("Bounce", {"bounceType": "Permanent", "bounceSubType": "General"}),
        "soft_bounced": ("Bounce", {"bounceType": "Transient", "bounceSubType": "MailboxFull"}),
        "complained": ("Complaint", {"complainedRecipients": to, "complaintSubType": None}),
        "dropped": ("Reject", {"reason": "Bad content"}),
        "unsubscribed": ("Subscription", {"newTopicPreferences": {"unsubscribeAll": True}}),
    }[told.type]
    about |= {"bouncedRecipients": to} if name == "Bounce" else {}
    about |= {"timestamp": told.at.isoformat(), "feedbackId": told.id}
    mail = {
        "messageId": told.provider_id,
        "destination": [told.to],
        "headers": [{"name": "Message-ID", "value": told.message_id}],
        "tags": {"courriel": [told.reference]} if told.reference else {},
    }
    return {"eventType": name, "mail": mail, name[0].lower() + name[1:]: about}


def _postmark(told):
    at = told.at.isoformat(timespec="microseconds").replace("+00:00", "1Z")  # it has seven digits
    bounce = {
        "RecordType": "Bounce",
        "ID": int(told.id[:12], 16),
        "Email": told.to,
        "BouncedAt": at,
    }
    return {
        "delivered": {"RecordType": "Delivery", "Recipient": told.to, "DeliveredAt": at},
        "deferred": bounce | {"Type": "Transient"},
        "bounced": bounce | {"Type": "HardBounce"},
        "soft_bounced": bounce | {"Type": "SpamNotification"},
        "complained": bounce | {"RecordType": "SpamComplaint", "Type": "SpamComplaint"},
        "dropped": bounce | {"Type": "SMTPApiError"},
        "unsubscribed": {
            "RecordType": "SubscriptionChange",
            "Recipient": told.to,
            "ChangedAt": at,
            "Origin": "Recipient",
            "SuppressSending": True,
            "SuppressionReason": "ManualSuppression",
        },
    }[told.type] | {
        "MessageID": told.provider_id,
        "Details": told.reply,
        "Metadata": {"courriel": told.reference},
    }


def _mailgun(told):
    failed = {"event": "failed", "severity": "permanent"}
    return {
        "deferred": failed | {"severity": "temporary", "reason": "generic"},
        "bounced": failed | {"reason": "bounce"},
        "soft_bounced": failed | {"reason": "espblock"},
        "dropped": failed | {"reason": "suppress-bounce"},
    }.get(told.type, {"event": told.type}) | {
        "id": told.id,
        "timestamp": told.at.timestamp(),
        "recipient": told.to,
        "user-variables": {"courriel": told.reference},
        "message": {"headers": {"message-id": told.message_id.strip("<>")}},
        "delivery-status": {"code": 550, "message": told.reply, "description": ""},
    }


def _sendgrid(told):
    event = {
        "bounced": {"event": "bounce", "type": "bounce"},
        "soft_bounced": {"event": "bounce", "type": "blocked"},
        "complained": {"event": "spamreport"},
        "unsubscribed": {"event": "group_unsubscribe"},
    }.get(told.type, {"event": told.type}) | {
        "email": told.to,
        "timestamp": int(told.at.timestamp()),
        "sg_event_id": told.id,
        "sg_message_id": f"{told.provider_id}.recvd-5f54b5d587-pczjm-1-67BADEEA-6.0",
        "smtp-id": told.message_id,
        "reason": told.reply,
    }
    return [event | ({"courriel": told.reference} if told.reference else {})]


def _resend(told):
    bounce = {"subType": "General", "message": "It bounced.", "diagnosticCode": [told.reply]}
    name, about = {
        "deferred": ("delivery_delayed", {}),
        "bounced": ("bounced", {"bounce": bounce | {"type": "Permanent"}}),
        "soft_bounced": ("bounced", {"bounce": bounce | {"type": "Transient"}}),
        "dropped": ("failed", {"failed": {"reason": "reached_daily_quota"}}),
    }.get(told.type, (told.type, {}))
    data = {"email_id": told.provider_id, "to": [told.to], "tags": {"courriel": told.reference}}
    return {"type": f"email.{name}", "created_at": told.at.isoformat(), "data": data | about}


def _brevo(told):
    names = {"bounced": "hard_bounce", "soft_bounced": "soft_bounce"}
    return {
        "event": (names | {"complained": "spam", "dropped": "blocked"}).get(told.type, told.type),
        "id": 7,  # of the webhook, not of the event
        "email": told.to,
        "ts_epoch": int(told.at.timestamp() * 1000),
        "message-id": f"<{told.provider_id}>",
        "reason": told.reply,
        "X-Mailin-custom": json.dumps({"courriel": told.reference}),
    }


def _dsn(told):
    if told.type in ("complained", "unsubscribed"):
        kind = "feedback-report"
        fields = (
            f"Feedback-Type: {'abuse' if told.type == 'complained' else 'opt-out'}\n"
            f"Original-Envelope-Id: {told.reference}\nOriginal-Rcpt-To: <{told.to}>"
        )
    else:
        kind = "delivery-status"
        action = {"delivered": "delivered", "deferred": "delayed"}.get(told.type, "failed")
        fields = (
            f"Reporting-MTA: dns; relay.test\nOriginal-Envelope-Id: {told.reference}\n\n"
            f"Final-Recipient: rfc822; {told.to}\nAction: {action}\n"
            f"Status: {'5.0.0' if told.type == 'bounced' else '4.4.7'}\n"
            f"Diagnostic-Code: smtp;\n {told.reply}"
        )
    return (
        f"Date: {format_datetime(told.at)}\n"
        f'Content-Type: multipart/report; report-type={kind};\n\tboundary="a/b"\n\n'
        f"--a/b\n\nThis is the mail system.\n--a/b\nContent-Type: message/{kind}\n\n{fields}\n\n"
        f"--a/b\nContent-Type: text/rfc822-headers\n\nMessage-ID: {told.message_id}\n\n--a/b--\n"
    ).encode()


PAYLOADS = {
    "ses": _ses,
    "postmark": _postmark,
    "mailgun": _mailgun,
    "sendgrid": _sendgrid,
    "resend": _resend,
    "brevo": _brevo,
    "dsn": _dsn,
}
