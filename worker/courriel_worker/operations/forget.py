"""Erasing a person's data on request."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from secrets import token_hex

from courriel.message.addresses import parse_address
from courriel.outbox.queries import load_queries
from courriel_worker.operations.actions import Operator

_SQL = load_queries(__file__)

# These surround an address, so that it does not match inside a longer one.
# JSON writes a line end as `\n`.
_START = r"(?:(?<![\w.+-])(?<!\w')|(?<=\\[nrt]))"
_END = r"(?![\w-]|\.\w)"


@dataclass(frozen=True)
class Forgotten:
    erased: int
    cancelled: int
    unfinished: list[int]
    """Rows that others still wait for. They hold the address until they finish."""


def forget(operator: Operator, address: str) -> Forgotten:
    """Erase, in every environment, the mails to an address, the jobs that name it, and each trace.

    The rows stay, under a placeholder, so that counts and other recipients' history still hold.
    Suppressions stay too, under the address's digest.
    """
    email = parse_address(address).email
    conn, spellings = operator.conn, _spellings(email, address)
    values: dict[str, object] = {
        "email": email,
        "term": email.lower(),
        "pattern": _START + spellings + _END,
        # A key may hold the address with no boundary, as `reset-zoe@example.com-1` does.
        "in_key": spellings,
        "placeholder": f"forgotten-{token_hex(4)}@forgotten.invalid",
    }
    with conn.transaction():
        found = conn.execute(_SQL["lock"], values).fetchall()
        cancelled = [row_id for row_id, finished, alone in found if not finished and alone]
        unfinished = [row_id for row_id, finished, alone in found if not finished and not alone]
        erased = [row_id for row_id, finished, alone in found if finished or alone]
        operator.cancel_locked(cancelled)
        conn.execute(_SQL["leave_envelope"], values | {"ids": unfinished})
        for query in (
            "erase_rows",
            "erase_keys_and_limits",
            "erase_suppressions",
            "erase_worker_notes",
        ):
            conn.execute(_SQL[query], values | {"ids": erased})
        operator.record("forget", erased)
        if erased:
            conn.execute(_SQL["drop_unused_pieces"])
    return Forgotten(len(erased), len(cancelled), unfinished)


def _spellings(email: str, typed: str) -> str:
    """A PostgreSQL expression for the address in any letter case, in text or in JSON."""
    spellings = {email, typed.rpartition("<")[2].strip(" >")}
    with suppress(UnicodeError):
        mailbox, _, domain = email.rpartition("@")
        spellings.add(f"{mailbox}@{domain.encode().decode('idna')}")
    spellings |= {
        json.dumps(spelling, ensure_ascii=escaped)[1:-1]
        for spelling in spellings
        for escaped in (True, False)
    }
    choices = "|".join("".join(map(_either_case, spelling)) for spelling in sorted(spellings))
    return f"(?:{choices})"


def _either_case(character: str) -> str:
    # The server's own case folding stops at ASCII in some locales.
    other = character.swapcase()
    return (
        f"[{character}{other}]" if other != character and len(other) == 1 else re.escape(character)
    )
