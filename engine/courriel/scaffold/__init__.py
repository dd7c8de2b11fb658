"""The files that a new project, and a new mail, start from."""

from pathlib import Path

_HERE = Path(__file__).parent


def starter_project() -> Path:
    """The folder that holds the starter `templates` and `locales`."""
    in_wheel = _HERE.parent / "starter"
    return in_wheel if in_wheel.is_dir() else _HERE.parents[2]  # a checkout has them at its top


def new_mail_files(templates: Path) -> dict[Path, Path]:
    """For each file of a new mail, the file to copy."""
    layouts = [templates / "_layouts" / name for name in ("base.mjml", "base.txt")]
    fits = all(path.is_file() and b"block content" in path.read_bytes() for path in layouts)
    return {
        path.relative_to(folder): path
        for folder in (_HERE / "every_mail", _HERE / ("with_layout" if fits else "standalone"))
        for path in folder.rglob("*.*")
    }
