"""Where settings come from: `COURRIEL_*`, then the root's `.env`, then its `[tool.courriel]`."""

import io
import os
import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from courriel.english import English, text_of
from courriel.errors import SettingsError, current_folder, did_you_mean
from courriel.settings.values import path as read_path
from courriel.utf8 import decode

_PREFIX = "courriel_"


def gather(keywords: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    given = {**_variables(os.environ, known, None), **_known_only(keywords, known, None)}
    root = _path(given, "root") or _find_root(_path(given, "templates"), _path(given, "locales"))
    root = anchored(root)
    pyproject, dotenv = root / "pyproject.toml", root / ".env"
    in_files = {
        pyproject: _known_only(pyproject_table(pyproject) or {}, known, pyproject),
        dotenv: _variables(_dotenv(dotenv), known, dotenv),
    }
    for path, values in in_files.items():
        if "root" in values:
            raise SettingsError(
                English("root says where this file is, so it cannot be set here"),
                path=path,
                hint=English("Set COURRIEL_ROOT in the environment, or pass root= to Settings."),
            )
    if not root.is_dir():
        raise SettingsError(
            English("root is %(path)s, which is not a folder", path=root),
            hint=English("Correct COURRIEL_ROOT, or root= in Settings."),
        )
    return {**in_files[pyproject], **in_files[dotenv], **given, "root": root}


def _where_to_set(name: str) -> str:
    return English(
        "Set %(variable)s in the environment or in .env, "
        "or %(name)s under [tool.courriel] in pyproject.toml.",
        variable=f"COURRIEL_{name.upper()}",
        name=name,
    )


class Gatherer(NamedTuple):
    """How the settings are collected, and how an error tells the reader where to set one."""

    gather: Callable[[Mapping[str, Any], Collection[str]], dict[str, Any]]
    where_to_set: Callable[[str], str]


gatherers = [Gatherer(gather, _where_to_set)]
"""`Settings()` uses the last. `courriel.django` adds one that also reads Django's settings."""


def wrong_setting(name: str, error: ValueError, hint: str | None = None) -> SettingsError:
    message = English("the setting %(name)s is wrong: %(cause)s", name=name, cause=text_of(error))
    return SettingsError(message, hint=hint)


def root_for(folder: Path) -> Path:
    """The root for a framework's project that lives in this folder, whatever the current one is."""
    stated = _path(_variables(os.environ, ["root"], None), "root")
    return stated or next(filter(_has_table, (folder, *folder.parents)), folder)


def anchored(path: Path, root: Path | None = None) -> Path:
    """An absolute path that keeps its symlinks, and so follows one that moves to a new release."""
    if not path.is_absolute():
        path = (root or current_folder()) / path
    # After a symlink, only the disk knows where `..` leads.
    up = next((each for each in (path, *path.parents) if each.name == ".."), None)
    return up.resolve() / path.relative_to(up) if up else path


def _path(given: Mapping[str, Any], name: str) -> Path | None:
    try:
        return read_path(given[name]) if given.get(name) else None
    except ValueError as error:
        raise wrong_setting(name, error) from None


def _find_root(templates: Path | None, locales: Path | None) -> Path:
    """The steps are those that `docs/reference.md` lists under Settings."""
    here = current_folder()
    templates, locales = templates or Path("templates"), locales or Path("locales")
    if _has_table(here) or _mentions(here / ".env", _PREFIX):
        return here
    if templates.is_absolute():
        is_ours = not locales.is_absolute() and (here / locales).is_dir()
    else:
        # A web app's own pages are often in a `templates` folder too.
        is_ours = any((here / templates).rglob("subject.txt"))
    if is_ours:
        return here
    above = next(filter(_has_table, (*here.parents, *here.resolve().parents)), None)
    beside = templates.is_absolute() and templates.parent.is_dir()
    return above or (templates.parent if beside else here)


def _has_table(folder: Path) -> bool:
    path = folder / "pyproject.toml"
    # A file that does not mention courriel is not parsed, so that a fault in it stops nothing.
    return _mentions(path, "courriel") and pyproject_table(path) is not None


def _mentions(path: Path, word: str) -> bool:
    """The word is also found in UTF-16, so that such a file gets an error and is not ignored."""
    try:
        return path.is_file() and word.encode() in path.read_bytes().replace(b"\0", b"").lower()
    except OSError:
        return False


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path, SettingsError) if path.is_file() else ""


def pyproject_table(path: Path) -> dict[str, Any] | None:
    try:
        table = tomllib.loads(_text(path)).get("tool", {}).get("courriel")
    except tomllib.TOMLDecodeError as error:
        message = English("the file is not valid TOML: %(reason)s", reason=error)
        raise SettingsError(message, path=path) from None
    if table is None:
        return None
    if not isinstance(table, dict):
        hint = English("Write [tool.courriel], with single brackets.")
        raise SettingsError(English("tool.courriel is not a table"), path=path, hint=hint)
    return {name.lower().replace("-", "_"): value for name, value in table.items()}


def _dotenv(path: Path) -> Mapping[str, str | None]:
    """The file's variables. A broken line of ours is an error, where python-dotenv skips it."""
    lines = []
    for binding in parse_stream(io.StringIO(_text(path))):
        source = binding.original.string
        if not binding.error:
            lines.append(source)
        elif _PREFIX in source.lower():
            raise SettingsError(
                English("cannot read this line"),
                path=path,
                line=binding.original.line + source[: -len(source.lstrip())].count("\n"),
                hint=English('Write it as NAME=value, or NAME="value" with both quotes.'),
            )
    return dotenv_values(stream=io.StringIO("".join(lines)))


def _variables(
    variables: Mapping[str, str | None], known: Collection[str], path: Path | None
) -> dict[str, str]:
    values = {}
    for variable, value in variables.items():
        if value and variable.lower().startswith(_PREFIX):
            name = variable.lower().removeprefix(_PREFIX)
            # Others use the prefix too (Kubernetes sets COURRIEL_PORT): refuse only a near miss.
            if name in known or get_close_matches(name, known, cutoff=0.85):
                values[name] = value.strip()
    return _known_only(values, known, path)


def _known_only(
    values: Mapping[str, Any], known: Collection[str], path: Path | None
) -> dict[str, Any]:
    if unknown := [name for name in values if name not in known]:
        hint = did_you_mean(unknown[0], known) or English("Remove it.")
        message = English("there is no setting %(name)r", name=unknown[0])
        raise SettingsError(message, path=path, hint=hint)
    return dict(values)
