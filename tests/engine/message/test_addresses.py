import re
from email.utils import formataddr, quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel import MessageError, SettingsError
from courriel.message.addresses import Address, parse_address
from courriel.settings import Settings
from tests.support.messages import build, parse

letters = st.characters(exclude_categories=["C", "Z"])
traps = st.sampled_from(["=?utf-8?q?x?=", '"', "\\", "<b>", "a@b.fr,", "(x)", "Zoé", "de", "J."])
names = st.lists(st.text(letters, min_size=1, max_size=12) | traps, max_size=10).map(" ".join)


def people(header):
    return [(address.display_name, address.addr_spec) for address in header.addresses]


@given(names, names)
def test_any_quoted_names_arrive_as_written(first, second):
    to = [f'"{quote(first)}" <a@example.com>', f'"{quote(second)}" <b@example.com>']
    assert people(parse(build(to=to))["To"]) == [
        (first, "a@example.com"),
        (second, "b@example.com"),
    ]


@given(st.text() | st.lists(traps | st.sampled_from([*"<>@ ,", "z@example.com"])).map("".join))
def test_any_text_is_one_recipient_or_a_message_error(text):
    try:
        message = build(to=text)
    except MessageError:
        return
    assert len(parse(message)["To"].addresses) == len(message.recipients) == 1


@pytest.mark.parametrize(
    "name",
    [
        "Éléonore-Françoise de La Tour d’Auvergne, présidente-directrice générale déléguée",
        "Александра Константиновна Преображенская",
        "Martin, Zoe",
        "Zoe @acme, Paris",
        'Zoé "Zaza" Martin',
        "<b>Zoé</b> & {{ 7*7 }} %(x)s",
        "Acme, Inc. (billing): EU; UK",
        "zoe@example.com",
        "é" * 300,
    ],
)
def test_a_name_needs_no_quotes(name):
    for written in (f"{name} <zoe@example.com>", formataddr((name, "zoe@example.com"))):
        message = build(to=written)
        assert message.recipients == ("zoe@example.com",)
        assert people(parse(message)["To"]) == [(name, "zoe@example.com")]


@pytest.mark.parametrize("name", ["=?utf-8?b?a?=", "=?utf-8?q?=FF?="])
def test_a_name_that_only_looks_encoded_stays_as_written(name):
    assert people(parse(build(to=f"{name} <zoe@example.com>"))["To"]) == [(name, "zoe@example.com")]


def test_a_line_break_is_refused_inside_an_encoded_name_too():
    with pytest.raises(MessageError, match="line break"):
        parse_address(formataddr(("Zoé\nBcc: x", "zoe@example.com")))


@pytest.mark.parametrize(
    ("text", "email"),
    [
        (" Zoe.Martin+shop@Example.COM ", "Zoe.Martin+shop@example.com"),
        ("<zoe@example.com>", "zoe@example.com"),
        ("o'brien@example.com", "o'brien@example.com"),
        ('"zoe martin"@example.com', '"zoe martin"@example.com'),
        ("zoe@exämple.fr", "zoe@xn--exmple-cua.fr"),
        ("zoe@straße.de", "zoe@xn--strae-oqa.de"),
        ("zoé@exämple.fr", "zoé@xn--exmple-cua.fr"),
    ],
)
def test_the_envelope_has_the_form_that_relays_take(text, email):
    assert parse_address(text) == Address(email)


def test_only_an_accent_before_the_at_sign_makes_the_message_8_bit():
    assert build(to="Zoé <zoe@exämple.fr>").data.isascii()
    assert "\r\nTo: zoé@example.fr\r\n".encode() in build(to="zoé@example.fr").data


@pytest.mark.parametrize("email", ["dev@shop.test", "dev@localhost", "dev@shop.local"])
def test_reserved_domains_pass_outside_production_only(email):
    assert build(to=email).recipients == (email,)
    with pytest.raises(MessageError, match="reserved"):
        build(to=email, settings=Settings(sender="a@example.com", environment="production"))


@pytest.mark.parametrize(
    "text",
    [
        "a@example.com, b@example.com",
        "a@example.com; Bo <b@example.com>",
        "Al <a@example.com>, Bo <b@example.com>",
        '"Al" <a@example.com> "Bo" <b@example.com>',
    ],
)
def test_several_addresses_in_one_string_are_refused_rather_than_one_lost(text):
    with pytest.raises(MessageError, match="several addresses"):
        build(to=text)


@pytest.mark.parametrize(
    "text", ["zoe", "zoe@gmail", "zoe@@a.fr", "zoe @a.fr", "Zoé <>", "test", "=?utf-8?q?al?=@a.fr"]
)
def test_a_bad_address_is_named_with_its_argument(text):
    with pytest.raises(MessageError, match=re.escape(f"the cc address {text!r} is not valid")):
        build(cc=["a@example.com", text])


@pytest.mark.parametrize(
    "to",
    [None, "", [], [None], 7, b"a@example.com", ["a@example.com"] * 501, "é" * 301 + " <a@b.fr>"],
)
def test_missing_mistyped_or_outsize_recipients_are_refused(to):
    with pytest.raises(MessageError):
        build(to=to)


def test_bcc_is_in_the_envelope_and_nowhere_else():
    message = build(cc="al@example.com", bcc="Audit <audit@example.com>", reply_to="r@example.com")
    assert message.recipients == ("zoe@example.com", "al@example.com", "audit@example.com")
    assert b"audit" not in message.data.lower()
    assert parse(message)["Reply-To"] == "r@example.com"


def test_a_mail_may_have_hidden_recipients_only():
    assert parse(build(to=[], bcc="al@example.com"))["To"] == "undisclosed-recipients:;"


def test_an_address_given_twice_is_mailed_once():
    assert build(cc="Zoé <ZOE@example.com>").recipients == ("zoe@example.com",)


def test_the_sender_argument_wins_over_the_setting():
    message = build(sender="Facturation <billing@shop.example>")
    assert message.sender == "billing@shop.example"
    assert parse(message)["From"] == "Facturation <billing@shop.example>"


@pytest.mark.parametrize("sender", [None, "Acme"])
def test_a_missing_or_bad_sender_setting_is_a_settings_error(sender):
    with pytest.raises(SettingsError, match="sender"):
        build(settings=Settings(sender=sender))
