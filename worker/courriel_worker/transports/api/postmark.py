"""Postmark's Email API."""

import re
from collections.abc import Mapping

from courriel_worker.transports.api.fields import File, NamedAddress, read_fields
from courriel_worker.transports.api.provider import MIB, Provider
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import REFERENCE_NAME, Parcel, Replies, Reply, Verdict

# When Postmark skips some recipients and mails the others, only this sentence says which.
_INACTIVE = re.compile(r"inactive addresses:\s*(.*?)\.?\s*(?:Inactive recipients|$)", re.DOTALL)
_VERDICTS = {
    "10": Verdict.TRANSPORTS_FAULT,  # a bad token
    "405": Verdict.TRANSPORTS_FAULT,  # no credits are left
    "406": Verdict.MAILS_FAULT,  # every recipient is inactive
    "411": Verdict.MAILS_FAULT,  # a forbidden type of attachment
}


class Postmark(Provider):
    url_form = "postmark://SERVER_TOKEN"
    option_names = ("stream",)
    most_recipients, most_bytes = 50, 10 * MIB

    def origin(self) -> str:
        return "https://api.postmarkapp.com"

    def authorization(self) -> Mapping[str, str]:
        return {"X-Postmark-Server-Token": self.key}

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        fields = read_fields(parcel)
        headers = [*fields.headers, ("X-PM-KeepID", "true")]  # keeps our Message-ID
        payload = {
            "From": str(fields.sender),
            "To": _joined(fields.audience.to),
            "Cc": _joined(fields.audience.cc),
            "Bcc": _joined(fields.audience.bcc),
            "ReplyTo": _joined(fields.reply_to),
            "Subject": fields.subject,
            "TextBody": fields.text,
            "HtmlBody": fields.html,
            "Headers": [{"Name": name, "Value": value} for name, value in headers],
            "Attachments": list(map(_attachment, fields.files)),
            "Metadata": {REFERENCE_NAME: parcel.reference},
            "MessageStream": self.options.get("stream"),
        }
        return self.json_request("/email", payload), fields.audience.emails

    def accepted_as(self, response: Response) -> str | None:
        return response.json.get("MessageID")

    def error_of(self, response: Response) -> tuple[object, object]:
        return response.json.get("ErrorCode"), response.json.get("Message")

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        if code == "300" and re.match(r"(Invalid|Error parsing) '(To|Cc|Bcc)'", message):
            return Verdict.MAILS_FAULT
        return _VERDICTS.get(code) or super().verdict(status, code, message)

    def replies(self, response: Response, posted: Parcel) -> Replies:
        if response.json.get("ErrorCode"):
            return self.refusals(response, posted.recipients)
        named = _INACTIVE.search(str(response.json.get("Message")))
        inactive = named[1].lower().replace(",", " ").split() if named else []
        text = "406 Postmark holds this address as inactive, after a hard bounce or a complaint"
        refusal = Reply(Verdict.MAILS_FAULT, text, "406 inactive recipient", permanent=True)
        return super().replies(response, posted) | {
            address: refusal for address in posted.recipients if address.lower() in inactive
        }

    def check(self, sender: str | None) -> str | None:
        self.require_success(response := self.get("/server"))
        is_sandbox = response.json.get("DeliveryType") == "Sandbox"
        return "this Postmark server is a sandbox, which delivers nothing." if is_sandbox else None


def _joined(mailboxes: list[NamedAddress]) -> str:
    return ", ".join(map(str, mailboxes))


def _attachment(file: File) -> dict[str, str]:
    embedded = {"ContentID": f"cid:{file.content_id}"} if file.content_id else {}
    return {
        "Name": file.name,
        "Content": file.base64,
        "ContentType": file.content_type,
        **embedded,
    }
