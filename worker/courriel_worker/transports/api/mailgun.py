"""Mailgun's Messages API, which takes the bytes as they are."""

import re
from collections.abc import Mapping

from urllib3 import encode_multipart_formdata, make_headers

from courriel_worker.transports.api.provider import MIB, Provider
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import REFERENCE_NAME, Parcel, Verdict


class Mailgun(Provider):
    url_form = "mailgun://KEY@DOMAIN"
    option_names = ("region",)
    most_recipients, most_bytes = 1000, 25 * MIB

    def read_login(self, login: str) -> None:
        key, _, self._domain = login.rpartition("@")
        super().read_login(key if re.fullmatch(r"[A-Za-z0-9_.-]+", self._domain) else "")

    def origin(self) -> str:
        return "https://api.eu.mailgun.net" if self.is_in_eu() else "https://api.mailgun.net"

    def authorization(self) -> Mapping[str, str]:
        return make_headers(basic_auth=f"api:{self.key}")

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        body, content_type = encode_multipart_formdata(
            [
                *(("to", address) for address in parcel.recipients),
                (f"v:{REFERENCE_NAME}", parcel.reference),
                ("message", ("message.eml", parcel.data, "message/rfc822")),
            ]
        )
        return self._post({"Content-Type": content_type}, body), parcel.recipients

    def accepted_as(self, response: Response) -> str | None:
        return response.json.get("id")

    def error_of(self, response: Response) -> tuple[object, object]:
        if response.status == 401:  # it says only "Forbidden", for any of three mistakes
            return None, "Mailgun knows no such key for this domain in this region"
        return None, response.json.get("message")

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        if status == 400 and re.match(r"'?to'? parameter is not a valid address", message):
            return Verdict.MAILS_FAULT
        return super().verdict(status, code, message)

    def check(self, sender: str | None) -> str | None:
        response = self.get(f"/v4/domains/{self._domain}")
        # A sending key may not read the domain. If it is valid, posting an empty mail gets a 400.
        if response.status in (401, 403) and self.server.ask(self._post({}, b"")).status == 400:
            return None
        hint = f"Check the key and the domain in {self.url.setting}; in the EU, add ?region=eu."
        self.require_success(response, hint)
        match response.json:
            case {"domain": {"state": str(state)}} if state != "active":
                return f"Mailgun holds {self._domain} as {self.redacted(state)}."
        return None

    def _post(self, headers: Mapping[str, str], body: bytes) -> Request:
        return self.request("POST", f"/v3/{self._domain}/messages.mime", headers, body)
