"""Named queries, kept in a `.sql` file beside the module that runs them."""

import re
from pathlib import Path

_NAME = re.compile(r"^-- name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^\s*--.*\n", re.MULTILINE)


def load_queries(module_file: str) -> dict[str, str]:
    """For `claim.py`, the queries of `claim.sql`, each under a line `-- name: its_name`."""
    text = Path(module_file).with_suffix(".sql").read_text(encoding="utf-8")
    _, *parts = _NAME.split(text)
    names, queries = parts[::2], parts[1::2]
    return {name: _COMMENT.sub("", sql).strip() for name, sql in zip(names, queries, strict=True)}
