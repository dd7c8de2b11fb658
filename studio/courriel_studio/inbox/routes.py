from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.errors import CourrielError
from courriel.message.reader import read_message
from courriel_studio.editor.drafts import page_of
from courriel_studio.preview.columns import TEST_RECIPIENT
from courriel_studio.preview.documents import frame_response, in_scheme, with_images_embedded
from courriel_studio.preview.view import MAX_LOCALES
from courriel_studio.shell.downloads import download
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of

_RAW_BYTES_SHOWN = 300_000


def inbox(request: Request) -> Response:
    """With no mail chosen, it follows the newest."""
    delivery = studio_of(request).delivery
    arrivals = delivery.mailbox.arrivals()
    chosen = request.query_params.get("mail")
    arrival = next((each for each in arrivals if each.id == chosen), next(iter(arrivals), None))
    data = (delivery.mailbox.data(arrival.id) if arrival else None) or b""
    context = {
        "delivery": delivery,
        "arrivals": arrivals,
        "arrival": arrival,
        "mail": read_message(data),
        "raw": data[:_RAW_BYTES_SHOWN].decode(errors="replace"),
        "raw_is_cut": len(data) > _RAW_BYTES_SHOWN,
        "part": request.query_params.get("view", "html"),
    }
    return render(request, "inbox/pages/inbox.html", context)


def body(request: Request) -> Response:
    mail = read_message(_data(request))
    return frame_response(in_scheme(with_images_embedded(mail.html, mail.images), "light"))


def message(request: Request) -> Response:
    return download(_data(request), f"{request.path_params['id']}.eml", "message/rfc822")


def attachment(request: Request) -> Response:
    attachments, number = read_message(_data(request)).attachments, request.path_params["number"]
    if number >= len(attachments):
        raise HTTPException(404, "")
    return download(attachments[number].data, attachments[number].filename)


def outbox_row(request: Request) -> Response:
    from courriel_studio.inbox.outbox import row_behind

    row = None
    with suppress(CourrielError):  # the page already says why there is no database
        row = row_behind(studio_of(request), request.query_params.get("message_id", ""))
    return render(request, "inbox/pages/row.html", {"row": row})


def send(request: Request, form: Form) -> Response:
    from courriel_studio.inbox.outbox import send_test

    studio = studio_of(request)
    locales = form.all("locale")[:MAX_LOCALES] or [""]
    to = form["to"].strip() or TEST_RECIPIENT
    receipts = send_test(studio, form["mail"], locales, form["sample"] or "default", to)
    context = {
        "to": to,
        "queued": sum(receipt.outcome == "queued" for receipt in receipts),
        "unsaved": bool(studio.drafts.of(page_of(request))),
    }
    return render(request, "inbox/pages/sent.html", context, headers={"HX-Trigger": "studio:sent"})


def clear(request: Request) -> Response:
    studio = studio_of(request)
    studio.delivery.mailbox.clear()
    studio.changes.publish("delivery")
    return Response(status_code=204)


def _data(request: Request) -> bytes:
    data = studio_of(request).delivery.mailbox.data(request.path_params["id"])
    if data is None:
        raise HTTPException(404, "")
    return data


routes = [
    Route("/inbox", inbox),
    Route("/inbox", clear, methods=["DELETE"]),
    Route("/inbox/row", outbox_row),
    Route("/inbox/{id:int}.html", body),
    Route("/inbox/{id:int}.eml", message),
    Route("/inbox/{id:int}/attachments/{number:int}", attachment),
    form_route("/tests", send),
]
