"""What an app calls: a `Mailer`, and the same methods as functions on a default one."""

import inspect
from collections.abc import AsyncIterable, Callable
from datetime import datetime, timedelta
from functools import cache, cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, Unpack, cast

from courriel.mail import Mail
from courriel.message.addresses import Addresses
from courriel.message.parts import Encode, as_base64
from courriel.outbox.batches import Batch, Rows
from courriel.outbox.entries import Entry, Receipt
from courriel.outbox.jobs import job_entry
from courriel.outbox.mails import MailEntries
from courriel.outbox.mails import MailOptions as MailOptions
from courriel.outbox.mails import MessageOptions as MessageOptions
from courriel.outbox.mails import SendOptions as SendOptions
from courriel.outbox.mails import SharedOptions as SharedOptions
from courriel.outbox.offloading import suits_a_thread
from courriel.outbox.packing import FileEncoder, Piece, dictionary_piece
from courriel.outbox.store import astore, store
from courriel.outbox.subscribing import RESUBSCRIBE, WHY_SUPPRESSED, SuppressionReason, aask, ask
from courriel.project.files import Files
from courriel.settings import Settings

if TYPE_CHECKING:
    from courriel.i18n.translator import Translator
    from courriel.message.finished import FinishedMessage
    from courriel.outbox.stored import StoredMail
    from courriel.rendering.renderer import Renderer
    from courriel.scaffold.leftovers import LeftoverLog

_P = ParamSpec("_P")
_R = TypeVar("_R")

_MAX_DICTIONARIES = 512


class Mailer:
    """Renders mails and adds them to the outbox. Threads and tasks may share one.

    Args:
        settings: By default `Settings()`, which reads the environment and the project's files.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self._entries = MailEntries(self.settings)

    @cached_property
    def renderer(self) -> "Renderer":
        # This import takes 100 ms, which an app that only enqueues jobs is spared.
        from courriel.rendering.renderer import Renderer

        return Renderer(self.settings)

    @cached_property
    def _leftovers(self) -> "LeftoverLog":
        from courriel.scaffold.leftovers import LeftoverLog  # It loads the template engine.

        return LeftoverLog(self.renderer.project)

    def render(
        self,
        template: str,
        context: Any = None,
        *,
        locale: str | None = None,
        timezone: str | None = None,
    ) -> Mail:
        """The subject, HTML and text of a mail. Nothing is sent.

        Args:
            template: The mail's folder under `templates`, as `billing/receipt`.
            context: Its variables: a dict, a dataclass or a pydantic model.
            locale: The reader's language, as `fr-CA` or a whole `Accept-Language` header.
            timezone: For dates, as `Europe/Paris`, in place of the `timezone` setting.

        Raises:
            TemplateError: A file is missing or wrong, or the context lacks a variable.
        """
        return self._log_leftovers(
            self.renderer.render(template, context, locale=locale, timezone=timezone)
        )

    def render_and_enqueue(
        self, conn: object, template: str, **options: Unpack[MailOptions]
    ) -> Receipt:
        """Render a mail and add it to the caller's transaction. It leaves once that commits.

        This never commits or rolls back, and finds any fault of the mail before it runs SQL.

        Args:
            conn: A psycopg connection, a SQLAlchemy Session or Connection, or Django's connection.
            template: The mail's folder under `templates`, as `billing/receipt`.
            options: `to`, and the other keywords that `MailOptions` describes.

        Raises:
            TemplateError: The mail does not render.
            MessageError: An address, header, attachment, size or argument is wrong.
        """
        return store(conn, self._entry(template, options, Files()))

    async def arender_and_enqueue(
        self, conn: object, template: str, **options: Unpack[MailOptions]
    ) -> Receipt:
        """`render_and_enqueue`, on an asynchronous connection."""
        import asyncio  # It takes 12 ms to load, and only callers who await need it.

        if suits_a_thread(options, self.settings):
            entry = await asyncio.to_thread(self._entry, template, options, Files())
        else:
            entry = self._entry(template, options, Files())
        return await astore(conn, entry)

    def render_and_enqueue_many(
        self, conn: object, template: str, rows: Rows, **shared: Unpack[SharedOptions]
    ) -> list[Receipt]:
        """One mail for each row, all or none, even in autocommit. Returns their receipts in order.

        Args:
            conn: A psycopg connection, a SQLAlchemy Session or Connection, or Django's connection.
            template: The mail's folder under `templates`, as `digest`.
            rows: Dicts of `render_and_enqueue`'s keywords. A generator is read a little at a time.
            shared: Keywords for every row. A row's own win, but dicts are merged.

        Raises:
            TemplateError: A row does not render. The error names its index, from 0.
            MessageError: A row's address, header, attachment, size or argument is wrong.
        """
        return self._batch(template, shared).store(conn, rows)

    async def arender_and_enqueue_many(
        self,
        conn: object,
        template: str,
        rows: Rows | AsyncIterable[MailOptions],
        **shared: Unpack[SharedOptions],
    ) -> list[Receipt]:
        """`render_and_enqueue_many`, on an asynchronous connection."""
        return await self._batch(template, shared).astore(conn, rows)

    def enqueue_message(
        self,
        conn: object,
        message: "FinishedMessage",
        name: str = "message",
        to: Addresses = None,
        **options: Unpack[MessageOptions],
    ) -> Receipt:
        """Add a message that another library built to the caller's transaction.

        Args:
            conn: A psycopg connection, a SQLAlchemy Session or Connection, or Django's connection.
            message: An `email.message.Message` of any policy, or its bytes. It is not changed.
            name: Stands for the template's name in keys, rate limits, searches and figures.
            to: Who gets it, in place of the addresses in its To, Cc and Bcc headers.
            options: The keywords that `MessageOptions` describes.

        Raises:
            MessageError: An address, header, part, size or argument is wrong.
        """
        return store(conn, self._entries.finished(message, name, to, options))

    async def aenqueue_message(
        self,
        conn: object,
        message: "FinishedMessage",
        name: str = "message",
        to: Addresses = None,
        **options: Unpack[MessageOptions],
    ) -> Receipt:
        """`enqueue_message`, on an asynchronous connection."""
        import asyncio  # It takes 12 ms to load, and only callers who await need it.

        # Checking and encoding a large message would hold up the event loop.
        entry = await asyncio.to_thread(self._entries.finished, message, name, to, options)
        return await astore(conn, entry)

    def unsubscribe_url(self, address: str, mailing_list: str, locale: str | None = None) -> str:
        """The link for a finished message's own body. A template gets it as `unsubscribe_url`."""
        return self._entries.unsubscribe_url(address, mailing_list, locale)

    def why_suppressed(
        self, conn: object, address: str, mailing_list: str | None = None
    ) -> SuppressionReason | None:
        """Why a mail of this list, or of none, would not go to this address. None if it would."""
        reason = ask(conn, WHY_SUPPRESSED, self.settings.environment, address, mailing_list)
        return cast("SuppressionReason | None", reason)

    async def awhy_suppressed(
        self, conn: object, address: str, mailing_list: str | None = None
    ) -> SuppressionReason | None:
        """`why_suppressed`, on an asynchronous connection."""
        reason = await aask(conn, WHY_SUPPRESSED, self.settings.environment, address, mailing_list)
        return cast("SuppressionReason | None", reason)

    def resubscribe(self, conn: object, address: str, mailing_list: str | None) -> bool:
        """Lift a person's unsubscribe from one list, in the caller's transaction. False if none.

        With None for the list, lift all their unsubscribes and their complaint. A bounce and an
        operator's block always stay. Call it only when the address's owner has asked.
        """
        return bool(ask(conn, RESUBSCRIBE, self.settings.environment, address, mailing_list))

    async def aresubscribe(self, conn: object, address: str, mailing_list: str | None) -> bool:
        """`resubscribe`, on an asynchronous connection."""
        return bool(await aask(conn, RESUBSCRIBE, self.settings.environment, address, mailing_list))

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
        """Add a job to the caller's transaction. Its handler runs once that has committed.

        Args:
            conn: A psycopg connection, a SQLAlchemy Session or Connection, or Django's connection.
            topic: The name that its function has in `@courriel.handler(topic)`.
            payload: Any JSON value, which the handler gets as `job.payload`.
            run_after: When it is due: a datetime with a time zone, or a delay. By default, at once.
            idempotency_key: While this key holds, another call with it adds nothing.
            priority: Among due jobs, the highest runs first.

        Raises:
            MessageError: The payload is not JSON, or an argument is wrong.
        """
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

    def read_mail(self, conn: object, id: int | None) -> "StoredMail | None":
        """The same as `courriel.read_mail`, which needs no settings."""
        from courriel.outbox.stored import read_mail  # The MIME parser takes 15 ms to load.

        return read_mail(conn, id)

    async def aread_mail(self, conn: object, id: int | None) -> "StoredMail | None":
        """`read_mail`, on an asynchronous connection."""
        from courriel.outbox.stored import aread_mail

        return await aread_mail(conn, id)

    def check(self) -> None:
        """Render every mail's samples in every language. Call it at start-up.

        Raises:
            TemplateError: A mail does not render.
            SettingsError: A catalog that the settings expect is not there.
        """
        from courriel.checks.checker import Checker  # It loads the template engine.

        Checker(self.renderer).ensure()

    def _batch(self, template: str, shared: SharedOptions) -> Batch:
        files = Files()  # Every row is rendered from the same version of the template.
        encoder = FileEncoder()
        translators = lru_cache(lambda locale: self.renderer.translator(template, locale, files))

        def make_entry(row: MailOptions) -> Entry:
            locale = row.get("locale")
            known = translators(locale) if isinstance(locale, str | None) else None
            return self._entry(template, row, files, known, encoder.next_mail())

        return Batch(make_entry, shared)

    def _entry(
        self,
        template: str,
        options: MailOptions,
        files: Files,
        known_translator: "Translator | None" = None,
        encode: Encode = as_base64,
    ) -> Entry:
        locale = options.get("locale")
        translator = known_translator or self.renderer.translator(template, locale, files)

        def render(unsubscribe_url: str | None) -> tuple[Mail, Piece]:
            mail = self.renderer.render(
                template,
                options.get("context"),
                timezone=options.get("timezone"),
                files=files,
                translator=translator,
                unsubscribe_url=unsubscribe_url,
            )
            version = hash(tuple(files.seen.values()))
            return self._log_leftovers(mail), self._dictionary(template, translator, version)

        return self._entries.rendered(render, translator.locale, options, encode)

    @cached_property
    def _dictionary(self) -> "Callable[[str, Translator, int], Piece]":
        """Made at first use, so that a new mailer can be pickled and sent to another process."""
        return lru_cache(_MAX_DICTIONARIES)(self._make_dictionary)

    def _make_dictionary(self, template: str, translator: "Translator", version: int) -> Piece:
        """`version` changes with the template's files, and serves only as a key of the cache."""
        from courriel.rendering.boilerplate import boilerplate  # It loads the template engine.

        return dictionary_piece(boilerplate(self.renderer.project, template, translator))

    def _log_leftovers(self, mail: Mail) -> Mail:
        """In production, warn of the starter's placeholders, such as its made-up company."""
        if self.settings.environment == "production":
            self._leftovers.look_at(mail)
        return mail


@cache
def default_mailer() -> Mailer:
    """The mailer behind the module's functions. It reads its settings once, at first use."""
    return Mailer()


def _on_default_mailer(method: Callable[Concatenate[Mailer, _P], _R]) -> Callable[_P, _R]:
    """The method as a function, with the same signature and docstring."""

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
render_and_enqueue_many = _on_default_mailer(Mailer.render_and_enqueue_many)
arender_and_enqueue_many = _on_default_mailer(Mailer.arender_and_enqueue_many)
enqueue_message = _on_default_mailer(Mailer.enqueue_message)
aenqueue_message = _on_default_mailer(Mailer.aenqueue_message)
unsubscribe_url = _on_default_mailer(Mailer.unsubscribe_url)
why_suppressed = _on_default_mailer(Mailer.why_suppressed)
awhy_suppressed = _on_default_mailer(Mailer.awhy_suppressed)
resubscribe = _on_default_mailer(Mailer.resubscribe)
aresubscribe = _on_default_mailer(Mailer.aresubscribe)
enqueue = _on_default_mailer(Mailer.enqueue)
aenqueue = _on_default_mailer(Mailer.aenqueue)
check = _on_default_mailer(Mailer.check)
