"""The relay that an SMTP URL names: connecting to it and logging in."""

import base64
import smtplib
import socket
import ssl
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from courriel.settings import Settings
from courriel_worker.masking import mask, printable, without_secrets
from courriel_worker.transports.seam import Transport, TransportError
from courriel_worker.transports.smtp.replies import as_text
from courriel_worker.transports.smtp.session import Quirks, Session
from courriel_worker.transports.smtp.wire import Wire
from courriel_worker.transports.tagging import tagging_for, taggings_for
from courriel_worker.transports.urls import TransportUrl, tls_context

if TYPE_CHECKING:
    from courriel_worker.transports.smtp.oauth import Tokens

_PORTS = {"smtp": 587, "smtps": 465, "smtp+insecure": 25}


class Relay(Transport):
    def __init__(self, url: TransportUrl, settings: Settings) -> None:
        try:
            parts = urlsplit(url.text)
            self.port = _PORTS[url.scheme] if parts.port is None else parts.port
            self.name = self.host = (parts.hostname or "").encode("idna").decode()
        except ValueError:
            self.host = ""
        if not self.host or parts.path.strip("/") or parts.query or parts.fragment:
            raise url.wrong(
                "Write it as smtp://user:password@host:587, with any / ? # [ ] or % of the "
                "password percent-encoded."
            )
        self._scheme, self._setting = url.scheme, url.setting
        self._user, self._password = unquote(parts.username or ""), unquote(parts.password or "")
        self._tokens = self._choose_tokens(url, settings)
        self._timeout = settings.smtp_timeout.total_seconds()
        self._tls = None
        if url.scheme != "smtp+insecure":
            self._tls = tls_context(settings, only_ca_file=url.setting != "fallback_url")
        tagging = tagging_for(self.host)
        self.rate_counts_recipients = bool(tagging and tagging.rate_counts_recipients)
        # Any other relay may pass mail on to a provider, as a local Postfix often does.
        self._quirks = Quirks([tagging] if tagging else taggings_for(settings.hook_secrets))

    def connect(self) -> Session:
        smtp = self._sign_in()
        sock, smtp.sock = smtp.sock, None
        assert sock
        smtp.close()  # without its socket, this closes only smtplib's reader
        return Session(Wire(sock, self._timeout), smtp.esmtp_features, self._quirks)

    def check(self, sender: str | None) -> None:
        # A relay that wants a login greets anyone, and objects only once a mail begins.
        try:
            with self._sign_in() as smtp:
                code, reply = smtp.mail(sender) if sender and sender.isascii() else (250, b"")
        except OSError as error:
            raise TransportError(
                f"it broke off when a mail began: {error}", hint=f"Check {self._setting}."
            ) from None
        if code != 250:
            raise TransportError(
                f"it refuses to begin a mail: {code} {mask(as_text(reply))}",
                hint=f"{self._check_login}, and that the sender is allowed.",
            )

    @property
    def _check_login(self) -> str:
        if self._tokens:
            return f"Check smtp_oauth and the user in {self._setting}"
        return f"Check the user and the password in {self._setting}"

    def _choose_tokens(self, url: TransportUrl, settings: Settings) -> "Tokens | None":
        """A token goes only to a relay whose URL has a user and no password."""
        if settings.smtp_oauth and self._user and not self._password:
            # This import takes 40 ms, with urllib3.
            from courriel_worker.transports.smtp.oauth import Tokens

            return Tokens(settings)
        if settings.smtp_oauth and not settings.fallback_url:
            raise url.wrong("With smtp_oauth, write it as smtp://user@host:587, with no password.")
        return None

    def _sign_in(self) -> smtplib.SMTP:
        smtp = None
        try:
            smtp = self._open()
            self._greet(smtp)
        except (OSError, TransportError) as error:  # smtplib's and ssl's errors are OSErrors
            if smtp:
                smtp.close()
            raise self._explain(error) from None
        return smtp

    def _open(self) -> smtplib.SMTP:
        # `_greet` replaces "localhost". Given no name, smtplib would ask DNS, with no time-out.
        if self._scheme == "smtps":
            return smtplib.SMTP_SSL(
                self.host, self.port, "localhost", timeout=self._timeout, context=self._tls
            )
        return smtplib.SMTP(self.host, self.port, "localhost", timeout=self._timeout)

    def _greet(self, smtp: smtplib.SMTP) -> None:
        assert smtp.sock
        # Over TLS a mail is several writes, and Nagle's algorithm would hold the last for 40 ms.
        smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = smtp.sock.getsockname()[0].partition("%")[0]
        smtp.local_hostname = f"[IPv6:{address}]" if ":" in address else f"[{address}]"
        smtp.ehlo_or_helo_if_needed()
        if self._scheme == "smtp":
            if not smtp.has_extn("starttls"):
                raise TransportError(
                    "it does not offer STARTTLS",
                    hint="Use smtps:// for port 465, or smtp+insecure:// for a local test server.",
                )
            smtp.starttls(context=self._tls)
            smtp.ehlo_or_helo_if_needed()
        if self._tokens:
            self._present_token(smtp, self._tokens)
        elif self._user:
            self._log_in(smtp)

    def _present_token(self, smtp: smtplib.SMTP, tokens: "Tokens") -> None:
        if "XOAUTH2" not in smtp.esmtp_features.get("auth", "").upper().split():
            raise TransportError("it does not offer XOAUTH2", hint="Unset smtp_oauth.")
        login = _base64(f"user={self._user}\1auth=Bearer {tokens.current()}\1\1")
        # A token can be longer than a command may be, so it goes on a line of its own.
        code, text = smtp.docmd("AUTH XOAUTH2")
        if code == 334:
            code, text = smtp.docmd(login)
        if code == 334:  # Gmail gives details, and wants an empty line before it refuses
            code, text = smtp.docmd("")
        if code != 235:
            tokens.distrust()
            raise smtplib.SMTPAuthenticationError(code, text.replace(login.encode(), b""))

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        if (self._user + self._password).isascii():
            smtp.login(self._user, self._password)
            return
        # smtplib takes only ASCII, though PLAIN is UTF-8 (RFC 4616), and so is LOGIN in practice.
        if "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split():
            code, text = smtp.docmd("AUTH PLAIN", _base64(f"\0{self._user}\0{self._password}"))
        else:
            code, text = smtp.docmd("AUTH LOGIN")
            for response in (self._user, self._password):
                if code == 334:
                    code, text = smtp.docmd(_base64(response))
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, text)

    def _explain(self, error: Exception) -> TransportError:
        reason, hint = str(error), f"Check {self._setting}, and that the relay is up."
        if isinstance(error, TransportError):
            reason, hint = error.message, error.hint or hint
        elif isinstance(error, smtplib.SMTPResponseException):
            text = error.smtp_error
            reason = f"{error.smtp_code} {text if isinstance(text, str) else as_text(text)}"
            if isinstance(error, smtplib.SMTPAuthenticationError):
                reason = f"it refuses the login: {reason}"
                hint = f"{self._check_login}."
        elif isinstance(error, ssl.SSLError) and "WRONG_VERSION_NUMBER" in reason:
            reason, hint = "it does not start with TLS", "Use smtp:// for port 587 or 25."
        elif isinstance(error, ssl.SSLCertVerificationError):
            reason = f"its certificate is not trusted: {error.verify_message}"
            hint = f"Check the host in {self._setting}; for a private CA, set smtp_ca_file."
        secrets = [self._password, *(self._tokens.secrets if self._tokens else ())]
        reason = without_secrets(reason, secrets)
        return TransportError(
            printable(f"cannot use the relay {self.host}:{self.port}: {reason}"), hint=hint
        )


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
