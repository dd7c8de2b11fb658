"""Logging must never stop the mail."""

import logging
import os
import subprocess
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


FORKS_WHILE_LOGGING = """
import logging, os, signal, sys, threading
from courriel_worker.logs import log, log_to_stderr

def keep_logging():
    while not done.is_set():
        log(logging.INFO, "sent")

log_to_stderr(as_json=False)
done = threading.Event()
threading.Thread(target=keep_logging).start()
for _ in range(100):
    if not os.fork():
        signal.alarm(20)
        sys.stderr.flush()
        os._exit(0)
    if status := os.wait()[1]:
        break
done.set()
print(status)
"""


def test_process_forked_while_a_line_is_being_written_does_not_hang(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)  # an unbuffered stream has no lock
    command = [sys.executable, "-c", FORKS_WHILE_LOGGING]
    assert subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True) == "0\n"
