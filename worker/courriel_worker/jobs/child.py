"""The program that the job process runs. `supervisor.py` starts it.

The parent sends the settings, and the child answers with its topics or an error. The parent then
sends the worker's id and name, which means "go". The child says "alive" each second, until "stop".
"""

import ctypes
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from courriel.errors import CourrielError
from courriel_worker.jobs.forks import on_stop_signals
from courriel_worker.jobs.local import LocalJobs
from courriel_worker.logs import log, log_to_stderr

_ALIVE_SECONDS = 1
_NICENESS = 10
_PR_SET_PDEATHSIG = 1


def main(parent: Connection) -> None:
    # On Linux this affects only the calling thread and those that it starts, so it comes first.
    os.nice(_NICENESS)
    if sys.platform == "linux":
        # Die with the parent. `_obey` sees to that too, but not while a handler holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    os.set_inheritable(parent.fileno(), False)
    os.register_at_fork(after_in_child=parent.close)
    settings, sys.path[:] = parent.recv()
    log_to_stderr(as_json=settings.log_format == "json")
    stopping = threading.Event()

    def replace_this_process() -> None:
        if not stopping.is_set():
            log(logging.ERROR, "event_loop_blocked", action="restarting the job process")
            stopping.set()

    try:
        jobs = LocalJobs(settings, on_stuck_loop=replace_this_process)
    except CourrielError as error:
        parent.send(str(error))
        return
    # systemd signals every process of a service, and not only the first.
    on_stop_signals(stopping.set)
    parent.send(jobs.topics)
    worker_id, worker_name = parent.recv()
    threading.Thread(target=_obey, args=(parent, stopping), name="parent", daemon=True).start()
    jobs.run(worker_id, worker_name, stopping)


def _obey(parent: Connection, stopping: threading.Event) -> None:
    with suppress(EOFError, OSError):
        while True:
            parent.send("alive")
            if parent.poll(_ALIVE_SECONDS) and parent.recv() == "stop":
                stopping.set()
    os._exit(1)  # the parent is gone


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):  # the parent left before it said "go"
        main(Connection(int(sys.argv[1])))
