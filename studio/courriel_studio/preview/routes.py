"""A mail's page, its bare renders and its findings."""

from dataclasses import dataclass, replace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from courriel.errors import CourrielError, did_you_mean
from courriel.i18n.languages import available_locales
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.project.mails import Project
from courriel.rendering.clients import GMAIL_CLIP_BYTES, Client
from courriel.settings import Settings
from courriel_studio.editor.tabs import tabs_for
from courriel_studio.editor.variables import variables_of
from courriel_studio.preview.columns import column, failures
from courriel_studio.preview.view import MAX_WIDTH, MIN_WIDTH, View
from courriel_studio.shell.assets import download
from courriel_studio.shell.language import told
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.clients import ALL_CLIENTS, clients_named, losses_in, require_client
from courriel_studio.workspace.documents import frame_response
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.renders import Previews, sample_names
from courriel_studio.workspace.reviews import Reviews
from courriel_studio.workspace.sending import raw_message, relay_host


@dataclass(frozen=True)
class MailPage:
    settings: Settings
    project: Project
    folders: Folders
    drafts: Drafts
    previews: Previews
    reviews: Reviews

    def routes(self) -> list[Route]:
        return [
            Route("/templates/{name:path}", self.mail_page),
            Route("/preview/{name:path}.{suffix}", self.bare_render),
            Route("/findings/{name:path}", self.findings),
        ]

    def mail_page(self, request: Request) -> Response:
        name = request.path_params["name"]
        mails, locales = self.project.mails(), available_locales(self.settings)
        # An open page outlives its mail's folder, since it may hold unsaved work.
        if name not in mails and "hx-request" not in request.headers:
            raise HTTPException(404, did_you_mean(name, mails) or "")
        require_client(request.query_params, ALL_CLIENTS)
        samples = sample_names(self.project, name)
        view = View.from_query(name, request.query_params, locales, samples[0])
        page = page_of(request)
        drafts = self.drafts.contents(page)
        files = self.folders.files(drafts)
        columns = []
        for frame in view.frames():
            # Only the HTML view may have the design panel's marks: the others show what is sent.
            shown = frame if view.part == "html" else replace(frame, inspect=False)
            preview = shown.preview(self.previews, drafts)
            columns.append(column(frame, preview, view.part, self.settings))
        losses = []
        for client in clients_named(view.client):
            marked = self.previews.get(name, view.locales[0], view.sample, drafts, inspect=True)
            losses.append(losses_in(client, marked, self.project, files))
        variables = (
            variables_of(self.project, name, view.sample, files)
            if view.panel == "variables"
            else []
        )
        context = {
            "view": view,
            "mails": mails,
            "body": self.project.mail_files(name, files).body,
            "samples": list(dict.fromkeys([*samples, view.sample])),
            "locales": list(dict.fromkeys([*locales, *view.locales, *PSEUDO_LOCALES])),
            "columns": columns,
            "clients": ["", *Client, ALL_CLIENTS],
            "losses": losses,
            "failures": failures(columns, files),
            "tabs": tabs_for(
                self.project, self.folders, name, view.sample, view.edit, self.drafts.of(page)
            ),
            "translated": locales[1:],
            "sender": self.settings.sender,
            "relay": relay_host(self.settings),
            "folders": self.folders,
            "variables": variables,
            "clip_bytes": GMAIL_CLIP_BYTES,
            "widths": (MIN_WIDTH, MAX_WIDTH),
        }
        return render(request, "preview/pages/mail.html", context)

    def bare_render(self, request: Request) -> Response:
        suffix = request.path_params["suffix"]
        require_client(request.query_params)
        frame = Frame.from_query(request.path_params["name"], request.query_params)
        # A link can set no header, so a download names its page in the URL.
        drafts = self.drafts.contents(request.query_params.get("page", ""))
        if suffix == "html" and frame.scheme:  # in a frame of a page, which shows any error itself
            return frame_response(frame.html(frame.preview(self.previews, drafts)))
        preview = self.previews.get(frame.name, frame.locale, frame.sample, drafts)
        try:
            mail = preview.require()
        except CourrielError as error:
            status = 422 if frame.name in self.project.mails() else 404
            return PlainTextResponse(told(request, error), status)
        if suffix == "html":
            return frame_response(frame.html(preview))
        if suffix == "txt":
            return PlainTextResponse(mail.text)
        if suffix == "eml":
            filename = f"{frame.name.replace('/', '-')}.{mail.locale}.eml"
            return download(raw_message(mail, self.settings), filename, "message/rfc822")
        raise HTTPException(404, "")

    async def findings(self, request: Request) -> Response:
        name = request.path_params["name"]
        drafts = self.drafts.contents(page_of(request))
        review = await self.reviews.get(request, name, drafts)
        if review is None:
            return Response(status_code=204)
        context = {"name": name, "review": review, "folders": self.folders}
        return render(request, "preview/pages/findings.html", context)
