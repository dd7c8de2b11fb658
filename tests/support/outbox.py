"""An app that enqueues, real workers in threads, and the rows that they leave."""

import threading
from contextlib import contextmanager

import psycopg
from psycopg.rows import namedtuple_row

from courriel import Mailer, Settings
from courriel_worker.worker import Worker
from tests.support.projects import write_mail
from tests.support.stored import stored_bodies
from tests.support.waiting import wait_until

WORKER_CONNECTIONS = """
    SELECT pid, state FROM pg_stat_activity
    WHERE application_name = 'courriel' AND datname = current_database()
"""


class Outbox:
    def __init__(self, database_url, smtp_url):
        write_mail("hello", subject="Hello {{ name }}", text="Hello {{ name }}")
        self.options = {
            "database_url": database_url,
            "smtp_url": smtp_url,
            "sender": "shop@example.com",
        }
        self.conn = psycopg.connect(database_url, autocommit=True, row_factory=namedtuple_row)
        self.mailer = Mailer(self.settings())

    def settings(self, **overrides):
        return Settings(**self.options | overrides)

    def send(self, to="zoe@example.com", *, settings=None, **options):
        """Enqueue a mail and return its id."""
        mailer = Mailer(self.settings(**settings)) if settings else self.mailer
        options.setdefault("context", {"name": "Zoé"})
        return mailer.render_and_enqueue(self.conn, "hello", to=to, **options).id

    def send_many(self, count, prefix="user", **options):
        """In one commit. Returns the addresses."""
        addresses = [f"{prefix}{number}@example.com" for number in range(count)]
        self.send_each(addresses, **options)
        return addresses

    def send_each(self, addresses, **options):
        """In one commit. Returns the ids."""
        with self.conn.transaction():
            return [self.send(address, **options) for address in addresses]

    def enqueue(self, topic, payload=None, **options):
        return self.mailer.enqueue(self.conn, topic, payload, **options).id

    def drain(self, **overrides):
        Worker(self.settings(**overrides)).run(drain=True)

    @contextmanager
    def worker(self, **overrides):
        worker, ready, errors = Worker(self.settings(**overrides)), threading.Event(), []

        def run():
            try:
                worker.run(on_ready=ready.set)
            except BaseException as error:
                errors.append(error)
                ready.set()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        ready.wait()
        try:
            yield worker
        finally:
            worker.stop()
            thread.join()
            if errors:
                raise errors[0]

    def query(self, sql, *params):
        return self.conn.execute(sql, params or None, prepare=False).fetchall()

    def row(self, row_id):
        """With the whole message as its `body`."""
        row = self.query("SELECT * FROM courriel.outbox WHERE id = %s", row_id)[0]
        return row._replace(body=stored_bodies(self.conn, row_id).get(row_id))

    def attempts(self, row_id):
        sql = "SELECT outcome FROM courriel.attempts WHERE outbox_id = %s ORDER BY id"
        return [attempt.outcome for attempt in self.query(sql, row_id)]

    def fates(self, row_id):
        sql = "SELECT address, fate FROM courriel.recipients WHERE outbox_id = %s ORDER BY position"
        return dict(self.query(sql, row_id))

    def held(self):
        return self.query("SELECT count(held_since) FROM courriel.outbox")[0][0]

    def states(self):
        return dict(self.query("SELECT state, count(*) FROM courriel.outbox GROUP BY state"))

    def attempts_spent(self):
        return self.query("SELECT sum(attempts_spent) FROM courriel.outbox")[0].sum

    def wait_for(self, **states):
        wait_until(lambda: self.states() == states, what=states)
