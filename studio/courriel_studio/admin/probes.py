"""/health and /metrics, as the worker has them: a dead worker cannot report itself."""

from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from courriel.errors import CourrielError
from courriel.settings import Settings
from courriel_studio.admin.access import Gate
from courriel_worker.monitoring.metrics import CONTENT_TYPE, metrics_text
from courriel_worker.monitoring.status import read_status
from courriel_worker.operations.connection import open_outbox


def endpoint(
    gate: Gate, probe: Callable[[Settings], Response]
) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        if isinstance(refusal := await gate.admit(request), Response):
            return refusal
        try:
            return await run_in_threadpool(probe, gate.settings)
        except CourrielError:
            return PlainTextResponse("The outbox cannot be read. Run `courriel doctor`.\n", 503)

    return answer


def health(settings: Settings) -> Response:
    with open_outbox(settings) as conn:
        status = read_status(conn, settings, counts=False)
    return JSONResponse(status.as_json(), 200 if status.healthy else 503)


def metrics(settings: Settings) -> Response:
    with open_outbox(settings) as conn:
        return Response(metrics_text(read_status(conn, settings)), media_type=CONTENT_TYPE)
