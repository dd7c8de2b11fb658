"""A transport's URL, and the two checks on its host that all transports share: loopback and TLS."""

import ipaddress
import ssl
from dataclasses import dataclass, field

from courriel.errors import SettingsError
from courriel.settings import Settings


@dataclass(frozen=True)
class TransportUrl:
    setting: str
    """Errors give this name, since the URL holds a key."""
    text: str = field(repr=False)

    @property
    def scheme(self) -> str:
        return self.text.partition("://")[0].lower()

    def wrong(self, hint: str) -> SettingsError:
        return SettingsError(f"the setting {self.setting} is wrong", hint=hint)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def tls_context(settings: Settings, *, only_ca_file: bool = False) -> ssl.SSLContext:
    """Trusts `smtp_ca_file` and the system's authorities, or the file alone if there is one."""
    try:
        context = ssl.create_default_context(cafile=settings.smtp_ca_file)
    except OSError as error:
        raise SettingsError(
            f"cannot load smtp_ca_file: {error.strerror}",
            path=settings.smtp_ca_file,
            hint="It must hold certificates in PEM.",
        ) from None
    if settings.smtp_ca_file and not only_ca_file:
        context.load_default_certs()
    return context
