"""SendGrid's Mail Send API, version 3."""

import time
from collections.abc import Mapping

from courriel_worker.transports.api.fields import File, read_fields
from courriel_worker.transports.api.provider import MIB, Provider
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import (
    REFERENCE_NAME,
    Parcel,
    Reply,
    TransportError,
    UnfitError,
    Verdict,
)


class SendGrid(Provider):
    url_form = "sendgrid://KEY"
    option_names = ("region",)
    most_recipients, most_bytes = 1000, 30 * MIB

    def origin(self) -> str:
        return "https://api.eu.sendgrid.com" if self.is_in_eu() else "https://api.sendgrid.com"

    def authorization(self) -> Mapping[str, str]:
        return {"Authorization": f"Bearer {self.key}"}

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        fields = read_fields(parcel)
        audience = {
            name: [each.as_json() for each in group]
            for name, group in fields.audience._asdict().items()
            if group
        }
        versions = {"text/plain": fields.text, "text/html": fields.html}
        payload = {
            "personalizations": [{**audience, "custom_args": {REFERENCE_NAME: parcel.reference}}],
            "from": fields.sender.as_json(),
            "reply_to_list": [each.as_json() for each in dict.fromkeys(fields.reply_to)],
            "subject": fields.required_subject(),
            "content": [{"type": kind, "value": text} for kind, text in versions.items() if text],
            "attachments": list(map(_attachment, fields.files)),
            "headers": fields.headers_by_name(),
        }
        return self.json_request("/v3/mail/send", payload), fields.audience.emails

    def accepted_as(self, response: Response) -> str | None:
        return response.headers.get("X-Message-Id", "") if response.status == 202 else None

    def error_of(self, response: Response) -> tuple[object, object]:
        match response.json:
            case {"errors": [{"message": message} as error, *_]}:
                return error.get("field"), message
        return None, None

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        if status == 400 and code.startswith(("personalizations", "attachments", "content")):
            return Verdict.MAILS_FAULT
        return super().verdict(status, code, message)

    def refusal(self, response: Response) -> Reply:
        reply, resets_at = super().refusal(response), response.headers.get("X-RateLimit-Reset", "")
        if response.status == 429 and not reply.retry_after and resets_at.isdecimal():
            return reply._replace(retry_after=max(0, float(resets_at) - time.time()))
        return reply

    def check(self, sender: str | None) -> None:
        self.require_success(response := self.get("/v3/scopes"))
        if "mail.send" not in (response.json.get("scopes") or ()):
            raise TransportError(
                "this SendGrid key may not send mail", hint="Give it the Mail Send permission."
            )


def _attachment(file: File) -> dict[str, str]:
    if not file.data:
        raise UnfitError("an empty attachment")
    embedded = {"disposition": "inline", "content_id": file.content_id} if file.content_id else {}
    return {"filename": file.name, "content": file.base64, "type": _type_of(file), **embedded}


def _type_of(file: File) -> str:
    """SendGrid refuses a charset or any other parameter, except a calendar's method."""
    if file.has_other_charset:
        return "application/octet-stream"  # so that no mail client shows it in the wrong charset
    method = file.parameters.get("method") if file.media_type == "text/calendar" else None
    return f"{file.media_type}; method={method}" if method else file.media_type
