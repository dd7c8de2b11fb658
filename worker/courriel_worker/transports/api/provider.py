"""What providers' APIs have in common. A provider adds its request, and its own errors."""

import json
import re
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import ClassVar
from urllib.parse import parse_qsl, unquote

from courriel.settings import Settings
from courriel_worker.masking import plain_words, printable, without_secrets
from courriel_worker.transports.https import (
    Channel,
    NoAnswerError,
    NotSentError,
    Request,
    Response,
    Server,
)
from courriel_worker.transports.seam import (
    STALL_SECONDS,
    UNTRIED,
    Parcel,
    Replies,
    Reply,
    Transport,
    TransportError,
    UnfitError,
    Verdict,
)
from courriel_worker.transports.urls import TransportUrl

MIB = 2**20
_KEY = re.compile(r"[!-~]+")
# Some APIs take all addresses in one string, where these characters could add a recipient.
_NOT_IN_AN_ADDRESS = re.compile(r'[\s",;<>]')
_WORD = re.compile(r"""[^\s"'`,;:<>()]+""")
_MOST_ERROR_CHARS = 500


class Provider(Transport, ABC):
    """A transport whose URL reads `name://KEY[@PLACE][?option=value]`."""

    url_form: ClassVar[str]
    """The form of the URL, for error messages."""
    option_names: ClassVar[tuple[str, ...]] = ()
    """The options that the URL may have, besides `endpoint`."""
    most_recipients: ClassVar[int]
    most_bytes: ClassVar[int]

    def __init__(self, url: TransportUrl, settings: Settings) -> None:
        self.name, self.url = url.scheme, url
        # Not `urlsplit`: it would lower a key's case, and stop at the "/" of an AWS secret.
        login, _, query = url.text.strip().partition("://")[2].partition("?")
        self.options = dict(parse_qsl(query, keep_blank_values=True))
        if not self.options.keys() <= {"endpoint", *self.option_names}:
            raise url.wrong(f"Its options are: {', '.join(['endpoint', *self.option_names])}.")
        self.read_login(login.rstrip("/"))
        origin = self.options.get("endpoint") or self.origin()
        self.server = Server(origin, f"the endpoint in {url.setting}", settings)
        self.host = self.server.host

    def read_login(self, login: str) -> None:
        """Set `key`, and whatever else comes before the URL's options."""
        self.key = unquote(login)
        if not _KEY.fullmatch(self.key) or "@" in login:
            raise self.url.wrong(f"Write it as {self.url_form}.")

    def is_in_eu(self) -> bool:
        """For a provider with the option `region`."""
        if (region := self.options.get("region", "us").lower()) not in ("us", "eu"):
            raise self.url.wrong("Its region is us or eu.")
        return region == "eu"

    @abstractmethod
    def origin(self) -> str:
        """The API's address, unless the URL has an `endpoint`."""

    @abstractmethod
    def authorization(self) -> Mapping[str, str]:
        """The headers that carry the key."""

    @abstractmethod
    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        """A request, and those of the parcel's recipients that it mails. Raises `UnfitError`."""

    @abstractmethod
    def accepted_as(self, response: Response) -> str | None:
        """The provider's id for the mail, or None if this success does not show that it took it."""

    @abstractmethod
    def error_of(self, response: Response) -> tuple[object, object]:
        """The provider's code and its message. Either may be None."""

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        """Whose fault an error is. Override it where the code or the message tells more."""
        if status in (401, 402, 404, 405, 407, 429, 503) or 300 <= status < 400:
            return Verdict.TRANSPORTS_FAULT
        if status in (504, 524):  # a gateway gave up waiting for the server behind it
            return Verdict.UNANSWERED
        return Verdict.MAILS_FAULT if status == 413 else Verdict.IN_DOUBT

    def replies(self, response: Response, posted: Parcel) -> Replies:
        """Override it if a response can tell recipients apart."""
        if not 200 <= response.status < 300:
            return self.refusals(response, posted.recipients)
        if (provider_id := self.accepted_as(response)) is None:
            text = f"{response.status} with no sign that {self.name} took the mail"
            reply = Reply(Verdict.UNANSWERED, text, "no reply")
        else:
            provider_id = printable(str(provider_id)).strip("<>")
            reply = Reply(Verdict.ACCEPTED, f"{response.status} accepted", provider_id=provider_id)
        return dict.fromkeys(posted.recipients, reply)

    def refusals(self, response: Response, recipients: tuple[str, ...]) -> Replies:
        """One bad address fails a whole request. If the error names it, the rest go again."""
        reply = self.refusal(response)
        words = {word.rstrip(".") for word in _WORD.findall(reply.text.lower())}
        named = [address for address in recipients if address.lower() in words]
        if named and reply.verdict in (Verdict.MAILS_FAULT, Verdict.IN_DOUBT):
            return dict.fromkeys(recipients, UNTRIED) | dict.fromkeys(named, reply)
        return dict.fromkeys(recipients, reply)

    def refusal(self, response: Response) -> Reply:
        status = response.status
        code, message = (self.redacted(str(each or "")) for each in self.error_of(response))
        if not message and not response.json:  # a proxy's page, or Mailgun's bare "Forbidden"
            message = self.redacted(response.body.decode(errors="replace"))
            message = "" if message.startswith("<") else message
        codes = f"{status} {code}".strip()
        return Reply(
            self.verdict(status, code, message),
            f"{codes} {message}".strip(),
            f"{codes} {plain_words(message)}".strip()[:80],
            permanent=status < 500 and status != 408,
            retry_after=response.retry_after,
            is_general=status >= 500,
            is_unfit=status == 413,
            may_be_accepted=status in (500, 502, 520),
        )

    def secrets(self) -> list[str]:
        return [self.key, *(each.split()[-1] for each in self.authorization().values())]

    def redacted(self, text: str) -> str:
        """The provider's text on one line, with the key hidden in case it is quoted."""
        words = without_secrets(text, self.secrets()).split()
        return printable(" ".join(words)[:_MOST_ERROR_CHARS])

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> Request:
        return Request(method, self.server.path + path, {**self.authorization(), **headers}, body)

    def json_request(
        self, path: str, payload: Mapping[str, object], headers: Mapping[str, str] | None = None
    ) -> Request:
        """Empty values are left out, since most APIs refuse an empty list or string."""
        body = json.dumps({name: value for name, value in payload.items() if value}).encode()
        return self.request(
            "POST", path, {"Content-Type": "application/json", **(headers or {})}, body
        )

    def get(self, path: str) -> Response:
        return self.server.ask(self.request("GET", path, {}))

    def require_success(self, response: Response, hint: str | None = None) -> None:
        if response.status != 200:
            raise TransportError(
                f"{self.name} answers {self.refusal(response).text}",
                hint=hint or f"Check the key in {self.url.setting}.",
            )

    def connect(self) -> "ApiConnection":
        return ApiConnection(self, self.server.connect())

    def require_fit(self, parcel: Parcel) -> None:
        self.checked_request(parcel)

    def checked_request(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        if len(parcel.data) > self.most_bytes:
            raise UnfitError(
                f"a mail of {len(parcel.data):,} bytes",
                hint=f"Its limit is {self.most_bytes // MIB} MiB. Send a link to large files.",
            )
        first = parcel.only_for(parcel.recipients[: self.most_recipients])
        if any(map(_NOT_IN_AN_ADDRESS.search, first.recipients)):
            raise UnfitError("an address in quotes")
        return self.prepare(first)


class ApiConnection:
    """A `Connection` to an API: `offer` builds the request, and `deliver` posts it."""

    def __init__(self, provider: Provider, channel: Channel) -> None:
        self.looks_ahead = False
        self._provider = provider
        self._channel = channel
        self._prepared: dict[Parcel, tuple[Request, tuple[str, ...]]] = {}
        """The next request, which is made while the last one's answer is on its way."""

    @property
    def is_open(self) -> bool:
        return self._channel.is_open

    def offer(self, parcel: Parcel) -> Replies:
        if self._channel.was_dropped:
            self.close()
            return dict.fromkeys(parcel.recipients, UNTRIED)
        try:
            self._prepare(parcel)
        except UnfitError as error:
            text = printable(error.told_of(self._provider.name))
            reply = Reply(Verdict.MAILS_FAULT, text, "cannot be carried", True, is_unfit=True)
        except TransportError as error:
            text = self._provider.redacted(error.message)
            reply = Reply(Verdict.TRANSPORTS_FAULT, text, "cannot sign in")
        else:
            taken = set(self._prepared[parcel][1])
            return {address: UNTRIED for address in parcel.recipients if address not in taken}
        return dict.fromkeys(parcel.recipients, reply)

    def deliver(
        self, parcel: Parcel, following: Parcel | None, on_stall: Callable[[], None]
    ) -> Replies:
        request, recipients = self._prepared.pop(parcel)
        was_fresh, began_at = self._channel.is_fresh, time.monotonic()
        meanwhile = partial(self._look_ahead, following, on_stall) if following else None
        try:
            response = self._channel.exchange(request, meanwhile)
        except NotSentError as error:
            reply = Reply(Verdict.IN_DOUBT, printable(error.message), "cut off", is_general=True)
            # Servers close connections that have been in use, which says nothing about the mail.
            reply = reply if was_fresh else UNTRIED
        except NoAnswerError as error:
            reply = Reply(Verdict.UNANSWERED, printable(error.message), "no reply")
        else:
            self.looks_ahead = time.monotonic() - began_at < STALL_SECONDS / 2
            return self._provider.replies(response, parcel.only_for(recipients))
        return dict.fromkeys(recipients, reply)

    def close(self) -> None:
        self._channel.close()

    def _prepare(self, parcel: Parcel) -> None:
        if parcel not in self._prepared:
            self._prepared = {parcel: self._provider.checked_request(parcel)}

    def _look_ahead(self, following: Parcel, on_stall: Callable[[], None]) -> None:
        with suppress(UnfitError, TransportError):  # `offer` will get the same error and report it
            self._prepare(following)
        if not self._channel.answers_within(STALL_SECONDS):
            on_stall()


def idempotency_key(parcel: Parcel, recipients: tuple[str, ...]) -> str:
    """Every try of a mail has the same key. A resend has a new Message-ID, and so a new key."""
    digest = sha256(" ".join([parcel.reference, *recipients]).encode())
    digest.update(parcel.data)
    return str(uuid.UUID(bytes=digest.digest()[:16], version=4))
