"""Watches folders that may be missing, or be replaced whole as `git checkout` does."""

import logging
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

# watchfiles reports once a whole step has passed with no new event.
_STEP_MS = 3
_LONGEST_BURST_MS = 50
_FOLDER_CHECK_MS = 250


def watch_folders(
    folders: Collection[Path], on_change: Callable[[], None], stop: threading.Event
) -> None:
    polling = None  # left to watchfiles, which knows where the system sends no events
    while not stop.is_set():
        try:
            _watch_until_replaced(folders, on_change, stop, polling)
        except FileNotFoundError:
            stop.wait(_FOLDER_CHECK_MS / 1000)
        except (OSError, RuntimeError) as error:  # the system's limits on watches and watchers
            if not polling:
                logging.getLogger(__name__).warning("Previews will be slow to update: %s", error)
            polling = True
            stop.wait(_FOLDER_CHECK_MS / 1000)


def _watch_until_replaced(
    folders: Collection[Path],
    on_change: Callable[[], None],
    stop: threading.Event,
    polling: bool | None,
) -> None:
    watched = _inodes(folders)
    if not watched:
        raise FileNotFoundError
    batches = watch(
        *watched,
        watch_filter=_matters,
        step=_STEP_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_FOLDER_CHECK_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
        force_polling=polling,
    )
    for number, batch in enumerate(batches):
        # A new folder can be given the inode of the deleted one.
        deleted = any((Change.deleted, str(folder)) in batch for folder in watched)
        replaced = deleted or _inodes(folders) != watched
        # The first report covers whatever was written while nothing was watching.
        if batch or replaced or number == 0:
            on_change()
        if replaced:
            return


def _matters(change: Change, path: str) -> bool:
    """Editors' swap files and the studio's own data do not count as changes."""
    return not Path(path).name.startswith(".") and ".courriel" not in Path(path).parts


def _inodes(folders: Collection[Path]) -> dict[Path, int]:
    found = {}
    for folder in folders:
        with suppress(OSError):
            found[folder] = folder.stat().st_ino
    return found
