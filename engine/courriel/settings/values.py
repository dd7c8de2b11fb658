"""Functions that read one setting's value, which may be text from the environment.

Each raises ValueError for a wrong value. A validation library would add 60 ms of imports to every
command, and to every app's first mail.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from courriel.durations import parse_duration
from courriel.english import English

_T = TypeVar("_T")

MAX_COUNT = 1000
_BYTES = {"": 1, "b": 1, "kb": 10**3, "mb": 10**6, "kib": 2**10, "mib": 2**20}


def text(value: object) -> str:
    if not isinstance(value, str) and hasattr(value, "casefold"):  # a lazy string, as Django's
        return str(value)
    if not isinstance(value, str):
        raise ValueError(English("it must be text"))
    return value


def path(value: object) -> Path:
    return Path(value if isinstance(value, os.PathLike) else text(value)).expanduser()


def choice(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := text(value).strip().lower()) not in choices:
            others, last = ", ".join(choices[:-1]), choices[-1]
            raise ValueError(English("it must be %(others)s or %(last)s", others=others, last=last))
        return word

    return read


def several(read_item: Callable[[object], _T]) -> Callable[[object], tuple[_T, ...]]:
    def read(value: object) -> tuple[_T, ...]:
        if isinstance(value, str):
            value = [item.strip() for item in value.split(",") if item.strip()]
        if not isinstance(value, Iterable):
            raise ValueError(English("it must be a list"))
        return tuple(map(read_item, value))

    return read


def count(value: object) -> int:
    if not re.fullmatch(r"\d{1,4}", str(value)) or not 1 <= int(str(value)) <= MAX_COUNT:
        raise ValueError(English("it must be a whole number from 1 to %(most)s", most=MAX_COUNT))
    return int(str(value))


def rate(value: object) -> float:
    if not re.fullmatch(r"\d*\.?\d+", str(value)) or not float(str(value)):
        raise ValueError(English("it must be a number above zero, such as 14 or 0.5"))
    return float(str(value))


def size(value: object) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]*)", str(value).lower())
    if not match or match[2] not in _BYTES:
        raise ValueError(English("it must be a number of bytes, or read 500kB, 5MB or 5MiB"))
    return int(float(match[1]) * _BYTES[match[2]])


def duration(value: object) -> timedelta:
    span = value if isinstance(value, timedelta) else parse_duration(str(value))
    if span < timedelta(0):
        raise ValueError(English("it cannot be negative"))
    return span


def period(value: object) -> timedelta:
    if not (span := duration(value)):
        raise ValueError(English("it must be above zero"))
    return span


def mapping(value: object) -> dict[str, Any]:
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        value = None
    if not isinstance(value, Mapping):
        raise ValueError(English('it must be a table, or JSON such as {"brand": "Acme"}'))
    return dict(value)


def texts_by_name(value: object) -> dict[str, str]:
    try:
        return {text(name).strip().lower(): text(each) for name, each in mapping(value).items()}
    except ValueError:
        raise ValueError(
            English('it must be a table of texts, or JSON such as {"name": "text"}')
        ) from None


def zone(value: object) -> str:
    try:
        return ZoneInfo(str(value)).key
    except (KeyError, ValueError, OSError):
        message = English("%(name)r is not a time zone such as 'Europe/Paris'", name=value)
        raise ValueError(message) from None


def header_name(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]+", text(value)):
        raise ValueError(English("it must be letters, digits and hyphens"))
    return text(value)


def url(*schemes: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if scheme_of(text(value)) not in schemes:
            *others, last = (f"{scheme}://" for scheme in schemes)
            raise ValueError(
                English(
                    "it must start with %(others)s or %(last)s", others=", ".join(others), last=last
                )
            )
        return text(value)

    return read


def transport_url(value: object) -> str:
    """Any scheme passes here. The worker checks it, since a plug-in can add one."""
    if not re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", text(value)):
        raise ValueError(English("it must be a URL, such as postmark://TOKEN"))
    return text(value)


def scheme_of(address: str) -> str:
    # The rest is not parsed, since an error about it could quote a password.
    return urlsplit(address.partition("//")[0]).scheme


def database_url(value: object) -> str:
    # Apps reuse their SQLAlchemy URL, whose `+driver` libpq does not know.
    return re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", text(value))
