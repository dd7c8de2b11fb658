"""What goes into the outbox, checked before any SQL, and the receipt that comes back."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from courriel.errors import MessageError

if TYPE_CHECKING:
    from courriel.message.builder import Message
    from courriel.outbox.packing import Packed
    from courriel.outbox.unsubscribe import Subscription

MAX_NAME_CHARS = 255
MAX_PRIORITY = 1_000_000
MAX_RATE_LIMIT = 10_000
MAX_DELAY = timedelta(days=36_500)


class Outcome(StrEnum):
    QUEUED = "queued"
    DUPLICATE = "duplicate"
    THROTTLED = "throttled"
    BLOCKED = "blocked"
    SUPPRESSED = "suppressed"


@dataclass(frozen=True)
class Receipt:
    """What a call to enqueue did."""

    id: int | None
    """The id of the new row, or for a duplicate that of the earlier row. Otherwise None."""
    outcome: Outcome
    """Only `queued` has added a row."""


@dataclass(frozen=True)
class RateLimit:
    """At most `count` mails of one template to each `to` address, in any span of `per`."""

    count: int
    """From 1 to 10,000."""
    per: timedelta
    """The sliding window."""

    def __post_init__(self) -> None:
        if not isinstance(self.count, int) or not 1 <= self.count <= MAX_RATE_LIMIT:
            raise MessageError(f"a rate limit's count must be from 1 to {MAX_RATE_LIMIT:,}")
        _check_span(self.per, "a rate limit's period")


@dataclass(frozen=True, kw_only=True)
class Entry:
    kind: Literal["mail", "job"]
    name: str
    """The template, the topic, or what the app calls a finished message."""
    body: bytes = field(repr=False)
    """A job's payload or a message. Of a message that is `packed`, only the first headers."""
    environment: str
    idempotency_window: timedelta
    idempotency_key: str | None = None
    due: datetime | timedelta | None = None
    expires_in: timedelta | None = None
    priority: int = 0

    locale: str = ""
    message: "Message | None" = None
    packed: "Packed | None" = None
    recipients: tuple[str, ...] = ()
    """Who gets the mail, after `allowed_recipients` and `redirect_to` are applied."""
    rate_limit: RateLimit | None = None
    limited: tuple[str, ...] = ()
    """The addresses that the rate limit counts."""
    tags: dict[str, str] = field(default_factory=dict)
    subscription: "Subscription | None" = None

    def __post_init__(self) -> None:
        if self.idempotency_key is not None:
            check_name(self.idempotency_key, "idempotency_key")
        if not isinstance(self.priority, int) or abs(self.priority) > MAX_PRIORITY:
            raise MessageError(f"priority must be a whole number within ±{MAX_PRIORITY:,}")
        if not isinstance(self.rate_limit, RateLimit | None):
            raise MessageError(
                "rate_limit is not a RateLimit",
                hint="Write courriel.RateLimit(3, per=timedelta(hours=1)).",
            )
        wait = time_until(self.due, "send_at" if self.kind == "mail" else "run_after")
        if self.expires_in is not None:
            _check_span(self.expires_in, "expires_in")
            if self.expires_in <= wait:
                raise MessageError(
                    "the mail would expire before send_at",
                    hint="expires_in counts from now: add the wait to it.",
                )

    @property
    def data(self) -> bytes:
        """The whole message or payload."""
        return self.message.data if self.message else self.body

    @property
    def mailing_list(self) -> str | None:
        return self.subscription.mailing_list if self.subscription else None


def check_name(name: object, what: str) -> None:
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_CHARS or not name.isprintable():
        raise MessageError(
            f"{what} must be a string of 1 to {MAX_NAME_CHARS} printable characters",
            hint='Write it as "reset-42", or hash a longer one.',
        )


def _check_span(span: object, what: str) -> None:
    if not isinstance(span, timedelta) or not timedelta(0) < span <= MAX_DELAY:
        raise MessageError(
            f"{what} must be a timedelta above zero and within a century",
            hint="Write it as timedelta(minutes=30).",
        )


def time_until(due: object, what: str) -> timedelta:
    if due is None:
        return timedelta(0)
    if isinstance(due, datetime) and due.utcoffset() is not None:
        due = due - datetime.now(UTC)
    if not isinstance(due, timedelta):
        raise MessageError(
            f"{what} must be a timedelta, or a datetime with a time zone",
            hint="Write it as datetime(2030, 1, 31, 9, tzinfo=ZoneInfo('Europe/Paris')).",
        )
    if abs(due) > MAX_DELAY:
        raise MessageError(f"{what} is over a century away")
    return due
