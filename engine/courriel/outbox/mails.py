"""A mail as an entry of the outbox, whether a template rendered it or another library built it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, Required, TypedDict

from courriel.errors import MessageError, did_you_mean
from courriel.mail import Mail
from courriel.message.addresses import Address, Addresses, parse_addresses
from courriel.message.attachments import Attachment
from courriel.message.builder import Message, build_message, envelope
from courriel.message.parts import Encode, as_base64
from courriel.outbox.entries import Entry, RateLimit, check_name, time_until
from courriel.outbox.labels import Tags, check_mailing_list, checked_tags, first_language
from courriel.outbox.packing import Packed, Piece, asset_piece, pack
from courriel.outbox.recipients import RecipientGuard
from courriel.outbox.unsubscribe import Subscription, unsubscribe_url
from courriel.settings import Settings


class MessageOptions(TypedDict, total=False):
    """The keywords of `enqueue_message`, which `render_and_enqueue` takes too."""

    bcc: Addresses
    """Addresses that get a copy, which no header names."""
    sender: str | None
    """In place of the `sender` setting. A finished message keeps its own From header."""
    locale: str | None
    """The reader's language, as `fr-CA` or a whole `Accept-Language` header."""
    idempotency_key: str | None
    """While this key holds, another call with it adds nothing, and its outcome is `duplicate`."""
    rate_limit: RateLimit | None
    """Past it, nothing is added, and the outcome is `throttled`."""
    send_at: datetime | timedelta | None
    """When it is due: a datetime with a time zone, or a delay. By default, at once."""
    expires_in: timedelta | None
    """From now. After it the mail is not sent, and its body is erased."""
    priority: int
    """Among due mails, the highest leaves first. By default, 0."""
    tags: Tags | None
    """Labels to find the mail by, as `{"tenant": "brume"}`. The recipient never sees them."""
    mailing_list: str | None
    """The list that the one recipient can leave, by a header or by `unsubscribe_url`."""


class SendOptions(MessageOptions, total=False):
    """The keywords of `render_and_enqueue` except `to` and `context`, for `courriel types`."""

    cc: Addresses
    """Addresses that get a copy, which the others see."""
    reply_to: Addresses
    """Where replies go."""
    timezone: str | None
    """For dates, as `Europe/Paris`, in place of the `timezone` setting."""
    attachments: Iterable[Attachment] | None
    """Files to attach. One that the HTML shows as `cid:NAME` is embedded instead."""
    headers: Mapping[str, str] | None
    """More headers, such as `In-Reply-To`."""


class SharedOptions(SendOptions, total=False):
    """The keywords that all the rows of `render_and_enqueue_many` may share."""

    context: Any
    """The template's variables: a dict, a dataclass or a pydantic model."""


class MailOptions(SharedOptions, total=False):
    """The keywords of `render_and_enqueue`."""

    to: Required[Addresses]
    """One address or several, as `zoe@example.com` or `Zoé Martin <zoe@example.com>`."""


class MailEntries:
    """Checks a call's arguments, builds its message and applies the guards, all before any SQL."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._guard = RecipientGuard(settings)

    def rendered(
        self,
        render: Callable[[str | None], tuple[Mail, Piece]],
        locale: str,
        options: MailOptions,
        encode_attachment: Encode = as_base64,
    ) -> Entry:
        """`render` takes the `unsubscribe_url`, if any, and returns a mail and its dictionary."""
        check_keywords(options)
        # A generator would be empty the second time that it is read.
        to, cc, bcc = (_rereadable(options.get(name)) for name in ("to", "cc", "bcc"))
        subscription = url = None
        if (mailing_list := options.get("mailing_list")) is not None:
            given = {"to": to, "cc": cc, "bcc": bcc}
            everyone = [each for name in given for each in parse_addresses(given[name], name)]
            subscription = self._subscription(mailing_list, everyone, locale)
            url = unsubscribe_url(self._settings, subscription)
        mail, dictionary = render(url)
        # The template's own images are shared between mails. Those of the call are not.
        assets = {id(image.data) for image in mail.images}
        message = build_message(
            mail,
            self._settings,
            to=to,
            cc=cc,
            bcc=bcc,
            reply_to=options.get("reply_to"),
            sender=options.get("sender"),
            attachments=options.get("attachments"),
            headers=options.get("headers"),
            date=_later_date(options),
            unsubscribe_url=url,
            encode=lambda data: (asset_piece if id(data) in assets else encode_attachment)(data),
        )
        packed = pack(message.chunks[1:], dictionary)
        limited = parse_addresses(to, "to") if options.get("rate_limit") else []
        return self._entry(
            mail.template, mail.locale, message, limited, subscription, options, packed
        )

    def finished(self, given: object, name: str, to: Addresses, options: MessageOptions) -> Entry:
        # This import takes 20 ms, and many apps send only their templates.
        from courriel.message.finished import finish_message, open_message, recipients_of

        check_keywords(options, MessageOptions, "Content and headers go in the message itself.")
        check_name(name, "the message's name")
        entity = open_message(given, self._settings)
        main, copies = recipients_of(entity, self._settings, to, options.get("bcc"))
        locale = first_language(options.get("locale") or entity.get("content-language"))
        subscription = url = None
        if (mailing_list := options.get("mailing_list")) is not None:
            subscription = self._subscription(mailing_list, [*main, *copies], locale)
            url = unsubscribe_url(self._settings, subscription)
        message = finish_message(
            entity,
            self._settings,
            to=main,
            copies=copies,
            sender=options.get("sender"),
            date=_later_date(options),
            unsubscribe_url=url,
        )
        return self._entry(name, locale, message, main, subscription, options)

    def unsubscribe_url(self, address: str, mailing_list: str, locale: str | None) -> str:
        everyone, language = parse_addresses(address, "unsubscribe"), first_language(locale)
        return unsubscribe_url(self._settings, self._subscription(mailing_list, everyone, language))

    def _subscription(
        self, mailing_list: str, everyone: list[Address], locale: str
    ) -> Subscription:
        check_mailing_list(mailing_list)
        address, *others = envelope(everyone)
        if others:
            raise MessageError(
                f"list mail has one recipient, and this has {len(others) + 1}",
                hint="Send one mail to each, so that no one can unsubscribe another.",
            )
        return Subscription.of(self._settings.environment, mailing_list, address, locale)

    def _entry(
        self,
        name: str,
        locale: str,
        message: Message,
        to: list[Address],
        subscription: Subscription | None,
        options: MessageOptions,
        packed: Packed | None = None,
    ) -> Entry:
        return Entry(
            kind="mail",
            name=name,
            body=message.chunks[0] if packed else message.data,
            environment=self._settings.environment,
            idempotency_window=self._settings.idempotency_window,
            idempotency_key=options.get("idempotency_key"),
            due=options.get("send_at"),
            expires_in=options.get("expires_in"),
            priority=options.get("priority", 0),
            locale=locale,
            message=message,
            packed=packed,
            recipients=self._guard.apply(message.recipients),
            rate_limit=options.get("rate_limit"),
            # Copies do not count, or an archive in the bcc of every mail would throttle everyone.
            limited=tuple(address.email for address in to) or message.recipients,
            tags=checked_tags(options.get("tags")),
            subscription=subscription,
        )


def check_keywords(
    options: Mapping[str, object],
    kind: type = MailOptions,
    hint: str = "Values for the template go in context={...}.",
) -> None:
    known = kind.__annotations__
    for name in options.keys() - known.keys():
        raise MessageError(
            f"there is no argument {name!r}", hint=did_you_mean(str(name), known) or hint
        )


def _rereadable(addresses: Any) -> Addresses:
    return list(addresses) if isinstance(addresses, Iterator) else addresses


def _later_date(options: MessageOptions) -> datetime | None:
    """When the mail will leave, or None if that is now."""
    wait = time_until(options.get("send_at"), "send_at")
    return datetime.now(UTC) + wait if wait > timedelta(0) else None
