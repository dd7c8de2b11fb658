"""One kept-alive HTTP connection, which knows whether a request that failed had left.

It uses urllib3's connections directly, since its pools hide this and retry by themselves.
"""

import json
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from http.client import HTTPException
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from urllib3 import make_headers
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import wait_for_read

from courriel.errors import SettingsError
from courriel.settings import Settings
from courriel_worker.transports.seam import TransportError
from courriel_worker.transports.urls import is_loopback, tls_context

_ERRORS = (OSError, HTTPException, HTTPError)
_MOST_RESPONSE_BYTES = 2**20
_FRESH_SECONDS = 1


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: Mapping[str, str] = field(repr=False)
    body: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes = field(repr=False)

    @cached_property
    def json(self) -> dict[str, Any]:
        """Empty unless the body is an object: a proxy in the way answers in HTML."""
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    @property
    def retry_after(self) -> float:
        """In seconds, or 0. The header holds seconds or a date: RFC 9110, 10.2.3."""
        text = self.headers.get("Retry-After", "")
        with suppress(ValueError):
            return max(0, float(text))
        with suppress(ValueError, OverflowError):
            return max(0, parsedate_to_datetime(text).timestamp() - time.time())
        return 0


class NotSentError(TransportError):
    """The connection broke before the whole request had left."""


class NoAnswerError(TransportError):
    """The whole request left, so it may have had its effect."""


class Server:
    """The server that a URL names. Raises `SettingsError` unless it is HTTPS, or on loopback."""

    def __init__(self, url: str, what: str, settings: Settings) -> None:
        try:
            parts = urlsplit(url)
            self.host, self._port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            self.host = ""
        is_plain = bool(self.host) and parts.scheme == "http" and is_loopback(self.host)
        if not self.host or not (is_plain or parts.scheme == "https") or "@" in parts.netloc:
            raise SettingsError(
                f"{what} is wrong", hint="It must start with https://, or http:// on loopback."
            )
        self.origin, self.path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
        self._tls = None if is_plain else tls_context(settings)
        self._timeout = settings.smtp_timeout.total_seconds()

    def connect(self) -> "Channel":
        """Raises `TransportError`."""
        connection = self._connection()
        try:
            connection.connect()
        except _ERRORS as error:
            connection.close()
            raise TransportError(f"cannot reach {self.origin}: {_reason(error)}") from None
        return Channel(connection)

    def ask(self, request: Request) -> Response:
        """Send one request on a new connection, and close that. Raises `TransportError`."""
        channel = self.connect()
        try:
            return channel.exchange(request)
        finally:
            channel.close()

    def _connection(self) -> HTTPConnection:
        if not self._tls:
            return HTTPConnection(self.host, self._port, timeout=self._timeout)
        proxy = getproxies().get("https")
        if not proxy or is_loopback(self.host) or proxy_bypass(self.host):
            return self._secure_connection(self.host, self._port)
        try:
            via = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
            if via.scheme != "http" or not via.hostname:
                raise ValueError
            connection = self._secure_connection(via.hostname, via.port or 80)
        except ValueError:
            raise TransportError("HTTPS_PROXY must read http://host:port") from None
        login = via.username and f"{unquote(via.username)}:{unquote(via.password or '')}"
        connection.set_tunnel(self.host, self._port or 443, make_headers(proxy_basic_auth=login))
        return connection

    def _secure_connection(self, host: str, port: int | None) -> HTTPSConnection:
        return HTTPSConnection(host, port, timeout=self._timeout, ssl_context=self._tls)


class Channel:
    def __init__(self, connection: HTTPConnection) -> None:
        self._connection = connection
        self._opened_at = time.monotonic()
        self._requests = 0

    @property
    def is_open(self) -> bool:
        return not self._connection.is_closed

    @property
    def is_fresh(self) -> bool:
        """Whether it has just been opened, and has carried no request yet."""
        return not self._requests and time.monotonic() - self._opened_at < _FRESH_SECONDS

    @property
    def was_dropped(self) -> bool:
        """Whether the server has closed the connection while it was idle."""
        # urllib3 takes any unread bytes for a hang-up, and TLS 1.3 sends some after its handshake.
        return not self.is_fresh and not self._connection.is_connected

    def exchange(self, request: Request, meanwhile: Callable[[], None] | None = None) -> Response:
        """Send a request, call `meanwhile`, and read the response.

        On a failure, it closes the connection and raises `NotSentError` or `NoAnswerError`.
        """
        self._requests += 1
        headers = {"User-Agent": "courriel", "Accept": "application/json", **request.headers}
        try:
            self._connection.request(
                request.method, request.path, request.body, headers, preload_content=False
            )
        except _ERRORS as error:
            try:
                # A server that refuses a request by its headers answers, and stops reading.
                if not isinstance(error, TimeoutError):
                    with suppress(*_ERRORS):
                        return self._response()
                raise NotSentError(f"the request was cut off: {_reason(error)}") from None
            finally:
                self.close()
        if meanwhile:
            meanwhile()
        try:
            return self._response()
        except _ERRORS as error:
            self.close()
            raise NoAnswerError(f"no answer came to the request: {_reason(error)}") from None

    def answers_within(self, seconds: float) -> bool:
        return wait_for_read(self._connection.sock, seconds)

    def close(self) -> None:
        self._connection.close()

    def _response(self) -> Response:
        response = self._connection.getresponse()
        body = response.read(_MOST_RESPONSE_BYTES)
        if len(body) == _MOST_RESPONSE_BYTES:
            response.close()
            self.close()
        return Response(response.status, response.headers, body)


def _reason(error: BaseException) -> str:
    error = error.__cause__ or error  # urllib3's own message is a repr of its objects
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {error.verify_message}"
    if isinstance(error, HTTPException) and not isinstance(error, OSError):
        return "the reply is not HTTP, or is cut short"
    return str(error)
