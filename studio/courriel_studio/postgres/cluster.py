"""The server's files: where they go, and making them the first time."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from courriel.english import English
from courriel.errors import CourrielError
from courriel_studio.postgres.account import Account
from courriel_studio.postgres.programs import CHOICE_VARIABLE, Programs, installed_programs

SUPERUSER = "postgres"

_MOVED_UNDER = Path("/var/tmp")
_MOVED_PREFIX = "courriel-postgres-"


def prepare_cluster(folder: Path, account: Account) -> tuple[Path, Programs]:
    """The data directory that belongs to `folder`, and the programs that can run it."""
    usable = _usable_programs(account)
    data = _data_folder(folder, account) / "data"
    version_file = data / "PG_VERSION"
    if not version_file.exists():
        _initdb(data, usable[0], account)
    major = version_file.read_text().strip()
    for programs in usable:
        if str(programs.major) == major:
            account.give(data)
            return data, programs
    raise CourrielError(
        English(
            "PostgreSQL %(major)s made this folder, but version %(other)s is installed",
            major=major,
            other=usable[0].major,
        ),
        path=folder,
        hint=English(
            "Delete the folder, which holds only the studio's test mails, or set "
            "%(variable)s to the programs of version %(major)s.",
            variable=CHOICE_VARIABLE,
            major=major,
        ),
    )


def _usable_programs(account: Account) -> list[Programs]:
    installed = installed_programs()
    if usable := [programs for programs in installed if account.can_reach(programs.folder)]:
        return usable
    raise CourrielError(
        English(
            "PostgreSQL does not run as root, and %(name)s cannot enter %(folder)s",
            name=account.name,
            folder=installed[0].folder,
        ),
        hint=English(
            "Run the studio as an ordinary user, or install PostgreSQL for the whole machine."
        ),
    )


def _data_folder(folder: Path, account: Account) -> Path:
    """Usually `folder`. If the account cannot enter it, as under /root, the data goes elsewhere."""
    link = folder / "moved"
    if link.is_dir():
        return link.resolve()
    link.unlink(missing_ok=True)
    if account.can_reach(folder):
        return folder
    _remove_orphaned_folders()
    data_folder = Path(tempfile.mkdtemp(prefix=_MOVED_PREFIX, dir=_MOVED_UNDER))
    data_folder.chmod(0o711)
    link.symlink_to(data_folder)
    (data_folder / "origin").symlink_to(link)
    return data_folder


def _remove_orphaned_folders() -> None:
    """Deleting a project leaves its moved data behind, with an `origin` that leads nowhere."""
    for origin in (moved / "origin" for moved in _MOVED_UNDER.glob(f"{_MOVED_PREFIX}*")):
        if origin.is_symlink() and not origin.exists() and origin.lstat().st_uid == 0:
            shutil.rmtree(origin.parent, ignore_errors=True)


def _initdb(data: Path, programs: Programs, account: Account) -> None:
    """Build aside, then rename: an interrupted first start leaves no half-made cluster."""
    for leftover in [data, *data.parent.glob("draft-*")]:
        shutil.rmtree(leftover, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=data.parent))
    account.give(draft)
    # Trust is safe: the only way in is a socket in a private folder.
    options = ["--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
    initdb = account.spawn(
        [programs.folder / "initdb", *options, f"--username={SUPERUSER}", draft],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    _, errors = initdb.communicate()
    if initdb.returncode:
        reason = errors.decode(errors="replace").strip()
        raise CourrielError(
            English("initdb could not make the studio's database: %(reason)s", reason=reason)
        )
    draft.rename(data)
