"""The two settings that a job's row remembers.

They come from where `Settings` finds them, without its 150 ms of imports, and whatever state the
settings for mail are in.
"""

import io
import os
import tomllib
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dotenv import dotenv_values

from courriel.durations import parse_duration
from courriel.errors import SettingsError
from courriel.files import Files, decode

_ENVIRONMENTS = ("development", "staging", "production")
_DOTENV, _PYPROJECT = Path(".env"), Path("pyproject.toml")


class JobSettings(NamedTuple):
    environment: str
    idempotency_window: timedelta


def job_settings() -> JobSettings:
    files = Files()
    saved = _in_files(files.read(_DOTENV) or b"", files.read(_PYPROJECT) or b"")

    def value(name: str, default: str) -> str:
        variable = f"COURRIEL_{name.upper()}"
        return os.getenv(variable) or os.getenv(variable.lower()) or str(saved.get(name, default))

    environment = value("environment", "development").strip().lower()
    if environment not in _ENVIRONMENTS:
        raise SettingsError(f"the setting environment must be one of {', '.join(_ENVIRONMENTS)}")
    try:
        return JobSettings(environment, parse_duration(value("idempotency_window", "24h")))
    except ValueError as error:
        raise SettingsError(f"the setting idempotency_window is wrong: {error}") from None


@lru_cache(maxsize=1)
def _in_files(dotenv: bytes, pyproject: bytes) -> dict[str, object]:
    try:
        document = tomllib.loads(decode(pyproject, _PYPROJECT, SettingsError))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"the file is not valid TOML: {error}", path=_PYPROJECT) from None
    table = document.get("tool", {}).get("courriel", {})
    variables = dotenv_values(stream=io.StringIO(decode(dotenv, _DOTENV, SettingsError)))
    return {name.lower().replace("-", "_"): value for name, value in table.items()} | {
        name.lower().removeprefix("courriel_"): value
        for name, value in variables.items()
        if value and name.lower().startswith("courriel_")
    }
