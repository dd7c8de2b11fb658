"""Writing the files that people edit, without losing what someone else saves meanwhile."""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from courriel.english import English
from courriel.errors import CourrielError
from courriel.project.files import Files

if sys.platform != "win32":
    import fcntl

_TRIES = 5

_one_thread = threading.Lock()


def change_file(path: Path, change: Callable[[bytes | None], bytes]) -> None:
    """Replace a file by what `change` makes of its content, which is None if it does not exist.

    Our own writers, in any process, take turns. An editor takes no lock, so if the file is no
    longer what `change` was given, it is called again. It may raise, and then nothing is written.
    """
    target = path.resolve()
    with folder_lock(target.parent):
        for _ in range(_TRIES):
            before = Files().read(path)
            after = change(before)
            if after == before:
                return
            with _draft(target, after) as draft:
                if Files().read(path) == before:
                    draft.replace(target)
                    return
    raise CourrielError(
        English("another program keeps changing the file"), path=path, hint=English("Try again.")
    )


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that a reader, or a crash, sees all of the old or all of the new."""
    target = path.resolve()
    with _draft(target, data) as draft:
        draft.replace(target)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Lock the folder, since each save replaces the file, and a lock file would show in git."""
    with _one_thread, ExitStack() as stack:
        if sys.platform != "win32":
            # A new folder or a network share may give no lock, but the content is still compared.
            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _draft(target: Path, data: bytes) -> Iterator[Path]:
    """A complete file beside the target, with its permissions."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
    except OSError as error:  # The draft's name would mean nothing to the person who saves.
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        draft.unlink(missing_ok=True)
