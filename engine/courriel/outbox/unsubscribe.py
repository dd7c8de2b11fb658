"""The token in an unsubscribe link: who leaves which list, signed with `secret_key`.

It needs no row, so it works for as long as the key stays the same. It holds the digest of the
address, and that is masked, since anyone could check a guess against a bare digest.
"""

import hmac
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from hashlib import sha256
from secrets import token_hex
from typing import Self

from courriel.english import English
from courriel.errors import SettingsError
from courriel.settings import Settings

MAX_TOKEN_CHARS = 600

_SIGNATURE_BYTES, _DIGEST_BYTES, _REFERENCE_BYTES = 16, 32, 8
# Checked before decoding, since Python 3.15 warns of a + or a / in a mangled link.
_URL_SAFE_BASE64 = re.compile("[A-Za-z0-9_-]+")


@dataclass(frozen=True)
class Subscription:
    """One address on one list."""

    environment: str
    mailing_list: str
    digest: bytes
    """Of the address, as in `courriel.suppressions`."""
    locale: str
    """The language of the mail, as `fr_CA`. Empty if it is not known."""
    reference: str
    """A random value. It is stored as a search term, so that the link leads back to its mail."""

    @classmethod
    def of(cls, environment: str, mailing_list: str, address: str, locale: str) -> Self:
        digest = address_digest(address)
        return cls(environment, mailing_list, digest, locale, token_hex(_REFERENCE_BYTES))


def address_digest(address: str) -> bytes:
    """The same as the SQL function of this name, which lowers ASCII letters only."""
    return sha256(address.encode().lower()).digest()


def unsubscribe_url(settings: Settings, subscription: Subscription) -> str:
    base = settings.require("hooks_url").rstrip("/")
    if settings.environment == "production" and not base.lower().startswith("https://"):
        raise SettingsError(
            English("hooks_url is not https://, so mailboxes would ignore the unsubscribe link"),
            hint=English("Serve `courriel hooks` behind HTTPS, as RFC 8058 requires."),
        )
    return f"{base}/unsubscribe/{make_token(settings.require('secret_key'), subscription)}"


def make_token(secret_key: str, subscription: Subscription) -> str:
    words = f"{subscription.environment} {subscription.locale} {subscription.mailing_list}"
    rest = bytes.fromhex(subscription.reference) + words.encode()
    signature = _mac(secret_key, b"sign", subscription.digest + rest)[:_SIGNATURE_BYTES]
    masked = _mask(secret_key, signature, subscription.digest)
    return urlsafe_b64encode(signature + masked + rest).decode().rstrip("=")


def read_token(secret_key: str, token: str) -> Subscription | None:
    """What the token says, or None if this key did not sign it."""
    if len(token) > MAX_TOKEN_CHARS or not _URL_SAFE_BASE64.fullmatch(token):
        return None
    try:
        data = urlsafe_b64decode(token + "==")
        signature, data = data[:_SIGNATURE_BYTES], data[_SIGNATURE_BYTES:]
        masked, data = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
        environment, locale, mailing_list = data[_REFERENCE_BYTES:].decode().split(" ", 2)
    except ValueError:
        return None
    digest, reference = _mask(secret_key, signature, masked), data[:_REFERENCE_BYTES].hex()
    subscription = Subscription(environment, mailing_list, digest, locale, reference)
    is_ours = hmac.compare_digest(make_token(secret_key, subscription), token)
    return subscription if is_ours else None


def _mask(secret_key: str, signature: bytes, digest: bytes) -> bytes:
    """Masks a digest, or unmasks it. Each signature gives another mask, as in RFC 5297's SIV."""
    mask = _mac(secret_key, b"mask", signature)
    return (int.from_bytes(digest) ^ int.from_bytes(mask)).to_bytes(_DIGEST_BYTES)


def _mac(secret_key: str, purpose: bytes, data: bytes) -> bytes:
    # The prefix keeps these apart from whatever else the app signs with the same key.
    return hmac.digest(secret_key.encode(), b"courriel unsubscribe " + purpose + data, "sha256")
