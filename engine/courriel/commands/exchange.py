"""`courriel i18n export` and `import`: work with translators outside the studio."""

import sys
from pathlib import Path

import click

from courriel.english import counted
from courriel.errors import location
from courriel.i18n.languages import catalog_paths
from courriel.project.files import Files
from courriel.project.saving import write_atomically
from courriel.settings import Settings
from courriel.translating.exchange.files import PACKAGE, open_strings, rows_to_export, write_strings
from courriel.translating.exchange.importing import (
    ImportChange,
    ImportOutcome,
    Plan,
    apply_import,
    locale_of,
    plan_import,
)
from courriel.translating.sheet import Sheet

_LISTED = 20
_SHOWN_CHARS = 100


@click.command("export")
@click.argument("locale")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--mail", "mails", multiple=True, help="Only this mail's strings. May be repeated.")
@click.option("--todo", is_flag=True, help="Only what is missing, fuzzy or broken.")
@click.option(
    "--previews",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Put this folder, from `courriel export`, in the .zip too.",
)
def export_strings(
    locale: str, file: Path, mails: tuple[str, ...], todo: bool, previews: Path | None
) -> None:
    """Write LOCALE's strings to FILE, for a translator.

    FILE ends in .xlf, .xlsx or .po. A package ends in .zip: fr.zip holds XLIFF, and fr.xlsx.zip a
    spreadsheet.
    """
    settings = Settings()
    if previews and file.suffix.lower() != PACKAGE:
        raise click.UsageError(f"previews go in a package. Name the file {file.name}{PACKAGE}.")
    if file.exists() and any(map(file.samefile, catalog_paths(settings).values())):
        raise click.UsageError(f"{file} is one of the project's catalogs. Choose another name.")
    sheet = Sheet(settings, Files(), locale_of(settings, locale))
    rows = rows_to_export(sheet, mails, todo=todo)
    write_atomically(file, write_strings(sheet, rows, file.name, previews))
    click.echo(f"Exported {counted(len(rows), 'string')} to {file}.")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--overwrite", is_flag=True, help="In a conflict, take the file's translation.")
@click.option("--locale", help="The file's language, if it names none or another.")
@click.option("--verbose", "-v", is_flag=True, help=f"List every change, not {_LISTED} of a kind.")
def import_strings(
    file: Path, dry_run: bool, yes: bool, overwrite: bool, locale: str | None, verbose: bool
) -> None:
    """Take a translator's FILE into the catalog of the language that it names.

    It shows what will change, and on a terminal asks first. It fills empty entries, and keeps a
    translation that has changed since the export. A broken one is taken only as fuzzy, and never
    over one that works.
    """
    settings, returned = Settings(), open_strings(file)
    sheet = Sheet(settings, Files(), locale_of(settings, locale or returned.locale))
    plan = plan_import(sheet, returned)
    place = "row" if returned.has_rows else "line"
    _show(plan, place, verbose=verbose)
    conflicts = {change.id for change in plan.having(ImportOutcome.CONFLICT)}
    if conflicts:
        click.echo(
            "Conflicts take the file's translation."
            if overwrite
            else "Conflicts keep the catalog's translation, unless you pass --overwrite."
        )
    chosen = conflicts if overwrite else set()
    count, catalog = len(plan.written) + len(chosen), location(sheet.catalog.path)
    if dry_run or not count:
        click.echo(f"Nothing was written to {catalog}.")
        return
    if sys.stdin.isatty() and not yes:
        click.confirm(f"Write {counted(count, 'string')} to {catalog}?", default=True, abort=True)
    done = apply_import(returned, plan, chosen)
    for change in done.having(ImportOutcome.CONFLICT):
        if change.id not in conflicts:
            click.echo(_describe(change, place))
    click.echo(f"Wrote {counted(len(done.written), 'string')} to {catalog}.")


def _show(plan: Plan, place: str, *, verbose: bool) -> None:
    """What needs a look comes last, beside the question, and is never cut short."""
    for outcome in reversed(ImportOutcome):
        changes = plan.having(outcome)
        plain = [change for change in changes if not change.reasons]
        listed = plain if verbose else plain[:_LISTED]
        for change in (*listed, *(change for change in changes if change.reasons)):
            click.echo(_describe(change, place))
        if more := len(plain) - len(listed):
            click.echo(f"...and {more} more {outcome}. --verbose lists them.")
    counts = {str(outcome): len(plan.having(outcome)) for outcome in reversed(ImportOutcome)}
    counts["in conflict"] = counts.pop(ImportOutcome.CONFLICT)
    counts |= {"unchanged": plan.unchanged, "still empty": plan.empty}
    summary = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    click.secho(f"{plan.locale}: {summary or 'the file has no strings'}", bold=True)


def _describe(change: ImportChange, place: str) -> str:
    before, after = change.before, change.after
    context = f" ({_quoted(change.source.context)})" if change.source.context else ""
    lines = [f"{change.outcome}, {place} {change.line}: {_quoted(change.source.singular)}{context}"]
    if change.outcome is ImportOutcome.COMMENTED and after:
        lines += [f"  # {_quoted(comment)}" for comment in after.entry.comments]
    else:
        if before and any(before.forms):
            lines.append(f"  - {_quoted(*before.forms)}{' (fuzzy)' * before.entry.fuzzy}")
        if change.offered:
            is_fuzzy = after is not None and after.entry.fuzzy
            lines.append(f"  + {_quoted(*change.offered)}{' (fuzzy)' * is_fuzzy}")
    if causes := [*change.reasons, *(fault.message for fault in change.faults)]:
        lines.append(f"  {_printable(' '.join(causes))}")
    return "\n".join(lines)


def _quoted(*texts: str) -> str:
    cut = (text[:_SHOWN_CHARS] + "…" * (len(text) > _SHOWN_CHARS) for text in texts)
    return " / ".join(f'"{_printable(text)}"' for text in cut)


def _printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    kept = "\u00a0\u202f\u200c\u200d"
    return "".join(c if c.isprintable() or c in kept else repr(c)[1:-1] for c in text)
