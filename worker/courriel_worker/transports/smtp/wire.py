"""The socket under a session. It raises nothing: once it breaks, each answer is `NO_REPLY`."""

import selectors
import smtplib
import socket
from contextlib import suppress

from courriel_worker.transports.smtp.replies import NO_REPLY, Answer, Stage, as_text

_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_TIMED_OUT = "the relay timed out"


class Wire:
    def __init__(self, smtp: smtplib.SMTP) -> None:
        assert smtp.sock
        self.pipelining = smtp.has_extn("pipelining")
        self._smtp = smtp
        self._selector = selectors.DefaultSelector()
        self._selector.register(smtp.sock, selectors.EVENT_READ)
        self._failure = "the connection is closed"

    @property
    def is_open(self) -> bool:
        return self._smtp.sock is not None

    def write(self, data: bytes) -> None:
        if self.is_open:
            try:
                self._smtp.send(data)
                self._acknowledge_at_once()
            except OSError as error:
                self._break(error)

    def read(self, stage: Stage) -> Answer:
        if self.is_open:
            try:
                code, text = self._smtp.getreply()
            except OSError as error:
                self._break(error)
            else:
                if code == 421:
                    self.hang_up()
                if 200 <= code < 600:
                    return Answer(stage, code, as_text(text))
                self.hang_up("the relay's reply is not SMTP")
        return Answer(stage, NO_REPLY, f"{self._failure} (at {stage})")

    def answers_within(self, seconds: float) -> bool:
        """Whether a `read` would now return without waiting."""
        return not self.is_open or bool(self._selector.select(seconds))

    def wait_longer(self, times: int) -> None:
        """Give the next answer so many times the usual time-out."""
        if not self.answers_within(self._smtp.timeout * times):
            self.hang_up(_TIMED_OUT)

    def hang_up(self, failure: str | None = None) -> None:
        self._failure = failure or self._failure
        self._selector.close()
        with suppress(OSError):
            self._smtp.close()

    def _acknowledge_at_once(self) -> None:
        """A relay that writes each reply apart waits for our ACK, which Linux delays by 40 ms."""
        if _QUICKACK and self.pipelining and self._smtp.sock:
            self._smtp.sock.setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)

    def _break(self, error: OSError) -> None:
        timed_out = isinstance(error.__context__, TimeoutError)
        self.hang_up(_TIMED_OUT if timed_out else "the relay closed the connection")
