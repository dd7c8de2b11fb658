"""Keys, limits and arguments, on real transactions."""

import pickle
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

import courriel
from courriel import MessageError, RateLimit
from tests.support.projects import write_mail
from tests.support.waiting import wait_until

HOUR = timedelta(hours=1)


@pytest.fixture
def send():
    write_mail("hello")
    write_mail("other")
    mailer = courriel.Mailer(courriel.Settings(sender="shop@example.com"))
    return lambda conn, name="hello", **options: mailer.render_and_enqueue(
        conn, name, **{"to": "zoe@example.com", **options}
    )


def count_rows(conn):
    return conn.execute("SELECT count(*) FROM courriel.outbox").fetchone()[0]


def race(database_url, call, mode):
    """Twenty callers at once. Under stricter isolation they retry, as an app must."""
    barrier = threading.Barrier(20)

    def caller(number):
        with psycopg.connect(database_url, autocommit=mode == "autocommit") as conn:
            conn.isolation_level = getattr(psycopg.IsolationLevel, mode, None)
            barrier.wait()
            while True:
                try:
                    receipt = call(conn, number)
                    conn.commit()
                    return receipt
                except psycopg.errors.SerializationFailure:
                    assert mode in ("REPEATABLE_READ", "SERIALIZABLE")
                    conn.rollback()

    with ThreadPoolExecutor(20) as threads:
        return list(threads.map(caller, range(20)))


MODES = ["autocommit", "READ_COMMITTED", "REPEATABLE_READ", "SERIALIZABLE"]


@pytest.mark.parametrize("mode", MODES)
def test_concurrent_calls_with_one_key_make_one_mail(database_url, conn, send, mode):
    options = {"idempotency_key": "reset-1", "rate_limit": RateLimit(1, per=HOUR)}
    receipts = race(database_url, lambda conn, _: send(conn, **options), mode)
    assert Counter(receipt.outcome for receipt in receipts) == {"queued": 1, "duplicate": 19}
    assert len({receipt.id for receipt in receipts}) == count_rows(conn) == 1


@pytest.mark.parametrize("mode", MODES)
def test_concurrent_calls_stay_within_a_rate_limit(database_url, conn, send, mode):
    orders = [["a@example.com", "B@example.com"], ["b@example.com", "A@Example.com"]]
    receipts = race(
        database_url,
        lambda conn, number: send(conn, to=orders[number % 2], rate_limit=RateLimit(3, per=HOUR)),
        mode,
    )
    assert Counter(receipt.outcome for receipt in receipts) == {"queued": 3, "throttled": 17}
    assert count_rows(conn) == 3


def test_caller_that_waited_on_a_rollback_gets_the_key(database_url, conn, send):
    send(conn, idempotency_key="k")
    with psycopg.connect(database_url) as second, ThreadPoolExecutor() as threads:
        receipt = threads.submit(send, second, idempotency_key="k")
        wait_until_blocked(conn, second)
        conn.rollback()
        assert receipt.result().outcome == "queued"


def test_key_belongs_to_its_template_or_topic(conn, send):
    mailer = courriel.Mailer()
    receipts = [
        send(conn, idempotency_key="k"),
        send(conn, "other", idempotency_key="k"),
        mailer.enqueue(conn, "hello", idempotency_key="k"),
    ]
    assert [receipt.outcome for receipt in receipts] == ["queued"] * 3
    again = mailer.enqueue(conn, "hello", idempotency_key="k")
    assert again == courriel.Receipt(receipts[2].id, courriel.Outcome.DUPLICATE)


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ("outbox SET state = 'retrying'", "duplicate"),
        ("outbox SET state = 'sent', finished_at = now()", "duplicate"),
        ("outbox SET state = 'sent', finished_at = now(), expires_at = now()", "duplicate"),
        ("outbox SET state = 'failed', finished_at = now()", "queued"),
        ("outbox SET state = 'cancelled', finished_at = now()", "queued"),
        ("outbox SET expires_at = now()", "queued"),
        ("outbox SET due_at = now() - interval '6 days'", "duplicate"),
        ("outbox SET state = 'sent', finished_at = now() - interval '23 hours'", "duplicate"),
        ("outbox SET state = 'sent', finished_at = now() - interval '24 hours'", "queued"),
    ],
)
def test_when_a_key_is_free_again(conn, send, change, outcome):
    send(conn, idempotency_key="k")
    conn.execute(f"UPDATE courriel.{change}")
    second = send(conn, idempotency_key="k")
    assert second.outcome == outcome
    assert send(conn, idempotency_key="k").id == second.id


@pytest.mark.parametrize("state", ["failed", "cancelled"])
def test_key_is_not_freed_once_anyone_has_the_mail(conn, send, state):
    first = send(conn, bcc="archive@example.com", idempotency_key="k")
    conn.execute("UPDATE courriel.recipients SET fate = 'accepted' WHERE position = 1")
    conn.execute("UPDATE courriel.outbox SET state = %s, finished_at = now()", [state])
    assert send(conn, idempotency_key="k") == courriel.Receipt(first.id, "duplicate")


def wait_until_blocked(conn, waiter):
    blockers = f"SELECT pg_blocking_pids({waiter.info.backend_pid})"
    wait_until(lambda: conn.execute(blockers).fetchone()[0])


@pytest.mark.parametrize("second_step", ["the other address", "a row of the app's"])
def test_limit_gives_way_where_it_would_deadlock(database_url, conn, send, second_step):
    """PostgreSQL's own check would abort one of them, maybe in the app's own statement."""
    conn.execute("CREATE TABLE stock AS SELECT 1 AS count")
    conn.commit()
    limit = RateLimit(2, per=HOUR)

    def take(conn):
        if second_step == "the other address":
            assert send(conn, to="b@example.com", rate_limit=limit).outcome == "queued"
        else:
            conn.execute("UPDATE stock SET count = 0")

    def mail_a_and_commit():
        receipt = send(other, to="a@example.com", rate_limit=limit)
        other.commit()
        return receipt.outcome

    with psycopg.connect(database_url) as other, ThreadPoolExecutor() as threads:
        send(conn, to="a@example.com", rate_limit=limit)
        take(other)
        waiting = threads.submit(mail_a_and_commit)
        wait_until_blocked(conn, other)
        take(conn)
        conn.commit()
        assert waiting.result() == "queued"
    assert send(conn, to="a@example.com", rate_limit=limit).outcome == "throttled"  # both count


def test_caller_that_others_wait_for_does_not_overshoot_with_no_deadlock(database_url, conn, send):
    def mail(conn, to):
        return send(conn, to=to, rate_limit=RateLimit(1, per=HOUR)).outcome

    with (
        psycopg.connect(database_url) as middle,
        psycopg.connect(database_url) as last,
        ThreadPoolExecutor() as threads,
    ):
        mail(conn, "a@example.com")
        mail(middle, "b@example.com")
        calls = [threads.submit(mail, middle, "a@example.com")]
        calls.append(threads.submit(mail, last, "b@example.com"))
        wait_until_blocked(conn, last)
        assert not wait(calls, timeout=1.2).done  # past PostgreSQL's own check
        conn.commit()
        assert calls[0].result() == "throttled"
        middle.rollback()
        assert calls[1].result() == "queued"


def test_limit_is_for_one_recipient_and_template_and_slides(conn, send):
    def outcome(name="hello", **options):
        limit = RateLimit(1, per=HOUR)
        return send(conn, name, rate_limit=limit, bcc="archive@example.com", **options).outcome

    assert outcome() == outcome("other") == "queued"
    both = iter(["Zoé <ZOE@example.com>", "jo@example.com"])
    assert outcome(to=both, idempotency_key="k") == "throttled"
    assert outcome(to="jo@example.com", idempotency_key="k") == "queued"  # it took no key or turn
    conn.execute("UPDATE courriel.limit_uses SET enqueued_at = now() - interval '1 hour'")
    assert [outcome(), outcome()] == ["queued", "throttled"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"idempotency_key": ""}, "idempotency_key"),
        ({"idempotency_key": "a\0"}, "idempotency_key"),
        ({"idempotency_key": "k" * 256}, "idempotency_key"),
        ({"send_at": datetime(2030, 1, 1)}, "time zone"),
        ({"send_at": datetime.max.replace(tzinfo=UTC)}, "century"),
        ({"send_at": HOUR, "expires_in": HOUR}, "expire before send_at"),
        ({"expires_in": 30}, "timedelta"),
        ({"priority": 2**31}, "priority"),
        ({"rate_limit": 3}, "RateLimit"),
        ({"contxt": {}}, "Did you mean 'context'"),
    ],
)
def test_bad_argument_is_refused_before_any_sql(send, options, words):
    with pytest.raises(MessageError, match=words):
        send(None, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: courriel.RateLimit(0, per=HOUR), "from 1 to 10,000"),
        (lambda: courriel.handler(print), "has no topic"),
        (lambda: courriel.read_mail(None, "42"), "the id is str"),
    ],
)
def test_misuse_is_explained(call, words):
    with pytest.raises(courriel.CourrielError, match=words):
        call()


@pytest.mark.parametrize(
    ("address", "terms"),
    [("Zoe@example.com", []), ("zoé@example.com", []), ("ÉVE@example.com", ["éve@example.com"])],
)
def test_address_has_a_search_term_only_if_postgresql_cannot_lower_it(conn, send, address, terms):
    send(conn, to=address)
    query = "SELECT term FROM courriel.search_terms WHERE term !~ '^[0-9a-f]{32}@'"
    assert [term for (term,) in conn.execute(query)] == terms


@pytest.mark.parametrize(
    "payload", [{"at": datetime.now(UTC)}, float("nan"), b"x", "x" * 11_000_000], ids=type
)
def test_bad_payload_is_refused_before_any_sql(payload):
    with pytest.raises(MessageError, match="payload"):
        courriel.Mailer().enqueue(None, "pdf", payload)


def test_widest_names_fit_the_indexes(conn):
    widest = "".join(chr(0x20000 + number * 151) for number in range(255))
    assert courriel.Mailer().enqueue(conn, widest, idempotency_key=widest[::-1]).id


def test_only_one_of_two_open_transactions_notifies(database_url):
    """Transactions that notify commit one at a time."""
    mailer = courriel.Mailer()
    notifies = "SELECT current_setting('courriel.notified', true) = 'yes'"
    with psycopg.connect(database_url) as first, psycopg.connect(database_url) as second:

        def only_the_first():
            first.rollback()
            second.rollback()
            mailer.enqueue(first, "pdf")
            mailer.enqueue(second, "pdf")
            return (
                first.execute(notifies).fetchone()[0] and not second.execute(notifies).fetchone()[0]
            )

        wait_until(only_the_first)  # within one tenth of a second

        def the_second_too():
            mailer.enqueue(second, "pdf")
            return second.execute(notifies).fetchone()[0]

        wait_until(the_second_too)  # the first stays open, and silences no one for long


def test_import_is_light_and_enqueue_needs_no_settings_or_templates(database_url):
    script = f"""
import sys, courriel.mailer
assert not {{"asyncio", "babel", "email_validator", "psycopg", "jinja2"}} & set(sys.modules)
import psycopg
with psycopg.connect({database_url!r}) as conn:
    print(courriel.enqueue(conn, "pdf", {{}}).outcome)
assert "jinja2" not in sys.modules
assert all(getattr(courriel, name) for name in courriel.__all__)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "queued\n"


def test_guards_read_no_whole_table_even_if_it_was_empty_when_analyzed(conn):
    mailer = courriel.Mailer(courriel.Settings(sender="shop@example.com"))
    limit, message = courriel.RateLimit(1, timedelta(hours=1)), b"Subject: Hi\r\n\r\nHello"
    scans = "SELECT sum(seq_scan) FROM pg_stat_xact_user_tables"
    for number in range(20):
        if number == 1:
            conn.execute("ANALYZE")
            before = conn.execute(scans).fetchone()
        to = f"user{number}@example.com"
        mailer.enqueue_message(conn, message, to=to, rate_limit=limit, idempotency_key=to)
    assert conn.execute(scans).fetchone() == before


def test_a_new_mailer_can_be_sent_to_another_process():
    mailer = courriel.Mailer(courriel.Settings(sender="shop@example.com"))
    assert pickle.loads(pickle.dumps(mailer)).settings == mailer.settings
