"""Running courriel's commands, and other servers, as real processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from tests.support.waiting import wait_until

COURRIEL = [sys.executable, "-m", "courriel"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def run_courriel(*arguments, cwd=None, input=None, **settings):
    """Run a command to its end. Keywords are settings: `database_url=...`."""
    return subprocess.run(
        [*COURRIEL, *map(str, arguments)],
        cwd=cwd,
        env=_environment(settings),
        input=input or "",
        capture_output=True,
        text=True,
        timeout=100,
    )


def start_courriel(*arguments, cwd=None, ready=r"courriel \w+ ready", **settings):
    """Start a command and wait for its ready line. Use the result in a `with`."""
    return Process([*COURRIEL, *arguments], ready=ready, cwd=cwd, env=_environment(settings))


def _environment(settings):
    variables = {f"COURRIEL_{name.upper()}": str(value) for name, value in settings.items()}
    return os.environ | variables


class Process:
    """A running program. `output` gathers both of its streams."""

    def __init__(self, command, ready=None, **options):
        self.output = ""
        self.popen = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            **options,
        )
        self.pid = self.popen.pid
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        try:
            if ready:
                self.wait_for(ready)
        except BaseException:
            self.kill()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if "PYTEST_CURRENT_TEST" in os.environ:
            print(self.output)  # pytest shows it when the test fails

    @property
    def url(self):
        return self.wait_for(r"ready at (http://\S+)")[1]

    def wait_for(self, pattern, timeout=60):
        """The first match of a regular expression in the output."""
        with suppress(AssertionError):
            wait_until(
                lambda: re.search(pattern, self.output) or not self._reader.is_alive(), timeout
            )
        match = re.search(pattern, self.output)
        assert match, f"no {pattern!r} in the output:\n{self.output}"
        return match

    def wait(self, timeout=60):
        """The exit status, once all of the output is in."""
        try:
            status = self.popen.wait(timeout)
        except subprocess.TimeoutExpired:
            self.kill()
            raise AssertionError(f"it did not end in {timeout} s:\n{self.output}") from None
        self._reader.join(10)
        return status

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        return self.wait()

    def kill(self):
        return self.stop(signal.SIGKILL)

    def _read(self):
        with self.popen.stdout as lines:
            for line in lines:
                self.output += line
