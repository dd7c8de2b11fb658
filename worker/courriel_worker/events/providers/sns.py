"""Amazon SNS, which carries SES's events: its signatures, and the start of a subscription."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from urllib.parse import urlencode

from courriel.settings import Settings
from courriel_worker.events.webhook import (
    JsonValue,
    Webhook,
    WebhookError,
    as_bytes,
    decoded,
    forged,
    missing_extra,
    moment,
    require_fresh,
    wrong_secret,
)
from courriel_worker.logs import log
from courriel_worker.transports.https import Request, Server
from courriel_worker.transports.seam import TransportError

try:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
    from cryptography.hazmat.primitives.hashes import SHA1, SHA256
    from cryptography.x509 import load_pem_x509_certificate
except ImportError:
    raise missing_extra("ses") from None

# A message keeps its first signature, and SNS tries for an hour at most.
_SIGNATURE_LASTS = timedelta(hours=2)
_CLIENT = Settings.isolated(smtp_timeout=timedelta(seconds=5))  # SNS waits 15 s for our answer
_TOPIC = re.compile(r"arn:aws(?P<partition>-cn|-us-gov)?:sns:(?P<region>[a-z0-9-]+):\d{12}:[\w-]+")
_CERTIFICATE_PATH = re.compile(r"/SimpleNotificationService-[\w-]{1,100}\.pem", re.ASCII)
_SIGNED_IN_A_NOTIFICATION = "Message MessageId Subject Timestamp TopicArn Type"
_SIGNED_IN_A_CONFIRMATION = "Message MessageId SubscribeURL Timestamp Token TopicArn Type"


@dataclass(frozen=True)
class Topics:
    """Amazon signs for anyone's topic, so a signature counts only for ours."""

    origins: dict[str, str]
    """For each ARN, where SNS answers in its region."""
    servers: dict[str, Server]
    """The server to ask for each origin, which is that origin unless an endpoint is given."""

    def open(self, webhook: Webhook) -> JsonValue | None:
        """An authentic notification. None for any other authentic message, once it is handled."""
        message = JsonValue(webhook.json())
        if not message.text("Signature"):
            raise WebhookError(401, "the message is not signed", hint="Turn raw delivery off.")
        if not (origin := self.origins.get(message.text("TopicArn"))):
            raise forged("the message comes from another topic")
        require_fresh(moment(message.text("Timestamp")), _SIGNATURE_LASTS)
        path = message.text("SigningCertURL").removeprefix(origin)
        if path == message.text("SigningCertURL") or not _CERTIFICATE_PATH.fullmatch(path):
            raise forged("the certificate is not Amazon's")
        _verify(message, _public_key(self.servers[origin], path))
        if message.text("Type") == "SubscriptionConfirmation":
            names = {name: as_bytes(message.text(name)) for name in ("TopicArn", "Token")}
            _get(self.servers[origin], f"/?Action=ConfirmSubscription&{urlencode(names)}")
            log(logging.INFO, "subscribed", topic=message.text("TopicArn"))
        return message if message.text("Type") == "Notification" else None


def read_topics(secret: str) -> Topics:
    """`ARN[,ARN...][?endpoint=URL]`"""
    arns, _, endpoint = secret.partition("?endpoint=")
    origins = {}
    for arn in map(str.strip, arns.split(",")):
        if not (topic := _TOPIC.fullmatch(arn)):
            raise wrong_secret("ses", "its topic's ARN, as arn:aws:sns:REGION:ACCOUNT:NAME")
        suffix = ".cn" if topic["partition"] == "-cn" else ""
        origins[arn] = f"https://sns.{topic['region']}.amazonaws.com{suffix}"
    what = "the endpoint of ses in hook_secrets"
    servers = {origin: Server(endpoint or origin, what, _CLIENT) for origin in origins.values()}
    return Topics(origins, servers)


def _verify(message: JsonValue, key: RSAPublicKey) -> None:
    is_notification = message.text("Type") == "Notification"
    names = (_SIGNED_IN_A_NOTIFICATION if is_notification else _SIGNED_IN_A_CONFIRMATION).split()
    signed = "".join(f"{name}\n{message.text(name)}\n" for name in names if name in message)
    digest = SHA256() if message.text("SignatureVersion") == "2" else SHA1()
    try:
        key.verify(decoded(message.text("Signature")), as_bytes(signed), PKCS1v15(), digest)
    except InvalidSignature:
        raise forged() from None


@lru_cache(maxsize=32)
def _public_key(server: Server, path: str) -> RSAPublicKey:
    """TLS vouches for the certificate, since it comes from Amazon's own host."""
    pem = _get(server, path)
    try:
        key = load_pem_x509_certificate(pem).public_key()
    except ValueError:
        key = None
    if not isinstance(key, RSAPublicKey):
        raise forged("the certificate cannot be read")
    return key


def _get(server: Server, path: str) -> bytes:
    """A passing failure is answered with 503, so that SNS tries again."""
    try:
        response = server.ask(Request("GET", server.path + path, {"Accept": "*/*"}))
    except TransportError as error:
        raise WebhookError(503, str(error)) from None
    if response.status != 200:
        status = 401 if response.status in (403, 404) else 503
        raise WebhookError(status, f"{server.host} answered {response.status}")
    return response.body
