"""Whose fault is a refusal that does not say so plainly? Evidence decides, and not wording.

A mail "passes" when the relay accepts it, and "pays" when a refusal costs it an attempt or fails
it. Nothing here reads a clock or a database. Times are seconds since 1970.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from hashlib import blake2s

# This many mails may pay with no evidence against them. One more refusal looks like an outage.
MOST_UNPROVEN = 3
MOST_ALLOWANCE = 1000
LONGEST_HOLD_SECONDS = 3 * 86_400

ALL_MAIL = "all"


@dataclass(slots=True)
class Evidence:
    """What has been seen of one scope: all mail, the mail of one sender, or one cause."""

    passed_at: float = 0
    """When the last mail that passed began. A pass says nothing of refusals that came later."""
    refused_at: float = 0
    refusals: dict[str, float] = field(default_factory=dict)
    """The last few new refusals: by row id or, in the scope of a cause, by domain."""
    allowance: int = 0
    """How many held mails may still be blamed.

    Each pass adds three, each held mail that is refused again takes one, and a new refusal resets
    the count.
    """

    @property
    def refused_since_last_pass(self) -> list[str]:
        return [key for key, moment in self.refusals.items() if moment > self.passed_at]

    @property
    def looks_down(self) -> bool:
        return len(self.refused_since_last_pass) > MOST_UNPROVEN


Ledger = Mapping[str, Evidence]
"""By scope. A scope that is missing has met no refusal."""


@dataclass(frozen=True)
class Doubt:
    """A refusal in doubt."""

    row_id: int
    sender: str
    domain: str
    cause: str
    at: float
    refused_before_at: float | None = None
    """When this mail last met the same refusal."""
    held_since: float | None = None

    @property
    def repeats_a_hold(self) -> bool:
        return self.held_since is not None and self.refused_before_at is not None


@dataclass(frozen=True)
class Passes:
    """Mails that were accepted."""

    sender: str
    earlier_cause: str | None
    """The refusal in doubt that they had met before."""
    last_began_at: float
    count: int = 1


class Ruling(Enum):
    HOLD = "the mail spends nothing, and is tried again"
    OWN = "the refusal is the mail's own: it follows the retry schedule, or fails"
    GIVE_UP = "it has been in doubt for too long, and fails"


def rule_on(doubt: Doubt, ledger: Ledger) -> Ruling:
    """Decide who pays for a refusal. The ledger must already count it."""
    before = doubt.refused_before_at
    if before is not None and may_be_blamed(doubt.sender, doubt.cause, before, ledger) >= 0:
        return Ruling.OWN
    if doubt.held_since is not None and doubt.at - doubt.held_since > LONGEST_HOLD_SECONDS:
        return Ruling.GIVE_UP
    if doubt.repeats_a_hold:
        return Ruling.HOLD
    # With no evidence either way, the first three mails since the last pass pay. So a lone mail
    # follows the retry schedule, and an outage costs three mails at most.
    scopes = [ledger.get(scope, Evidence()) for scope in (ALL_MAIL, sender_scope(doubt.sender))]
    key = str(doubt.row_id)
    if all(key in each.refused_since_last_pass and not each.looks_down for each in scopes):
        return Ruling.OWN
    return Ruling.HOLD


def may_be_blamed(sender: str, cause: str, refused_at: float, ledger: Ledger) -> int:
    """How many more mails that met this refusal may be blamed if they meet it again.

    The answer is negative if nothing shows that the relay has taken other mail since.
    """
    everyone, theirs, alike = (
        ledger.get(scope, Evidence())
        for scope in (ALL_MAIL, sender_scope(sender), cause_scope(cause))
    )
    if alike.passed_at > refused_at:
        return -1  # the same refusal has lifted for another mail, as a rate limit does
    witness = theirs if theirs.passed_at > refused_at else everyone
    if witness.passed_at <= refused_at or witness.looks_down or theirs.looks_down:
        return -1
    # A relay that wants a login still takes mail for its own staff. So when a refusal spans
    # domains, one mail that passes must not condemn a whole queue.
    return witness.allowance if len(alike.refusals) > 1 else MOST_ALLOWANCE


def news_from(passes: Iterable[Passes], doubts: Iterable[Doubt]) -> dict[str, Evidence]:
    """What these add to the ledger, for each scope that they touch.

    Where there is a new refusal, the allowance replaces the old one. Elsewhere it is added to it.
    """
    news: dict[str, Evidence] = defaultdict(Evidence)
    for each in passes:
        lifted = [cause_scope(each.earlier_cause)] if each.earlier_cause else []
        for scope in (ALL_MAIL, sender_scope(each.sender), *lifted):
            news[scope].passed_at = max(news[scope].passed_at, each.last_began_at)
            news[scope].allowance += MOST_UNPROVEN * each.count
    for doubt in doubts:
        keys = dict.fromkeys((ALL_MAIL, sender_scope(doubt.sender)), str(doubt.row_id))
        for scope, key in (keys | {cause_scope(doubt.cause): doubt.domain}).items():
            news[scope].refused_at = max(news[scope].refused_at, doubt.at)
            # Trying held mail again must not make healthy mail look down.
            if doubt.repeats_a_hold:
                news[scope].allowance -= 1
            else:
                news[scope].refusals[key] = doubt.at
    return news


def sender_scope(sender: str) -> str:
    # The ledger holds only a digest, so that it needs no change when an address is erased.
    return f"sender {blake2s(sender.lower().encode(), digest_size=12).hexdigest()}"


def cause_scope(cause: str) -> str:
    return f"cause {cause}"
