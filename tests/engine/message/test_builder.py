import io
import re
from binascii import a2b_qp
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from courriel import MessageError
from courriel.mail import InlineImage
from courriel.message.attachments import Attachment
from courriel.message.parts import as_quoted_printable
from courriel.message.stamps import restamp
from courriel.settings import Settings
from tests.support.messages import build, parse

LOGO = InlineImage("logo@courriel", "logo.png", "image/png", bytes(range(256)))

traps = st.sampled_from(["\n", "\r", "\r\n", ".", " ", "\t", "=", "=3D", "--", "é", "x" * 73])
traps |= st.integers(0, 160).map(lambda width: "x" * width)
bodies = st.lists(st.text() | traps).map("".join)
letters = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])
filename_traps = st.sampled_from(['"', "\\", ";", "'", "%41", "=?utf-8?q?x?=", "é" * 20, " "])
filenames = st.lists(st.text(letters, max_size=20) | filename_traps, max_size=10).map(
    lambda pieces: f"a{''.join(pieces)}.bin"
)


@given(bodies.filter(bool), bodies)
@example("x" * 5000, ".\n..\nFrom here \n")
def test_any_bodies_arrive_intact_but_for_their_line_ends(html, text):
    parsed = parse(build(html=html, text=text))
    for subtype, sent in (("html", html), ("plain", text)):
        assert parsed.get_body([subtype]).get_content() == re.sub(r"\r\n|\r|\n", "\r\n", sent)
        assert max(map(len, parsed.get_body([subtype]).get_payload().split("\r\n"))) <= 78


@given(st.lists(st.tuples(filenames, st.binary()), max_size=3))
@example([("reçu été.csv", "é;à\r\n1;2\n3;4\r".encode())])
def test_any_attachments_arrive_intact(files):
    parsed = parse(build(attachments=[Attachment(*file) for file in files]))
    found = [(part.get_filename(), part.get_payload(decode=True)) for part in parsed.walk()]
    assert [file for file in found if file[0]] == files


def tree(part):
    if part.is_multipart():
        return {part.get_content_subtype(): [tree(child) for child in part.iter_parts()]}
    return part.get_content_type()


def test_a_plain_mail_has_two_alternatives_and_names_its_language():
    parsed = parse(build())
    assert tree(parsed) == {"alternative": ["text/plain", "text/html"]}
    assert parsed["Content-Language"] == "fr-CA"


def test_images_sit_beside_the_html_and_attachments_outside_it():
    parsed = parse(build(images=(LOGO,), attachments=[Attachment("invoice.PDF", b"%PDF")]))
    related = {"related": ["text/html", "image/png"]}
    assert tree(parsed) == {"mixed": [{"alternative": ["text/plain", related]}, "application/pdf"]}
    (image,) = (part for part in parsed.walk() if part["Content-ID"] == "<logo@courriel>")
    assert (image.get_content_disposition(), image.get_content()) == ("inline", LOGO.data)


@pytest.mark.parametrize(
    ("arguments", "content_type"),
    [
        (("a.csv", "é"), "text/csv; charset=utf-8"),
        (("a.csv", "é".encode("latin-1")), "text/csv"),
        (("a.csv.gz", b""), "application/octet-stream"),
        (("README", bytearray(b"a")), "application/octet-stream"),
        (("a.eml", b""), "application/octet-stream"),
        (
            ("a", b"", "text/calendar; method=REQUEST"),
            "text/calendar; method=REQUEST; charset=utf-8",
        ),
        (("a", b"", 'text/csv; charset="latin-1"'), 'text/csv; charset="latin-1"'),
    ],
)
def test_an_attachment_gets_a_type_that_is_true_of_its_bytes(arguments, content_type):
    assert Attachment(*arguments).content_type == content_type


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("", b""), "no name"),
        (("a" * 256, b""), "over 255"),
        (("a.pdf", Path("a.pdf")), "read_bytes"),
        (("a.pdf", io.BytesIO()), "getvalue"),
        (("a.pdf", b"", "pdf"), "not a content type"),
    ],
)
def test_a_bad_attachment_says_what_to_pass(arguments, cause):
    with pytest.raises(MessageError, match=cause):
        Attachment(*arguments)


def test_a_tuple_is_not_an_attachment():
    with pytest.raises(MessageError, match=r"courriel\.Attachment"):
        build(attachments=[("a.pdf", b"")])


def test_the_largest_attachment_arrives_and_one_more_byte_is_refused():
    data = bytes(range(256)) * 4096 * 10
    (part,) = parse(build(attachments=[Attachment("a.bin", data)])).iter_attachments()
    assert part.get_content() == data
    with pytest.raises(MessageError, match=r"'a\.bin' is 10,485,761 bytes.*max_attachment_bytes"):
        build(attachments=[Attachment("a.bin", data + b"x")])


@pytest.mark.parametrize(("count", "cause"), [(3, "once encoded"), (4, "sum of the attachments")])
def test_the_size_limit_counts_the_encoded_mail(count, cause):
    settings = Settings(sender="a@example.com", max_message_bytes=10_000)
    with pytest.raises(MessageError, match=f"{cause}.*max_message_bytes"):
        build(settings=settings, attachments=[Attachment("a.bin", b"x" * 3000)] * count)


def test_each_message_has_its_own_identity():
    settings = Settings(sender="a@shop.example", idempotency_header="Resend-Idempotency-Key")
    message = build(settings=settings)
    first, second = parse(message), parse(build(settings=settings))
    assert first["Message-ID"] == message.message_id != second["Message-ID"]
    assert message.message_id.endswith("@shop.example>")
    assert first["Resend-Idempotency-Key"] != second["Resend-Idempotency-Key"]
    assert abs(first["Date"].datetime - datetime.now(UTC)) < timedelta(minutes=5)


def test_restamping_changes_the_identity_and_nothing_else():
    message = build(text="Date: in the body\n")
    old = re.sub(rb"Date: .*\r", b"Date: Mon, 01 Jan 2001 00:00:00 +0000\r", message.data, count=1)
    message_id, new = restamp(old)
    changed = [line for line in new.splitlines() if line not in old.splitlines()]
    assert [line.split(b":")[0] for line in changed] == [b"Message-ID", b"Date", b"X-Entity-Ref-ID"]
    assert changed[0] == f"Message-ID: {message_id}".encode()
    assert new.splitlines()[3:] == old.splitlines()[3:]


def test_a_mail_that_leaves_later_bears_that_date():
    later = datetime.fromisoformat("2040-01-31T09:00:00+01:00")
    assert parse(build(date=later))["Date"] == "Tue, 31 Jan 2040 08:00:00 +0000"


@given(bodies)
def test_a_mail_with_no_html_is_one_text_part(text):
    parsed = parse(build(html="", text=text))
    assert parsed.get_content_type() == "text/plain"
    assert parsed.get_content() == re.sub(r"\r\n|\r|\n", "\r\n", text)


@given(st.lists(st.sampled_from([*"= \t\n.é\0>", "x" * 24, "x" * 73])).map("".join) | st.text())
def test_quoted_printable_is_exact_in_lines_of_76(text):
    data = text.replace("\r", "").encode()
    encoded = as_quoted_printable(data)
    assert a2b_qp(encoded) == data.replace(b"\n", b"\r\n")
    for line in encoded.split(b"\r\n"):
        assert re.fullmatch(rb"(?:[\t -<>-~]|=[0-9A-F]{2})*=?(?<![ \t])", line)
        assert len(line) <= 76


def test_longer_name_moves_only_the_nearest_soft_breaks():
    rest = "".join(f'<td style="width:{n}px;{"color:red;" * (n % 12)}">{n}</td>' for n in range(99))
    short, long = (
        set(as_quoted_printable(f"<p>Hello {name}</p>{rest}".encode()).split(b"\r\n"))
        for name in ("Al", "Marguerite")
    )
    assert len(short) > 100
    assert len(short - long) <= 2
