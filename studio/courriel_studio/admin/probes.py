"""/health and /metrics, as the worker has them: a dead worker cannot report itself."""

from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from courriel.errors import CourrielError
from courriel_studio.admin.access import Gate
from courriel_worker.monitoring.metrics import CONTENT_TYPE, metrics_text
from courriel_worker.monitoring.status import read_status


def endpoint(
    gate: Gate, probe: Callable[[Gate], Response]
) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        if isinstance(refusal := await gate.admit(request), Response):
            return refusal
        try:
            return await run_in_threadpool(probe, gate)
        except CourrielError:
            return PlainTextResponse("The outbox cannot be read. Run `courriel doctor`.\n", 503)

    return answer


def health(gate: Gate) -> Response:
    with gate.open_outbox(gate.settings) as conn:
        status = read_status(conn, gate.settings, counts=False)
    return JSONResponse(status.as_json(), 200 if status.healthy else 503)


def metrics(gate: Gate) -> Response:
    with gate.open_outbox(gate.settings) as conn:
        status = read_status(conn, gate.settings)
    return Response(metrics_text(status), media_type=CONTENT_TYPE)
