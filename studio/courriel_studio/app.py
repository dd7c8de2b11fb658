"""The studio's web application. This is the one place that hands each screen what it needs."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from courriel.english import English
from courriel.errors import CourrielError
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.editor.routes import Editor
from courriel_studio.gallery.routes import Gallery
from courriel_studio.inbox.delivery import Delivery
from courriel_studio.inbox.routes import Inbox
from courriel_studio.preview.routes import MailPage
from courriel_studio.shell.assets import static_route
from courriel_studio.shell.body_limit import BodyLimit
from courriel_studio.shell.forms import MAX_FORM_BYTES
from courriel_studio.shell.rendering import STUDIO_KEY, render
from courriel_studio.shell.security import LoopbackOnly, Security
from courriel_studio.workspace.drafts import Drafts
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, EventStream, Topic
from courriel_studio.workspace.renders import Previews
from courriel_studio.workspace.reviews import Reviews
from courriel_studio.workspace.sending import PLACEHOLDER_SENDER
from courriel_studio.workspace.undo import Undo
from courriel_studio.workspace.watcher import watch_folders

_KIT_PATHS = ("mails", "samples/", "brand", "images", "assets", "blocks")


def create_studio(settings: Settings, changes: Changes, password: str | None = None) -> ASGIApp:
    """With no password, the studio answers only to requests for a loopback host name."""
    settings = replace(settings, sender=settings.sender or PLACEHOLDER_SENDER)
    renderer, folders, drafts = Renderer(settings), Folders(settings), Drafts(changes.wake)
    project = renderer.project
    previews, reviews = Previews(renderer, folders), Reviews(renderer, folders)
    delivery = Delivery(settings, settings.root / ".courriel", changes)
    undo = Undo(settings, changes)
    kit = _Lazy(partial(_kit, renderer, folders, drafts, previews, changes, undo))
    app = Starlette(
        routes=[
            static_route(),
            Route("/favicon.ico", RedirectResponse("/static/shell/logo.svg")),  # for bare renders
            *MailPage(settings, project, folders, drafts, previews, reviews).routes(),
            *EventStream(changes, drafts, previews).routes(),
            *Gallery(settings, project, folders, previews, reviews).routes(),
            *undo.routes(),
            *Editor(settings, project, folders, drafts, changes).routes(),
            *Inbox(project, folders, drafts, previews, changes, delivery).routes(),
            *(Route(f"/{start}{{rest:path}}", kit) for start in _KIT_PATHS),
            Route("/translate{rest:path}", _Lazy(partial(_workbench, renderer, folders, changes))),
            Route("/exchange{rest:path}", _Lazy(partial(_exchange, settings, folders, changes))),
            Route("/design/{rest}", _Lazy(partial(_design, settings, folders, drafts, previews))),
            Route("/changes{rest:path}", _Lazy(partial(_changes, renderer))),
            Mount("/editor", _Lazy(partial(_assistant, settings, folders, drafts, reviews))),
            Mount("/outbox", _Lazy(partial(_admin, delivery))),
            Mount("/hooks", _Lazy(partial(_hooks, delivery))),
        ],
        middleware=[
            Middleware(Security),
            Middleware(BodyLimit, MAX_FORM_BYTES),
            _access_control(password),
        ],
        exception_handlers={CourrielError: _problem, OSError: _problem, 404: _problem},
        lifespan=lambda _: _background_threads(folders, changes, delivery),
    )

    async def studio(scope: Scope, receive: Receive, send: Send) -> None:
        scope[STUDIO_KEY] = True
        # These are noted before the page reads any file, so a save made meanwhile refreshes it.
        scope.setdefault("state", {})["revisions"] = dict(changes.revisions)
        scope["state"]["project"] = settings.templates  # the browser keeps drafts under this name
        await app(scope, receive, send)

    return studio


def _access_control(password: str | None) -> Middleware:
    if password is None:
        return Middleware(LoopbackOnly)
    from courriel_studio.admin.login import PasswordLogin  # this loads the whole admin

    return Middleware(PasswordLogin, password=password)


@asynccontextmanager
async def _background_threads(
    folders: Folders, changes: Changes, delivery: Delivery
) -> AsyncIterator[None]:
    stop = threading.Event()
    watching = list(folders.roots.values()), partial(changes.publish, Topic.FILES), stop
    threads = [
        threading.Thread(target=watch_folders, args=watching, daemon=True),
        threading.Thread(target=delivery.run, args=[asyncio.get_running_loop()], daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        delivery.stop()
        for thread in threads:
            await asyncio.to_thread(thread.join)


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError) and error.filename:
        message = English("the disk refused: %(reason)s", reason=error.strerror)
        error = CourrielError(message, path=Path(error.filename))
    missing = isinstance(error, HTTPException)
    context = {"missing": missing, "detail": getattr(error, "detail", None) if missing else error}
    if "hx-request" in request.headers:
        # The status is 200: this is a message for the person, and not an error for the console.
        return render(request, "shell/pages/refusal.html", context)
    return render(request, "shell/pages/trouble.html", context, status=404 if missing else 422)


class _Lazy:
    """An app that is imported and built on its first request, off the event loop.

    Importing it at the start would delay the first paint: the admin alone takes 130 ms.
    """

    def __init__(self, build: Callable[[], ASGIApp]) -> None:
        self._build = build
        self._app: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._app = self._app or await run_in_threadpool(self._build)
        await self._app(scope, receive, send)


def _workbench(renderer: Renderer, folders: Folders, changes: Changes) -> ASGIApp:
    from courriel_studio.workbench.routes import Workbench

    settings = replace(renderer.settings, languages=())
    return Router(Workbench(settings, renderer, folders, changes).routes())


def _exchange(settings: Settings, folders: Folders, changes: Changes) -> ASGIApp:
    from courriel_studio.exchange.routes import Exchange

    return Router(Exchange(replace(settings, languages=()), folders, changes).routes())


def _kit(
    renderer: Renderer,
    folders: Folders,
    drafts: Drafts,
    previews: Previews,
    changes: Changes,
    undo: Undo,
) -> ASGIApp:
    """The designer's kit: the brand, images, blocks, and creating or removing mails."""
    from courriel_studio.blocks.routes import Blocks
    from courriel_studio.brand.images import Images
    from courriel_studio.brand.routes import BrandPage
    from courriel_studio.gallery.housekeeping import Housekeeping

    shared = renderer.settings, renderer.project, folders, drafts
    return Router(
        [
            *Housekeeping(*shared, changes, undo).routes(),
            *Blocks(renderer, folders, drafts).routes(),
            *BrandPage(*shared, previews).routes(),
            *Images(*shared, changes, undo).routes(),
        ]
    )


def _design(settings: Settings, folders: Folders, drafts: Drafts, previews: Previews) -> ASGIApp:
    from courriel_studio.design.routes import Design

    return Router(Design(settings, folders, drafts, previews).routes())


def _changes(renderer: Renderer) -> ASGIApp:
    from courriel_studio.changes.routes import ChangesPage

    return Router(ChangesPage(renderer).routes())


def _assistant(settings: Settings, folders: Folders, drafts: Drafts, reviews: Reviews) -> ASGIApp:
    from courriel_studio.editor.assistant import Assistant

    return Router(Assistant(settings, folders, drafts, reviews).routes())


def _admin(delivery: Delivery) -> ASGIApp:
    from courriel_studio.admin import User, create_admin
    from courriel_studio.admin.login import SIGNED_IN

    def authorize(request: Request) -> User:
        return User(request.scope.get(SIGNED_IN, "studio"), can_act=True)

    return create_admin(delivery.require(), authorize=authorize)


def _hooks(delivery: Delivery) -> ASGIApp:
    """The page that the unsubscribe link of a test mail leads to."""
    from courriel_studio.hooks import create_hooks

    return create_hooks(replace(delivery.require(), hook_secrets={}))
