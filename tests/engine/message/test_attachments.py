import mimetypes

import pytest
from django.utils.functional import lazystr
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import MessageError
from courriel.message.attachments import Attachment
from courriel.message.reader import read_message
from courriel.settings import Settings
from tests.support.messages import build, parse

INVITATION = "BEGIN:VCALENDAR\n{}\nBEGIN:VEVENT\nSUMMARY:Café\nEND:VEVENT\nEND:VCALENDAR\n"


@pytest.mark.parametrize(
    ("name", "line", "kind", "method"),
    [
        ("invite.ics", "METHOD:REQUEST", None, "REQUEST"),
        ("INVITE.ICS", "method:cancel\r", None, "CANCEL"),
        ("invite", "METH\n OD:REPLY", "text/calendar", "REPLY"),
        ("invite.ics", "METHOD:CANCEL", 'text/calendar; method="REQUEST"', "CANCEL"),
        ("invite.ics", "X-METHOD:REQUEST", None, None),
    ],
)
def test_a_calendar_is_sent_with_its_method_and_crlf(name, line, kind, method):
    text = INVITATION.format(line)
    [part] = parse(build(attachments=[Attachment(name, text, kind)])).iter_attachments()
    assert part.get_content_type() == "text/calendar"
    assert (part.get_param("method"), part.get_param("charset")) == (method, "utf-8")
    assert part.get_payload(decode=True) == text.replace("\r", "").replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        ("a.DOCX", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
        ("a.odt", "application/vnd.oasis.opendocument.text"),
        ("a.webp", "image/webp"),
        ("a.pdf", "application/pdf"),
    ],
)
def test_common_types_need_no_table_from_the_system(name, expected, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", mimetypes.MimeTypes().guess_type)
    assert Attachment(name, b"").content_type == expected


def test_lazy_strings_are_text_and_are_checked_as_text():
    message = parse(
        build(
            sender=lazystr("Équipe <team@example.com>"),
            to=lazystr("zoe@example.com"),
            cc=[lazystr("al@example.com")],
            headers={"X-Topic": lazystr("Reçu")},
            attachments=[Attachment(lazystr("reçu.txt"), lazystr("é"), lazystr("text/plain"))],
        )
    )
    shown = [message[name] for name in ("From", "To", "Cc", "X-Topic")]
    assert shown == ["Équipe <team@example.com>", "zoe@example.com", "al@example.com", "Reçu"]
    [file] = message.iter_attachments()
    assert (file.get_filename(), file.get_content()) == ("reçu.txt", "é")
    assert Settings(sender=lazystr("a@example.com")).sender == "a@example.com"
    with pytest.raises(MessageError, match="line break"):
        build(headers={"X-Topic": lazystr("a\nBcc: x@example.com")})


words = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]))


@given(words, words, st.binary(), st.sampled_from(["zoe@example.com", "zoé@example.com"]))
def test_what_is_built_is_read_back(html, text, data, to):
    built = build(html=html, text=text, to=to, attachments=[Attachment("é.bin", data)])
    read = read_message(built.data)
    assert (read.html, read.text, read.headers["to"]) == (html, text, to)
    assert [(file.filename, file.data) for file in read.attachments] == [("é.bin", data)]


@pytest.mark.parametrize(("charset", "codec"), [("latin-1", "latin-1"), ("unknown", "utf-8")])
def test_an_eight_bit_message_of_another_program_is_read(charset, codec):
    head = f"To: zoé@example.com\r\nContent-Type: text/plain; charset={charset}\r\n\r\n"
    read = read_message(head.encode() + "Café".encode(codec))
    assert (read.headers["to"], read.text, read.html) == ("zoé@example.com", "Café", "")
