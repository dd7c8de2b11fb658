"""What became of a claim. Mails and jobs end in the same few ways."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from courriel.outbox.states import State
from courriel_worker.queue.claims import Claim, RecipientFate

_JITTER = 0.1


@dataclass(slots=True)
class Result:
    claim: Claim
    state: State
    """`queued` hands the row back with no attempt spent."""
    reply: str | None = None
    error: str | None = None
    cause: str | None = None
    fates: dict[str, RecipientFate] = field(default_factory=dict)
    delay: float | None = None
    seconds: float | None = None
    transport: str | None = None
    provider_ids: Sequence[str] = ()

    refused_at: float | None = None
    """When a refusal in doubt came, on the server's clock."""
    is_held: bool = False
    held_domain: str | None = None
    """None when it was the transport's fault, which says nothing of a domain."""


def handed_back(claim: Claim) -> Result:
    return Result(claim, State.QUEUED)


def failed(claim: Claim, error: str, cause: str) -> Result:
    return Result(claim, State.FAILED, reply=error, error=error, cause=cause)


def cancelled(claim: Claim, reason: str, cause: str) -> Result:
    return Result(claim, State.CANCELLED, error=reason, cause=cause)


def retried(claim: Claim, error: str, cause: str, delays: Sequence[timedelta]) -> Result:
    """After a temporary error: schedule the next attempt, or fail if this one was the last."""
    if claim.attempt > len(delays):
        return failed(claim, error, cause)
    # Rows that failed together must not all come back together.
    delay = delays[claim.attempt - 1].total_seconds() * random.uniform(1, 1 + _JITTER)
    return Result(claim, State.RETRYING, reply=error, error=error, cause=cause, delay=delay)
