"""What a relay's reply means, from its code, its enhanced code (RFC 3463) and its stage."""

import re
from enum import Enum
from typing import Literal, NamedTuple

Stage = Literal["MAIL", "RCPT", "DATA", "body"]

NO_REPLY = 0

_ENHANCED = re.compile(r"(?:^#?|\(#)([245]\.\d{1,3}\.\d{1,3})\b")  # qmail puts it last
# Providers say in words, under many codes, that the account has sent too much.
_TOO_MUCH = re.compile(
    r"throttl|rate.?limit|(?:sending|submission|message) ?(?:rate|limit|quota)"
    r"|(?:daily|hourly|monthly)\b.{0,30}\b(?:limit|quota)|credits exceeded"
    r"|too many (?:messages|e?mails|connections|requests)",
    re.IGNORECASE,
)
_ABOUT_US = re.compile(
    r"\brelay(?:ing)?\b(?! recipient)|\bsender\b|\bauthenticat|\bverif|\bnot authori",
    re.IGNORECASE,
)
# The relay is full, or takes no mail; the sender's address, or its domain, is refused.
_RELAY_OR_SENDER = ("3.1", "3.2", "1.7", "1.8")
_MAILBOX = ("2.1", "2.2", "2.3", "2.4")  # Microsoft's 5.2.252 is about the sender
_QUOTED_ADDRESS = re.compile(r"(?<!\S)\S*@\S+")


class Reply(NamedTuple):
    stage: Stage
    code: int
    """`NO_REPLY` when the connection broke or timed out; `text` then says how."""
    text: str

    @property
    def enhanced(self) -> str:
        match = _ENHANCED.search(self.text)
        return match[1] if match else ""

    @property
    def cause(self) -> str:
        return f"{self.code} {self.enhanced}".strip() if self.code else "no reply"

    def __str__(self) -> str:
        return f"{self.code} {self.text}" if self.code else self.text


class Verdict(Enum):
    ACCEPTED = "go on"
    DEFERRED = "a passing error of this mail or recipient: spend an attempt and retry"
    REFUSED = "a permanent error of this mail or recipient"
    DOUBTFUL = "a permanent error, of this mail if others pass, of our set-up if none does"
    RELAY = "the relay's trouble: spend no attempt"


def classify(reply: Reply) -> Verdict:
    stage, code, _ = reply
    if code == 354 if stage == "DATA" else 200 <= code < 300:
        return Verdict.ACCEPTED
    if not 400 <= code < 600:
        # After the body the relay may have taken the mail, so repeats must be counted.
        return Verdict.DEFERRED if stage == "body" else Verdict.RELAY

    subject = reply.enhanced[2:]  # "1.1" of "5.1.1"
    words = _QUOTED_ADDRESS.sub("", reply.text)
    about_mailbox = stage == "RCPT" and subject.startswith("2.")
    if code in (421, 432, 454, 503) or reply.enhanced == "5.4.5":
        return Verdict.RELAY
    if (code, subject) == (554, "2.0") and not about_mailbox:  # Office 365's daily quota
        return Verdict.RELAY
    if _TOO_MUCH.search(words) and not about_mailbox:
        return Verdict.RELAY
    if code < 500:
        about_us = stage == "MAIL" or subject in _RELAY_OR_SENDER
        return Verdict.RELAY if about_us else Verdict.DEFERRED
    if stage == "RCPT" and subject == "5.3":  # too many recipients: RFC 5321, 4.5.3.1.10
        return Verdict.DEFERRED
    if code == 552 or subject == "3.4" or subject.startswith("6."):  # size or content
        return Verdict.REFUSED
    if code == 530 or stage == "MAIL" or subject in _RELAY_OR_SENDER or _ABOUT_US.search(words):
        return Verdict.DOUBTFUL
    if subject.startswith("1.") or subject in _MAILBOX:
        return Verdict.REFUSED
    if stage == "RCPT" and not subject.startswith("7."):
        return Verdict.REFUSED
    return Verdict.DOUBTFUL
