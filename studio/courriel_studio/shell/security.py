"""Security headers for every response, and the refusal of writes that another site asks for."""

import hashlib
import re
import secrets
from base64 import b64encode

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from courriel_studio.shell.rendering import STUDIO_KEY, import_map

_POLICY = (
    "default-src 'none'; script-src 'self'{script}; style-src 'self'{style}; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, forms post with `Origin: null`
    "X-Content-Type-Options": "nosniff",
}

_LOOPBACK_HOST = re.compile(
    r"(localhost|[\w.-]+\.localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.I
)


class Security:
    """Adds each security header that the response has not set itself."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        policy = _policy(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
                headers.setdefault("Content-Security-Policy", policy)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["method"] not in ("GET", "HEAD") and _from_another_site(Headers(scope=scope)):
            app = PlainTextResponse("This request comes from another site.", 403)
        await app(scope, receive, send_with_headers)


class LoopbackOnly:
    """Any site can point its own name at 127.0.0.1, but it cannot change the Host that is sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if "headers" in scope and not _LOOPBACK_HOST.fullmatch(
            Headers(scope=scope).get("host", "")
        ):
            app = PlainTextResponse(
                "The studio answers only to localhost. To share it, start it with --host.", 403
            )
        await app(scope, receive, send)


def _policy(scope: Scope) -> str:
    """CodeMirror needs two things inline: its import map, and the style sheet that it writes."""
    if STUDIO_KEY not in scope:
        return _POLICY.format(script="", style="")
    nonce = scope["state"].setdefault("style_nonce", secrets.token_urlsafe(16))
    digest = b64encode(hashlib.sha256(import_map().encode()).digest()).decode()
    return _POLICY.format(script=f" 'sha256-{digest}'", style=f" 'nonce-{nonce}'")


def _from_another_site(headers: Headers) -> bool:
    # Sec-Fetch-Site survives a proxy that rewrites Host, but browsers omit it over plain HTTP.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
