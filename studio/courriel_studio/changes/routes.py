"""The Changes tab."""

import threading
from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.changes.comparison import Baseline, Comparison
from courriel.changes.diff import compare
from courriel.changes.git import Repository
from courriel.changes.grouping import Change
from courriel.changes.side import Variant
from courriel.errors import CourrielError
from courriel.rendering.renderer import Renderer
from courriel_studio.changes.scene import (
    BeforeAndAfter,
    change_id,
    nearest,
    page_context,
    short_hash,
)
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.documents import frame_response

_KEPT_BASELINES = 3


class ChangesPage:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._baselines: dict[str, Baseline] = {}
        # A second page waits for the first one's results, and does not render them again.
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        return [Route("/changes", self.page), Route("/changes/frame", self.frame)]

    def page(self, request: Request) -> Response:
        name = _revision_name(request)
        context: dict[str, Any] = {"name": name, "changes": [], "branches": None, "problem": None}
        try:
            repository = Repository.holding(self._renderer.settings.templates)
            context["branches"] = repository.branches()
            with self._lock:
                diff = compare(self._comparison(repository, name))
        except CourrielError as error:
            return render(request, "changes/pages/tab.html", context | {"problem": error})

        context |= {"revision": diff.comparison.revision, "fault": diff.comparison.fault}
        if diff.changes:
            wanted, id = _variant(request), request.query_params.get("change")
            change = max(diff.changes, key=lambda c: (change_id(c) == id, wanted.mail in c.mails))
            scene = BeforeAndAfter(diff.comparison, nearest(change, wanted), change.earlier_name)

            def address(change: Change, variant: Variant) -> str:
                query = {"rev": name, "change": change_id(change), **variant._asdict()}
                return f"/changes?{urlencode(query)}"

            context |= page_context(diff, change, scene, address)
            context |= {"frames": _frames(name, scene), "here": address(change, scene.variant)}
        return render(request, "changes/pages/tab.html", context)

    def frame(self, request: Request) -> Response:
        repository = Repository.holding(self._renderer.settings.templates)
        with self._lock:
            comparison = self._comparison(repository, _revision_name(request))
        scene = BeforeAndAfter(comparison, _variant(request), request.query_params.get("was", ""))
        return frame_response(scene.documents[request.query_params.get("side") == "after"])

    def _comparison(self, repository: Repository, name: str) -> Comparison:
        revision = repository.revision(name)
        baseline = self._baselines.pop(name, None)
        if baseline is None or baseline.revision != revision:
            baseline = Baseline(self._renderer, repository, revision)
        self._baselines[name] = baseline
        if len(self._baselines) > _KEPT_BASELINES:
            del self._baselines[next(iter(self._baselines))]
        return Comparison(baseline)


def _revision_name(request: Request) -> str:
    return request.query_params.get("rev", "").strip() or "HEAD"


def _variant(request: Request) -> Variant:
    return Variant(*(request.query_params.get(field, "") for field in Variant._fields))


def _frames(revision: str, scene: BeforeAndAfter) -> list[str]:
    """A frame repaints when its address changes, so the address holds a hash of its content."""
    query = {"rev": revision, "was": scene.earlier_name, **scene.variant._asdict()}
    return [
        "/changes/frame?" + urlencode(query | {"side": side, "v": short_hash(document)})
        for side, document in zip(("before", "after"), scene.documents, strict=True)
    ]
