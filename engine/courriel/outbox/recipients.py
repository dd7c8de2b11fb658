"""Who may be mailed outside production: `allowed_recipients` and `redirect_to`."""

from collections.abc import Iterable

from courriel.english import English
from courriel.errors import MessageError, SettingsError
from courriel.settings import Settings


class RecipientGuard:
    """Applied at enqueue, and again by the worker, whose settings may be stricter."""

    def __init__(self, settings: Settings) -> None:
        self.active = bool(settings.allowed_recipients or settings.redirect_to)
        self._allowed = {
            _normalised(item, "allowed_recipients").lower() for item in settings.allowed_recipients
        }
        self._redirect = settings.redirect_to and _normalised(settings.redirect_to, "redirect_to")

    def apply(self, recipients: Iterable[str]) -> tuple[str, ...]:
        """The allowed recipients, with `redirect_to`, if it is set, in place of the others."""
        if not self.active:
            return tuple(recipients)
        chosen = (address if self._allows(address) else self._redirect for address in recipients)
        return tuple(dict.fromkeys(address for address in chosen if address))

    def _allows(self, address: str) -> bool:
        lower = address.lower()
        return lower in self._allowed or lower[lower.rindex("@") :] in self._allowed


def _normalised(text: str, setting: str) -> str:
    # This is imported here because a worker in production has no use for it.
    from courriel.message.addresses import parse_address

    whole_domain = text.startswith("@") and setting == "allowed_recipients"
    try:
        address = parse_address(f"anyone{text}" if whole_domain else text)
    except MessageError:
        cause = English("%(text)r is not an address", text=text)
        raise SettingsError(
            English("the setting %(name)s is wrong: %(cause)s", name=setting, cause=cause),
            hint=English("Write it as me@example.com or @example.com.")
            if setting == "allowed_recipients"
            else English("Write it as %(example)s.", example="me@example.com"),
        ) from None
    return f"@{address.domain}" if whole_domain else address.email
