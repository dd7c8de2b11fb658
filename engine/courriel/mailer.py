"""What an app calls: a `Mailer`, and the same methods as functions on a default one."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property, wraps
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    ParamSpec,
    Required,
    TypedDict,
    TypeVar,
    Unpack,
    cast,
)

from courriel.errors import MessageError, did_you_mean
from courriel.mail import Mail
from courriel.message.addresses import Addresses, parse_addresses
from courriel.message.attachments import Attachment
from courriel.message.builder import build_message
from courriel.outbox.entries import Entry, RateLimit, Receipt, time_until
from courriel.outbox.jobs import job_entry
from courriel.outbox.recipients import RecipientGuard
from courriel.outbox.store import astore, store
from courriel.settings import Settings

if TYPE_CHECKING:
    from courriel.rendering.renderer import Renderer
    from courriel.scaffold.leftovers import LeftoverLog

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
        self._guard = RecipientGuard(self.settings)

    @cached_property
    def renderer(self) -> "Renderer":
        # Late, so that an app that only enqueues jobs loads no template engine.
        from courriel.rendering.renderer import Renderer

        return Renderer(self.settings)

    @cached_property
    def _leftovers(self) -> "LeftoverLog":
        from courriel.scaffold.leftovers import LeftoverLog  # it needs the template engine too

        return LeftoverLog(self.renderer.project)

    def render(
        self,
        template: str,
        context: Any = None,
        *,
        locale: str | None = None,
        timezone: str | None = None,
    ) -> Mail:
        """The subject, HTML and text of a mail. Nothing is sent."""
        mail = self.renderer.render(template, context, locale=locale, timezone=timezone)
        if self.settings.environment == "production":
            self._leftovers.look_at(mail)
        return mail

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
        """Add a job to the caller's transaction. Its handler runs once that has committed."""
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
        """Raise `TemplateError` if a mail cannot render its samples. Call it at start-up."""
        from courriel.checks.checker import Checker

        Checker(self.renderer).ensure()

    def _entry(self, template: str, options: MailOptions) -> Entry:
        known = MailOptions.__annotations__
        for name in options.keys() - known.keys():
            hint = did_you_mean(name, known) or "Values for the template go in context={...}."
            raise MessageError(f"there is no argument {name!r}", hint=hint)
        to = options.get("to")
        if isinstance(to, Iterator):
            to = list(to)  # it is read again for the rate limit
        mail = self.render(
            template,
            options.get("context"),
            locale=options.get("locale"),
            timezone=options.get("timezone"),
        )
        wait = time_until(options.get("send_at"), "send_at")
        message = build_message(
            mail,
            self.settings,
            to=to,
            cc=options.get("cc"),
            bcc=options.get("bcc"),
            reply_to=options.get("reply_to"),
            sender=options.get("sender"),
            attachments=options.get("attachments"),
            headers=options.get("headers"),
            date=datetime.now(UTC) + wait if wait > timedelta(0) else None,
        )
        # Not the copies: an archive in the bcc of every mail would throttle everyone.
        limited = parse_addresses(to, "to") if options.get("rate_limit") else []
        return Entry(
            kind="mail",
            name=mail.template,
            body=message.data,
            environment=self.settings.environment,
            idempotency_window=self.settings.idempotency_window,
            idempotency_key=options.get("idempotency_key"),
            due=options.get("send_at"),
            expires_in=options.get("expires_in"),
            priority=options.get("priority", 0),
            mail=mail,
            message=message,
            recipients=self._guard.apply(message.recipients),
            rate_limit=options.get("rate_limit"),
            limited=tuple(address.email for address in limited) or message.recipients,
        )


@cache
def default_mailer() -> Mailer:
    """The mailer behind the module's functions. It reads its settings once, at first use."""
    return Mailer()


def _on_default_mailer(method: Callable[Concatenate[Mailer, _P], _R]) -> Callable[_P, _R]:
    def call(*args: _P.args, **kwargs: _P.kwargs) -> Any:
        return method(default_mailer(), *args, **kwargs)

    async def acall(*args: _P.args, **kwargs: _P.kwargs) -> Any:
        return await call(*args, **kwargs)

    function: Any = wraps(method)(acall if inspect.iscoroutinefunction(method) else call)
    signature = inspect.signature(method)
    function.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    return cast("Callable[_P, _R]", function)


render = _on_default_mailer(Mailer.render)
render_and_enqueue = _on_default_mailer(Mailer.render_and_enqueue)
arender_and_enqueue = _on_default_mailer(Mailer.arender_and_enqueue)
enqueue = _on_default_mailer(Mailer.enqueue)
aenqueue = _on_default_mailer(Mailer.aenqueue)
check = _on_default_mailer(Mailer.check)
