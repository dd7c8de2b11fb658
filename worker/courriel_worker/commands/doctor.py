"""`courriel doctor`"""

import sys

import click

from courriel_worker.commands.json_output import json_option, print_json
from courriel_worker.operations.doctor import diagnose

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red", "skipped": None}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check settings, templates, handlers, database, transports, hooks and workers.

    It says what to fix, and sends no mail. Exits with 1 if a check fails.
    """
    diagnoses = []
    for each in diagnose():
        diagnoses.append(each)
        if not as_json:
            level = click.style(f"{each.level:8}", fg=_COLOURS[each.level])
            click.echo(f"{level} {each.check:10} {each.text}")
    if as_json:
        print_json(diagnoses)
    if any(each.level == "error" for each in diagnoses):
        sys.exit(1)
