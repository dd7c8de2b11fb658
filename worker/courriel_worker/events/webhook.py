"""A provider's request: who sent it, when, and the JSON that it holds."""

import hmac
import json
import time
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from courriel.errors import CourrielError, SettingsError
from courriel_worker.events.report import Report

_CLOCK_SKEW_SECONDS = 300


class WebhookError(CourrielError, ValueError):
    """A webhook was refused, and nothing was stored. Answer it with `status`."""

    def __init__(self, status: int, message: str, *, hint: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.status = status


def forged(reason: str = "the signature is wrong") -> WebhookError:
    return WebhookError(401, reason, hint="Check hook_secrets.")


def malformed(reason: str) -> WebhookError:
    return WebhookError(400, reason)


def wrong_secret(provider: str, wanted: str) -> SettingsError:
    return SettingsError(f"the setting hook_secrets is wrong: {provider} needs {wanted}")


def missing_extra(provider: str) -> SettingsError:
    return SettingsError(
        f"the signatures of {provider}'s webhooks need the cryptography package",
        hint=f"Run `pip install 'courriel[{provider}]'`.",
    )


@dataclass(frozen=True)
class Webhook:
    headers: Mapping[str, str]
    """By their names in lower case."""
    body: bytes

    def header(self, name: str) -> str:
        return self.headers.get(name, "").strip()

    def json(self) -> object:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise malformed("the body is not JSON") from None


Reader = Callable[[Webhook], list[Report]]
"""Authenticates a webhook and reads it, or raises `WebhookError`."""


def behind_password(provider: str, secret: str, read: Reader) -> Reader:
    """For a sender that signs nothing: HTTP's Basic authentication."""
    if not secret.partition(":")[2]:
        raise wrong_secret(provider, "user:password")

    def checked(webhook: Webhook) -> list[Report]:
        scheme, _, given = webhook.header("authorization").partition(" ")
        if not hmac.compare_digest(decoded(given), as_bytes(secret)) or scheme.lower() != "basic":
            raise forged("the user or the password is wrong")
        return read(webhook)

    return checked


def require_fresh(signed_at: datetime | None, within: timedelta) -> None:
    """Refuse an old signature, so that an overheard request cannot be replayed for ever."""
    age = time.time() - (signed_at.timestamp() if signed_at else 0)
    if not -_CLOCK_SKEW_SECONDS <= age <= within.total_seconds():
        raise WebhookError(401, "the signature is out of date", hint="Check this machine's clock.")


def decoded(base64: str) -> bytes:
    """Empty for text that is not base64, which then matches no signature."""
    try:
        return b64decode(base64.strip(), validate=True)
    except ValueError:
        return b""


def as_bytes(text: str) -> bytes:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace")


def moment(text: str) -> datetime | None:
    """From ISO 8601, or from seconds or milliseconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if ":" in text:
            read = datetime.fromisoformat(text)
            return read.replace(tzinfo=read.tzinfo or UTC).astimezone(UTC)
        number = float(text)
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    return None


class JsonValue:
    """A JSON value. What is missing, or of another type than expected, reads as empty."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getitem__(self, name: str) -> "JsonValue":
        return JsonValue(self._value.get(name) if isinstance(self._value, dict) else None)

    def __contains__(self, name: str) -> bool:
        return self[name]._value is not None

    def __bool__(self) -> bool:
        return bool(self._value)

    def items(self) -> "list[JsonValue]":
        return [JsonValue(item) for item in self._value] if isinstance(self._value, list) else []

    def text(self, name: str | None = None) -> str:
        value = self._value if name is None else self[name]._value
        return str(value) if type(value) in (str, int, float) else ""

    def require(self, name: str) -> str:
        if not isinstance(value := self[name]._value, str) or not value:
            raise malformed(f"the event has no {name}")
        return value


def read_batch(value: object, read: Callable[[JsonValue], list[Report]]) -> list[Report]:
    """Malformed events are skipped. The batch is refused only if all of its events are."""
    events = value if isinstance(value, list) else [value]
    reports: list[Report] = []
    failures = 0
    for event in events:
        try:
            reports += read(JsonValue(event))
        except WebhookError:
            failures += 1
            if failures == len(events):
                raise
    return reports
