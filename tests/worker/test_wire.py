"""Reading replies from a real socket, however the bytes arrive."""

import socket
import struct
import threading
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel_worker.transports.seam import Parcel, Verdict
from courriel_worker.transports.smtp.replies import NO_REPLY
from courriel_worker.transports.smtp.session import Quirks, Session
from courriel_worker.transports.smtp.wire import Wire
from tests.support.parcels import transact


@contextmanager
def connected(timeout=30):
    with socket.create_server(("127.0.0.1", 0)) as server:
        wire = Wire(socket.create_connection(server.getsockname()), timeout)
        with server.accept()[0] as relay:
            relay.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            yield wire, relay
        wire.hang_up()


REPLIES = st.tuples(
    st.integers(200, 599).filter(lambda code: code != 421),
    st.lists(st.from_regex(r"[a-zé2-]{1,9}", fullmatch=True), min_size=1, max_size=3),
)


@settings(max_examples=60)
@given(st.lists(REPLIES, min_size=1), st.sampled_from(["\r\n", "\n"]), st.integers(1, 40))
def test_replies_are_read_whole_wherever_the_packets_end(replies, line_end, size):
    data = "".join(
        f"{code}{' ' if number == len(lines) else '-'}{line}{line_end}"
        for code, lines in replies
        for number, line in enumerate(lines, 1)
    ).encode()
    with connected() as (wire, relay):
        for start in range(0, len(data), size):
            relay.sendall(data[start : start + size])
            wire.answers_within(0)
        read = [wire.read("RCPT")[1:] for _ in replies]
    assert read == [(code, " ".join(lines)) for code, lines in replies]


@pytest.mark.parametrize(
    "fault", [b"HTTP/1.1 400\r\n", b"x" * 70_000, b"250-more\r\n" * 20_000, b""], ids=len
)
def test_acceptance_stands_whatever_follows_it(fault):
    with connected() as (wire, relay):
        relay.sendall(b"250\r\n" + fault)
        relay.shutdown(socket.SHUT_WR)
        assert [wire.read("body").code, wire.read("MAIL").code] == [250, NO_REPLY]
        assert not wire.is_open


def test_relay_that_stops_reading_times_out():
    with connected(timeout=0.1) as (wire, _):
        wire.write(bytes(50_000_000))
        assert wire.read("body").text == "the relay timed out (at body)"


def test_write_waits_for_a_relay_that_reads_slowly():
    with connected() as (wire, relay):
        writing = threading.Thread(target=wire.write, args=[bytes(20_000_000)])
        writing.start()
        assert len(relay.recv(20_000_000, socket.MSG_WAITALL)) == 20_000_000
        writing.join()
        relay.sendall(b"250 OK\r\n")
        assert wire.read("body").code == 250


@pytest.mark.parametrize("unwritten", [0, 20_000_000])
def test_connection_that_is_reset_raises_nothing(unwritten):
    with connected() as (wire, relay):
        relay.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        relay.close()
        wire.write(bytes(unwritten))
        assert wire.read("body").text == "the relay closed the connection (at body)"


@pytest.mark.parametrize(
    ("body", "answers", "verdict", "last_written"),
    [
        ("é", [], Verdict.MAILS_FAULT, b""),
        ("e", ["250 OK", "250 OK", "451 4.3.0 Error"], Verdict.IN_DOUBT, b"DATA\r\n"),
        (
            "e",
            ["250 OK", "550 5.1.1 No", "354 Go", "554 No"],
            Verdict.MAILS_FAULT,
            b"DATA\r\n.\r\n",
        ),
        ("e", ["451 Too many messages", "503 No", "503 No"], Verdict.IN_DOUBT, b"DATA\r\n"),
    ],
    ids=["no 8BITMIME", "DATA refused", "a body for no one", "a limit on a new connection"],
)
def test_rare_refusal_sends_no_body_and_keeps_the_connection(body, answers, verdict, last_written):
    parcel = Parcel("a@example.com", ("b@example.com",), f"X: y\r\n\r\n{body}\r\n".encode(), "")
    with connected() as (wire, relay):
        relay.sendall("".join(f"{answer}\r\n" for answer in answers).encode())
        session = Session(wire, {"pipelining": ""}, Quirks())
        [reply] = transact(session, parcel).values()
        assert (reply.verdict, session.is_open) == (verdict, True)
        session.close()
        assert relay.recv(1000, socket.MSG_WAITALL).endswith(last_written + b"QUIT\r\n")
