"""Reading replies from a real socket, however the bytes arrive."""

import socket
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courriel_worker.transports.smtp.replies import NO_REPLY
from courriel_worker.transports.smtp.wire import Wire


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
