"""What `Settings(...)` accepts, for editors and type checkers."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from os import PathLike
from typing import Any, TypedDict


class SettingsKeywords(TypedDict, total=False):
    """Each also takes the text that its variable would hold, such as "90s", "5MB" or "a,b"."""

    root: str | PathLike[str]
    """Where `.env`, pyproject.toml and relative folders are read. By default, it is looked for."""
    templates: str | PathLike[str]
    """The folder of mails. Default: `templates`."""
    locales: str | PathLike[str]
    """The folder of catalogs. Default: `locales`. Once it is set, it must exist."""
    domain: str
    """The catalog's file name, without `.po`. Default: `messages`. Django's is `django`."""
    default_locale: str
    """The language of the source strings. Default: `en`."""
    languages: Iterable[str]
    """The languages that mails are offered in. Each needs a catalog. Default: every catalog."""
    extra_catalogs: Iterable[str]
    """Read-only catalogs to fall back on, as `package-or-folder:domain`: `allauth:django`."""
    timezone: str
    """For dates in mails and in the admin, such as `Europe/Paris`. Default: `UTC`."""
    globals: Mapping[str, Any] | str
    """Values that every template sees."""
    filters: Iterable[str]
    """The modules to import to find the functions marked `@courriel.template_filter`."""
    markdown_layout: str
    """The layout whose `content` block takes each `body.md`. Default: `_layouts/base.mjml`."""
    asset_url: str | None
    """Where `_assets/` is hosted. Without it, images are embedded."""
    ignore_checks: Iterable[str]
    """The ids of checks to silence."""

    sender: str | None
    """The From address, for the calls that pass none."""
    idempotency_header: str
    """Carries a value that is the same on every attempt. Default: `X-Entity-Ref-ID`."""
    max_attachment_bytes: int | str
    """For one file. Default: 10 MiB."""
    max_message_bytes: int | str
    """For the whole mail, once encoded. Default: 20 MiB."""

    environment: str
    """`development` (the default), `staging` or `production`. A worker takes only its own rows."""
    allowed_recipients: Iterable[str]
    """Outside production, the addresses or `@domain`s that may get mail."""
    redirect_to: str | None
    """Outside production, the one address that gets mail meant for others."""

    database_url: str | None
    """For the worker, the admin and the commands. Enqueueing uses the caller's connection."""
    smtp_url: str | None
    """`smtp://user:password@host:587` for STARTTLS, `smtps://` for TLS, or `smtp+insecure://`."""
    provider_url: str | None
    """A provider's API, in place of `smtp_url`, such as `postmark://TOKEN`."""
    fallback_url: str | None
    """An SMTP or provider URL, which takes over while the first one is held."""
    smtp_oauth: Mapping[str, str] | str
    """For XOAUTH2: `token_url`, `client_id`, `client_secret`, and `scope` or `refresh_token`."""
    smtp_ca_file: str | PathLike[str] | None
    """Certificates to trust: for `smtp_url` in place of the system's, and elsewhere with them."""
    smtp_connections: int | str
    """The most that one worker opens. Default: 8."""
    smtp_timeout: timedelta | str
    """The longest wait on the relay or the API; ten times that after a body. Default: 60 s."""
    max_send_rate: float | str | None
    """Mails a second, for each worker."""

    hook_secrets: Mapping[str, str] | str
    """By provider, what proves that a webhook is from it. A provider with none is refused."""
    hooks_url: str | None
    """Where the hooks app is public. Unsubscribe links start with it."""
    secret_key: str | None
    """Signs unsubscribe links."""

    retry_delays: Iterable[timedelta | str]
    """The waits between attempts. Default: `1m,5m,25m,2h`."""
    lease: timedelta | str
    """A row whose worker gives no sign of life for this long is queued again. Default: 2 min."""
    idempotency_window: timedelta | str
    """How long an idempotency key still holds once its row is finished. Default: 24 h."""
    keep_bodies: timedelta | str
    """How long a finished row keeps its body. Its audit trail stays. Default: 30 days."""
    keep_rows: timedelta | str | None
    """How long a finished row and its audit trail are kept. Default: for ever."""
    handlers: Iterable[str]
    """The modules that the worker imports to find handlers."""
    job_timeout: timedelta | str
    """How long a job may run before its attempt fails. Default: 10 min."""
    job_concurrency: int | str
    """The most jobs that one worker runs at once. Default: 8."""

    alert_after: timedelta | str
    """How long a due row may wait before the alert rings. Default: 10 min."""
    alert_webhook_url: str | None
    """Where alerts are posted. Slack's incoming webhooks fit."""
    admin_password: str | None
    """For `courriel admin`, and for a studio that is not on loopback."""
    log_format: str
    """`text` (the default) or `json`."""
