"""Importing the app's own modules, which a setting lists."""

import importlib
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from courriel.english import English
from courriel.errors import SettingsError, current_folder


def import_modules(names: Iterable[str], root: Path, hint: str) -> list[ModuleType]:
    modules = []
    for name in names:
        # `python -m` looks in the current folder, and a console script does not.
        for folder in (str(root), str(current_folder())):
            if folder not in sys.path:
                sys.path.insert(0, folder)
        try:
            modules.append(importlib.import_module(name))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = "" if frame.filename.startswith("<") else f" ({frame.filename}:{frame.lineno})"
            cause = f"{type(error).__name__}: {error}{where}"
            message = English("cannot import %(name)r: %(cause)s", name=name, cause=cause)
            raise SettingsError(message, hint=hint) from error
    return modules
