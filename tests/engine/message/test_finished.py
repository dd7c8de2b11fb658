"""Messages that other libraries built, from the call to the relay."""

import re
from base64 import b64encode
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.header import Header
from email.message import EmailMessage, Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest
from hypothesis import example, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from courriel import MessageError, Settings
from courriel.message.stamps import redate, restamp
from courriel.outbox.mails import MailEntries
from courriel_worker.operations.actions import Operator
from courriel_worker.operations.search import Filters, find_rows
from tests.support.messages import parse
from tests.support.outbox import Outbox
from tests.support.relay import RecordingRelay
from tests.support.waiting import wait_until

SETTINGS = Settings(sender="shop@example.com", environment="production")
TO = b"To: zoe@example.com\n"


def finish(message, to=None, settings=SETTINGS, **options):
    return MailEntries(settings).finished(message, "message", to, options).message


def old_style(**headers):
    message = MIMEText("Hello")
    for name, value in {"To": "zoe@example.com", **headers}.items():
        message[name] = value
    return message


@pytest.fixture
def relay():
    with RecordingRelay() as server:
        yield server.listen()


@pytest.fixture
def outbox(database_url, relay):
    outbox = Outbox(database_url, relay.url)
    yield outbox
    outbox.conn.close()


# A tree is a text, a file's bytes, a list of trees, or a tuple that holds a forwarded tree.
AWKWARD = ["\n", "\r\n", "\r", "\n.\n", "\nFrom x", " ", "\0", "=", "é", "x" * 997, "\n--"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=6).map("".join)
files = st.binary(max_size=20) | texts.map(str.encode)
trees = st.recursive(
    texts | files,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.tuples(inner),
    max_leaves=5,
)


def with_new_api(tree, encoding):
    message = EmailMessage()
    if isinstance(tree, str):
        message.set_content(tree, cte="8bit" if encoding == "binary" else encoding)
        return message
    if isinstance(tree, bytes):
        cte = "binary" if encoding == "binary" else "base64"
        message.set_content(tree, "application", "pdf", cte=cte, filename="reçu n°1.pdf")
    elif isinstance(tree, tuple):
        message.set_content(with_new_api(tree[0], encoding))
    else:
        message.make_mixed()
        message.set_payload([with_new_api(each, encoding) for each in tree])
    return message


def with_old_api(tree):
    if isinstance(tree, str):
        return MIMEText(tree)
    if isinstance(tree, bytes):
        return MIMEApplication(tree)
    if isinstance(tree, tuple):
        return MIMEMessage(with_old_api(tree[0]))
    return MIMEMultipart(_subparts=list(map(with_old_api, tree)))


def by_hand(tree, end, depth=0):
    if isinstance(tree, str):
        return b"Content-Type: text/plain" + end * 2 + tree.encode()
    if isinstance(tree, bytes):
        return b"Content-Type: application/pdf" + end * 2 + tree
    if isinstance(tree, tuple):
        return b"Content-Type: message/rfc822" + end * 2 + by_hand(tree[0], end, depth + 1)
    line = end + b"--level %d" % depth
    parts = b"".join(line + end + by_hand(each, end, depth + 1) for each in tree)
    return (
        b'Content-Type: multipart/mixed; boundary="level %d"' % depth + end + parts + line + b"--"
    )


BUILDERS = [
    lambda tree: with_new_api(tree, "binary"),
    lambda tree: with_new_api(tree, "quoted-printable"),
    with_old_api,
    lambda tree: by_hand(tree, b"\n"),
    lambda tree: by_hand(tree, b"\r\n"),
]


def content(part):
    """The tree of a parsed message."""
    if part.get_content_maintype() == "message":
        return (content(part.get_payload(0)),)
    if part.is_multipart():
        return [content(each) for each in part.get_payload()]
    return part.get_content()


def but_for_line_ends(tree):
    """A text's line ends become CRLF, and libraries and SMTP may add a last one."""
    if isinstance(tree, str):
        return re.sub("\r\n|\r", "\n", tree).rstrip("\n")
    return tree if isinstance(tree, bytes) else type(tree)(map(but_for_line_ends, tree))


def test_any_message_reaches_the_relay_with_its_content_intact(outbox, relay):
    @hypothesis_settings(max_examples=20)
    @given(trees)
    @example(["é" * 600 + "\n.\n", b"\r", (["x" * 75 + "--level 0\né"],)])
    @example(b"no line end")
    @example([b"\r"])
    def arrives(tree):
        relay.received.clear()
        with outbox.conn.transaction():
            for build in BUILDERS:
                outbox.mailer.enqueue_message(outbox.conn, build(tree), to="zoe@example.com")
        wait_until(lambda: len(relay.received) == len(BUILDERS))
        for received in relay.received:
            assert but_for_line_ends(content(parse(received))) == but_for_line_ends(tree)

    with outbox.worker():
        arrives()


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), min_size=1))
@example("é" * 400)
@example("x" * 1200)
def test_any_subject_reads_the_same(text):
    subject = " ".join(text.replace("=?", "").split())
    modern = EmailMessage()
    modern["Subject"] = subject
    raw = f"Subject: {subject}\n\n".encode()
    for message in (modern, raw, old_style(Subject=subject), old_style(Subject=Header(subject))):
        assert parse(finish(message, "zoe@example.com"))["Subject"] == subject


FRAGMENTS = [
    *[b"\n", b"\r\n", b"\r", b" ", b"\0", b"\xe9", b'"', b";", b":", b",", b"<", b"@", b"(", b"=?"],
    *[b"To: ", b"From: ", b"Date: ", b"Message-ID: ", b"DKIM-Signature: x", b"a@example.com"],
    *[
        b"Content-Type: ",
        b"multipart/mixed; boundary=b",
        b"\n--b\n",
        b"message/rfc822",
        b"; name*=",
    ],
    *[b"Content-Transfer-Encoding: base64", b"Content-Disposition: a", b"x" * 1000, b"\n\n"],
]


@hypothesis_settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map(b"".join))
def test_any_bytes_are_made_fit_to_send_and_resend_or_are_refused_with_a_reason(data):
    try:
        sent = finish(TO + data).data
    except MessageError:
        return
    assert re.fullmatch(rb"(?:[^\r\n\0]{0,998}\r\n)+", sent)
    restamp(sent[:2048])


def test_what_is_missing_is_added_and_the_rest_stays_as_written():
    kept = b"subject:  Two\r\n\tlines\r\n"
    message = finish(b"\xef\xbb\xbfFrom zoe Mon Jan 4\n" + kept + b"\nHello", "Al <al@example.com>")
    parsed = parse(message)
    assert (parsed["From"], parsed["To"]) == ("shop@example.com", "Al <al@example.com>")
    assert (parsed["Message-ID"], parsed["MIME-Version"]) == (message.message_id, "1.0")
    assert abs(parsed["Date"].datetime - datetime.now(UTC)) < timedelta(minutes=5)
    assert parsed["X-Entity-Ref-ID"]
    assert kept in message.data
    assert not message.has_own_id


@pytest.mark.parametrize(
    ("head", "options", "sender", "recipients"),
    [
        ("To: a@x.fr, B <b@x.fr>\nCc: A@x.fr\nBcc: hid@x.fr", {}, "shop", "a b hid"),
        ('To: Équipe: a@x.fr, "B, b" <b@x.fr>;, c@x.fr (C)', {}, "shop", "a b c"),
        ("To: none:;\nBcc: hid@x.fr,\n hid2@x.fr\nbcc: hid3@x.fr", {}, "shop", "hid hid2 hid3"),
        ("Bcc: hid@x.fr", {"to": "hid@x.fr"}, "shop", "hid"),
        ("To: a@x.fr\nCc: b@x.fr", {"to": "c@x.fr", "bcc": "hid@x.fr"}, "shop", "c hid"),
        ("To: Martin, Zoé <a@x.fr>", {}, "shop", "a"),
        ("To: a@x.fr <a@x.fr>", {}, "shop", "a"),
        ("To: =?utf-8?q?Zo=C3=A9_=3Ca=40x=2Efr=3E?=", {}, "shop", "a"),
        ("To: =?utf-8?q?b=40x=2Efr=2C?= <a@x.fr>", {}, "shop", "a"),
        ("From: root@localhost\nTo: a@x.fr", {}, "root", "a"),
        ("From: f@x.fr, g@x.fr\nSender: s@x.fr\nTo: a@x.fr", {}, "s", "a"),
        ("From: f@x.fr\nTo: a@x.fr", {"sender": "webmaster@localhost"}, "webmaster", "a"),
        ("Resent-From: r@x.fr\nResent-Bcc: hid@x.fr\nFrom: f@x.fr\nTo: a@x.fr", {}, "r", "hid"),
    ],
)
def test_the_envelope_comes_from_the_headers_and_no_blind_copy_shows(
    head, options, sender, recipients
):
    message = finish(f"{head}\n\nHello".encode(), **options)
    assert message.sender.partition("@")[0] == sender
    assert message.recipients == tuple(f"{name}@x.fr" for name in recipients.split())
    assert b"hid" not in message.data
    assert not parse(message)["To"].defects


def test_an_object_is_left_unchanged_and_its_long_links_are_not_encoded():
    link = f"<https://shop.example/leave/{'x' * 100}>"
    message = with_new_api(["é", b"%PDF"], "binary")
    message["To"], message["Bcc"] = "Équipe: Zoé <zoe@exämple.fr>;", "al@example.com"
    message["List-Unsubscribe"] = link
    before = deepcopy(message)
    sent = finish(message)
    assert message.items() == before.items()
    assert link.encode() in sent.data
    assert parse(sent)["To"] == "Équipe: Zoé <zoe@xn--exmple-cua.fr>;"
    assert [each.get_filename() for each in parse(sent).iter_attachments()] == ["reçu n°1.pdf"]


def test_other_charsets_and_unwrapped_base64_keep_their_meaning():
    def read(kind, body):
        return parse(finish(TO + b"Content-Type: text/plain; " + kind + b"\n\n" + body))

    assert read(b"charset=latin-1", b"caf\xe9").get_content() == "café"
    assert read(b"charset=utf-16", "a\nb".encode("utf-16")).get_content() == "a\nb"
    unwrapped = read(b"\nContent-Transfer-Encoding: BASE64", b64encode(b"x\n" * 900))
    assert unwrapped.get_content() == "x\n" * 900
    assert read(b"\nContent-Transfer-Encoding: binary", b"a\nb\r").get_content() == "a\nb\r"
    unencoded = Message()
    unencoded.set_payload("Zoé €")
    assert parse(finish(unencoded, "zoe@example.com")).get_content() == "Zoé €"


SIGNED_PART = b"content-type:text/plain;\r\n\tcharset=utf-8\r\n\r\nZo\xc3\xa9 \r\nFrom me\r\n"
SIGNED = (
    b'To: zoe@example.com\r\nContent-Type: multipart/signed; boundary="s"\r\n\r\n--s\r\n%s\r\n'
    b"--s\r\nContent-Type: application/pgp-signature\r\n\r\nsignature\r\n--s--\r\n"
)


def test_a_from_header_is_mended_also_when_the_sender_is_given():
    sent = finish(b"From: Acme, Inc. <f@x.fr>\n" + TO + b"\nHi", sender="bounces@x.fr")
    assert [each.display_name for each in parse(sent)["From"].addresses] == ["Acme, Inc."]


def test_signed_content_keeps_every_byte():
    signed = SIGNED % SIGNED_PART
    assert SIGNED_PART in finish(signed.replace(b"\r\n", b"\n")).data
    assert b"\r\n\r\nZo\xc3\xa9 \r\nFrom me\r\n" in finish(message_from_bytes(signed)).data
    head = (
        b"DKIM-Signature: v=1;\r\n b=x\r\nmessage-id:\r\n <1@x.fr>\r\n"
        b"DATE: 1 Jan 2020 10:00 +0100\r\n"
        b"From: Martin, Zo\xc3\xa9 <f@x.fr>\r\nTo: a@x.fr\r\n"
    )
    sent = finish(head + SIGNED_PART, send_at=timedelta(days=1)).data
    assert set((head + SIGNED_PART).splitlines()) <= set(sent.splitlines())


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("=?utf-8?q?Re=C3=A7u?= de Zoé", "Reçu de Zoé"),
        (" ".join(["=?utf-8?q?Re=C3=A7u?="] * 50), "Reçu" * 50),
    ],
    ids=["partly encoded", "too long"],
)
def test_encoded_words_are_not_encoded_twice(written, read):
    assert parse(finish(TO + f"Subject: {written}\n\n".encode()))["Subject"] == read


def test_a_cid_that_names_no_part_is_sent_as_it_is():
    """A reply often quotes such an image, and any other backend would send it."""
    html = b'<blockquote><img src="cid:logo@other.example"></blockquote>\r\n'
    assert finish(TO + b"Content-Type: text/html\n\n" + html).data.endswith(html)


def test_a_message_that_courriel_did_not_stamp_cannot_be_resent():
    with pytest.raises(MessageError, match="not enqueued by courriel"):
        restamp(TO + b"\nHello")


def with_payload(payload, content_type="text/plain"):
    message = Message()
    message["To"], message["Content-Type"] = "zoe@example.com", content_type
    message.set_payload(payload)
    return message


def nested(depth):
    return [nested(depth - 1)] if depth else "x"


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("To: zoe@example.com\n\nHello", "the message is str"),
        (b"", "where a header should be"),
        (TO + b"Hello Zoe\n", "'Hello Zoe' where a header should be"),
        (b"Subject: Hello\n\n", "no recipient"),
        (b"To: zoe@gmail\n\n", "the To address 'zoe@gmail' is not valid"),
        (b"To: zoe@localhost\n\n", "is not valid"),
        (b"To: a@x.fr b@x.fr\n\n", "is not valid"),
        (b"To: " + b", ".join(b"a%d@x.fr" % n for n in range(501)) + b"\n\n", "over 500 addresses"),
        (b"To: " + b"a," * 60_000 + b"\n\n", "the header To is too long"),
        (b"Resent-To: a@x.fr\nResent-To: b@x.fr\n\n", "resent more than once"),
        (old_style(Subject="Hello\nBcc: eve@example.com"), "holds a line break"),
        (old_style(Subject="Hello\n\nA new body"), "holds a line break"),
        (TO + b"X-Long: " + b"x " * 70_000 + b"\n\n", "the headers are over"),
        (TO + b"References: " + b"x" * 1000 + b"\n\n", "does not fit"),
        (TO + b"Content-Type: multipart/mixed; boundary=b\n\nHello", "has no parts"),
        (TO + by_hand([b"x" * 2001], b"\n"), "the application/pdf part is 2,001 bytes"),
        (TO + b"\n" + b"\xe9" * 100_000, "once encoded"),
        (TO + by_hand([""] * 1001, b"\n"), "over 1,000 parts"),
        (TO + by_hand(nested(31), b"\n"), "nested over 30 deep"),
        (TO + by_hand([[""] * 500] * 2, b"\n"), "over 1,000 parts"),
        (SIGNED % (b"x" * 999), "before signing"),
        (b"To: a@x.fr, <\n\n", "reads as several addresses"),
        (TO + b"Content-Transfer-Encoding: base64\n\nabcde", "says that it is base64"),
        (with_payload(42), "a part's payload is int"),
        (with_payload("€", "text/plain; charset=latin-1"), "cannot be written in latin-1"),
        (with_payload([with_payload("€")], "multipart/signed; boundary=s"), "cannot write"),
        (old_style(Subject=Header("Hello\nBcc: eve@example.com")), "Subject is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_sent_is_refused_with_its_cause(message, said):
    limits = {"max_attachment_bytes": 2000, "max_message_bytes": 200_000}
    settings = Settings(sender="shop@example.com", environment="production", **limits)
    with pytest.raises(MessageError, match=said):
        finish(message, settings=settings)


@pytest.mark.parametrize(
    "message",
    [
        TO + b"Content-Type: a/b; n*=x; n*0=y\n\n",
        with_payload([with_payload("x")], "multipart/mixed; n*=x; n*0=y"),
    ],
    ids=["bytes", "object"],
)
def test_a_parameter_that_python_trips_on_raises_no_other_error(message):
    """Python 3.11 raises `TypeError` on these, and 3.15 reads them."""
    try:
        assert finish(message).recipients == ("zoe@example.com",)
    except MessageError as error:
        assert "has a broken parameter" in str(error)  # noqa: PT017


@pytest.mark.parametrize("rest", ["b@", "<", ".b:;c", '"'])
def test_a_list_of_addresses_that_python_trips_on_is_refused(rest):
    with pytest.raises(MessageError, match="To"):
        finish(f"To: a@example.com, {rest}\n\nHello".encode())


def test_a_boundary_that_the_app_chose_is_kept():
    message = MIMEMultipart(boundary="chosen", _subparts=[MIMEText("Hello")])
    assert parse(finish(message, to="zoe@example.com")).get_boundary() == "chosen"


def test_a_repeated_boundary_opens_no_part():
    body = "--b\n--b\n\nDéjà\n--b--\n".encode()
    message = parse(finish(TO + b"Content-Type: multipart/mixed; boundary=b\n\n" + body))
    assert [part.get_payload(decode=True).decode() for part in message.iter_parts()] == ["Déjà"]


@pytest.mark.parametrize("before", ["é" + "x" * 69, "é" + "x" * 67 + " "], ids=["full", "word"])
def test_a_soft_break_never_brings_a_boundary_to_the_start_of_a_line(before):
    text = f"{before}--b--{' ' * 80}the rest"
    head = TO + b"Content-Type: multipart/mixed; boundary=b\n\n"
    [part] = parse(finish(head + f"--b\n\n{text}\n--b--\n".encode())).iter_parts()
    assert part.get_payload(decode=True).decode() == text


def test_its_own_id_and_date_stay_unless_it_leaves_later_or_they_are_wrong():
    own = {"Message-ID": "1@shop.example", "Date": "Wed, 01 Jan 2020 10:00:00 +0100"}
    message = finish(old_style(**own))
    assert (message.message_id, message.has_own_id) == ("<1@shop.example>", True)
    assert parse(message)["Date"] == own["Date"]
    later = datetime(2040, 1, 31, tzinfo=UTC)
    moved = message_from_bytes(redate(message.data, later), policy=policy.default)
    assert (moved["Date"].datetime, moved["Message-ID"]) == (later, "<1@shop.example>")
    assert parse(finish(old_style(**own), send_at=later))["Date"].datetime.year == 2040
    mended = parse(finish(old_style(**{"Message-ID": "42", "Date": "yesterday"})))
    assert mended["Message-ID"].endswith("@example.com>")
    assert mended["Date"].datetime


def test_it_has_keys_guards_search_and_resend_as_any_mail(outbox, relay, conn):
    message = old_style(**{"X-First": "x " * 2000, "Message-ID": "<Own@x.fr>", "Bcc": "al@x.fr"})
    first, second = (
        outbox.mailer.enqueue_message(outbox.conn, message, "reset", idempotency_key="k")
        for _ in range(2)
    )
    assert (first.outcome, second.outcome, second.id) == ("queued", "duplicate", first.id)
    guarded = Settings(sender="shop@example.com", allowed_recipients=["al@x.fr"])
    assert MailEntries(guarded).finished(message, "reset", None, {}).recipients == ("al@x.fr",)
    outbox.drain()
    for text in ("<own@x.fr>", "al@x.fr"):
        assert [row.id for row in find_rows(outbox.conn, Filters(text=text)).rows] == [first.id]
    Operator(conn, "zoe", "development").resend(first.id)
    outbox.drain()
    sent, resent = relay.received
    assert sent.message["Message-ID"] == "<Own@x.fr>" != resent.message["Message-ID"]
    assert sent.data.splitlines()[3:] == resent.data.splitlines()[3:]
