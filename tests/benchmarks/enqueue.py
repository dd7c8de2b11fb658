"""`render`, `render_and_enqueue` and a batch against the same libraries, glued together plainly.

The batch has 100,000 rows, or as many as the argument says.
"""

import gettext
import io
import resource
import sys
import tempfile
import time
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from functools import partial
from pathlib import Path

import mrml
import psycopg
from babel import Locale
from babel.messages import mofile, pofile
from babel.numbers import format_currency
from jinja2 import FileSystemLoader, select_autoescape
from jinja2.sandbox import SandboxedEnvironment

import courriel
from courriel.outbox.schema import migrate
from courriel.project.files import SETTLING_NS
from courriel_studio.postgres import PrivatePostgres
from tests.benchmarks.projects import SIZES, receipt_context, write_sized_project
from tests.benchmarks.timing import compare, median_ms

RUNS = 500
SENDER, RECIPIENT = "Acme <a@example.com>", "Zoé <zoe{}@example.com>"


class Plain:
    """Tuned as the libraries' docs advise: templates compiled once, a .mo, no reloading."""

    def __init__(self, folder, mail):
        compiled = io.BytesIO()
        with (folder / "locales/fr/LC_MESSAGES/messages.po").open("rb") as source:
            mofile.write_mo(compiled, pofile.read_po(source))
        environment = SandboxedEnvironment(
            loader=FileSystemLoader(folder / "templates"),
            autoescape=select_autoescape(["mjml"]),
            extensions=["jinja2.ext.i18n"],
            auto_reload=False,
        )
        translations = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
        environment.install_gettext_translations(translations, newstyle=True)
        environment.filters["currency"] = partial(format_currency, locale=Locale("fr"))
        names = ("subject.txt", "body.mjml", "body.txt")
        self.templates = [environment.get_template(f"{mail}/{name}") for name in names]

    def render(self, context):
        subject, mjml, text = (template.render(context) for template in self.templates)
        return subject, mrml.to_html(mjml).content, text

    def enqueue(self, conn, to, context):
        subject, html, text = self.render(context)
        message = EmailMessage(policy=SMTP)
        message["From"], message["To"], message["Subject"] = SENDER, to, subject
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain="example.com")
        message.set_content(text)
        message.add_alternative(html, subtype="html")
        conn.execute("INSERT INTO plain (recipient, body) VALUES (%s, %s)", [to, bytes(message)])


def single_calls(conn, mailer, plain, name, contexts):
    size = f"{len(mailer.render(name, contexts[0], locale='fr').html) / 1000:.0f} KB"
    ours, theirs = median_ms(
        lambda run: mailer.render(name, contexts[run], locale="fr"),
        lambda run: plain.render(contexts[run]),
        runs=RUNS,
    )
    compare(f"render, {size}", ours, "Jinja + mrml", theirs)
    ours, theirs = median_ms(
        lambda run: mailer.render_and_enqueue(
            conn, name, to=RECIPIENT.format(run), context=contexts[run], locale="fr"
        ),
        lambda run: plain.enqueue(conn, RECIPIENT.format(run), contexts[run]),
        runs=RUNS,
    )
    compare(f"render_and_enqueue, {size}", ours, "Jinja + mrml + EmailMessage + INSERT", theirs)


def batch(conn, mailer, plain, count):
    """The glue's cost for a row does not grow, so it gets a sample before and one after."""
    contexts = [receipt_context(seed) for seed in range(RUNS)]

    def rows(count):
        return ({"to": RECIPIENT.format(n), "context": contexts[n % RUNS]} for n in range(count))

    def glue_ms():
        return median_ms(lambda _: [plain.enqueue(conn, **row) for row in rows(RUNS)], runs=1)[0]

    before = glue_ms()
    [ours] = median_ms(
        lambda _: mailer.render_and_enqueue_many(conn, "mail_0", rows(count), locale="fr"), runs=1
    )
    theirs = (before + glue_ms()) / 2 / RUNS
    what = f"render_and_enqueue_many, {count:,} rows of 29 KB, for each row"
    compare(what, ours / count, "the same glue in a loop", theirs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux counts in KB
    print(f"the batch took {ours / 1000:.0f} s, and the process peaked at {peak:.0f} MB")


def main(batch_rows):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)
        folder = write_sized_project(Path(scratch, "project"))
        time.sleep(SETTLING_NS / 1e9)  # files that were just saved are read for each render
        settings = courriel.Settings(
            templates=folder / "templates", locales=folder / "locales", sender=SENDER
        )
        mailer = courriel.Mailer(settings)
        with PrivatePostgres(Path(scratch, "db")) as server, psycopg.connect(server.url) as conn:
            migrate(conn)
            conn.execute(
                "CREATE TABLE plain (id bigserial PRIMARY KEY, recipient text, body bytea)"
            )
            for name, lines in SIZES:
                contexts = [receipt_context(seed, lines) for seed in range(RUNS)]
                single_calls(conn, mailer, Plain(folder, name), name, contexts)
                conn.commit()
            batch(conn, mailer, Plain(folder, "mail_0"), batch_rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
