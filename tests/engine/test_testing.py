import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from email.message import EmailMessage

import psycopg
import pytest
import sqlalchemy
from psycopg.rows import dict_row
from sqlalchemy.orm import Session

import courriel
from courriel.testing import aread_outbox, capture, read_outbox
from tests.support.projects import mjml, write_mail
from tests.support.suppressed import suppress
from tests.support.waiting import wait_until

URL = "https://shop.example/reset?a=1&b=2"


@pytest.fixture
def mailer():
    links = (
        '<a href="{{ url }}">a</a> <a href="{{ url }}">b</a> <a href="https://shop.example/">c</a>'
    )
    write_mail("reset", subject="Prêt\xa0? Go", text="Hello\nZoé", body=mjml(links))
    return courriel.Mailer(courriel.Settings(sender="shop@example.com"))


def send(mailer, conn=None, to="Zoé <zoe@exämple.fr>", **options):
    return mailer.render_and_enqueue(conn, "reset", to=to, context={"url": URL}, **options)


@pytest.fixture(params=["memory", "database"])
def enqueued(request):
    """A connection to enqueue on, and a function that gives the outbox."""
    if request.param == "memory":
        outbox = request.getfixturevalue("courriel_outbox")
        return None, lambda: outbox
    conn = request.getfixturevalue("conn")
    return conn, lambda: read_outbox(conn)


def test_a_mail_reads_as_its_recipient_gets_it(mailer, enqueued):
    conn, outbox = enqueued
    files = (courriel.Attachment("reçu.pdf", b"\xff\r"),)
    receipt = send(mailer, conn, bcc="zoé@example.com", reply_to="é@example.com", attachments=files)
    mail = outbox().assert_sent(
        "reset", to="ZOE@exämple.fr", locale="EN", subject="Prêt ?", text="Hello Zoé", link="a=1&b"
    )
    preview = mailer.render("reset", {"url": URL})
    assert (mail.subject, mail.html, mail.text) == (preview.subject, preview.html, preview.text)
    assert (mail.id, mail.attachments) == (receipt.id, files)
    assert mail.recipients == ("zoe@xn--exmple-cua.fr", "zoé@example.com")
    assert mail.links == (URL, "https://shop.example/")
    assert mail.link("/reset") == URL
    assert mail.message["Reply-To"] == "é@example.com"


def test_keys_and_limits_have_the_same_outcomes_with_and_without_a_database(mailer, enqueued):
    conn, outbox = enqueued
    limit = courriel.RateLimit(2, per=timedelta(hours=1))
    receipts = [send(mailer, conn, idempotency_key=key, rate_limit=limit) for key in "aabcc"]
    receipts.append(send(mailer, conn, "al@example.com", rate_limit=limit))
    outcomes = ["queued", "duplicate", "queued", "throttled", "throttled", "queued"]
    assert [receipt.outcome for receipt in receipts] == outcomes
    assert receipts[0].id == receipts[1].id
    assert len(outbox().mails) == 3


def test_keys_and_limits_belong_to_an_environment(mailer, enqueued):
    conn, _ = enqueued
    staging = courriel.Mailer(replace(mailer.settings, environment="staging"))
    guards = {"idempotency_key": "k", "rate_limit": courriel.RateLimit(1, per=timedelta(hours=1))}
    outcomes = [send(each, conn, **guards).outcome for each in (staging, mailer, staging)]
    assert outcomes == ["queued", "queued", "duplicate"]


def test_limits_slide_and_keys_hold_while_their_mail_waits(mailer, enqueued):
    conn, _ = enqueued
    brief = timedelta(milliseconds=20)
    mailer = courriel.Mailer(replace(mailer.settings, idempotency_window=brief))
    send(mailer, conn, idempotency_key="day 7", send_at=timedelta(days=7))
    for guard in (
        {"idempotency_key": "code", "expires_in": brief},
        {"rate_limit": courriel.RateLimit(1, per=brief)},
    ):
        send(mailer, conn, **guard)
        wait_until(lambda guard=guard: send(mailer, conn, **guard).outcome == "queued", timeout=5)
    assert send(mailer, conn, idempotency_key="day 7").outcome == "duplicate"


def test_a_redirected_mail_is_still_found_by_who_it_was_for(mailer, enqueued):
    conn, outbox = enqueued
    settings = courriel.Settings(sender="shop@example.com", redirect_to="dev@example.com")
    send(courriel.Mailer(settings), conn, "al@example.com")
    outbox().assert_sent(to="al@example.com")


def test_a_finished_message_is_captured_with_its_tags_and_its_texts_links(mailer, enqueued):
    conn, outbox = enqueued
    message = EmailMessage()
    message["To"], message["Bcc"], message["Subject"] = "zoe@example.com", "al@example.com", "Prêt"
    message.set_content(f"Go to {URL}.")
    message.add_attachment(b"%PDF", "application", "pdf", filename="a.pdf", params={"name": "é"})
    message.add_attachment(EmailMessage(), filename="forwarded.eml")
    mailer.enqueue_message(conn, message, "django", tags={"tenant": "brume", "user": 7})
    mail = outbox().assert_sent("django", to="al@example.com", subject="Prêt", tags={"user": 7})
    assert (mail.links, mail.html, mail.locale, mail.mailing_list) == ((URL,), "", "", None)
    assert [file.filename for file in mail.attachments] == ["a.pdf", "forwarded.eml"]


def test_a_batch_of_list_mail_is_captured_less_who_is_suppressed(mailer, enqueued):
    conn, outbox = enqueued
    if conn:
        suppress(conn, "gone@example.com", "bounced")
    else:
        outbox().suppressed.add("gone@example.com")
    lists = {"hooks_url": "https://shop.example/hooks", "secret_key": "key"}
    mailer = courriel.Mailer(replace(mailer.settings, **lists))
    rows = [
        {"to": "Gone@example.com"},
        {"to": "zoe@example.com", "mailing_list": "digest"},
        {"to": "al@example.com", "cc": "gone@example.com"},
    ]
    receipts = mailer.render_and_enqueue_many(conn, "reset", rows, context={"url": URL})
    assert [receipt.outcome for receipt in receipts] == ["suppressed", "queued", "queued"]
    listed = outbox().assert_sent(mailing_list="digest")
    assert listed.unsubscribe_url.startswith("https://shop.example/hooks/unsubscribe/")
    assert outbox().assert_sent(mailing_list=None).recipients == ("al@example.com",)


def test_jobs_are_found_by_topic_and_payload(enqueued):
    conn, outbox = enqueued
    receipt = courriel.enqueue(conn, "invoice", {"order": 1})
    courriel.enqueue(conn, "invoice", None)
    assert outbox().assert_enqueued("invoice", {"order": 1}).id == receipt.id
    assert outbox().assert_enqueued("invoice", None).payload is None
    with pytest.raises(AssertionError, match=r"(?s)found 2.*'invoice' with {'order': 1}"):
        outbox().assert_enqueued("invoice")


@pytest.mark.parametrize(
    "wrong",
    [
        {"template": "other"},
        {"to": "oe@exämple.fr"},
        {"locale": "fr"},
        {"subject": "Stop"},
        {"text": "Bye"},
        {"link": "/cart"},
        {"tags": {"tenant": "brume"}},
        {"mailing_list": "digest"},
    ],
)
def test_a_failure_names_the_difference_and_shows_the_mail(mailer, courriel_outbox, wrong):
    send(mailer)
    courriel_outbox.assert_not_sent(**wrong)
    with pytest.raises(AssertionError) as failure:
        courriel_outbox.assert_sent(**wrong)
    for shown in (f"[differs in {next(iter(wrong))}] reset (en) to zoe@", "Go", URL, "| Zoé"):
        assert shown in str(failure.value)


def test_a_long_text_is_cut_and_a_file_with_no_name_is_kept(mailer, courriel_outbox):
    message = EmailMessage()
    message.set_content("line\n" * 45)
    message.add_attachment(b"data", "application", "pdf", filename="a")
    data = message.as_bytes().replace(b'filename="a"', b"filename*=utf-8''%01")
    asyncio.run(mailer.aenqueue_message(None, data, to="zoe@example.com"))
    mail = courriel_outbox.assert_sent()
    assert str(mail).endswith("| [5 more lines]")
    assert [(file.filename, file.data) for file in mail.attachments] == [("attachment", b"data")]


def test_none_and_two_are_both_failures(mailer, courriel_outbox):
    with pytest.raises(AssertionError, match="None was enqueued"):
        courriel_outbox.assert_sent()
    send(mailer)
    with pytest.raises(AssertionError, match="expected no mail, found 1"):
        courriel_outbox.assert_not_sent()
    with pytest.raises(AssertionError, match=r"one link containing 'shop', found 2"):
        courriel_outbox.assert_sent().link("shop")
    send(mailer)
    with pytest.raises(AssertionError, match="expected one mail with template='reset', found 2"):
        courriel_outbox.assert_sent("reset")
    courriel_outbox.clear()
    courriel_outbox.assert_not_sent()


def test_a_misspelt_keyword_cannot_make_an_assertion_pass(courriel_outbox):
    with pytest.raises(TypeError, match="Did you mean 'subject'"):
        courriel_outbox.assert_not_sent(subjet="Go")


def test_a_capture_sees_other_threads_and_ends_with_its_block(mailer, conn):
    with capture() as outbox, ThreadPoolExecutor() as pool:
        pool.submit(send, mailer, conn, "in@example.com").result()
    send(mailer, conn, "out@example.com")
    assert outbox.assert_sent().recipients == ("in@example.com",)
    assert read_outbox(conn).assert_sent().recipients == ("out@example.com",)


def test_the_real_outbox_is_read_on_any_kind_of_connection(mailer, conn, database_url):
    send(mailer, conn, "gone@example.com")
    conn.rollback()
    send(mailer, conn)
    conn.commit()

    async def read_asynchronously():
        async with await psycopg.AsyncConnection.connect(database_url, row_factory=dict_row) as c:
            return await aread_outbox(c)

    url = sqlalchemy.make_url(database_url).set(drivername="postgresql+psycopg2")
    with Session(sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)) as session:
        for outbox in (read_outbox(session), asyncio.run(read_asynchronously())):
            assert outbox.assert_sent().recipients == ("zoe@xn--exmple-cua.fr",)


def test_the_plugin_loads_nothing_until_its_fixture_is_used():
    code = "import sys, pytest; a = {*sys.modules}; import courriel.pytest_plugin; "
    code += "print(*sorted({*sys.modules} - a))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert loaded.split() == ["courriel", "courriel.pytest_plugin"]
