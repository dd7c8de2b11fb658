import math
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.scaffold.new_mail import create_mail
from courriel_studio.gallery.search import matching
from courriel_studio.preview.frames import Frame
from courriel_studio.preview.previews import sample_names
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of

_CARDS_A_PAGE = 30
_DESTINATIONS = 20


def gallery(request: Request) -> Response:
    query = request.query_params.get("q", "")
    mails = matching(studio_of(request), query)
    pages = max(math.ceil(len(mails) / _CARDS_A_PAGE), 1)
    asked = request.query_params.get("page", "")[:6]
    page = min(max(int(asked), 1), pages) if asked.isdecimal() else 1
    context = {
        "query": query,
        "total": len(mails),
        "mails": mails[(page - 1) * _CARDS_A_PAGE : page * _CARDS_A_PAGE],
        "page": page,
        "pages": pages,
    }
    return render(request, "gallery/pages/gallery.html", context)


def thumbnail(request: Request) -> Response:
    studio, name = studio_of(request), request.path_params["name"]
    sample = sample_names(studio.project, name)[0]
    frame = Frame(name, studio.locales()[0], sample, "light")
    preview = studio.previews.get(name, frame.locale, sample, after=studio.priority)
    # The frame repaints when its URL changes.
    src = f"{frame.url()}&version={hash(preview.mail):x}"
    context = {"name": name, "preview": preview, "src": src}
    return render(request, "gallery/pages/thumbnail.html", context)


async def status(request: Request) -> Response:
    review = await studio_of(request).reviews.get(request, request.path_params["name"])
    if review is None:
        return Response(status_code=204)
    return render(request, "gallery/pages/status.html", {"review": review})


def switcher(request: Request) -> Response:
    mails = matching(studio_of(request), request.query_params.get("q", ""))
    return render(request, "gallery/pages/destinations.html", {"mails": mails[:_DESTINATIONS]})


def create(request: Request, form: Form) -> Response:
    studio, name = studio_of(request), form["name"].strip()
    create_mail(studio.project, name, like=form["like"] or None)
    studio.changes.publish("files")
    page = f"/templates/{quote(name)}?edit={quote(f'templates/{name}/body.mjml')}"
    return Response(status_code=204, headers={"HX-Redirect": page})


routes = [
    Route("/", gallery),
    Route("/thumbnails/{name:path}", thumbnail),
    Route("/status/{name:path}", status),
    Route("/switcher", switcher),
    form_route("/mails", create),
]
