"""Who may read and who may act. Every page goes through `Gate`."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from hmac import compare_digest
from secrets import token_urlsafe
from typing import Any
from zoneinfo import ZoneInfo

from psycopg import Connection
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from courriel.settings import Settings
from courriel_studio.admin.login import SIGNED_IN
from courriel_studio.admin.outcomes import mark_shown
from courriel_studio.shell.body_limit import limited
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_worker.operations.actions import Operator

_CSRF_COOKIE = "courriel_csrf"
_MAX_FORM_BYTES = 16 * 2**10


@dataclass(frozen=True)
class Link:
    title: str
    url: str


@dataclass(frozen=True)
class User:
    name: str
    """Recorded with each action."""
    can_act: bool = False
    """May resend, cancel and reschedule, as well as read."""
    home: Link | None = None
    """The way back to the rest of your site, shown at the top of each page."""


Admission = User | Response | None
Authorize = Callable[[Request], Admission | Awaitable[Admission]]


@dataclass(frozen=True)
class Visit:
    """One request by a known user, with its own connection."""

    request: Request
    user: User
    settings: Settings
    conn: Connection[Any]
    form: Mapping[str, str]
    upload: tuple[str, bytes] | None
    """The name and content of the form's file, on a page that takes one."""
    csrf_token: str

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.timezone)

    @property
    def operator(self) -> Operator:
        return Operator(self.conn, self.user.name, self.settings.environment)

    def render(self, name: str, status: int = 200, **context: object) -> Response:
        context |= {
            "user": self.user,
            "zone": self.zone,
            "environment": self.settings.environment,
            "csrf_token": self.csrf_token,
            "can_sign_out": SIGNED_IN in self.request.scope,
        }
        return render(self.request, f"admin/pages/{name}.html", context, status=status)


@dataclass(frozen=True)
class Gate:
    settings: Settings
    authorize: Authorize
    open_outbox: Callable[[Settings], AbstractContextManager[Connection[Any]]]

    async def admit(self, request: Request) -> User | Response:
        admission = await run_in_threadpool(self.authorize, request)
        if inspect.isawaitable(admission):
            admission = await admission
        if isinstance(admission, User | Response):
            return admission
        if admission:
            raise TypeError(
                "authorize must return a courriel_studio.admin.User, a Response or None"
            )
        _ = gettext_for(request)
        raise HTTPException(403, _("You do not have access to the outbox."))

    def page(
        self, view: Callable[[Visit], Response], *, upload_bytes: int = 0
    ) -> Callable[[Request], Awaitable[Response]]:
        """With `upload_bytes`, the page's form may hold one file of that size."""

        async def endpoint(request: Request) -> Response:
            receive = limited(request.scope, request.receive, _MAX_FORM_BYTES + upload_bytes)
            request = Request(request.scope, receive)
            user = await self.admit(request)
            if isinstance(user, Response):
                return user
            token = request.cookies.get(_CSRF_COOKIE) or token_urlsafe()
            form: dict[str, str] = {}
            upload = None
            if request.method == "POST":
                form, upload = await _action_form(request, user, token, bool(upload_bytes))

            def respond() -> Response:
                with self.open_outbox(self.settings) as conn:
                    return view(Visit(request, user, self.settings, conn, form, upload, token))

            response = await run_in_threadpool(respond)
            mark_shown(request, response)
            if request.cookies.get(_CSRF_COOKIE) != token:
                secure = request.url.scheme == "https"
                response.set_cookie(_CSRF_COOKIE, token, httponly=True, secure=secure)
            return response

        return endpoint


async def _action_form(
    request: Request, user: User, token: str, takes_file: bool
) -> tuple[dict[str, str], tuple[str, bytes] | None]:
    _ = gettext_for(request)
    if user.can_act is not True:
        raise HTTPException(403, _("You may read the outbox, but not act on it."))
    async with request.form(max_files=int(takes_file)) as data:
        form = {name: value for name, value in data.items() if isinstance(value, str)}
        # The shell refuses requests whose headers name another site. This covers those with none.
        if not compare_digest(form.get("csrf_token", "").encode(), token.encode()):
            raise HTTPException(403, _("This form is out of date. Reload the page and try again."))
        for file in data.values():
            if isinstance(file, UploadFile) and file.filename:
                return form, (file.filename, await file.read())
    return form, None
