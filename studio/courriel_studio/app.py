"""The studio's web application."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from courriel.errors import CourrielError
from courriel_studio.editor.routes import routes as editor_routes
from courriel_studio.gallery.routes import routes as gallery_routes
from courriel_studio.inbox.routes import routes as inbox_routes
from courriel_studio.live.routes import routes as live_routes
from courriel_studio.live.watcher import watch_folders
from courriel_studio.preview.routes import routes as preview_routes
from courriel_studio.shell.assets import static_route
from courriel_studio.shell.forms import MAX_FORM_BYTES
from courriel_studio.shell.rendering import STUDIO_KEY, render
from courriel_studio.shell.security import LoopbackOnly, Security
from courriel_studio.studio import Studio


def create_studio(studio: Studio, password: str | None = None) -> ASGIApp:
    """With no password, it answers only to the names of this machine's loopback."""
    workbench = _Late(_workbench)
    app = Starlette(
        routes=[
            static_route(),
            Route("/favicon.ico", RedirectResponse("/static/shell/logo.svg")),  # for bare renders
            *preview_routes,
            *live_routes,
            *gallery_routes,
            *editor_routes,
            *inbox_routes,
            Route("/translate{rest:path}", workbench),
            Mount("/outbox", _Late(partial(_admin, studio))),
        ],
        middleware=[Middleware(Security), _door(password)],
        exception_handlers={CourrielError: _problem, OSError: _problem, 404: _problem},
        lifespan=lambda _: _behind_the_pages(studio),
        max_body_size=MAX_FORM_BYTES,
    )

    async def with_studio(scope: Scope, receive: Receive, send: Send) -> None:
        scope[STUDIO_KEY] = studio
        # Noted before the page reads any file, so that a save made meanwhile still refreshes it.
        scope.setdefault("state", {})["revisions"] = dict(studio.changes.revisions)
        await app(scope, receive, send)

    return with_studio


def _door(password: str | None) -> Middleware:
    if password is None:
        return Middleware(LoopbackOnly)
    from courriel_studio.admin.login import PasswordLogin

    return Middleware(PasswordLogin, password=password)


@asynccontextmanager
async def _behind_the_pages(studio: Studio) -> AsyncIterator[None]:
    def files_changed() -> None:
        studio.priority.claim()
        studio.changes.publish("files")

    stop = threading.Event()
    folders = list(studio.folders.roots.values())
    threads = [
        threading.Thread(target=watch_folders, args=(folders, files_changed, stop), daemon=True),
        threading.Thread(
            target=studio.delivery.run, args=[asyncio.get_running_loop()], daemon=True
        ),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        studio.delivery.stop()
        for thread in threads:
            await asyncio.to_thread(thread.join)


def _problem(request: Request, error: Exception) -> Response:
    missing = isinstance(error, HTTPException)
    context = {"missing": missing, "detail": getattr(error, "detail", None) if missing else error}
    if "hx-request" in request.headers:
        # An answer for the person, and no failed request for the browser's console.
        return render(request, "shell/pages/refusal.html", context)
    return render(request, "shell/pages/trouble.html", context, status=404 if missing else 422)


class _Late:
    """An app that is imported and built on its first request, off the event loop."""

    def __init__(self, build: Callable[[], ASGIApp]) -> None:
        self._build = build
        self._app: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._app = self._app or await run_in_threadpool(self._build)
        await self._app(scope, receive, send)


def _workbench() -> ASGIApp:
    from courriel_studio.workbench.routes import routes

    return Router(routes)


def _admin(studio: Studio) -> ASGIApp:
    from courriel_studio.admin import User, create_admin
    from courriel_studio.admin.login import SIGNED_IN

    def authorize(request: Request) -> User:
        return User(request.scope.get(SIGNED_IN, "studio"), can_act=True)

    return create_admin(studio.delivery.require(), authorize=authorize)
