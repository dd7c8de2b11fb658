"""The app's own transaction, whichever library holds it."""

import asyncio
import sqlite3
import subprocess
import sys

import psycopg
import pytest
import sqlalchemy
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import Session, scoped_session, sessionmaker

import courriel
from courriel import CourrielError
from tests.support.projects import write_mail
from tests.support.stored import stored_bodies

TO = {"to": "zoe@example.com", "idempotency_key": "100% :é"}


@pytest.fixture
def mailer():
    write_mail("hello", text="50% :off \\ é")
    return courriel.Mailer(courriel.Settings(sender="shop@example.com"))


def sqlalchemy_url(database_url, driver):
    where = conninfo_to_dict(database_url)
    return f"postgresql+{driver}://postgres@/{where['dbname']}?host={where['host']}"


def committed(database_url):
    with psycopg.connect(database_url) as conn:
        rows = stored_bodies(conn).items()
    assert all(body.startswith(b"Message-ID: <") and body.endswith(b"--\r\n") for _, body in rows)
    return [row_id for row_id, _ in rows]


def roll_back_then_commit(mailer, conn, database_url):
    mailer.render_and_enqueue(conn, "hello", **TO)
    conn.rollback()
    first, second = (mailer.render_and_enqueue(conn, "hello", **TO) for _ in range(2))
    assert (first.outcome, second.outcome, committed(database_url)) == ("queued", "duplicate", [])
    conn.commit()
    assert committed(database_url) == [first.id] == [second.id]


async def aroll_back_then_commit(mailer, conn, database_url):
    await mailer.aenqueue(conn, "pdf", {})
    await conn.rollback()
    receipt = await mailer.arender_and_enqueue(conn, "hello", **TO)
    assert committed(database_url) == []
    await conn.commit()
    assert committed(database_url) == [receipt.id]
    with pytest.raises(CourrielError, match="Await arender_and_enqueue"):
        mailer.render_and_enqueue(conn, "hello", **TO)


def test_psycopg_whatever_its_factories(mailer, database_url):
    factories = {"row_factory": dict_row, "cursor_factory": psycopg.RawCursor}
    with psycopg.connect(database_url, **factories) as conn:
        roll_back_then_commit(mailer, conn, database_url)


def test_large_mail_and_finished_message_on_an_asynchronous_connection(mailer, database_url):
    file = courriel.Attachment("scan.png", bytes(300_000))

    async def main():
        async with await psycopg.AsyncConnection.connect(database_url) as conn:
            large = await mailer.arender_and_enqueue(conn, "hello", **TO, attachments=[file])
            finished = await mailer.aenqueue_message(conn, b"Subject: Hi\n\n", to=TO["to"])
            return [await mailer.aread_mail(conn, each.id) for each in (large, finished)]

    large, finished = asyncio.run(main())
    assert (large.attachments[0].data, finished.subject) == (file.data, "Hi")


def test_async_psycopg(mailer, database_url):
    async def main():
        async with await psycopg.AsyncConnection.connect(database_url) as conn:
            await aroll_back_then_commit(mailer, conn, database_url)

    asyncio.run(main())


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
@pytest.mark.parametrize(
    "hold",
    [Session, sqlalchemy.Engine.connect, lambda engine: scoped_session(sessionmaker(engine))],
    ids=["Session", "Connection", "scoped_session"],
)
def test_sqlalchemy(mailer, database_url, driver, hold):
    url = sqlalchemy_url(database_url, driver)
    conn = hold(sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool))
    roll_back_then_commit(mailer, conn, database_url)
    conn.close()


@pytest.mark.parametrize("driver", ["psycopg", "asyncpg"])
@pytest.mark.parametrize(
    "hold", [AsyncSession, lambda engine: engine.connect()], ids=["Session", "Connection"]
)
def test_async_sqlalchemy(mailer, database_url, driver, hold):
    async def main():
        url = sqlalchemy_url(database_url, driver)
        async with hold(create_async_engine(url, poolclass=sqlalchemy.NullPool)) as conn:
            await aroll_back_then_commit(mailer, conn, database_url)

    asyncio.run(main())


DJANGO = """
import sys
driver, host, name = sys.argv[1:]
if driver == "psycopg2":
    sys.modules["psycopg"] = None
import courriel, django.conf
from django.db import connection, connections, transaction
django.conf.settings.configure(DATABASES={"default": {
    "ENGINE": "django.db.backends.postgresql", "HOST": host, "NAME": name, "USER": "postgres"}})
assert connection.Database.__name__ == driver
options = {"to": "zoe@example.com", "sender": "shop@example.com"}
with transaction.atomic():
    courriel.render_and_enqueue(connection, "hello", **options)
    transaction.set_rollback(True)
with transaction.atomic():
    print(courriel.render_and_enqueue(connections["default"], "hello", **options).id)
"""


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_django_atomic(mailer, database_url, driver):
    where = conninfo_to_dict(database_url)
    command = [sys.executable, "-c", DJANGO, driver, where["host"], where["dbname"]]
    row_id = int(subprocess.check_output(command))
    assert committed(database_url) == [row_id]


def test_session_with_several_binds_is_told_what_to_pass(mailer, database_url):
    table = sqlalchemy.table("orders")
    url = sqlalchemy_url(database_url, "psycopg")
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    with Session(binds={table: engine}) as session:
        with pytest.raises(CourrielError, match=r"Pass session\.connection\(bind_arguments"):
            mailer.enqueue(session, "pdf")
        conn = session.connection(bind_arguments={"clause": table.select()})
        receipt = mailer.render_and_enqueue(conn, "hello", **TO)
        session.commit()
    assert committed(database_url) == [receipt.id]
    with pytest.raises(CourrielError, match="no default bind"):
        asyncio.run(mailer.aenqueue(AsyncSession(), "pdf"))


def test_anything_else_is_told_what_to_pass(mailer):
    engine, lite = sqlalchemy.create_engine("sqlite://"), sqlite3.connect(":memory:")
    for conn in (None, "postgresql:///shop", engine, lite):
        with pytest.raises(CourrielError, match="Pass what holds your transaction"):
            mailer.enqueue(conn, "pdf")
    with pytest.raises(CourrielError, match="Pass what holds your transaction"):
        mailer.render_and_enqueue_many(engine, "hello", [TO])
    with pytest.raises(CourrielError, match="Pass what holds your transaction"):
        asyncio.run(mailer.arender_and_enqueue_many(engine, "hello", [TO]))
    with engine.connect() as conn, pytest.raises(CourrielError, match="leads to sqlite"):
        mailer.enqueue(conn, "pdf")
    with pytest.raises(CourrielError, match="not asynchronous"):
        asyncio.run(mailer.aenqueue(Session(engine), "pdf"))
    engine.dispose()
    lite.close()


def test_missing_schema_says_to_migrate_on_every_driver(mailer, empty_database_url):
    def engine(create, driver):
        return create(sqlalchemy_url(empty_database_url, driver), poolclass=sqlalchemy.NullPool)

    async def on_asyncpg():
        async with engine(create_async_engine, "asyncpg").connect() as conn:
            await mailer.aenqueue(conn, "pdf")

    with pytest.raises(CourrielError, match="courriel migrate"):
        asyncio.run(on_asyncpg())
    with psycopg.connect(empty_database_url, autocommit=True) as conn:
        with pytest.raises(CourrielError, match="courriel migrate"):
            courriel.read_mail(conn, 1)
        with pytest.raises(CourrielError, match="courriel migrate"):
            mailer.render_and_enqueue_many(conn, "hello", [TO])
    psycopg2 = engine(sqlalchemy.create_engine, "psycopg2")
    for conn in (psycopg.connect(empty_database_url), psycopg2.connect()):
        with pytest.raises(CourrielError, match="courriel migrate"), conn:
            mailer.enqueue(conn, "pdf")
