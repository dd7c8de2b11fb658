import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.i18n.languages import available_locales
from courriel.project.mails import Project
from courriel.settings import Settings
from courriel_studio.gallery.subjects import Subjects
from courriel_studio.shell.rendering import render
from courriel_studio.shell.searching import folded
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.renders import Previews, sample_names
from courriel_studio.workspace.reviews import Reviews

_CARDS_A_PAGE = 30
_DESTINATIONS = 20


@dataclass(frozen=True)
class Gallery:
    settings: Settings
    project: Project
    folders: Folders
    previews: Previews
    reviews: Reviews

    def routes(self) -> list[Route]:
        return [
            Route("/", self.gallery),
            Route("/thumbnails/{name:path}", self.thumbnail),
            Route("/status/{name:path}", self.status),
            Route("/switcher", self.switcher),
        ]

    def gallery(self, request: Request) -> Response:
        mails, is_whole = self._search(request)
        pages = max(math.ceil(len(mails) / _CARDS_A_PAGE), 1)
        asked = request.query_params.get("page", "")[:6]
        asked_page = max(int(asked), 1) if asked.isdecimal() else 1
        page = min(asked_page, pages)
        context = {
            "query": request.query_params.get("q", ""),
            "is_whole": is_whole,
            "total": len(mails),
            "mails": mails[(page - 1) * _CARDS_A_PAGE : page * _CARDS_A_PAGE],
            "asked_page": asked_page,
            "page": page,
            "pages": pages,
        }
        return render(request, "gallery/pages/gallery.html", context)

    def thumbnail(self, request: Request) -> Response:
        name = request.path_params["name"]
        sample = sample_names(self.project, name)[0]
        frame = Frame(name, available_locales(self.settings)[0], sample, "light")
        preview = self.previews.get(name, frame.locale, sample)
        # The frame repaints when its URL changes.
        src = f"{frame.url()}&version={hash(preview.mail):x}"
        context = {"name": name, "preview": preview, "src": src}
        return render(request, "gallery/pages/thumbnail.html", context)

    async def status(self, request: Request) -> Response:
        review = await self.reviews.get(request, request.path_params["name"])
        if review is None:
            return Response(status_code=204)
        return render(request, "gallery/pages/status.html", {"review": review})

    def switcher(self, request: Request) -> Response:
        mails, is_whole = self._search(request)
        context = {"mails": mails[:_DESTINATIONS], "is_whole": is_whole}
        return render(request, "gallery/pages/destinations.html", context)

    def _search(self, request: Request) -> tuple[list[str], bool]:
        """The mails that match, and whether every subject was rendered to find them.

        That takes over a second in a large project. So the first answer there comes from what is
        at hand, and the page then asks again with `whole`.
        """
        if not (words := folded(request.query_params.get("q", "")).split()):
            return self.project.mails(), True
        subjects = self._subjects
        with subjects.rendering_paused():
            mails = self.project.mails()
            if "whole" not in request.query_params and not subjects.are_few(mails):
                return _matching(words, subjects.at_once(mails)), False
        return _matching(words, subjects.rendered(mails)), True

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self.settings, self.folders)


def _matching(words: list[str], subjects: Mapping[str, str]) -> list[str]:
    """The mails that have each word, those with all of them in the name first."""
    by_name, by_subject = [], []
    for name, subject in subjects.items():
        if all(word in folded(name) for word in words):
            by_name.append(name)
        elif all(word in folded(name) + subject for word in words):
            by_subject.append(name)
    phrase = " ".join(words)
    by_name.sort(key=lambda name: (folded(name) != phrase, phrase not in folded(name)))
    return by_name + by_subject
