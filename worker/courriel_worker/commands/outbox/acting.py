"""`courriel outbox resend`, `cancel`, `adopt` and `forget`"""

import getpass
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import click

from courriel.outbox.states import State
from courriel.settings import ENVIRONMENTS, Settings
from courriel_worker.commands.outbox.json_output import json_option, print_json
from courriel_worker.operations.actions import Operator, successor_of
from courriel_worker.operations.adopt import adopt
from courriel_worker.operations.connection import open_outbox
from courriel_worker.operations.dead_letters import plan_replay, replay
from courriel_worker.operations.forget import forget
from courriel_worker.operations.obstacles import Obstacle, RefusedError

_yes_option = click.option("--yes", is_flag=True, help="Do not ask for confirmation.")


@click.command()
@click.argument("row_id", metavar="[ID]", type=int, required=False)
@click.option("--to", metavar="ADDRESS", help="To this one of the row's recipients alone.")
@click.option("--cause", help="Every dead letter with this cause, as `stats` names it.")
@_yes_option
@json_option
def resend(row_id: int | None, to: str | None, cause: str | None, yes: bool, as_json: bool) -> None:
    """Queue a failed, cancelled or sent row again, under a new Message-ID.

    It asks first if the app has since used the row's idempotency key again.
    """
    if (row_id is None) == (cause is None):
        raise click.UsageError("Give either an ID or --cause.")
    if to is not None and row_id is None:
        raise click.UsageError("--to goes with an ID.")
    with _operator() as operator:
        if row_id is not None:
            _resend_row(operator, row_id, to, yes)
            text = f"Row {row_id} is queued again" + (f", for {to} alone." if to else ".")
            _report(as_json, text, id=row_id, state=State.QUEUED)
        elif cause is not None:
            _replay_cause(operator, cause, yes, as_json)


@click.command()
@click.argument("row_id", metavar="ID", type=int)
@json_option
def cancel(row_id: int, as_json: bool) -> None:
    """Cancel a row that still waits."""
    with _operator() as operator:
        operator.cancel(row_id)
    _report(as_json, f"Row {row_id} is cancelled.", id=row_id, state=State.CANCELLED)


@click.command("adopt")
@click.argument("environment", type=click.Choice(ENVIRONMENTS, False))
@_yes_option
@json_option
def adopt_rows(environment: str, yes: bool, as_json: bool) -> None:
    """Take over the unfinished rows of another environment, so that our workers send them."""
    with _operator() as operator:
        _confirm(f"Have {operator.environment} send every row that waits in {environment}?", yes)
        done = adopt(operator, environment)
    text = f"Moved {_rows(done.adopted)} to {operator.environment}."
    if done.duplicates:
        text += f" Cancelled {len(done.duplicates):,} whose idempotency key another row holds here."
    _report(as_json, text, **asdict(done))


@click.command("forget")
@click.argument("address")
@_yes_option
@json_option
def forget_person(address: str, yes: bool, as_json: bool) -> None:
    """Erase a person's mails and address, and cancel what waits for them alone.

    Exits 1 if rows that others still wait for hold the address: run it again once they finish.
    """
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


COMMANDS = (resend, cancel, adopt_rows, forget_person)


def _resend_row(operator: Operator, row_id: int, to: str | None, yes: bool) -> None:
    try:
        operator.resend(row_id, to=to)
    except RefusedError as refusal:
        later = refusal.obstacle == Obstacle.KEY_USED_AGAIN and successor_of(operator.conn, row_id)
        if not later:
            raise
        news = f"The app has used its idempotency key again, for row {later.id} ({later.state})."
        click.echo(news, err=True)
        if not yes:
            click.confirm("Resend it anyway, as a second copy?", abort=True, err=True)
        operator.resend(row_id, to=to, despite=later.id)


def _replay_cause(operator: Operator, cause: str, yes: bool, as_json: bool) -> None:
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


@contextmanager
def _operator() -> Iterator[Operator]:
    settings = Settings()
    with open_outbox(settings) as conn:
        yield Operator(conn, _who(), settings.environment)


def _who() -> str:
    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "someone"
    return f"{user} on {socket.gethostname()}"


def _confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        click.confirm(question, abort=True, err=True)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _report(as_json: bool, text: str, **facts: object) -> None:
    if as_json:
        print_json(facts)
    else:
        click.echo(text)
