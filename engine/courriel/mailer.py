"""What an app calls: a `Mailer`, and the same methods as functions on a default one."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, Required, TypedDict, TypeVar, Unpack

from courriel.errors import MessageError, did_you_mean
from courriel.mail import Mail
from courriel.message.addresses import Addresses, parse_addresses
from courriel.message.attachments import Attachment
from courriel.message.builder import build_message
from courriel.outbox.entries import Entry, RateLimit, Receipt
from courriel.outbox.jobs import job_entry
from courriel.outbox.recipients import RecipientGuard
from courriel.outbox.store import astore, store
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings

_P = ParamSpec("_P")
_R = TypeVar("_R")


class MailOptions(TypedDict, total=False):
    """The keywords of `render_and_enqueue`."""

    to: Required[Addresses]
    cc: Addresses
    bcc: Addresses
    reply_to: Addresses
    sender: str | None
    context: Any
    locale: str | None
    timezone: str | None
    attachments: Iterable[Attachment] | None
    headers: Mapping[str, str] | None
    idempotency_key: str | None
    rate_limit: RateLimit | None
    send_at: datetime | timedelta | None
    expires_in: timedelta | None
    priority: int


class Mailer:
    """Renders mails and adds them to the outbox. Threads and tasks may share one."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.renderer = Renderer(self.settings)
        self._guard = RecipientGuard(self.settings)

    def render(
        self,
        template: str,
        context: Any = None,
        *,
        locale: str | None = None,
        timezone: str | None = None,
    ) -> Mail:
        """The subject, HTML and text of a mail. Nothing is sent."""
        return self.renderer.render(template, context, locale=locale, timezone=timezone)

    def render_and_enqueue(
        self, conn: object, template: str, **options: Unpack[MailOptions]
    ) -> Receipt:
        """Render a mail and add it to the caller's transaction. It leaves once that commits.

        `conn` is a psycopg connection, a SQLAlchemy Session or Connection, or Django's connection.
        This never commits or rolls back, and finds any fault of the mail before it runs SQL.
        """
        return store(conn, self._entry(template, options))

    async def arender_and_enqueue(
        self, conn: object, template: str, **options: Unpack[MailOptions]
    ) -> Receipt:
        """`render_and_enqueue`, on an asynchronous connection."""
        return await astore(conn, self._entry(template, options))

    def enqueue(
        self,
        conn: object,
        topic: str,
        payload: object = None,
        *,
        run_after: datetime | timedelta | None = None,
        idempotency_key: str | None = None,
        priority: int = 0,
    ) -> Receipt:
        """`courriel.enqueue`, in this mailer's environment."""
        entry = job_entry(self.settings, topic, payload, run_after, idempotency_key, priority)
        return store(conn, entry)

    async def aenqueue(
        self,
        conn: object,
        topic: str,
        payload: object = None,
        *,
        run_after: datetime | timedelta | None = None,
        idempotency_key: str | None = None,
        priority: int = 0,
    ) -> Receipt:
        """`enqueue`, on an asynchronous connection."""
        entry = job_entry(self.settings, topic, payload, run_after, idempotency_key, priority)
        return await astore(conn, entry)

    def check(self) -> None:
        """Raise `TemplateError` if `courriel check` finds an error. Call it at start-up."""
        from courriel.checks.checker import Checker

        Checker(self.renderer).ensure()

    def _entry(self, template: str, options: MailOptions) -> Entry:
        known = MailOptions.__annotations__
        for name in options.keys() - known.keys():
            hint = did_you_mean(name, known) or "Values for the template go in context={...}."
            raise MessageError(f"there is no argument {name!r}", hint=hint)
        get = options.get
        to = get("to")
        if isinstance(to, Iterator):
            to = list(to)  # it is read again for the rate limit
        mail = self.render(template, get("context"), locale=get("locale"), timezone=get("timezone"))
        message = build_message(
            mail,
            self.settings,
            to=to,
            cc=get("cc"),
            bcc=get("bcc"),
            reply_to=get("reply_to"),
            sender=get("sender"),
            attachments=get("attachments"),
            headers=get("headers"),
        )
        # Not the copies: an archive in the bcc of every mail would throttle everyone.
        limited = parse_addresses(to, "to") if get("rate_limit") else []
        return Entry(
            kind="mail",
            name=mail.template,
            body=message.data,
            environment=self.settings.environment,
            idempotency_window=self.settings.idempotency_window,
            idempotency_key=get("idempotency_key"),
            due=get("send_at"),
            expires_in=get("expires_in"),
            priority=get("priority", 0),
            mail=mail,
            message=message,
            recipients=self._guard.apply(message.recipients),
            rate_limit=get("rate_limit"),
            limited=tuple(address.email for address in limited) or message.recipients,
        )


@cache
def default_mailer() -> Mailer:
    """The mailer behind the module's functions. It reads its settings once, at first use."""
    return Mailer()


def _on_default_mailer(method: Callable[Concatenate[Mailer, _P], _R]) -> Callable[_P, _R]:
    @wraps(method)
    def function(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        return method(default_mailer(), *args, **kwargs)

    signature = inspect.signature(method)
    without_self = list(signature.parameters.values())[1:]
    vars(function)["__signature__"] = signature.replace(parameters=without_self)
    return function


render = _on_default_mailer(Mailer.render)
render_and_enqueue = _on_default_mailer(Mailer.render_and_enqueue)
check = _on_default_mailer(Mailer.check)


# Written out, so that frameworks and mocks see a coroutine function.
async def arender_and_enqueue(
    conn: object, template: str, **options: Unpack[MailOptions]
) -> Receipt:
    """`render_and_enqueue`, on an asynchronous connection."""
    return await default_mailer().arender_and_enqueue(conn, template, **options)
