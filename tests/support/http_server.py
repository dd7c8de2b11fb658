"""An HTTP server on loopback, which keeps connections open and can also drop them."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.relay import DROP


class Answer(NamedTuple):
    status: int
    body: object = b""
    headers: dict = {}  # noqa: RUF012


class AnsweringServer:
    """It serves during a `with` block. A subclass gives the answers."""

    def __init__(self, tls=None):
        self.sockets = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.endpoint = f"http{'s' if tls else ''}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self.hang_up()

    def hang_up(self):
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def answer(self, method, path, headers, body):
        """An `Answer`, or `DROP` to close the connection without one."""
        raise NotImplementedError


class _Server(ThreadingHTTPServer):
    request_queue_size = 100


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.owner.sockets.append(self.connection)
        with suppress(OSError):  # the worker was killed, or gave up
            super().handle()

    def do_POST(self):
        size = int(self.headers.get("Content-Length", 0))
        body, answer = self.rfile.read(size), DROP
        if len(body) == size:
            answer = self.server.owner.answer(self.command, self.path, self.headers, body)
        if answer == DROP:
            self.close_connection = True
            return
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(data), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass
