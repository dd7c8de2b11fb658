"""Whose fault is a refusal that does not say so plainly? Evidence decides, and not wording.

Nothing here reads a clock or a database. Times are seconds since 1970.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from hashlib import blake2s

# So many mails may pay with no evidence against them. One more, and it looks like an outage.
MOST_UNPROVEN = 3
LONGEST_HOLD_SECONDS = 3 * 86_400

ALL_MAIL = "all"


@dataclass(frozen=True)
class Evidence:
    """What has been seen of one scope: all mail, the mail of one sender, or one cause."""

    passed_at: float = 0
    """When the last mail that passed began. One that was already on its way proves nothing."""
    refused_at: float = 0
    refusals: Mapping[int, float] = field(default_factory=dict)
    """The last few mails that met a new refusal, by row id."""

    @property
    def refused_since_last_pass(self) -> list[int]:
        return [row_id for row_id, moment in self.refusals.items() if moment > self.passed_at]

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
    cause: str
    at: float
    refused_before_at: float | None = None
    """When this mail last met the same refusal."""
    held_since: float | None = None

    @property
    def repeats_a_hold(self) -> bool:
        return self.held_since is not None and self.refused_before_at is not None


@dataclass(frozen=True)
class Pass:
    """A mail that was accepted."""

    sender: str
    began_at: float
    earlier_cause: str | None = None
    """The refusal in doubt that it had met before."""


class Ruling(Enum):
    HOLD = "the mail spends nothing, and is tried again"
    OWN = "the refusal is the mail's own: it follows the retry schedule, or fails"
    GIVE_UP = "it has been in doubt for too long, and fails"


def rule_on(doubt: Doubt, ledger: Ledger) -> Ruling:
    """The ledger already counts this refusal."""
    before = doubt.refused_before_at
    if before is not None and is_singled_out(doubt.sender, doubt.cause, before, ledger):
        return Ruling.OWN
    if doubt.held_since is not None and doubt.at - doubt.held_since > LONGEST_HOLD_SECONDS:
        return Ruling.GIVE_UP
    if doubt.repeats_a_hold:
        return Ruling.HOLD
    # So a lone mail follows the retry schedule, and an outage costs three mails at most.
    scopes = [ledger.get(scope, Evidence()) for scope in (ALL_MAIL, sender_scope(doubt.sender))]
    if all(doubt.row_id in each.refused_since_last_pass and not each.looks_down for each in scopes):
        return Ruling.OWN
    return Ruling.HOLD


def is_singled_out(sender: str, cause: str, refused_at: float, ledger: Ledger) -> bool:
    """Whether other mail has passed since this refusal, so that a repeat is the mail's own."""
    everyone, theirs, alike = (
        ledger.get(scope, Evidence())
        for scope in (ALL_MAIL, sender_scope(sender), cause_scope(cause))
    )
    if alike.passed_at > refused_at:
        return False  # the same refusal has lifted for another mail, as a rate limit does
    if theirs.looks_down:
        return False
    return theirs.passed_at > refused_at or (
        everyone.passed_at > refused_at and not everyone.looks_down
    )


def news_from(passes: Iterable[Pass], doubts: Iterable[Doubt]) -> dict[str, Evidence]:
    """What these add to the ledger, for each scope that they touch."""
    passed: dict[str, float] = {}
    for each in passes:
        lifted = [cause_scope(each.earlier_cause)] if each.earlier_cause else []
        for scope in (ALL_MAIL, sender_scope(each.sender), *lifted):
            passed[scope] = max(passed.get(scope, 0), each.began_at)

    refused: dict[str, float] = {}
    refusals: dict[str, dict[int, float]] = {}
    for doubt in doubts:
        scopes = (ALL_MAIL, sender_scope(doubt.sender), cause_scope(doubt.cause))
        for scope in scopes:
            refused[scope] = max(refused.get(scope, 0), doubt.at)
        # Trying held mail again must not make healthy mail look down.
        if not doubt.repeats_a_hold:
            for scope in scopes[:2]:
                refusals.setdefault(scope, {})[doubt.row_id] = doubt.at
    return {
        scope: Evidence(passed.get(scope, 0), refused.get(scope, 0), refusals.get(scope, {}))
        for scope in passed.keys() | refused.keys()
    }


def sender_scope(sender: str) -> str:
    # A digest, so that erasing a person's address need not reach the ledger.
    return f"sender {blake2s(sender.lower().encode(), digest_size=12).hexdigest()}"


def cause_scope(cause: str) -> str:
    return f"cause {cause}"
