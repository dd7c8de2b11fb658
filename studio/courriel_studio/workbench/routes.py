"""The workbench's pages, and what its forms do.

Addresses that are not a mail's page start with `_`, which no mail's name can.
"""

from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from courriel.errors import CourrielError, did_you_mean
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import formats_for, is_same_locale, normalize, source_locale
from courriel.i18n.names import locale_named
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel.translating.memory import Memory
from courriel.translating.review import Coverage, TranslationState
from courriel.translating.sheet import Sheet
from courriel.translating.update import add_locale
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for, told
from courriel_studio.shell.rendering import render
from courriel_studio.workbench import saving
from courriel_studio.workbench.cards import Cards
from courriel_studio.workbench.glossary_page import GlossaryPage
from courriel_studio.workbench.languages import names_for, survey
from courriel_studio.workbench.listing import list_rows
from courriel_studio.workbench.preview import (
    Typing,
    in_reading_order,
    render_with_drafts,
    subject_overflow,
)
from courriel_studio.workbench.saving import SaveOutcome
from courriel_studio.workbench.sheets import Sheets
from courriel_studio.workspace.documents import browser_html, in_scheme
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.renders import sample_names
from courriel_studio.workspace.sending import relay_host

_FILTERS = (TranslationState.MISSING, TranslationState.FUZZY, TranslationState.BROKEN)
_STATUS = {SaveOutcome.SAVED: 200, SaveOutcome.CONFLICT: 409, SaveOutcome.REFUSED: 422}
_REFERENCE_COOKIE = "courriel-reference"
_YEAR_SECONDS = 365 * 24 * 3600


class Workbench:
    def __init__(
        self, settings: Settings, renderer: Renderer, folders: Folders, changes: Changes
    ) -> None:
        """The settings must offer every catalog: a language is translated before it is offered."""
        self.settings = settings
        self.renderer = renderer
        self.folders = folders
        self.changes = changes
        self.sheets = Sheets(settings, folders)

    def routes(self) -> list[Route]:
        return [
            Route("/translate", self.home),
            Route("/translate/_matches", self.matches),
            form_route("/translate/_languages", self.add_language),
            form_route("/translate/_reference", self.choose_reference),
            form_route("/translate/_fill", self.fill_exact_matches),
            form_route("/translate/_save", self.save),
            form_route("/translate/_try", self.try_drafts),
            *GlossaryPage(self.settings, self.folders, self.changes).routes(),
            Route("/translate/{name:path}", self.mail_page),
        ]

    def home(self, request: Request) -> Response:
        if request.query_params.get("locale"):
            return self._catalog_page(request)
        context = {
            "survey": survey(self.sheets),
            "names": names_for(request),
            "pseudo": PSEUDO_LOCALES,
        }
        return render(request, "workbench/pages/languages.html", context)

    def _catalog_page(self, request: Request) -> Response:
        query = request.query_params
        locale = self._catalog_asked(request)
        if locale is None:
            return self._no_catalog(request, "")
        sheet = self.sheets.of(locale)
        search = query.get("q", "")[:200]
        state = next((each for each in _FILTERS if each == query.get("state")), "")
        start = query.get("start", "")[:9]
        keep = set(request.headers.get("workbench-keep", "").split())
        listing = list_rows(sheet, search, state, int(start) if start.isdecimal() else 0, keep)
        context = {"listing": listing, "search": search, "state": state}
        return self._render(request, sheet, "catalog.html", context)

    def mail_page(self, request: Request) -> Response:
        name = request.path_params["name"]
        strings = self.sheets.strings()
        mails = list(strings.sources)
        if name not in mails:
            raise HTTPException(404, did_you_mean(name, mails) or "")
        samples = sample_names(self.renderer.project, name)
        sample = request.query_params.get("sample") or samples[0]
        locale = self._catalog_asked(request)
        if locale is None:
            return self._no_catalog(request, name)
        sheet = Sheet(self.settings, self.folders.files(), locale, strings)
        rows = sheet.rows_of(name)
        try:
            sections = in_reading_order(
                rows, *render_with_drafts(self.renderer, sheet, name, sample, None)
            )
        except CourrielError:  # the preview pane says why
            sections = {"html": rows} if rows else {}
        context = {
            "name": name,
            "mails": mails,
            "sample": sample,
            "samples": samples,
            "sections": sections,
            "relay": relay_host(self.settings),
            "coverage": Coverage.of(row.state for row in rows),
        }
        return self._render(request, sheet, "mail.html", context)

    def _catalog_asked(self, request: Request) -> str | None:
        """The URL's locale as its catalog spells it, which may be `fr_FR` for `fr`."""
        asked = normalize(request.query_params.get("locale", "")) or "und"
        locales = catalog_paths(self.settings)
        same = (locale for locale in locales if is_same_locale(locale, asked))
        return asked if asked in locales else next(same, None)

    def _no_catalog(self, request: Request, mail: str) -> Response:
        source = source_locale(self.settings.default_locale)
        locale = normalize(request.query_params.get("locale") or source)
        # An open page ignores a refresh that fails, so it keeps its unsaved text.
        if not locale or not formats_for(locale) or "hx-request" in request.headers:
            raise HTTPException(404, "")
        locales = list(catalog_paths(self.settings))
        if locale in (source, *PSEUDO_LOCALES):  # a preview links here with its own locale
            return RedirectResponse(
                _address(mail, locales[0]) if mail and locales else "/translate"
            )
        others = {other: _address(mail, other) for other in locales}
        context = {"locale": locale, "mail": mail, "others": others}
        return render(request, "workbench/pages/no_catalog.html", context)

    def add_language(self, request: Request, form: Form) -> Response:
        typed = form["language"].strip()[:64]
        locale = locale_named(typed, str(names_for(request).reader))
        if not locale:
            _ = gettext_for(request)
            raise CourrielError(
                _("There is no language “%(name)s”. Pick one from the list.", name=typed)
            )
        if locale not in catalog_paths(self.settings):
            self.sheets.catalog_path(locale)  # raises if it is behind a link out of the project
            add_locale(self.settings, locale)
            self.changes.publish(Topic.FILES)
        return Response(status_code=204, headers={"HX-Redirect": _address(form["mail"], locale)})

    def choose_reference(self, request: Request, form: Form) -> Response:
        """The language shown beside the source is one person's choice, so a cookie keeps it."""
        response = Response(status_code=204, headers={"HX-Trigger": "studio:files"})
        locale = normalize(form["reference"]) or ""
        response.set_cookie(_REFERENCE_COOKIE, locale, _YEAR_SECONDS, httponly=True)
        return response

    def matches(self, request: Request) -> Response:
        sheet = self.sheets.of(request.query_params.get("locale", ""))
        row = sheet.find(request.query_params.get("string", ""))
        matches = Memory(sheet).matches(row) if row else []
        context = {"row": row, "matches": matches, "own_catalogs": sheet.language.catalogs}
        return self._render(request, sheet, "matches.html", context)

    def fill_exact_matches(self, request: Request, form: Form) -> Response:
        locale = self.sheets.of(form["locale"]).locale
        count = saving.fill_exact_matches(self.sheets, locale)
        self.changes.publish(Topic.FILES)
        return render(request, "workbench/pages/filled.html", {"count": count, "locale": locale})

    def save(self, request: Request, form: Form) -> Response:
        id, locale, fuzzy = form["string"], normalize(form["locale"]) or "", bool(form["fuzzy"])
        typed = form.all(f"forms.{id}")
        # Only the button in a conflict's notice names the colleague's version.
        version = form["replacing"] or form["version"]
        saved = saving.save(self.sheets, locale, id, version, typed, fuzzy=fuzzy)
        if saved is None:
            _ = gettext_for(request)
            raise CourrielError(_("Not saved: this string has left the templates."))
        outcome, row, sheet = saved
        attempt = {"outcome": outcome, "forms": row.tidy(typed), "version": version, "fuzzy": fuzzy}
        context = {"row": row, "attempt": None if outcome is SaveOutcome.SAVED else attempt}
        return self._render(request, sheet, "saved.html", context, _STATUS[outcome])

    def try_drafts(self, request: Request, form: Form) -> Response:
        """Check the current string as it is typed, and render a mail with all that is unsaved."""
        sheet = self.sheets.of(form["locale"])
        rows = {id: row for id in form.all("draft") if (row := sheet.find(id))}
        drafts = {id: row.tidy(form.all(f"forms.{id}")) for id, row in rows.items()}
        current = rows.get(form["current"])
        answer: dict[str, object] = {}
        subjects = sheet.subjects_with(current) if current else []
        if name := form["mail"] or next(iter(subjects), None):
            index = form["form"][:2]
            typing = Typing(drafts, form["current"], int(index) if index.isdecimal() else 0)
            sample = form["sample"] or sample_names(self.renderer.project, name)[0]
            try:
                mail, pieces = render_with_drafts(self.renderer, sheet, name, sample, typing)
            except CourrielError as error:
                answer["error"] = told(request, error)
            else:
                answer["mail"] = {
                    "subject": mail.subject,
                    "preheader": mail.preheader,
                    "html": in_scheme(browser_html(mail), "light"),
                    "text": mail.text,
                    "pieces": [vars(piece) for piece in pieces],
                    "overflow": subject_overflow(mail.subject, pieces),
                }
        if current:
            context = {"row": current, "forms": drafts[current.id]}
            checks = self._render(request, sheet, "checks.html", context)
            answer["problems"] = bytes(checks.body).decode()
        return JSONResponse(answer)

    def _render(
        self, request: Request, sheet: Sheet, page: str, context: dict[str, Any], status: int = 200
    ) -> Response:
        shared = {
            "locale": sheet.locale,
            "locales": list(catalog_paths(self.settings)),
            "names": names_for(request),
            "cards": Cards(sheet, request.cookies.get(_REFERENCE_COOKIE, "")),
        }
        return render(request, f"workbench/pages/{page}", shared | context, status=status)


def _address(mail: str, locale: str) -> str:
    return f"/translate/{quote(mail)}?locale={locale}" if mail else f"/translate?locale={locale}"
