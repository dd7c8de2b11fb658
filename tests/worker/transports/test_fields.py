"""Taking a message apart for an API: everything is carried, or the mail is refused."""

import json
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from email.header import decode_header, make_header

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel import Attachment, Settings
from courriel_worker.transports.api.fields import read_fields
from courriel_worker.transports.seam import UnfitError, Verdict
from tests.support.parcels import HTML, INVOICE, LOGO, TEXT, built, finished, reply_to, sign
from tests.support.providers import LOGINS, TAKE_BYTES, TAKE_FIELDS, first_transport

INVITATION = "BEGIN:VCALENDAR\nMETHOD:REQUEST\nEND:VCALENDAR\n"
LATIN_1 = Attachment("a.csv", "é".encode("latin-1"), "text/csv; charset=latin-1")


def nest(message):
    message.make_mixed()
    for _ in range(12):
        outer = type(message)()
        outer["Content-Type"] = "multipart/mixed"
        outer.set_payload(message.get_payload())
        message.set_payload([outer])


UNFIT = {
    "a signed or encrypted mail": finished(sign),
    "already signed": finished(lambda message: message.add_header("DKIM-Signature", "v=1")),
    "text/calendar version": finished(lambda m: m.add_alternative(INVITATION, "calendar")),
    "text/plain version": finished(lambda message: message.add_alternative("Another")),
    "multipart/mixed there": finished(nest),
    "no text": finished(text=b"%PDF", maintype="application", subtype="pdf"),
    "does not decode as klingon": finished(lambda m: m.set_param("charset", "klingon")),
    "not a plain address": finished(lambda m: m.replace_header("From", "a@x.fr, b@x.fr")),
}


@pytest.mark.parametrize("name", TAKE_FIELDS)
def test_what_has_no_field_is_refused_by_name(name):
    transport = first_transport(Settings(provider_url=f"{name}://k", environment="production"))
    for words, parcel in UNFIT.items():
        with pytest.raises(UnfitError, match=words):
            transport.require_fit(parcel)


def test_a_header_that_python_trips_on_raises_no_other_error():
    """Python 3.11 raises `TypeError` on this one, and 3.15 reads it."""
    data = b"Content-Type: text/plain; a*=1; a*0=2\r\n" + finished().data
    try:
        assert read_fields(replace(finished(), data=data)).text
    except UnfitError as error:
        assert "cannot be read" in str(error)  # noqa: PT017


@pytest.mark.parametrize("provider", TAKE_BYTES, indirect=True)
def test_providers_that_take_bytes_carry_all_of_it(provider):
    transport = first_transport(Settings(provider_url=provider.url))
    for parcel in UNFIT.values():
        transport.require_fit(parcel)
    signed = UNFIT["a signed or encrypted mail"]
    assert reply_to(provider.url, signed).verdict is Verdict.ACCEPTED
    assert provider.received[0].data == signed.data


@pytest.mark.parametrize(
    ("name", "parcel", "words"),
    [
        ("brevo", built(images=[LOGO]), "an embedded image. Set asset_url .* Brevo's SMTP"),
        ("brevo", built(reply_to=["a@example.com", "b@example.com"]), "several Reply-To"),
        ("brevo", finished(lambda message: message.__delitem__("Subject")), "no subject"),
        ("brevo", built(attachments=[LATIN_1]), "text that is not UTF-8"),
        ("resend", finished(lambda m: [m.add_header("X-A", v) for v in "12"]), "X-A twice"),
        ("sendgrid", built(attachments=[Attachment("a.pdf", b"")]), "an empty attachment"),
        ("ses", built("zoé@example.com"), "not ASCII"),
        ("mailgun", built().only_for(['"a,b@example.org,"@example.com']), "in quotes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_one_provider_cannot_carry(name, parcel, words):
    url = f"{name}://{LOGINS[name]}"
    with pytest.raises(UnfitError, match=words):
        first_transport(Settings(provider_url=url, environment="production")).require_fit(parcel)


def payload_for(name, parcel):
    transport = first_transport(Settings(provider_url=f"{name}://k", environment="production"))
    return json.loads(transport.prepare(parcel)[0].body)


@pytest.mark.parametrize(
    ("name", "file", "expected"),
    [
        ("sendgrid", Attachment("a.csv", "é", "text/csv; header=present"), "text/csv"),
        ("sendgrid", Attachment("a.csv", b"e", "text/csv; charset=latin-1"), "text/csv"),
        ("sendgrid", Attachment("a.csv", "é", "text/csv; charset=us-ascii"), "text/csv"),
        ("sendgrid", Attachment("a.png", b"\xe9", "image/png; charset=latin-1"), "image/png"),
        ("sendgrid", LATIN_1, "application/octet-stream"),
        ("sendgrid", Attachment("a.ics", INVITATION), "text/calendar; method=REQUEST"),
        ("resend", LATIN_1, 'text/csv; charset="latin-1"'),
        ("resend", Attachment("a.csv.gz", b"1", "application/gzip"), None),
        ("resend", Attachment("a.pdf", b"1", "image/png"), None),
    ],
)
def test_attachment_keeps_its_bytes_under_a_type_that_the_api_takes(name, file, expected):
    [sent] = payload_for(name, built(attachments=[file]))["attachments"]
    assert sent.get("type", sent.get("content_type")) == expected
    assert b64decode(sent["content"]) == file.data


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a" * 70, "a" * 70),
        ("é" * 70, "é" * 70),
        ("Roy, Zoé", "Roy, Zoé"),
        ("a" * 71, "a" * 67 + "..."),
        ("Roy, " + "é" * 40, "Roy, " + "é" * 17 + "..."),
    ],
)
def test_name_fits_brevos_limit_and_shows_if_it_is_shortened(name, expected):
    [person] = payload_for("brevo", built(f"{name} <zoe@example.com>"))["to"]
    assert len(person["name"]) <= 70
    assert str(make_header(decode_header(person["name"]))) == expected


def test_eight_bit_body_needs_8bitmime_and_not_smtputf8(relay):
    parcel = finished(cte="8bit")
    assert reply_to(relay.url, parcel).verdict is Verdict.ACCEPTED
    assert (relay.received[0].data, relay.received[0].options[1:]) == (
        parcel.data,
        ["BODY=8BITMIME"],
    )


def test_attachment_that_the_html_shows_keeps_its_content_id():
    def attach(message):
        for name in ("shown", "other"):
            message.add_attachment(LOGO.data, "image", "png", filename="a.png", cid=f"<{name}>")

    fields = read_fields(finished(attach, '<img src="cid:shown">', subtype="html"))
    assert [file.content_id for file in fields.files] == ["shown", None]


def test_attached_message_invitation_and_trailing_text_become_files():
    forwarded = built(attachments=[INVOICE]).data

    def attach(message):
        message.add_alternative(HTML, "html")
        message.add_attachment(
            INVITATION, "calendar", filename="é.ics", params={"method": "REQUEST"}
        )
        message.add_attachment("A footer", disposition="inline")
        message.add_attachment(b"FORWARDED", "message", "rfc822", cte="7bit")

    parcel = finished(attach)
    fields = read_fields(replace(parcel, data=parcel.data.replace(b"FORWARDED", forwarded)))
    assert (fields.text, fields.html) == (TEXT, HTML)
    assert [(file.name, file.content_type) for file in fields.files] == [
        ("é.ics", 'text/calendar; charset="utf-8"; method="REQUEST"'),
        ("attachment.txt", 'text/plain; charset="utf-8"'),
        ("attachment.eml", "message/rfc822"),
    ]
    assert fields.files[2].data == forwarded


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=40)


@settings(max_examples=40)
@given(WORDS, st.lists(WORDS, min_size=1), st.binary(), st.sampled_from(["base64", "8bit", None]))
def test_what_another_library_wrote_is_read_back(subject, lines, data, encoding):
    def change(message):
        message.replace_header("Subject", subject.replace("=?", ""))
        message.add_attachment(data, "application", "pdf", filename="a.pdf")

    text = "\n".join(lines) + "\n"
    fields = read_fields(finished(change, text, cte=encoding))
    assert (fields.subject, fields.text) == (subject.replace("=?", ""), text)
    assert fields.files[0].data == data


WHOLE = built(images=[LOGO], attachments=[Attachment("é.pdf", b"1")], reply_to="É <a@example.com>")


@settings(max_examples=300)
@given(st.integers(0, len(WHOLE.data)), st.integers(0, 40), st.binary(max_size=6))
def test_damaged_message_is_read_or_refused(start, length, junk):
    with suppress(UnfitError):
        fields = read_fields(
            replace(WHOLE, data=WHOLE.data[:start] + junk + WHOLE.data[start + length :])
        )
        assert fields.audience.emails == WHOLE.recipients
