"""Structured logs: one record for each event, with addresses masked.

A record's message reads `event key=value ...`. Its attributes `event` and `fields` hold the same,
for a handler of the app's own.
"""

import json
import logging
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from courriel_worker.masking import mask

logger = logging.getLogger("courriel")

_NEEDS_NO_QUOTES = re.compile(r"[\w.:/@*,+-]+", re.ASCII).fullmatch
_PIPE_BYTES = 4096  # Linux's PIPE_BUF
_unwritten: ContextVar[list[str] | None] = ContextVar("unwritten", default=None)


def log(level: int, event: str, /, **values: object) -> None:
    if logger.isEnabledFor(level):
        fields = {key: _masked(value) for key, value in values.items() if value is not None}
        extra = {"event": event, "fields": fields}
        # Not `logger.log`, which would walk the stack for each mail only to find this line.
        text = _as_text(event, fields)
        logger.handle(logger.makeRecord(logger.name, level, "", 0, text, (), None, extra=extra))


@contextmanager
def written_together() -> Iterator[None]:
    """Standard error gets this block's lines in one go, since each write gives up the GIL."""
    lines: list[str] = []
    token = _unwritten.set(lines)
    try:
        yield
    finally:
        _unwritten.reset(token)
        _write(lines)


def log_to_stderr(as_json: bool) -> None:
    """For the whole process, so that the logs of handlers are masked too."""
    logging.basicConfig(handlers=[_Stderr(as_json)])
    logger.setLevel(logging.INFO)


class _Stderr(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.formatter = logging.Formatter()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = self._line(record)
        except Exception:  # as logging's own handlers do: a bad record must not fail its caller
            self.handleError(record)
            return
        if (lines := _unwritten.get()) is None:
            _write([line])
        else:
            lines.append(line)

    def _line(self, record: logging.LogRecord) -> str:
        if record.name == logger.name and hasattr(record, "fields"):
            event, fields, text = vars(record)["event"], record.fields, record.msg
        else:
            event, fields = record.name, {"message": mask(self.format(record))}
            text = _as_text(event, fields)
        moment = f"{_second(int(record.created))}.{int(record.msecs):03}Z"
        level = record.levelname.lower()
        if self._as_json:
            return json.dumps({"time": moment, "level": level, "event": event, **fields}) + "\n"
        return f"{moment} {level} {text}\n"


def _write(lines: list[str]) -> None:
    """In pieces that a pipe takes whole, so that the job process cannot cut into a line."""
    pieces, room = [], 0
    for line in lines:
        size = len(line.encode(errors="replace"))
        if size > room:
            pieces.append("")
            room = _PIPE_BYTES
        pieces[-1] += line
        room -= size
    try:
        for piece in pieces:
            sys.stderr.write(piece)
            sys.stderr.flush()
    except OSError:
        return  # a closed or full log must not stop the mail


@lru_cache(1)
def _second(timestamp: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(timestamp))


def _as_text(event: str, fields: Mapping[str, object]) -> str:
    return event + "".join([f" {key}={_quoted(value)}" for key, value in fields.items()])


def _masked(value: object) -> object:
    return mask(value) if isinstance(value, str) and ("@" in value or "%40" in value) else value


def _quoted(value: object) -> object:
    if isinstance(value, str) and not _NEEDS_NO_QUOTES(value):
        return json.dumps(value, ensure_ascii=not value.isprintable())
    return value
