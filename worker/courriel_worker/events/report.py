"""One vocabulary for what all providers tell us."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from courriel_worker.suppressions.bounces import rules_out_a_dead_address, shows_a_dead_address


class EventType(StrEnum):
    DELIVERED = "delivered"
    DEFERRED = "deferred"
    """The provider will try again."""
    BOUNCED = "bounced"
    """The address takes no mail."""
    SOFT_BOUNCED = "soft_bounced"
    """This mail did not arrive, and another may: the mailbox is full, or the sender is blocked."""
    COMPLAINED = "complained"
    DROPPED = "dropped"
    """The provider never tried."""
    UNSUBSCRIBED = "unsubscribed"


@dataclass(frozen=True, slots=True)
class Clues:
    """What a provider says of which mail it means. Any of them may be empty, or not ours."""

    reference: str = ""
    """Text that may hold the reference that the mail was sent with."""
    provider_id: str = ""
    message_id: str = ""
    stamps: tuple[str, ...] = ()
    """Values of quoted headers that look like the random one in our idempotency header."""


@dataclass(frozen=True, slots=True)
class Report:
    """An event as it came, before it is matched to a row."""

    type: EventType
    clues: Clues
    recipient: str | None
    """None if the report names no one. It then counts only for a mail with one recipient."""
    at: datetime | None
    detail: str = ""
    event_id: str = ""
    """If it is empty, reports of the same type, time and detail count as the same event."""
    may_suppress: bool = True
    """False where the report may be about someone else than this recipient."""
    nonce: str | None = None
    """A signature that does not cover its event. Only one event is stored under each."""


def hard_bounce(reply: str) -> EventType:
    """What a provider calls a hard bounce is one, unless the server's reply says otherwise."""
    return EventType.SOFT_BOUNCED if rules_out_a_dead_address(reply) else EventType.BOUNCED


def judged_bounce(reply: str) -> EventType:
    """For a bounce that no provider has classed: hard only if the reply shows a dead address."""
    return EventType.BOUNCED if shows_a_dead_address(reply) else EventType.SOFT_BOUNCED
