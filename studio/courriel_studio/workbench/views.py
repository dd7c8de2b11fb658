"""The workbench's pages: the languages, a whole catalog, and one mail."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from courriel.errors import CourrielError, did_you_mean
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import nearest, normalize
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel.translating.review import Coverage
from courriel_studio.preview.previews import sample_names
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of
from courriel_studio.workbench.languages import names_for, survey
from courriel_studio.workbench.listing import list_rows
from courriel_studio.workbench.reading import in_reading_order
from courriel_studio.workbench.rehearsal import rehearse
from courriel_studio.workbench.sheet import Sheet


def home(request: Request) -> Response:
    if request.query_params.get("locale"):
        return _catalog_page(request)
    studio = studio_of(request)
    context = {"survey": survey(studio), "names": names_for(request), "pseudo": PSEUDO_LOCALES}
    return render(request, "workbench/pages/languages.html", context)


def _catalog_page(request: Request) -> Response:
    query = request.query_params
    sheet = Sheet(studio_of(request), query["locale"])
    search = query.get("q", "")[:200]
    state = query["state"] if query.get("state") in ("missing", "fuzzy", "broken") else ""
    start = query.get("start", "")[:9]
    keep = set(request.headers.get("workbench-keep", "").split())
    listing = list_rows(sheet, search, state, int(start) if start.isdecimal() else 0, keep)
    context = {"listing": listing, "search": search, "state": state}
    return render(request, "workbench/pages/catalog.html", _shared(request, sheet) | context)


def mail_page(request: Request) -> Response:
    studio, name = studio_of(request), request.path_params["name"]
    mails = studio.mails()
    if name not in mails:
        raise HTTPException(404, did_you_mean(name, mails) or "")
    samples = sample_names(studio.project, name)
    sample = request.query_params.get("sample") or samples[0]
    locale = _nearest_catalog(request)
    if locale is None:
        return RedirectResponse("/translate")
    sheet = Sheet(studio, locale)
    rows = sheet.rows_of(name)
    try:
        sections = in_reading_order(rows, *rehearse(studio, sheet, name, sample, None))
    except CourrielError:  # the preview pane says why
        sections = {"html": rows} if rows else {}
    context = {
        "name": name,
        "mails": mails,
        "sample": sample,
        "samples": samples,
        "sections": sections,
        "coverage": Coverage.of(row.state for row in rows),
    }
    return render(request, "workbench/pages/mail.html", _shared(request, sheet) | context)


def _nearest_catalog(request: Request) -> str | None:
    """The source language has no catalog to edit, so a link from its preview opens another."""
    locales = catalog_paths(studio_of(request).settings)
    asked = normalize(request.query_params.get("locale", "")) or "und"
    return next(iter([*nearest(asked, locales), *locales]), None)


def _shared(request: Request, sheet: Sheet) -> dict[str, Any]:
    return {
        "locale": sheet.locale,
        "locales": list(catalog_paths(studio_of(request).settings)),
        "names": names_for(request),
        "failures": list(sheet.strings.failures.values()),
    }
