"""`courriel i18n`: keep the catalogs in step with the templates."""

from typing import TYPE_CHECKING

import click

from courriel.errors import location

if TYPE_CHECKING:
    from courriel.translating.review import Coverage


@click.group()
def i18n() -> None:
    """Extract strings, add languages and see what is left to translate."""


@i18n.command()
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a catalog is stale.")
def update(check: bool) -> None:
    """Merge the templates' strings into every catalog.

    A reworded string keeps its old translation, marked fuzzy. One that is gone becomes a #~
    comment. The entries of an app that shares the catalog are left alone.
    """
    from courriel.settings import Settings
    from courriel.translating.update import update_catalogs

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
    """Write a catalog for LOCALE, such as de or pt_BR, with every string."""
    from courriel.settings import Settings
    from courriel.translating.update import add_locale

    settings = Settings()
    path = add_locale(settings, locale)
    click.echo(f"Created {location(path)}. Translate it in `courriel studio` or any PO editor.")
    if settings.languages:
        click.echo("Mails use it once it is in the languages setting.")


@i18n.command()
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def status(as_json: bool) -> None:
    """Show how much is translated, by locale and by mail."""
    import json
    from dataclasses import asdict

    from courriel.settings import Settings
    from courriel.translating.coverage import project_coverage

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


def _describe(coverage: "Coverage") -> str:
    left = {"missing": coverage.missing, "fuzzy": coverage.fuzzy, "broken": coverage.broken}
    details = ", ".join(f"{count} {state}" for state, count in left.items() if count)
    fraction = f"{coverage.translated}/{coverage.total}"
    return f"{coverage.percent:>3}%  {fraction:>9}  {details}".rstrip()
