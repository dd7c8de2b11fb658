"""`courriel export`"""

from pathlib import Path

import click

from courriel.english import counted
from courriel.rendering.clients import Client
from courriel.settings import Settings
from courriel_studio.export.site import export_gallery
from courriel_studio.workspace.clients import ALL_CLIENTS, clients_named


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--client",
    "names",
    type=click.Choice([*map(str, Client), ALL_CLIENTS], case_sensitive=False),
    multiple=True,
    help="Also show each mail as this client does. May be repeated.",
)
def export(folder: Path, names: tuple[str, ...]) -> None:
    """Write a static gallery of every mail, locale and sample into DIR.

    Reviewers open DIR/index.html, from disk or from any web host. A mail that does not render
    shows its error there, and the command then exits with 1.
    """
    clients = dict.fromkeys(client for name in names for client in clients_named(name))
    result = export_gallery(Settings(), folder, clients=list(clients))
    for error in result.errors:
        click.echo(error, err=True)
    click.echo(f"Exported {counted(len(result.mails), 'mail')}: open {folder / 'index.html'}")
    if result.errors:
        raise SystemExit(1)
