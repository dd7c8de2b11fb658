import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.editing.spots import Spot
from courriel.editing.text_part import text_part_name
from courriel.editing.tree import tree_of
from courriel.english import English
from courriel.errors import CourrielError
from courriel.mail import Mail
from courriel.project.mails import BodyFormat
from courriel.rendering.renderer import Renderer
from courriel_studio.blocks.library import Library
from courriel_studio.blocks.saving import as_partial
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for, told
from courriel_studio.shell.rendering import render, render_text
from courriel_studio.workspace.documents import browser_html, frame_response, in_scheme
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.images import images_of
from courriel_studio.workspace.renders import sample_names
from courriel_studio.workspace.steps import Step

_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_BODY = re.compile(r"<mj-body\b.*</mj-body>", re.DOTALL)


@dataclass(frozen=True)
class Blocks:
    renderer: Renderer
    folders: Folders
    drafts: Drafts

    def routes(self) -> list[Route]:
        return [
            Route("/blocks", self.menu),
            Route("/blocks/thumbnail", self.thumbnail),
            Route("/blocks/images", self.images),
            form_route("/blocks/image", self.image),
            form_route("/blocks/save", self.save),
        ]

    def menu(self, request: Request) -> Response:
        mail, page = request.query_params.get("mail", ""), page_of(request)
        files = self.folders.files(self.drafts.contents(page))
        is_mjml = self.renderer.project.mail_files(mail, files).body is BodyFormat.MJML
        library = self._library(mail, page) if is_mjml else None
        context = {
            "problem": self._layout_problem(mail, page) if library else None,
            "starters": {block.id: block for block in library.starters()} if library else {},
            "own": library.own() if library else [],
            # A frame's request has no header to name the page whose drafts it should show.
            "thumbnail": "/blocks/thumbnail?" + urlencode({"mail": mail, "page": page}),
        }
        return render(request, "blocks/pages/menu.html", context)

    def thumbnail(self, request: Request) -> Response:
        mail, page, id = (request.query_params.get(key, "") for key in ("mail", "page", "block"))
        try:
            html = in_scheme(browser_html(self._alone(mail, page, id)), "light")
        except CourrielError as error:  # such as a partial that needs another mail's data
            context = {"problem": told(request, error.message)}
            html = render_text("blocks/pages/unshown.html", context, languages="", root="")
        return frame_response(html)

    def images(self, request: Request) -> Response:
        images = images_of(self.renderer.project, self.folders)
        context = {"images": images, "chosen": request.query_params.get("chosen")}
        return render(request, "blocks/pages/images.html", context)

    def image(self, request: Request, form: Form) -> Response:
        _ = gettext_for(request)
        for image in images_of(self.renderer.project, self.folders):
            if image.name == form["image"]:
                library = self._library(form["mail"], page_of(request))
                block = library.image(image, form["description"])
                chosen = {"source": block.source, "tag": block.tag, "text": block.text}
                return Response(None, 204, {"HX-Trigger": json.dumps({"blocks:chosen": chosen})})
        raise CourrielError(_("Choose an image first."))

    def save(self, request: Request, form: Form) -> Response:
        """A refusal is answered in the dialog, since a toast would lie behind it."""
        step = Step(self.folders, self.drafts.of(page_of(request)))
        try:
            self._save(request, form, step)
        except CourrielError as error:
            return step.response(problem=told(request, error))
        return step.response()

    def _save(self, request: Request, form: Form, step: Step) -> None:
        _ = gettext_for(request)
        project, (template, index) = self.renderer.project, Spot.parse(form["spot"])
        tree = tree_of(step.read(project.path(template)))
        node = next(iter(tree.nodes[index:]), None)
        if not node or node.tag != form["tag"]:
            raise CourrielError(_("That element has changed meanwhile. Select it again."))
        name = re.sub(r"\W+", "_", form["name"].removesuffix(".mjml")).strip("_").lower()[:60]
        if not name:
            raise CourrielError(_("Use letters or digits in the name."))
        stem = f"_partials/{name}"
        if any(step.files.read(project.path(stem + end)) is not None for end in (".mjml", ".txt")):
            raise CourrielError(_("There is a block %(name)s already.", name=name))
        twin = step.read(project.path(text_part_name(template)))
        files = as_partial(template, tree, node, stem, twin)
        drafts = self.drafts.contents(page_of(request))
        written = {project.path(file): text.encode() for file, text in files.items()}
        if not self._renders_alike(form["mail"], drafts, drafts | written):
            raise CourrielError(_("This element depends on the code around it, so it cannot move."))
        for file, text in files.items():
            step.write(project.path(file), text)

    def _library(self, mail: str, page: str) -> Library:
        drafts = self.drafts.contents(page)
        return Library(self.renderer.project, mail, self.folders.files(drafts), drafts)

    def _layout_problem(self, mail: str, page: str) -> CourrielError | None:
        """An error that even an empty block has. Every thumbnail would repeat it."""
        try:
            self._alone(mail, page, "space")
        except CourrielError as error:
            return error
        return None

    def _alone(self, mail: str, page: str, id: str) -> Mail:
        """The mail with only this block for a body, so that the block has the mail's look."""
        library = self._library(mail, page)
        if not (block := library.find(id)):
            raise CourrielError(English("there is no block %(id)r", id=id))
        context = {"block": block, "library": library}
        body = render_text("blocks/pages/alone.mjml", context, languages="", root="")
        document = block.header + _BODY.sub(lambda _: body, library.document_text)
        return self._render(
            mail, self.drafts.contents(page) | {library.document: document.encode()}
        )

    def _render(self, mail: str, drafts: Mapping[Path, bytes]) -> Mail:
        project, files = self.renderer.project, self.folders.files(drafts)
        context = project.sample(mail, sample_names(project, mail)[0], files)
        return self.renderer.render(mail, context, files=files)

    def _renders_alike(
        self, mail: str, before: Mapping[Path, bytes], after: Mapping[Path, bytes]
    ) -> bool:
        """Raises if the mail is broken already, since nothing can be compared then."""
        old = self._render(mail, before)
        try:
            new = self._render(mail, after)
        except CourrielError:
            return False
        # The partial is indented less, which HTML does not show.
        return (old.text, _INDENT.sub("", old.html)) == (new.text, _INDENT.sub("", new.html))
