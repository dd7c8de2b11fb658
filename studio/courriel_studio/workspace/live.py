"""Telling the open pages that something has changed, down one event stream."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from courriel_studio.workspace.drafts import Drafts
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.renders import Preview, Previews

# Some mounts (Docker, network shares) send no events, so open previews are also polled.
_POLL_SECONDS = 1
# A browser opens six connections to a host, and the pages need some for their other requests.
_STREAMS_FOR_A_BROWSER = 3


class Topic(StrEnum):
    FILES = "files"
    DELIVERY = "delivery"


class Changes:
    """The current revision of each topic, and the event streams to wake when one changes."""

    def __init__(self) -> None:
        self.revisions = {topic: _fresh() for topic in Topic}
        """Random, so that a page also notices a restart of the studio."""
        self.closed = False
        self._listeners: set[Callable[[], object]] = set()

    def publish(self, topic: Topic) -> None:
        """May be called from any thread."""
        self.revisions[topic] = _fresh()
        self.wake()

    def close(self) -> None:
        self.closed = True
        self.wake()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        listener = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        self._listeners.add(listener)
        try:
            yield changed
        finally:
            self._listeners.remove(listener)

    def wake(self) -> None:
        """Have each stream look again, for news that concerns only some pages."""
        for listener in self._listeners.copy():
            listener()


def _fresh() -> str:
    return os.urandom(6).hex()


@dataclass(frozen=True)
class EventStream:
    """The stream carries the HTML of each changed preview, which saves the page a request."""

    changes: Changes
    drafts: Drafts
    previews: Previews
    _browsers: dict[object, object] = field(default_factory=dict)
    """The browser of each open stream, from the oldest to the newest."""

    def routes(self) -> list[Route]:
        return [Route("/events", self.events)]

    async def events(self, request: Request) -> Response:
        return StreamingResponse(self._stream(request), media_type="text/event-stream")

    async def _stream(self, request: Request) -> AsyncIterator[str]:
        """When a browser has too many streams, this one ends with `crowded`, and its page polls."""
        frames = {src: Frame.from_url(src) for src in request.query_params.getlist("frame")}
        page = request.query_params.get("page", "")
        yield "retry: 400\n\n"
        shown: dict[str, Preview] = {}
        told: dict[str, str] = {}
        with self.changes.listening() as changed, self._place(request) as has_place:
            while not self.changes.closed:
                changed.clear()
                revisions = {str(topic): value for topic, value in self.changes.revisions.items()}
                if drafts := self.drafts.contents(page):
                    revisions[Topic.FILES] += f"+{hash(frozenset(drafts.items()))}"
                repaints = await run_in_threadpool(self._repaints, frames, drafts, shown)
                # A preview changed with no event from the watcher, so refresh the whole page too.
                if repaints and revisions == told:
                    self.changes.publish(Topic.FILES)
                news = [_event(*revision) for revision in revisions.items() - told.items()]
                told = revisions
                if repaints or news:
                    yield "".join(repaints + news)
                if not has_place():
                    yield _event("crowded", "")
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _POLL_SECONDS)

    @contextmanager
    def _place(self, request: Request) -> Iterator[Callable[[], bool]]:
        """A new stream takes the place of its browser's oldest, unless it is only polling."""
        browser = request.client and request.client.host, request.headers.get("user-agent")
        others = [stream for stream, owner in self._browsers.items() if owner == browser]
        stream = object()
        if len(others) < _STREAMS_FOR_A_BROWSER:
            self._browsers[stream] = browser
        elif "polling" not in request.query_params:
            del self._browsers[others[0]]
            self._browsers[stream] = browser
            self.changes.wake()
        try:
            yield lambda: stream in self._browsers
        finally:
            self._browsers.pop(stream, None)

    def _repaints(
        self, frames: dict[str, Frame], drafts: Mapping[Path, bytes], shown: dict[str, Preview]
    ) -> list[str]:
        repaints = []
        for src, frame in frames.items():
            preview = frame.preview(self.previews, drafts)
            if preview != shown.get(src):
                shown[src] = preview
                repaints.append(
                    _event("frame", json.dumps({"src": src, "html": frame.html(preview)}))
                )
        return repaints


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
