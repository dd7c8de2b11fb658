"""What an app says of a mail, beside its content: its tags, its mailing list and its language."""

import re
from collections.abc import Mapping
from uuid import UUID

from courriel.errors import MessageError
from courriel.message.headers import is_text

MAX_TAGS = 10
MAX_TAG_VALUE_CHARS = 255

Tags = Mapping[str, str | int | UUID]

_TAG_KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}\b")
_MAILING_LIST = re.compile(r"\S(?:.{0,62}\S)?")


def checked_tags(tags: object) -> dict[str, str]:
    """With each value as text, so that an id may be passed as it is."""
    if tags is None:
        return {}
    if not isinstance(tags, Mapping):
        raise MessageError("tags is not a dict", hint='Write it as {"tenant": "brume"}.')
    if len(tags) > MAX_TAGS:
        raise MessageError(f"there are over {MAX_TAGS} tags", hint="Pass fewer.")
    for key, value in tags.items():
        if not isinstance(key, str) or not _TAG_KEY.fullmatch(key):
            raise MessageError(
                f"{key!r:.100} is not a tag's name",
                hint="Use 1 to 64 ASCII letters, digits, dots, hyphens and underscores.",
            )
        text = _as_text(value)
        if not 0 < len(text) <= MAX_TAG_VALUE_CHARS or not text.isprintable():
            raise MessageError(
                f"the tag {key} is {value!r:.100}",
                hint=f"Pass a whole number, a UUID, or 1 to {MAX_TAG_VALUE_CHARS} printable "
                "characters.",
            )
    return {key: _as_text(value) for key, value in tags.items()}


def check_mailing_list(name: object) -> None:
    if not isinstance(name, str) or not _MAILING_LIST.fullmatch(name) or not name.isprintable():
        raise MessageError(
            "mailing_list must be 1 to 64 printable characters, with no space at either end",
            hint='Write it as "digest".',
        )


def first_language(languages: str | None) -> str:
    """`fr_CA` for `fr-CA` or `fr-CA, en;q=0.5`. Empty for what is no language."""
    found = _LANGUAGE.match(str(languages or "").strip())
    return found[0].replace("-", "_") if found else ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return str.__str__(value)  # str() would give the name of an enum that is also a str.
    return str(value) if is_text(value) or isinstance(value, int | UUID) else ""
