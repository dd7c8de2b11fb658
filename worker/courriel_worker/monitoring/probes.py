"""The worker's /health and /metrics."""

import json
import socket
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

from courriel.errors import CourrielError
from courriel_worker.monitoring.metrics import CONTENT_TYPE, metrics_text
from courriel_worker.monitoring.status import Status
from courriel_worker.queue.database import DATABASE_ERRORS


class ProbeServer(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, status: Callable[[bool], Status]) -> None:
        self.status = status
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Probe)
        except OSError as error:
            raise CourrielError(
                f"cannot listen on {host}:{port}: {error.strerror}", hint="Choose another --port."
            ) from None
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own asks DNS for our name

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up early is not worth a traceback in the log."""


class _Probe(BaseHTTPRequestHandler):
    server: ProbeServer
    timeout = 10

    def do_GET(self) -> None:
        code, content_type, body = self._answer(self.path.partition("?")[0])
        self.send_response(code)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """Probes come every few seconds, and would drown the log."""

    def _answer(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        if path not in ("/health", "/metrics"):
            return HTTPStatus.NOT_FOUND, "text/plain", b"Try /health or /metrics.\n"
        try:
            status = self.server.status(path == "/metrics")
        except DATABASE_ERRORS:
            return HTTPStatus.SERVICE_UNAVAILABLE, "text/plain", b"PostgreSQL does not answer.\n"
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE, metrics_text(status)
        code = HTTPStatus.OK if status.healthy else HTTPStatus.SERVICE_UNAVAILABLE
        return code, "application/json", json.dumps(status.as_json()).encode()
