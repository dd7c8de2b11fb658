"""`courriel suppressions`"""

from pathlib import Path
from zoneinfo import ZoneInfo

import click

from courriel.message.addresses import parse_address
from courriel.settings import Settings
from courriel_worker.commands.json_output import json_option, print_json
from courriel_worker.commands.operator import as_operator, report
from courriel_worker.operations.search import bare_address
from courriel_worker.operations.suppressing import add_suppression, import_suppressions
from courriel_worker.operations.terminal import Terminal
from courriel_worker.suppressions.exports import MAX_FILE_BYTES, read_export
from courriel_worker.suppressions.records import (
    Suppression,
    SuppressionType,
    find_suppressions,
    lift,
)

_SHOWN_LINES = 20
_REASON = click.Choice(SuppressionType, case_sensitive=False)
_why_option = click.option("--why", metavar="TEXT", default="", help="Recorded with your name.")


@click.group()
def suppressions() -> None:
    """List, add, lift and import the addresses that must not be mailed.

    A block or a hard bounce stops all mail. A complaint stops all mail that has a mailing list,
    and an unsubscribe stops that one list.
    """


@suppressions.command("list")
@click.argument("address", required=False)
@click.option("--type", "reason", type=_REASON, help="Only those of this type.")
@click.option("--all", "past", is_flag=True, help="Also those that were lifted or have lapsed.")
@json_option
def list_suppressions(
    address: str | None, reason: SuppressionType | None, past: bool, as_json: bool
) -> None:
    """List the suppressions in force, newest first, or those of one address."""
    with as_operator() as operator:
        found = find_suppressions(
            operator.conn,
            operator.environment,
            address=address and bare_address(address),
            reason=reason,
            past=past,
        )
    if as_json:
        print_json(found)
    elif found:
        Terminal(ZoneInfo(Settings().timezone)).suppressions(found)
    else:
        click.echo(f"No suppression matches in {operator.environment}.")


@suppressions.command()
@click.argument("address")
@click.option("--list", "mailing_list", metavar="NAME", help="Unsubscribe it from this list alone.")
@_why_option
@json_option
def add(address: str, mailing_list: str | None, why: str, as_json: bool) -> None:
    """Stop all mail to an address, until that is lifted."""
    with as_operator() as operator:
        added = add_suppression(operator, address, mailing_list=mailing_list, note=why)
    email = parse_address(address).email
    state = f"unsubscribed from {mailing_list}" if mailing_list else "blocked: no mail goes to it"
    report(as_json, f"{email} is {'now' if added else 'already'} {state}.", added=int(added))


@suppressions.command()
@click.argument("address")
@click.option("--type", "reason", type=_REASON, help="Lift only those of this type.")
@click.option("--list", "mailing_list", metavar="NAME", help="Lift only its unsubscribe from this.")
@_why_option
@json_option
def remove(
    address: str, reason: SuppressionType | None, mailing_list: str | None, why: str, as_json: bool
) -> None:
    """Lift an address's suppressions.

    If it is blocked or has bounced, only that is lifted: what the person chose still holds.
    """
    email = parse_address(address).email
    with as_operator() as operator:
        in_force = find_suppressions(operator.conn, operator.environment, address=email)
        matching = [
            each
            for each in in_force
            if reason in (None, each.reason) and mailing_list in (None, each.mailing_list)
        ]
        chosen = [each for each in matching if each.stops_all_mail] or matching
        ids = [each.id for each in chosen]
        lifted = lift(operator.conn, operator.environment, ids, by=operator.name, note=why)
    text = f"Lifted for {email}: {_described(chosen)}." if chosen else f"{email}: nothing to lift."
    if left := [each for each in in_force if each not in chosen]:
        text += f" Still in force: {_described(left)}."
    report(as_json, text, lifted=lifted, left=left)


@suppressions.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--type", "reason", type=_REASON, help="For every row, whatever the file says.")
@json_option
def import_file(file: Path, reason: SuppressionType | None, as_json: bool) -> None:
    """Add the addresses of a CSV file, such as a provider's export.

    Each row says why it is there, or else the file's name does; if neither does, it is blocked.
    Exits 1 if a row cannot be read. The others are imported all the same.
    """
    with file.open("rb") as opened:
        export = read_export(opened.read(MAX_FILE_BYTES + 1), file, reason)
    with as_operator() as operator:
        added = import_suppressions(operator, export)
    read = ", ".join(f"{count:,} {name}" for name, count in export.counts.items())
    text = f"Read {read or 'no one to suppress'}. Added {added:,}."
    if known := len(export.suppressions) - added:
        text += f" Left out {known:,}: repeated, in force already, or lifted before."
    if export.passing:
        text += f" Left out {export.passing:,}: soft bounces, or blocks on the sender's side."
    report(as_json, text, added=added, known=known, passing=export.passing, bad=export.unreadable)
    if export.unreadable:
        lines = [f"{file}:{line}: {fault}" for line, fault in export.unreadable.items()]
        heading = f"{len(lines):,} of the rows could not be read."
        raise click.ClickException("\n".join([heading, *lines[:_SHOWN_LINES]]))


def _described(found: list[Suppression]) -> str:
    return ", ".join(
        f"{each.reason} from {each.mailing_list}" if each.mailing_list else each.reason
        for each in found
    )
