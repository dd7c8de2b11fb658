"""What a transport is given, what it says in return, and the methods that it has."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from courriel.errors import CourrielError

REFERENCE_NAME = "courriel"
"""The name of a mail's reference among a provider's metadata."""
STALL_SECONDS = 1.0
"""How long the next mail waits on a connection, behind one that is slow to be accepted."""


@dataclass(eq=False, slots=True)
class Parcel:
    """An envelope and the final bytes."""

    sender: str
    recipients: tuple[str, ...]
    data: bytes = field(repr=False)
    """Every line of it ends with CRLF."""
    reference: str
    """The row's id and its secret token. A provider's events are matched to the row by it."""
    may_be_a_repeat: bool = False
    """An earlier try may have been accepted, with its answer or its record lost."""

    def only_for(self, recipients: Iterable[str]) -> "Parcel":
        return Parcel(
            self.sender, tuple(recipients), self.data, self.reference, self.may_be_a_repeat
        )


class Verdict(StrEnum):
    """What a reply says by itself. A transport names a fault only when the reply is plain."""

    ACCEPTED = "accepted"
    MAILS_FAULT = "the mail's fault"
    """Its address, its size or its content."""
    TRANSPORTS_FAULT = "the transport's fault"
    """A throttle, or the account's spent quota."""
    IN_DOUBT = "in doubt"
    """Any other refusal."""
    UNANSWERED = "unanswered"
    """The mail was handed over and no answer came, so it may have been accepted."""
    UNTRIED = "untried"
    """Offer it again at once, on a new connection if this one has closed.

    The transport sees to it that this ends: a new connection settles at least one recipient.
    """


class Reply(NamedTuple):
    verdict: Verdict
    text: str
    """One printable line, for operators."""
    cause: str = ""
    """A few words with no address, the same for every mail that meets the same refusal."""
    permanent: bool = False
    provider_id: str = ""
    """What the provider calls the mail that it accepted."""
    retry_after: float = 0
    """For a `TRANSPORTS_FAULT`: the seconds for which it asks to be left alone."""
    is_general: bool = False
    """The reply is not about the recipient. A server's own error is one such."""
    is_unfit: bool = False
    """This transport cannot carry such a mail, though another might."""
    may_be_accepted: bool = False
    """The provider or its gateway failed, and may have taken the mail all the same."""


UNTRIED = Reply(Verdict.UNTRIED, "not offered yet")

Replies = dict[str, Reply]
"""By recipient."""


class TransportError(CourrielError):
    """The other side is down, cannot be trusted, or refuses the login."""


class UnfitError(CourrielError):
    """A transport cannot carry a mail. The message names what, as in "an embedded image"."""

    def told_of(self, transport: str) -> str:
        hint = self.hint or "Use this provider's SMTP, which takes a mail as it is."
        return f"{transport} cannot carry {self.message}. {hint}"


class Connection(Protocol):
    """Used by one thread at a time. It raises nothing: a failure is a reply."""

    @property
    def is_open(self) -> bool: ...

    @property
    def looks_ahead(self) -> bool:
        """Whether `deliver` can save time by knowing the next parcel."""

    def offer(self, parcel: Parcel) -> Replies:
        """Do all that can still be undone, and reply for the recipients that are turned down.

        If any are left, the next call is `deliver`, or `close` to call the mail off.
        """

    def deliver(
        self, parcel: Parcel, following: Parcel | None, on_stall: Callable[[], None]
    ) -> Replies:
        """Hand the mail over, and reply for the recipients that `offer` left.

        `following` will be offered next, unless this calls `on_stall`. It does so if the answer is
        slow, so that another connection can take that parcel.
        """

    def close(self) -> None: ...


class Transport(Protocol):
    """Its constructor takes a `TransportUrl` and the settings, and touches no network."""

    name: str
    """For operators: the provider, or the relay's host."""
    host: str = ""
    """Where it connects. Outside production, any host but loopback needs a guard on recipients."""
    rate_counts_recipients: bool = False
    """Whether a mail takes one turn of `max_send_rate` for each of its recipients."""

    def connect(self) -> Connection:
        """Raises `TransportError`."""

    def check(self, sender: str | None) -> str | None:
        """Raises `TransportError` if mail from this sender could not leave. Sends nothing.

        May return a warning.
        """

    def require_fit(self, parcel: Parcel) -> None:
        """Raises `UnfitError` if it knows, without asking, that it cannot carry this."""
        return
