"""Moving several files as one: all of them, or none."""

import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError

Moves = Mapping[Path, Path]
"""For each file, where it goes."""


def move_files(moves: Moves, roots: Collection[Path]) -> None:
    """No file is overwritten. Folders that this empties are removed, up to the `roots`."""
    for source, target in moves.items():
        if not os.path.lexists(source):
            raise TemplateError(English("the file is no longer there"), path=source)
        if os.path.lexists(target):
            raise TemplateError(
                English("a file is in the way"), path=target, hint=English("Rename or delete it.")
            )
    done = []
    try:
        for source, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
            done.append(source)
    except OSError as error:
        for moved in done:
            shutil.move(moves[moved], moved)
        raise TemplateError(
            English("cannot move the file: %(reason)s", reason=error.strerror), path=source
        ) from None
    finally:
        for path in (*moves, *moves.values()):
            _remove_empty_parents(path, roots)


def _remove_empty_parents(path: Path, roots: Collection[Path]) -> None:
    with suppress(OSError):  # the first folder that still holds something
        for folder in takewhile(lambda each: each not in roots, path.parents):
            folder.rmdir()
