"""The outside programs that tests run."""

import os
import shutil

from courriel_studio.postgres.programs import VENV_PROGRAMS

_OTHER_NAMES = {
    "chromium": [
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    "firefox-esr": ["firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
}


def locate(name):
    """The machine's program, or the one that `scripts/test` installed, or None."""
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, sorted(VENV_PROGRAMS.glob("*/bin")))]
    path = os.pathsep.join(folders)
    found = (shutil.which(each, path=path) for each in [name, *_OTHER_NAMES.get(name, [])])
    return next(filter(None, found), None)


def find(name):
    path = locate(name)
    assert path, f"{name} is not installed. Run scripts/test, which installs what is missing."
    return path
