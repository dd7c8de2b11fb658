"""What a returned file may hold, and the error that says why one is refused."""

from collections.abc import Iterable

from courriel.english import English
from courriel.errors import CourrielError

MAX_FILE_BYTES = 20 * 10**6
MAX_UNPACKED_BYTES = 50 * 10**6
MAX_PACKAGE_BYTES = 200 * 10**6
MAX_TAGS = 2_000_000
MAX_SEGMENTS = 50_000
MAX_MEMBERS = 20_000


class ExchangeError(CourrielError):
    """A file for translators cannot be written, or a returned one cannot be read."""


def require_size(size: int, limit: int) -> None:
    if size > limit:
        raise ExchangeError(
            English(
                "The file holds over %(limit)s MB. Exchange one mail at a time.",
                limit=limit // 10**6,
            )
        )


def require_count(count: int, limit: int = MAX_SEGMENTS) -> None:
    if count > limit:
        raise ExchangeError(English("The file has too many strings. Exchange one mail at a time."))


def require_plain_xml(documents: Iterable[bytes]) -> None:
    """Refuse too many tags, or a DOCTYPE, before any time is spent on parsing."""
    tags = 0
    for data in documents:
        tags += data.count(b"<")
        require_count(tags, MAX_TAGS)
        if b"<!DOCTYPE" in data.replace(b"\0", b""):  # UTF-16 has a NUL beside each letter
            raise ExchangeError(
                English("The file has a DOCTYPE, which can declare entities. Save it without one.")
            )


def only_language(names: Iterable[str]) -> str:
    """The language that the parts of a file name, or nothing if none does."""
    named = sorted(set(names) - {""})
    if len(named) > 1:
        raise ExchangeError(
            English(
                "The file has several languages: %(names)s. Ask for one file for each.",
                names=repr(named)[1:-1][:80],
            )
        )
    return named[0] if named else ""
