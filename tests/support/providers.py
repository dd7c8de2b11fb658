"""Stand-ins for the providers' APIs, on loopback. Each reads a request as its provider's spec says.

`scripts/check_providers.py` holds the requests and these answers against the specs themselves.
"""

import hashlib
import hmac
import json
import re
import uuid
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.utils import getaddresses
from functools import cached_property
from typing import NamedTuple

from courriel.message.reader import read_message
from courriel_worker.transports.choice import choose_transport, first_url
from tests.support.http_server import Answer, AnsweringServer

KEY = "Secret.Key-0123456789"
LOGINS = {
    "brevo": KEY,
    "mailgun": f"{KEY}@mg.example.com",
    "postmark": KEY,
    "resend": KEY,
    "sendgrid": KEY,
    "ses": f"AKIDEXAMPLE:{KEY}/+@eu-west-3",
}
TAKE_BYTES = ("mailgun", "ses")
TAKE_FIELDS = ("brevo", "postmark", "resend", "sendgrid")


def first_transport(settings):
    return choose_transport(first_url(settings), settings)


@dataclass
class Posted:
    """A mail as the provider understood it."""

    sender: tuple
    to: list
    cc: list
    bcc: list
    reference: str
    subject: str = ""
    text: str | None = None
    html: str | None = None
    reply_to: list = field(default_factory=list)
    headers: dict = field(default_factory=dict)
    files: list = field(default_factory=list)
    """Each with its name, its bytes and its content id."""
    idempotency_key: str | None = None
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def recipients(self):
        return [address for _, address in (*self.to, *self.cc, *self.bcc)]


def _mailboxes(texts):
    texts = [texts] if isinstance(texts, str) else texts or []
    decode = policy.default.header_factory
    return [(str(decode("Subject", name)), address) for name, address in getaddresses(texts)]


def _people(objects):
    return [(each.get("name", ""), each["email"]) for each in objects or []]


class PostedBytes:
    """Reads as a `Posted`. It is parsed only on demand, which a long run has no time for."""

    idempotency_key = None

    def __init__(self, data, envelope, reference):
        self.data, self.recipients, self.reference = data, envelope, reference
        self.to, self.id = envelope, str(uuid.uuid4())

    def __getattr__(self, name):
        return getattr(self._parsed, name)

    @cached_property
    def _parsed(self):
        return _parse(self.data)


def _parse(data):
    mail = read_message(data)
    return Posted(
        *_mailboxes(mail.headers["from"]),
        *([], [], [], None, mail.headers.get("subject"), mail.text, mail.html),
        _mailboxes(mail.headers.get("reply-to")),
        mail.headers,
        [(each.filename, each.data, each.content_id) for each in mail.images]
        + [(each.filename, each.data, None) for each in mail.attachments],
    )


def _read_ses(headers, body):
    fields = json.loads(body)
    [tag] = fields["EmailTags"]
    assert tag["Name"] == "courriel"
    envelope = [address for group in fields["Destination"].values() for address in group]
    return PostedBytes(b64decode(fields["Content"]["Raw"]["Data"]), envelope, tag["Value"])


def read_form(headers, body):
    boundary = headers["Content-Type"].partition("boundary=")[2].encode()
    form = {}
    for part in (b"\r\n" + body).split(b"\r\n--" + boundary)[1:-1]:
        head, _, value = part[2:].partition(b"\r\n\r\n")
        name = message_from_bytes(head).get_param("name", header="Content-Disposition")
        form.setdefault(name, []).append(value)
    return form


def _read_mailgun(headers, body):
    form = read_form(headers, body)
    envelope = [address.decode() for address in form["to"]]
    return PostedBytes(form["message"][0], envelope, form["v:courriel"][0].decode())


def _read_postmark(headers, body):
    fields = json.loads(body)
    return Posted(
        *_mailboxes(fields["From"]),
        *(_mailboxes(fields.get(name)) for name in ("To", "Cc", "Bcc")),
        fields["Metadata"]["courriel"],
        *(fields.get(name) for name in ("Subject", "TextBody", "HtmlBody")),
        _mailboxes(fields.get("ReplyTo")),
        {each["Name"].lower(): each["Value"] for each in fields["Headers"]},
        [
            (each["Name"], b64decode(each["Content"]), each.get("ContentID", "")[4:] or None)
            for each in fields.get("Attachments", [])
        ],
    )


def _read_sendgrid(headers, body):
    fields = json.loads(body)
    [audience] = fields["personalizations"]
    content = {each["type"]: each["value"] for each in fields["content"]}
    return Posted(
        *_people([fields["from"]]),
        *(_people(audience.get(name)) for name in ("to", "cc", "bcc")),
        audience["custom_args"]["courriel"],
        *(fields["subject"], content.get("text/plain"), content.get("text/html")),
        _people(fields.get("reply_to_list")),
        {name.lower(): value for name, value in fields.get("headers", {}).items()},
        _files(fields.get("attachments"), "filename"),
    )


def _read_resend(headers, body):
    fields = json.loads(body)
    return Posted(
        *_mailboxes(fields["from"]),
        *(_mailboxes(fields.get(name)) for name in ("to", "cc", "bcc")),
        {tag["name"]: tag["value"] for tag in fields["tags"]}["courriel"],
        *(fields.get(name) for name in ("subject", "text", "html")),
        _mailboxes(fields.get("reply_to")),
        {name.lower(): value for name, value in fields.get("headers", {}).items()},
        _files(fields.get("attachments"), "filename"),
        idempotency_key=headers["Idempotency-Key"],
    )


def _read_brevo(headers, body):
    fields = json.loads(body)
    return Posted(
        *_people([fields["sender"]]),
        *(_people(fields.get(name)) for name in ("to", "cc", "bcc")),
        json.loads(fields["headers"]["X-Mailin-custom"])["courriel"],
        *(fields.get(name) for name in ("subject", "textContent", "htmlContent")),
        _people([fields["replyTo"]] if "replyTo" in fields else []),
        {name.lower(): value for name, value in fields["headers"].items()},
        _files(fields.get("attachment"), "name"),
        idempotency_key=str(uuid.UUID(fields["headers"]["idempotencyKey"])),
    )


def _files(attachments, name):
    return [
        (each[name], b64decode(each["content"]), each.get("content_id"))
        for each in attachments or []
    ]


def _has_aws_signature(method, path, headers, body):
    """Signature Version 4, worked out here so that botocore is not its own judge."""
    found = re.fullmatch(
        r"AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/(\d+/eu-west-3/ses/aws4_request), "
        r"SignedHeaders=(\S+), Signature=(\w+)",
        headers.get("Authorization", ""),
    )
    if not found:
        return False
    scope, names, signature = found.groups()
    signed = "".join(f"{name}:{headers[name]}\n" for name in names.split(";"))
    canonical = "\n".join([method, path, "", signed, names, hashlib.sha256(body).hexdigest()])
    digest = hashlib.sha256(canonical.encode()).hexdigest()
    key = f"AWS4{KEY}/+".encode()
    for step in [
        *scope.split("/"),
        f"AWS4-HMAC-SHA256\n{headers['X-Amz-Date']}\n{scope}\n{digest}",
    ]:
        key = hmac.digest(key, step.encode(), "sha256")
    return key.hex() == signature


def _header_is(name, value):
    return lambda method, path, headers, body: headers.get(name) == value


def ses_error(status, kind, message):
    return Answer(status, {"message": message}, {"x-amzn-ErrorType": f"{kind}:http://internal"})


def sendgrid_error(status, message, field=None):
    return Answer(status, {"errors": [{"message": message} | ({"field": field} if field else {})]})


def resend_error(status, name, message):
    return Answer(status, {"statusCode": status, "name": name, "message": message})


class Api(NamedTuple):
    path: str
    is_signed_in: object
    read: object
    accept: object
    most_recipients: int
    account: tuple
    """The path that `doctor` reads, and its answer."""
    bad_key: Answer
    spent_quota: Answer
    unverified_sender: Answer
    bad_recipient: Answer


APIS = {
    "brevo": Api(
        "/v3/smtp/email",
        _header_is("api-key", KEY),
        _read_brevo,
        lambda id: Answer(201, {"messageId": f"<{id}>"}),
        99,
        ("/v3/account", {"email": "shop@example.com"}),
        Answer(401, {"code": "unauthorized", "message": "Key not found"}),
        Answer(400, {"code": "not_enough_credits", "message": "Not enough credits"}),
        Answer(400, {"code": "invalid_parameter", "message": "Sender is invalid / inactive"}),
        Answer(400, {"code": "invalid_parameter", "message": "email is not valid in to"}),
    ),
    "mailgun": Api(
        "/v3/mg.example.com/messages.mime",
        _header_is("Authorization", f"Basic {b64encode(f'api:{KEY}'.encode()).decode()}"),
        _read_mailgun,
        lambda id: Answer(200, {"id": f"<{id}>", "message": "Queued. Thank you."}),
        1000,
        ("/v4/domains/mg.example.com", {"domain": {"state": "active"}}),
        Answer(401, b"Forbidden"),
        Answer(429, {"message": "Domain mg.example.com is not allowed to send: limit exceeded"}),
        Answer(403, {"message": "Domain mg.example.com is not allowed to send: unverified"}),
        Answer(400, {"message": "to parameter is not a valid address. please check documentation"}),
    ),
    "postmark": Api(
        "/email",
        _header_is("X-Postmark-Server-Token", KEY),
        _read_postmark,
        lambda id: Answer(200, {"ErrorCode": 0, "Message": "OK", "MessageID": id}),
        50,
        ("/server", {"ID": 1, "DeliveryType": "Live"}),
        Answer(401, {"ErrorCode": 10, "Message": "Request does not contain a valid Server token."}),
        Answer(422, {"ErrorCode": 405, "Message": "Your account has run out of credits."}),
        Answer(422, {"ErrorCode": 400, "Message": "The 'From' address is not a Sender Signature."}),
        Answer(422, {"ErrorCode": 406, "Message": "A recipient has been marked as inactive."}),
    ),
    "resend": Api(
        "/emails",
        _header_is("Authorization", f"Bearer {KEY}"),
        _read_resend,
        lambda id: Answer(200, {"id": id}),
        50,
        ("/domains", {"data": [{"name": "example.com", "status": "verified"}]}),
        resend_error(401, "validation_error", "API key is invalid"),
        resend_error(429, "daily_quota_exceeded", "You have reached your daily quota."),
        resend_error(403, "validation_error", "The example.com domain is not verified."),
        resend_error(422, "validation_error", "Invalid `to` field."),
    ),
    "sendgrid": Api(
        "/v3/mail/send",
        _header_is("Authorization", f"Bearer {KEY}"),
        _read_sendgrid,
        lambda id: Answer(202, b"", {"X-Message-Id": id}),
        1000,
        ("/v3/scopes", {"scopes": ["mail.send"]}),
        sendgrid_error(401, "The provided authorization grant is invalid, expired, or revoked"),
        sendgrid_error(401, "Maximum credits exceeded"),
        sendgrid_error(403, "The from address does not match a verified Sender Identity.", "from"),
        sendgrid_error(400, "Does not contain a valid address.", "personalizations.0.to.0.email"),
    ),
    "ses": Api(
        "/v2/email/outbound-emails",
        _has_aws_signature,
        _read_ses,
        lambda id: Answer(200, {"MessageId": id}),
        50,
        ("/v2/email/account", {"SendingEnabled": True, "ProductionAccessEnabled": True}),
        ses_error(403, "InvalidSignatureException", "The request signature does not match."),
        ses_error(400, "SendingPausedException", "Sending is paused for this account."),
        ses_error(400, "MessageRejected", "Email address is not verified."),
        ses_error(400, "BadRequestException", "Illegal address"),
    ),
}


class StandIn(AnsweringServer):
    """The hooks return an `Answer`, `DROP`, or None to go on.

    `on_request(method, path)` comes first, `on_mail(Posted)` before the mail is kept, and
    `after_mail(Posted)` once it is.
    """

    def __init__(self, name, tls=None):
        super().__init__(tls)
        self.name, self.api = name, APIS[name]
        self.received, self.requests = [], []
        self.on_request = self.on_mail = self.after_mail = lambda *_: None
        self.url = f"{name}://{LOGINS[name]}?endpoint={self.endpoint}"

    @property
    def recipients(self):
        return [address for mail in self.received for address in mail.recipients]

    def answer(self, method, path, headers, body):
        api = self.api
        self.requests.append((method, path, headers, body))
        if answer := self.on_request(method, path):
            return answer
        if not api.is_signed_in(method, path, headers, body):
            return api.bad_key
        if (method, path) == ("GET", api.account[0]):
            return Answer(200, api.account[1])
        if (method, path) != ("POST", api.path):
            return Answer(404)
        mail = body and api.read(headers, body)
        if not mail or not mail.to or len(mail.recipients) > api.most_recipients:
            return Answer(400, {"message": "There are no recipients, or too many."})
        if first := self._with_same_key(mail):
            repeat = {"code": "duplicate_parameter", "message": "This idempotency key was used"}
            return Answer(400, repeat) if self.name == "brevo" else api.accept(first.id)
        if answer := self.on_mail(mail):
            return answer
        self.received.append(mail)
        return self.after_mail(mail) or api.accept(mail.id)

    def _with_same_key(self, mail):
        key = mail.idempotency_key
        return key and next((each for each in self.received if each.idempotency_key == key), None)
