from pathlib import Path

import click

_SETTINGS = """\
[tool.courriel]
sender = "Acme <hello@example.com>"
"""


@click.command()
@click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="."
)
def init(folder: Path) -> None:
    """Start a project: six mails in English and French, ready to edit.

    Writes templates/ and locales/ in DIR (by default, here), and adds [tool.courriel] to
    pyproject.toml. No file is overwritten.
    """
    import shutil

    from courriel.files import decode
    from courriel.scaffold import starter_project

    starter = starter_project()
    sources = [path for top in ("templates", "locales") for path in (starter / top).rglob("*.*")]
    kept = [path for path in sources if (folder / path.relative_to(starter)).exists()]
    for source in sources:
        if source not in kept:
            target = folder / source.relative_to(starter)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)

    pyproject = folder / "pyproject.toml"
    before = pyproject.read_bytes() if pyproject.exists() else b""
    if "[tool.courriel" not in decode(before, pyproject):
        addition = ("\n" if before else "") + _SETTINGS
        with pyproject.open("a", newline="\r\n" if b"\r\n" in before else "\n") as file:
            file.write(addition)

    click.echo(f"Wrote {len(sources) - len(kept)} files to {folder / 'templates'} and locales.")
    if kept:
        click.echo(f"Left {len(kept)} that were already there as they are.")
    click.echo(f"Next: {'' if folder == Path() else f'cd {folder} && '}courriel studio")
