"""From a provider's request to stored events."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from importlib import import_module
from typing import Any, Protocol

from courriel.errors import SettingsError, did_you_mean
from courriel.outbox.connections import fetch_row
from courriel.outbox.failures import explaining_errors
from courriel.settings import Settings
from courriel_worker.events.report import Report
from courriel_worker.events.store import Received, store_reports
from courriel_worker.events.webhook import Reader, Webhook, WebhookError, wrong_secret

PROVIDERS = ("ses", "postmark", "mailgun", "sendgrid", "resend", "brevo", "dsn")
MAX_BODY_BYTES = 4 * 2**20


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, str]]: ...


def receive(
    conn: Any, provider: str, headers: Headers, body: bytes, *, settings: Settings | None = None
) -> Received:
    """Authenticate a provider's webhook, store its events, and suppress the addresses at fault.

    `conn` is any synchronous connection that `enqueue` takes, and its transaction is yours to
    commit. `body` is the request's exact bytes. Raises `WebhookError`, whose `status` is the answer
    to give. Otherwise answer 200, also when nothing was stored.
    """
    settings = settings or Settings()
    reports = read_webhook(settings.hook_secrets, provider, headers, body)
    with explaining_errors():
        return store_reports(partial(fetch_row, conn), settings.environment, provider, reports)


def read_webhook(
    secrets: Mapping[str, str], provider: str, headers: Headers, body: bytes
) -> list[Report]:
    """Authenticate and parse a webhook. No database is used, so a stranger cannot load it."""
    if not isinstance(body, bytes | bytearray | memoryview):
        raise TypeError("body must be the request's bytes, since a signature covers exactly those")
    if provider not in PROVIDERS:
        raise WebhookError(404, "there is no such provider", hint=f"Use {', '.join(PROVIDERS)}.")
    if not secrets.get(provider):
        raise WebhookError(401, f"hook_secrets has nothing for {provider}")
    if len(body) > MAX_BODY_BYTES:
        raise WebhookError(413, f"the body is over {MAX_BODY_BYTES} bytes")
    webhook = Webhook({name.lower(): value for name, value in headers.items()}, bytes(body))
    return _reader(provider, secrets[provider])(webhook)


def check_secrets(secrets: Mapping[str, str]) -> None:
    """Raises `SettingsError` now, for what would otherwise fail at the first event."""
    for provider, secret in secrets.items():
        if provider not in PROVIDERS:
            raise SettingsError(
                f"the setting hook_secrets is wrong: there is no provider {provider!r}",
                hint=did_you_mean(provider, PROVIDERS) or f"Use {', '.join(PROVIDERS)}.",
            )
        if secret:
            _reader(provider, secret)


@lru_cache(maxsize=32)
def _reader(provider: str, secret: str) -> Reader:
    if not secret.strip():
        raise wrong_secret(provider, "a secret that is not blank")
    # Each provider is imported only when it is used, since two of them need an optional package.
    module = import_module(f"courriel_worker.events.providers.{provider}")
    reader: Reader = module.reader(secret.strip())
    return reader
