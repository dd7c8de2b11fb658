"""Sending a test, and the Inbox tab."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.english import English
from courriel.errors import CourrielError, MessageError
from courriel.message.reader import read_message
from courriel.project.mails import Project
from courriel_studio.inbox.delivery import Delivery
from courriel_studio.shell.assets import download
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.documents import frame_response, in_scheme, with_images_embedded
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import MAX_LOCALES
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.renders import Previews
from courriel_studio.workspace.sending import TEST_RECIPIENT

_RAW_BYTES_SHOWN = 300_000
_MAX_TO_CHARACTERS = 2000
# An address ends at a comma, a semicolon or a space. A name before it may hold any of them.
_ADDRESS = re.compile(r"""(?:"[^"]*"|[^"@])*@[^\s,;]*(?:\s*>)?|.+""", re.DOTALL)


@dataclass(frozen=True)
class Inbox:
    project: Project
    folders: Folders
    drafts: Drafts
    previews: Previews
    changes: Changes
    delivery: Delivery

    def routes(self) -> list[Route]:
        return [
            Route("/inbox", self.inbox),
            Route("/inbox", self.clear, methods=["DELETE"]),
            Route("/inbox/row", self.outbox_row),
            Route("/inbox/relayed", self.relayed),
            Route("/inbox/{id:int}.html", self.body),
            Route("/inbox/{id:int}.eml", self.message),
            Route("/inbox/{id:int}/attachments/{number:int}", self.attachment),
            Route("/inbox/{id:int}/{reaction}", self.react, methods=["POST"]),
            form_route("/tests", self.send),
        ]

    def inbox(self, request: Request) -> Response:
        """With no mail chosen, it follows the newest."""
        delivery = self.delivery
        arrivals = [] if delivery.relay else delivery.mailbox.arrivals()
        chosen = request.query_params.get("mail")
        arrival = next((each for each in arrivals if each.id == chosen), next(iter(arrivals), None))
        data = (delivery.mailbox.data(arrival.id) if arrival else None) or b""
        mail = read_message(data)
        context = {
            "delivery": delivery,
            "arrivals": arrivals,
            "arrival": arrival,
            "mail": mail,
            "raw": data[:_RAW_BYTES_SHOWN].decode(errors="replace"),
            "raw_is_cut": len(data) > _RAW_BYTES_SHOWN,
            "part": request.query_params.get("view", "html" if mail.html else "text"),
        }
        return render(request, "inbox/pages/inbox.html", context)

    def body(self, request: Request) -> Response:
        mail = read_message(self._data(request))
        return frame_response(in_scheme(with_images_embedded(mail.html, mail.images), "light"))

    def message(self, request: Request) -> Response:
        return download(self._data(request), f"{request.path_params['id']}.eml", "message/rfc822")

    def attachment(self, request: Request) -> Response:
        attachments = read_message(self._data(request)).attachments
        number = request.path_params["number"]
        if number >= len(attachments):
            raise HTTPException(404, "")
        return download(attachments[number].data, attachments[number].filename)

    def outbox_row(self, request: Request) -> Response:
        from courriel_studio.inbox.outbox import row_behind

        row = None
        with suppress(CourrielError):  # the page already says why there is no database
            row = row_behind(self.delivery.require(), request.query_params.get("message_id", ""))
        return render(request, "inbox/pages/row.html", {"row": row})

    def relayed(self, request: Request) -> Response:
        from courriel_studio.inbox.outbox import latest_mails

        rows, problems = latest_mails(self.delivery.require())
        return render(request, "inbox/pages/relayed.html", {"rows": rows, "problems": problems})

    def send(self, request: Request, form: Form) -> Response:
        from courriel_studio.inbox.outbox import send_test

        locales = form.all("locale")[:MAX_LOCALES] or [""]
        to = _addresses(form["to"]) or [TEST_RECIPIENT]
        name, sample = form["mail"], form["sample"] or "default"
        drafts = self.drafts.contents(page_of(request))
        for locale in locales:  # a mail that is broken says so, even with no database
            self.previews.get(name, locale, sample, drafts).require()
        files = self.folders.files(drafts)
        settings = self.delivery.require()
        settings = replace(settings, hooks_url=settings.hooks_url or f"{request.base_url}hooks")
        context = {
            "queued": send_test(settings, name, locales, sample, to, files),
            "relay": self.delivery.relay,
            "unsaved": not drafts.keys().isdisjoint(files.seen),
        }
        return render(
            request, "inbox/pages/sent.html", context, headers={"HX-Trigger": "studio:sent"}
        )

    def react(self, request: Request) -> Response:
        from courriel_studio.inbox.reactions import react

        wanted, reaction = str(request.path_params["id"]), request.path_params["reaction"]
        arrival = next((a for a in self.delivery.mailbox.arrivals() if a.id == wanted), None)
        if not arrival or reaction not in ("bounce", "complain", "unsubscribe"):
            raise HTTPException(404, "")
        to = arrival.recipients[0]
        result = react(self.delivery.require(), reaction, to, self._data(request))
        context = {"result": result, "reaction": reaction, "to": to}
        self.changes.publish(Topic.DELIVERY)
        return render(request, "inbox/pages/reacted.html", context)

    def clear(self, request: Request) -> Response:
        self.delivery.mailbox.clear()
        self.changes.publish(Topic.DELIVERY)
        return Response(status_code=204)

    def _data(self, request: Request) -> bytes:
        data = self.delivery.mailbox.data(request.path_params["id"])
        if data is None:
            raise HTTPException(404, "")
        return data


def _addresses(typed: str) -> list[str]:
    """The addresses that a person typed or pasted into one field."""
    if len(typed) > _MAX_TO_CHARACTERS:
        raise MessageError(
            English("that is too many addresses for a test"), hint=English("Send to fewer at once.")
        )
    return [address for each in _ADDRESS.findall(typed) if (address := each.strip(" \t\n,;"))]
