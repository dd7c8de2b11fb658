"""Answering a Django request with an ASGI app, whether Django runs under WSGI or ASGI."""

import asyncio
from typing import TYPE_CHECKING

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from django.utils import translation

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Message, Scope

_CHUNK_BYTES = 2**16


def call_asgi(app: "ASGIApp", request: HttpRequest, prefix: str) -> HttpResponse:
    """`prefix` is the path that the app is mounted at."""
    response = HttpResponse()
    del response["Content-Type"]
    has_body = True

    async def receive() -> "Message":
        nonlocal has_body
        if not has_body:
            await asyncio.Event().wait()  # Django never reports the disconnection that follows
        chunk = request.read(_CHUNK_BYTES)
        has_body = bool(chunk)
        return {"type": "http.request", "body": chunk, "more_body": has_body}

    async def send(message: "Message") -> None:
        if message["type"] == "http.response.body":
            response.write(message.get("body", b""))
            return
        response.status_code = message["status"]
        for name, value in message["headers"]:
            if name.lower() == b"set-cookie":
                response.cookies.load(value.decode("latin-1"))
            else:
                response[name.decode("latin-1")] = value.decode("latin-1")

    async def run() -> None:
        await app(scope, receive, send)

    scope = _scope(request, prefix)
    async_to_sync(run)()
    return response


def _scope(request: HttpRequest, prefix: str) -> "Scope":
    headers = {name.lower(): value for name, value in request.headers.items()}
    # Django knows better than the raw headers, from its proxy settings and its locale middleware.
    headers |= {"host": request.get_host(), "accept-language": translation.get_language() or ""}
    return {
        "type": "http",
        "asgi": {"version": "3.0"},
        "http_version": "1.1",
        "method": request.method,
        "scheme": request.scheme,
        "path": request.path,
        "root_path": prefix,
        "query_string": request.META.get("QUERY_STRING", "").encode("latin-1", "replace"),
        "headers": [
            (name.encode("latin-1"), str(value).encode("latin-1", "replace"))
            for name, value in headers.items()
        ],
    }
