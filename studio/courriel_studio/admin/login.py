"""One password in front of an app: for `courriel admin`, and for the studio off loopback."""

import math
import re
import time
from collections import deque
from collections.abc import Collection
from hmac import compare_digest
from secrets import token_urlsafe
from urllib.parse import quote

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from courriel_studio.shell.body_limit import BodyLimit
from courriel_studio.shell.rendering import render

SIGNED_IN = "courriel.signed_in"
"""In the ASGI scope behind the login: the name that the person gave, and their address."""

SESSION_SECONDS = 12 * 3600
WINDOW_SECONDS = 300
FAILURES_PER_CLIENT = 5
FAILURES_IN_ALL = 100  # many addresses at once get no further

_MAX_FORM_BYTES = 16 * 2**10
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


class Throttle:
    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque(maxlen=FAILURES_IN_ALL)

    def seconds_to_wait(self, client: str, now: float) -> int:
        everyone = [moment for moment, _ in self._failures]
        theirs = [moment for moment, who in self._failures if who == client]
        limits = ((everyone, FAILURES_IN_ALL), (theirs, FAILURES_PER_CLIENT))
        ends = [moments[-most] + WINDOW_SECONDS for moments, most in limits if len(moments) >= most]
        return math.ceil(max([now, *ends]) - now)

    def count_failure(self, client: str, now: float) -> None:
        self._failures.append((now, client))


class PasswordLogin:
    """Serves /login and /logout. Sessions live in this process, so a restart ends them."""

    def __init__(self, app: ASGIApp, *, password: str, open_paths: Collection[str] = ()) -> None:
        self._app = app
        self._password = password.encode()
        self._open_paths = open_paths
        self._throttle = Throttle()
        self._sessions: dict[str, tuple[str, float]] = {}
        self._login = BodyLimit(request_response(self._sign_in), _MAX_FORM_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._choose_app(scope)(scope, receive, send)

    def _choose_app(self, scope: Scope) -> ASGIApp:
        if scope["type"] != "http":
            return self._app if scope["type"] == "lifespan" else WebSocketClose()
        request, path = Request(scope), scope["path"]
        token = request.cookies.get(_cookie_name(request), "")
        name, ends = self._sessions.get(token, ("", 0.0))
        if path == "/login":
            return self._login
        if path == "/logout" and request.method == "POST":
            self._sessions.pop(token, None)
            return RedirectResponse("/login", 303)
        if time.time() < ends:
            scope[SIGNED_IN] = name
        elif path not in self._open_paths and not path.startswith("/static/"):
            return _to_login(request)
        return self._app

    async def _sign_in(self, request: Request) -> Response:
        if request.method != "POST":
            return _form(request)
        # Nothing is awaited after this, so guesses sent at once are still counted one by one.
        form = QueryParams(await request.body())
        client, now = request.client.host if request.client else "", time.time()
        name = " ".join("".join(filter(str.isprintable, form.get("name", ""))).split())[:60]
        if wait := self._throttle.seconds_to_wait(client, now):
            response = _form(request, 429, name=name, minutes=math.ceil(wait / 60))
            response.headers["Retry-After"] = str(wait)
            return response
        if not compare_digest(form.get("password", "").encode(), self._password):
            self._throttle.count_failure(client, now)
            return _form(request, 403, name=name, wrong=True)

        token = token_urlsafe()
        self._sessions = {key: kept for key, kept in self._sessions.items() if kept[1] > now}
        self._sessions[token] = f"{name or 'admin'} ({client})", now + SESSION_SECONDS
        wanted = request.query_params.get("next", "")
        response = RedirectResponse(wanted if _LOCAL_PATH.fullmatch(wanted) else "/", 303)
        secure = request.url.scheme == "https"
        response.set_cookie(_cookie_name(request), token, httponly=True, secure=secure)
        return response


def _cookie_name(request: Request) -> str:
    # Cookies ignore ports, and a studio and an admin may share a host.
    _, port = request.scope.get("server") or ("", "")
    return f"courriel_session_{port}"


def _to_login(request: Request) -> Response:
    if "hx-request" in request.headers:
        return Response(status_code=401, headers={"HX-Refresh": "true"})
    wanted = f"{quote(request.scope['path'])}?{request.url.query}".removesuffix("?")
    return RedirectResponse("/login" if wanted == "/" else f"/login?next={quote(wanted)}", 303)


def _form(
    request: Request, status: int = 200, *, name: str = "", wrong: bool = False, minutes: int = 0
) -> Response:
    context = {"studio": None, "name": name, "wrong": wrong, "minutes": minutes}
    return render(request, "admin/pages/login.html", context, status=status)
