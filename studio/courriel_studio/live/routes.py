"""The event stream. It carries the repainted mails themselves, which saves a round trip."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from courriel_studio.preview.frames import Frame
from courriel_studio.preview.previews import Preview
from courriel_studio.studio import Studio, studio_of

# Some mounts (Docker, network shares) send no events, so open previews are also polled.
_POLL_SECONDS = 1


async def events(request: Request) -> Response:
    studio = studio_of(request)
    frames = {src: Frame.from_url(src) for src in request.query_params.getlist("frame")}
    stream = _stream(studio, frames, request.query_params.get("page", ""))
    return StreamingResponse(stream, media_type="text/event-stream")


async def _stream(studio: Studio, frames: dict[str, Frame], page: str) -> AsyncIterator[str]:
    yield "retry: 400\n\n"
    shown: dict[str, Preview] = {}
    told: dict[str, str] = {}
    with studio.changes.listening() as changed:
        while not studio.changes.closed:
            changed.clear()
            revisions = {str(topic): value for topic, value in studio.changes.revisions.items()}
            repaints = await run_in_threadpool(_repaints, studio, frames, page, shown)
            if repaints and revisions == told:  # found by polling: the rest of the page is stale
                studio.changes.publish("files")
            news = [_event(*revision) for revision in revisions.items() - told.items()]
            told = revisions
            if repaints or news:
                yield "".join(repaints + news)
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _POLL_SECONDS)


def _repaints(
    studio: Studio, frames: dict[str, Frame], page: str, shown: dict[str, Preview]
) -> list[str]:
    repaints = []
    drafts = studio.drafts.contents(page)
    for src, frame in frames.items():
        preview = studio.previews.get(frame.name, frame.locale, frame.sample, drafts)
        if preview != shown.get(src):
            shown[src] = preview
            repaints.append(_event("frame", json.dumps({"src": src, "html": frame.html(preview)})))
    return repaints


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"


routes = [Route("/events", events)]
