"""The studio's side of the outbox. It is imported late, to save the first paint 120 ms."""

from dataclasses import dataclass
from typing import Any

from courriel.mail import Mail
from courriel.mailer import Mailer
from courriel.message.addresses import parse_address
from courriel.outbox.database import connect
from courriel.outbox.entries import Outcome
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.rendering.stand_ins import UNSUBSCRIBE_URL
from courriel.settings import Settings
from courriel_worker.monitoring.problems import Problem
from courriel_worker.monitoring.status import read_status
from courriel_worker.operations.rows import OutboxRow, get_row
from courriel_worker.operations.search import Filters, find_rows

_ROWS_SHOWN = 20


class _DraftRenderer(Renderer):
    def __init__(self, settings: Settings, files: Files) -> None:
        super().__init__(settings)
        self._files = files

    def render(self, *arguments: Any, **options: Any) -> Mail:
        options["files"] = self._files
        return super().render(*arguments, **options)


@dataclass(frozen=True)
class Queued:
    count: int
    recipients: list[str]
    left_out: list[str]
    """Those who were asked for, but are suppressed or not allowed."""
    any_suppressed: bool


def send_test(
    settings: Settings, name: str, locales: list[str], sample: str, to: list[str], files: Files
) -> Queued:
    """One mail for each locale, enqueued as an app would. All are sent, or none."""
    mailer = Mailer(settings)
    mailer.renderer = _DraftRenderer(settings, files)
    context = mailer.renderer.project.sample(name, sample, files)
    preview = mailer.renderer.render(name, context, locale=locales[0])
    # A mail with a link to unsubscribe goes as list mail, so to one recipient at a time.
    is_list_mail = any(UNSUBSCRIBE_URL in (part or "") for part in (preview.html, preview.text))
    mailing_list = name[:64] if is_list_mail else None
    with connect(settings.require("database_url")) as conn, conn.transaction():
        receipts = [
            mailer.render_and_enqueue(
                conn, name, to=recipients, context=context, locale=locale, mailing_list=mailing_list
            )
            for locale in locales
            for recipients in (to if is_list_mail else [to])
        ]
        rows = [get_row(conn, receipt.id) for receipt in receipts if receipt.id]
    reached = {
        each.lower(): each for row in rows for each in row.recipients if each not in row.missed
    }
    asked = dict.fromkeys(parse_address(each).email for each in to)
    return Queued(
        count=len(rows),
        recipients=list(reached.values()),
        left_out=[each for each in asked if each.lower() not in reached],
        any_suppressed=any(receipt.outcome == Outcome.SUPPRESSED for receipt in receipts),
    )


def latest_mails(settings: Settings) -> tuple[list[OutboxRow], list[Problem]]:
    """The newest mails that the studio's worker deals with, and what holds any mail up."""
    with connect(settings.require("database_url")) as conn:
        rows = find_rows(conn, Filters()).rows
        problems = list(read_status(conn, settings, counts=False).problems)
    ours = [row for row in rows if (row.kind, row.environment) == ("mail", settings.environment)]
    return ours[:_ROWS_SHOWN], problems


def row_behind(settings: Settings, message_id: str) -> OutboxRow | None:
    if not message_id or not message_id.isprintable():
        return None
    with connect(settings.require("database_url")) as conn:
        return next(iter(find_rows(conn, Filters(text=message_id)).rows), None)
