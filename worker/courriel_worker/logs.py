"""Structured logs: one record for each event, with addresses masked.

A record's message reads `event key=value ...`. Its attributes `event` and `fields` hold the same,
for a handler of the app's own.
"""

import json
import logging
import os
import re
import sys
import threading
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
_writing = threading.RLock()


def log(level: int, event: str, /, **values: object) -> None:
    if logger.isEnabledFor(level):
        fields, text = _spell_out(event, values)
        # `logger.log` would walk the stack for each mail, only to find this line.
        record = logger.makeRecord(logger.name, level, "", 0, text, (), None)
        record.event, record.fields = event, fields
        logger.handle(record)


@contextmanager
def written_together() -> Iterator[None]:
    """Write this block's lines to standard error together, since each write gives up the GIL."""
    lines: list[str] = []
    token = _unwritten.set(lines)
    try:
        yield
    finally:
        _unwritten.reset(token)
        _write(lines)


def log_to_stderr(as_json: bool) -> None:
    """Take over logging for the whole process, so that the logs of handlers are masked too."""
    logging.basicConfig(handlers=[_Stderr(as_json)])
    logger.setLevel(logging.INFO)
    if sys.platform != "win32":
        # A process forked during a write would inherit the stream's lock, and hang on it at exit.
        release = _writing.release
        os.register_at_fork(
            before=_writing.acquire, after_in_parent=release, after_in_child=release
        )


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
        if record.name == logger.name and hasattr(record, "fields") and hasattr(record, "event"):
            event, fields, text = record.event, record.fields, record.msg
        else:
            event = record.name
            fields, text = _spell_out(event, {"message": self.format(record)})
        moment, level = _moment(int(record.created * 1000)), record.levelname.lower()
        if self._as_json:
            return json.dumps({"time": moment, "level": level, "event": event, **fields}) + "\n"
        return f"{moment} {level} {text}\n"


def _write(lines: list[str]) -> None:
    """Write in pieces that a pipe takes whole, so that the job process cannot cut into a line."""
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
            with _writing:
                sys.stderr.write(piece)
                sys.stderr.flush()
    except OSError:
        return  # a closed or full log must not stop the mail


@lru_cache(1)
def _moment(milliseconds: int) -> str:
    second = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(milliseconds // 1000))
    return f"{second}.{milliseconds % 1000:03}Z"


def _spell_out(event: str, values: Mapping[str, object]) -> tuple[dict[str, object], str]:
    """The fields that have a value, masked, and the same as one line."""
    fields, text = {}, event
    for key, value in values.items():
        if value is None:
            continue
        written = value
        if isinstance(value, str) and not value.isidentifier():
            written = value = mask(value) if "@" in value or "%40" in value else value
            if not _NEEDS_NO_QUOTES(value):
                written = json.dumps(value, ensure_ascii=not value.isprintable())
        fields[key] = value
        text += f" {key}={written}"
    return fields, text
