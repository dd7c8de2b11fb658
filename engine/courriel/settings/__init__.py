"""The settings. `docs/reference.md` describes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from courriel.english import English
from courriel.errors import SettingsError
from courriel.settings import values as read
from courriel.settings.keywords import SettingsKeywords
from courriel.settings.sources import anchored, gatherers, wrong_setting

ENVIRONMENTS = ("development", "staging", "production")
SMTP_SCHEMES = ("smtp", "smtps", "smtp+insecure")

_Required = Literal[
    "database_url", "smtp_url", "sender", "admin_password", "hooks_url", "secret_key"
]


def _setting(
    reader: Callable[[object], object], default: object = None, *, secret: bool = False
) -> Any:
    return field(default=default, repr=not secret, metadata={"reader": reader})


@dataclass(frozen=True, init=False)
class Settings:
    """courriel's settings. Each comes from the first of these that has it:

    a keyword, `COURRIEL_<NAME>` in the environment, the same in `.env`, and `[tool.courriel]` in
    pyproject.toml. Raises `SettingsError` for a name or a value that is wrong.
    """

    root: Path = _setting(read.path, ".")
    templates: Path = _setting(read.path, "templates")
    locales: Path = _setting(read.path, "locales")
    domain: str = _setting(read.text, "messages")
    default_locale: str = _setting(read.text, "en")
    languages: tuple[str, ...] = _setting(read.several(read.text), ())
    extra_catalogs: tuple[str, ...] = _setting(read.several(read.text), ())
    timezone: str = _setting(read.zone, "UTC")
    globals: dict[str, Any] = _setting(read.mapping, "{}")
    filters: tuple[str, ...] = _setting(read.several(read.text), ())
    markdown_layout: str = _setting(read.text, "_layouts/base.mjml")
    asset_url: str | None = _setting(read.url("https", "http"))
    ignore_checks: tuple[str, ...] = _setting(read.several(read.text), ())

    sender: str | None = _setting(read.text)
    idempotency_header: str = _setting(read.header_name, "X-Entity-Ref-ID")
    max_attachment_bytes: int = _setting(read.size, "10MiB")
    max_message_bytes: int = _setting(read.size, "20MiB")

    environment: str = _setting(read.choice(*ENVIRONMENTS), "development")
    allowed_recipients: tuple[str, ...] = _setting(read.several(read.text), ())
    redirect_to: str | None = _setting(read.text)

    database_url: str | None = _setting(read.database_url, secret=True)
    smtp_url: str | None = _setting(read.url(*SMTP_SCHEMES), secret=True)
    provider_url: str | None = _setting(read.transport_url, secret=True)
    fallback_url: str | None = _setting(read.transport_url, secret=True)
    smtp_oauth: dict[str, str] = _setting(read.texts_by_name, "{}", secret=True)
    smtp_ca_file: Path | None = _setting(read.path)
    smtp_connections: int = _setting(read.count, 8)
    smtp_timeout: timedelta = _setting(read.period, "60s")
    max_send_rate: float | None = _setting(read.rate)

    hook_secrets: dict[str, str] = _setting(read.texts_by_name, "{}", secret=True)
    hooks_url: str | None = _setting(read.url("https", "http"))
    secret_key: str | None = _setting(read.text, secret=True)

    retry_delays: tuple[timedelta, ...] = _setting(read.several(read.duration), "1m,5m,25m,2h")
    lease: timedelta = _setting(read.period, "2m")
    idempotency_window: timedelta = _setting(read.period, "24h")
    keep_bodies: timedelta = _setting(read.duration, "30d")
    keep_rows: timedelta | None = _setting(read.period)
    handlers: tuple[str, ...] = _setting(read.several(read.text), ())
    job_timeout: timedelta = _setting(read.period, "10m")
    job_concurrency: int = _setting(read.count, 8)

    alert_after: timedelta = _setting(read.period, "10m")
    alert_webhook_url: str | None = _setting(read.url("https", "http"), secret=True)
    admin_password: str | None = _setting(read.text, secret=True)
    log_format: str = _setting(read.choice("text", "json"), "text")

    _given: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    def __init__(self, **keywords: Unpack[SettingsKeywords]) -> None:
        values: dict[str, Any] = dict(keywords)
        # `dataclasses.replace` passes every field back, and the defaults must not count as given.
        given = values.pop("_given", None)
        self._fill(gatherers[-1].gather(values, SettingsKeywords.__annotations__), given)

    @classmethod
    def isolated(cls, **keywords: Unpack[SettingsKeywords]) -> Self:
        """These values and the defaults, whatever the environment and the files say."""
        settings = object.__new__(cls)
        settings._fill(keywords)
        return settings

    def is_given(self, name: str) -> bool:
        """Whether someone set it, even to its default value."""
        return name in self._given

    def require(self, name: _Required) -> str:
        value: str | None = getattr(self, name)
        if not value:
            message = English("%(name)s is not set", name=name)
            raise SettingsError(message, hint=gatherers[-1].where_to_set(name))
        return value

    def _fill(self, values: Mapping[str, object], given: frozenset[str] | None = None) -> None:
        if given is None:
            given = frozenset(name for name, value in values.items() if value is not None)
        object.__setattr__(self, "_given", given)
        for setting in (each for each in fields(self) if each.metadata):
            value = values.get(setting.name, setting.default)
            is_unset = value is None or (value == "" and setting.default is None)
            value = setting.default if is_unset else value
            try:
                value = None if value is None else setting.metadata["reader"](value)
            except ValueError as error:
                hint = gatherers[-1].where_to_set(setting.name)
                raise wrong_setting(setting.name, error, hint) from None
            if isinstance(value, Path):
                value = anchored(value, None if setting.name == "root" else self.root)
            object.__setattr__(self, setting.name, value)
        if self.environment == "production":
            self._refuse_what_is_for_testing()

    def _refuse_what_is_for_testing(self) -> None:
        urls = self.smtp_url, self.provider_url, self.fallback_url
        if any(read.scheme_of(url or "") == "smtp+insecure" for url in urls):
            raise SettingsError(
                English("production refuses smtp+insecure://; use smtp:// or smtps://")
            )
        for name in ("allowed_recipients", "redirect_to"):
            if getattr(self, name):
                raise SettingsError(
                    English(
                        "production refuses %(name)s, which withholds mail; unset it", name=name
                    )
                )
