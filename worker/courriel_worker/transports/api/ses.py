"""Amazon SES, version 2, which takes the bytes as they are. botocore signs the requests."""

import re
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import unquote

from courriel.errors import SettingsError
from courriel_worker.transports.api.fields import read_audience
from courriel_worker.transports.api.provider import MIB, Provider
from courriel_worker.transports.https import Request, Response
from courriel_worker.transports.seam import (
    REFERENCE_NAME,
    Parcel,
    TransportError,
    UnfitError,
    Verdict,
)

try:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.credentials import Credentials, ReadOnlyCredentials
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session
except ImportError:
    raise SettingsError(
        "ses:// needs botocore, which is not installed", hint="Run: pip install 'courriel[ses]'"
    ) from None

_LOGIN = re.compile(r"(?:(?P<id>\w+):(?P<secret>[!-~]+)@)?(?P<region>[a-z]+(?:-[a-z]+)+-\d+)", re.A)
_ACCOUNT_ERRORS = ("AccountSuspendedException", "LimitExceededException", "SendingPausedException")
_DENIED = "AccessDeniedException"


class Ses(Provider):
    url_form = "ses://KEY:SECRET@REGION, or ses://REGION to use AWS's own credentials"
    option_names = ("configuration_set",)
    most_recipients, most_bytes = 50, 40 * MIB
    rate_counts_recipients = True

    def read_login(self, login: str) -> None:
        if not (found := _LOGIN.fullmatch(login)):
            raise self.url.wrong(f"Write it as {self.url_form}.")
        self._region, self.key = found["region"], unquote(found["secret"] or "")
        self._credentials = Credentials(found["id"], self.key) if found["id"] else None
        self._in_use: ReadOnlyCredentials | None = None

    def origin(self) -> str:
        return f"https://email.{self._region}.amazonaws.com"

    def authorization(self) -> Mapping[str, str]:
        return {}  # `request` signs each one

    def secrets(self) -> list[str]:
        # An error about a signature quotes the request, with its session token.
        return [each for each in self._in_use[:3] if each] if self._in_use else [self.key]

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> Request:
        plain = super().request(method, path, headers, body)
        signed = AWSRequest(method, self.server.origin + plain.path, dict(plain.headers), body)
        SigV4Auth(self._current_credentials(), "ses", self._region).add_auth(signed)
        return Request(method, plain.path, dict(signed.headers.items()), body)

    def prepare(self, parcel: Parcel) -> tuple[Request, tuple[str, ...]]:
        if not "".join([parcel.sender, *parcel.recipients]).isascii():
            raise UnfitError("an address that is not ASCII", hint="SES lacks SMTPUTF8.")
        groups = zip(("To", "Cc", "Bcc"), read_audience(parcel), strict=True)
        payload = {
            # This is the envelope. With none, SES would read the recipients from the headers.
            "Destination": {
                f"{name}Addresses": [each.email for each in group] for name, group in groups
            },
            "Content": {"Raw": {"Data": b64encode(parcel.data).decode()}},
            "EmailTags": [{"Name": REFERENCE_NAME, "Value": parcel.reference}],
            "ConfigurationSetName": self.options.get("configuration_set"),
        }
        return self.json_request("/v2/email/outbound-emails", payload), parcel.recipients

    def accepted_as(self, response: Response) -> str | None:
        return response.json.get("MessageId")

    def error_of(self, response: Response) -> tuple[object, object]:
        body = response.json
        kind = response.headers.get("x-amzn-ErrorType") or body.get("__type") or body.get("code")
        code = str(kind or "").partition(":")[0].rpartition("#")[2]
        return code, body.get("message") or body.get("Message")

    def verdict(self, status: int, code: str, message: str) -> Verdict:
        # A policy may deny only one sender. Any other 403 is about the credentials.
        if code in _ACCOUNT_ERRORS or (status == 403 and code != _DENIED):
            return Verdict.TRANSPORTS_FAULT
        if status == 400 and re.search(r"Illegal (address|filename)|contains a virus", message):
            return Verdict.MAILS_FAULT
        return super().verdict(status, code, message)

    def check(self, sender: str | None) -> str | None:
        response = self.get("/v2/email/account")
        if self.error_of(response)[0] == _DENIED:  # good credentials, which may only send
            return None
        self.require_success(response)
        if response.json.get("SendingEnabled") is False:
            raise TransportError(f"SES has paused this account's sending in {self._region}")
        if response.json.get("ProductionAccessEnabled") is False:
            return "this account is in SES's sandbox, which mails only verified addresses."
        return None

    def _current_credentials(self) -> ReadOnlyCredentials:
        """Those of a role last an hour or so, and botocore renews them."""
        try:
            self._credentials = self._credentials or Session().get_credentials()
            if self._credentials:
                self._in_use = self._credentials.get_frozen_credentials()
                return self._in_use
            reason = "there are none"
        except (BotoCoreError, ClientError, OSError, RuntimeError) as error:
            reason = str(error)
        raise TransportError(
            f"cannot get AWS credentials: {reason}",
            hint=f"Give this host a role, or write {self.url.setting} as ses://KEY:SECRET@REGION.",
        )
