"""`manage.py courriel`"""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
from django.core.management.base import BaseCommand, CommandError, CommandParser

from courriel.cli import main, run


class Command(BaseCommand):
    help = "Runs any of courriel's commands with this project's settings."
    requires_system_checks = ()

    def run_from_argv(self, argv: list[str]) -> None:
        # Django has acted on these two already. Every other option is courriel's, even --help.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--settings")
        parser.add_argument("--pythonpath")
        run(parser.parse_known_args(argv[2:])[1], f"{Path(argv[0]).name} courriel")

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("args", nargs=argparse.REMAINDER, metavar="COMMAND")

    def handle(self, *args: str, **options: Any) -> None:
        """For `call_command`, which expects an exception where the command line has a status."""
        try:
            with redirect_stdout(options.get("stdout") or sys.stdout):
                status = main(args, "courriel", standalone_mode=False)
        except click.ClickException as error:
            raise CommandError(error.format_message(), returncode=error.exit_code) from None
        except SystemExit as error:
            status = error.code
        if status:
            raise CommandError(f"courriel {args[0]} failed", returncode=status)
