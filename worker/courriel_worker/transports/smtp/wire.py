"""The socket under a session. It raises nothing: once it breaks, each answer is `NO_REPLY`.

smtplib signs in, and then this takes over. smtplib would poll before each read and write, and with
eight threads every extra system call means one more hand-over of the GIL.
"""

import re
import selectors
import socket
import ssl
import time
from collections import deque
from functools import lru_cache

from courriel_worker.masking import MAX_TEXT_CHARS
from courriel_worker.transports.smtp.replies import NO_REPLY, Answer, Stage, as_text

_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
_REPLY_LINE = re.compile(rb"([2-5]\d\d)(-?)(.*)")
_MOST_REPLY_BYTES = 2**16
_TIMED_OUT, _CLOSED = "the relay timed out", "the relay closed the connection"


class Wire:
    def __init__(self, sock: socket.socket, timeout: float) -> None:
        self.is_open = True
        self.timeout = timeout
        self._socket = sock
        self._socket.setblocking(False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(sock, selectors.EVENT_READ)
        self._replies: deque[tuple[int, str]] = deque()
        self._unfinished_line, self._unfinished_text = b"", ""
        self._owes_ack = False
        self._failure = "the connection is closed"

    def write(self, data: bytes) -> None:
        rest, self._owes_ack = memoryview(data), False
        while rest and self.is_open:
            try:
                rest = rest[self._socket.send(rest) :]
            except _WOULD_BLOCK:
                self._wait_for_room()
            except OSError:
                self.hang_up(_CLOSED)

    def read(self, stage: Stage, timeout: float | None = None) -> Answer:
        if not self._replies and not self.answers_within(timeout or self.timeout):
            self.hang_up(_TIMED_OUT)
        if not self._replies:
            return Answer(stage, NO_REPLY, f"{self._failure} (at {stage})")
        code, text = self._replies.popleft()
        if code == 421:
            self.hang_up()
        return Answer(stage, code, text)

    def answers_within(self, seconds: float) -> bool:
        """Whether a `read` would now return without waiting."""
        deadline = time.monotonic() + seconds
        while self.is_open and not self._replies:
            # A relay that writes each reply apart waits for our ACK, which Linux delays by 40 ms.
            if self._owes_ack and _QUICKACK:
                self._socket.setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)
            if not self._selector.select(deadline - time.monotonic()):
                return False
            self._owes_ack = True
            try:
                self._take_in(self._socket.recv(_MOST_REPLY_BYTES))
            except _WOULD_BLOCK:  # TLS had only part of a record
                continue
            except OSError:
                self.hang_up(_CLOSED)
        return True

    def hang_up(self, failure: str | None = None) -> None:
        self.is_open, self._failure = False, failure or self._failure
        self._replies.clear()
        self._selector.close()
        self._socket.close()

    def _take_in(self, data: bytes) -> None:
        *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
        for line in lines:
            if not (parsed := _parse(line)):
                break
            code, continues, text = parsed
            if self._unfinished_text:
                text = f"{self._unfinished_text} {text}"
            self._unfinished_text = text if continues else ""
            if not continues:
                self._replies.append((code, text[:MAX_TEXT_CHARS]))
        else:
            if data and len(self._unfinished_line) + len(self._unfinished_text) < _MOST_REPLY_BYTES:
                return
        # What came before the fault stands: it may be the acceptance of a mail.
        earlier = self._replies.copy()
        self.hang_up("the relay's reply is not SMTP" if data else _CLOSED)
        self._replies = earlier

    def _wait_for_room(self) -> None:
        self._selector.modify(self._socket, selectors.EVENT_WRITE)
        if self._selector.select(self.timeout):
            self._selector.modify(self._socket, selectors.EVENT_READ)
        else:
            self.hang_up(_TIMED_OUT)


@lru_cache(64)  # a relay says the same few things over and over
def _parse(line: bytes) -> tuple[int, bool, str] | None:
    """The code, whether more lines follow, and the text."""
    found = _REPLY_LINE.match(line)
    return (int(found[1]), bool(found[2]), as_text(found[3].strip())) if found else None
