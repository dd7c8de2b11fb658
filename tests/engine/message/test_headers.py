import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel import MessageError
from courriel.message.attachments import Attachment
from tests.support.messages import build, parse

characters = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])
traps = st.sampled_from([" ", "  ", "\t", "=?", "?=", "=?utf-8?q?x?=", "é", "🎉", "word", "x" * 90])
lines = st.lists(st.text(characters) | traps, max_size=20).map("".join)


@given(lines)
def test_any_subject_decodes_to_itself(subject):
    assert parse(build(subject))["Subject"] == subject


@given(lines.map(str.strip))
def test_any_custom_header_decodes_to_itself(value):
    assert parse(build(headers={"X-Campaign": value}))["X-Campaign"] == value


@pytest.mark.parametrize(
    "sentence", ["Votre commande n°\xa04821 a été expédiée à Zoé 🎉 ", "Your order is on its way, "]
)
def test_a_subject_survives_at_every_length_in_short_lines(sentence):
    for length in range(1, 200):
        subject = (sentence * 9)[:length]
        message = build(subject)
        assert parse(message)["Subject"] == subject
        field = re.search(rb"^Subject:.*\n(?: .*\n)*", message.data, re.MULTILINE)[0]
        assert max(map(len, field.splitlines())) <= 76


def test_a_subject_with_no_space_to_fold_at_still_fits_on_the_wire():
    assert parse(build("x" * 5000))["Subject"] == "x" * 5000


@pytest.mark.parametrize("name", ["List-Unsubscribe", "list-help", "References"])
def test_a_long_header_that_programs_read_is_not_encoded(name):
    url = f"<https://shop.example/u?next=?a&token={'a' * 200}>"
    data = build(headers={name: f"{url}, <mailto:stop@shop.example>"}).data
    assert f"\r\n{name}: {url},\r\n <mailto:stop@shop.example>\r\n".encode() in data


@pytest.mark.parametrize(
    ("url", "cause"), [("https://shop.example/désabo", "not ASCII"), ("x" * 1000, "does not fit")]
)
def test_a_link_header_that_would_need_encoding_is_refused(url, cause):
    with pytest.raises(MessageError, match=cause):
        build(headers={"List-Unsubscribe": f"<{url}>"})


@pytest.mark.parametrize("separator", ["\r", "\n", "\r\n", "\x85", "\u2028", "\u2029"])
@pytest.mark.parametrize(
    "arguments",
    [
        lambda text: {"subject": text},
        lambda text: {"to": f"{text} <zoe@example.com>"},
        lambda text: {"cc": [f"zoe@example.com{text}"]},
        lambda text: {"bcc": f'"{text}" <zoe@example.com>'},
        lambda text: {"reply_to": f"{text} <zoe@example.com>"},
        lambda text: {"sender": f"{text} <zoe@example.com>"},
        lambda text: {"headers": {"X-Campaign": text}},
        lambda text: {"headers": {text: "reset"}},
        lambda text: {"attachments": [Attachment(text, b"")]},
        lambda text: {"attachments": [Attachment("a.txt", b"", f"text/plain{text}")]},
    ],
)
def test_a_line_break_is_refused_wherever_it_could_start_a_header(arguments, separator):
    with pytest.raises(MessageError, match=r"line break|not a header name"):
        build(**arguments(f"a{separator}b"))


def test_other_control_characters_are_dropped():
    parsed = parse(build(to="Zo\0e\x1b <zoe@example.com>", headers={"X-Note": "a\0\x7f\ud800b"}))
    assert (parsed["To"], parsed["X-Note"]) == ("Zoe <zoe@example.com>", "ab")


@pytest.mark.parametrize(
    "name", ["Bcc", "FROM", "to", "Content-Type", "Subject", "Message-Id", "x-entity-ref-id"]
)
def test_headers_cannot_replace_what_courriel_writes(name):
    with pytest.raises(MessageError, match=f"cannot set {name}"):
        build(headers={name: "x"})


@pytest.mark.parametrize(
    "headers",
    [
        {"Bcc ": "x"},
        {"X: y": "x"},
        {"": "x"},
        {"X-A": None},
        {"X-A": "x" * 8001},
        {f"X-{number}": "x" for number in range(101)},
        [("X-A", "x")],
    ],
)
def test_malformed_headers_are_refused(headers):
    with pytest.raises(MessageError):
        build(headers=headers)


def test_a_number_is_a_header_value():
    assert parse(build(headers={"X-Order": 4821}))["X-Order"] == "4821"


def test_mail_asks_for_no_automatic_reply_unless_the_caller_says_otherwise():
    assert parse(build()).get_all("Auto-Submitted") == ["auto-generated"]
    assert parse(build(headers={"auto-submitted": "no"})).get_all("Auto-Submitted") == ["no"]
