"""`courriel outbox`"""

from functools import cache

import click


@cache
def _subcommands() -> dict[str, click.Command]:
    # Late: `courriel --help` loads this module, and would take three times as long with these.
    from courriel_worker.commands.outbox import acting, reading

    return {str(command.name): command for command in (*reading.COMMANDS, *acting.COMMANDS)}


class _LateGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_subcommands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _subcommands().get(cmd_name)


@click.group(cls=_LateGroup)
def outbox() -> None:
    """Look into the outbox, and act on it. Subjects, bodies and payloads are never shown."""
