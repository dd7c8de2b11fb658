"""Mails on one connection to the relay: their commands, and what the answers settle."""

import re
import smtplib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from courriel_worker.transports.seam import Parcel, Replies, Reply, Verdict
from courriel_worker.transports.smtp.replies import (
    NO_REPLY,
    Answer,
    Stage,
    interpret,
    may_mean_too_many_recipients,
)
from courriel_worker.transports.smtp.wire import Wire

# RFC 5321, 4.5.3.2.6: the relay may be scanning the mail, and giving up would send it twice.
_BODY_TIMEOUT_FACTOR = 10
# How long the next mail waits behind one that the relay is slow to accept.
_STALL_SECONDS = 1.0
# After ten errors with no mail accepted, Postfix sleeps for a second before each reply.
_TARPIT_ERRORS, _TARPIT_SECONDS = 10, 0.9
# A socket's time-out covers a whole write, so a large body goes in pieces.
_PIECE_BYTES = 256 * 2**10
_RESET = b"RSET\r\n"
_LEADING_DOT = re.compile(rb"\n\.")  # five times faster than bytes.replace


@dataclass
class Quirks:
    """What one session learns of a relay, the others need not find out again."""

    tarpits: bool = False
    stays_in_refused_mail: bool = False
    """After it refuses a body it wants RSET, as Postfix does when a policy server refused."""


class Session:
    """A `Connection`."""

    def __init__(self, smtp: smtplib.SMTP, quirks: Quirks) -> None:
        self.looks_ahead = False
        self._wire = Wire(smtp)
        self._quirks = quirks
        self._features = smtp.esmtp_features
        size = self._features.get("size", "")
        self._max_bytes = int(size) if size.isdecimal() else 0
        self._offers = self._errors = 0
        self._needs_reset = self._has_announced_reset = False
        self._announced: Parcel | None = None
        self._taken: Sequence[str] = ()
        """Those for whom the relay now waits for a body."""

    @property
    def is_open(self) -> bool:
        return self._wire.is_open

    def offer(self, parcel: Parcel) -> Replies:
        if parcel is not self._announced and (objection := self._objection(parcel)):
            return dict.fromkeys(parcel.recipients, interpret(objection))
        self._offers += 1
        # A refused mail makes two errors, at RCPT and at DATA.
        is_near_the_tarpit = self._quirks.tarpits and self._errors + 2 > _TARPIT_ERRORS
        if is_near_the_tarpit or self._announced not in (None, parcel):
            self.close()
        lacks_reset = self._announced and self._needs_reset and not self._has_announced_reset
        answers = self._exchange_envelope(parcel)
        if answers[-1].stage == "DATA" and all(answer.goes_on for answer in answers):
            self._taken = parcel.recipients
            return {}

        if lacks_reset and answers[0].code == 503:
            self._quirks.stays_in_refused_mail = True
            replies = dict.fromkeys(parcel.recipients, _untried(answers[0]))
        else:
            replies = self._turned_down(parcel.recipients, answers)
        self._taken = [address for address in parcel.recipients if address not in replies]
        if not self._taken:
            self._call_off(answers)
        return replies

    def deliver(
        self, parcel: Parcel, following: Parcel | None, on_stall: Callable[[], None]
    ) -> Replies:
        taken, self._taken = self._taken, ()
        self._announced = following if following and not self._objection(following) else None
        self._write_body(parcel.data)
        written_at = time.monotonic()
        if stalled := not self._wire.answers_within(_STALL_SECONDS):
            on_stall()
            self._wire.wait_longer(_BODY_TIMEOUT_FACTOR)
        answer = self._wire.read("body")
        is_quick = time.monotonic() - written_at < _STALL_SECONDS / 2
        self.looks_ahead = self._wire.pipelining and is_quick
        self._errors = 0 if answer.goes_on else self._errors + 1
        self._needs_reset = not answer.goes_on
        reply = self._final_reply(answer)
        if stalled and self._announced:
            self.close()  # that parcel has gone to another connection
        return dict.fromkeys(taken, reply)

    def close(self) -> None:
        # A relay that waits for a body would read QUIT as part of it. Its answer changes nothing.
        if not self._taken and not self._announced:
            self._wire.write(b"QUIT\r\n")
        self._wire.hang_up()

    def _objection(self, parcel: Parcel) -> Answer | None:
        """The refusal that the relay has announced for such a mail."""
        if 0 < self._max_bytes < len(parcel.data):
            sizes = f"{len(parcel.data):,} bytes; the relay's SIZE is {self._max_bytes:,}"
            return Answer("MAIL", 552, f"5.3.4 the mail is {sizes}")
        if "smtputf8" not in self._features and _needs_utf8(parcel):
            text = "5.6.7 an address is not ASCII, and the relay lacks SMTPUTF8"
            return Answer("MAIL", 553, text)
        return None

    def _exchange_envelope(self, parcel: Parcel) -> list[Answer]:
        """The answers to MAIL, each RCPT and DATA, as far as they went."""
        wire = self._wire
        if self._announced:
            commands, resets = [], self._has_announced_reset
        else:
            commands, resets = self._envelope(parcel), self._needs_reset
            if at_once := _RESET * resets + (b"".join(commands) if wire.pipelining else b""):
                wire.write(at_once)
        self._announced, self._needs_reset = None, False
        if resets and not self._read("MAIL").goes_on:
            wire.hang_up()

        answers: list[Answer] = []
        last = len(parcel.recipients) + 1
        for number in range(last + 1):
            stage: Stage = "MAIL" if number == 0 else "DATA" if number == last else "RCPT"
            if not wire.pipelining:
                if _is_pointless(stage, answers):
                    break
                wire.write(commands[number])
            answers.append(self._read(stage))
            if not wire.is_open:
                break
        return answers

    def _read(self, stage: Stage) -> Answer:
        """An answer to the envelope. A connection that the relay slows down is given up."""
        started_at = time.monotonic()
        answer = self._wire.read(stage)
        if self._errors >= _TARPIT_ERRORS and time.monotonic() - started_at > _TARPIT_SECONDS:
            self._quirks.tarpits = True
            self._wire.hang_up("the relay slows down after many refusals")
            return self._wire.read(stage)
        self._errors += answer.code >= 400
        return answer

    def _turned_down(self, recipients: Sequence[str], answers: list[Answer]) -> Replies:
        mail, last = answers[0], answers[-1]
        if not mail.goes_on:
            return dict.fromkeys(recipients, self._final_reply(mail))
        own = dict(zip(recipients, answers[1:], strict=False))
        broken_at = own.popitem()[0] if last.stage == "RCPT" and _broke(last) else None
        any_taken = any(answer.goes_on for answer in own.values())
        replies = {
            address: _untried(answer)
            if any_taken and may_mean_too_many_recipients(answer)
            else interpret(answer)
            for address, answer in own.items()
            if not answer.goes_on
        }
        others = [address for address in recipients if address not in replies]
        if last.goes_on or not others:
            return replies
        if _broke(last) and any(reply.verdict is not Verdict.UNTRIED for reply in replies.values()):
            # As after "421 too many errors": the refusals stand, and the others go without them.
            return replies | dict.fromkeys(others, _untried(last))
        if broken_at:
            replies |= dict.fromkeys(others, _untried(last))
            return replies | {broken_at: self._final_reply(last)}
        return replies | dict.fromkeys(others, self._final_reply(last))

    def _final_reply(self, answer: Answer) -> Reply:
        """For an answer that ends the transaction."""
        reply = interpret(answer)
        # Relays drop a connection that has idled, or has carried its share. A new one will tell.
        is_worn_out = reply.verdict is Verdict.TRANSPORTS_FAULT or (
            reply.verdict is Verdict.IN_DOUBT and _broke(answer)
        )
        if is_worn_out and self._offers > 1:
            self._wire.hang_up()
            return _untried(answer)
        return reply

    def _call_off(self, answers: list[Answer]) -> None:
        """Leave the connection fit for the next mail."""
        self._needs_reset = True
        last = answers[-1]
        if last.stage != "DATA" or last.code >= 400:
            return
        if last.goes_on and not any(answer.goes_on for answer in answers[1:-1]):
            self._wire.write(b".\r\n")  # it asks for a body for no one: RFC 2920, 3.1
            self._wire.read("body")
        else:
            self._wire.hang_up()  # it has lost count of our commands

    def _envelope(self, parcel: Parcel) -> list[bytes]:
        options = f" SIZE={len(parcel.data)}" if "size" in self._features else ""
        if "smtputf8" in self._features and _needs_utf8(parcel):
            options += " SMTPUTF8" + (" BODY=8BITMIME" if "8bitmime" in self._features else "")
        return [
            f"MAIL FROM:<{parcel.sender}>{options}\r\n".encode(),
            *[f"RCPT TO:<{address}>\r\n".encode() for address in parcel.recipients],
            b"DATA\r\n",
        ]

    def _write_body(self, data: bytes) -> None:
        """With the next envelope in the same write, which saves a round trip: RFC 2920, 3.1."""
        body = _LEADING_DOT.sub(b"\n..", data)
        last = max(0, len(body) - _PIECE_BYTES)
        for start in range(0, last, _PIECE_BYTES):
            self._wire.write(body[start : min(start + _PIECE_BYTES, last)])
        self._has_announced_reset = resets = self._quirks.stays_in_refused_mail
        envelope = [_RESET * resets, *self._envelope(self._announced)] if self._announced else []
        self._wire.write(b"".join([body[last:], b".\r\n", *envelope]))


def _needs_utf8(parcel: Parcel) -> bool:
    return not (parcel.data.isascii() and "".join([parcel.sender, *parcel.recipients]).isascii())


def _broke(answer: Answer) -> bool:
    return answer.code in (NO_REPLY, 421)


def _untried(answer: Answer) -> Reply:
    return interpret(answer)._replace(verdict=Verdict.UNTRIED)


def _is_pointless(stage: Stage, answers: list[Answer]) -> bool:
    if stage == "DATA":
        return not any(answer.goes_on for answer in answers[1:])
    return stage == "RCPT" and not answers[0].goes_on
