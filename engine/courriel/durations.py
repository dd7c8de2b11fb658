"""Durations as people write them: `90s`, `5m`, `2h`, `30d`."""

import re
from datetime import timedelta

from courriel.english import English

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_DURATION = re.compile(r"\s*(\d{1,8}(?:\.\d+)?)\s*(ms|s|m|h|d)\s*", re.IGNORECASE)


def parse_duration(text: str) -> timedelta:
    match = _DURATION.fullmatch(text)
    if not match:
        raise ValueError(
            English("%(text)r is not a duration; write it as 90s, 5m, 2h or 30d", text=text)
        )
    return timedelta(seconds=float(match[1]) * _SECONDS[match[2].lower()])


def format_duration(seconds: float) -> str:
    """In the largest unit of which there are at least two: `45s`, `90m`, `3h`, `9d`."""
    unit = next((unit for unit in "dhm" if seconds >= 2 * _SECONDS[unit]), "s")
    return f"{seconds // _SECONDS[unit]:.0f}{unit}"
