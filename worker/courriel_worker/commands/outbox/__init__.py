"""`courriel outbox`"""

from importlib import import_module

import click

_MODULES = {
    **dict.fromkeys(("list", "show"), "reading"),
    **dict.fromkeys(("resend", "cancel", "adopt", "forget"), "acting"),
    "stats": "stats",
}


class _Commands(click.Group):
    """Loads only the command that is run, which saves 70 ms each time that cron runs `stats`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        commands = import_module(f"{__name__}.{_MODULES[cmd_name]}").COMMANDS
        return next((command for command in commands if command.name == cmd_name), None)


@click.group(cls=_Commands)
def outbox() -> None:
    """Look into the outbox, and act on it. Subjects, bodies and payloads are never shown."""
