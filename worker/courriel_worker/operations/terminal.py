"""Rows and figures as a terminal shows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from courriel.durations import format_duration
from courriel.outbox.states import Fate, State
from courriel_worker.operations.rows import Action, AttemptRecord, Event, Fates, OutboxRow

if TYPE_CHECKING:  # a command loads only the one that it shows
    from courriel_worker.monitoring.status import Status
    from courriel_worker.operations.dead_letters import Group
    from courriel_worker.suppressions.records import Suppression

_COLOURS: dict[str, str] = {
    **dict.fromkeys((State.SENT, Fate.ACCEPTED), "green"),
    **dict.fromkeys((State.RETRYING, Fate.DEFERRED, Fate.BLOCKED, "lost", "held"), "yellow"),
    **dict.fromkeys((State.FAILED, Fate.REFUSED), "red"),
}
_UNWRAPPED = 10_000


class Terminal:
    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._console = Console()
        if not self._console.is_terminal:
            self._console.width = _UNWRAPPED  # one line for each row, for grep

    def rows(self, rows: Sequence[OutboxRow], environment: str, searched: str | None) -> None:
        headings = ["Id", "State", "Name", "To", f"Enqueued ({self._zone})"]
        cells = [
            (row.id, self._state(row, environment), row.name, _to(row, searched), row.created_at)
            for row in rows
        ]
        if not self._console.is_terminal:
            lines = [(*each, row.last_error) for each, row in zip(cells, rows, strict=True)]
            self._table([*headings, "Last error"], lines)
            return
        # An error goes under its row. Folded into a column, one long reply would fill the screen.
        texts = self._lay_out(headings, cells, _UNWRAPPED)
        for text, error in zip(texts, [None, *(row.last_error for row in rows)], strict=True):
            self._print(text)
            if error:
                self._print(Text.assemble("    ", self._cell(error), style="dim"))

    def row(
        self,
        row: OutboxRow,
        attempts: Sequence[AttemptRecord],
        events: Sequence[Event],
        actions: Sequence[Action],
    ) -> None:
        facts = {
            "Id": row.id,
            "Template" if row.kind == "mail" else "Topic": row.name,
            "State": row.state,
            "Held since": row.held_since,
            "Last error": row.last_error,
            "Environment": row.environment,
            "From": row.sender,
            "Mailing list": row.mailing_list,
            "Tags": ", ".join(f"{key}={value}" for key, value in row.tags.items()) or None,
            "Locale": row.locale,
            "Message-ID": row.message_id,
            "Idempotency key": row.idempotency_key,
            "Priority": row.priority,
            "Enqueued": row.created_at,
            "Due": row.due_at,
            "Expires": row.expires_at,
            "Finished": row.finished_at,
            "Erased": row.erased_at,
            "Time zone": self._zone,
        }
        self._table([], [fact for fact in facts.items() if fact[1] is not None])
        self._section(["Recipient", "Fate", "Reply"], _fate_lines(row.each_fate))
        lines: list[Sequence[object]] = []
        for number, each in enumerate(attempts, 1):
            lines.append((number, each.finished_at, each.outcome, each.worker, each.reply))
            if len(each.fates) > 1:
                lines += [("", "", fate, to, reply) for to, fate, reply in _fate_lines(each.fates)]
        self._section(["Attempt", "Time", "Outcome", "Worker", "Reply"], lines)
        self._section(
            ["Event", "Time", "Recipient", "Detail"],
            [(_event_name(each), each.at, each.recipient, each.detail) for each in events],
        )
        self._section(
            ["Action", "Time", "By", "Detail"],
            [(each.action, each.done_at, each.actor, each.detail) for each in actions],
        )

    def status(self, status: Status, dead_letters: Sequence[Group], partly_refused: int) -> None:
        oldest = status.oldest_due_seconds
        self._table(
            [],
            [
                *((state, f"{count:,}") for state, count in status.counts.items()),
                *([("held (among the queued)", f"{status.held:,}")] if status.held else []),
                ("oldest due", format_duration(oldest) if oldest else "none"),
                ("workers", len(status.workers)),
            ],
        )
        self._section(
            ["Worker", "Environment", "Started", "Paused"],
            [(w.name, w.environment, w.started_at, w.paused_reason) for w in status.workers],
        )
        self._section(
            ["Dead letters", "Cause", "Environment", "Latest"],
            [(f"{g.count:,}", g.cause, g.environment, g.last_at) for g in dead_letters],
        )
        if partly_refused:
            self._console.print()
            self._table([], [("sent, with a recipient refused", f"{partly_refused:,}")])
        self._section(["Problem", ""], [(each.name, each.text) for each in status.problems])

    def suppressions(self, found: Sequence[Suppression]) -> None:
        def ending(each: Suppression) -> object:
            if not each.lifted_at:
                return each.until
            why = f": {each.lift_note}" if each.lift_note else ""
            return f"{self._cell(each.lifted_at)}, lifted by {each.lifted_by}{why}"

        lines = [
            (
                each.address or "(forgotten)",
                each.reason,
                "all mail" if each.stops_all_mail else each.mailing_list or "every list",
                each.added_at,
                ending(each),
                each.added_by,
                each.note,
            )
            for each in found
        ]
        headings = ["Address", "Type", "Stops", f"Since ({self._zone})", "Until", "By", "Why"]
        self._table(headings, lines)

    def _state(self, row: OutboxRow, environment: str) -> str:
        state = "held" if row.held_since else str(row.state)
        if row.scheduled:
            state = f"scheduled for {self._cell(row.due_at)}"
        return state if row.environment == environment else f"{state} in {row.environment}"

    def _section(self, headings: Sequence[str], lines: Sequence[Sequence[object]]) -> None:
        if lines:
            self._console.print()
            self._table(headings, lines)

    def _table(self, headings: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
        for text in self._lay_out(headings, lines, self._console.width):
            self._print(text)

    def _lay_out(
        self, headings: Sequence[str], lines: Iterable[Sequence[object]], width: int
    ) -> list[Text]:
        table = Table(*headings, box=None, pad_edge=False, show_header=bool(headings))
        for line in lines:
            table.add_row(*map(self._cell, line))
        for column in table.columns:
            column.overflow = "fold"
        options = self._console.options.update_width(width)
        return [
            Text.assemble(*((each.text, each.style or "") for each in segments))
            for segments in self._console.render_lines(table, options, pad=False)
        ]

    def _print(self, text: Text) -> None:
        text.rstrip()
        self._console.print(text, no_wrap=True, overflow="ellipsis")

    def _cell(self, value: object) -> Text:
        if isinstance(value, datetime):
            value = f"{value.astimezone(self._zone):%Y-%m-%d %H:%M:%S}"
        # A relay's reply or a handler's error could hold escape sequences.
        text = "".join(c if c.isprintable() else " " for c in ("" if value is None else str(value)))
        return Text(text, _COLOURS.get(text, ""))


def _to(row: OutboxRow, searched: str | None) -> str:
    more = len(row.recipients) - 1
    shown = row.main_recipient(searched) + (f" +{more}" if more > 0 else "")
    return (
        f"{shown} ({len(row.missed)} missed)" if row.state == State.SENT and row.missed else shown
    )


def _event_name(event: Event) -> str:
    return f"{event.type} (earlier copy)" if event.is_about_an_earlier_copy else event.type


def _fate_lines(fates: Fates) -> list[tuple[str | None, ...]]:
    return [(address, each["fate"], each.get("reply")) for address, each in fates.items()]
