"""The admin's routes, and its two forms: mounted, and on its own."""

from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from courriel.errors import CourrielError
from courriel.outbox.failures import DatabaseUnreachableError
from courriel.settings import Settings
from courriel_studio.admin import dead_letters, detail, listing, overview, probes, suppressions
from courriel_studio.admin.access import Authorize, Gate, User
from courriel_studio.admin.login import SIGNED_IN, PasswordLogin
from courriel_studio.shell.assets import static_route
from courriel_studio.shell.language import gettext_for, told
from courriel_studio.shell.rendering import render
from courriel_studio.shell.security import Security
from courriel_worker.operations.connection import KeptConnection, open_outbox
from courriel_worker.operations.rows import NoSuchRowError
from courriel_worker.suppressions.exports import MAX_FILE_BYTES


def create_admin(
    settings: Settings | None = None, *, authorize: Authorize, open_probes: bool = False
) -> ASGIApp:
    """An ASGI app to mount under any prefix.

    `authorize(request)`, sync or async, returns the `User`, or None to refuse, or a response such
    as a redirect to your login page. With `open_probes`, /health and /metrics skip it.
    """
    if not callable(authorize):
        raise TypeError("authorize must be a function that takes the request and returns a User")
    # Inside someone else's app, no connection stays open: it could not be closed in time.
    return _admin(Gate(settings or Settings(), authorize, open_outbox), open_probes=open_probes)


def standalone_admin(settings: Settings) -> ASGIApp:
    def signed_in(request: Request) -> User:
        return User(request.scope[SIGNED_IN], can_act=True)

    password = settings.require("admin_password")
    app = _admin(Gate(settings, signed_in, KeptConnection().open_outbox), open_probes=True)
    return Security(PasswordLogin(app, password=password, open_paths=("/health", "/metrics")))


def _admin(gate: Gate, *, open_probes: bool) -> ASGIApp:
    gate.settings.require("database_url")
    probe_gate = replace(gate, authorize=lambda _: User("probe")) if open_probes else gate
    importing = gate.page(suppressions.import_file, upload_bytes=MAX_FILE_BYTES)
    routes = [
        Route("/", gate.page(overview.show)),
        Route("/rows", gate.page(listing.show)),
        Route("/rows/{id:int}", gate.page(detail.show)),
        Route("/rows/{id:int}/{action}", gate.page(detail.act), methods=["POST"]),
        Route("/dead-letters", gate.page(dead_letters.show)),
        Route("/dead-letters/replay", gate.page(dead_letters.confirm)),
        Route("/dead-letters/replay", gate.page(dead_letters.act), methods=["POST"]),
        Route("/suppressions", gate.page(suppressions.show)),
        Route("/suppressions/add", gate.page(suppressions.add), methods=["POST"]),
        Route("/suppressions/{id:int}/lift", gate.page(suppressions.lift_one), methods=["POST"]),
        Route("/suppressions/import", importing, methods=["POST"]),
        # A login that has interrupted an action leads back to its address, with a GET.
        Route("/rows/{id:int}/{action}", detail.not_done),
        Route("/suppressions/{action}", suppressions.not_done),
        Route("/suppressions/{id:int}/lift", suppressions.not_done),
        Route("/health", probes.endpoint(probe_gate, probes.health)),
        Route("/metrics", probes.endpoint(probe_gate, probes.metrics)),
        static_route(),
    ]
    # Not a Starlette app, which would replace the host's `request.app` before `authorize` sees it.
    router = Router(routes, default=_not_found)
    return Security(ExceptionMiddleware(router, {HTTPException: _problem, CourrielError: _problem}))


async def _not_found(*_: object) -> None:
    raise HTTPException(404)


def _problem(request: Request, error: Exception) -> Response:
    _ = gettext_for(request)
    status, title, detail = 400, _("That did not work"), told(request, error)
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    if status == 404 or isinstance(error, NoSuchRowError):
        status, title, detail = 404, _("Not found"), _("There is no such page or row.")
    elif status == 403:
        title = _("Not allowed")
    elif isinstance(error, DatabaseUnreachableError):
        status, title = 503, _("The database does not answer")
    context = {"title": title, "detail": detail, "retry": status == 503 and request.method == "GET"}
    return render(request, "admin/pages/problem.html", context, status=status)
