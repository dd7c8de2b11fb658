"""One connection to the relay: writing commands, and matching each reply to its command."""

import re
import selectors
import smtplib
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field

from courriel_worker.queue.claims import Claim
from courriel_worker.smtp.relay import as_text
from courriel_worker.smtp.replies import NO_REPLY, Reply, Stage

# A socket's time-out covers a whole write, so a large body goes in pieces.
_PIECE_BYTES = 256 * 2**10
_LEADING_DOT = re.compile(rb"\n\.")  # five times faster than bytes.replace
_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_RCPT: tuple[Stage, ...] = ("RCPT",)


@dataclass(slots=True)
class Parcel:
    """A claimed mail, ready for the wire."""

    claim: Claim
    recipients: tuple[str, ...]
    """Those of this attempt."""
    body: bytes = field(repr=False)
    started_at: float
    needs_utf8: bool


class Session:
    """Raises nothing: a broken connection closes the session and reads as `NO_REPLY`."""

    def __init__(self, smtp: smtplib.SMTP) -> None:
        assert smtp.sock
        self._smtp = smtp
        self._selector = selectors.DefaultSelector()
        self._selector.register(smtp.sock, selectors.EVENT_READ)
        self._features = smtp.esmtp_features
        size = self._features.get("size", "")
        self._max_bytes = int(size) if size.isdecimal() else 0
        self._failure = "the connection is closed"
        self.pipelining = "pipelining" in self._features
        self.used = False
        self.idle_since = time.monotonic()

    @property
    def is_open(self) -> bool:
        return self._smtp.sock is not None

    def objection(self, parcel: Parcel) -> Reply | None:
        """The refusal that the relay has announced for such a mail."""
        if 0 < self._max_bytes < len(parcel.body):
            text = (
                f"the mail is {len(parcel.body):,} bytes; the relay's SIZE is {self._max_bytes:,}"
            )
            return Reply("MAIL", 552, f"5.3.4 {text}")
        if parcel.needs_utf8 and "smtputf8" not in self._features:
            return Reply("MAIL", 553, "5.6.7 an address is not ASCII, and the relay lacks SMTPUTF8")
        return None

    def offer(self, parcel: Parcel, *, announced: bool) -> list[Reply]:
        """The replies to MAIL, each RCPT and DATA, as far as they went."""
        commands = self._envelope(parcel)
        if self.pipelining and not announced:
            self._write(b"".join(commands))
        stages: list[Stage] = ["MAIL", *_RCPT * len(parcel.recipients), "DATA"]
        replies: list[Reply] = []
        for stage, command in zip(stages, commands, strict=True):
            if not self.pipelining:
                if _is_pointless(stage, replies):
                    break
                self._write(command)
            replies.append(self.read(stage))
            if not self.is_open:
                break
        return replies

    def write_body(self, parcel: Parcel, following: Parcel | None) -> None:
        """With the next envelope in the same write, which saves a round trip: RFC 2920, 3.1."""
        body = _LEADING_DOT.sub(b"\n..", parcel.body)
        last = max(0, len(body) - _PIECE_BYTES)
        for start in range(0, last, _PIECE_BYTES):
            self._write(body[start : min(start + _PIECE_BYTES, last)])
        envelope = self._envelope(following) if following else []
        self._write(b"".join([body[last:], b".\r\n", *envelope]))

    def answers_within(self, seconds: float) -> bool:
        return self.is_open and bool(self._selector.select(seconds))

    def read(self, stage: Stage) -> Reply:
        if self.is_open:
            try:
                code, text = self._smtp.getreply()
            except OSError as error:
                self._break(error)
            else:
                if code == 421 or not 200 <= code < 600:
                    self.close()
                if code >= 200:
                    return Reply(stage, code, as_text(text))
                self._failure = "the relay's reply is not SMTP"
        return Reply(stage, NO_REPLY, f"{self._failure} (at {stage})")

    def reset(self) -> None:
        self._write(b"RSET\r\n")
        if self.read("MAIL").code != 250:
            self.close()

    def quit(self) -> None:
        """Without waiting for the answer, which changes nothing."""
        self._write(b"QUIT\r\n")
        self.close()

    def close(self) -> None:
        self._selector.close()
        with suppress(OSError):
            self._smtp.close()

    def _envelope(self, parcel: Parcel) -> list[bytes]:
        options = f" SIZE={len(parcel.body)}" if "size" in self._features else ""
        if parcel.needs_utf8:
            options += " SMTPUTF8" + (" BODY=8BITMIME" if "8bitmime" in self._features else "")
        return [
            f"MAIL FROM:<{parcel.claim.sender}>{options}\r\n".encode(),
            *[f"RCPT TO:<{address}>\r\n".encode() for address in parcel.recipients],
            b"DATA\r\n",
        ]

    def _write(self, data: bytes) -> None:
        if self.is_open:
            try:
                self._smtp.send(data)
                self._acknowledge_at_once()
            except OSError as error:
                self._break(error)

    def _acknowledge_at_once(self) -> None:
        """A relay that writes each reply apart waits for our ACK, which Linux delays by 40 ms."""
        if _QUICKACK and self.pipelining and self._smtp.sock:
            self._smtp.sock.setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)

    def _break(self, error: OSError) -> None:
        timed_out = isinstance(error.__context__, TimeoutError)
        self._failure = "the relay timed out" if timed_out else "the relay closed the connection"
        self.close()


def _is_pointless(stage: Stage, replies: list[Reply]) -> bool:
    if stage == "DATA":
        return all(reply.code >= 300 for reply in replies[1:])
    return stage == "RCPT" and replies[0].code >= 300
