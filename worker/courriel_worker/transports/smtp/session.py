"""Mails on one connection to the relay: their commands, and what the answers settle."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from courriel_worker.transports.seam import STALL_SECONDS, UNTRIED, Parcel, Replies, Reply, Verdict
from courriel_worker.transports.smtp.replies import (
    NO_REPLY,
    Answer,
    Stage,
    interpret,
    may_mean_too_many_mails,
    may_mean_too_many_recipients,
)
from courriel_worker.transports.smtp.wire import Wire
from courriel_worker.transports.tagging import Tagging

# RFC 5321, 4.5.3.2.6: the relay may be scanning the mail, and giving up would send it twice.
_BODY_TIMEOUT_FACTOR = 10
# After ten errors with no mail accepted, Postfix sleeps for a second before each reply.
_TARPIT_ERRORS, _TARPIT_SECONDS = 10, 0.9
# A connection that has passed mail, then only been refused for this long, may itself be the cause.
_SUSPECT_AFTER_SECONDS = 30
# A large body is written in pieces, so that memory does not hold copies of it.
_PIECE_BYTES = 256 * 2**10
_RESET = b"RSET\r\n"


@dataclass
class Quirks:
    """What one session learns of a relay, the others need not find out again."""

    taggings: Sequence[Tagging] = ()
    """One for each provider that this relay is, or may pass mail on to."""
    tarpits: bool = False
    stays_in_refused_mail: bool = False
    """It needs RSET after it has refused a body, as Postfix does when a policy server refuses."""
    most_recipients: int | None = None
    """Set only for a relay that hangs up on a client that offers many more."""
    refusals_of_any_connection: set[str] = field(default_factory=set)
    """Causes that sound like a limit for one connection, but that a new one has met too."""


class Session:
    """A `Connection` over SMTP.

    A parcel is "announced" when its envelope went out with the body of the mail before it.
    """

    def __init__(self, wire: Wire, features: Mapping[str, str], quirks: Quirks) -> None:
        self.looks_ahead = False
        self._wire = wire
        self._quirks = quirks
        self._features = features
        self._pipelining = "pipelining" in features
        size = self._features.get("size", "")
        self._max_bytes = int(size) if size.isdecimal() else 0
        self._offers = self._errors = 0
        self._passed_at: float | None = None
        self._needs_reset = self._has_announced_reset = False
        self._announced: Parcel | None = None
        self._taken: Sequence[str] = ()
        """Those for whom the relay now waits for a body."""

    @property
    def is_open(self) -> bool:
        return self._wire.is_open

    def offer(self, parcel: Parcel) -> Replies:
        if parcel is self._announced:
            return self._offer(parcel)
        if objection := self._objection(parcel):
            return dict.fromkeys(parcel.recipients, interpret(objection)._replace(is_unfit=True))
        most = self._quirks.most_recipients or len(parcel.recipients)
        replies = self._offer(parcel.only_for(parcel.recipients[:most]))
        return replies | dict.fromkeys(parcel.recipients[most:], UNTRIED)

    def deliver(
        self, parcel: Parcel, following: Parcel | None, on_stall: Callable[[], None]
    ) -> Replies:
        taken, self._taken = self._taken, ()
        self._announced = following if following and self._may_announce(following) else None
        taggings, data = self._quirks.taggings, parcel.data
        for tagging in taggings:
            data = tagging.tagged(data, parcel.reference)
        self._write_body(data)
        written_at = time.monotonic()
        if stalled := not self._wire.answers_within(STALL_SECONDS):
            on_stall()
        answer = self._wire.read("body", self._wire.timeout * _BODY_TIMEOUT_FACTOR)
        is_quick = time.monotonic() - written_at < STALL_SECONDS / 2
        self.looks_ahead = self._pipelining and is_quick
        self._errors = 0 if answer.goes_on else self._errors + 1
        self._passed_at = written_at if answer.goes_on else self._passed_at
        self._needs_reset = not answer.goes_on
        reply = self._final_reply(answer)
        if taggings and answer.goes_on:
            ids = (tagging.provider_id(answer.text) for tagging in taggings)
            reply = reply._replace(provider_id=next(filter(None, ids), ""))
        if stalled and self._announced:
            self.close()  # that parcel has gone to another connection
        return dict.fromkeys(taken, reply)

    def close(self) -> None:
        # A relay that waits for a body would read QUIT as part of it. The answer to QUIT would
        # change nothing, so it is not read.
        if not self._taken and not self._announced:
            self._wire.write(b"QUIT\r\n")
        self._wire.hang_up()

    def _offer(self, parcel: Parcel) -> Replies:
        self._offers += 1
        if self._announced not in (None, parcel) or (self._errors and self._is_spent()):
            self.close()
        lacks_reset = self._announced and self._needs_reset and not self._has_announced_reset
        answers = self._exchange_envelope(parcel)
        if answers[-1].stage == "DATA" and all(answer.goes_on for answer in answers):
            self._taken = parcel.recipients
            return {}

        if lacks_reset and answers[0].code == 503:
            self._quirks.stays_in_refused_mail = True
            replies = dict.fromkeys(parcel.recipients, UNTRIED)
        else:
            replies = self._turned_down(parcel.recipients, answers)
        self._taken = [address for address in parcel.recipients if address not in replies]
        if not self._taken:
            self._call_off(answers)
        return replies

    def _is_spent(self) -> bool:
        """Whether a new connection would do better than this one, after its refusals."""
        # A refused mail makes two errors, at RCPT and at DATA.
        if self._quirks.tarpits and self._errors + 2 > _TARPIT_ERRORS:
            return True
        return bool(self._passed_at and time.monotonic() - self._passed_at > _SUSPECT_AFTER_SECONDS)

    def _may_announce(self, parcel: Parcel) -> bool:
        most = self._quirks.most_recipients
        return not (most and len(parcel.recipients) > most) and not self._objection(parcel)

    def _objection(self, parcel: Parcel) -> Answer | None:
        """The refusal that the relay has announced for such a mail."""
        if 0 < self._max_bytes < len(parcel.data):
            sizes = f"{len(parcel.data):,} bytes; the relay's SIZE is {self._max_bytes:,}"
            return Answer("MAIL", 552, f"5.3.4 the mail is {sizes}")
        if "smtputf8" not in self._features and _needs_utf8(parcel):
            text = "5.6.7 an address is not ASCII, and the relay lacks SMTPUTF8"
            return Answer("MAIL", 553, text)
        if "8bitmime" not in self._features and not parcel.data.isascii():
            return Answer("MAIL", 554, "5.6.3 the mail is not 7-bit, and the relay lacks 8BITMIME")
        return None

    def _exchange_envelope(self, parcel: Parcel) -> list[Answer]:
        """The answers to MAIL, each RCPT and DATA, as far as they went."""
        wire = self._wire
        if self._announced:
            commands, resets = [], self._has_announced_reset
        else:
            commands, resets = self._envelope(parcel), self._needs_reset
            if at_once := _RESET * resets + (b"".join(commands) if self._pipelining else b""):
                wire.write(at_once)
        self._announced, self._needs_reset = None, False
        if resets and not self._read("MAIL").goes_on:
            wire.hang_up()

        answers: list[Answer] = []
        last = len(parcel.recipients) + 1
        for number in range(last + 1):
            stage: Stage = "MAIL" if number == 0 else "DATA" if number == last else "RCPT"
            if not self._pipelining:
                if _is_pointless(stage, answers):
                    break
                wire.write(commands[number])
            answers.append(self._read(stage))
            if not wire.is_open:
                break
        return answers

    def _read(self, stage: Stage) -> Answer:
        """Read an answer to the envelope, and hang up if the relay has begun to slow us down."""
        started_at = time.monotonic()
        answer = self._wire.read(stage)
        if self._errors >= _TARPIT_ERRORS and time.monotonic() - started_at > _TARPIT_SECONDS:
            self._quirks.tarpits = True
            self._wire.hang_up("the relay slows down after many refusals")
            return self._wire.read(stage)
        self._errors += answer.code >= 400
        return answer

    def _turned_down(self, recipients: Sequence[str], answers: list[Answer]) -> Replies:
        """The replies for the recipients who will get no body in this transaction."""
        mail, last = answers[0], answers[-1]
        if not mail.goes_on:
            return dict.fromkeys(recipients, self._final_reply(mail))
        own = dict(zip(recipients, answers[1:], strict=False))
        taken = [to for to, answer in own.items() if answer.goes_on]
        refused = {to: each for to, each in own.items() if not each.goes_on and not _broke(each)}
        excess = {to for to in refused if taken and may_mean_too_many_recipients(refused[to])}
        replies = {to: UNTRIED if to in excess else interpret(refused[to]) for to in refused}
        others = [to for to in recipients if to not in refused]
        if last.goes_on or not others:
            return replies

        if not _broke(last):  # DATA was refused, which concerns all who were left
            return replies | dict.fromkeys(others, self._final_reply(last))
        if excess:
            self._quirks.most_recipients = len(taken)
        if refused:  # as after "421 too many errors": the others go again without these
            return replies | dict.fromkeys(others, UNTRIED)
        broken_at = [to for to in own if _broke(own[to])] or others
        return dict.fromkeys(others, UNTRIED) | dict.fromkeys(broken_at, self._final_reply(last))

    def _final_reply(self, answer: Answer) -> Reply:
        """The reply for an answer that ends the transaction."""
        reply = interpret(answer)
        if not answer.goes_on and self._may_be_worn_out(answer, reply):
            self._wire.hang_up()
            return UNTRIED
        return reply

    def _may_be_worn_out(self, answer: Answer, reply: Reply) -> bool:
        """Whether to try again on a new connection, since relays drop an idle or much used one."""
        if reply.verdict is not Verdict.IN_DOUBT:
            return reply.verdict is Verdict.TRANSPORTS_FAULT and self._offers > 1
        if _broke(answer):
            return self._offers > 1
        if not may_mean_too_many_mails(answer):
            return False
        if self._passed_at is None:
            self._quirks.refusals_of_any_connection.add(reply.cause)
        return reply.cause not in self._quirks.refusals_of_any_connection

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
        if not _is_ascii(parcel):
            options += " SMTPUTF8" * _needs_utf8(parcel)
            options += " BODY=8BITMIME" * ("8bitmime" in self._features)
        if "dsn" in self._features:  # a bounce then quotes it: RFC 3461, 4.4
            options += f" ENVID={parcel.reference}"
        return [
            f"MAIL FROM:<{parcel.sender}>{options}\r\n".encode(),
            *[f"RCPT TO:<{address}>\r\n".encode() for address in parcel.recipients],
            b"DATA\r\n",
        ]

    def _write_body(self, data: bytes) -> None:
        """The next envelope goes in the same write, which saves a round trip: RFC 2920, 3.1."""
        start = 0
        # Each piece ends just before a line break, so that a leading dot stays with its own.
        while (end := data.find(b"\r\n", start + _PIECE_BYTES)) > 0:
            self._wire.write(_dot_stuffed(data[start:end]))
            start = end
        body = _dot_stuffed(data[start:])
        self._has_announced_reset = resets = self._quirks.stays_in_refused_mail
        envelope = [_RESET * resets, *self._envelope(self._announced)] if self._announced else []
        self._wire.write(b"".join([body, b".\r\n", *envelope]))


def _dot_stuffed(data: bytes) -> bytes:
    return b"\r\n..".join(data.rsplit(b"\r\n."))  # twice as fast as `replace` or a regex


def _is_ascii(parcel: Parcel) -> bool:
    return parcel.data.isascii() and "".join([parcel.sender, *parcel.recipients]).isascii()


def _needs_utf8(parcel: Parcel) -> bool:
    """Whether its addresses or headers need SMTPUTF8. An 8-bit body needs only 8BITMIME."""
    head = parcel.data[: parcel.data.find(b"\r\n\r\n")]
    return not (head.isascii() and "".join([parcel.sender, *parcel.recipients]).isascii())


def _broke(answer: Answer) -> bool:
    return answer.code in (NO_REPLY, 421)


def _is_pointless(stage: Stage, answers: list[Answer]) -> bool:
    """Whether the earlier answers leave no reason to send this command."""
    if stage == "DATA":
        return not any(answer.goes_on for answer in answers[1:])
    return stage == "RCPT" and not answers[0].goes_on
