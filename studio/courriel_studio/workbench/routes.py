"""The workbench's addresses, and what its forms do. No mail's name starts with `_`."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from courriel.checks.rendered import SUBJECT_MAX_CHARS
from courriel.errors import CourrielError
from courriel.i18n.languages import locate_catalog
from courriel.i18n.locales import formats_for, normalize
from courriel.i18n.source import N_
from courriel.translating.faults import Fault
from courriel.translating.update import add_locale
from courriel_studio.preview.documents import browser_html, in_scheme
from courriel_studio.preview.previews import sample_names
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of
from courriel_studio.workbench import saving
from courriel_studio.workbench.languages import names_for
from courriel_studio.workbench.rehearsal import Typing, rehearse
from courriel_studio.workbench.saving import SaveOutcome
from courriel_studio.workbench.sheet import Sheet
from courriel_studio.workbench.views import home, mail_page

_STATUS = {SaveOutcome.SAVED: 200, SaveOutcome.CONFLICT: 409, SaveOutcome.REFUSED: 422}


def add_language(request: Request, form: Form) -> Response:
    studio = studio_of(request)
    name = names_for(request).code_for(form["language"])
    locale = normalize(name)
    if not locale or not formats_for(locale):
        _ = gettext_for(request)
        raise CourrielError(
            _("There is no language “%(name)s”. Pick one from the list.", name=name)
        )
    studio.confine(locate_catalog(studio.settings, locale))
    add_locale(studio.settings, locale)
    studio.changes.publish("files")
    return Response(status_code=204, headers={"HX-Redirect": f"/translate?locale={locale}"})


def save(request: Request, form: Form) -> Response:
    studio, id = studio_of(request), form["string"]
    typed = form.all(f"forms.{id}")
    fuzzy = bool(form["fuzzy"])
    result = saving.save(studio, form["locale"], id, form["version"], typed, fuzzy=fuzzy)
    if result is None:
        _ = gettext_for(request)
        raise CourrielError(_("This string has left the templates. Copy your text before you go."))
    outcome, row = result
    context = {
        "row": row,
        "typed": None if outcome is SaveOutcome.SAVED else saving.tidy(row, typed),
        "outcome": outcome,
        "names": names_for(request),
    }
    return render(request, "workbench/pages/saved.html", context, status=_STATUS[outcome])


def try_drafts(request: Request, form: Form) -> Response:
    """Check the current string as it is typed, and render a mail with all that is unsaved."""
    studio = studio_of(request)
    sheet = Sheet(studio, form["locale"])
    rows = {id: row for id in form.all("draft") if (row := sheet.find(id))}
    drafts = {id: saving.tidy(row, form.all(f"forms.{id}")) for id, row in rows.items()}
    current = rows.get(form["current"])
    problems = current.problems(drafts[current.id]) if current else []
    answer: dict[str, object] = {}
    subjects = sheet.subjects_with(current) if current else []
    if name := form["mail"] or next(iter(subjects), None):
        index = form["form"][:2]
        typing = Typing(drafts, form["current"], int(index) if index.isdecimal() else 0)
        sample = form["sample"] or sample_names(studio.project, name)[0]
        try:
            mail, pieces = rehearse(studio, sheet, name, sample, typing)
        except CourrielError as error:
            answer["error"] = str(error)
        else:
            answer["mail"] = {
                "subject": mail.subject,
                "preheader": mail.preheader,
                "html": in_scheme(browser_html(mail), "light"),
                "text": mail.text,
                "pieces": [vars(piece) for piece in pieces],
            }
            if name in subjects:
                problems += _subject_problems(mail.subject, typing.form)
    if current:
        context = {"row": current, "forms": drafts[current.id], "problems": problems}
        checks = render(request, "workbench/pages/checks.html", context)
        answer["problems"] = bytes(checks.body).decode()
    return JSONResponse(answer)


def _subject_problems(subject: str, form: int) -> list[Fault]:
    if len(subject) <= SUBJECT_MAX_CHARS:
        return []
    wording = N_("Inboxes will cut this subject. Its length is %(what)s.")
    return [Fault("long-subject", "warning", wording, f"{len(subject)}/{SUBJECT_MAX_CHARS}", form)]


routes = [
    Route("/translate", home),
    form_route("/translate/_languages", add_language),
    form_route("/translate/_save", save),
    form_route("/translate/_try", try_drafts),
    Route("/translate/{name:path}", mail_page),
]
