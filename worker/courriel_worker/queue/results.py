"""What became of a claim. Mails and jobs end in the same four ways."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from courriel_worker.queue.claims import Claim, Fate

MAX_TEXT_CHARS = 1000
_JITTER = 0.1


@dataclass(slots=True)
class Result:
    claim: Claim
    state: Literal["sent", "retrying", "failed", "queued"]
    """`queued` hands the row back with no attempt spent."""
    reply: str | None = None
    error: str | None = None
    cause: str | None = None
    fates: dict[str, Fate] = field(default_factory=dict)
    delay: float | None = None
    seconds: float | None = None


def handed_back(claim: Claim, error: str | None = None) -> Result:
    return Result(claim, "queued", error=error)


def failed(claim: Claim, error: str, cause: str) -> Result:
    return Result(claim, "failed", reply=error, error=error, cause=cause)


def retried(claim: Claim, error: str, cause: str, delays: Sequence[timedelta]) -> Result:
    """After a passing error: the next attempt, or the dead letters if this one was the last."""
    if claim.attempt > len(delays):
        return failed(claim, error, cause)
    # Rows that failed together must not all come back together.
    delay = delays[claim.attempt - 1].total_seconds() * random.uniform(1, 1 + _JITTER)
    return Result(claim, "retrying", reply=error, error=error, cause=cause, delay=delay)


def storable(text: str) -> str:
    """One short line that PostgreSQL and a terminal can take: no NUL, escape or lone surrogate."""
    text = text[:MAX_TEXT_CHARS]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
