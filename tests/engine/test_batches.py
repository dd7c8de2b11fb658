"""`render_and_enqueue_many`: in order, streaming, and all or nothing on every connection."""

import asyncio
import subprocess
import sys
from datetime import timedelta

import psycopg
import pytest
import sqlalchemy
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import Session

import courriel
from courriel import MessageError, TemplateError
from courriel.testing import read_outbox
from tests.support.projects import write_mail

# Each of these mails fills a chunk, so a later row fails after an earlier one has been stored.
LARGE = {"context": {"week": "x" * 600_000}}
GOOD = [{"to": f"user{number}@example.com", "context": {"name": number}} for number in range(2)]
BAD = [*GOOD, {"to": "nobody", "context": {"name": 2}}]


@pytest.fixture
def mailer():
    write_mail("digest", subject="Hello {{ name }}", text="Week {{ week|default(0) }}")
    return courriel.Mailer(courriel.Settings(sender="shop@example.com"))


def committed(database_url):
    with psycopg.connect(database_url) as conn:
        return [id for (id,) in conn.execute("SELECT id FROM courriel.outbox ORDER BY id")]


def engine(database_url, driver, autocommit, create=sqlalchemy.create_engine):
    where = conninfo_to_dict(database_url)
    url = f"postgresql+{driver}://postgres@/{where['dbname']}?host={where['host']}"
    level = "AUTOCOMMIT" if autocommit else "READ COMMITTED"
    return create(url, poolclass=sqlalchemy.NullPool, isolation_level=level)


def test_each_row_gets_its_own_receipt_and_the_shared_keywords(mailer, conn):
    guarded = courriel.Mailer(
        courriel.Settings(sender="shop@example.com", allowed_recipients=["@example.com"])
    )
    rows = [
        {"to": "a@example.com", "idempotency_key": "a", "context": {"name": "Zoé"}},
        {"to": "b@example.org", "cc": None},
        {"to": "b@example.com", "idempotency_key": "a"},
        {"to": "a@example.com"},
        {"to": "c@example.com", "tags": {"user": 3}},
    ]
    receipts = guarded.render_and_enqueue_many(
        conn,
        "digest",
        iter(rows),
        context={"name": "you", "week": 7},
        tags={"run": "monday"},
        cc=iter(["archive@example.com"]),
        rate_limit=courriel.RateLimit(1, per=timedelta(hours=1)),
    )
    outcomes = ["queued", "blocked", "duplicate", "throttled", "queued"]
    assert [receipt.outcome for receipt in receipts] == outcomes
    first, last = read_outbox(conn).mails
    assert [receipt.id for receipt in receipts] == [first.id, None, first.id, None, last.id]
    assert (first.subject, first.text, last.subject) == ("Hello Zoé", "Week 7", "Hello you")
    assert last.recipients == ("c@example.com", "archive@example.com")
    assert last.tags == {"run": "monday", "user": "3"}
    assert mailer.render_and_enqueue_many(conn, "digest", []) == []


def test_rows_are_stored_while_later_ones_are_still_unread(mailer, conn):
    stored = []

    def rows():
        with conn.cursor("users") as cursor:
            cursor.itersize = 1
            for (number,) in cursor.execute("SELECT generate_series(1, 4)"):
                stored.append(conn.execute("SELECT count(*) FROM courriel.outbox").fetchone()[0])
                yield {"to": "zoe@example.com", "context": {"name": number}}

    mailer.render_and_enqueue_many(conn, "digest", rows(), **LARGE)
    assert stored == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("rows", "shared", "error", "said"),
    [
        (BAD, {}, MessageError, "row 2: the to address 'nobody'"),
        ([*GOOD, {"to": "a@example.com"}], {}, TemplateError, r"subject.txt:1: row 2: .*name"),
        ([GOOD[0], "a@example.com"], {}, MessageError, "row 1: it is str"),
        ([{**GOOD[0], "local": "fr"}], {}, MessageError, "row 0: .*Did you mean 'locale'"),
        (GOOD[0], {}, MessageError, "rows is dict"),
        (GOOD, {"idempotency_key": "k"}, MessageError, "Give each row its own"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_kept(mailer, courriel_outbox, rows, shared, error, said):
    with pytest.raises(error, match=said):
        mailer.render_and_enqueue_many(None, "digest", rows, **shared)
    assert not courriel_outbox.mails


def test_an_error_of_the_apps_own_names_its_row(mailer, courriel_outbox):
    rows = [GOOD[0], {**GOOD[1], "cc": (str(1 / number) for number in [0])}]
    with pytest.raises(ZeroDivisionError) as caught:
        mailer.render_and_enqueue_many(None, "digest", rows)
    assert caught.value.__notes__ == ["This was raised by row 1 of the batch."]


def test_each_row_is_in_its_own_language(mailer, courriel_outbox):
    rows = [{**GOOD[0], "locale": locale} for locale in ("en-XA", None, "en-XA")]
    asyncio.run(mailer.arender_and_enqueue_many(None, "digest", rows))
    assert [mail.locale for mail in courriel_outbox.mails] == ["en_XA", "en", "en_XA"]


@pytest.mark.parametrize("autocommit", [False, True], ids=["transaction", "autocommit"])
def test_all_or_nothing_on_each_kind_of_connection(mailer, database_url, autocommit):
    for conn in (
        psycopg.connect(database_url, autocommit=autocommit),
        Session(engine(database_url, "psycopg", autocommit)),
        engine(database_url, "psycopg2", autocommit).connect(),
    ):
        before = committed(database_url)
        receipts = mailer.render_and_enqueue_many(conn, "digest", GOOD)
        with pytest.raises(MessageError, match="row 2"):
            mailer.render_and_enqueue_many(conn, "digest", BAD, **LARGE)
        after = before + [receipt.id for receipt in receipts]
        assert committed(database_url) == (after if autocommit else before)
        conn.commit()
        assert committed(database_url) == after
        assert courriel.read_mail(conn, after[-1]).subject == "Hello 1"
        conn.close()


@pytest.mark.parametrize("autocommit", [False, True], ids=["transaction", "autocommit"])
def test_all_or_nothing_on_each_asynchronous_connection(mailer, database_url, autocommit):
    async def good_rows():
        for row in GOOD:
            yield row

    async def main():
        for conn in (
            await psycopg.AsyncConnection.connect(database_url, autocommit=autocommit),
            AsyncSession(engine(database_url, "asyncpg", autocommit, create_async_engine)),
            await engine(database_url, "psycopg", autocommit, create_async_engine).connect(),
        ):
            before = committed(database_url)
            receipts = await mailer.arender_and_enqueue_many(conn, "digest", good_rows())
            with pytest.raises(MessageError, match="row 2"):
                await mailer.arender_and_enqueue_many(conn, "digest", BAD, **LARGE)
            after = before + [receipt.id for receipt in receipts]
            assert committed(database_url) == (after if autocommit else before)
            await conn.commit()
            assert committed(database_url) == after
            assert (await courriel.aread_mail(conn, after[-1])).subject == "Hello 1"
            await conn.close()

    asyncio.run(main())


def test_connection_lost_during_a_batch_raises_its_own_error(mailer, conn, database_url):
    with engine(database_url, "psycopg", autocommit=True).connect() as lost:
        pid = lost.exec_driver_sql("SELECT pg_backend_pid()").scalar()

        def rows():
            yield from GOOD
            conn.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
            yield from GOOD

        with pytest.raises(sqlalchemy.exc.OperationalError, match="terminating connection"):
            mailer.render_and_enqueue_many(lost, "digest", rows(), **LARGE)
    assert committed(database_url) == []


DJANGO = f"""
import sys, courriel, django.conf
from django.db import connection
host, name = sys.argv[1:]
django.conf.settings.configure(DATABASES={{"default": {{
    "ENGINE": "django.db.backends.postgresql", "HOST": host, "NAME": name, "USER": "postgres"}}}})
shared = {{"sender": "a@example.com", "context": {{"week": "x" * 600_000}}}}
try:
    courriel.render_and_enqueue_many(connection, "digest", {BAD}, **shared)
except courriel.MessageError:
    for receipt in courriel.render_and_enqueue_many(connection, "digest", {GOOD}, **shared):
        print(courriel.read_mail(connection, receipt.id).id)
"""


def test_all_or_nothing_in_djangos_autocommit(mailer, database_url):
    where = conninfo_to_dict(database_url)
    ids = subprocess.check_output([sys.executable, "-c", DJANGO, where["host"], where["dbname"]])
    assert committed(database_url) == list(map(int, ids.split())) == [3, 4]


def test_other_tasks_run_during_a_batch_and_cancelling_it_keeps_nothing(mailer, database_url):
    async def main():
        read, started = [], asyncio.Event()

        def rows():
            while len(read) < 150:  # less than a chunk, so no wait for PostgreSQL lets others in
                started.set()
                read.append(None)
                yield GOOD[0]

        async with await psycopg.AsyncConnection.connect(database_url, autocommit=True) as conn:
            task = asyncio.create_task(mailer.arender_and_enqueue_many(conn, "digest", rows()))
            await started.wait()
            assert len(read) < 150
            task.cancel()
            await asyncio.wait([task])
            return await mailer.aenqueue(conn, "pdf")

    assert [asyncio.run(main()).id] == committed(database_url)
