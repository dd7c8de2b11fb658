"""Importing the modules that the `handlers` setting names."""

import importlib
import os
import sys
import traceback

from courriel.errors import SettingsError
from courriel.outbox.handlers import HANDLERS, Handler
from courriel.settings import Settings


def load_handlers(settings: Settings) -> dict[str, Handler]:
    # `python -m` looks in the current folder, and a console script does not.
    for folder in (str(settings.root), os.getcwd()):
        if settings.handlers and folder not in sys.path:
            sys.path.insert(0, folder)
    for module in settings.handlers:
        try:
            importlib.import_module(module)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = "" if frame.filename.startswith("<") else f" ({frame.filename}:{frame.lineno})"
            raise SettingsError(
                f"cannot import {module!r}: {type(error).__name__}: {error}{where}",
                hint="The setting handlers lists modules, such as shop.jobs.",
            ) from error
    return dict(HANDLERS)
