"""`courriel i18n`: keep the catalogs in step with the templates."""

import json
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from courriel.errors import TemplateError, location
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.project.saving import change_file
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings
from courriel.translating.coverage import project_coverage
from courriel.translating.review import Coverage
from courriel.translating.update import add_locale, update_catalogs
from courriel.utf8 import decode, encode_like

if TYPE_CHECKING:
    from courriel.editing.marking import Marked

_LEFT_HINT = 'Write each whole sentence in its own {{ _("...") }}, with any condition around it.'


class _Commands(click.Group):
    """`export` and `import` are loaded when they are asked for, which saves the others 15 ms."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, "export", "import"])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        from courriel.commands.exchange import export_strings, import_strings

        return {"export": export_strings, "import": import_strings}.get(cmd_name)


@click.group(cls=_Commands)
def i18n() -> None:
    """Extract strings, add languages and see what is left to translate."""


@i18n.command()
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a catalog is stale.")
def update(check: bool) -> None:
    """Merge the templates' strings into every catalog.

    A reworded string keeps its old translation, marked fuzzy. One that is gone becomes a #~
    comment. The entries of an app that shares the catalog are left alone.
    """
    plan = update_catalogs(Settings(), write=not check)
    if not plan:
        click.echo("There is no catalog yet. Start one with `courriel i18n add LOCALE`.")
    for merged in plan:
        summary = ", ".join(f"{count} {change}" for change, count in merged.changes.items())
        if not check and merged.data != merged.catalog.data:
            summary = summary or "line numbers refreshed"
        elif summary:
            summary = f"stale ({summary})"
        click.echo(f"{location(merged.catalog.path)}: {summary or 'up to date'}")
    if check and any(merged.changes for merged in plan):
        raise click.ClickException("a catalog is stale. Run `courriel i18n update`.")


@i18n.command()
@click.argument("locale")
def add(locale: str) -> None:
    """Write a catalog for LOCALE, such as de, pt_BR or German, with every string."""
    settings = Settings()
    path = add_locale(settings, locale)
    click.echo(f"Created {location(path)}. Translate it in `courriel studio` or any PO editor.")
    if settings.languages:
        click.echo("Mails use it once it is in the languages setting.")


@i18n.command()
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def status(as_json: bool) -> None:
    """Show how much is translated, by locale and by mail."""
    report = project_coverage(Settings())
    if as_json:
        counts = {
            locale: asdict(total) | {"mails": {name: asdict(mail) for name, mail in mails.items()}}
            for locale, (total, mails) in report.items()
        }
        click.echo(json.dumps(counts, indent=2))
        return
    if not report:
        click.echo("There is no catalog yet. Start one with `courriel i18n add LOCALE`.")
    for locale, (total, mails) in report.items():
        width = max(map(len, [locale, *mails])) + 2
        click.secho(f"{locale:<{width}}  {_describe(total)}", bold=True)
        for name, coverage in mails.items():
            click.echo(f"  {name:<{width}}{_describe(coverage)}")


@i18n.command()
@click.argument("mails", nargs=-1, metavar="[MAIL]...")
def mark(mails: tuple[str, ...]) -> None:
    """Wrap the visible text of these mails, or of all, in translation calls.

    Each sentence becomes one string, with its variables as placeholders. The layouts and partials
    that the mails use are marked too. What the mails say does not change.
    """
    project, files = Project(Settings()), Files()
    for name in mails:
        project.require(name, files)
    used = [mail_sources(project, name, files) for name in mails or project.mails()]
    count, failures = 0, []
    for path in dict.fromkeys(chain.from_iterable(used)):
        try:
            marked = _mark_file(path)
        except (TemplateError, OSError) as error:
            failures.append(str(error))
            continue
        count += marked.count
        if marked.count:
            click.echo(f"{location(path)}: {marked.count} marked")
        for line in marked.left:
            click.echo(f"{location(path, line)}: left as it is. {_LEFT_HINT}")
    if count:
        click.echo("Run `courriel i18n update` to add the new strings to the catalogs.")
    elif not failures:
        click.echo("Nothing was marked.")
    if failures:
        raise click.ClickException("\n".join(["these files were not marked:", *failures]))


def _mark_file(path: Path) -> "Marked":
    from courriel.editing.marking import Marked, mark_text  # late, to save other commands 10 ms

    marked = Marked("", 0, [])

    def edit(before: bytes | None) -> bytes:
        nonlocal marked
        marked = mark_text(decode(before or b"", path), path)
        return encode_like(before or b"", marked.text) if marked.count else before or b""

    change_file(path, edit)
    return marked


def _describe(coverage: Coverage) -> str:
    left = {"missing": coverage.missing, "fuzzy": coverage.fuzzy, "broken": coverage.broken}
    details = ", ".join(f"{count} {state}" for state, count in left.items() if count)
    fraction = f"{coverage.translated}/{coverage.total}"
    return f"{coverage.percent:>3}%  {fraction:>9}  {details}".rstrip()
