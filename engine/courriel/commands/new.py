import click

from courriel.errors import location
from courriel.project.mails import Project
from courriel.scaffold.new_mail import create_mail
from courriel.settings import Settings


@click.command()
@click.argument("name")
@click.option("--like", metavar="MAIL", help="Copy this mail and its samples.")
def new(name: str, like: str | None) -> None:
    """Create a mail: its subject, MJML, text and a sample.

    NAME may nest, as in `courriel new billing/reminder`.
    """
    folder = create_mail(Project(Settings()), name, like)
    for path in sorted(folder.rglob("*.*")):
        click.echo(location(path))
