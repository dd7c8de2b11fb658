from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from courriel.checks.rendered import GMAIL_CLIP_BYTES
from courriel.errors import CourrielError, did_you_mean
from courriel.i18n.pseudo import PSEUDO_LOCALES
from courriel_studio.editor.drafts import page_of
from courriel_studio.editor.sources import sources_for
from courriel_studio.editor.variables import variables_of
from courriel_studio.preview.columns import column, failures, raw_message
from courriel_studio.preview.documents import frame_response
from courriel_studio.preview.frames import Frame
from courriel_studio.preview.previews import sample_names
from courriel_studio.preview.view import MAX_WIDTH, MIN_WIDTH, View
from courriel_studio.shell.downloads import download
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of


def mail_page(request: Request) -> Response:
    studio, name = studio_of(request), request.path_params["name"]
    studio.priority.claim()
    mails, locales = studio.mails(), studio.locales()
    # An open page outlives its mail's folder, since it may hold unsaved work.
    if name not in mails and "hx-request" not in request.headers:
        raise HTTPException(404, did_you_mean(name, mails) or "")
    samples = sample_names(studio.project, name)
    view = View.from_query(name, request.query_params, locales, samples[0])
    page = page_of(request)
    drafts = studio.drafts.contents(page)
    files = studio.files(drafts)
    columns = []
    for frame in view.frames():
        preview = studio.previews.get(name, frame.locale, frame.sample, drafts)
        columns.append(column(frame, preview, view.part, studio.settings))
    context = {
        "view": view,
        "mails": mails,
        "samples": list(dict.fromkeys([*samples, view.sample])),
        "locales": list(dict.fromkeys([*locales, *view.locales, *PSEUDO_LOCALES])),
        "columns": columns,
        "failures": failures(columns, files),
        "sources": sources_for(studio, view, page),
        "variables": variables_of(studio, view, files) if view.panel == "variables" else [],
        "clip_bytes": GMAIL_CLIP_BYTES,
        "widths": (MIN_WIDTH, MAX_WIDTH),
    }
    studio.priority.claim()
    return render(request, "preview/pages/mail.html", context)


def bare_render(request: Request) -> Response:
    studio, suffix = studio_of(request), request.path_params["suffix"]
    frame = Frame.from_query(request.path_params["name"], request.query_params)
    preview = studio.previews.get(frame.name, frame.locale, frame.sample)
    if suffix == "html" and frame.scheme:  # in a frame of a page, which shows any error itself
        return frame_response(frame.html(preview))
    try:
        mail = preview.require()
    except CourrielError as error:
        return PlainTextResponse(str(error), 422 if frame.name in studio.mails() else 404)
    if suffix == "html":
        return frame_response(frame.html(preview))
    if suffix == "txt":
        return PlainTextResponse(mail.text)
    if suffix == "eml":
        filename = f"{frame.name.replace('/', '-')}.{mail.locale}.eml"
        return download(raw_message(mail, studio.settings), filename, "message/rfc822")
    raise HTTPException(404, "")


async def findings(request: Request) -> Response:
    studio, name = studio_of(request), request.path_params["name"]
    drafts = studio.drafts.contents(page_of(request))
    review = await studio.reviews.get(request, name, drafts)
    if review is None:
        return Response(status_code=204)
    return render(request, "preview/pages/findings.html", {"name": name, "review": review})


routes = [
    Route("/templates/{name:path}", mail_page),
    Route("/preview/{name:path}.{suffix}", bare_render),
    Route("/findings/{name:path}", findings),
]
