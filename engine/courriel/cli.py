"""The `courriel` command. Each package adds its commands through an entry point."""

from importlib.metadata import entry_points
from typing import Any

import click

from courriel.errors import CourrielError

_ENTRY_POINTS = "courriel.commands"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group=_ENTRY_POINTS).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = entry_points(group=_ENTRY_POINTS, name=cmd_name)
        return next((entry.load() for entry in found), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (CourrielError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="courriel")
def main() -> None:
    """Write, preview, translate and deliver transactional e-mail.

    Start with `courriel init`, then `courriel studio`.
    """
