"""`courriel render`"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import click

from courriel.errors import CourrielError, location
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.samples import Sample, parse_sample
from courriel.rendering.clients import Client
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings


@click.command()
@click.argument("name")
@click.option("--locale", metavar="LOCALE", help="As fr or fr-CA.  [default: default_locale]")
@click.option("--timezone", metavar="ZONE", help="As Europe/Paris.  [default: timezone]")
@click.option("--sample", metavar="NAME", help="One of the mail's samples.  [default: default]")
@click.option("--context", type=click.File("rb"), help="A JSON file, or - for standard input.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["json", "html", "text", "subject", "eml"], case_sensitive=False),
    default="json",
    show_default=True,
    help="json holds the subject, html, text and locale; eml is the whole message.",
)
@click.option(
    "--client",
    type=click.Choice([each.value for each in Client], case_sensitive=False),
    help="Show the HTML as this client does; json then lists what was removed. "
    "outlook and the dark ones are approximations.",
)
def render(
    name: str,
    locale: str | None,
    timezone: str | None,
    sample: str | None,
    context: BinaryIO | None,
    output: str,
    client: str | None,
) -> None:
    """Render one mail to standard output.

    \b
    Example:
      courriel render password_reset --locale fr --format text
      courriel render password_reset --client outlook --format html
    """
    if sample and context:
        raise click.UsageError("give --sample or --context, not both")
    if client and output == "eml":
        raise click.UsageError("a client's view is never sent: give --format html or json")
    renderer, files = Renderer(Settings()), Files()
    renderer.project.require(name, files)
    if context:
        values = Sample(parse_sample(context.read(), Path(getattr(context, "name", "<stdin>"))))
    else:
        values = renderer.project.sample(name, sample or "default", files)
    mail = renderer.render(name, values, locale=locale, timezone=timezone, files=files)

    if output == "eml":
        # Imported here, which saves the other formats 35 ms.
        from courriel.message.builder import build_message

        sender = renderer.settings.sender or "sender@example.com"
        message = build_message(mail, renderer.settings, to="recipient@example.com", sender=sender)
        click.echo(message.data, nl=False)
        return
    fields: dict[str, Any] = {
        key: getattr(mail, key) for key in ("subject", "html", "text", "locale")
    }
    if client:
        # Imported here and in `_report`, since only this option needs the client views.
        from courriel.rendering.clients.views import client_view

        fields["html"] = client_view(mail.html, Client(client)).html
        if output == "json":
            fields["client"] = _report(Client(client), renderer, mail, values, files)
    text = json.dumps(fields, ensure_ascii=False, indent=2) if output == "json" else fields[output]
    click.echo(text.encode())  # UTF-8, as the HTML declares, whatever the terminal's code page


def _report(
    client: Client, renderer: Renderer, mail: Mail, values: Sample, files: Files
) -> dict[str, Any]:
    from courriel.editing.inspection import Inspection
    from courriel.editing.removals import removed_by

    inspection = None
    with suppress(CourrielError):  # some templates fail only once they are marked up
        inspection = Inspection(renderer, mail.template, values, mail.locale, files)
    removed = [
        {
            "reason": each.rule.reason,
            "text": each.text,
            "path": location(each.path) if each.path else None,
            "line": each.line,
            "times": each.times,
            "source": each.rule.source.url or each.rule.source.name,
        }
        for each in removed_by(client, mail, inspection, renderer.project, files)
    ]
    return {
        "name": client,
        "approximation": client.is_approximation,
        "cannot_imitate": client.cannot_imitate,
        "removed": removed,
    }
