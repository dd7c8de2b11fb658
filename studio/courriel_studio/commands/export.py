from pathlib import Path

import click

from courriel.settings import Settings
from courriel_studio.export.site import export_gallery


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def export(folder: Path) -> None:
    """Write a static gallery of every mail, locale and sample into DIR.

    Reviewers open DIR/index.html, from disk or from any web host. A mail that does not render
    shows its error there, and the command then exits with 1.
    """
    result = export_gallery(Settings(), folder)
    for error in result.errors:
        click.echo(error, err=True)
    count = len(result.mails)
    click.echo(f"Exported {count} mail{'s' * (count != 1)}: open {folder / 'index.html'}")
    if result.errors:
        raise SystemExit(1)
