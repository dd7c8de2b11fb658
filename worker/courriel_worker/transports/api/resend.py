"""Resend's Emails API."""

import mimetypes
from collections.abc import Mapping

from courriel_worker.transports.api.fields import File, read_fields
from courriel_worker.transports.api.provider import MIB, Provider, idempotency_key
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import REFERENCE_NAME, Parcel, Verdict

_VERDICTS = {
    "invalid_api_key": Verdict.TRANSPORTS_FAULT,
    "invalid_attachment": Verdict.MAILS_FAULT,
    "concurrent_idempotent_requests": Verdict.UNANSWERED,  # an earlier try is still under way
}
# Python's own table, which is the same on every host, unlike the system's.
_TYPES = mimetypes.MimeTypes()


class Resend(Provider):
    url_form = "resend://KEY"
    most_recipients, most_bytes = 50, 40 * MIB

    def origin(self) -> str:
        return "https://api.resend.com"

    def authorization(self) -> Mapping[str, str]:
        return {"Authorization": f"Bearer {self.key}"}

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        fields = read_fields(parcel)
        payload = {
            "from": str(fields.sender),
            **{name: list(map(str, group)) for name, group in fields.audience._asdict().items()},
            "reply_to": list(map(str, fields.reply_to)),
            "subject": fields.required_subject(),
            "text": fields.text,
            "html": fields.html,
            "headers": fields.headers_by_name(),
            "attachments": list(map(_attachment, fields.files)),
            "tags": [{"name": REFERENCE_NAME, "value": parcel.reference}],
        }
        once = {"Idempotency-Key": idempotency_key(parcel, fields.audience.emails)}
        return self.json_request("/emails", payload, once), fields.audience.emails

    def accepted_as(self, response: Response) -> str | None:
        return response.json.get("id")

    def error_of(self, response: Response) -> tuple[object, object]:
        return response.json.get("name"), response.json.get("message")

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        if message.startswith("API key is invalid"):
            return Verdict.TRANSPORTS_FAULT
        if message.startswith(("Invalid `to`", "Invalid `cc`", "Invalid `bcc`")):
            return Verdict.MAILS_FAULT
        return _VERDICTS.get(code) or super().verdict(status, code, message)

    def check(self, sender: str | None) -> str | None:
        response = self.get("/domains")
        if response.json.get("name") == "restricted_api_key":  # a good key, which may only send
            return None
        self.require_success(response)
        domain = (sender or "").rpartition("@")[2].lower()
        verified = [
            each.get("name")
            for each in response.json.get("data") or ()
            if isinstance(each, dict) and each.get("status") == "verified"
        ]
        if domain and domain not in verified and not response.json.get("has_more"):
            return f"{domain} is not among this Resend account's verified domains."
        return None


def _attachment(file: File) -> dict[str, str]:
    # If a file's type is not the one that its name implies, Resend accepts the mail and never
    # sends it. Given no type, it goes by the name.
    agrees = _TYPES.guess_type(file.name)[0] in (None, file.media_type)
    typed = {"content_type": file.content_type} if agrees else {}
    embedded = {"content_id": file.content_id} if file.content_id else {}
    return {"filename": file.name, "content": file.base64, **typed, **embedded}
