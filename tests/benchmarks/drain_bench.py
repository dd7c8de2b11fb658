"""What the delivery benchmarks share: a durable PostgreSQL, one mail, and each side's run."""

import itertools
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

import courriel
from courriel.message.builder import build_message
from courriel.outbox.schema import migrate
from courriel_studio.postgres import PrivatePostgres
from tests.benchmarks.drain_relay import running_sink
from tests.benchmarks.projects import receipt_context, write_sized_project
from tests.support.processes import COURRIEL
from tests.support.projects import REPOSITORY

SENDER, RECIPIENT = "shop@example.com", "zoe@example.com"

_COPY = """
WITH copies AS (
    INSERT INTO courriel.outbox (kind, name, environment, message_id, sender, body, packed_size)
    SELECT kind, name, environment, message_id, sender, body, packed_size
    FROM courriel.outbox, generate_series(2, %s)
    RETURNING id
), packed AS (
    INSERT INTO courriel.packed_bodies
    SELECT id, dictionary_id, file_ids, data FROM copies, courriel.packed_bodies
), uses AS (
    INSERT INTO courriel.file_uses SELECT piece_id, id FROM copies, courriel.file_uses
)
INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope)
SELECT id, position, address, in_envelope FROM copies, courriel.recipients
"""


class Bench:
    def __init__(self, folder, server):
        self.folder, self._server, self._numbers = folder, server, itertools.count()
        project = write_sized_project(folder / "project")
        self.mailer = courriel.Mailer(
            courriel.Settings(
                templates=project / "templates", locales=project / "locales", sender=SENDER
            )
        )
        self.choose_mail("mail_0", 9)

    def choose_mail(self, name, lines):
        self._context = receipt_context(0, lines)
        self.mail = self.mailer.render(name, self._context)
        self.message = build_message(self.mail, self.mailer.settings, to=RECIPIENT)

    @contextmanager
    def database(self):
        name = f"run_{next(self._numbers)}"
        with psycopg.connect(self._server.url, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
            yield self._server.url_for(name)
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def outbox(self):
        with self.database() as url, psycopg.connect(url, autocommit=True) as conn:
            migrate(conn)
            yield url, conn

    def enqueue(self, conn):
        self.mailer.render_and_enqueue(
            conn, self.mail.template, to=RECIPIENT, context=self._context
        )

    def multiply(self, conn, count):
        """Copy the outbox's one row until there are `count`."""
        conn.execute(_COPY, [count])
        conn.execute("CHECKPOINT")

    def start_worker(self, *arguments, **settings):
        """On default settings, with its log going to a file."""
        variables = {f"COURRIEL_{name.upper()}": str(value) for name, value in settings.items()}
        with (self.folder / "worker.log").open("a") as log:
            return subprocess.Popen(
                [*COURRIEL, "worker", *arguments],
                cwd=self.folder,
                env=os.environ | variables,
                stdout=log,
                stderr=log,
            )

    def our_rate(self, count, workers=1, serve=running_sink, **relay):
        with self.outbox() as (url, conn), serve(self.folder, **relay) as sink:
            self.enqueue(conn)
            self.multiply(conn, count)
            settings = {"database_url": url, **sink.settings}
            running = [self.start_worker("--drain", **settings) for _ in range(workers)]
            assert [worker.wait() for worker in running] == [0] * workers
            return sink.rate(count)

    def peer_rate(self, peer, count, serve=running_sink, **relay):
        with self.database() as url, serve(self.folder, **relay) as sink:
            with self.start_peer(peer, url, sink, count) as process:
                assert process.wait() == 0
            return sink.rate(count)

    def start_peer(self, peer, url, sink, count, **options):
        task = {
            "url": url,
            "port": sink and sink.port,
            "ca_file": sink and sink.ca_file,
            "count": count,
            "data": self.message.data,
            "parts": (self.mail.subject, self.mail.text, self.mail.html),
        }
        path = self.folder / "task.pickle"
        path.write_bytes(pickle.dumps(task))
        command = [sys.executable, "-m", "tests.benchmarks.drain_peers", peer, path]
        return subprocess.Popen(command, cwd=REPOSITORY, **options)


@contextmanager
def running_bench(**options):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o711)
        # PostgreSQL's own defaults: every commit is flushed.
        options = {"fsync": "on", "synchronous_commit": "on", "shared_buffers": "128MB", **options}
        with PrivatePostgres(folder / "db", options) as server:
            yield Bench(folder, server)


def compare_rates(what, ours, peers, unit="mails/s"):
    theirs = "; ".join(f"{name} {rate:,.0f}: {ours / rate:.2f}×" for name, rate in peers.items())
    print(f"{what}: courriel {ours:,.0f} {unit}; {theirs}", flush=True)
