"""The account that runs the server, since PostgreSQL refuses to run as root."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from courriel.english import English
from courriel.errors import CourrielError


@dataclass(frozen=True)
class Account:
    name: str = "this user"
    ids: tuple[int, int] | None = None
    """The user and group to become; none when we stay ourselves."""

    @classmethod
    def for_server(cls) -> Self:
        if os.geteuid() != 0:
            return cls()
        import pwd  # absent on Windows, where the rest of the studio still runs

        for name in ("postgres", "nobody"):
            try:
                entry = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(name, (entry.pw_uid, entry.pw_gid))
        raise CourrielError(
            English("PostgreSQL does not run as root, and there is no user `postgres` or `nobody`"),
            hint=English("Run the studio as an ordinary user."),
        )

    def spawn(self, command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
        if self.ids:
            options |= {"user": self.ids[0], "group": self.ids[1], "extra_groups": []}
        # The caller's PG* variables and locale are meant for another server.
        environment = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
        # In a session of its own, Ctrl-C reaches the studio first, which stops things in order.
        return subprocess.Popen(
            command, cwd="/", env=environment, start_new_session=True, **options
        )

    def can_reach(self, path: Path) -> bool:
        return not self.ids or self.spawn(["/bin/sh", "-c", 'test -x "$0"', path]).wait() == 0

    def give(self, folder: Path) -> None:
        """Make a folder private to the account, also after a copy changed its owner or mode."""
        folder.chmod(0o700)
        if self.ids and folder.stat().st_uid != self.ids[0]:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, *self.ids, follow_symlinks=False)
