"""Matching reports to their rows and recipients, and storing each once."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2s
from typing import Any, NamedTuple

from psycopg import Connection

from courriel.outbox import connections
from courriel.outbox.queries import load_queries
from courriel_worker.events.report import Clues, EventType, Report
from courriel_worker.masking import printable, subject_of, without_mailbox, without_subject
from courriel_worker.queue.database import Database

_SQL = load_queries(__file__)
_REFERENCE = re.compile(r"(?<![0-9])([0-9]{1,18})-([0-9a-f]{32})(?![0-9a-f])")
_PROVIDER_ID = re.compile(r"[!-~]{8,255}")
_MESSAGE_ID = re.compile(r"[!-~]{1,500}@[!-~]{1,255}")
_OUR_MESSAGE_ID = re.compile(r"[0-9a-f]{32}@[!-~]{1,255}")

_Event = dict[str, object]
FetchRow = Callable[..., Any]
"""Runs a statement with keywords as its parameters, and gives its one row."""


@dataclass(frozen=True)
class Received:
    """How many events a webhook held, counting one for each recipient."""

    stored: int = 0
    repeated: int = 0
    unmatched: int = 0
    """Events about a mail that this environment did not send, or about someone it did not go to.

    One that arrives before the worker has recorded its mail counts too, and is stored later.
    """


class _Mail(NamedTuple):
    id: int
    copy: int
    """Which copy the event is about: 0 for the original, 1 for the first resend, and so on."""
    positions: dict[str, int]
    """The position of each recipient, by their address in lower case."""
    subject: str


def store_reports(
    fetch_row: FetchRow, environment: str, provider: str, reports: Sequence[Report]
) -> Received:
    """One statement writes all the events, so this is atomic in autocommit too."""
    if not reports:
        return Received()
    mails = _find_mails(fetch_row, environment, reports)
    matched = (_event(provider, report, mails.get(report.clues)) for report in reports)
    events = [event for event in matched if event]
    stored = _store(fetch_row, environment, provider, events)
    _set_aside(fetch_row, environment, provider, [r for r in reports if r.clues not in mails])
    return Received(stored, len(events) - stored, len(reports) - len(events))


def match_early_events(database: Database, environment: str) -> None:
    """A worker's chore: store the events that came before their mail's id was recorded."""
    with database.connection() as conn, conn.transaction():
        taken = conn.execute(_SQL["take_early"], {"environment": environment}).fetchall()
        for provider, events in taken:
            _store(partial(connections.fetch_row, conn), environment, provider, events)


def begin_new_copy(conn: Connection[Any], ids: Sequence[int]) -> None:
    """Prepare a resend. The next claim draws a new token, so that events tell the copies apart."""
    conn.execute(_SQL["begin_copy"], {"ids": ids})


def _store(fetch_row: FetchRow, environment: str, provider: str, events: list[_Event]) -> int:
    if not events:
        return 0
    batch = json.dumps(events, ensure_ascii=False)
    stored, _ = fetch_row(_SQL["store"], events=batch, environment=environment, provider=provider)
    return int(stored)


def _set_aside(
    fetch_row: FetchRow, environment: str, provider: str, unmatched: Sequence[Report]
) -> None:
    """Keep an event that has only the provider's id, if a mail is on its way to its recipient."""
    wanted = {
        place: {"place": place, "provider_id": provider_id, "address": _address(report.recipient)}
        for place, report in enumerate(unmatched)
        if report.recipient and (provider_id := _keys(report.clues).get("provider_id"))
    }
    if not wanted:
        return
    batch = json.dumps([*wanted.values()])
    [found] = fetch_row(_SQL["on_their_way"], wanted=batch, environment=environment)
    guesses = [
        (replace(unmatched[place], clues=Clues(reference)), wanted[place]["provider_id"])
        for place, reference in json.loads(found)
    ]
    if not guesses:
        return
    mails = _find_mails(fetch_row, environment, [guess for guess, _ in guesses])
    early = [
        {"outbox_id": event["outbox_id"], "provider_id": provider_id, "event": event}
        for guess, provider_id in guesses
        if (event := _event(provider, guess, mails.get(guess.clues)))
    ]
    batch = json.dumps(early, ensure_ascii=False)
    fetch_row(_SQL["set_aside"], early=batch, environment=environment, provider=provider)


def _find_mails(
    fetch_row: FetchRow, environment: str, reports: Sequence[Report]
) -> dict[Clues, _Mail]:
    every = list(dict.fromkeys(report.clues for report in reports))
    quoting = {each.clues for each in reports if each.detail and each.type != EventType.DELIVERED}
    wanted = [
        {"place": place, "needs_subject": clues in quoting, **_keys(clues)}
        for place, clues in enumerate(every)
    ]
    [found] = fetch_row(_SQL["find"], wanted=json.dumps(wanted), environment=environment)
    return {
        every[place]: _Mail(
            row_id,
            copy,
            {address.lower(): position for address, position in recipients.items()},
            subject_of(bytes.fromhex(subject)) if subject else "",
        )
        for place, row_id, copy, recipients, subject in json.loads(found)
    }


def _keys(clues: Clues) -> dict[str, object]:
    """The values to look the mail up by, none of which a stranger can guess.

    If there is a reference, nothing else is tried, even when it matches no row.
    """
    if reference := _REFERENCE.search(clues.reference):
        return {"id": int(reference[1]), "token": reference[2]}
    provider_id, message_id = _bare(clues.provider_id), _bare(clues.message_id).lower()
    return {
        "provider_id": provider_id if _PROVIDER_ID.fullmatch(provider_id) else None,
        "message_id": message_id if _MESSAGE_ID.fullmatch(message_id) else None,
        "looks_ours": bool(_OUR_MESSAGE_ID.fullmatch(message_id)),
        "stamps": clues.stamps,
    }


def _event(provider: str, report: Report, mail: _Mail | None) -> _Event | None:
    if not mail:
        return None
    if report.recipient is None:
        address = next(iter(mail.positions)) if len(mail.positions) == 1 else ""
    else:
        address = _address(report.recipient)
    if address not in mail.positions:
        return None
    # Operators read the detail, so a quoted subject is hidden: it can hold a login code.
    detail = without_mailbox(printable(report.detail), address).strip()
    if detail and mail.subject:
        detail = without_subject(detail, mail.subject)
    at = report.at and report.at.isoformat()
    identity = ascii([provider, report.type.value, report.event_id or (at, report.detail)])
    return {
        "outbox_id": mail.id,
        "copy": mail.copy,
        "position": mail.positions[address],
        "fingerprint": blake2s(identity.encode(), digest_size=16).hexdigest(),
        "type": report.type,
        "occurred_at": at,
        "detail": detail or None,
        "nonce": report.nonce,
        "may_suppress": report.may_suppress,
    }


def _address(recipient: str) -> str:
    return printable(_bare(recipient)).lower()


def _bare(text: str) -> str:
    """An address or an id, without its angle brackets or the name before them."""
    return text.rpartition("<")[2].partition(">")[0].strip()
