"""What a relay's reply says by itself, from its stage, its codes (RFC 3463) and a few words.

Relays use the same codes and words for one mail's trouble and for everyone's. So only the plain
cases are decided here. The rest is in doubt, and `delivery.blame` decides it on evidence.
"""

import re
from typing import Literal, NamedTuple

from courriel_worker.masking import plain_words, printable
from courriel_worker.transports.seam import Reply, Verdict

Stage = Literal["MAIL", "RCPT", "DATA", "body"]

NO_REPLY = 0

_ENHANCED = re.compile(r"(?:^#?|\(#)([245]\.\d{1,3}\.\d{1,3})\b")  # qmail puts it last
_QUOTED_ADDRESS = re.compile(r"(?<!\S)\S*@\S+")

# A bad address; a null MX (RFC 7505); a mailbox that is closed or full.
_MAILBOX_CODES = ("5.1.1", "5.1.2", "5.1.3", "5.1.10", "5.2.1", "4.2.2", "5.2.2")
_MAILBOX = re.compile(
    r"no such (?:user|mailbox|recipient)|(?:user|recipient) unknown|unknown (?:user|recipient)"
    r"|mailbox (?:is )?(?:full|over quota)",
    re.IGNORECASE,
)
_SIZE_CODES = ("5.3.4", "5.2.3")
_SIZE = re.compile(r"\bsize\b|too (?:big|large)", re.IGNORECASE)
_SPENT_QUOTA = re.compile(
    r"(?:sending|submission) ?(?:rate|limit|quota)|credits exceeded"
    r"|(?:daily|monthly)\b.{0,30}\bquota",
    re.IGNORECASE,
)
# With one of these, the quota may be that of one tenant or one destination.
_ONE_PARTY = re.compile(
    r"\b(?:sender|domain|destination|recipient)\b|@|\b(?:to|for|from) \S+\.\w", re.IGNORECASE
)
_SESSION_LIMIT = re.compile(
    r"\b(?:session|connection)|too many (?:messages|e?mails)", re.IGNORECASE
)
_TOO_MANY_RECIPIENTS = re.compile(r"too many recipients", re.IGNORECASE)


class Answer(NamedTuple):
    """A reply as the relay wrote it."""

    stage: Stage
    code: int
    """`NO_REPLY` when the connection broke or timed out; `text` then says how."""
    text: str

    @property
    def goes_on(self) -> bool:
        return self.code == 354 if self.stage == "DATA" else 200 <= self.code < 300

    @property
    def enhanced(self) -> str:
        match = _ENHANCED.search(self.text)
        return match[1] if match else ""

    def __str__(self) -> str:
        return f"{self.code} {self.text}" if self.code else self.text


def as_text(data: bytes) -> str:
    return printable(data.decode(errors="replace"))


def interpret(answer: Answer) -> Reply:
    if answer.goes_on:
        return Reply(Verdict.ACCEPTED, str(answer))
    return Reply(_verdict(answer), str(answer), _cause(answer), permanent=answer.code >= 500)


def may_mean_too_many_recipients(answer: Answer) -> bool:
    """Relays say so with 452, and older ones with 552: RFC 5321, 4.5.3.1.10."""
    if _is_about_the_mailbox(answer):
        return False
    says_so = answer.enhanced[1:] == ".5.3" or _TOO_MANY_RECIPIENTS.search(answer.text)
    return answer.code in (452, 552) or bool(says_so)


def may_mean_too_many_mails(answer: Answer) -> bool:
    """Whether the limit may be that of this connection, so that a new one would take more."""
    return answer.enhanced[1:] == ".5.3" or bool(_SESSION_LIMIT.search(answer.text))


def _verdict(answer: Answer) -> Verdict:
    stage, code, enhanced = answer.stage, answer.code, answer.enhanced
    if code < 400 and stage == "body":
        return Verdict.UNANSWERED
    if stage == "MAIL" and (code < 400 or code == 421):
        return Verdict.TRANSPORTS_FAULT
    if (stage, code, enhanced) == ("RCPT", 454, "4.7.1"):
        return Verdict.IN_DOUBT  # Postfix's "Relay access denied", which is for one domain
    if code in (432, 454) or enhanced == "5.4.5":  # 432 is Microsoft's "too many connections"
        return Verdict.TRANSPORTS_FAULT
    if _is_about_the_mailbox(answer):
        return Verdict.MAILS_FAULT
    words = _QUOTED_ADDRESS.sub("", answer.text)
    if _SPENT_QUOTA.search(words) and not _ONE_PARTY.search(answer.text):
        return Verdict.TRANSPORTS_FAULT
    is_too_large = enhanced in _SIZE_CODES or (code == 552 and _SIZE.search(words))
    if is_too_large or enhanced.startswith("5.6."):
        return Verdict.MAILS_FAULT
    return Verdict.IN_DOUBT


def _is_about_the_mailbox(answer: Answer) -> bool:
    # Postfix and Exim check the sender at RCPT too, and then say "unknown user" of that one.
    words = _QUOTED_ADDRESS.sub("", answer.text)
    if answer.stage != "RCPT" or re.search(r"\bsender\b", words, re.IGNORECASE):
        return False
    return answer.enhanced in _MAILBOX_CODES or bool(_MAILBOX.search(words))


def _cause(answer: Answer) -> str:
    """The codes or, where they say too little, the first words that are not names or ids."""
    if answer.code == NO_REPLY:
        return "no reply"
    codes = f"{answer.code} {answer.enhanced}".strip()
    if answer.enhanced and not answer.enhanced.endswith(".0.0"):
        return codes
    return f"{codes} {plain_words(answer.text)}".strip()[:80]
