"""Settings: keywords, then `COURRIEL_*` variables, then `.env`, then `[tool.courriel]`."""

import re
import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)
from pydantic_settings import SettingsError as SourceError

from courriel.durations import parse_duration
from courriel.errors import SettingsError, did_you_mean
from courriel.files import decode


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
Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Secret = Annotated[str | None, Field(repr=False)]
Environment = Literal["development", "staging", "production"]


class Settings(BaseSettings):
    """Every setting. `docs/reference.md` describes them."""

    model_config = SettingsConfigDict(
        env_prefix="COURRIEL_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",  # .env is shared with the app
        frozen=True,
    )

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

    retry_delays: Annotated[tuple[Duration, ...], NoDecode, BeforeValidator(_split)] = tuple(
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
        _refuse_unknown(values, None)
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _explain(error) from None
        except UnicodeDecodeError:
            raise SettingsError(
                "the file is not UTF-8", path=Path(".env"), hint="Save it again as UTF-8."
            ) from None
        except SourceError:
            raise SettingsError(
                "COURRIEL_GLOBALS is not JSON", hint='Write it as {"brand": "Acme"}.'
            ) from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        pyproject = InitSettingsSource(settings_cls, _pyproject_table())
        return init_settings, env_settings, dotenv_settings, pyproject

    def require(self, name: Literal["database_url", "smtp_url", "sender", "admin_password"]) -> str:
        value: str | None = getattr(self, name)
        if not value:
            raise SettingsError(f"{name} is not set", hint=_where_to_set(name))
        return value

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


def _pyproject_table() -> dict[str, Any]:
    # pydantic-settings' own TOML source fails on a BOM.
    path = Path("pyproject.toml")
    if not path.is_file():
        return {}
    try:
        document = tomllib.loads(decode(path.read_bytes(), path, SettingsError))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"the file is not valid TOML: {error}", path=path) from None
    table = document.get("tool", {}).get("courriel", {})
    values = {name.lower().replace("-", "_"): value for name, value in table.items()}
    _refuse_unknown(values, path)
    return values


def _refuse_unknown(values: dict[str, Any], path: Path | None) -> None:
    for name in values.keys() - Settings.model_fields.keys():
        hint = did_you_mean(name, Settings.model_fields) or "Remove it."
        raise SettingsError(f"there is no setting {name!r}", path=path, hint=hint)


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
