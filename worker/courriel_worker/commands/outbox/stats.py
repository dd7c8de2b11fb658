"""`courriel outbox stats`"""

import sys
from zoneinfo import ZoneInfo

import click

from courriel.settings import Settings
from courriel_worker.commands.json_output import json_option, print_json
from courriel_worker.monitoring.status import read_status
from courriel_worker.operations.connection import open_outbox


@click.command()
@click.option("--check", is_flag=True, help="For cron: print only problems, and exit 1 on any.")
@json_option
def stats(check: bool, as_json: bool) -> None:
    """Count rows by state, and list any problems.

    It also shows the oldest due row, the workers, and the dead letters by cause.
    """
    settings = Settings()
    with open_outbox(settings) as conn:
        status = read_status(conn, settings, counts=as_json or not check)
        if as_json:
            print_json(status.as_json())
        elif check:
            for problem in status.problems:
                click.echo(problem.text)
        else:
            # Imported here, because the other two forms would wait 70 ms for nothing.
            from courriel_worker.operations.dead_letters import find_partly_refused, group_by_cause
            from courriel_worker.operations.terminal import Terminal

            terminal = Terminal(ZoneInfo(settings.timezone))
            terminal.status(status, group_by_cause(conn), find_partly_refused(conn).count)
    if check and status.problems:
        sys.exit(1)


COMMANDS = (stats,)
