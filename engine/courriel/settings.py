"""The settings, and what makes a value of each acceptable."""

import json
import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from courriel.durations import parse_duration
from courriel.errors import SettingsError
from courriel.setting_sources import gather


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def _duration(value: object) -> timedelta:
    return value if isinstance(value, timedelta) else parse_duration(str(value))


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Duration = Annotated[timedelta, BeforeValidator(_duration), Field(ge=timedelta(0))]
Period = Annotated[Duration, Field(gt=timedelta(0))]
Words = Annotated[tuple[str, ...], BeforeValidator(_split)]
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Secret = Annotated[str | None, Field(repr=False)]
Environment = Literal["development", "staging", "production"]


class Settings(BaseModel):
    """Every setting. `docs/reference.md` describes them."""

    model_config = ConfigDict(frozen=True, validate_default=True)

    templates: AbsolutePath = Path("templates")
    locales: AbsolutePath = Path("locales")
    domain: str = "messages"
    default_locale: str = "en"
    timezone: str = "UTC"
    globals: dict[str, Any] = Field(default_factory=dict)
    asset_url: str | None = None
    ignore_checks: Words = ()

    sender: str | None = None
    idempotency_header: str = Field("X-Entity-Ref-ID", pattern=r"^[A-Za-z0-9-]+$")
    max_attachment_bytes: ByteSize = ByteSize(10 * 2**20)
    max_message_bytes: ByteSize = ByteSize(20 * 2**20)

    environment: Annotated[Environment, BeforeValidator(_lower)] = "development"
    allowed_recipients: Words = ()
    redirect_to: str | None = None

    database_url: Secret = None
    smtp_url: Secret = None
    smtp_ca_file: AbsolutePath | None = None
    smtp_connections: int = Field(8, ge=1, le=1000)
    smtp_timeout: Period = timedelta(seconds=60)
    max_send_rate: float | None = Field(None, gt=0)

    retry_delays: Annotated[tuple[Duration, ...], BeforeValidator(_split)] = tuple(
        timedelta(minutes=minutes) for minutes in (1, 5, 25, 120)
    )
    lease: Period = timedelta(minutes=2)
    idempotency_window: Period = timedelta(hours=24)
    keep_bodies: Duration = timedelta(days=30)
    handlers: Words = ()
    job_timeout: Period = timedelta(minutes=10)
    job_concurrency: int = Field(8, ge=1, le=1000)

    alert_after: Period = timedelta(minutes=10)
    alert_webhook_url: Secret = None
    admin_password: Secret = None
    log_format: Annotated[Literal["text", "json"], BeforeValidator(_lower)] = "text"

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**gather(values, Settings.model_fields.keys()))
        except ValidationError as error:
            raise _explain(error) from None

    def require(self, name: Literal["database_url", "smtp_url", "sender", "admin_password"]) -> str:
        value: str | None = getattr(self, name)
        if not value:
            raise SettingsError(f"{name} is not set", hint=_where_to_set(name))
        return value

    @field_validator("globals", mode="before")
    @classmethod
    def _from_json(cls, value: object) -> object:
        try:
            return json.loads(value) if isinstance(value, str) else value
        except ValueError:
            raise ValueError('it must be JSON, as {"brand": "Acme"}') from None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone such as 'Europe/Paris'") from None
        return name

    @field_validator("asset_url", "alert_webhook_url")
    @classmethod
    def _web_url(cls, url: str | None) -> str | None:
        if url and urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("it must start with https://")
        return url

    @field_validator("database_url")
    @classmethod
    def _without_driver_name(cls, url: str | None) -> str | None:
        # Apps reuse their SQLAlchemy URL, whose `+driver` libpq does not know.
        return url and re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url)

    @field_validator("smtp_url")
    @classmethod
    def _smtp_scheme(cls, url: str | None) -> str | None:
        if url and urlsplit(url).scheme not in ("smtp", "smtps", "smtp+insecure"):
            raise ValueError("it must start with smtp://, smtps:// or smtp+insecure://")
        return url

    @model_validator(mode="after")
    def _safe_in_production(self) -> Self:
        if self.environment == "production":
            if urlsplit(self.smtp_url or "").scheme == "smtp+insecure":
                raise ValueError("production refuses smtp+insecure://; use smtp:// or smtps://")
            for name in ("allowed_recipients", "redirect_to"):
                if getattr(self, name):
                    raise ValueError(f"production refuses {name}, which withholds mail; unset it")
        return self


def _explain(error: ValidationError) -> SettingsError:
    """Pydantic's own text would print the value, which may be a password."""
    first = error.errors()[0]
    reason = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return SettingsError(reason)
    name = str(first["loc"][0])
    return SettingsError(f"the setting {name} is wrong: {reason}", hint=_where_to_set(name))


def _where_to_set(name: str) -> str:
    return (
        f"Set COURRIEL_{name.upper()} in the environment or in .env, "
        f"or {name} under [tool.courriel] in pyproject.toml."
    )
