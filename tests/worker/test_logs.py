"""Logging must never stop the mail."""

import logging
import os
import sys

import pytest

from courriel_worker.logs import log, log_to_stderr, logger


@pytest.fixture
def start_logging(monkeypatch):
    """Called in the test, since pytest adds its own handlers after the fixtures."""

    def start():
        monkeypatch.setattr(logging.root, "handlers", [])
        log_to_stderr(as_json=False)

    yield start
    logger.setLevel(logging.NOTSET)


def test_handlers_bad_log_call_raises_nothing(start_logging, capsys):
    start_logging()
    logging.getLogger("shop").warning("%d orders", "two")
    assert "Logging error" in capsys.readouterr().err


def test_log_whose_reader_has_gone_raises_nothing(start_logging, monkeypatch):
    start_logging()
    reading, writing = os.pipe()
    os.close(reading)
    broken = open(writing, "w")  # noqa: SIM115 - closing it raises
    monkeypatch.setattr(sys, "stderr", broken)
    log(logging.INFO, "sent", id=1)
    with pytest.raises(BrokenPipeError):
        broken.close()
