"""Making a process that a handler forks behave as it would outside the worker."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def on_stop_signals(stop: Callable[[], None]) -> None:
    """Call `stop` on SIGTERM and SIGINT, in this process and in none of its forks."""
    forking = threading.local()

    def on_signal(number: int, frame: object) -> None:
        # The signal may have interrupted code that holds a lock which `stop` needs, hence a thread.
        threading.Thread(target=stop).start()

    def block() -> None:
        # A `terminate()` straight after the fork would otherwise reach our handler, and be lost.
        forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)

    def unblock() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, forking.mask)

    def restore() -> None:
        for number, handler in originals.items():
            if signal.getsignal(number) is on_signal:
                signal.signal(number, handler)
        unblock()

    originals = {number: signal.signal(number, on_signal) for number in _STOP_SIGNALS}
    os.register_at_fork(before=block, after_in_parent=unblock, after_in_child=restore)


def exit_fork(error: BaseException | None) -> NoReturn:
    """End a fork that has left its handler, with the status that a script would have.

    It skips Python's clean-up, which could close connections that the worker still uses.
    """
    status = 1
    with suppress(Exception):
        code = error.code if isinstance(error, SystemExit) else error
        if code is None or isinstance(code, int):
            status = code or 0
        elif isinstance(code, BaseException):
            traceback.print_exception(code)
        else:
            print(code, file=sys.stderr)
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)
