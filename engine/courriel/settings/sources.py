"""Where settings come from: `COURRIEL_*` variables, then `.env`, then `[tool.courriel]`."""

import io
import os
import tomllib
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from courriel.errors import SettingsError, did_you_mean
from courriel.utf8 import decode

_PREFIX = "courriel_"
_DOTENV, _PYPROJECT = Path(".env"), Path("pyproject.toml")


def gather(keywords: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    return {
        **_known_only(_pyproject_table(), known, _PYPROJECT),
        **_variables(_dotenv(), known, _DOTENV),
        **_variables(os.environ, known, None),
        **_known_only(keywords, known, None),
    }


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path, SettingsError) if path.is_file() else ""


def _pyproject_table() -> dict[str, Any]:
    try:
        table = tomllib.loads(_text(_PYPROJECT)).get("tool", {}).get("courriel", {})
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"the file is not valid TOML: {error}", path=_PYPROJECT) from None
    return {name.lower().replace("-", "_"): value for name, value in table.items()}


def _dotenv() -> Mapping[str, str | None]:
    """Our lines of the file. python-dotenv would skip one that it cannot read."""
    lines = []
    for binding in parse_stream(io.StringIO(_text(_DOTENV))):
        source = binding.original.string
        if not binding.error:
            lines.append(source)
        elif _PREFIX in source.lower():
            raise SettingsError(
                "cannot read this line",
                path=_DOTENV,
                line=binding.original.line + source[: -len(source.lstrip())].count("\n"),
                hint='Write it as NAME=value, or NAME="value" with both quotes.',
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
    for name in values.keys() - known:
        hint = did_you_mean(name, known) or "Remove it."
        raise SettingsError(f"there is no setting {name!r}", path=path, hint=hint)
    return dict(values)
