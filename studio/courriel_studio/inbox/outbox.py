"""The studio's side of the outbox. Imported late, since it loads the database driver."""

from courriel.mailer import Mailer
from courriel.outbox.database import connect
from courriel.outbox.entries import Receipt
from courriel_studio.studio import Studio
from courriel_worker.operations.rows import OutboxRow
from courriel_worker.operations.search import Filters, find_rows


def send_test(studio: Studio, name: str, locales: list[str], sample: str, to: str) -> list[Receipt]:
    """One mail for each locale, enqueued as an app would. All are sent, or none."""
    for locale in locales:
        studio.previews.get(name, locale, sample).require()  # it reads no file outside the folders
    settings = studio.delivery.require()
    mailer, context = Mailer(settings), studio.project.sample(name, sample, studio.files())
    with connect(settings.require("database_url")) as conn, conn.transaction():
        return [
            mailer.render_and_enqueue(conn, name, to=to, context=context, locale=locale)
            for locale in locales
        ]


def row_behind(studio: Studio, message_id: str) -> OutboxRow | None:
    if not message_id or not message_id.isprintable():
        return None
    with connect(studio.delivery.require().require("database_url")) as conn:
        return next(iter(find_rows(conn, Filters(text=message_id)).rows), None)
