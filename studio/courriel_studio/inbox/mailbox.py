"""The built-in inbox's folder: each mail's exact bytes, beside a summary for the list."""

import json
import re
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from courriel.project.saving import write_atomically

MAILS_KEPT = 200


@dataclass(frozen=True)
class Arrival:
    id: str
    """Nanoseconds since the epoch."""
    recipients: list[str]
    """Those of the SMTP envelope, so blind copies are included."""
    subject: str

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(int(self.id) / 1e9, UTC)


class Mailbox:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._latest = 0

    def add(self, recipients: list[str], subject: str, data: bytes) -> None:
        self._latest = max(time.time_ns(), self._latest + 1)
        arrival = Arrival(str(self._latest), recipients, subject)
        write_atomically(self._folder / f"{arrival.id}.eml", data)
        write_atomically(self._folder / f"{arrival.id}.json", json.dumps(asdict(arrival)).encode())
        self._remove(self._ids()[MAILS_KEPT:])

    def arrivals(self) -> list[Arrival]:
        """Newest first."""
        found = []
        for id in self._ids():
            with suppress(FileNotFoundError, ValueError):  # removed meanwhile, or damaged
                found.append(Arrival(**json.loads((self._folder / f"{id}.json").read_bytes())))
        return found

    def data(self, id: int | str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / f"{int(id)}.eml").read_bytes()
        return None

    def clear(self) -> None:
        self._remove(self._ids())

    def _ids(self) -> list[str]:
        stems = (path.stem for path in self._folder.glob("*.json"))
        return sorted((stem for stem in stems if re.fullmatch("[0-9]{19}", stem)), reverse=True)

    def _remove(self, ids: list[str]) -> None:
        for id in ids:
            for suffix in ("json", "eml"):
                (self._folder / f"{id}.{suffix}").unlink(missing_ok=True)
