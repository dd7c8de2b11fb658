"""`courriel outbox`"""

import getpass
import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import click

if TYPE_CHECKING:
    from psycopg import Connection

    from courriel.settings import Settings
    from courriel_worker.operations.actions import Operator
    from courriel_worker.operations.terminal import Terminal

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
_yes_option = click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
_id_argument = click.argument("row_id", metavar="ID", type=int)
_TIME = click.DateTime(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"])


@click.group()
def outbox() -> None:
    """Look into the outbox, and act on it. Subjects, bodies and payloads are never shown."""


@outbox.command("list")
@click.argument("text", metavar="[SEARCH]", required=False)
@click.option("--state", type=str.lower, metavar="STATE", help="Such as queued, sent or failed.")
@click.option("--name", "--template", "--topic", help="A template or a topic.")
@click.option("--cause", help="Dead letters with this cause, as `stats` names it.")
@click.option("--since", type=_TIME, metavar="TIME", help="Enqueued from then: 2030-01-31 [09:00].")
@click.option("--until", type=_TIME, metavar="TIME", help="Enqueued before then.")
@click.option("--before", type=click.IntRange(1), metavar="ID", help="The next page.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=50, show_default=True)
@_json_option
def list_rows(before: int | None, limit: int, as_json: bool, **filters: Any) -> None:
    """List rows, newest first.

    SEARCH is a recipient, an id, a Message-ID or an idempotency key.
    """
    from courriel_worker.operations.search import Filters, completions, find_rows

    with _session() as (settings, conn):
        for bound in ("since", "until"):
            if filters[bound]:
                filters[bound] = filters[bound].replace(tzinfo=ZoneInfo(settings.timezone))
        page = find_rows(conn, Filters(**filters), before=before, limit=limit)
        text = filters["text"]
        similar = completions(conn, text) if text and not page.rows else []
    if as_json:
        _print_json([asdict(row) for row in page.rows])
    elif page.rows:
        _terminal(settings).rows(page.rows, settings.environment, text)
    else:
        click.echo("No row matches.")
        if similar:
            click.echo(f"Search takes a whole value, such as {', '.join(map(repr, similar))}.")
    if page.older:
        click.echo(f"There are more: add --before {page.older}.", err=True)


@outbox.command()
@_id_argument
@_json_option
def show(row_id: int, as_json: bool) -> None:
    """Show a row, with each recipient's fate and each attempt."""
    from courriel_worker.operations.rows import actions_on, attempts_of, get_row

    with _session() as (settings, conn):
        row = get_row(conn, row_id)
        attempts, actions = attempts_of(conn, row_id), actions_on(conn, row_id)
    if as_json:
        _print_json(
            asdict(row) | {"fates": row.each_fate, "attempts": attempts, "actions": actions}
        )
    else:
        _terminal(settings).row(row, attempts, actions)


@outbox.command()
@click.option("--check", is_flag=True, help="For cron: print only problems, and exit 1 on any.")
@_json_option
def stats(check: bool, as_json: bool) -> None:
    """Count rows by state; show the oldest due row, the workers and the dead letters."""
    from courriel_worker.monitoring.status import read_status

    with _session() as (settings, conn):
        status = read_status(conn, settings, counts=as_json or not check)
        if as_json:
            _print_json(status.as_json())
        elif check:
            for problem in status.problems:
                click.echo(problem.text)
        else:
            from courriel_worker.operations.dead_letters import group_by_cause

            _terminal(settings).status(status, group_by_cause(conn))
    if check and status.problems:
        sys.exit(1)


@outbox.command()
@click.argument("row_id", metavar="[ID]", type=int, required=False)
@click.option("--cause", help="Every dead letter with this cause, as `stats` names it.")
@_yes_option
@_json_option
def resend(row_id: int | None, cause: str | None, yes: bool, as_json: bool) -> None:
    """Queue a failed, cancelled or sent row again, under a new Message-ID."""
    from courriel_worker.operations.dead_letters import plan_replay, replay

    if (row_id is None) == (cause is None):
        raise click.UsageError("Give either an ID or --cause.")
    with _operator() as operator:
        if row_id is not None:
            operator.resend(row_id)
            _report(as_json, f"Row {row_id} is queued again.", id=row_id, state="queued")
        elif cause is not None:
            plan = plan_replay(operator.conn, operator.environment, cause)
            if not plan.count:
                raise click.ClickException(
                    f"no dead letter with the cause {cause!r} can be resent. "
                    "`courriel outbox stats` lists the causes."
                )
            if not yes:
                click.confirm(f"Resend {_rows(plan.count)}?", abort=True, err=True)
            count = replay(operator, cause, plan.as_of)
            text = f"Queued {_rows(count)} again."
            if plan.left_out:
                text += f" Left out {plan.left_out:,}: expired, erased, or enqueued again since."
            _report(as_json, text, resent=count, left_out=plan.left_out)


@outbox.command()
@_id_argument
@_json_option
def cancel(row_id: int, as_json: bool) -> None:
    """Cancel a row that still waits."""
    with _operator() as operator:
        operator.cancel(row_id)
    _report(as_json, f"Row {row_id} is cancelled.", id=row_id, state="cancelled")


@outbox.command()
@click.argument("environment", type=click.Choice(["development", "staging", "production"], False))
@_yes_option
@_json_option
def adopt(environment: str, yes: bool, as_json: bool) -> None:
    """Take over the unfinished rows of another environment, so that our workers send them."""
    with _operator() as operator:
        _confirm(f"Have {operator.environment} send every row that waits in {environment}?", yes)
        count = operator.adopt(environment)
    _report(as_json, f"Moved {_rows(count)} to {operator.environment}.", adopted=count)


@outbox.command()
@click.argument("address")
@_yes_option
@_json_option
def forget(address: str, yes: bool, as_json: bool) -> None:
    """Erase a person's mails and address, and cancel what waits for them alone.

    Exits 1 if rows that others still wait for hold the address: run it again once they finish.
    """
    from courriel_worker.operations.forget import forget

    with _operator() as operator:
        _confirm("Erase this person's data for good?", yes)
        done = forget(operator, address)
    text = f"Erased {_rows(done.erased)}."
    if done.cancelled:
        text += f" Cancelled {done.cancelled:,} that still waited."
    _report(as_json, text, **asdict(done))
    if done.unfinished:
        raise click.ClickException(
            "unfinished jobs, or mails that others wait for, still hold the address: "
            f"{', '.join(map(str, done.unfinished))}. "
            "Let them finish or cancel them, then run this again."
        )


@contextmanager
def _session() -> "Iterator[tuple[Settings, Connection[Any]]]":
    from courriel.settings import Settings
    from courriel_worker.operations.connection import open_outbox

    settings = Settings()
    with open_outbox(settings) as conn:
        yield settings, conn


@contextmanager
def _operator() -> "Iterator[Operator]":
    from courriel_worker.operations.actions import Operator

    with _session() as (settings, conn):
        yield Operator(conn, _who(), settings.environment)


def _who() -> str:
    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "someone"
    return f"{user} on {socket.gethostname()}"


def _terminal(settings: "Settings") -> "Terminal":
    from courriel_worker.operations.terminal import Terminal

    return Terminal(ZoneInfo(settings.timezone))


def _confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        click.confirm(question, abort=True, err=True)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _report(as_json: bool, text: str, **facts: object) -> None:
    if as_json:
        _print_json(facts)
    else:
        click.echo(text)


def _print_json(value: object) -> None:
    def encode(item: Any) -> object:
        return item.isoformat() if isinstance(item, datetime) else asdict(item)

    click.echo(json.dumps(value, indent=2, default=encode))
