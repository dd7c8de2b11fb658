"""The studio's side of the outbox. Imported late: it would delay the first paint by 120 ms."""

from courriel.mailer import Mailer
from courriel.outbox.database import connect
from courriel.outbox.entries import Receipt
from courriel.settings import Settings
from courriel_worker.operations.rows import OutboxRow
from courriel_worker.operations.search import Filters, find_rows


def send_test(
    settings: Settings, name: str, locales: list[str], context: object, to: str
) -> list[Receipt]:
    """One mail for each locale, enqueued as an app would. All are sent, or none."""
    mailer = Mailer(settings)
    with connect(settings.require("database_url")) as conn, conn.transaction():
        return [
            mailer.render_and_enqueue(conn, name, to=to, context=context, locale=locale)
            for locale in locales
        ]


def row_behind(settings: Settings, message_id: str) -> OutboxRow | None:
    if not message_id or not message_id.isprintable():
        return None
    with connect(settings.require("database_url")) as conn:
        return next(iter(find_rows(conn, Filters(text=message_id)).rows), None)
