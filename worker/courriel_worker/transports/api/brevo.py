"""Brevo's transactional API, version 3."""

from collections.abc import Mapping
from itertools import chain

from courriel.message.headers import encoded_word
from courriel_worker.transports.api.fields import MessageFields, NamedAddress, read_fields
from courriel_worker.transports.api.provider import MIB, Provider, idempotency_key
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import Parcel, Replies, Reply, UnfitError, Verdict
from courriel_worker.transports.tagging import in_json

_ACCOUNT_ERRORS = (
    "unauthorized",
    "permission_denied",
    "not_enough_credits",
    "account_under_validation",
)
_CUSTOM = "X-Mailin-custom"
_MOST_NAME_CHARS = 70


class Brevo(Provider):
    url_form = "brevo://KEY"
    most_recipients, most_bytes = 99, 20 * MIB

    def origin(self) -> str:
        return "https://api.brevo.com"

    def authorization(self) -> Mapping[str, str]:
        return {"api-key": self.key}

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        fields = read_fields(parcel)
        _require_fit(fields)
        headers = fields.headers_by_name()
        custom = next((name for name in headers if name.lower() == _CUSTOM.lower()), _CUSTOM)
        headers[_CUSTOM] = in_json(headers.pop(custom, ""), parcel.reference)
        headers["idempotencyKey"] = idempotency_key(parcel, fields.audience.emails)
        payload = {
            "sender": _person(fields.sender),
            **{
                name: list(map(_person, group)) for name, group in fields.audience._asdict().items()
            },
            "replyTo": fields.reply_to and _person(fields.reply_to[0]),
            "subject": fields.required_subject(),
            "textContent": fields.text,
            "htmlContent": fields.html,
            "attachment": [{"name": file.name, "content": file.base64} for file in fields.files],
            "headers": headers,
        }
        return self.json_request("/v3/smtp/email", payload), fields.audience.emails

    def accepted_as(self, response: Response) -> str | None:
        return response.json.get("messageId")

    def error_of(self, response: Response) -> tuple[object, object]:
        return response.json.get("code"), response.json.get("message")

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        if code in _ACCOUNT_ERRORS:
            return Verdict.TRANSPORTS_FAULT
        if message.startswith(("email is not valid in to", "Unsupported file format")):
            return Verdict.MAILS_FAULT
        return super().verdict(status, code, message)

    def replies(self, response: Response, posted: Parcel) -> Replies:
        code, message = self.error_of(response)
        if code != "duplicate_parameter" or "idempoten" not in str(message).lower():
            return super().replies(response, posted)
        if posted.may_be_a_repeat:
            reply = Reply(Verdict.ACCEPTED, "accepted at an earlier try")
        else:  # Brevo has kept the key of a try that it refused, and forgets it in 30 minutes
            reply = self.refusal(response)._replace(permanent=False)
        return dict.fromkeys(posted.recipients, reply)

    def check(self, sender: str | None) -> None:
        self.require_success(self.get("/v3/account"))


def _require_fit(fields: MessageFields) -> None:
    if any(file.content_id for file in fields.files):
        raise UnfitError(
            "an embedded image", hint="Set asset_url to link images instead, or use Brevo's SMTP."
        )
    if len(fields.reply_to) > 1:
        raise UnfitError("several Reply-To addresses")
    if any(file.has_other_charset for file in fields.files):  # Brevo labels all text as UTF-8
        raise UnfitError(
            "an attached text that is not UTF-8", hint="Save it as UTF-8, or use Brevo's SMTP."
        )


def _person(person: NamedAddress) -> dict[str, str]:
    """A name over Brevo's limit would fail the whole mail, so it is shortened with an ellipsis."""
    shortened = (f"{person.name[:end].rstrip()}..." for end in range(_MOST_NAME_CHARS, 0, -1))
    names = map(_encoded_if_needed, chain([person.name], shortened))
    name = next(each for each in names if len(each) <= _MOST_NAME_CHARS)
    return person._replace(name=name).as_json()


def _encoded_if_needed(name: str) -> str:
    """Brevo leaves out a name that has both an accent and punctuation, unless it is encoded."""
    is_left_out = not name.isascii() and any(mark in name for mark in '(),.:;<>@[]"\\')
    return encoded_word(name.encode()) if is_left_out else name
