"""Taking back a rename or a deletion. Edits are undone in the browser, by texts.js."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.errors import CourrielError
from courriel.project.moving import move_files
from courriel.settings import Settings
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.live import Changes, Topic

_KEPT = 50


@dataclass(frozen=True)
class Done:
    message: str
    take_back: Callable[[], object]
    page_before: str


class Undo:
    def __init__(self, settings: Settings, changes: Changes) -> None:
        self._templates = settings.templates
        self._trash = settings.root / ".courriel" / "trash"
        self._changes = changes
        self._done: dict[str, Done] = {}
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        return [Route("/undo/{token}", self.offer), form_route("/undo", self.take_back)]

    def discard(self, paths: Iterable[Path]) -> Callable[[], None]:
        """Move files to the trash, which outlives the studio. Returns what puts them back."""
        self._trash.mkdir(parents=True, exist_ok=True)
        (self._trash / ".gitignore").write_text("*\n")
        for old in sorted(self._trash.glob("[0-9]*"))[:-_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
        folder = self._trash / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"
        moves = {path: folder / path.relative_to(self._templates) for path in paths}
        roots = self._templates, self._trash
        move_files(moves, roots)
        return partial(move_files, {there: here for here, there in moves.items()}, roots)

    def redirect(self, done: Done, path: str, **query: str) -> Response:
        """Send the browser to a page, which then offers to take the action back."""
        token = os.urandom(6).hex()
        with self._lock:
            self._done = dict([*self._done.items(), (token, done)][-_KEPT:])
        return self._show(f"{path}?{urlencode({**query, 'undo': token})}")

    def offer(self, request: Request) -> Response:
        token = request.path_params["token"]
        if token not in self._done:
            return Response(status_code=204)
        context = {"token": token, "message": self._done[token].message}
        return render(request, "shell/pages/undo.html", context)

    def take_back(self, request: Request, form: Form) -> Response:
        _ = gettext_for(request)
        with self._lock:
            if (done := self._done.get(form["token"])) is None:
                raise CourrielError(_("This can no longer be undone."))
            done.take_back()
            del self._done[form["token"]]
        return self._show(done.page_before)

    def _show(self, page: str) -> Response:
        self._changes.publish(Topic.FILES)
        return Response(status_code=204, headers={"HX-Redirect": page})
