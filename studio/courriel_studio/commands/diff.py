import gc
from pathlib import Path

import click

from courriel.changes.comparison import Baseline, Comparison
from courriel.changes.diff import compare
from courriel.changes.git import Repository
from courriel.changes.summary import FORMATS
from courriel.cli import OWN_PROCESS
from courriel.errors import CourrielError, location
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings


class _Trouble(click.ClickException):
    exit_code = 2  # as for `diff`, since 1 means that there are changes


@click.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@click.option(
    "--format",
    "output",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="text",
    show_default=True,
    help="markdown fits in a comment on a pull request.",
)
@click.option(
    "--out",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a report there, with each mail before and after.",
)
@click.option("--exit-code", is_flag=True, help="Exit with 1 if any mail differs.")
def diff(revision: str, output: str, folder: Path | None, exit_code: bool) -> None:
    """Show how the mails differ from those of a git revision, by default HEAD.

    It compares what readers get, in every locale and with every sample. With three dots, as in
    `main...`, it compares with the commit where this branch left that one.
    """
    # Compiling makes many long-lived objects, and collecting as usual takes a fifth of the time.
    if click.get_current_context().obj is OWN_PROCESS:
        gc.set_threshold(1_000_000)
    try:
        renderer = Renderer(Settings())
        repository = Repository.holding(renderer.settings.templates)
        comparison = Comparison(Baseline(renderer, repository, repository.revision(revision)))
        if not comparison.mails:
            raise CourrielError(
                f"there is no mail in {location(renderer.settings.templates)}",
                hint="Run `courriel init`, or correct the templates setting.",
            )
        result = compare(comparison)
        if folder:
            from courriel_studio.changes.report import write_report  # it brings the studio's pages

            write_report(result, folder, renderer.settings.default_locale)
    except (CourrielError, OSError) as error:
        raise _Trouble(str(error)) from None
    if comparison.fault:
        click.echo(f"Not all of that revision's settings were used: {comparison.fault}", err=True)
    click.echo(FORMATS[output](result))
    if folder:
        click.echo(f"Open {folder / 'index.html'} to see them.", err=True)
    if exit_code and result.differences:
        raise SystemExit(1)
