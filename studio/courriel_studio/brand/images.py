"""The page of images, and the upload that other screens use too."""

from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from courriel.errors import CourrielError
from courriel.project.mails import Project
from courriel.rendering.assets import IMAGE_TYPES
from courriel.settings import Settings
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.images import (
    MAX_IMAGE_BYTES,
    Image,
    Uses,
    add_image,
    images_of,
    safe_stem,
    suffix_of,
    uses_of,
)
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.undo import Done, Undo

# An SVG file can hold scripts, which must not run with the studio's rights.
_IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


@dataclass(frozen=True)
class Images:
    settings: Settings
    project: Project
    folders: Folders
    drafts: Drafts
    changes: Changes
    undo: Undo

    def routes(self) -> list[Route]:
        return [
            Route("/images", self.page),
            form_route("/images/delete", self.delete),
            Route("/assets", self.upload, methods=["POST"]),
            Route("/assets/{name:path}", self.image),
        ]

    def page(self, request: Request) -> Response:
        images = images_of(self.project, self.folders)
        context = {
            "images": images,
            "uses": self._uses(request, images),
            "asset_url": self.settings.asset_url,
            "limit": MAX_IMAGE_BYTES,
        }
        return render(request, "brand/pages/images.html", context)

    def image(self, request: Request) -> Response:
        path = self.folders.path_of(f"templates/_assets/{request.path_params['name']}")
        media_type = IMAGE_TYPES.get(path.suffix.lower())
        if not media_type or (data := self.folders.files().read(path)) is None:
            raise HTTPException(404, "")
        return Response(data, 200, {"Content-Security-Policy": _IMAGE_POLICY}, media_type)

    async def upload(self, request: Request) -> Response:
        """The body is the file, and the query has its `name`."""
        return await run_in_threadpool(self._keep, request, await request.body())

    def delete(self, request: Request, form: Form) -> Response:
        _ = gettext_for(request)
        name = form["name"]
        images = [each for each in images_of(self.project, self.folders) if each.name == name]
        if not images:
            raise HTTPException(404, "")
        if users := self._uses(request, images).templates[name]:
            raise CourrielError(_("%(file)s uses this image.", file=min(users)))
        take_back = self.undo.discard([self.project.path(f"_assets/{name}")])
        done = Done(_("Deleted %(name)s.", name=name), take_back, "/images")
        return self.undo.redirect(done, "/images")

    def _uses(self, request: Request, images: list[Image]) -> Uses:
        """An image counts as used if either the saved files or this page's drafts name it."""
        drafts = self.drafts.contents(page_of(request))
        views = [self.folders.files(), *([self.folders.files(drafts)] if drafts else [])]
        return uses_of(self.project, images, views)

    def _keep(self, request: Request, data: bytes) -> Response:
        filename = request.query_params.get("name", "")[:200]
        stem, suffix = safe_stem(filename), suffix_of(data)
        image = None
        is_whole = suffix == ".svg" or Image.of(filename, data).width
        if suffix and is_whole and len(data) <= MAX_IMAGE_BYTES:
            image = add_image(self.project, self.folders, stem, suffix, data)
            self.changes.publish(Topic.FILES)
        context = {
            "filename": filename,
            "image": image,
            "wanted": f"{stem}{suffix}",
            "limit": MAX_IMAGE_BYTES if len(data) > MAX_IMAGE_BYTES else None,
        }
        html = bytes(render(request, "brand/pages/uploaded.html", context).body).decode()
        return JSONResponse({"name": image and image.name, "toast": html})
