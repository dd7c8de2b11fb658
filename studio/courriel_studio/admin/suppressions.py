"""The addresses that must not be mailed: listing, adding, lifting and importing them."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from courriel.errors import CourrielError
from courriel_studio.admin.access import Visit
from courriel_studio.admin.outcomes import UNCHANGED, pending_outcome, redirect_with
from courriel_studio.shell.language import gettext_for
from courriel_worker.operations.rows import LARGEST_ID
from courriel_worker.operations.search import PAGE_SIZE, bare_address
from courriel_worker.operations.suppressing import add_suppression, import_suppressions
from courriel_worker.suppressions.exports import read_export
from courriel_worker.suppressions.records import SuppressionType, find_suppressions, lift

_PATH = "/suppressions"


def show(visit: Visit, status: int = 200, **news: object) -> Response:
    query = visit.request.query_params
    chosen = {key: value for key in ("q", "type", "all") if (value := query.get(key, "").strip())}
    try:
        reason = SuppressionType(chosen["type"]) if "type" in chosen else None
        before = min(abs(int(query.get("before") or 0)), LARGEST_ID)
    except ValueError:
        _ = gettext_for(visit.request)
        raise HTTPException(400, _("A filter or a page in this address is not valid.")) from None
    found = find_suppressions(
        visit.conn,
        visit.settings.environment,
        address=bare_address(chosen["q"]) if "q" in chosen else None,
        reason=reason,
        past="all" in chosen,
        before=before or None,
        limit=PAGE_SIZE + 1,
    )
    return visit.render(
        "suppressions",
        status,
        found=found[:PAGE_SIZE],
        older=found[PAGE_SIZE - 1].id if found[PAGE_SIZE:] else None,
        before=before,
        chosen=chosen,
        reasons=list(SuppressionType),
        outcome=pending_outcome(visit.request),
        **news,
    )


def add(visit: Visit) -> Response:
    typed = {name: visit.form.get(name, "").strip() for name in ("address", "mailing_list", "note")}
    try:
        mailing_list = typed["mailing_list"] or None
        is_new = add_suppression(
            visit.operator, typed["address"], mailing_list=mailing_list, note=typed["note"]
        )
    except CourrielError as error:
        return show(visit, 400, refusal=error, typed=typed)
    return redirect_with(visit.request, _PATH, "added" if is_new else "known")


def lift_one(visit: Visit) -> Response:
    ids, note = [min(visit.request.path_params["id"], LARGEST_ID)], visit.form.get("note", "")
    lift(visit.conn, visit.settings.environment, ids, by=visit.user.name, note=note)
    # The form's address carries the list's filters, so that the operator keeps their place.
    return redirect_with(visit.request, _PATH, "lifted", visit.request.url.query)


def not_done(request: Request) -> Response:
    return redirect_with(request, _PATH, UNCHANGED, request.url.query)


def import_file(visit: Visit) -> Response:
    """Answers with the page itself, since its report is too long for a cookie.

    Sending the form again is harmless: it adds no one twice, and brings back no one who was lifted.
    """
    chosen = visit.form.get("type")
    if not visit.upload or (chosen and chosen not in list(SuppressionType)):
        raise HTTPException(400)
    name, data = visit.upload
    try:
        export = read_export(
            data, Path(Path(name).name), SuppressionType(chosen) if chosen else None
        )
    except CourrielError as error:
        return show(visit, 400, refusal=error)
    added = import_suppressions(visit.operator, export)
    return show(visit, export=export, added=added)
