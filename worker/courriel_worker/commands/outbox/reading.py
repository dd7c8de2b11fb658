"""`courriel outbox list` and `show`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import click

from courriel.settings import Settings
from courriel_worker.commands.json_output import json_option, print_json
from courriel_worker.commands.outbox.filtering import sender_option, tag_option
from courriel_worker.operations.connection import open_outbox
from courriel_worker.operations.rows import actions_on, attempts_of, events_of, get_row
from courriel_worker.operations.search import Filters, Subset, completions, find_rows

if TYPE_CHECKING:
    from courriel_worker.operations.terminal import Terminal

_TIME = click.DateTime(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"])


@click.command("list")
@click.argument("text", metavar="[SEARCH]", required=False)
@click.option("--state", type=str.lower, metavar="STATE", help="Such as queued, sent or failed.")
@click.option("--scheduled", is_flag=True, help="Queued for a later time.")
@click.option("--held", is_flag=True, help="Refused, and waiting at no cost in attempts.")
@click.option("--refused", is_flag=True, help="With a refused recipient, even if it was sent.")
@click.option("--name", "--template", "--topic", help="A template or a topic.")
@sender_option
@tag_option
@click.option("--cause", help="Dead letters with this cause, as `stats` names it.")
@click.option("--since", type=_TIME, metavar="TIME", help="Enqueued from then: 2030-01-31 [09:00].")
@click.option("--until", type=_TIME, metavar="TIME", help="Enqueued before then.")
@click.option("--before", type=click.IntRange(1), metavar="ID", help="The next page.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=50, show_default=True)
@json_option
def list_rows(before: int | None, limit: int, as_json: bool, **filters: Any) -> None:
    """List rows, newest first.

    SEARCH is a recipient, an id, a Message-ID or an idempotency key.
    """
    subsets = [subset for subset in Subset if filters.pop(subset)]
    if len(subsets) > 1:
        raise click.UsageError("Give only one of --scheduled, --held and --refused.")
    filters["only"] = next(iter(subsets), None)
    settings = Settings()
    zone, text = ZoneInfo(settings.timezone), filters["text"]
    for bound in ("since", "until"):
        filters[bound] = filters[bound] and filters[bound].replace(tzinfo=zone)
    with open_outbox(settings) as conn:
        page = find_rows(conn, Filters(**filters), before=before, limit=limit)
        similar = completions(conn, text) if text and not page.rows else []
    if as_json:
        print_json([asdict(row) for row in page.rows])
    elif page.rows:
        _terminal(zone).rows(page.rows, settings.environment, text)
    else:
        click.echo("No row matches.")
        if similar:
            click.echo(f"Search takes a whole value, such as {', '.join(map(repr, similar))}.")
    if page.older:
        click.echo(f"There are more: add --before {page.older}.", err=True)


@click.command()
@click.argument("row_id", metavar="ID", type=int)
@json_option
def show(row_id: int, as_json: bool) -> None:
    """Show a row, with its recipients' fates and its history."""
    settings = Settings()
    with open_outbox(settings) as conn:
        row = get_row(conn, row_id)
        attempts, actions = attempts_of(conn, row_id), actions_on(conn, row_id)
        events = events_of(conn, row_id)
    if as_json:
        history = {"attempts": attempts, "events": events, "actions": actions}
        print_json(asdict(row) | {"fates": row.each_fate, **history})
    else:
        _terminal(ZoneInfo(settings.timezone)).row(row, attempts, events, actions)


def _terminal(zone: ZoneInfo) -> "Terminal":
    # Imported here, because JSON and an empty list would wait 50 ms for nothing.
    from courriel_worker.operations.terminal import Terminal

    return Terminal(zone)


COMMANDS = (list_rows, show)
