"""Structured logs: one line for each event, as `key=value` or JSON, with addresses masked."""

import json
import logging
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from courriel_worker.masking import mask

logger = logging.getLogger("courriel")

_NEEDS_NO_QUOTES = re.compile(r"[\w.:/@*,+-]+", re.ASCII).fullmatch


@dataclass(frozen=True)
class _Events:
    """Several lines in one record: a record for each mail would cost more than sending it."""

    name: str
    rows: Sequence[Mapping[str, object]]

    def as_text(self) -> list[str]:
        return [
            " ".join([self.name, *(f"{key}={_quoted(value)}" for key, value in row.items())])
            for row in self.rows
        ]

    def __str__(self) -> str:
        return "\n".join(self.as_text())


def log(level: int, event: str, /, **fields: object) -> None:
    log_each(level, event, [fields])


def log_each(level: int, event: str, rows: Sequence[dict[str, object]]) -> None:
    if logger.isEnabledFor(level):
        masked = [
            {key: _masked(value) for key, value in row.items() if value is not None} for row in rows
        ]
        logger.log(level, _Events(event, masked))


def log_to_stderr(as_json: bool) -> None:
    """For the whole process, so that the logs of handlers are masked too."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(handlers=[handler])
    logger.setLevel(logging.INFO)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        events = record.msg
        if not isinstance(events, _Events):
            events = _Events(record.name, [{"message": mask(super().format(record))}])
        second = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(record.created))
        moment, level = f"{second}.{int(record.msecs):03}Z", record.levelname.lower()
        if self._as_json:
            head = {"time": moment, "level": level, "event": events.name}
            return "\n".join(json.dumps({**head, **row}) for row in events.rows)
        return "\n".join(f"{moment} {level} {line}" for line in events.as_text())


def _masked(value: object) -> object:
    return mask(value) if isinstance(value, str) and ("@" in value or "%40" in value) else value


def _quoted(value: object) -> object:
    if isinstance(value, str) and not _NEEDS_NO_QUOTES(value):
        return json.dumps(value, ensure_ascii=not value.isprintable())
    return value
