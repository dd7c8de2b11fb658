"""Checks each thing that a mail depends on, and says how to fix those that fail."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from courriel.checks.checker import Checker
from courriel.errors import CourrielError, location
from courriel.message.addresses import parse_address
from courriel.message.builder import build_message
from courriel.outbox.database import connect
from courriel.outbox.failures import how_to_grant
from courriel.outbox.recipients import RecipientGuard
from courriel.outbox.schema import LATEST_VERSION, installed_version
from courriel.outbox.unsubscribe import Subscription, unsubscribe_url
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.scaffold.leftovers import require_none_shown
from courriel.settings import SMTP_SCHEMES, Settings
from courriel_worker.events.receiving import check_secrets
from courriel_worker.jobs import load_handlers
from courriel_worker.monitoring.problems import describe_stranded
from courriel_worker.monitoring.status import read_status
from courriel_worker.operations.connection import open_outbox
from courriel_worker.operations.dead_letters import group_by_cause
from courriel_worker.transports.choice import choose_transport, fallback_url, first_url
from courriel_worker.transports.seam import Parcel, Transport, UnfitError
from courriel_worker.transports.urls import TransportUrl

Level = Literal["ok", "warning", "error", "skipped"]
_Result = tuple[Level, str]

_OLDEST_SERVER = 14
_ANYONE = "anyone@example.com"
_SHORTEST_KEY = 16
_LATELY = timedelta(days=1)
_MISSING_RIGHTS = """
    SELECT relname, privilege
    FROM pg_class, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) privilege
    WHERE relnamespace = 'courriel'::regnamespace AND relkind = 'r' AND relname <> 'migrations'
        AND NOT has_table_privilege(oid, privilege)
"""


@dataclass(frozen=True)
class Diagnosis:
    check: str
    level: Level
    text: str


def diagnose() -> Iterator[Diagnosis]:
    """Yield each result as it comes, since a silent relay or database takes a while."""
    try:
        settings = Settings()
    except CourrielError as error:
        yield Diagnosis("settings", "error", str(error))
        return
    failed: set[str | None] = set()
    level: Level
    for name, (check, needs) in _CHECKS.items():
        try:
            level, text = (
                ("skipped", f"fix the {needs} first") if needs in failed else check(settings)
            )
        except CourrielError as error:
            level, text = "error", str(error)
        if level in ("error", "skipped"):
            failed.add(name)
        yield Diagnosis(name, level, text)


def _settings(settings: Settings) -> _Result:
    RecipientGuard(settings)
    if not (sender := _sender(settings)):
        return "warning", "sender is not set, so each call must pass one. Set COURRIEL_SENDER."
    return "ok", f"{settings.environment}, sending as {sender}"


def _sender(settings: Settings) -> str | None:
    if not settings.sender:
        return None
    production = settings.environment == "production"
    return parse_address(settings.sender, "the sender setting", production=production).email


def _templates(settings: Settings) -> _Result:
    if not settings.templates.exists():
        return "warning", (
            f"there is no folder {location(settings.templates)}. A worker needs none; "
            "for the app, set COURRIEL_TEMPLATES or run `courriel init`."
        )
    renderer = Renderer(settings)
    checker = Checker(renderer)
    checker.ensure()
    if settings.environment == "production":
        require_none_shown(renderer)
    return "ok", f"every mail renders ({len(checker.mails())})"


def _handlers(settings: Settings) -> _Result:
    if not settings.handlers:
        return "ok", "none is set, so workers only send mail"
    if not (topics := sorted(load_handlers(settings))):
        return "error", (
            f"there is no handler in {', '.join(settings.handlers)}. "
            "Name the modules that use @courriel.handler."
        )
    return "ok", ", ".join(topics)


def _database(settings: Settings) -> _Result:
    with connect(settings.require("database_url")) as conn:
        major = conn.info.server_version // 10_000
        if major < _OLDEST_SERVER:
            return "error", f"PostgreSQL {major} is too old. Upgrade to {_OLDEST_SERVER} or later."
        if conn.execute("SHOW transaction_read_only").fetchone() == ("on",):
            return "error", "it is read-only. Point database_url at the primary, not at a replica."
        return "ok", f"PostgreSQL {major}, database {conn.info.dbname}"


def _schema(settings: Settings) -> _Result:
    with open_outbox(settings) as conn:
        version = installed_version(conn)
        if missing := conn.execute(_MISSING_RIGHTS).fetchone():
            table, right = missing
            return (
                "error",
                f"this role lacks {right} on courriel.{table}. {how_to_grant(conn.info.user)}",
            )
    if version > LATEST_VERSION:
        return "warning", f"version {version} is newer than this courriel's. Upgrade it here too."
    return "ok", f"version {version}"


def _relay(settings: Settings) -> _Result:
    if _runs_only_jobs(settings):
        return "warning", (
            "smtp_url is not set, nor provider_url, so a worker with these settings runs only jobs."
        )
    return _transport(first_url(settings), settings, if_unfit="error")


def _runs_only_jobs(settings: Settings) -> bool:
    return bool(settings.handlers) and not (settings.smtp_url or settings.provider_url)


def _fallback(settings: Settings) -> _Result:
    if not (url := fallback_url(settings)):
        return "ok", "none is set, so mail waits while the relay is down"
    # A mail that the fallback cannot carry is not lost: it waits for the first transport.
    return _transport(url, settings, if_unfit="warning")


def _transport(url: TransportUrl, settings: Settings, if_unfit: Level) -> _Result:
    transport, sender = choose_transport(url, settings), None
    with suppress(CourrielError):  # the check of the settings reports a bad sender
        sender = _sender(settings)
    warning = transport.check(sender)
    if url.scheme in SMTP_SCHEMES:
        accepted = f"it accepts our connection{' and the sender' if sender else ''}"
    elif unfit := _first_unfit_mail(transport, settings):
        return if_unfit, unfit
    else:
        accepted = f"{transport.name} accepts our key"
    return ("warning", warning) if warning else ("ok", f"{accepted}; nothing was sent")


def _first_unfit_mail(transport: Transport, settings: Settings) -> str | None:
    """Tries each mail's samples. One that does not render is for the check of the templates."""
    if not settings.templates.exists():
        return None
    renderer = Renderer(settings)
    for name in renderer.project.mails():
        try:
            for sample in renderer.project.samples(name) or ["default"]:
                mail = renderer.render(name, renderer.project.sample(name, sample, Files()))
                message = build_message(mail, settings, to=_ANYONE, sender=_ANYONE)
                transport.require_fit(Parcel(message.sender, message.recipients, message.data, "0"))
        except UnfitError as error:
            return f"for the mail {name}, {error.told_of(transport.name)}"
        except CourrielError:
            continue
    return None


def _hooks(settings: Settings) -> _Result:
    check_secrets(settings.hook_secrets)
    if settings.hooks_url and settings.secret_key:
        unsubscribe_url(settings, Subscription.of(settings.environment, "any", _ANYONE, ""))
        if len(settings.secret_key) < _SHORTEST_KEY:
            return "warning", (
                f"secret_key has under {_SHORTEST_KEY} characters, so an unsubscribe link could be "
                "forged. Set a long random one before list mail is sent."
            )
    elif settings.secret_key:
        return "warning", "secret_key is set and hooks_url is not, so list mail is refused."
    events = ", ".join(name for name, secret in settings.hook_secrets.items() if secret)
    taken = f"events are taken from {events}" if events else "no provider's events are taken"
    links = "are signed" if settings.secret_key else "need hooks_url and secret_key"
    return "ok", f"{taken}; unsubscribe links {links}"


def _worker(settings: Settings) -> _Result:
    with open_outbox(settings) as conn:
        workers = read_status(conn, settings, counts=False, rates=False).workers
    ours = [worker for worker in workers if worker.environment == settings.environment]
    if not any(worker.sends_mail or _runs_only_jobs(settings) for worker in ours):
        return "error", (
            f"no {settings.environment} worker sends mail. Start `courriel worker` with smtp_url "
            f"or provider_url, this database_url and COURRIEL_ENVIRONMENT={settings.environment}."
        )
    return "ok", ", ".join(worker.name for worker in ours)


def _outbox(settings: Settings) -> _Result:
    with open_outbox(settings) as conn:
        status = read_status(conn, settings, counts=False)
        groups = group_by_cause(conn)
    if status.problems:
        return "error", " ".join(problem.text for problem in status.problems)
    if status.stranded:
        return "error", " ".join(describe_stranded(*each) for each in status.stranded.items())
    since = datetime.now(UTC) - _LATELY
    causes = [
        g.cause for g in groups if g.environment == settings.environment and g.last_at > since
    ]
    if causes:
        return "warning", (
            f"nothing is overdue, but rows have failed in the last day ({', '.join(causes[:5])}). "
            "See `courriel outbox list --state failed`."
        )
    return "ok", "nothing is overdue"


# Each check, and the one that must pass before it.
_CHECKS: dict[str, tuple[Callable[[Settings], _Result], str | None]] = {
    "settings": (_settings, None),
    "templates": (_templates, None),
    "handlers": (_handlers, None),
    "database": (_database, None),
    "schema": (_schema, "database"),
    "relay": (_relay, None),
    "fallback": (_fallback, None),
    "hooks": (_hooks, None),
    "worker": (_worker, "schema"),
    "outbox": (_outbox, "schema"),
}
