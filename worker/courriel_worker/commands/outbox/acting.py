"""`courriel outbox resend`, `cancel`, `adopt` and `forget`"""

from dataclasses import asdict
from typing import Any

import click

from courriel.outbox.states import State
from courriel.settings import ENVIRONMENTS
from courriel_worker.commands.json_output import json_option
from courriel_worker.commands.operator import as_operator, confirm, report, yes_option
from courriel_worker.commands.outbox.filtering import sender_option, tag_option
from courriel_worker.operations.actions import Operator, successor_of
from courriel_worker.operations.adopt import adopt
from courriel_worker.operations.cancelling import cancel_all, find_unfinished
from courriel_worker.operations.dead_letters import plan_replay, replay
from courriel_worker.operations.forget import forget
from courriel_worker.operations.obstacles import Obstacle, RefusedError
from courriel_worker.operations.search import Filters


@click.command()
@click.argument("row_id", metavar="[ID]", type=int, required=False)
@click.option("--to", metavar="ADDRESS", help="To this one of the row's recipients alone.")
@click.option("--cause", help="Dead letters with this cause, as `stats` names it.")
@sender_option
@tag_option
@yes_option
@json_option
def resend(row_id: int | None, to: str | None, yes: bool, as_json: bool, **filters: Any) -> None:
    """Queue a failed, cancelled or sent row again.

    A mail gets a new Message-ID. It asks first if the app has since used the row's idempotency
    key again. With --cause, --sender or --tag in place of an ID, it resends the dead letters that
    match them all.
    """
    if (row_id is not None) == any(filters.values()):
        raise click.UsageError("Give either an ID, or --cause, --sender or --tag.")
    if to is not None and row_id is None:
        raise click.UsageError("--to goes with an ID.")
    with as_operator() as operator:
        if row_id is None:
            _replay(operator, Filters(**filters), yes, as_json)
            return
        _resend_row(operator, row_id, to, yes)
    text = f"Row {row_id} is queued again" + (f", for {to} alone." if to else ".")
    report(as_json, text, id=row_id, state=State.QUEUED)


@click.command()
@click.argument("row_id", metavar="[ID]", type=int, required=False)
@sender_option
@tag_option
@yes_option
@json_option
def cancel(row_id: int | None, yes: bool, as_json: bool, **filters: Any) -> None:
    """Cancel a row that still waits.

    With --sender or --tag in place of an ID, it cancels the waiting mails that match them all.
    """
    if (row_id is not None) == any(filters.values()):
        raise click.UsageError("Give either an ID, or --sender or --tag.")
    with as_operator() as operator:
        if row_id is None:
            _cancel_matching(operator, Filters(**filters), yes, as_json)
            return
        operator.cancel(row_id)
    report(as_json, f"Row {row_id} is cancelled.", id=row_id, state=State.CANCELLED)


@click.command("adopt")
@click.argument("environment", type=click.Choice(ENVIRONMENTS, False))
@yes_option
@json_option
def adopt_rows(environment: str, yes: bool, as_json: bool) -> None:
    """Take over the unfinished rows of another environment.

    This environment's workers then send them.
    """
    with as_operator() as operator:
        confirm(f"Have {operator.environment} send every row that waits in {environment}?", yes)
        done = adopt(operator, environment)
    text = f"Moved {_rows(done.adopted)} to {operator.environment}."
    if done.duplicates:
        text += f" Cancelled {len(done.duplicates):,} whose idempotency key another row holds here."
    report(as_json, text, **asdict(done))


@click.command("forget")
@click.argument("address")
@yes_option
@json_option
def forget_person(address: str, yes: bool, as_json: bool) -> None:
    """Erase a person's mails and address.

    A mail that waits for them alone is cancelled, and their suppressions go on holding. Exits 1
    if an unfinished job, or a mail that others wait for, holds the address: run it again later.
    """
    with as_operator() as operator:
        confirm("Erase this person's data for good?", yes)
        done = forget(operator, address)
    text = f"Erased {_rows(done.erased)}."
    if done.cancelled:
        text += f" Cancelled {done.cancelled:,} that still waited."
    report(as_json, text, **asdict(done))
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


def _replay(operator: Operator, filters: Filters, yes: bool, as_json: bool) -> None:
    plan = plan_replay(operator.conn, operator.environment, filters)
    if not plan.count:
        raise click.ClickException(
            "no dead letter that matches can be resent. `courriel outbox list --state failed` "
            "lists them, and `courriel outbox stats` their causes."
        )
    if not yes:
        click.confirm(f"Resend {_rows(plan.count)}?", abort=True, err=True)
    count = replay(operator, filters, plan.as_of)
    text = f"Queued {_rows(count)} again."
    if plan.left_out:
        text += f" Left out {plan.left_out:,}: expired, erased, or enqueued again since."
    report(as_json, text, resent=count, left_out=plan.left_out)


def _cancel_matching(operator: Operator, filters: Filters, yes: bool, as_json: bool) -> None:
    if ids := find_unfinished(operator, filters):
        confirm(f"Cancel {_rows(len(ids))}?", yes)
    count = cancel_all(operator, ids)
    text = f"Cancelled {_rows(count)}."
    if left_out := len(ids) - count:
        text += f" Left out {left_out:,} that a worker had taken meanwhile."
    report(as_json, text, cancelled=count, left_out=left_out)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
