"""`courriel init`"""

import shlex
from pathlib import Path

import click

from courriel.english import counted
from courriel.errors import location
from courriel.scaffold.starter import add_settings, copy_french, copy_templates
from courriel.settings import Settings


@click.command()
@click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="."
)
def init(folder: Path) -> None:
    """Start a project: six mails in English and French, ready to edit.

    Writes templates/ and locales/ in DIR (by default, here), or where the settings say, and adds
    [tool.courriel] to pyproject.toml. Files and translations that are there stay as they are.
    """
    folder.mkdir(parents=True, exist_ok=True)
    settings = Settings(root=folder)
    add_settings(settings)
    kept = copy_templates(settings)
    catalog = copy_french(settings)

    click.echo(
        f"The mails are in {location(settings.templates)}, their French in {location(catalog)}."
    )
    if kept:
        click.echo(f"Left {counted(len(kept), 'existing file')} unchanged.")
    change_folder = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    program = click.get_current_context().find_root().info_name or ""
    command = f"./{program}" if program.endswith(".py courriel") else "courriel"
    click.echo(f"Next: {change_folder}{command} studio")
