"""What mails share is stored once, and every byte comes back."""

import json
import random
import tracemalloc
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import courriel
from courriel.outbox.packing import DamagedBodyError, Piece, dictionary_piece, pack, unpack
from courriel.testing import read_outbox
from tests.support.projects import REPOSITORY, mjml, write_file, write_mail

DICTIONARY = dictionary_piece("<p>Bonjour, voilà votre reçu</p>")
BYTES = st.lists(st.sampled_from([b"=", b"\r\n", b"=\r\n", b"re=C3=A7u"]) | st.binary()).map(
    b"".join
)


def by_digest(packed):
    return {piece.digest: piece for piece in packed.pieces}


@given(st.binary(), st.lists(BYTES | BYTES.map(Piece), max_size=6))
def test_any_bytes_come_back_unchanged(head, chunks):
    packed = pack(chunks, DICTIONARY)
    whole = unpack(head, packed.data, by_digest(packed))
    assert (whole, len(whole)) == (b"".join([head, *chunks]), len(head) + packed.size)


def test_threads_that_share_a_dictionary_get_their_own_bytes_back():
    def comes_back(seed):
        data = random.Random(seed).randbytes(50_000).hex().encode()
        packed = pack([data], DICTIONARY)
        return all(unpack(b"", packed.data, by_digest(packed)) == data for _ in range(10))

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(comes_back, range(100)))


def test_unpacking_holds_two_copies_at_most():
    data = random.Random(0).randbytes(2**22)
    packed = pack([data], DICTIONARY)
    tracemalloc.start()
    try:
        unpack(b"", packed.data, by_digest(packed))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2.5 * len(data)


def test_damage_is_found_or_harmless():
    chunks = [b"Bonjour Zo=C3=\r\n=A9", Piece(b"a file"), b"the end\r\n"]
    packed = pack(chunks, DICTIONARY)
    for at, byte in enumerate(packed.data):
        with pytest.raises(DamagedBodyError):
            unpack(b"", packed.data[:at], by_digest(packed))
        for other in {0, byte | 0xE0, *(byte ^ 1 << bit for bit in range(8))}:
            changed = packed.data[:at] + bytes([other]) + packed.data[at + 1 :]
            with suppress(DamagedBodyError):
                assert unpack(b"", changed, by_digest(packed)) == b"".join(chunks)
        assert unpack(b"", packed.data, by_digest(packed)) == b"".join(chunks)


def pieces(conn):
    return [data for (data,) in conn.execute("SELECT data FROM courriel.pieces ORDER BY id")]


def test_dictionary_is_the_same_whatever_the_values(conn):
    body = mjml("{{ name }} {{ user() }}").replace("<mj-text", '<mj-text color="{{ name }}"')
    write_mail(text="Your code {{ name }}", body=body, sample={"name": "sampled"})
    for name in ("marie", "yusuf"):
        settings = courriel.Settings(sender="a@example.com", globals={"user": name.upper})
        mailer = courriel.Mailer(settings)
        mailer.render_and_enqueue(conn, "hello", to=f"{name}@example.com", context={"name": name})
    [dictionary] = pieces(conn)
    assert b"Your code" in dictionary
    assert b"<!doctype html>" in dictionary
    assert not [word for word in (b"marie", b"yusuf", b"sampled") if word in dictionary.lower()]


def test_edited_template_gets_a_new_dictionary_and_older_mails_still_open(conn):
    mailer = courriel.Mailer(courriel.Settings(sender="a@example.com"))
    # Both branches at once are not well formed, so the second one cannot be compiled.
    branches = '{% if 1 %}<mj-column>{% else %}<mj-column width="50%">{% endif %}'
    for text, body in [("One", None), ("Two", mjml("Two").replace("<mj-column>", branches))]:
        write_mail(text=text, body=body)
        mailer.render_and_enqueue(conn, "hello", to="zoe@example.com")
    assert [mail.text.strip() for mail in read_outbox(conn).mails] == ["One", "Two"]
    assert [b"Two" in piece for piece in pieces(conn)] == [False, True]


@pytest.mark.parametrize("file", ["body.md", "body.html", "body.txt"])
def test_each_format_has_its_wording_in_the_dictionary(conn, file):
    write_file("templates/_layouts/base.mjml", mjml("{% block content %}{% endblock %}"))
    write_file("templates/hello/subject.txt", "Hello")
    write_file(f"templates/hello/{file}", "{% trans %}Voilà, {{ name }}{% endtrans %}")
    mailer = courriel.Mailer(courriel.Settings(sender="a@example.com"))
    receipt = mailer.render_and_enqueue(conn, "hello", to="z@example.com", context={"name": "Zoé"})
    assert courriel.read_mail(conn, receipt.id).text.strip() == "Voilà, Zoé"
    assert b"Voil=C3=A0," in pieces(conn)[0]


def test_batch_outlives_a_change_to_its_template(conn):
    folder = write_mail()

    def rows():
        yield {"to": "zoe@example.com"}
        write_file(folder / "body.md", "A second body is an error")
        yield {"to": "zoe@example.com", "locale": "en-XA"}

    mailer = courriel.Mailer(courriel.Settings(sender="a@example.com"))
    assert len(mailer.render_and_enqueue_many(conn, "hello", rows())) == 2


def test_starter_mail_keeps_a_tenth_of_its_bytes_at_most(conn):
    folders = {name: REPOSITORY / name for name in ("templates", "locales")}
    mailer = courriel.Mailer(courriel.Settings(sender="a@example.com", **folders))
    sample = json.loads(
        (folders["templates"] / "order_confirmation/samples/default.json").read_bytes()
    )
    options = {"to": "zoe@example.com", "context": sample, "locale": "fr"}
    mailer.render_and_enqueue(conn, "order_confirmation", **options)
    [(packed, size)] = conn.execute(
        "SELECT length(data), packed_size FROM courriel.packed_bodies, courriel.outbox"
    )
    assert packed < size / 10


def test_logo_and_the_file_of_a_batch_are_stored_once(conn, monkeypatch):
    monkeypatch.setattr("courriel.outbox.batches._CHUNK_ROWS", 2)
    logo, terms, *invoices = (random.Random(seed).randbytes(5000) for seed in range(7))
    write_mail(body=mjml("""<img src="{{ asset('logo.png') }}" alt="" />"""))
    write_file("templates/_assets/logo.png", logo)
    mailer = courriel.Mailer(courriel.Settings(sender="a@example.com"))
    files = [[terms, invoice, terms] for invoice in invoices]
    rows = [
        {"to": "zoe@example.com", "attachments": [courriel.Attachment("a", data) for data in own]}
        for own in files
    ]
    receipts = mailer.render_and_enqueue_many(conn, "hello", rows)
    receipts.append(mailer.render_and_enqueue(conn, "hello", to="zoe@example.com"))

    assert len(pieces(conn)) == 3 + len(invoices)
    for receipt, own in zip(receipts, [*files, []], strict=True):
        mail = courriel.read_mail(conn, receipt.id)
        assert b64encode(logo).decode() in mail.browser_html
        assert [file.data for file in (*mail.images, *mail.attachments)] == [logo, *own]
