"""The page that exports and imports strings, and the one that shows what an import changes."""

import tempfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.errors import CourrielError
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import normalize
from courriel.project.mails import Project
from courriel.settings import Settings
from courriel.translating.exchange.files import (
    FORMATS,
    PACKAGE,
    read_strings,
    rows_to_export,
    write_strings,
)
from courriel.translating.exchange.importing import (
    ImportOutcome,
    Plan,
    apply_import,
    locale_of,
    plan_import,
)
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet
from courriel_studio.exchange.uploads import Upload, Uploads
from courriel_studio.export.site import export_gallery
from courriel_studio.shell.assets import download
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, Topic

MAX_UPLOAD_BYTES = 16 * 10**6
"""Under the studio's limit on a request, with room for the form around the file."""
LISTED = 300


class Exchange:
    def __init__(self, settings: Settings, folders: Folders, changes: Changes) -> None:
        self._settings = settings
        self._folders = folders
        self._changes = changes
        self._uploads = Uploads()

    def routes(self) -> list[Route]:
        return [
            Route("/exchange", self.page),
            Route("/exchange/count", self.count),
            Route("/exchange/download", self.download),
            Route("/exchange/imports", self.upload, methods=["POST"]),
            Route("/exchange/imports/{token}", self.review),
            form_route("/exchange/imports/{token}", self.confirm),
        ]

    def page(self, request: Request, problem: str = "", status: int = 200) -> Response:
        locales, asked = list(catalog_paths(self._settings)), request.query_params
        context = {
            "locales": locales,
            "locale": normalize(asked.get("locale", "")),
            "mails": Project(self._settings).mails(),
            "mail": asked.get("mail"),
            "max_bytes": MAX_UPLOAD_BYTES,
            "problem": problem,
        }
        return render(request, "exchange/pages/exchange.html", context, status=status)

    def count(self, request: Request) -> Response:
        """Agencies charge by the word."""
        try:
            rows = self._chosen(request)[1]
        except CourrielError as error:
            return render(request, "exchange/pages/count.html", {"problem": error})
        words = sum(len(text.split()) for row in rows for text in row.source.texts)
        context = {"problem": "", "strings": len(rows), "words": words}
        return render(request, "exchange/pages/count.html", context)

    def download(self, request: Request) -> Response:
        asked = request.query_params
        sheet, rows = self._chosen(request)
        mails = [asked["mail"]] if asked.get("mail") else []
        suffix = asked["format"] if asked.get("format") in FORMATS else FORMATS[0]
        name = "-".join([*mails, sheet.locale]).replace("/", "-") + suffix
        if "previews" not in asked:
            return download(write_strings(sheet, rows, name), name)
        with tempfile.TemporaryDirectory() as folder:
            export_gallery(replace(self._settings, languages=(sheet.locale,)), Path(folder), mails)
            data = write_strings(sheet, rows, name + PACKAGE, Path(folder))
        return download(data, name + PACKAGE)

    async def upload(self, request: Request) -> Response:
        async with request.form(max_files=1) as form:
            name, data = "", b""
            if isinstance(file := form.get("file"), UploadFile):
                name, data = file.filename or "", await file.read()
        return await run_in_threadpool(self._receive, name, data)

    def review(self, request: Request) -> Response:
        upload = self._uploads.get(request.path_params["token"])
        if upload is None:
            _ = gettext_for(request)
            return self.page(request, _("That file is no longer kept. Choose it again."), 404)
        if upload.done:
            return self._report(request, upload, upload.done, view=None)
        plan = plan_import(self._sheet(upload.locale), upload.returned)
        return self._report(request, upload, plan, view=upload.show(plan))

    def confirm(self, request: Request, form: Form) -> Response:
        if upload := self._uploads.get(request.path_params["token"]):
            with upload.lock:
                if not upload.done:
                    upload.done = self._apply(request, upload, form)
                    upload.shown = {}
                    self._changes.publish(Topic.FILES)
        return Response(status_code=204, headers={"HX-Redirect": request.url.path})

    def _apply(self, request: Request, upload: Upload, form: Form) -> Plan:
        if not (shown := upload.shown.get(form["view"])):
            _ = gettext_for(request)
            raise CourrielError(_("This form is out of date. Reload the page and try again."))
        return apply_import(upload.returned, shown, set(form.all("overwrite")), self._folders.files)

    def _receive(self, name: str, data: bytes) -> Response:
        name = PureWindowsPath(name).name[-200:] or "?"
        returned = read_strings(data, Path(name))
        locale = locale_of(self._settings, returned.locale)
        token = self._uploads.keep(Upload(name, locale, returned))
        return Response(status_code=204, headers={"HX-Redirect": f"/exchange/imports/{token}"})

    def _report(self, request: Request, upload: Upload, plan: Plan, view: str | None) -> Response:
        # What needs a look comes first, so that it is not among those that are left unlisted.
        groups = {
            outcome: sorted(changes, key=lambda change: not change.reasons)
            for outcome in ImportOutcome
            if (changes := plan.having(outcome))
        }
        context = {"upload": upload, "plan": plan, "groups": groups, "view": view, "listed": LISTED}
        return render(request, "exchange/pages/import.html", context)

    def _chosen(self, request: Request) -> tuple[Sheet, list[StringRow]]:
        asked = request.query_params
        sheet = self._sheet(asked.get("locale", ""))
        mails = [asked["mail"]] if asked.get("mail") else []
        return sheet, rows_to_export(sheet, mails, todo="todo" in asked)

    def _sheet(self, locale: str) -> Sheet:
        return Sheet(self._settings, self._folders.files(), locale)
