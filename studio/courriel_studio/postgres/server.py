"""Starting and stopping the private server."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Self

from courriel.english import English
from courriel.errors import CourrielError
from courriel_studio.postgres.account import Account
from courriel_studio.postgres.cluster import SUPERUSER, prepare_cluster

_PORT = 5432  # only part of the socket's name
_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.005


class PrivatePostgres:
    """A server with no TCP port, which keeps its files in `data_folder` and never outlives us.

    `options` are server parameters, as in postgresql.conf.
    """

    def __init__(self, data_folder: Path, options: Mapping[str, str] | None = None) -> None:
        self._folder = Path(data_folder).resolve()
        self._options = options or {}
        self._supervisor: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise CourrielError(
                English("the private PostgreSQL needs Linux or macOS"),
                hint=English("Set database_url to a server that you have."),
            )
        with ExitStack() as cleanup:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not _try_lock(cleanup.enter_context((self._folder / "owner.lock").open("a"))):
                raise CourrielError(
                    English("another studio is using this folder"),
                    path=self._folder,
                    hint=English("Open that one, or stop it first."),
                )
            self._account = Account.for_server()
            self._data, self._programs = prepare_cluster(self._folder, self._account)
            # Not under TMPDIR, which may be deep: a socket's path ends at about 100 bytes.
            self.socket_folder = Path(tempfile.mkdtemp(prefix="courriel-", dir="/tmp"))
            cleanup.callback(shutil.rmtree, self.socket_folder, ignore_errors=True)
            self._account.give(self.socket_folder)
            cleanup.callback(self.stop)
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def url(self) -> str:
        return self.url_for("postgres")

    def url_for(self, database: str) -> str:
        return f"postgresql://{SUPERUSER}@/{database}?host={self.socket_folder}&port={_PORT}"

    def restart(self) -> None:
        """Drop every connection and come back at the same URL."""
        self.stop()
        self.start()

    def stop(self) -> None:
        if self._supervisor:
            self._supervisor.communicate(b"stop\n")
            self._supervisor = None

    def start(self) -> None:
        options = {
            "listen_addresses": "",
            "port": str(_PORT),
            "unix_socket_directories": str(self.socket_folder),
            **self._options,
        }
        server = [str(self._programs.folder / "postgres"), "-D", str(self._data)]
        server += [f"--{name}={value}" for name, value in options.items()]
        # The script is passed as text, since the server's account may be unable to read our files.
        script = Path(__file__).with_name("supervise.sh").read_text()
        log_path = self._folder / "postgres.log"
        with (self._folder / "server.lock").open("a") as lock:
            self._stop_previous_server(lock)
            with log_path.open("wb") as log:
                self._supervisor = self._account.spawn(
                    ["/bin/sh", "-c", script, "supervise", self.socket_folder, *server],
                    stdin=subprocess.PIPE,
                    stdout=lock,  # so that each of the server's processes holds the lock
                    stderr=log,
                )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._pid_file()[-1:] != ["ready"]:
            if self._supervisor.poll() is not None or time.monotonic() > deadline:
                log_tail = " ".join(log_path.read_text(errors="replace").splitlines()[-4:])
                raise CourrielError(
                    English("PostgreSQL did not start: %(log_tail)s", log_tail=log_tail),
                    path=self._folder,
                    hint=English("Deleting the folder starts afresh; it holds only test mails."),
                )
            time.sleep(_POLL_SECONDS)

    def _stop_previous_server(self, lock: IO[str]) -> None:
        """The lock tells whether a server lives. The pid file cannot: pids are reused."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not _try_lock(lock):
            if time.monotonic() > deadline:
                raise CourrielError(
                    English("an earlier PostgreSQL does not stop"), path=self._folder
                )
            with suppress(IndexError, ProcessLookupError):
                os.kill(int(self._pid_file()[0]), signal.SIGINT)
            time.sleep(0.1)
        (self._data / "postmaster.pid").unlink(missing_ok=True)

    def _pid_file(self) -> list[str]:
        """Its first word is the server's pid, and its last the server's state."""
        try:
            return (self._data / "postmaster.pid").read_text(errors="replace").split()
        except FileNotFoundError:
            return []


def _try_lock(file: IO[str]) -> bool:
    import fcntl  # absent on Windows, where the rest of the studio still runs

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
