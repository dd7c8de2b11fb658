"""The `courriel` command. Each package adds its commands through an entry point."""

import ast
import atexit
import gc
import sys
from contextlib import suppress
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from courriel.errors import CourrielError

_ENTRY_POINTS = "courriel.commands"

# click's `obj` when no app shares the process. Only then may a command tune garbage collection.
OWN_PROCESS = object()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group=_ENTRY_POINTS).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = entry_points(group=_ENTRY_POINTS, name=cmd_name)
        load = _load_for_good if ctx.obj is OWN_PROCESS else EntryPoint.load
        return next(map(load, found), None)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # click would import every command for its first sentence, which takes half a second.
        entries = sorted(entry_points(group=_ENTRY_POINTS), key=lambda entry: entry.name)
        click.Group(commands=[_outline(entry) for entry in entries]).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (CourrielError, OSError) as error:
            is_about_the_set_up = isinstance(error, CourrielError) and not error.line
            advice = _django_advice(ctx.invoked_subcommand) if is_about_the_set_up else ""
            raise click.ClickException(f"{error}{advice}") from None


def _django_advice(command: str | None) -> str:
    """A line to add if this is a Django project, whose settings only `manage.py` loads."""
    manage = Path("manage.py")
    if "courriel.django" not in sys.modules and manage.is_file():
        with suppress(OSError):
            if b"DJANGO_SETTINGS_MODULE" in manage.read_bytes():
                return f"\nTo use Django's settings, run `./manage.py courriel {command}`."
    return ""


def _load_for_good(entry: EntryPoint) -> click.Command:
    """Import a command, and exempt what that loads from garbage collection.

    Modules live as long as the command does, and this saves a tenth of a short command's time.
    """
    # Otherwise Python walks every cached template at exit, which takes 0.2 s after a large check.
    atexit.register(gc.freeze)
    gc.disable()
    try:
        command: click.Command = entry.load()
    finally:
        gc.freeze()
        gc.enable()
    return command


def _outline(entry: EntryPoint) -> click.Command:
    """A command's name and help, read from its source if there is one."""
    spec = find_spec(entry.module)
    if spec and spec.origin and spec.origin.endswith(".py") and Path(spec.origin).is_file():
        for node in ast.parse(Path(spec.origin).read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and node.name == entry.attr:
                return click.Command(entry.name, help=ast.get_docstring(node))
    return click.Command(entry.name, help=entry.load().help)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="courriel")
def main() -> None:
    """Write, preview, translate and deliver transactional e-mail.

    Start with `courriel init`, then `courriel studio`.
    """


def run(arguments: list[str] | None = None, name: str | None = None) -> None:
    """Run a command as the whole of this process, and exit."""
    main(arguments, name, obj=OWN_PROCESS)
